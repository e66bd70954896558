//! Lets `explore` move on from a routine that keeps failing in the same way, since more of its cases would say nothing
//! new.

use rustc_hash::FxHashMap;

use crate::cases::plan::Case;
use crate::verdict::expectations::Expectations;
use crate::verdict::{Cause, Verdict};

/// The number of failures with one signature that a routine is allowed.
const MAX_FAILURES: usize = 20;
/// The lower number for failures that each cost a worker, and perhaps a time-out.
const MAX_FATAL_FAILURES: usize = 5;
pub const SKIP_REASON: &str = "explore moved on, since such cases of this routine kept going wrong in one way";

/// The properties that failures of one routine must share to count as the same.
#[derive(PartialEq, Eq, Hash)]
struct FailureSignature {
    cause: Cause,
    known_bug: Option<String>,
}

impl FailureSignature {
    fn max_failures(&self) -> usize {
        if self.cause.ends_worker() {
            MAX_FATAL_FAILURES
        } else {
            MAX_FAILURES
        }
    }

    /// Returns whether `case` may fail in this way. A known bug affects only some cases, so the routine's others go on.
    fn may_affect(&self, case: &Case, expectations: &Expectations) -> bool {
        match &self.known_bug {
            Some(id) => expectations.bugs_of(&case.for_rules()).any(|bug| bug.id == *id),
            None => true,
        }
    }
}

/// Counts the failures so far, by the index of their routine in `FORMS` and then by their signature.
#[derive(Default)]
pub struct FailureBudget(FxHashMap<Option<usize>, FxHashMap<FailureSignature, usize>>);

impl FailureBudget {
    /// Counts `verdict` if it is a failure.
    pub fn record(&mut self, case: &Case, verdict: &Verdict) {
        if let Some(failure) = verdict.failure() {
            let signature = FailureSignature {
                cause: failure.cause,
                known_bug: verdict.known_bug.clone(),
            };
            let counts = self.0.entry(case.target.form).or_default();
            *counts.entry(signature).or_default() += 1;
        }
    }

    /// Returns whether cases like `case` have failed too often for it to be worth running.
    pub fn is_exhausted(&self, case: &Case, expectations: &Expectations) -> bool {
        let Some(counts) = self.0.get(&case.target.form) else {
            return false;
        };
        counts
            .iter()
            .any(|(signature, &count)| count >= signature.max_failures() && signature.may_affect(case, expectations))
    }
}
