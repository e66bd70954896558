//! The layout for a person at a terminal: each distinct fault once, and a summary that fits one screen.
//!
//! `skips` and `faults` write the two parts of the summary whose length varies. `--verbose` lifts every limit.

mod faults;
mod skips;

pub use faults::describe_faults;
use rustc_hash::FxHashSet;
pub use skips::describe_skips;

use super::googletest::{banner, closing};
use super::printer::Printer;
use super::screen::{Screen, Tone};
use super::{Layout, Style, print_run_faults, run_fault_messages};
use crate::cases::shard::Shard;
use crate::report::event::{CaseEvent, RunInfo, routine_of};
use crate::report::failure_text::{failure_text, quote_output};
use crate::report::run_summary::RunSummary;
use crate::report::wording::{nonzero_counts, short_list};
use crate::report::{Exit, counted};
use crate::verdict::{Cause, Failure};

/// The number of faults whose first failure is printed in full. Each later fault gets one line.
const MAX_FAULTS_IN_FULL: usize = 5;
/// The number of lines that are kept at each end of a library's long output.
const OUTPUT_LINES_AT_EACH_END: usize = 6;

pub struct HumanLayout {
    style: Style,
    /// The routine and the cause of each fault that has been printed.
    printed_faults: FxHashSet<(String, Cause)>,
    printed_notes: FxHashSet<String>,
    /// True if something was left out that `--verbose` would print.
    has_left_out: bool,
}

impl HumanLayout {
    pub fn new(style: Style) -> Self {
        Self {
            style,
            printed_faults: FxHashSet::default(),
            printed_notes: FxHashSet::default(),
            has_left_out: false,
        }
    }

    fn screen(&self) -> Screen {
        Screen::new(self.style.is_coloured)
    }

    /// Says what to do about the run's result.
    fn next_steps(&self, summary: &RunSummary) -> Vec<&'static str> {
        let mut steps = Vec::new();
        let has_failures = !summary.groups.is_empty();
        if has_failures && !self.style.shrinks_faults {
            steps.push("for a small case and a C program, put `shrink` after the program in a rerun command");
        }
        if summary.totals.exit == Exit::Machine {
            steps.push("`sparse-test doctor` looks for the cause");
        } else if summary.totals.exit == Exit::Passed && summary.run.is_on_host() {
            steps.push("on a machine with a GPU, `sparse-test doctor` checks the installation");
        }
        if !has_failures && summary.known_bugs.values().any(|bug| bug.skipped() > 0) {
            steps.push("`sparse-test known-bugs` describes each known bug, with its workaround");
        }
        if !self.style.is_verbose && (self.has_left_out || summary.totals.skipped > 0) {
            steps.push(if has_failures {
                "--verbose prints every failure, and the reason for every skip"
            } else {
                "--verbose prints the reason for every skip, and all that the libraries printed"
            });
        }
        steps
    }

    fn describe_result(&self, screen: &mut Screen, summary: &RunSummary) {
        let totals = &summary.totals;
        let counts = nonzero_counts(&[
            (totals.passed, "passed"),
            (totals.failed - totals.forgiven, "failed"),
            (totals.forgiven, "went wrong as allowed"),
            (totals.skipped, "skipped"),
            (totals.not_run, "not run"),
        ]);
        let counts = counts.unwrap_or("no case".into());
        screen.labelled(Tone::Plain, "Summary", &format!("{counts} in {:.1} s", totals.seconds));
        if let Some(text) = totals.passed_without_values.describe() {
            screen.detail(&format!("{} {text}", totals.passed_without_values.total()));
        }
        for step in self.next_steps(summary) {
            screen.labelled(Tone::Plain, "Next", step);
        }
        let tone = if totals.exit == Exit::Passed {
            Tone::Good
        } else {
            Tone::Bad
        };
        screen.labelled(tone, "Verdict", &self.style.verdict_of(summary));
    }
}

impl Layout for HumanLayout {
    fn start(&mut self, printer: &mut Printer, run: &RunInfo) {
        let mut screen = self.screen();
        for line in banner::describe_run(run) {
            screen.paragraph(&line);
        }
        let mut selection = if run.is_open_ended {
            "cases until the time is up".into()
        } else {
            counted(run.selected, "case")
        };
        if run.filter != "*" {
            selection += &format!("; filter {}", run.filter);
        }
        if run.shard != Shard::WHOLE {
            selection += &format!("; shard {}", run.shard);
        }
        if let Some(seed) = run.shuffle_seed {
            selection += &format!("; shuffled by seed {seed}");
        }
        screen.labelled(Tone::Plain, "Running", &selection);
        printer.show(&screen);
    }

    fn note(&mut self, printer: &mut Printer, text: &str) {
        if self.printed_notes.insert(text.into()) {
            let mut screen = self.screen();
            screen.labelled(Tone::Caution, "Note", text);
            printer.show(&screen);
        }
    }

    fn pass_or_skip(&mut self, printer: &mut Printer, case: &CaseEvent) {
        let verdict = &case.verdict;
        if !verdict.output.is_empty() {
            self.has_left_out |= !self.style.shows_all_output;
            if self.style.shows_all_output {
                let mut screen = self.screen();
                screen.labelled(Tone::Plain, "Output", &case.name);
                screen.verbatim(&quote_output(&verdict.output));
                printer.show(&screen);
            }
        }
        if let Some(speed) = verdict.speed {
            let mut screen = self.screen();
            screen.labelled(Tone::Good, "Bench", &format!("{}: {speed}", case.name));
            printer.show(&screen);
        }
    }

    fn failure(&mut self, printer: &mut Printer, case: &CaseEvent, failure: &Failure) {
        let is_new = self
            .printed_faults
            .insert((routine_of(&case.name).into(), failure.cause));
        let is_in_full = self.style.is_verbose || (is_new && self.printed_faults.len() <= MAX_FAULTS_IN_FULL);
        self.has_left_out |= !is_in_full;
        if !is_in_full && !is_new {
            return;
        }
        let mut screen = self.screen();
        if is_in_full {
            let output = if self.style.shows_all_output {
                case.verdict.output.clone()
            } else {
                without_middle(&case.verdict.output)
            };
            screen.end_section();
            screen.labelled(Tone::Bad, "FAILED", &case.name);
            screen.verbatim(&format!("parameters: {}", failure.parameters));
            screen.verbatim(&failure_text(failure, &output));
        } else {
            screen.labelled(Tone::Bad, "FAILED", &format!("{} ({})", case.name, failure.cause));
        }
        printer.show(&screen);
    }

    fn finish(&mut self, printer: &mut Printer, summary: &RunSummary) {
        if self.style.shows_timings_table {
            closing::print_timings(printer, summary);
        }
        closing::print_matrix_tables(printer, summary);

        let mut screen = self.screen();
        screen.end_section();
        describe_remarks(&mut screen, summary);
        describe_skips(&mut screen, summary, self.style.is_verbose);
        // The problems of the run go to standard error, but take their rows of the same terminal.
        let mut below = screen.blank();
        for message in run_fault_messages(summary) {
            below.verbatim(&message);
        }
        self.describe_result(&mut below, summary);
        let rows = (!self.style.is_verbose).then(|| screen.rows_left_beside(&below));
        describe_faults(&mut screen, summary, rows);
        printer.show(&screen);
        printer.flush();

        print_run_faults(summary);
        let mut result = screen.blank();
        self.describe_result(&mut result, summary);
        printer.show(&result);
    }
}

/// Describes the cases that did not make the run fail, but deserve a look.
fn describe_remarks(screen: &mut Screen, summary: &RunSummary) {
    let mut remark = |label, count: usize, noun, what: &str, names: String| {
        if count > 0 {
            screen.labelled(Tone::Caution, label, &format!("{} {what}{names}", counted(count, noun)));
        }
    };
    let unchecked: Vec<&str> = summary.routines_without_values().map(|(routine, _)| routine).collect();
    let what = "passed, but compared no value: ";
    remark("Note", unchecked.len(), "routine", what, short_list(&unchecked));
    let passing = &summary.passing_known_bugs;
    let what = "of the category known_bug passed, such as ";
    remark(
        "Note",
        passing.len(),
        "case",
        what,
        passing.first().cloned().unwrap_or_default(),
    );
    let flaky = &summary.flaky;
    let what = "went wrong only once, which --allow-flaky allows: ";
    remark("Flaky", flaky.len(), "case", what, short_list(flaky));
    let tolerated = &summary.tolerated;
    let what = "went wrong, as exclusions allow: ";
    remark(
        "Tolerated",
        tolerated.values().sum(),
        "case",
        what,
        short_list(tolerated.keys()),
    );
}

/// Returns a library's output with only its first and its last lines, if it is long.
fn without_middle(output: &str) -> String {
    let lines: Vec<&str> = output.lines().filter(|line| !line.is_empty()).collect();
    let left_out = lines.len().saturating_sub(2 * OUTPUT_LINES_AT_EACH_END);
    if left_out < 2 {
        return output.into();
    }
    let (start, rest) = lines.split_at(OUTPUT_LINES_AT_EACH_END);
    let end = rest[left_out..].join("\n");
    format!(
        "{}\n[{left_out} more lines, which --verbose prints]\n{end}",
        start.join("\n")
    )
}
