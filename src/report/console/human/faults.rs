//! The part of the summary that describes each fault, in as much detail as the screen has room for.

use crate::os::quote;
use crate::report::console::screen::{Screen, Tone};
use crate::report::counted;
use crate::report::failure_text::attribution;
use crate::report::run_summary::{FailureGroup, RunSummary};
use crate::report::wording::short_list;

/// The number of rows that detailed faults leave for the one-line list of the others.
const ROWS_FOR_THE_LIST: usize = 6;

/// Adds the run's faults in about `max_rows` rows, or all in detail if that is `None`. The first is always in detail.
pub fn describe_faults(screen: &mut Screen, summary: &RunSummary, max_rows: Option<usize>) {
    let mut rest = &summary.groups[..];
    if rest.is_empty() {
        return;
    }
    screen.end_section();
    // The empty line above the faults takes a row.
    let max_rows = max_rows.unwrap_or(usize::MAX).saturating_sub(1);
    let mut faults = screen.blank();
    while let [group, others @ ..] = rest {
        let mut details = screen.blank();
        describe_in_detail(&mut details, summary, group);
        details.end_section();
        let list_rows = if others.is_empty() {
            0
        } else {
            others.len().min(ROWS_FOR_THE_LIST) + 2
        };
        let is_first = rest.len() == summary.groups.len();
        if !is_first && faults.rows() + details.rows() + list_rows > max_rows {
            break;
        }
        faults.append(details);
        rest = others;
    }
    if !rest.is_empty() {
        // The heading and the empty line take a row each.
        let rows = max_rows.saturating_sub(faults.rows() + 2).max(1);
        list_briefly(&mut faults, summary, rest, rows);
        faults.end_section();
    }
    screen.append(faults);
}

fn headline(summary: &RunSummary, group: &FailureGroup) -> String {
    let share = summary.share_of(group);
    let mut line = format!("{}: {} in {share} that ran", group.routine, group.cause);
    if let Some(id) = &group.known_bug {
        line += &format!("; the known bug {id}");
    }
    if !group.runners.is_empty() {
        line += &format!("; on {}", short_list(&group.runners));
    }
    line
}

fn describe_in_detail(screen: &mut Screen, summary: &RunSummary, group: &FailureGroup) {
    screen.labelled(Tone::Bad, "Fault", &headline(summary, group));
    let Some((case, failure)) = group.examples().next() else {
        return;
    };
    screen.detail(failure.message.lines().next().unwrap_or_default());
    if let Some(line) = case.verdict.output.lines().find(|line| !line.trim().is_empty()) {
        screen.clipped(&format!("| {line}"));
    }
    screen.detail(&attribution(failure));
    if let Some(conditions) = summary.conditions_of(group) {
        screen.verbatim(&format!("all match: --where {}", quote(&conditions)));
    }
    screen.verbatim(&format!("rerun: {}", failure.rerun));
}

/// Adds a row for each of `groups`. If that would be more than `max_rows`, the last row names the remaining routines.
fn list_briefly(screen: &mut Screen, summary: &RunSummary, groups: &[FailureGroup], max_rows: usize) {
    screen.labelled(Tone::Bad, "Also", &counted(groups.len(), "other fault"));
    let listed = if groups.len() <= max_rows {
        groups.len()
    } else {
        max_rows - 1
    };
    let (listed, unlisted) = groups.split_at(listed);
    for group in listed {
        let factors = summary.common_factors_of(group).map(|factors| format!("; {factors}"));
        screen.clipped(&(headline(summary, group) + &factors.unwrap_or_default()));
    }
    if !unlisted.is_empty() {
        let routines: Vec<&str> = unlisted.iter().map(|group| group.routine.as_str()).collect();
        screen.clipped(&format!(
            "{} in {}",
            counted(unlisted.len(), "fault"),
            routines.join(", ")
        ));
    }
}
