//! The boundary between a session and the library under test.

use crate::api::call::{Call, Object};
use crate::api::function::Variant;
use crate::api::runtime::CaptureMode;
use crate::api::status::Status;
use crate::data::options::PointerMode;
use crate::device::backend::Symbol;
use crate::device::runtime::{DeviceError, Graph};
use crate::device::scope::{Returned, Scope};
use crate::suite::library::Library;
use crate::verdict::expectations::Expectations;

/// A call whose symbol has been looked up.
#[derive(Clone, Copy)]
pub(super) struct ResolvedCall<'a> {
    pub call: &'a Call,
    pub symbol: Symbol,
    pub variant: Variant,
    /// The status that a right library returns.
    pub expected: Status,
}

/// Carries out a session's calls. `LibraryCaller` makes them, and `DryRun` only pretends to.
pub(super) trait Caller: Sync {
    /// Returns whether calls reach the library, so that they can answer a query or harm the device.
    fn reaches_library(&self) -> bool;

    /// Returns the handle that cases share, set to `mode` and to the scope's stream.
    fn handle(&self, scope: &mut Scope, library: Library, mode: PointerMode) -> Result<Object, DeviceError>;

    fn invoke(&self, scope: &mut Scope, call: ResolvedCall) -> Result<Returned, DeviceError>;

    /// Starts capturing the work on the scope's stream into a graph.
    fn begin_capture(&self, scope: &mut Scope, mode: CaptureMode) -> Result<(), DeviceError>;

    /// Ends the capture, and returns its graph if there is one.
    fn end_capture(&self, scope: &mut Scope) -> Result<Option<Graph>, DeviceError>;
}

/// Calls the library under test.
pub(super) struct LibraryCaller<'a> {
    pub expectations: &'a Expectations,
}

impl Caller for LibraryCaller<'_> {
    fn reaches_library(&self) -> bool {
        true
    }

    fn handle(&self, scope: &mut Scope, library: Library, mode: PointerMode) -> Result<Object, DeviceError> {
        scope.shared_handle(library, mode)
    }

    fn invoke(&self, scope: &mut Scope, resolved: ResolvedCall) -> Result<Returned, DeviceError> {
        scope.invoke(resolved.call, resolved.variant, &|choices, key| {
            self.expectations.renumbered(choices, key)
        })
    }

    fn begin_capture(&self, scope: &mut Scope, mode: CaptureMode) -> Result<(), DeviceError> {
        // A failed capture invalidates the stream, and its replacement would not wait for our uploads.
        scope.flush_uploads()?;
        scope.runtime().synchronize()?;
        scope.runtime().begin_capture(mode)
    }

    fn end_capture(&self, scope: &mut Scope) -> Result<Option<Graph>, DeviceError> {
        scope.runtime().end_capture().map(Some)
    }
}
