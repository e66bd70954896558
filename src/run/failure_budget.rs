//! When `explore` moves on: more cases of a routine that keeps failing in one way would say nothing new.

use rustc_hash::FxHashMap;

use crate::cases::plan::Case;
use crate::verdict::expectations::Profile;
use crate::verdict::{Cause, Verdict};

const MAX_FAILURES: usize = 20;
/// Each of these costs a worker, and perhaps a time-out.
const MAX_FATAL_FAILURES: usize = 5;
pub const REASON: &str = "explore moved on, since such cases of this routine kept going wrong in one way";

#[derive(PartialEq, Eq, Hash)]
struct Way {
    cause: Cause,
    known_bug: Option<String>,
}

/// The failures so far, by the place of their routine in `FORMS`.
#[derive(Default)]
pub struct Patience(FxHashMap<Option<usize>, FxHashMap<Way, usize>>);

impl Patience {
    pub fn count(&mut self, case: &Case, verdict: &Verdict) {
        if let Some(failure) = verdict.failure() {
            let way = Way {
                cause: failure.cause,
                known_bug: verdict.known_bug.clone(),
            };
            *self.0.entry(case.target.form).or_default().entry(way).or_default() += 1;
        }
    }

    /// A known bug says which cases it strikes, so the routine's others go on.
    pub fn is_spent_for(&self, case: &Case, profile: &Profile) -> bool {
        self.0
            .get(&case.target.form)
            .into_iter()
            .flatten()
            .any(|(Way { cause, known_bug }, &count)| {
                let may_strike = |name: &String| profile.bugs_of(&case.for_rules()).any(|bug| bug.id == *name);
                count
                    >= if cause.ends_worker() {
                        MAX_FATAL_FAILURES
                    } else {
                        MAX_FAILURES
                    }
                    && known_bug.as_ref().is_none_or(may_strike)
            })
    }
}
