//! Calls that must end before they look at any operand.

use super::setup::Setup;
use crate::api::call::Call;
use crate::api::status::Status;
use crate::harness::{CaseResult, Checks, Runner, Session};

#[derive(Clone, Copy, PartialEq)]
pub enum Early {
    InvalidValue,
    InvalidSize,
    QuickReturn,
}

impl Setup {
    /// Whether the case's call ends early: it has a size that `is_invalid`, or one of `sizes` is 0.
    /// Negative `sizes` and batch counts are invalid too.
    pub fn early(&self, sizes: &[i64], is_invalid: bool) -> Option<Early> {
        match sizes.iter().fold(self.batch_count, |least, &size| least.min(size)) {
            least if least < 0 || is_invalid => Some(Early::InvalidSize),
            least => (least == 0).then_some(Early::QuickReturn),
        }
    }

    /// `call` is to have every pointer null that the library allows to be.
    pub fn returns_early(
        &self,
        device: &mut Runner,
        checks: &mut Checks,
        early: Early,
        call: impl Fn(&mut Session) -> CaseResult<Call> + Sync,
    ) -> CaseResult {
        let status = match early {
            Early::InvalidValue => Status::InvalidValue,
            Early::InvalidSize => Status::InvalidSize,
            Early::QuickReturn => Status::Success,
        };
        device.run(|session| {
            self.handle.set_modes(session, session.handle)?;
            let call = call(session)?;
            session.expect(call, status)
        })?;
        checks.nothing_to_compare()
    }
}
