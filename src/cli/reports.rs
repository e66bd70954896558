//! The flags that ask for reports, and the commands that read journals: `merge`, `report` and `triage`.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::args::{MergeArgs, OutputArgs, ReportArgs, TriageArgs};
use super::output::print;
use super::program::Program;
use super::setup::variable;
use super::usage::{CommandResult, Usage};
use crate::report::console::{Console, Style};
use crate::report::digest::Digest;
use crate::report::error::cannot_write;
use crate::report::event::Event;
use crate::report::github::Actions;
use crate::report::googletest::{Format, Report};
use crate::report::html::Page;
use crate::report::merge::Shards;
use crate::report::tally::Exit;
use crate::report::triage::Triage;
use crate::report::{Reporter, Sink, journal};

impl OutputArgs {
    /// Adds the console and every report that was asked for. `kept` are files that none may overwrite.
    pub fn add_to(
        &self,
        reporter: &mut Reporter,
        program: &Program,
        style: Style,
        kept: &[&PathBuf],
    ) -> Result<(), Usage> {
        if let Some(request) = self.gtest_output.as_deref().filter(|request| !request.is_empty()) {
            let (format, path) = request.split_once(':').unwrap_or((request, ""));
            let format: Format =
                format.parse().map_err(|_| format!("--gtest_output takes xml or json, not `{format}`"))?;
            let path = report_path(program, format, path);
            refuse_to_overwrite(&path, kept)?;
            reporter.add(Report::create(format, &path)?);
        }
        reporter.add(Console::new(Style { shows_timings: self.timings, ..style }));
        if variable("GITHUB_ACTIONS").is_some_and(|value| value == "true") {
            reporter.add(Actions::new(variable("GITHUB_STEP_SUMMARY").map(Into::into)));
        }
        Ok(())
    }
}

pub fn refuse_to_overwrite(output: &Path, kept: &[&PathBuf]) -> Result<(), Usage> {
    let is_output = |path: &&&PathBuf| {
        path.canonicalize().is_ok_and(|path| path.is_file() && output.canonicalize().is_ok_and(|output| output == path))
    };
    kept.iter().find(is_output).map_or(Ok(()), |path| {
        Err(Usage::Refused(format!("{} is given for two purposes, and would be overwritten", path.display())))
    })
}

/// In a directory, GoogleTest names the file after the program, and numbers it to keep what is there.
fn report_path(program: &Program, format: Format, given: &str) -> PathBuf {
    if given.is_empty() {
        return format!("test_detail.{format}").into();
    }
    if !given.ends_with(std::path::is_separator) {
        return given.into();
    }
    let stem = Path::new(&program.command).file_stem().unwrap_or_default().to_string_lossy();
    let numbered = |number| {
        PathBuf::from(if number == 0 {
            format!("{given}{stem}.{format}")
        } else {
            format!("{given}{stem}_{number}.{format}")
        })
    };
    (0..).map(numbered).find(|path| !path.exists()).unwrap_or_default()
}

pub fn merge(program: &Program, args: &MergeArgs) -> CommandResult {
    let (shards, mut reporter) = (Shards::open(&args.journals)?, Reporter::default());
    if let Some(path) = &args.results {
        reporter.is_holding = true;
        reporter.add(journal::Writer::replace(path)?);
    }
    args.output.add_to(
        &mut reporter,
        program,
        Style::BRIEF,
        &Vec::from_iter(args.journals.iter().chain(&args.results)),
    )?;
    let seconds = shards.replay(&mut reporter)?;
    Ok(reporter.finish(seconds)?)
}

/// Its exit status says only whether the reports were written: a red run needs its page the most.
pub fn report(program: &Program, args: &ReportArgs) -> CommandResult {
    let (journal, mut digest) = (journal::Reader::open(&args.journal)?, Digest::default());
    args.html.iter().try_for_each(|path| refuse_to_overwrite(path, &[&args.journal]))?;
    let (mut reporter, mut seconds) = (Reporter::default(), 0.0);
    args.output.add_to(&mut reporter, program, Style::BRIEF, &[&args.journal])?;
    reporter.add(&mut digest);
    reporter.event(&Event::Run(Box::new(journal.run.clone())));
    for event in journal {
        match event? {
            Event::Summary(summary) => seconds = summary.seconds,
            event => reporter.event(&event),
        }
    }
    reporter.finish(seconds)?;
    if let Some(path) = &args.html {
        journal::create_file(path)?
            .write_all(Page(&digest).to_string().as_bytes())
            .map_err(|error| cannot_write(path, error))?;
    }
    Ok(Exit::Passed)
}

pub fn triage(args: &TriageArgs) -> CommandResult {
    let triage = Triage::read(&args.journals)?;
    print(|out| write!(out, "{triage}")).map(|()| Exit::Passed)
}
