//! The `summary` line, which ends a complete journal.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::report::Exit;
use crate::verdict::NoValues;

/// The totals and the exit status of a run.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Summary {
    pub passed: usize,
    /// The part of `passed` that compared no values.
    pub passed_without_values: PassesWithoutValues,
    pub failed: usize,
    pub skipped: usize,
    /// The part of `skipped` that was excused by a known bug which allows any wrong value.
    pub unchecked: usize,
    pub not_run: usize,
    /// The part of `failed` that `--allow-flaky` or an exclusion allows.
    #[serde(rename = "flaky")]
    pub forgiven: usize,
    pub seconds: f64,
    pub exit: Exit,
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "{} passed, {} failed, {} skipped, {} not run",
            self.passed, self.failed, self.skipped, self.not_run
        )
    }
}

/// The number of passes that compared no values, for each [`NoValues`] reason.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PassesWithoutValues {
    #[serde(rename = "refusal")]
    error_status: usize,
    empty: usize,
    breakdown: usize,
    /// The passes whose `case` line gives no reason.
    unstated: usize,
}

impl PassesWithoutValues {
    pub fn count(&mut self, reason: Option<NoValues>) {
        match reason {
            Some(NoValues::Refusal) => self.error_status += 1,
            Some(NoValues::Empty) => self.empty += 1,
            Some(NoValues::Breakdown) => self.breakdown += 1,
            None => self.unstated += 1,
        }
    }

    pub fn total(&self) -> usize {
        self.error_status + self.empty + self.breakdown + self.unstated
    }

    /// Returns the words that follow the total in a report, or `None` if the total is 0.
    ///
    /// Each reason has the name that it has in the journal.
    pub fn describe(&self) -> Option<String> {
        let reasons = [
            ("refusal", self.error_status),
            ("empty", self.empty),
            ("breakdown", self.breakdown),
            ("unstated", self.unstated),
        ];
        let parts: Vec<String> = reasons
            .iter()
            .filter(|(_, count)| *count > 0)
            .map(|(reason, count)| format!("{reason} {count}"))
            .collect();
        (!parts.is_empty()).then(|| format!("of the passes compared no values: {}", parts.join(", ")))
    }
}
