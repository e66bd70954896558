//! The content of GoogleTest's reports, apart from their format.

use std::collections::BTreeMap;

use serde::Serialize;

use super::spool::{Spool, SpooledText};
use crate::report::event::{CaseEvent, RunInfo, split_name};
use crate::report::failure_text::failure_text;
use crate::verdict::{NoValues, Outcome};

/// GoogleTest's name for the root of a report.
pub const ROOT_NAME: &str = "AllTests";

/// The whole report of a run.
pub struct Document<'a> {
    pub counts: Counts,
    pub timestamp: &'a str,
    pub suites: &'a BTreeMap<String, TestSuite>,
    pub spool: &'a Spool,
}

/// The totals of a test suite, and its cases in their final format.
#[derive(Default)]
pub struct TestSuite {
    pub counts: Counts,
    pub cases: SpooledText,
}

/// The totals of a test suite or of a whole run.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub tests: usize,
    pub failures: usize,
    pub skipped: usize,
    pub seconds: f64,
}

impl Counts {
    pub fn add(&mut self, other: Self) {
        self.tests += other.tests;
        self.failures += other.failures;
        self.skipped += other.skipped;
        self.seconds += other.seconds;
    }
}

/// A case's verdict in GoogleTest's terms.
pub enum TestResult<'a> {
    Passed { no_values: Option<NoValues> },
    Failed { message: String, parameters: &'a str },
    Skipped { reason: String },
}

/// One case of a run.
pub struct TestCase<'a> {
    pub suite: &'a str,
    pub name: &'a str,
    pub seconds: f64,
    pub result: TestResult<'a>,
}

impl<'a> TestCase<'a> {
    /// Translates a case of `run`. A tolerated failure becomes a skip, and one that `--allow-flaky` allows a pass.
    pub fn new(case: &'a CaseEvent, run: &RunInfo) -> Self {
        let verdict = &case.verdict;
        let result = match &verdict.outcome {
            Outcome::Failed(failure) if let Some(reason) = &case.tolerated => TestResult::Skipped {
                reason: format!("a {} is tolerated: {reason}", failure.cause),
            },
            Outcome::Failed(failure) if !run.forgives(case) => TestResult::Failed {
                message: failure_text(failure, &verdict.output),
                parameters: &failure.parameters,
            },
            Outcome::Passed | Outcome::Failed(_) => TestResult::Passed {
                no_values: verdict.no_values,
            },
            Outcome::Skipped { reason } => TestResult::Skipped { reason: reason.clone() },
            Outcome::NotRun { reason } => TestResult::Skipped {
                reason: format!("not run: {reason}"),
            },
        };
        let (suite, name) = split_name(&case.name);
        Self {
            suite,
            name,
            seconds: verdict.micros.total() as f64 / 1e6,
            result,
        }
    }

    pub fn is_skipped(&self) -> bool {
        matches!(self.result, TestResult::Skipped { .. })
    }

    /// Returns what this case adds to its test suite's totals.
    pub fn counts(&self) -> Counts {
        Counts {
            tests: 1,
            failures: usize::from(matches!(self.result, TestResult::Failed { .. })),
            skipped: usize::from(self.is_skipped()),
            seconds: self.seconds,
        }
    }
}

/// A test suite in a list of tests.
pub struct ListedSuite {
    pub name: String,
    /// The indices of its tests.
    pub tests: Vec<usize>,
}

/// A test in a list of tests. The fields have the names that they have in both formats.
#[derive(Serialize)]
pub struct ListedTest<'a> {
    pub name: String,
    pub value_param: String,
    pub file: &'a str,
    pub line: u32,
}
