//! The console: what a run prints to standard output, and its progress bar on a terminal.
//!
//! [`Console`] follows the events, and hands each to one of two layouts.
//!
//! | Module | Job |
//! |---|---|
//! | `googletest` | The layout for logs, with GoogleTest's lines. `masking` keeps alarming words out of a green one. |
//! | `human` | The layout for a person, which `screen` fits to the terminal |
//! | `printer`, `progress` | Buffer and escape every line, and write it around the progress bar |

mod googletest;
mod human;
mod masking;
mod printer;
mod progress;
mod screen;

use std::io::{self, Write};
use std::time::Duration;

use googletest::GoogleTestLayout;
use human::HumanLayout;
pub use human::{describe_faults, describe_skips};
pub use masking::masked;
use printer::{Printer, Tag};
pub use progress::start_progress_bar;
use rustc_hash::FxHashSet;
pub use screen::{Screen, Tone};

use super::ci_commands::escape_ci_commands;
use super::event::{CaseEvent, CaseId, Event, FaultKind, RunInfo, routine_of};
use super::run_summary::RunSummary;
use super::{Exit, Sink, counted};
use crate::verdict::{Cause, Failure, Outcome};

/// The advice for a machine on which no GPU backend could be opened.
pub const USE_CPU_BACKEND_HINT: &str = "To test the built-in CPU library instead, use --backend host.";

/// The longest silence in a log. After it, a line names the running case, so that CI does not assume a hang.
const MAX_SILENCE: Duration = Duration::from_secs(30);

/// The two layouts of the console.
#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Human,
    GoogleTest,
}

/// The options that choose what the console shows.
#[derive(Clone, Copy)]
pub struct Style {
    pub format: Format,
    /// True to print every failure and every reason for a skip, which GoogleTest's format always does.
    pub is_verbose: bool,
    /// True to print GoogleTest's lines for the cases that pass or are skipped.
    pub shows_passes: bool,
    /// True to print what the libraries printed in those cases too, and not only in failures.
    pub shows_all_output: bool,
    /// True to print each case's time after its name.
    pub shows_case_times: bool,
    /// True to end with the table of `--timings`.
    pub shows_timings_table: bool,
    pub is_coloured: bool,
    /// True if the events are those of an earlier run, whose verdict is not this command's exit status.
    pub is_replay: bool,
    /// True if the command goes on to shrink the run's faults.
    pub shrinks_faults: bool,
}

impl Style {
    /// The style that prints GoogleTest's lines only for failures and the summary, without colour.
    pub const BRIEF: Self = Self {
        format: Format::GoogleTest,
        is_verbose: false,
        shows_passes: false,
        shows_all_output: false,
        shows_case_times: true,
        shows_timings_table: false,
        is_coloured: false,
        is_replay: false,
        shrinks_faults: false,
    };

    /// Returns the words of the console's last line.
    fn verdict_of(self, summary: &RunSummary) -> String {
        if self.is_replay && !summary.has_output_fault() {
            summary.verdict_with_status(&format!("in that run; reported (exit {})", Exit::Passed as u8))
        } else {
            summary.verdict()
        }
    }
}

/// Decides what is printed for each step of a run.
trait Layout: Send {
    fn start(&mut self, printer: &mut Printer, run: &RunInfo);

    fn note(&mut self, printer: &mut Printer, text: &str);

    fn pass_or_skip(&mut self, printer: &mut Printer, case: &CaseEvent);

    /// Receives each failure that makes the run fail, once, and as early as that is certain.
    fn failure(&mut self, printer: &mut Printer, case: &CaseEvent, failure: &Failure);

    /// Receives each such failure again, after its reruns.
    fn count_failure(&mut self, _case: &CaseEvent, _failure: &Failure) {}

    fn finish(&mut self, printer: &mut Printer, summary: &RunSummary);
}

/// The sink that prints a run to standard output.
pub struct Console {
    layout: Box<dyn Layout>,
    printer: Printer,
    summary: RunSummary,
    /// The cases whose failure was printed at its first attempt, and must not be printed again.
    printed_attempts: FxHashSet<CaseId>,
    /// Each routine and cause that has failed so far, for the progress line.
    distinct_faults: FxHashSet<(String, Cause)>,
}

impl Console {
    pub fn new(style: Style) -> Self {
        Self {
            layout: match style.format {
                Format::Human => Box::new(HumanLayout::new(style)),
                Format::GoogleTest => Box::new(GoogleTestLayout::new(style)),
            },
            printer: Printer::new(style.is_coloured),
            summary: RunSummary::default(),
            printed_attempts: FxHashSet::default(),
            distinct_faults: FxHashSet::default(),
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
            self.layout.failure(&mut self.printer, case, failure);
            if let Some(bar) = &self.printer.progress_bar {
                bar.set_prefix(format!(", {} failed", self.printed_attempts.len()));
            }
        }
    }

    fn on_case(&mut self, case: &CaseEvent) {
        match &case.verdict.outcome {
            Outcome::Passed | Outcome::Skipped { .. } => {
                self.printer.advance_progress_bar();
                self.layout.pass_or_skip(&mut self.printer, case);
            }
            Outcome::Failed(failure) if !self.summary.run.forgives(case) => {
                let was_printed = self.printed_attempts.remove(&case.id());
                if !was_printed {
                    self.layout.failure(&mut self.printer, case, failure);
                }
                self.layout.count_failure(case, failure);
            }
            Outcome::Failed(_) | Outcome::NotRun { .. } => {}
        }
    }
}

/// Returns a message for each problem with the run itself.
fn run_fault_messages(summary: &RunSummary) -> Vec<String> {
    let mut messages = Vec::new();
    for fault in &summary.faults {
        let mut message = format!("error: {}", escape_ci_commands(&fault.message));
        if fault.kind == FaultKind::Machine && summary.run.backend.is_none() {
            message.extend(["\n", USE_CPU_BACKEND_HINT]);
        }
        messages.push(message);
    }
    messages
}

/// Prints the problems with the run itself to standard error.
fn print_run_faults(summary: &RunSummary) {
    for message in run_fault_messages(summary) {
        let _ = writeln!(io::stderr(), "{message}");
    }
}

impl Sink for Console {
    fn event(&mut self, event: &Event) {
        self.summary.event(event);
        match event {
            Event::Run(run) => {
                self.layout.start(&mut self.printer, run);
                self.printer.progress_bar = start_progress_bar(run);
            }
            Event::Note { text } => self.layout.note(&mut self.printer, text),
            Event::Attempt(case) => self.on_attempt(case),
            Event::Case(case) => self.on_case(case),
            Event::Summary(_) => {
                if let Some(bar) = self.printer.progress_bar.take() {
                    bar.finish_and_clear();
                }
                self.layout.finish(&mut self.printer, &self.summary);
            }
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
