//! The calls that manage a library's handle, and the handles that a device's cases share.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::runtime::{DeviceError, Runtime};
use crate::api::call::{Call, Created, Object};
use crate::api::{blas, sparse};
use crate::data::options::PointerMode;
use crate::suite::library::Library;

pub fn create(library: Library) -> Call {
    match library {
        Library::Sparse => sparse::hipsparseCreate { handle: Created }.into(),
        Library::Blas => blas::rocblas_create_handle { handle: Created }.into(),
    }
}

pub fn destroy(library: Library, handle: Object) -> Call {
    match library {
        Library::Sparse => sparse::hipsparseDestroy { handle }.into(),
        Library::Blas => blas::rocblas_destroy_handle { handle }.into(),
    }
}

pub fn set_pointer_mode(library: Library, handle: Object, mode: PointerMode) -> Call {
    match library {
        Library::Sparse => sparse::hipsparseSetPointerMode { handle, mode }.into(),
        Library::Blas => blas::rocblas_set_pointer_mode {
            handle,
            pointer_mode: mode,
        }
        .into(),
    }
}

pub fn set_stream(library: Library, handle: Object, stream: Object) -> Call {
    match library {
        Library::Sparse => sparse::hipsparseSetStream {
            handle,
            streamId: stream,
        }
        .into(),
        Library::Blas => blas::rocblas_set_stream { handle, stream }.into(),
    }
}

/// A handle, with what it was last set to.
#[derive(Clone, Copy)]
struct Shared {
    handle: Object,
    mode: PointerMode,
    stream: Object,
}

#[derive(Default)]
pub(super) struct SharedHandles(FxHashMap<Library, Shared>);

impl SharedHandles {
    /// The library's handle, set to `mode` and to the current stream.
    pub fn get(&mut self, runtime: &mut Runtime, library: Library, mode: PointerMode) -> Result<Object, DeviceError> {
        // Each step is recorded as it succeeds, so that an error neither loses the handle nor leaves the record wrong.
        let shared = match self.0.entry(library) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let handle = runtime.create(create(library))?;
                entry.insert(Shared {
                    handle,
                    mode: PointerMode::Host,
                    stream: Object::NULL,
                })
            }
        };
        if shared.mode != mode {
            runtime.call(set_pointer_mode(library, shared.handle, mode))?;
            shared.mode = mode;
        }
        let stream = runtime.stream();
        if shared.stream != stream {
            runtime.call(set_stream(library, shared.handle, stream))?;
            shared.stream = stream;
        }
        Ok(shared.handle)
    }

    /// A refusal is ignored: the case that did the damage has failed already, and the next is not to blame.
    pub fn destroy_invalid_streams(&mut self, runtime: &mut Runtime) {
        for stream in std::mem::take(&mut runtime.invalid_streams) {
            for (library, shared) in self.0.extract_if(|_, shared| shared.stream == stream) {
                let _ = runtime.call(destroy(library, shared.handle));
            }
            let _ = runtime.destroy_stream(stream);
        }
    }
}
