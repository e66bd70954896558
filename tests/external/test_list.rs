//! Registers tests with libtest-mimic, which unlike `#[test]` can report a test as skipped once it has started.

use libtest_mimic::{Completion, Trial};

use crate::requirements::Missing;

/// An entry of a module's `TESTS`. Make one with `quick!` or `long!`.
pub struct Test {
    pub path: &'static str,
    pub run: fn() -> Result<(), Missing>,
    /// True if the test runs only under `--ignored`.
    pub is_long: bool,
}

impl Test {
    pub fn trial(&'static self) -> Trial {
        let name = self.path.trim_start_matches(concat!(env!("CARGO_CRATE_NAME"), "::"));
        let trial = Trial::ignorable_test(name, || match (self.run)() {
            Ok(()) => Ok(Completion::Completed),
            Err(missing) if missing.is_allowed() => Ok(Completion::ignored_with(missing)),
            Err(missing) => Err(missing.into()),
        });
        trial.with_ignored_flag(self.is_long)
    }
}

/// Registers a test that always runs.
macro_rules! quick {
    ($function:ident) => {
        Test {
            path: concat!(module_path!(), "::", stringify!($function)),
            run: $function,
            is_long: false,
        }
    };
}

/// Registers a test that takes three seconds or more without optimisation.
macro_rules! long {
    ($function:ident) => {
        Test {
            is_long: true,
            ..$crate::test_list::quick!($function)
        }
    };
}

pub(crate) use {long, quick};
