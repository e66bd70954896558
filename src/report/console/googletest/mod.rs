//! The layout for pipes and for the old programs' names: GoogleTest's lines for each case, and a complete summary.
//!
//! `banner` and `closing` write the start and the end of a run.

pub(super) mod banner;
pub(super) mod closing;

use super::printer::{Printer, Tag};
use super::{Layout, Style, print_run_faults};
use crate::report::event::{CaseEvent, RunInfo};
use crate::report::failure_text::{failure_text, quote_output};
use crate::report::run_summary::RunSummary;
use crate::report::wording::on_one_line;
use crate::verdict::{Failure, Outcome};

pub struct GoogleTestLayout {
    style: Style,
    /// The name and parameters of each failed case, for the closing list.
    failures: Vec<String>,
}

impl GoogleTestLayout {
    pub fn new(style: Style) -> Self {
        Self {
            style,
            failures: Vec::new(),
        }
    }

    fn name_with_time(&self, case: &CaseEvent) -> String {
        if self.style.shows_case_times {
            format!("{} ({} ms)", case.name, case.verdict.micros.total() / 1000)
        } else {
            case.name.clone()
        }
    }
}

impl Layout for GoogleTestLayout {
    fn start(&mut self, printer: &mut Printer, run: &RunInfo) {
        banner::print(printer, run);
    }

    fn note(&mut self, printer: &mut Printer, text: &str) {
        printer.line(&format!("Note: {text}"));
    }

    fn pass_or_skip(&mut self, printer: &mut Printer, case: &CaseEvent) {
        if self.style.shows_passes {
            printer.tagged(Tag::RUN, &case.name);
        }
        if self.style.shows_all_output && !case.verdict.output.is_empty() {
            printer.line(&quote_output(&case.verdict.output));
        }
        if let Some(speed) = case.verdict.speed {
            printer.tagged(Tag::BENCH, &format!("{}: {speed}", case.name));
        }
        if self.style.shows_passes {
            let name = self.name_with_time(case);
            if let Outcome::Skipped { reason } = &case.verdict.outcome {
                printer.line(reason);
                printer.tagged(Tag::CASE_SKIPPED, &name);
            } else {
                printer.tagged(Tag::OK, &name);
            }
        }
    }

    fn failure(&mut self, printer: &mut Printer, case: &CaseEvent, failure: &Failure) {
        printer.tagged(Tag::RUN, &case.name);
        if let Some(runner) = &case.runner {
            printer.unmasked(&format!("runner: {}", on_one_line(runner)));
        }
        printer.unmasked(&failure_text(failure, &case.verdict.output));
        printer.tagged(Tag::FAILED, &with_parameters(&self.name_with_time(case), failure));
    }

    fn count_failure(&mut self, case: &CaseEvent, failure: &Failure) {
        self.failures.push(with_parameters(&case.name, failure));
    }

    fn finish(&mut self, printer: &mut Printer, summary: &RunSummary) {
        if self.style.shows_timings_table {
            closing::print_timings(printer, summary);
        }
        closing::print_totals(printer, summary);
        closing::print_known_bugs(printer, summary);
        closing::print_passing_known_bugs(printer, &summary.passing_known_bugs);
        closing::print_allowed_failures(printer, summary);
        closing::print_failures(printer, summary, &self.failures);
        closing::print_matrix_tables(printer, summary);
        closing::print_verdict(printer, summary, self.style);
        printer.flush();
        print_run_faults(summary);
    }
}

/// Returns a failed case's name with its parameters, in GoogleTest's words.
fn with_parameters(name: &str, failure: &Failure) -> String {
    format!("{name}, where GetParam() = {}", failure.parameters)
}
