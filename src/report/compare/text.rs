//! A comparison on one screen, and as a step summary.

use std::fmt::{self, Write};

use super::{Change, Comparison, Rest, Row, Section};
use crate::report::console::masked;
use crate::report::counted;
use crate::report::event::RunInfo;
use crate::report::markup::Escaped;
use crate::report::tally::Exit;

/// Of each section.
const RED_ROWS: usize = 12;
const OTHER_ROWS: usize = 4;
const SUMMARY_ROWS: usize = 50;

impl RunInfo {
    /// Its build and where it ran.
    pub fn label(&self) -> String {
        let library = if self.build == self.library {
            String::new()
        } else {
            format!(" ({})", self.library)
        };
        format!("{}{library} on {}", self.build, self.runner)
    }
}

impl Comparison {
    fn cases(&self, changes: &[Change]) -> usize {
        self.sections
            .iter()
            .filter(|section| changes.contains(&section.change))
            .map(Section::cases)
            .sum()
    }

    pub fn headline(&self) -> String {
        let counts = [
            (self.cases(&[Change::Regressed, Change::NewAndFailing]), "newly failing"),
            (self.cases(&[Change::Unchecked]), "no longer checked"),
            (self.cases(&[Change::Fixed]), "mended"),
        ];
        let counts = Vec::from_iter(
            counts
                .iter()
                .filter(|(count, _)| *count > 0)
                .map(|(count, what)| format!("{count} {what}")),
        );
        match self.exit() {
            Exit::Incomplete => "neither run checked anything".into(),
            _ if counts.is_empty() => "no verdict is worse".into(),
            _ => counts.join(", "),
        }
    }

    pub fn rest_in_words(&self) -> String {
        let Rest {
            still_passing,
            still_failing,
            newly_passing,
            never_checked,
        } = self.rest;
        let counts = [
            (still_passing, "pass in both"),
            (still_failing, "go wrong in both"),
            (newly_passing, "pass and were not checked before"),
            (never_checked, "are checked in neither"),
        ];
        let counts = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!("{count} {what}"));
        Some(Vec::from_iter(counts).join(", "))
            .filter(|words| !words.is_empty())
            .unwrap_or("none".into())
    }

    /// One HTML block with no blank line in it, so that nothing in it is read as Markdown.
    pub fn step_summary(&self) -> String {
        let mut html = format!("\n<div><h3>sparse-test compare: {}</h3>\n", self.headline());
        let _ = writeln!(
            html,
            "<p>From {} to {}</p>",
            Escaped(&self.old.label()),
            Escaped(&self.new.label())
        );
        for section in &self.sections {
            let _ = writeln!(html, "<h4>{}: {}</h4><table>", section.change, section.cases());
            for Row {
                cases, what, example, ..
            } in section.rows.iter().take(SUMMARY_ROWS)
            {
                let _ = writeln!(
                    html,
                    "<tr><td>{cases}</td><td>{}</td><td><code>{}</code></td></tr>",
                    Escaped(what),
                    Escaped(example)
                );
            }
            html += "</table>\n";
        }
        self.notes
            .iter()
            .for_each(|note| _ = writeln!(html, "<p>Note: {}</p>", Escaped(note)));
        html + &format!("<p>Other cases: {}</p></div>\n\n", self.rest_in_words())
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut lines = vec![
            format!("Old: {}", self.old.label()),
            format!("New: {}", self.new.label()),
        ];
        lines.extend(self.notes.iter().map(|note| format!("Note: {note}")));
        for section @ Section { change, rows } in &self.sections {
            lines.push(format!("{change}: {}", counted(section.cases(), "case")));
            let (shown, more) = rows.split_at(rows.len().min(if change.is_red() { RED_ROWS } else { OTHER_ROWS }));
            for Row {
                cases, what, example, ..
            } in shown
            {
                lines.push(format!("{cases:8} {what}"));
                // There is room for examples where there are few rows.
                lines.extend(
                    (change.is_red() && rows.len() <= OTHER_ROWS).then(|| format!("{:8}   such as {example}", "")),
                );
            }
            if !more.is_empty() {
                let cases: usize = more.iter().map(|row| row.cases).sum();
                lines.push(format!(
                    "{cases:8} in {}, which --html shows",
                    counted(more.len(), "more group")
                ));
            }
        }
        lines.push(format!("Other cases: {}", self.rest_in_words()));
        lines.push(format!("Verdict: {} (exit {})", self.headline(), self.exit() as u8));
        let is_green = self.exit() == Exit::Passed;
        let mut lines = lines.into_iter().map(|line| line.replace(char::is_control, " "));
        lines.try_for_each(|line| writeln!(out, "{}", if is_green { masked(&line) } else { line.as_str().into() }))
    }
}
