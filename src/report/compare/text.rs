//! Presents a comparison on one screen, and as a step summary for GitHub Actions.

use std::fmt;

use maud::{Markup, html};

use super::{Change, ChangeList, Comparison, OtherCases};
use crate::report::console::masked;
use crate::report::wording::{nonzero_counts, on_one_line};
use crate::report::{Exit, counted};

/// The number of groups that the console shows for a change that makes `compare` fail.
const MAX_FAILING_GROUPS: usize = 12;
/// The number of groups that the console shows for any other change.
const MAX_OTHER_GROUPS: usize = 4;
const MAX_STEP_SUMMARY_GROUPS: usize = 50;

impl OtherCases {
    /// Returns the counts in one line.
    pub fn describe(&self) -> String {
        let counts = [
            (self.still_passing, "pass in both"),
            (self.still_failing, "go wrong in both"),
            (self.newly_passing, "pass and were not checked before"),
            (self.never_checked, "are checked in neither"),
        ];
        nonzero_counts(&counts).unwrap_or_else(|| "none".into())
    }
}

impl Comparison {
    fn cases_with(&self, change: Change) -> usize {
        let list = self.changes.iter().find(|list| list.change == change);
        list.map_or(0, ChangeList::cases)
    }

    /// Returns the result of the comparison in a few words.
    pub fn headline(&self) -> String {
        if self.exit() == Exit::Incomplete {
            return "neither run checked anything".into();
        }
        let newly_failing = self.cases_with(Change::Regressed) + self.cases_with(Change::NewAndFailing);
        let counts = [
            (newly_failing, "newly failing"),
            (self.cases_with(Change::Unchecked), "no longer checked"),
            (self.cases_with(Change::Fixed), "fixed"),
        ];
        nonzero_counts(&counts).unwrap_or_else(|| "no verdict is worse".into())
    }

    /// Renders the comparison for the step summary of GitHub Actions.
    pub fn step_summary(&self) -> Markup {
        html! {
            h3 { "sparse-test compare: " (self.headline()) }
            p { "From " (self.old.label()) " to " (self.new.label()) }
            @for list in &self.changes {
                h4 { (list.change) ": " (list.cases()) }
                table {
                    @for group in list.groups.iter().take(MAX_STEP_SUMMARY_GROUPS) {
                        tr { td { (group.cases) } td { (group.description) } td { code { (group.example) } } }
                    }
                }
            }
            @for note in &self.notes {
                p { "Note: " (note) }
            }
            p { "Other cases: " (self.other_cases.describe()) }
        }
    }
}

impl ChangeList {
    fn lines(&self) -> Vec<String> {
        let is_failure = self.change.is_failure();
        let max_groups = if is_failure {
            MAX_FAILING_GROUPS
        } else {
            MAX_OTHER_GROUPS
        };
        let (shown, hidden) = self.groups.split_at(self.groups.len().min(max_groups));
        let has_room_for_examples = is_failure && self.groups.len() <= MAX_OTHER_GROUPS;

        let mut lines = vec![format!("{}: {}", self.change, counted(self.cases(), "case"))];
        for group in shown {
            lines.push(format!("{:8} {}", group.cases, group.description));
            if has_room_for_examples {
                lines.push(format!("{:8}   such as {}", "", group.example));
            }
        }
        if !hidden.is_empty() {
            let cases: usize = hidden.iter().map(|group| group.cases).sum();
            let groups = counted(hidden.len(), "more group");
            lines.push(format!("{cases:8} in {groups}, which --html shows"));
        }
        lines
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let exit = self.exit();
        let mut lines = vec![
            format!("Old: {}", self.old.label()),
            format!("New: {}", self.new.label()),
        ];
        lines.extend(self.notes.iter().map(|note| format!("Note: {note}")));
        lines.extend(self.changes.iter().flat_map(ChangeList::lines));
        lines.push(format!("Other cases: {}", self.other_cases.describe()));
        lines.push(format!("Verdict: {} (exit {})", self.headline(), exit as u8));
        for line in lines {
            let line = on_one_line(&line);
            if exit == Exit::Passed {
                writeln!(out, "{}", masked(&line))?;
            } else {
                writeln!(out, "{line}")?;
            }
        }
        Ok(())
    }
}
