//! Cases whose call must return before it reads any operand, because the problem is empty or invalid.

use super::setup::Setup;
use crate::api::call::Call;
use crate::api::status::Status;
use crate::harness::{CaseResult, Checks, Runner, Session};

/// The reason for which a call must return early.
#[derive(Clone, Copy, PartialEq)]
pub enum EarlyReturn {
    /// An option has a value that the function does not take.
    InvalidValue,
    /// A dimension, a leading dimension, an increment or the batch count is invalid.
    InvalidSize,
    /// The problem is empty, and the call succeeds.
    QuickReturn,
}

impl Setup {
    /// Returns why the call must return early, if it must.
    ///
    /// The batch count and `dimensions` are invalid if negative, and make the problem empty if 0. `is_invalid` reports
    /// any other invalid size.
    pub fn early_return(&self, dimensions: &[i64], is_invalid: bool) -> Option<EarlyReturn> {
        let min = dimensions.iter().copied().fold(self.batch_count, i64::min);
        if min < 0 || is_invalid {
            Some(EarlyReturn::InvalidSize)
        } else if min == 0 {
            Some(EarlyReturn::QuickReturn)
        } else {
            None
        }
    }

    /// Makes the call that `call` builds, and checks that it returns the status of `early`.
    ///
    /// `call` should pass null for every pointer that the library allows to be null.
    pub fn expect_early_return(
        &self,
        runner: &mut Runner,
        checks: &mut Checks,
        early: EarlyReturn,
        call: impl Fn(&mut Session) -> CaseResult<Call> + Sync,
    ) -> CaseResult {
        let status = match early {
            EarlyReturn::InvalidValue => Status::InvalidValue,
            EarlyReturn::InvalidSize => Status::InvalidSize,
            EarlyReturn::QuickReturn => Status::Success,
        };
        runner.run(|session| {
            self.handle.set_modes(session, session.handle)?;
            let call = call(session)?;
            session.expect(call, status)
        })?;
        checks.nothing_to_compare()
    }
}
