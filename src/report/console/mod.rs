//! The console: GoogleTest's lines for each case, a closing summary, and a progress bar on a terminal.
//!
//! [`Console`] decides what each event prints. `banner` and `closing` write the start and the end of a run, and
//! `printer` buffers, colours and escapes every line.

mod banner;
mod closing;
mod masking;
mod printer;

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
pub use masking::masked;
use printer::{Printer, Tag};
use rustc_hash::FxHashSet;

use super::ci_commands::escape_ci_commands;
use super::event::{CaseEvent, CaseId, Event, FaultKind, is_in_known_bug_category, routine_of};
use super::failure_text::{failure_text, quote_output};
use super::run_summary::RunSummary;
use super::wording::on_one_line;
use super::{Sink, counted};
use crate::verdict::{Cause, Failure, Outcome};

/// The advice for a machine on which no GPU backend could be opened.
pub const USE_CPU_BACKEND_HINT: &str = "To test the built-in CPU library instead, use --backend host.";

/// The longest silence in a log. After it, a line names the running case, so that CI does not assume a hang.
const MAX_SILENCE: Duration = Duration::from_secs(30);

/// The options that choose what the console shows.
#[derive(Clone, Copy)]
pub struct Style {
    /// True to print lines for the cases that pass or are skipped.
    pub shows_passes: bool,
    /// True to print each case's time after its name.
    pub shows_case_times: bool,
    /// True to end with the table of `--timings`.
    pub shows_timings_table: bool,
    pub is_coloured: bool,
    /// True if the events are those of an earlier run, whose verdict is not this command's exit status.
    pub is_replay: bool,
}

impl Style {
    /// The style that prints only failures and the summary, without colour.
    pub const BRIEF: Self = Self {
        shows_passes: false,
        shows_case_times: true,
        shows_timings_table: false,
        is_coloured: false,
        is_replay: false,
    };
}

/// The sink that prints a run to standard output.
pub struct Console {
    style: Style,
    printer: Printer,
    summary: RunSummary,
    /// The name and parameters of each failed case, for the closing list.
    failures: Vec<String>,
    /// The cases whose failure was printed at its first attempt, and must not be printed again.
    printed_attempts: FxHashSet<CaseId>,
    /// Each routine and cause that has failed so far, for the progress line.
    distinct_faults: FxHashSet<(String, Cause)>,
    /// The names of the cases in the category `known_bug` that passed.
    passing_known_bugs: Vec<String>,
}

impl Console {
    pub fn new(style: Style) -> Self {
        Self {
            style,
            printer: Printer::new(style.is_coloured),
            summary: RunSummary::default(),
            failures: Vec::new(),
            printed_attempts: FxHashSet::default(),
            distinct_faults: FxHashSet::default(),
            passing_known_bugs: Vec::new(),
        }
    }

    fn start(&mut self) {
        let run = &self.summary.run;
        banner::print(&mut self.printer, run);
        if io::stderr().is_terminal() && io::stdout().is_terminal() {
            let template = if run.is_open_ended {
                "{pos} cases {elapsed} {wide_msg}"
            } else {
                "{bar:30} {pos}/{len} {elapsed} {wide_msg}"
            };
            let style = ProgressStyle::with_template(template).expect("the template is valid");
            self.printer.progress_bar = Some(ProgressBar::new(run.selected as u64).with_style(style));
        }
    }

    fn on_attempt(&mut self, case: &CaseEvent) {
        self.printer.advance_progress_bar();
        let Some(failure) = case.verdict.failure() else { return };
        self.distinct_faults
            .insert((routine_of(&case.name).into(), failure.cause));
        // If this failure may yet be allowed, FAILED is not printed until the reruns finish: CI scans for "fail".
        let may_be_allowed = self.summary.run.allow_flaky || case.tolerated.is_some();
        if !may_be_allowed {
            self.printed_attempts.insert(case.id());
            self.print_failure(case, failure);
        }
    }

    fn on_case(&mut self, case: &CaseEvent) {
        match &case.verdict.outcome {
            Outcome::Passed => {
                if is_in_known_bug_category(&case.name) {
                    self.passing_known_bugs.push(case.name.clone());
                }
                self.print_pass_or_skip(case, None);
            }
            Outcome::Skipped { reason } => self.print_pass_or_skip(case, Some(reason)),
            Outcome::Failed(failure) => self.on_final_failure(case, failure),
            Outcome::NotRun { .. } => {}
        }
    }

    fn on_final_failure(&mut self, case: &CaseEvent, failure: &Failure) {
        if self.summary.run.forgives(case) {
            return;
        }
        let was_printed = self.printed_attempts.remove(&case.id());
        if !was_printed {
            self.print_failure(case, failure);
        }
        self.failures.push(with_parameters(&case.name, failure));
    }

    fn print_pass_or_skip(&mut self, case: &CaseEvent, skip_reason: Option<&str>) {
        self.printer.advance_progress_bar();
        if self.style.shows_passes {
            self.printer.tagged(Tag::RUN, &case.name);
        }
        if !case.verdict.output.is_empty() {
            self.printer.line(&quote_output(&case.verdict.output));
        }
        if let Some(speed) = case.verdict.speed {
            self.printer.tagged(Tag::BENCH, &format!("{}: {speed}", case.name));
        }
        if self.style.shows_passes {
            let name = self.name_with_time(case);
            if let Some(reason) = skip_reason {
                self.printer.line(reason);
                self.printer.tagged(Tag::CASE_SKIPPED, &name);
            } else {
                self.printer.tagged(Tag::OK, &name);
            }
        }
    }

    fn print_failure(&mut self, case: &CaseEvent, failure: &Failure) {
        self.printer.tagged(Tag::RUN, &case.name);
        if let Some(runner) = &case.runner {
            self.printer.unmasked(&format!("runner: {}", on_one_line(runner)));
        }
        self.printer.unmasked(&failure_text(failure, &case.verdict.output));
        let name = self.name_with_time(case);
        self.printer.tagged(Tag::FAILED, &with_parameters(&name, failure));
    }

    fn name_with_time(&self, case: &CaseEvent) -> String {
        if self.style.shows_case_times {
            format!("{} ({} ms)", case.name, case.verdict.micros.total() / 1000)
        } else {
            case.name.clone()
        }
    }

    fn finish(&mut self) {
        if let Some(bar) = self.printer.progress_bar.take() {
            bar.finish_and_clear();
        }
        let printer = &mut self.printer;
        let summary = &self.summary;
        if self.style.shows_timings_table {
            closing::print_timings(printer, summary);
        }
        closing::print_totals(printer, summary);
        closing::print_known_bugs(printer, summary);
        closing::print_passing_known_bugs(printer, &self.passing_known_bugs);
        closing::print_allowed_failures(printer, summary);
        closing::print_failures(printer, summary, &self.failures);
        closing::print_matrix_tables(printer, summary);
        closing::print_verdict(printer, summary, self.style);
        printer.flush();
        self.print_run_faults();
    }

    /// Prints the problems with the run itself to standard error.
    fn print_run_faults(&self) {
        for fault in &self.summary.faults {
            let mut message = escape_ci_commands(&fault.message).into_owned();
            if fault.kind == FaultKind::Machine && self.summary.run.backend.is_none() {
                message.extend(["\n", USE_CPU_BACKEND_HINT]);
            }
            let _ = writeln!(io::stderr(), "error: {message}");
        }
    }
}

/// Returns a failed case's name with its parameters, in GoogleTest's words.
fn with_parameters(name: &str, failure: &Failure) -> String {
    format!("{name}, where GetParam() = {}", failure.parameters)
}

impl Sink for Console {
    fn event(&mut self, event: &Event) {
        self.summary.event(event);
        match event {
            Event::Run(_) => self.start(),
            Event::Note { text } => self.printer.line(&format!("Note: {text}")),
            Event::Attempt(case) => self.on_attempt(case),
            Event::Case(case) => self.on_case(case),
            Event::Summary(_) => self.finish(),
            Event::Fault { .. } | Event::Unknown => {}
        }
    }

    fn is_full(&self) -> bool {
        self.printer.is_full()
    }

    fn flush(&mut self) {
        self.printer.flush();
    }

    fn progress(&mut self, running: &str) {
        let message = if self.summary.run.is_generated {
            let routines = counted(self.summary.routines.len(), "routine");
            let faults = counted(self.distinct_faults.len(), "fault");
            format!("{routines}, {faults}; {running}")
        } else {
            running.into()
        };
        if let Some(bar) = &self.printer.progress_bar {
            bar.set_message(message);
        } else if self.printer.silence() >= MAX_SILENCE {
            self.printer.tagged(Tag::RUNNING, &message);
        }
    }
}
