//! Tells whether a log in this program's `human` format names every failure.
//!
//! That format usually prints one failure of each fault. Replaying only those could pass while the others still fail.

use std::sync::LazyLock;

use regex::Regex;

use super::pattern;

static START: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|\s)Running: (?:\d+ cases?(?:;|$)|cases until)"));
/// The totals of a run. The group is the number of failures.
static SUMMARY: LazyLock<Regex> = LazyLock::new(|| {
    let total = r"(\d+) failed|\d+ (?:passed|went wrong as allowed|skipped|not run)";
    pattern(&format!(
        r"(?:^|\s)Summary: (?:no case|(?:(?:{total})(?:, )?)+) in \d+\.\d s$"
    ))
});
static FAILURE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|\s)FAILED:(?: |$)"));
static FAULT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|\s)Fault: \w+: "));
/// The heading of the faults that get no rerun command, and so lack the earlier cases that they may need.
static OTHER_FAULTS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|\s)Also: \d+ other faults?$"));
/// The record under a failure's name, which is not a case of its own.
pub static PARAMETERS: LazyLock<Regex> = LazyLock::new(|| pattern(r"  parameters: \{"));

/// The counts of a log's lines so far.
#[derive(Default)]
pub struct HumanLog {
    pub started: usize,
    pub ended: usize,
    /// The number of failures that the summaries count.
    pub failed: usize,
    printed_failures: usize,
    /// The number of faults that the summaries describe, each with the rerun command of one failure.
    described_faults: usize,
    has_other_faults: bool,
}

impl HumanLog {
    /// Takes the log's next line into account.
    pub fn read(&mut self, line: &str) {
        self.started += usize::from(START.is_match(line));
        self.printed_failures += usize::from(FAILURE.is_match(line));
        self.described_faults += usize::from(FAULT.is_match(line));
        self.has_other_faults |= OTHER_FAULTS.is_match(line);
        if let Some(summary) = SUMMARY.captures(line) {
            self.ended += 1;
            let failed = summary
                .get(1)
                .map_or(0, |count| count.as_str().parse().unwrap_or(usize::MAX));
            self.failed = self.failed.saturating_add(failed);
        }
    }

    /// Returns whether the log may have left out a failure.
    pub fn is_abridged(&self) -> bool {
        let has_unfinished_run = self.started > self.ended && self.printed_failures > 0;
        has_unfinished_run || self.has_other_faults || self.failed > self.printed_failures.max(self.described_faults)
    }

    /// Returns whether a failure's name has been printed, which its record may follow.
    pub fn has_printed_failure(&self) -> bool {
        self.printed_failures > 0
    }
}
