//! The bar charts of a run: how close its errors came to their bounds, and where its time went.

use maud::{Markup, html};

use crate::report::run_summary::{RATIO_BINS, RoutineTotals, RunSummary};
use crate::verdict::Timings;

/// The number of routines whose times are shown at first. The others are folded away.
const MAX_UNFOLDED_ROUTINES: usize = 10;
/// The smallest width of a bar's segment, in percent, so that a small one is still visible.
const MIN_SEGMENT_WIDTH: f64 = 0.3;

/// Renders a stacked bar. Each segment is a colour number and a size, and `full_size` fills the whole width.
fn bar(segments: impl IntoIterator<Item = (usize, f64)>, full_size: f64) -> Markup {
    html! {
        div class="bar" {
            @for (colour, size) in segments {
                @if size > 0.0 {
                    @let width = (100.0 * size / full_size).max(MIN_SEGMENT_WIDTH);
                    i class={ "c" (colour) } style=(format!("width:{width:.1}%")) {}
                }
            }
        }
    }
}

/// Renders the histogram of the cases' errors, for the whole run and for each routine.
pub fn accuracy(summary: &RunSummary) -> Markup {
    let counts: [usize; RATIO_BINS.len()] =
        std::array::from_fn(|bin| summary.routines.values().map(|totals| totals.ratios[bin]).sum());
    let max_count = counts.into_iter().max().unwrap_or(0);
    html! {
        p class="aside" { "Each case's worst error, divided by its bound. A case passes up to 1." }
        table {
            @for (bin, count) in counts.into_iter().enumerate() {
                tr {
                    th { (RATIO_BINS[bin]) }
                    td class="n" { (count) }
                    td { (bar([(bin, count as f64)], max_count as f64)) }
                }
            }
        }
        (passes_without_values(summary))
        details {
            summary { "By routine" }
            table {
                @for (routine, totals) in &summary.routines {
                    @let cases = totals.ratios.iter().sum::<usize>();
                    @let segments = totals.ratios.iter().map(|&count| count as f64).enumerate();
                    tr class="row" {
                        td { (routine) }
                        td class="n" { (cases) }
                        td { (bar(segments, cases as f64)) }
                    }
                }
            }
        }
    }
}

/// Renders a paragraph about the passes that compared no values, or nothing if there are none.
pub fn passes_without_values(summary: &RunSummary) -> Markup {
    let passes = summary.totals.passed_without_values;
    let routines: Vec<&str> = summary.routines_without_values().map(|(routine, _)| routine).collect();
    html! {
        @if let Some(text) = passes.describe() {
            p class="aside" {
                (passes.total()) " " (text)
                @if !routines.is_empty() {
                    ". These routines had no other kind of pass: " (routines.join(", "))
                }
            }
        }
    }
}

/// Renders each routine's time, split by phase.
pub fn times(summary: &RunSummary) -> Markup {
    let routines = summary.routines_by_time();
    let longest = routines.first().map_or(0.0, |(_, totals)| total_seconds(totals));
    let (unfolded, folded) = routines.split_at(routines.len().min(MAX_UNFOLDED_ROUTINES));
    html! {
        p class="key" {
            @for (colour, phase) in Timings::PHASES.iter().enumerate() {
                i class={ "c" (colour) } {} (phase) " "
            }
        }
        (time_table(unfolded, longest))
        @if !folded.is_empty() {
            details {
                summary { "The other routines" }
                (time_table(folded, longest))
            }
        }
    }
}

fn time_table(routines: &[(&str, RoutineTotals)], longest: f64) -> Markup {
    html! {
        table {
            tr { th { "routine" } th class="n" { "cases" } th class="n" { "seconds" } }
            @for (routine, totals) in routines {
                tr class="row" {
                    td { (routine) }
                    td class="n" { (totals.cases) }
                    td class="n" { (format!("{:.3}", total_seconds(totals))) }
                    td { (bar(totals.micros.seconds().into_iter().enumerate(), longest)) }
                }
            }
        }
    }
}

fn total_seconds(totals: &RoutineTotals) -> f64 {
    totals.micros.total() as f64 / 1e6
}
