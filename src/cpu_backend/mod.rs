//! The `host` backend: a CPU implementation of the HIP runtime, hipSPARSE and rocBLAS.
//!
//! It is the library under test where there is no GPU, so it computes in working precision, checks its
//! arguments, and shares no arithmetic with the references.

mod blas;
mod context;
mod element;
pub mod exported;
mod machine;
mod runtime;
mod sparse;

use std::path::PathBuf;
use std::sync::{LazyLock, Mutex, PoisonError};

use context::{Context, Done};
use machine::Machine;

use crate::api::function::{Api, Function, Variant};
use crate::api::status::{Reply, Status};
use crate::api::vendor::Vendor;
use crate::device::backend::{Backend, BackendKind, Symbol, Unavailable};
use crate::device::raw::RawCall;

/// A function of the table, and its implementation.
type Entry = (&'static Function, fn(&mut Context) -> Done);

/// An entry's implementation for whichever of the listed element types the call has. By default, the four floats.
/// Relatives that share an implementation give it an argument that tells them apart.
macro_rules! typed {
    ($function:ident $(($argument:expr))?) => {
        $crate::cpu_backend::typed!($function $(($argument))?: f32, f64, num_complex::Complex32, num_complex::Complex64)
    };
    ($function:ident($argument:expr): $($element:ty),+) => {
        $crate::cpu_backend::typed!(@match context, $function (context, $argument): $($element),+)
    };
    ($function:ident: $($element:ty),+) => {
        $crate::cpu_backend::typed!(@match context, $function (context): $($element),+)
    };
    (@match $context:ident, $function:ident $arguments:tt: $($element:ty),+) => {
        |$context| match $context.ty()? {
            $(<$element as $crate::cpu_backend::element::Element>::TYPE => $function::<$element> $arguments,)+
            _ => Err($crate::api::status::Status::NotSupported),
        }
    };
}
use typed;

static TABLE: LazyLock<Vec<Entry>> = LazyLock::new(|| [runtime::TABLE, &sparse::table(), &blas::table()].concat());

pub fn implements(function: &Function) -> bool {
    TABLE.iter().any(|(own, _)| std::ptr::eq(*own, function))
}

#[derive(Default)]
pub struct HostLibrary {
    machine: Mutex<Machine>,
}

impl Backend for HostLibrary {
    fn kind(&self) -> BackendKind {
        BackendKind::Host
    }

    fn library(&self, _: Api) -> Result<(Vendor, Option<PathBuf>), Unavailable> {
        Ok((Vendor::Amd, None))
    }

    fn resolve(&self, function: &'static Function, variant: Variant) -> Result<Symbol, Unavailable> {
        let address = TABLE.iter().position(|(own, _)| std::ptr::eq(*own, function));
        match (address, function.symbols(Vendor::Amd, variant).pop()) {
            (Some(address), Some(name)) => Ok(Symbol {
                name: name.leak(),
                vendor: Vendor::Amd,
                address,
                looped: false,
            }),
            _ => Err(Unavailable::Other(format!(
                "the host library has no {} for {}",
                function.name, variant.ty
            ))),
        }
    }

    unsafe fn invoke(&self, symbol: Symbol, call: &RawCall) -> Result<Reply, Unavailable> {
        let api = call.function.api;
        let mut machine = self.machine.lock().unwrap_or_else(PoisonError::into_inner);
        let reply = |status| Ok(Reply::new(api, Vendor::Amd, status));
        let check_arguments: fn(&Context) -> Done = match api {
            Api::Runtime if machine.is_lost => return reply(Status::IllegalAddress),
            Api::Sparse => sparse::check_arguments,
            // rocBLAS's checks differ from function to function.
            Api::Blas | Api::Runtime | Api::Module | Api::Compiler => |_| Ok(()),
        };
        // SAFETY: the caller vouches for the host pointers among the arguments.
        let mut context = unsafe { Context::new(call, &mut machine) };
        match check_arguments(&context).and_then(|()| TABLE[symbol.address].1(&mut context)) {
            Ok(()) => reply(Status::Success),
            // As on a GPU, the launch succeeds and everything after it fails.
            Err(Status::IllegalAddress) => {
                machine.is_lost = true;
                reply(Status::Success)
            }
            Err(status) => reply(status),
        }
    }
}
