//! The CPU backend (`--backend host`): an implementation of the HIP runtime, hipSPARSE and rocBLAS that needs no GPU.
//!
//! It is the library under test where there is no GPU, so it behaves like a real one. It checks its arguments, computes
//! in the call's own precision, and loses the device after an access out of bounds. It shares no arithmetic with
//! `reference`, or comparing the two could never fail. A library call finishes before it returns, but copies
//! are queued on their `streams`.
//!
//! # How a call runs
//!
//! `runtime`, `sparse` and `blas` each list pairs of a function-table entry and its implementation. [`CpuBackend`]
//! looks up the implementation, locks the thread's current `VirtualDevice`, and passes it a `Context`. Through that context, the
//! implementation reads arguments by their `Param`, copies its operands out of device memory, and copies its results
//! back. It returns `Ok(())` or an error status.
//!
//! Related functions share one implementation, which asks `context.takes(PARAM)` where their parameters differ. To find
//! a function's implementation, search for its entry's name, such as `&GEMV`.
//!
//! `exported` lets the tests load this backend through the C interface, under AMD's symbol names.

mod allocation;
mod blas;
mod context;
mod element;
pub mod exported;
mod graphs;
mod runtime;
mod sparse;
mod streams;
mod virtual_device;

use std::path::PathBuf;
use std::sync::{LazyLock, Mutex, PoisonError};

use context::{CallResult, Context};
use virtual_device::{CURRENT_DEVICE, DEVICE_COUNT, VirtualDevice};

use crate::api::function::{Api, Function, Variant};
use crate::api::status::{Status, StatusCode};
use crate::api::vendor::Vendor;
use crate::device::backend::{Backend, BackendKind, Symbol, Unavailable};
use crate::device::raw::RawCall;

/// The code behind one function.
type Implementation = fn(&mut Context) -> CallResult;

/// A function of the table, with its implementation.
type Entry = (&'static Function, Implementation);

/// Builds an implementation that calls `function::<T>`, where `T` is the call's element type.
///
/// `typed!(f)` supports the four standard floats, and `typed!(f: f32, f64)` the listed types. `typed!(f(argument))`
/// passes an extra argument, by which functions that share an implementation are told apart.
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

/// Returns whether the CPU backend implements `function`.
pub fn implements(function: &Function) -> bool {
    TABLE
        .iter()
        .any(|(implemented, _)| std::ptr::eq(*implemented, function))
}

/// The backend that runs every call on the CPU. Each of its devices takes one call at a time.
pub struct CpuBackend {
    devices: [Mutex<VirtualDevice>; DEVICE_COUNT],
}

impl Default for CpuBackend {
    fn default() -> Self {
        Self {
            devices: std::array::from_fn(|index| Mutex::new(VirtualDevice::new(index))),
        }
    }
}

impl Backend for CpuBackend {
    fn kind(&self) -> BackendKind {
        BackendKind::Host
    }

    fn library(&self, _: Api) -> Result<(Vendor, Option<PathBuf>), Unavailable> {
        Ok((Vendor::Amd, None))
    }

    fn resolve(&self, function: &'static Function, variant: Variant) -> Result<Symbol, Unavailable> {
        let address = TABLE
            .iter()
            .position(|(implemented, _)| std::ptr::eq(*implemented, function));
        match (address, function.symbols(Vendor::Amd, variant).pop()) {
            (Some(address), Some(name)) => Ok(Symbol {
                name: name.leak(),
                vendor: Vendor::Amd,
                address,
                looped: false,
            }),
            _ => Err(Unavailable::Other(format!(
                "the CPU backend has no {} for {}",
                function.name, variant.ty
            ))),
        }
    }

    unsafe fn invoke(&self, symbol: Symbol, call: &RawCall) -> Result<StatusCode, Unavailable> {
        let api = call.function.api;
        let mut device = self.devices[CURRENT_DEVICE.get()]
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let status_code = |status| Ok(StatusCode::new(api, Vendor::Amd, status));
        let check_arguments: fn(&Context) -> CallResult = match api {
            Api::Runtime if device.is_lost => return status_code(Status::IllegalAddress),
            Api::Sparse => sparse::check_arguments,
            // rocBLAS's checks differ from function to function.
            Api::Blas | Api::Runtime | Api::Module | Api::Compiler => |_| Ok(()),
        };
        let (_, implementation) = TABLE[symbol.address];
        // SAFETY: the caller guarantees the host pointers, and `implementation` is the one for this function.
        let mut context = unsafe { Context::new(call, &mut device) };
        // This comes before the log, which may read a scalar whose upload is still queued.
        let begun = if api.family().is_some() {
            context.begin_library_work()
        } else {
            Ok(())
        };
        if api == Api::Blas {
            blas::log_call(&mut context, symbol.name);
        }
        let result = begun
            .and_then(|()| check_arguments(&context))
            .and_then(|()| match api.family() {
                Some(_) => graphs::run_or_capture(&mut context, implementation),
                None => implementation(&mut context),
            });
        device.memory.tick = None;
        match result {
            Ok(()) => status_code(Status::Success),
            // As on a GPU, the launch succeeds and everything after it fails.
            Err(Status::IllegalAddress) => {
                device.is_lost = true;
                status_code(Status::Success)
            }
            Err(status) => status_code(status),
        }
    }
}
