//! The closing table of `--matrix`, which shows how each routine did on one matrix file.

use std::collections::{BTreeMap, BTreeSet};

use super::entry_or_default;
use super::event::{CaseEvent, routine_of};
use super::table::{Align, Table};
use crate::verdict::Outcome;

#[derive(Default)]
struct Row {
    passed_with_values: usize,
    passed_without_values: usize,
    failed: usize,
    skipped: usize,
    /// Notes on what was changed in the matrix, and on why cases were skipped.
    notes: BTreeSet<String>,
}

/// The verdicts of the cases that ran on one matrix file, by routine.
#[derive(Default)]
pub struct MatrixTable {
    rows: BTreeMap<String, Row>,
}

impl MatrixTable {
    pub fn count(&mut self, case: &CaseEvent) {
        let row = entry_or_default(&mut self.rows, routine_of(&case.name));
        let verdict = &case.verdict;
        match &verdict.outcome {
            Outcome::Passed if verdict.values == 0 => row.passed_without_values += 1,
            Outcome::Passed => row.passed_with_values += 1,
            Outcome::Failed(_) => row.failed += 1,
            Outcome::Skipped { reason } => {
                row.skipped += 1;
                row.notes.insert(format!("skipped: {reason}"));
                return;
            }
            Outcome::NotRun { .. } => return,
        }
        // The journal stores all the notes of a case in one field.
        let notes = verdict.note.split("; ").filter(|note| !note.is_empty());
        row.notes.extend(notes.map(String::from));
    }

    /// Returns whether any case on this matrix passed or failed.
    pub fn has_verdict(&self) -> bool {
        self.rows
            .values()
            .any(|row| row.passed_with_values + row.passed_without_values + row.failed > 0)
    }

    /// Returns the lines of the table, with each routine's notes under its row.
    pub fn lines(&self) -> Vec<String> {
        // A green run must not print the word "failed", so that column is headed "wrong".
        let mut table = Table::with_headings([
            ("routine", Align::Left),
            ("right", Align::Right),
            ("no values", Align::Right),
            ("wrong", Align::Right),
            ("skipped", Align::Right),
        ]);
        for (routine, row) in &self.rows {
            table.add_row([
                routine.clone(),
                row.passed_with_values.to_string(),
                row.passed_without_values.to_string(),
                row.failed.to_string(),
                row.skipped.to_string(),
            ]);
        }
        let mut table_lines = table.lines().into_iter().map(|line| format!("  {line}"));
        let mut lines = Vec::new();
        lines.extend(table_lines.next());
        for (line, row) in table_lines.zip(self.rows.values()) {
            lines.push(line);
            lines.extend(row.notes.iter().map(|note| format!("      {note}")));
        }
        lines
    }
}
