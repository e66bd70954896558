//! The page of one run, which starts with its counts and its faults.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use maud::{Markup, html};

use super::{Page, Section, charts, element_id, faults, with_links};
use crate::report::error::ReportError;
use crate::report::event::Event;
use crate::report::run_summary::RunSummary;
use crate::report::wording::timestamp;
use crate::report::{Exit, Sink, counted};

const MAX_REASONS: usize = 200;

/// The sink that writes a run's page when the run ends.
pub struct Report {
    path: PathBuf,
    summary: RunSummary,
    error: Option<ReportError>,
}

impl Report {
    pub fn new(path: &Path) -> Self {
        Self {
            path: path.into(),
            summary: RunSummary::default(),
            error: None,
        }
    }
}

impl Sink for Report {
    fn event(&mut self, event: &Event) {
        self.summary.event(event);
        if let Event::Summary(_) = event {
            self.error = Page::of_run(&self.summary).write(&self.path).err();
        }
    }

    fn take_error(&mut self) -> Option<ReportError> {
        self.error.take()
    }
}

impl Page {
    /// Builds the page of one run.
    pub fn of_run(summary: &RunSummary) -> Self {
        let introduction = html! {
            p id="counts" { (summary.totals) }
            p class="aside" { (summary.run.label()) ". Verdict: " (summary.verdict()) }
            @for fault in &summary.faults {
                pre class="red" { (fault.message) }
            }
        };
        Self {
            title: summary.verdict(),
            headline: headline(summary),
            is_red: summary.totals.exit != Exit::Passed,
            introduction,
            sections: vec![
                Section::new("faults", "Faults", faults::rows(summary)),
                Section::new("allowed", "Allowed failures", allowed_failures(summary)),
                Section::new("not-run", "Not run", reasons_table(&summary.not_run)),
                Section::new("known-bugs", "Known bugs", known_bugs(summary)),
                Section::new("skipped", "Skipped", reasons_table(&summary.skips)),
                Section::new("speed", "Speed", speeds(summary)),
                Section::new("accuracy", "Accuracy", charts::accuracy(summary)),
                Section::new("time", "Time", charts::times(summary)),
                Section::new("run", "The run", run_details(summary)),
            ],
        }
    }
}

fn headline(summary: &RunSummary) -> String {
    let totals = &summary.totals;
    if totals.failed > totals.forgiven {
        let faults = counted(faults::distinct_faults(summary).len(), "distinct fault");
        format!("{} failed, in {faults}", totals.failed - totals.forgiven)
    } else if totals.exit == Exit::Passed {
        format!("{} passed", totals.passed)
    } else if totals.not_run > 0 {
        format!("{} not run", totals.not_run)
    } else {
        summary.verdict()
    }
}

fn allowed_failures(summary: &RunSummary) -> Markup {
    html! {
        (reasons_table(&summary.tolerated))
        @if !summary.flaky.is_empty() {
            p { "Intermittent, and allowed by --allow-flaky:" }
            pre { (summary.flaky.join("\n")) }
        }
    }
}

/// Renders the number of cases for each reason, with the most frequent reason first.
fn reasons_table(reasons: &BTreeMap<String, usize>) -> Markup {
    let mut rows: Vec<(&String, &usize)> = reasons.iter().collect();
    rows.sort_by_key(|&(_, count)| Reverse(count));
    let (shown, others) = rows.split_at(rows.len().min(MAX_REASONS));
    let other_cases: usize = others.iter().map(|&(_, count)| count).sum();
    html! {
        @if !shown.is_empty() {
            table {
                @for (reason, count) in shown {
                    tr class="row" { td class="n" { (count) } td { (with_links(reason)) } }
                }
                @if other_cases > 0 {
                    tr { td class="n" { (other_cases) } td { "for other reasons" } }
                }
            }
        }
    }
}

fn known_bugs(summary: &RunSummary) -> Markup {
    let bugs: Vec<_> = summary
        .known_bugs
        .iter()
        .filter(|(_, bug)| bug.skipped() + bug.failed > 0)
        .collect();
    html! {
        @if !bugs.is_empty() {
            table {
                tr {
                    @for heading in ["showed", "unchecked", "not run", "passed"] {
                        th class="n" { (heading) }
                    }
                    th { "bug" }
                }
                @for (id, bug) in bugs {
                    tr class="row" id={ "bug-" (element_id(id)) } {
                        @for count in [bug.excused + bug.failed, bug.unchecked, bug.withheld, bug.passed] {
                            td class="n" { (count) }
                        }
                        td { b { (id) } div class="aside" { (bug.skip_reason) } }
                    }
                }
            }
        }
    }
}

fn speeds(summary: &RunSummary) -> Markup {
    html! {
        @for (routine, speeds) in &summary.speeds {
            details class="row" {
                summary {
                    b { (routine) }
                    (format!(" up to {:.3} GB/s", speeds.max_gigabytes_per_second))
                    @if speeds.max_gigaflops > 0.0 {
                        (format!(" and {:.3} GFLOP/s", speeds.max_gigaflops))
                    }
                    ", in " (counted(speeds.cases, "case"))
                }
                p class="aside" { "The longest calls:" }
                table {
                    @for (name, speed) in &speeds.slowest {
                        tr { td { code { (name) } } td { (speed) } }
                    }
                }
            }
        }
    }
}

fn run_details(summary: &RunSummary) -> Markup {
    let run = &summary.run;
    let devices: Vec<String> = run
        .devices
        .iter()
        .map(|device| format!("{} ({}), {}", device.name, device.architecture, device.versions()))
        .collect();
    let started = format!("{}; it took {:.1} s", timestamp(run.started), summary.totals.seconds);
    let rows = [
        ("Build", &run.build),
        ("Library", &run.library),
        ("Device", &devices.join("; ")),
        ("Machine", &run.runner),
        ("Suites", &format!("{}; seed {}", run.suites, run.seed)),
        ("Started", &started),
        ("Program", &run.program),
        ("Command", &run.command),
    ];
    html! {
        table {
            @for (label, value) in rows {
                @if !value.is_empty() {
                    tr { th { (label) } td { (with_links(value)) } }
                }
            }
        }
    }
}
