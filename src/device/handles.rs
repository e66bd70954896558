//! The calls that manage a library's handle, and the handles that a device's cases share.

use rustc_hash::FxHashMap;

use super::api::{blas, sparse};
use super::call::{Call, Created, Object};
use super::runtime::{DeviceError, Runtime};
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
        Library::Blas => blas::rocblas_set_pointer_mode { handle, pointer_mode: mode }.into(),
    }
}

pub fn set_stream(library: Library, handle: Object, stream: Object) -> Call {
    match library {
        Library::Sparse => sparse::hipsparseSetStream { handle, streamId: stream }.into(),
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
        let known = match self.0.get(&library) {
            Some(&known) => known,
            None => Shared { handle: runtime.create(create(library))?, mode: PointerMode::Host, stream: Object::NULL },
        };
        let wanted = Shared { mode, stream: runtime.stream(), ..known };
        if known.mode != wanted.mode {
            runtime.call(set_pointer_mode(library, known.handle, wanted.mode))?;
        }
        if known.stream != wanted.stream {
            runtime.call(set_stream(library, known.handle, wanted.stream))?;
        }
        self.0.insert(library, wanted);
        Ok(wanted.handle)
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
