//! The `hip` and `cuda` backends, which load the vendor's shared libraries at run time.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use strum::EnumCount;

use super::backend::{Backend, BackendKind, MissingSymbol, Symbol, Unavailable};
use super::ffi::Frame;
use super::libraries;
use super::raw::{RawArg, RawCall};
use crate::api::binding::Binding;
use crate::api::function::{Api, Function, Prototype, Variant};
use crate::api::param::{Choices, Element, Kind};
use crate::api::runtime::{GET_LAST_ERROR, MALLOC, SET_DEVICE};
use crate::api::status::{Status, StatusCode};
use crate::api::vendor::Vendor;
use crate::data::options::Batching;
use crate::data::scalar::DataType;
use crate::suite::library::Library;

/// The largest batch that runs as a loop of plain calls. Larger ones exist only to test a library's own batching.
const MAX_LOOPED_BATCH_COUNT: i64 = 1024;

struct LoadedLibrary {
    library: libloading::Library,
    vendor: Vendor,
    path: PathBuf,
}

impl LoadedLibrary {
    fn address(&self, name: &str) -> Option<usize> {
        // SAFETY: the symbol is only read as an address here.
        unsafe { self.library.get::<*const ()>(name.as_bytes()) }
            .ok()
            .map(|symbol| symbol.expose_provenance())
    }

    /// Works out which vendor's implementation of `family` this is, and which file really holds it.
    fn identify(self, family: Library) -> Result<Self, Unavailable> {
        let bindings = Binding::ALL.into_iter().filter(|binding| binding.family == family);
        for binding in bindings.clone() {
            if let Some(address) = self.address(binding.identifying_symbol) {
                return Ok(Self {
                    library: self.library,
                    vendor: binding.vendor,
                    path: crate::os::library_containing(address).unwrap_or(self.path),
                });
            }
        }
        let symbols: Vec<&str> = bindings.map(|binding| binding.identifying_symbol).collect();
        Err(Unavailable::Other(format!(
            "{} exports neither {}",
            self.path.display(),
            symbols.join(" nor ")
        )))
    }

    /// Returns the first of the variant's possible symbols that the library exports.
    fn find_symbol(&self, function: &Function, variant: Variant) -> Option<Symbol> {
        function.symbols(self.vendor, variant).into_iter().find_map(|name| {
            Some(Symbol {
                address: self.address(&name)?,
                name: name.leak(),
                vendor: self.vendor,
                looped: false,
            })
        })
    }
}

/// The backend for a real GPU.
pub struct Native {
    /// The vendor of the runtime. A library's vendor may differ: hipSPARSE can be built over CUDA.
    runtime: Vendor,
    /// The files that the user chose to test in place of the installed libraries.
    chosen: Vec<(Api, PathBuf)>,
    /// The library for each `Api`. Each is loaded on first use, since cuBLAS alone costs a fifth of a one-case run.
    libraries: [OnceLock<Result<LoadedLibrary, Unavailable>>; Api::COUNT],
}

impl Native {
    /// Creates the backend, without loading anything yet.
    pub fn new(runtime: Vendor, chosen: Vec<(Api, PathBuf)>) -> Self {
        Self {
            runtime,
            chosen,
            libraries: Default::default(),
        }
    }

    fn loaded(&self, api: Api) -> Result<&LoadedLibrary, Unavailable> {
        self.libraries[api as usize]
            .get_or_init(|| self.load(api))
            .as_ref()
            .map_err(Clone::clone)
    }

    fn load(&self, api: Api) -> Result<LoadedLibrary, Unavailable> {
        let path = self.path_of(api)?;
        // Several CUDA runtimes can work together, since they share the driver's context. HIP runtimes cannot.
        let required_runtime = if self.runtime == Vendor::Amd && api.family().is_some() {
            Some(self.loaded(Api::Runtime)?)
        } else {
            None
        };
        let runtimes_before = libraries::loaded_hip_runtimes();
        // SAFETY: running this library's code is what the user asked for.
        let library = unsafe { crate::os::load_library(&path) }.map_err(|error| {
            let cause = error.source().unwrap_or(&error);
            Unavailable::Other(format!("{} does not load: {cause}", path.display()))
        })?;
        if let Some(runtime) = required_runtime {
            check_no_second_runtime(&path, runtime, &runtimes_before)?;
        }
        let loaded = LoadedLibrary {
            library,
            vendor: self.runtime,
            path,
        };
        match api.family() {
            Some(family) => loaded.identify(family),
            None => Ok(loaded),
        }
    }

    fn path_of(&self, api: Api) -> Result<PathBuf, Unavailable> {
        if let Some((_, path)) = self.chosen.iter().find(|(chosen_api, _)| *chosen_api == api) {
            return Ok(path.clone());
        }
        libraries::find(api, self.runtime)
            .ok_or_else(|| Unavailable::Other(libraries::not_found_message(api, self.runtime)))
    }

    /// Makes one C call: the whole of `call`, or the plain call for one `batch_index` of it.
    ///
    /// # Safety
    /// The requirements are those of `Backend::invoke`.
    unsafe fn invoke_once(
        &self,
        symbol: Symbol,
        call: &RawCall,
        batch_index: Option<i64>,
    ) -> Result<StatusCode, Unavailable> {
        let frame = build_frame(symbol, call, batch_index)?;
        // SAFETY: the frame follows the table's declaration of this symbol, which the header tests compare with the
        // vendor's prototype. The caller guarantees the arguments' values.
        let code = unsafe { frame.call(symbol.address) };
        if call.function.prototype == Prototype::ReturnsNothing {
            return Ok(StatusCode::new(call.function.api, symbol.vendor, Status::Success));
        }
        let status_code = StatusCode {
            api: call.function.api,
            vendor: symbol.vendor,
            code,
        };
        // An error from `hipSetDevice` is kept: `Runtime::provoke_error` causes it so that the library will meet it.
        if !status_code.is(Status::Success) && !std::ptr::eq(call.function, &SET_DEVICE) {
            self.clear_last_error();
        }
        Ok(status_code)
    }

    /// Clears the runtime's last error for this thread.
    ///
    /// ROCm 7 keeps that error until it is queried, and rocPRIM queries it after each of its launches. An error that
    /// was already reported would otherwise make some later sort fail.
    fn clear_last_error(&self) {
        // The compiler can be used without a runtime, so do not load one here.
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

/// Checks that loading `library` brought in no HIP runtime beyond `runtimes_before`.
fn check_no_second_runtime(
    library: &Path,
    runtime: &LoadedLibrary,
    runtimes_before: &[PathBuf],
) -> Result<(), Unavailable> {
    let runtimes = libraries::loaded_hip_runtimes();
    let Some(second) = runtimes.iter().find(|file| !runtimes_before.contains(file)) else {
        return Ok(());
    };
    let first = runtime.address(MALLOC.name).and_then(crate::os::library_containing);
    Err(Unavailable::Other(format!(
        "{} is linked to the HIP runtime {}, but {} was loaded, and neither knows the other's memory or \
         streams; set ROCM_PATH to the tree that the library was built for",
        library.display(),
        second.display(),
        first.as_ref().unwrap_or(&runtime.path).display()
    )))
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
        if let Some(symbol) = loaded.find_symbol(function, variant) {
            return Ok(symbol);
        }
        // cuBLAS lacks many batched forms, so a loop of plain calls takes their place.
        let may_loop = loaded.vendor == Vendor::Nvidia && variant.batching != Batching::Plain;
        let plain = Variant {
            batching: Batching::Plain,
            ..variant
        };
        if may_loop && let Some(symbol) = loaded.find_symbol(function, plain) {
            return Ok(Symbol { looped: true, ..symbol });
        }
        let name = function
            .symbols(loaded.vendor, if may_loop { plain } else { variant })
            .pop();
        Err(Unavailable::MissingSymbol(MissingSymbol {
            function,
            symbol: name.unwrap_or_else(|| function.name.into()),
        }))
    }

    unsafe fn invoke(&self, symbol: Symbol, call: &RawCall) -> Result<StatusCode, Unavailable> {
        if !symbol.looped {
            // SAFETY: the caller meets the same requirements.
            return unsafe { self.invoke_once(symbol, call, None) };
        }
        let count_param = call
            .function
            .params
            .iter()
            .find(|param| matches!(param.kind, Kind::BatchCount));
        let batch_count = count_param.map_or(1, |param| call.int(*param));
        if batch_count < 1 {
            return Err(Unavailable::Other(
                "cuBLAS lacks this batched form, and a loop over no batches would test nothing".into(),
            ));
        }
        if batch_count > MAX_LOOPED_BATCH_COUNT {
            return Err(Unavailable::Other(format!(
                "cuBLAS lacks this batched form, and a loop of over {MAX_LOOPED_BATCH_COUNT} plain calls would test no batching"
            )));
        }
        for batch_index in 0..batch_count {
            // SAFETY: the caller meets the same requirements, and the index is within the batch.
            let status_code = unsafe { self.invoke_once(symbol, call, Some(batch_index)) }?;
            if !status_code.is(Status::Success) {
                return Ok(status_code);
            }
        }
        Ok(StatusCode::new(call.function.api, symbol.vendor, Status::Success))
    }
}

/// Lays out the arguments of `call`, or those of the plain call for one `batch_index` of it.
fn build_frame(symbol: Symbol, call: &RawCall, batch_index: Option<i64>) -> Result<Frame, Unavailable> {
    let batching = if batch_index.is_some() {
        Batching::Plain
    } else {
        call.variant.batching
    };
    let mut frame = Frame::default();
    for (position, param) in call.function.params_of(symbol.vendor, batching) {
        match (param.kind, call.args[position], batch_index) {
            (Kind::Value(element), arg, _) => frame.push_value(value_type(element, call.variant), arg.number()),
            (Kind::Choice(choices), RawArg::Int(key), _) => {
                frame.push_word(enum_number(choices, key, symbol.vendor)? as u64);
            }
            (_, RawArg::Batch { first, step, .. }, Some(index)) => {
                frame.push_word(first.wrapping_add_signed(index * step));
            }
            (_, arg, _) => frame.push_word(arg.word()),
        }
    }
    Ok(frame)
}

/// Returns the type of a float that is passed by value.
pub fn value_type(element: Element, variant: Variant) -> DataType {
    match element {
        Element::Float => DataType::F32,
        Element::Double => DataType::F64,
        Element::Real => variant.ty.real_part(),
        _ => variant.ty,
    }
}

/// Returns `vendor`'s number for the enum member with this `key`.
fn enum_number(choices: &Choices, key: i64, vendor: Vendor) -> Result<i64, Unavailable> {
    // AMD's numbers are the keys of its algorithms, so one newer than our table still passes through.
    let Some(member) = choices.member(key) else {
        return Ok(key);
    };
    let Some((_, number)) = member.of(vendor) else {
        let name = format!("{}{}", choices.amd.prefix, member.amd.0);
        return Err(Unavailable::Other(format!("NVIDIA's library has nothing like {name}")));
    };
    Ok(number.into())
}
