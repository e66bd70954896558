//! The page of one run: its counts and its faults first.

use std::fmt::{self, Formatter, Write};
use std::path::{Path, PathBuf};

use super::{Chapter, Page, anchor, charts, faults, linked, write_facts};
use crate::report::error::ReportError;
use crate::report::event::Event;
use crate::report::markup::Escaped;
use crate::report::run_summary::BugTotals;
use crate::report::run_summary::{Bench, Digest, Fault};
use crate::report::tally::{Exit, Summary};
use crate::report::{Sink, counted, timestamp};

const MAX_REASONS: usize = 200;

/// Writes the page when the stream ends.
pub struct Report {
    path: PathBuf,
    digest: Digest,
    result: Result<(), ReportError>,
}

impl Report {
    pub fn new(path: &Path) -> Self {
        Self {
            path: path.into(),
            digest: Digest::default(),
            result: Ok(()),
        }
    }
}

impl Sink for Report {
    fn event(&mut self, event: &Event) {
        self.digest.event(event);
        if let Event::Summary(_) = event {
            self.result = Page::of_run(&self.digest).write(&self.path);
        }
    }

    fn fault(&mut self) -> Option<ReportError> {
        std::mem::replace(&mut self.result, Ok(())).err()
    }
}

/// A paragraph on the passes that compared no values, if there are any.
pub fn without_values_in_html(digest: &Digest) -> String {
    let passes = digest.summary.passed_without_values;
    let Some(text) = passes.describe() else {
        return String::new();
    };
    let routines = Vec::from_iter(digest.routines_without_values().map(|(routine, _)| routine)).join(", ");
    let only = if routines.is_empty() {
        routines
    } else {
        format!(". No other kind of pass: {}", Escaped(&routines))
    };
    format!("<p class=aside>{} {text}{only}</p>\n", passes.total())
}

impl Page {
    pub fn of_run(digest: &Digest) -> Self {
        let Summary {
            passed,
            failed,
            flaky,
            not_run,
            exit,
            ..
        } = digest.summary;
        let headline = match exit {
            _ if failed > flaky => {
                format!(
                    "{} failed, in {}",
                    failed - flaky,
                    counted(faults::distinct(digest).len(), "distinct fault")
                )
            }
            Exit::Passed => format!("{passed} passed"),
            _ if not_run > 0 => format!("{not_run} not run"),
            _ => digest.verdict(),
        };
        let chapters = vec![
            Chapter::new("faults", "Faults", |out| faults::write_all(out, digest)),
            Chapter::new("allowed", "Allowed failures", |out| write_allowed(out, digest)),
            Chapter::new("not-run", "Not run", |out| write_reasons(out, digest.not_run.iter())),
            Chapter::new("known-bugs", "Known bugs", |out| write_known_bugs(out, digest)),
            Chapter::new("skipped", "Skipped", |out| {
                let is_of_a_bug = |reason: &String| digest.known_bugs.values().any(|bug| bug.reason == *reason);
                write_reasons(out, digest.skips.iter().filter(|(reason, _)| !is_of_a_bug(reason)))
            }),
            Chapter::new("speed", "Speed", |out| write_speeds(out, digest)),
            Chapter::new("accuracy", "Accuracy", |out| charts::write_ratios(out, digest)),
            Chapter::new("time", "Time", |out| charts::write_times(out, digest)),
            Chapter::new("run", "The run", |out| write_run(out, digest)),
        ];
        Self {
            title: digest.verdict(),
            headline,
            is_red: exit != Exit::Passed,
            lead: lead(digest),
            chapters,
        }
    }
}

fn lead(digest: &Digest) -> String {
    let Digest {
        run,
        summary:
            Summary {
                passed,
                failed,
                skipped,
                not_run,
                ..
            },
        faults,
        ..
    } = digest;
    let mut html = format!("<p id=counts>{passed} passed, {failed} failed, {skipped} skipped, {not_run} not run</p>\n");
    let _ = writeln!(
        html,
        "<p class=aside>{}. Verdict: {}</p>",
        Escaped(&run.label()),
        Escaped(&digest.verdict())
    );
    faults
        .iter()
        .for_each(|Fault { message, .. }| _ = writeln!(html, "<pre class=red>{}</pre>", Escaped(message)));
    html
}

fn write_allowed(out: &mut Formatter, digest: &Digest) -> fmt::Result {
    write_reasons(out, digest.tolerated.iter())?;
    if digest.flaky.is_empty() {
        return Ok(());
    }
    writeln!(
        out,
        "<p>Intermittent, and allowed by --allow-flaky:</p><pre>{}</pre>",
        Escaped(&digest.flaky.join("\n"))
    )
}

fn write_reasons<'a>(out: &mut Formatter, reasons: impl Iterator<Item = (&'a String, &'a usize)>) -> fmt::Result {
    let mut rows = Vec::from_iter(reasons);
    if rows.is_empty() {
        return Ok(());
    }
    rows.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
    let (shown, others) = rows.split_at(rows.len().min(MAX_REASONS));
    writeln!(out, "<table>")?;
    shown
        .iter()
        .try_for_each(|(reason, count)| writeln!(out, "<tr class=row><td class=n>{count}<td>{}", linked(reason)))?;
    if !others.is_empty() {
        writeln!(
            out,
            "<tr><td class=n>{}<td>for other reasons",
            others.iter().map(|row| row.1).sum::<usize>()
        )?;
    }
    writeln!(out, "</table>")
}

fn write_known_bugs(out: &mut Formatter, digest: &Digest) -> fmt::Result {
    let is_met = |(_, bug): &(&String, &BugTotals)| bug.excused + bug.withheld + bug.failed > 0;
    if !digest.known_bugs.iter().any(|bug| is_met(&bug)) {
        return Ok(());
    }
    writeln!(
        out,
        "<table><tr><th class=n>showed<th class=n>unchecked<th class=n>not run<th class=n>passed<th>bug"
    )?;
    for (name, bug) in digest.known_bugs.iter().filter(is_met) {
        let counts = [bug.excused + bug.failed, bug.unchecked, bug.withheld, bug.passed];
        let counts = counts.map(|count| format!("<td class=n>{count}")).concat();
        let summary = bug.reason.split_once(": ").map_or("", |(_, summary)| summary);
        writeln!(
            out,
            "<tr class=row id=bug-{}>{counts}<td><b>{}</b> {}",
            anchor(name),
            Escaped(name),
            Escaped(summary)
        )?;
    }
    writeln!(out, "</table>")
}

fn write_speeds(out: &mut Formatter, digest: &Digest) -> fmt::Result {
    for (
        routine,
        Bench {
            cases,
            most_gigabytes,
            most_gigaflops,
            slowest,
        },
    ) in &digest.benches
    {
        let flops = if *most_gigaflops > 0.0 {
            format!(" and {most_gigaflops:.3} GFLOP/s")
        } else {
            String::new()
        };
        let (routine, cases) = (Escaped(routine), counted(*cases, "case"));
        writeln!(
            out,
            "<details class=row><summary><b>{routine}</b> up to {most_gigabytes:.3} GB/s{flops}, in {cases}</summary>"
        )?;
        writeln!(out, "<p class=aside>The longest calls:</p><table>")?;
        slowest
            .iter()
            .try_for_each(|(name, speed)| writeln!(out, "<tr><td><code>{}</code><td>{speed}", Escaped(name)))?;
        writeln!(out, "</table></details>")?;
    }
    Ok(())
}

fn write_run(out: &mut Formatter, digest: &Digest) -> fmt::Result {
    let run = &digest.run;
    let devices = run
        .devices
        .iter()
        .map(|own| format!("{} ({}), driver {}", own.name, own.architecture, own.driver));
    let facts = [
        ("Build", run.build.as_str()),
        ("Library", &run.library),
        ("Device", &Vec::from_iter(devices).join("; ")),
        ("Machine", &run.runner),
        ("Suites", &format!("{}; seed {}", run.suites, run.seed)),
        (
            "Started",
            &format!("{}; it took {:.1} s", timestamp(run.started), digest.summary.seconds),
        ),
        ("Program", &run.program),
        ("Command", &run.command),
    ];
    write_facts(out, &facts)
}
