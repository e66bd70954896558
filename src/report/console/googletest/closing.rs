//! The sections of the summary that ends a run. A section with nothing to say prints nothing.

use std::collections::BTreeMap;

use crate::report::console::Style;
use crate::report::console::printer::{Printer, Tag};
use crate::report::counted;
use crate::report::failure_text::attribution;
use crate::report::run_summary::{BugTotals, RoutineTotals, RunSummary};
use crate::report::table::{Align, Table};
use crate::report::wording::on_one_line;
use crate::verdict::Timings;

const MAX_LISTED_NAMES: usize = 20;

/// Prints the table of `--timings`, which gives each routine's time in each phase.
pub fn print_timings(printer: &mut Printer, summary: &RunSummary) {
    let mut rows = summary.routines_by_time();
    let mut all = RoutineTotals::default();
    for (_, totals) in &rows {
        all.cases += totals.cases;
        all.micros.add(&totals.micros);
    }
    rows.push(("all", all));

    let mut headings = vec![("Seconds, summed over threads", Align::Left), ("cases", Align::Right)];
    headings.extend(Timings::PHASES.map(|phase| (phase, Align::Right)));
    let mut table = Table::with_headings(headings);
    for (routine, totals) in rows {
        let mut cells = vec![routine.to_owned(), totals.cases.to_string()];
        cells.extend(totals.micros.seconds().map(|seconds| format!("{seconds:.3}")));
        table.add_row(cells);
    }
    for line in table.lines() {
        printer.line(&line);
    }
}

/// Prints how many cases ran, passed, were skipped and were not run.
pub fn print_totals(printer: &mut Printer, summary: &RunSummary) {
    let totals = &summary.totals;
    let tests = counted(totals.passed + totals.failed + totals.skipped, "test");
    let test_suites = counted(summary.run.test_suites, "test suite");
    let millis = totals.seconds * 1000.0;
    printer.tagged(
        Tag::SEPARATOR,
        &format!("{tests} from {test_suites} ran. ({millis:.0} ms total)"),
    );

    printer.tagged(Tag::PASSED, &format!("{}.", counted(totals.passed, "test")));
    if let Some(text) = totals.passed_without_values.describe() {
        printer.count_line(totals.passed_without_values.total(), &text);
    }
    for (routine, passes) in summary.routines_without_values() {
        let cases = counted(passes, "case");
        printer.line(&format!(
            "Note: {routine} passed {cases} here, but compared no value in any"
        ));
    }

    if totals.skipped > 0 {
        let tests = counted(totals.skipped, "test");
        printer.tagged(Tag::TOTAL_SKIPPED, &format!("{tests}, by reason:"));
        print_reasons(printer, &summary.skips);
        let due_to_bugs: usize = summary.known_bugs.values().map(BugTotals::skipped).sum();
        if due_to_bugs > 0 {
            printer.count_line(due_to_bugs, "known bugs of the library, listed below");
        }
    }
    if totals.not_run > 0 {
        let ending = if summary.not_run.is_empty() {
            "."
        } else {
            ", by reason:"
        };
        printer.tagged(Tag::NOT_RUN, &(counted(totals.not_run, "test") + ending));
        print_reasons(printer, &summary.not_run);
    }
}

fn print_reasons(printer: &mut Printer, reasons: &BTreeMap<String, usize>) {
    for (reason, &count) in reasons {
        printer.count_line(count, reason);
    }
}

/// Lists the known bugs that cases were skipped for.
///
/// They are "still present", because a bug excuses a case only if the bug's own example shows it too.
pub fn print_known_bugs(printer: &mut Printer, summary: &RunSummary) {
    let mut print_list = |tag, count: fn(&BugTotals) -> usize, heading: &dyn Fn(String) -> String| {
        let bugs: Vec<&BugTotals> = summary.known_bugs.values().filter(|bug| count(bug) > 0).collect();
        if !bugs.is_empty() {
            printer.tagged(tag, &heading(counted(bugs.len(), "known bug")));
        }
        for bug in bugs {
            printer.count_line(count(bug), &format!("for the {}", bug.skip_reason));
        }
    };
    let library = &summary.run.library;
    let unchecked = counted(summary.totals.unchecked, "test");
    print_list(Tag::KNOWN_BUGS, |bug| bug.excused, &|bugs| {
        format!("{bugs} still present in {library}:")
    });
    print_list(Tag::UNCHECKED, |bug| bug.unchecked, &|bugs| {
        format!("{unchecked} of those, since {bugs} may give any wrong value:")
    });
    print_list(Tag::KNOWN_BUGS, |bug| bug.withheld, &|bugs| {
        format!("{bugs} may take the device down, so these cases were not run without --known-bugs run:")
    });
}

/// Lists the cases of the category `known_bug` that passed.
pub fn print_passing_known_bugs(printer: &mut Printer, names: &[String]) {
    if names.is_empty() {
        return;
    }
    printer.line(&format!("Note: {} passed here:", counted(names.len(), "known bug")));
    for name in names.iter().take(MAX_LISTED_NAMES) {
        printer.line(&format!("  {name}"));
    }
    if names.len() > MAX_LISTED_NAMES {
        printer.line("  and more, which the journal lists");
    }
}

/// Lists the failures that `--allow-flaky` or an exclusion allows.
pub fn print_allowed_failures(printer: &mut Printer, summary: &RunSummary) {
    if !summary.flaky.is_empty() {
        let tests = counted(summary.flaky.len(), "test");
        printer.tagged(
            Tag::FLAKY,
            &format!("{tests}, intermittent and allowed by --allow-flaky:"),
        );
        for name in &summary.flaky {
            printer.tagged(Tag::FLAKY, name);
        }
    }
    if !summary.tolerated.is_empty() {
        let tests = counted(summary.tolerated.values().sum(), "test");
        printer.tagged(Tag::TOLERATED, &format!("{tests} went wrong, as exclusions allow:"));
        print_reasons(printer, &summary.tolerated);
    }
}

/// Prints GoogleTest's list of failures, and then the same failures grouped by routine and cause.
pub fn print_failures(printer: &mut Printer, summary: &RunSummary, failures: &[String]) {
    if failures.is_empty() {
        return;
    }
    let count = failures.len();
    printer.tagged(Tag::FAILED, &format!("{}, listed below:", counted(count, "test")));
    for line in failures {
        printer.tagged(Tag::FAILED, line);
    }
    let noun = if count == 1 { "TEST" } else { "TESTS" };
    printer.unmasked(&format!("\n{count:2} FAILED {noun}\n"));

    printer.unmasked("By routine and cause, first fault first:");
    for group in &summary.groups {
        let Some((case, failure)) = group.examples().next() else {
            continue;
        };
        let cases = counted(group.count, "case");
        printer.unmasked(&format!(
            "  {}: {} in {cases}; the first is {}",
            group.routine, group.cause, case.name
        ));
        printer.unmasked(&format!("    {}", on_one_line(&summary.extent_of(group))));
        printer.unmasked(&format!("    {}", attribution(failure)));
        printer.unmasked(&format!("    {}", failure.rerun));
    }
}

/// Prints the table of each `--matrix` file.
pub fn print_matrix_tables(printer: &mut Printer, summary: &RunSummary) {
    for (&index, table) in &summary.by_matrix {
        printer.line(&format!("Cases on {}:", summary.run.given_matrices[index]));
        for line in table.lines() {
            printer.line(&line);
        }
    }
}

/// Prints the last lines of a run: the versions, the command and the verdict.
pub fn print_verdict(printer: &mut Printer, summary: &RunSummary, style: Style) {
    let run = &summary.run;
    if run.library.is_empty() {
        printer.line(&run.program);
    } else {
        printer.line(&format!("{}; {}", run.program, run.library));
    }
    printer.line(&format!("Command: {}", run.command));
    printer.unmasked(&format!("Verdict: {}", style.verdict_of(summary)));
}
