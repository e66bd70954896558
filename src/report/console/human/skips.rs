//! The part of the summary that says why cases were skipped or not run.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::report::console::screen::{Screen, Tone};
use crate::report::run_summary::{BugTotals, RunSummary, SkipKind};
use crate::report::{abbreviated_list, counted};

/// The number of lines for the reasons that belong to no kind.
const MAX_OTHER_REASONS: usize = 4;
const MAX_NAMED_BUGS: usize = 2;

/// A number of cases, and why they did not run.
type Row = (usize, String);

/// Adds the counts of skips, by kind or, if `is_verbose`, by reason. It adds nothing for a run that had none.
pub fn describe_skips(screen: &mut Screen, summary: &RunSummary, is_verbose: bool) {
    let totals = &summary.totals;
    let skips = if is_verbose {
        by_reason(summary)
    } else {
        by_kind(summary)
    };
    let not_run = rows_of(&summary.not_run);
    let not_run = if is_verbose { not_run } else { abridged(not_run) };
    for (label, total, rows) in [("Skipped", totals.skipped, skips), ("Not run", totals.not_run, not_run)] {
        if total == 0 {
            continue;
        }
        screen.labelled(Tone::Caution, label, &counted(total, "case"));
        let width = total.to_string().len();
        for (count, reason) in rows {
            let line = format!("{count:width$}  {reason}");
            if is_verbose {
                screen.verbatim(&line);
            } else {
                screen.clipped(&line);
            }
        }
    }
}

/// Returns a row for each reason, the most frequent first.
fn rows_of<'a>(reasons: impl IntoIterator<Item = (&'a String, &'a usize)>) -> Vec<Row> {
    let mut rows: Vec<Row> = reasons
        .into_iter()
        .map(|(reason, &count)| (count, reason.clone()))
        .collect();
    rows.sort_by_key(|&(count, _)| Reverse(count));
    rows
}

fn total_of(rows: &[Row]) -> usize {
    rows.iter().map(|(count, _)| count).sum()
}

/// Joins the least frequent rows into one, if there are too many.
fn abridged(mut rows: Vec<Row>) -> Vec<Row> {
    if rows.len() > MAX_OTHER_REASONS {
        let rest = rows.split_off(MAX_OTHER_REASONS - 1);
        rows.push((total_of(&rest), counted(rest.len(), "other reason")));
    }
    rows
}

fn by_reason(summary: &RunSummary) -> Vec<Row> {
    let mut rows = rows_of(&summary.skips);
    let bugs = summary.known_bugs.values().filter(|bug| bug.skipped() > 0);
    rows.extend(bugs.map(|bug| (bug.skipped(), bug.skip_reason.clone())));
    rows.extend(unchecked_row(summary));
    rows
}

fn by_kind(summary: &RunSummary) -> Vec<Row> {
    let of_kind = |kind| {
        let is_of_kind = |(reason, _): &(&String, _)| summary.skip_kinds.get(*reason).copied() == kind;
        rows_of(summary.skips.iter().filter(is_of_kind))
    };
    let mut rows = Vec::new();
    for kind in [SkipKind::MissingFunction, SkipKind::Limit] {
        let reasons = of_kind(Some(kind));
        let count = reasons.len();
        if count < 2 {
            rows.extend(reasons);
            continue;
        }
        let text = match kind {
            SkipKind::MissingFunction => format!("the library lacks {count} functions"),
            SkipKind::Limit => format!("beyond {count} limits: calls that the library never promised to take"),
        };
        rows.push((total_of(&reasons), text));
    }
    let bugs = &summary.known_bugs;
    rows.extend(bug_row(bugs, |bug| bug.excused, "still present"));
    rows.extend(unchecked_row(summary));
    rows.extend(bug_row(bugs, |bug| bug.withheld, "that may take the device down"));
    rows.extend(abridged(of_kind(None)));
    rows
}

/// Returns the row for the known bugs of which `count` is not 0, which names those with the most cases.
fn bug_row(bugs: &BTreeMap<String, BugTotals>, count: fn(&BugTotals) -> usize, state: &str) -> Option<Row> {
    let counts: BTreeMap<String, usize> = bugs.iter().map(|(id, bug)| (id.clone(), count(bug))).collect();
    let rows = rows_of(counts.iter().filter(|&(_, &count)| count > 0));
    let ids = abbreviated_list(rows.iter().map(|(_, id)| id), MAX_NAMED_BUGS);
    let text = format!("{} {state}: {ids}", counted(rows.len(), "known bug"));
    (!rows.is_empty()).then(|| (total_of(&rows), text))
}

fn unchecked_row(summary: &RunSummary) -> Option<Row> {
    let count = summary.totals.unchecked;
    (count > 0).then(|| {
        (
            count,
            "of those are unchecked, since their bug may give any wrong value".into(),
        )
    })
}
