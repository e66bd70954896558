//! The `hip` and `cuda` backends: the function table filled from shared libraries at run time.

use std::error::Error;
use std::path::PathBuf;
use std::sync::OnceLock;

use strum::EnumCount;

use super::backend::{Backend, BackendKind, MissingSymbol, Symbol, Unavailable};
use super::ffi::Frame;
use super::libraries;
use super::raw::{RawArg, RawCall};
use crate::api::function::{Api, Function, Variant};
use crate::api::param::{Choices, Element, Kind};
use crate::api::runtime::{GET_LAST_ERROR, MALLOC, SET_DEVICE};
use crate::api::status::{Reply, Status};
use crate::api::vendor::Vendor;
use crate::data::options::Batching;
use crate::data::scalar::DataType;

struct Loaded {
    library: libloading::Library,
    vendor: Vendor,
    path: PathBuf,
}

impl Loaded {
    fn address(&self, name: &str) -> Option<usize> {
        // SAFETY: the symbol is only read as an address here.
        unsafe { self.library.get::<*const ()>(name.as_bytes()) }
            .ok()
            .map(|symbol| symbol.expose_provenance())
    }
}

pub struct Native {
    runtime: Vendor,
    /// Builds to test in place of the installed ones.
    chosen: Vec<(Api, PathBuf)>,
    /// Each is loaded on first use: cuBLAS alone costs a fifth of a one-case run.
    libraries: [OnceLock<Result<Loaded, Unavailable>>; Api::COUNT],
}

impl Native {
    pub fn new(runtime: Vendor, chosen: Vec<(Api, PathBuf)>) -> Self {
        Self {
            runtime,
            chosen,
            libraries: Default::default(),
        }
    }

    fn loaded(&self, api: Api) -> Result<&Loaded, Unavailable> {
        self.libraries[api as usize]
            .get_or_init(|| self.load(api))
            .as_ref()
            .map_err(Clone::clone)
    }

    fn load(&self, api: Api) -> Result<Loaded, Unavailable> {
        let chosen = self
            .chosen
            .iter()
            .find(|(own, _)| *own == api)
            .map(|(_, path)| path.clone());
        let path = chosen.or_else(|| libraries::find(api, self.runtime));
        let path = path.ok_or_else(|| Unavailable::Other(libraries::not_found(api, self.runtime)))?;
        // CUDA's runtimes share the driver's context, so several can work together. HIP's cannot.
        let needs_our_runtime = match self.runtime {
            Vendor::Amd => matches!(api, Api::Sparse | Api::Blas),
            Vendor::Nvidia => false,
        };
        let runtime = needs_our_runtime.then(|| self.loaded(Api::Runtime)).transpose()?;
        let runtimes_before = libraries::loaded_hip_runtimes();
        let library = crate::os::load_library(&path).map_err(|error| {
            Unavailable::Other(format!(
                "{} does not load: {}",
                path.display(),
                error.source().unwrap_or(&error)
            ))
        })?;
        let other = libraries::loaded_hip_runtimes()
            .into_iter()
            .find(|file| !runtimes_before.contains(file));
        if let (Some(ours), Some(other)) = (runtime, other) {
            let our_file = ours.address(MALLOC.name).and_then(crate::os::file_holding);
            return Err(Unavailable::Other(format!(
                "{} is linked to the HIP runtime {}, but {} was loaded, and neither knows the other's memory or \
                 streams; set ROCM_PATH to the tree that the library was built for",
                path.display(),
                other.display(),
                our_file.as_ref().unwrap_or(&ours.path).display()
            )));
        }
        let mut loaded = Loaded {
            library,
            vendor: self.runtime,
            path,
        };
        let marks = match api {
            Api::Sparse => ["hipsparseCreate", "cusparseCreate"],
            Api::Blas => ["rocblas_create_handle", "cublasCreate_v2"],
            _ => return Ok(loaded),
        };
        // AMD's name is tried first: hipSPARSE built over cuSPARSE reaches both.
        let exported = |(mark, vendor)| Some((loaded.address(mark)?, vendor));
        let found = marks.into_iter().zip([Vendor::Amd, Vendor::Nvidia]).find_map(exported);
        let wrong = || {
            Unavailable::Other(format!(
                "{} exports neither {} nor {}",
                loaded.path.display(),
                marks[0],
                marks[1]
            ))
        };
        let (address, vendor) = found.ok_or_else(wrong)?;
        loaded.vendor = vendor;
        loaded.path = crate::os::file_holding(address).unwrap_or(loaded.path);
        Ok(loaded)
    }

    /// ROCm 7 keeps a thread's last error until it is asked for, and rocPRIM asks after each of its launches.
    /// So an error that has been reported to us, or that a library has, would fail some later sort.
    fn clear_last_error(&self) {
        // The compiler is used without a runtime too, which must not be loaded for this.
        let Some(Ok(runtime)) = self.libraries[Api::Runtime as usize].get() else {
            return;
        };
        let names = GET_LAST_ERROR.symbols(self.runtime, Variant::PLAIN);
        if let Some(address) = names.iter().find_map(|name| runtime.address(name)) {
            // SAFETY: the function takes no argument, and returns a status.
            unsafe { Frame::default().call(address) };
        }
    }
}

impl Backend for Native {
    fn kind(&self) -> BackendKind {
        match self.runtime {
            Vendor::Amd => BackendKind::Hip,
            Vendor::Nvidia => BackendKind::Cuda,
        }
    }

    fn library(&self, api: Api) -> Result<(Vendor, Option<PathBuf>), Unavailable> {
        self.loaded(api)
            .map(|loaded| (loaded.vendor, Some(loaded.path.clone())))
    }

    fn resolve(&self, function: &'static Function, variant: Variant) -> Result<Symbol, Unavailable> {
        let loaded = self.loaded(function.api)?;
        let vendor = loaded.vendor;
        let find = |variant, looped| {
            let mut names = function.symbols(vendor, variant).into_iter();
            names.find_map(|name| {
                Some(Symbol {
                    address: loaded.address(&name)?,
                    name: name.leak(),
                    vendor,
                    looped,
                })
            })
        };
        let may_loop = match vendor {
            Vendor::Amd => false,
            Vendor::Nvidia => variant.batching != Batching::Plain,
        };
        let plain = Variant {
            batching: Batching::Plain,
            ..variant
        };
        find(variant, false)
            .or_else(|| find(plain, true).filter(|_| may_loop))
            .ok_or_else(|| {
                let name = function.symbols(vendor, if may_loop { plain } else { variant }).pop();
                Unavailable::MissingSymbol(MissingSymbol {
                    function,
                    symbol: name.unwrap_or_else(|| function.name.into()),
                })
            })
    }

    unsafe fn invoke(&self, symbol: Symbol, call: &RawCall) -> Result<Reply, Unavailable> {
        let reply = |status| Reply::new(call.function.api, symbol.vendor, status);
        let once = |member| {
            let frame = frame(symbol, call, member)?;
            // SAFETY: the frame follows the table's declaration of this symbol, which the header check
            // holds to the vendor's prototype; the caller vouches for the arguments' values.
            let returned = Reply {
                code: unsafe { frame.call(symbol.address) },
                ..reply(Status::Success)
            };
            // A case that goes on after a refused device has asked to meet that error.
            if !returned.is(Status::Success) && !std::ptr::eq(call.function, &SET_DEVICE) {
                self.clear_last_error();
            }
            Ok(returned)
        };
        if !symbol.looped {
            return once(None);
        }
        let count = call
            .function
            .params
            .iter()
            .find(|param| matches!(param.kind, Kind::BatchCount));
        let count = count.map_or(1, |param| call.int(*param));
        if count < 1 {
            return Err(Unavailable::Other(
                "cuBLAS lacks this batched form, and a loop over no batches would test nothing".into(),
            ));
        }
        let mut replies = (0..count).map(|member| once(Some(member)));
        let unsuccessful = replies.find(|reply| !reply.as_ref().is_ok_and(|reply| reply.is(Status::Success)));
        unsuccessful.unwrap_or(Ok(reply(Status::Success)))
    }
}

/// The arguments of `call`, or of the plain call for one `member` of its batch.
fn frame(symbol: Symbol, call: &RawCall, member: Option<i64>) -> Result<Frame, Unavailable> {
    let batching = if member.is_some() {
        Batching::Plain
    } else {
        call.variant.batching
    };
    let mut frame = Frame::default();
    for (position, param) in call.function.params_of(symbol.vendor, batching) {
        match (param.kind, call.args[position], member) {
            (Kind::Value(element), arg, _) => frame.push_value(value_type(element, call.variant), arg.number()),
            (Kind::Choice(choices), RawArg::Int(key), _) => {
                frame.push_word(number(choices, key, symbol.vendor)? as u64)
            }
            (_, RawArg::Batch { first, step, .. }, Some(member)) => {
                frame.push_word(first.wrapping_add_signed(member * step))
            }
            (_, arg, _) => frame.push_word(arg.word()),
        }
    }
    Ok(frame)
}

/// The type of a float that is passed by value.
pub fn value_type(element: Element, variant: Variant) -> DataType {
    match element {
        Element::Float => DataType::F32,
        Element::Double => DataType::F64,
        Element::Real => variant.ty.real_part(),
        _ => variant.ty,
    }
}

fn number(choices: &Choices, key: i64, vendor: Vendor) -> Result<i64, Unavailable> {
    // AMD's numbers are the keys of its algorithms, so one newer than our table still passes through.
    let Some(member) = choices.member(key) else {
        return Ok(key);
    };
    let lacking = || {
        Unavailable::Other(format!(
            "NVIDIA's library has nothing like {}{}",
            choices.amd.prefix, member.amd.0
        ))
    };
    member.of(vendor).map(|(_, number)| number.into()).ok_or_else(lacking)
}
