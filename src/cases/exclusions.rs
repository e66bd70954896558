//! Matches the user's exclusions with the cases of a plan.

use std::cell::LazyCell;

use super::plan::{BUILT_IN_SUFFIX, Case};
use crate::verdict::expectations::Expectations;
use crate::verdict::rules::{Exclusion, ExclusionKind};

/// Returns the reason of the first exclusion of this `kind` that holds for `case` on the machine of `expectations`.
pub fn reason(kind: ExclusionKind, case: &Case, expectations: &Expectations) -> Option<&'static str> {
    let name = LazyCell::new(|| case.name());
    let holds = |exclusion: &&Exclusion| {
        exclusion.muting == kind
            && exclusion.names(&name)
            && exclusion.scope.when.holds(&expectations.facts(&case.for_rules()))
    };
    expectations
        .exclusions
        .iter()
        .copied()
        .find(holds)
        .map(|exclusion| exclusion.reason.as_str())
}

impl Exclusion {
    /// Returns whether the exclusion has no pattern, or one that selects the name `case`.
    ///
    /// A pattern for a built-in case also selects it under the name that it has beside upstream's suites.
    pub fn names(&self, case: &str) -> bool {
        self.pattern.as_ref().is_none_or(|pattern| {
            pattern.selects(case)
                || case
                    .strip_suffix(BUILT_IN_SUFFIX)
                    .is_some_and(|plain| pattern.selects(plain))
        })
    }

    /// Returns whether the exclusion holds for `case` on some machine.
    pub fn may_hold_for(&self, case: &Case, name: &str) -> bool {
        self.names(name) && self.scope.may_hold_for(&case.for_rules())
    }
}
