//! Decides whether a filter pattern can match any case of a routine, before the routine's cases are expanded.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::case::Target;
use crate::routines::FORMS;
use crate::suite::filter::Glob;
use crate::suite::library::CategoryPosition;

/// The start that the names of one routine's cases have in common.
pub(super) enum NameStart {
    /// The names start with this text.
    Prefix(String),
    /// The names start with their category, a slash, this test suite and a dot.
    TestSuite(String),
    /// The routine is never ruled out. It is an unknown one, whose cases are counted for a warning.
    Any,
}

impl NameStart {
    pub fn of(target: &Target) -> Self {
        match target.library.descriptor().category_position {
            CategoryPosition::TestName => Self::Prefix(format!("_/{}.{}/", target.test_suite(), target.group())),
            CategoryPosition::TestSuite if target.form.is_some() => Self::TestSuite(target.test_suite().into()),
            CategoryPosition::TestSuite => Self::Any,
        }
    }

    /// Returns whether `pattern` could match a name that starts like this.
    pub fn could_match(&self, pattern: &Glob) -> bool {
        match self {
            Self::Prefix(prefix) => pattern.could_match_after(prefix),
            Self::TestSuite(test_suite) => named_test_suite(pattern).is_none_or(|named| named == test_suite),
            Self::Any => true,
        }
    }
}

/// Returns the test suite that `pattern` starts by naming, as `quick/csrmv.*` names `csrmv`.
///
/// A misspelt one gives `None`, so that all cases are expanded and the nearest names can be suggested.
fn named_test_suite(pattern: &Glob) -> Option<&str> {
    static TEST_SUITES: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        let test_suites = FORMS.iter().map(|form| form.routine.test_suite.unwrap_or(&form.name));
        test_suites.collect()
    });
    let (start, _) = pattern.text.split_once('.')?;
    let (category, test_suite) = start.split_once('/')?;
    (!category.contains(['*', '?']) && TEST_SUITES.contains(test_suite)).then_some(test_suite)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::suite::library::Library;

    #[test]
    fn a_sparse_routine_is_ruled_out_only_by_a_pattern_that_names_another() {
        let csrmv = NameStart::of(&Target::new(Library::Sparse, "csrmv"));
        let unknown = NameStart::of(&Target::new(Library::Sparse, "csrmvv"));
        for (pattern, could_match) in [
            ("quick/csrmv.level2/f32_r_1", true),
            ("my_tier/csrmv.*", true),
            ("quick/csrmm.*", false),
            ("_/axpy.blas1/*", false),
            ("quick/csrm?.*", true),
            ("quick/csrmm*", true),
            ("*/csrmm.*", true),
            ("quick/csrmw.*", true),
        ] {
            assert_eq!(csrmv.could_match(&Glob::new(pattern)), could_match, "{pattern}");
            assert!(unknown.could_match(&Glob::new(pattern)));
        }
    }
}
