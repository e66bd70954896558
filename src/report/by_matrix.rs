//! The answer to `--matrix`: for each file, how each routine fared on it.

use std::collections::{BTreeMap, BTreeSet};

use super::event::{CaseEvent, routine_of};
use super::run_summary::slot;
use crate::verdict::Outcome;

#[derive(Default)]
struct Row {
    passed: usize,
    /// A part of `passed`.
    without_values: usize,
    failed: usize,
    skipped: usize,
    /// What was changed in the matrix, and why cases were skipped.
    remarks: BTreeSet<String>,
}

#[derive(Default)]
pub struct MatrixTable {
    rows: BTreeMap<String, Row>,
}

impl MatrixTable {
    pub fn count(&mut self, case: &CaseEvent) {
        let (row, verdict) = (slot(&mut self.rows, routine_of(&case.name)), &case.verdict);
        match &verdict.outcome {
            Outcome::Passed => {
                row.passed += 1;
                row.without_values += usize::from(verdict.values == 0);
            }
            Outcome::Failed(_) => row.failed += 1,
            Outcome::Skipped { reason } => {
                row.skipped += 1;
                row.remarks.insert(format!("skipped: {reason}"));
                return;
            }
            Outcome::NotRun { .. } => return,
        }
        row.remarks.extend(
            verdict
                .note
                .split("; ")
                .filter(|note| !note.is_empty())
                .map(String::from),
        );
    }

    pub fn has_verdict(&self) -> bool {
        self.rows.values().any(|row| row.passed + row.failed > 0)
    }

    /// A green run may not print the word "failed", so that column has another.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = vec![format!(
            "  {:30}{:>8}{:>11}{:>8}{:>9}",
            "routine", "right", "no values", "wrong", "skipped"
        )];
        for (
            routine,
            Row {
                passed,
                without_values,
                failed,
                skipped,
                remarks,
            },
        ) in &self.rows
        {
            lines.push(format!(
                "  {routine:30}{:8}{without_values:11}{failed:8}{skipped:9}",
                passed - without_values
            ));
            lines.extend(remarks.iter().map(|remark| format!("      {remark}")));
        }
        lines
    }
}
