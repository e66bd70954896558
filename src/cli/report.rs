//! The `report` subcommand, which turns stored journals into a summary, an HTML page or GoogleTest's report.

use std::path::PathBuf;

use super::args::ReportArgs;
use super::error::{CliError, CommandResult};
use super::output::print_text;
use super::output_files::check_not_overwriting;
use super::program::Program;
use crate::report::console::Style;
use crate::report::copies::without_copies;
use crate::report::event::{Event, FaultKind};
use crate::report::html::Page;
use crate::report::output_file::FileKind;
use crate::report::triage::Triage;
use crate::report::{Exit, Reporter, Sink, html, journal};

/// Writes the reports. The exit status says only whether that worked, since a failed run needs its page the most.
pub fn report(program: &Program, args: &ReportArgs) -> CommandResult {
    let journals = journal::find_all(&args.journals)?;
    if let Some(path) = &args.html {
        let inputs: Vec<&PathBuf> = journals.iter().chain(&args.order.file).collect();
        check_not_overwriting(path, &inputs)?;
        FileKind::HtmlReport.check_replaceable(path)?;
    }
    match &without_copies(&journals)?[..] {
        [only] => report_one_run(program, args, only),
        several => report_several_runs(args, several),
    }
}

fn report_one_run(program: &Program, args: &ReportArgs, path: &PathBuf) -> CommandResult {
    let mut reporter = Reporter::default();
    let protected: Vec<&PathBuf> = args.html.iter().chain([path]).collect();
    if let Some(report) = args.output.create_googletest_report(program, None, &protected)? {
        reporter.add(report);
    }
    let journal = journal::Reader::open(path)?;
    if let Some(page) = &args.html {
        reporter.add(html::Report::new(page));
    }
    let style = Style {
        is_replay: true,
        ..args.output.console.style(program)
    };
    args.output.add_console(&mut reporter, style);

    reporter.event(&Event::Run(Box::new(journal.run.clone())));
    let mut seconds = 0.0;
    for event in journal {
        match event? {
            Event::Summary(summary) => seconds = summary.seconds,
            // A report that the earlier run could not write must not look like one that this command could not.
            Event::Fault {
                kind: FaultKind::Output,
                message,
            } => {
                let kind = FaultKind::Input;
                reporter.event(&Event::Fault { kind, message });
            }
            event => reporter.event(&event),
        }
    }
    Ok(reporter.finish_replay(seconds))
}

fn report_several_runs(args: &ReportArgs, journals: &[PathBuf]) -> CommandResult {
    if args.output.googletest_request().is_some() || args.output.timings {
        return Err(CliError::invalid(
            "--gtest_output and --timings need a single run; use `merge` to join the shards of one",
        ));
    }
    let triage = Triage::read(journals, args.order.file.as_deref())?;
    if let Some(path) = &args.html {
        Page::of_history(&triage).write(path)?;
    }
    print_text(&triage.to_string())?;
    Ok(Exit::Passed)
}
