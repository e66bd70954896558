//! Runs a case without calling the library.
//!
//! Every call is taken to return the status that it should, and every output is taken to be right. All of our own code
//! still runs, including the full reference. A dry run is used to record a case as a C program, to learn a case's
//! matrix, and to show that a crash is ours and not the library's.

use super::caller::{Caller, ResolvedCall};
use super::case_error::{CaseError, CaseResult};
use super::comparison::{Accuracy, Comparator, Comparison};
use super::output::Output;
use crate::api::call::Object;
use crate::api::runtime::CaptureMode;
use crate::api::status::StatusCode;
use crate::data::dense::Dense;
use crate::data::options::PointerMode;
use crate::device::runtime::{DeviceError, Graph};
use crate::device::scope::{Returned, Scope};
use crate::reference::compare::Expected;
use crate::reference::deviation::Deviation;
use crate::reference::subnormal::Alternatives;
use crate::suite::library::Library;

/// The caller and the comparator of a dry run.
pub(super) struct DryRun;

impl Caller for DryRun {
    fn reaches_library(&self) -> bool {
        false
    }

    fn handle(&self, _: &mut Scope, _: Library, _: PointerMode) -> Result<Object, DeviceError> {
        Ok(Object::STAND_IN)
    }

    fn invoke(&self, scope: &mut Scope, resolved: ResolvedCall) -> Result<Returned, DeviceError> {
        let status = StatusCode::new(resolved.call.function().api, resolved.symbol.vendor, resolved.expected);
        Ok(scope.pretend(resolved.call, status))
    }

    fn begin_capture(&self, _: &mut Scope, _: CaptureMode) -> Result<(), DeviceError> {
        Ok(())
    }

    fn end_capture(&self, _: &mut Scope) -> Result<Option<Graph>, DeviceError> {
        Ok(None)
    }
}

impl Comparator for DryRun {
    fn allows_shortcuts(&self) -> bool {
        false
    }

    fn choose(&self, alternatives: Alternatives, _: &Dense) -> Expected {
        alternatives.covering_both()
    }

    fn compare(&self, _: &Comparison, _: &mut Accuracy) -> CaseResult {
        Ok(())
    }

    fn reject(&self, _: CaseError) -> CaseResult {
        Ok(())
    }

    fn reject_written_gaps(&self, _: &Output, _: String) -> CaseResult {
        Ok(())
    }

    fn reject_deviation(&self, _: &Output, _: Deviation, _: String) -> CaseResult {
        Ok(())
    }
}
