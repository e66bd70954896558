//! The section that lists a run's distinct faults. A closed row says enough to decide whether to open it.

use std::collections::BTreeSet;

use maud::{Markup, html};

use super::{element_id, permalink};
use crate::report::counted;
use crate::report::event::CaseEvent;
use crate::report::failure_text::{attribution, calls_and_frames};
use crate::report::run_summary::{FailureGroup, RunSummary};
use crate::report::wording::short_list;
use crate::verdict::{Failure, Mismatch, Phase, Recurrence};

/// The number of failures that are shown in full, shared among the groups. Each group shows at least one.
const MAX_EXAMPLES: usize = 500;
/// The length of the tail of a worker's output that is shown.
const MAX_OUTPUT_BYTES: usize = 4000;

/// Returns the groups of each distinct fault, with new faults before known bugs.
///
/// A known bug counts as one fault, however many routines it affects.
pub fn distinct_faults(summary: &RunSummary) -> Vec<Vec<&FailureGroup>> {
    let mut faults: Vec<Vec<&FailureGroup>> = Vec::new();
    for group in &summary.groups {
        let same_bug = faults
            .iter_mut()
            .find(|fault| group.known_bug.is_some() && fault[0].known_bug == group.known_bug);
        match same_bug {
            Some(fault) => fault.push(group),
            None => faults.push(vec![group]),
        }
    }
    faults.sort_by_key(|fault| fault[0].known_bug.is_some());
    faults
}

/// Renders one row for each distinct fault.
pub fn rows(summary: &RunSummary) -> Markup {
    let max_examples = (MAX_EXAMPLES / summary.groups.len().max(1)).max(1);
    html! {
        @for groups in distinct_faults(summary) {
            @if let [group] = groups[..] {
                (group_row(summary, group, max_examples))
            } @else {
                @let routines = groups.iter().map(|group| &group.routine).collect::<BTreeSet<_>>();
                @let cases = groups.iter().map(|group| group.count).sum();
                details class="row" {
                    summary { b { (short_list(routines)) } ": " (counted(cases, "case")) " " (tags(groups[0])) }
                    @for group in groups {
                        (group_row(summary, group, max_examples))
                    }
                }
            }
        }
    }
}

fn group_row(summary: &RunSummary, group: &FailureGroup, max_examples: usize) -> Markup {
    let bug_or_phase = group.known_bug.clone().unwrap_or_else(|| group.phase.to_string());
    let id = element_id(&format!("{}-{}-{bug_or_phase}", group.routine, group.cause));
    let examples: Vec<_> = group.examples().take(max_examples).collect();
    let not_shown = group.count - examples.len();
    html! {
        details class="row" id=(id) {
            summary {
                (permalink(&id)) " "
                b { (group.routine) } ": " (group.cause) " in " (summary.share_of(group))
                @if let Some(factors) = summary.common_factors_of(group) {
                    "; " em { (factors) }
                }
                " " (tags(group))
            }
            @for (case, failure) in examples {
                (failure_details(case, failure))
            }
            @if not_shown > 0 {
                p class="aside" { "and " (not_shown) " more, which the journal lists" }
            }
        }
    }
}

/// Renders the labels that say whose fault a group is, how it recurs, and where it was seen.
fn tags(group: &FailureGroup) -> Markup {
    html! {
        span class="tags" {
            @match group.phase {
                Phase::Library => span class="tag red" { "the library's fault" },
                Phase::Setup | Phase::Reference => span class="tag amber" { "sparse-test's own " (group.phase) },
            }
            @for recurrence in &group.recurrences {
                " "
                @match recurrence {
                    Recurrence::Always => span class="tag" { "recurs always" },
                    Recurrence::Intermittent => span class="tag amber" { "intermittent" },
                    Recurrence::AfterPredecessor => span class="tag amber" { "recurs after another case" },
                }
            }
            @if group.recurrences.is_empty() {
                " " span class="tag" { "not rerun" }
            }
            @if let Some(bug) = &group.known_bug {
                " " a class="tag" href={ "#bug-" (element_id(bug)) } { "known bug " (bug) }
            }
            @if !group.runners.is_empty() {
                " " span class="tag" { "on " (short_list(&group.runners)) }
            }
        }
    }
}

fn failure_details(case: &CaseEvent, failure: &Failure) -> Markup {
    let output = &case.verdict.output;
    let output_start = output.floor_char_boundary(output.len().saturating_sub(MAX_OUTPUT_BYTES));
    html! {
        article {
            h3 { (case.name) }
            pre {
                (failure.message) "\n"
                (attribution(failure))
                @if let Some(runner) = &case.runner { ", runner: " (runner) }
                "\n" (calls_and_frames(failure)) (failure.parameters)
            }
            @if let Some(mismatch) = &failure.mismatch {
                (picture(mismatch))
            }
            @if !output.is_empty() {
                p class="aside" { "The worker printed:" }
                pre { (&output[output_start..]) }
            }
            pre class="rerun" { (failure.rerun) }
        }
    }
}

/// Renders a map of an output's wrong elements, in which a darker cell has more of them.
fn picture(mismatch: &Mismatch) -> Markup {
    const CELL_PIXELS: usize = 8;
    let cell_columns = mismatch.picture.first().map_or(0, String::len);
    let (width, height) = to_x_y(mismatch, mismatch.picture.len(), cell_columns);
    html! {
        figure {
            svg class="picture" role="img" viewBox=(format!("0 0 {width} {height}"))
                width=(width * CELL_PIXELS) height=(height * CELL_PIXELS)
            {
                @for shade in 1..=9 {
                    @let cells = path_of_shade(mismatch, shade);
                    @if !cells.is_empty() {
                        path opacity=(format!("{:.2}", 0.46 + 0.06 * f64::from(shade))) d=(cells) {}
                    }
                }
            }
            figcaption {
                "Where the wrong elements lie: " (mismatch.wrong) " of " (mismatch.rows) " × " (mismatch.cols)
            }
        }
    }
}

/// Returns an SVG path that covers the cells marked with the digit `shade`.
fn path_of_shade(mismatch: &Mismatch, shade: u8) -> String {
    let mut path = String::new();
    for (row, line) in mismatch.picture.iter().enumerate() {
        for (col, cell) in line.bytes().enumerate() {
            if cell == b'0' + shade {
                let (x, y) = to_x_y(mismatch, row, col);
                path += &format!("M{x} {y}h1v1h-1z");
            }
        }
    }
    path
}

/// Returns the coordinates of a cell. A vector is drawn horizontally, to keep the page short.
fn to_x_y(mismatch: &Mismatch, row: usize, col: usize) -> (usize, usize) {
    if mismatch.cols == 1 { (row, col) } else { (col, row) }
}
