//! The calls that manage a library's handle, and the handles that a device's cases share.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::runtime::{DeviceError, Runtime};
use crate::api::binding::{Binding, HandleCalls};
use crate::api::call::{Call, Object};
use crate::api::vendor::Vendor;
use crate::data::options::PointerMode;
use crate::suite::library::Library;

/// Returns the builders of `library`'s handle calls. They are entries of the table, so they serve both vendors.
fn calls(library: Library) -> &'static HandleCalls {
    &Binding::of(library, Vendor::Amd).handle_calls
}

/// Returns the call that creates a handle.
pub fn create(library: Library) -> Call {
    (calls(library).create)()
}

/// Returns the call that destroys a handle.
pub fn destroy(library: Library, handle: Object) -> Call {
    (calls(library).destroy)(handle)
}

/// Returns the call that sets a handle's pointer mode.
pub fn set_pointer_mode(library: Library, handle: Object, mode: PointerMode) -> Call {
    (calls(library).set_pointer_mode)(handle, mode)
}

/// Returns the call that sets a handle's stream.
pub fn set_stream(library: Library, handle: Object, stream: Object) -> Call {
    (calls(library).set_stream)(handle, stream)
}

/// A handle, with the pointer mode and the stream that it was last set to.
#[derive(Clone, Copy)]
struct SharedHandle {
    handle: Object,
    mode: PointerMode,
    stream: Object,
}

/// The handle of each library on one device. Each is created on first use.
#[derive(Default)]
pub(super) struct SharedHandles(FxHashMap<Library, SharedHandle>);

impl SharedHandles {
    /// Returns the library's handle, after setting it to `mode` and to the current stream.
    pub fn get(&mut self, runtime: &mut Runtime, library: Library, mode: PointerMode) -> Result<Object, DeviceError> {
        // Each step is recorded as it succeeds, so that an error neither loses the handle nor leaves the record wrong.
        let shared = match self.0.entry(library) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let handle = runtime.create(create(library))?;
                entry.insert(SharedHandle {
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

    /// Destroys the streams whose capture failed, and the handles that use them.
    ///
    /// Errors are ignored: the case that did the damage has already failed, and the next one is not to blame.
    pub fn destroy_invalid_streams(&mut self, runtime: &mut Runtime) {
        for stream in std::mem::take(&mut runtime.invalid_streams) {
            for (library, shared) in self.0.extract_if(|_, shared| shared.stream == stream) {
                let _ = runtime.call(destroy(library, shared.handle));
            }
            let _ = runtime.destroy_stream(stream);
        }
    }
}
