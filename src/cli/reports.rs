//! The flags that ask for reports, and the commands that read journals: `merge`, `report`, `compare` and `triage`.

use std::path::{Path, PathBuf};

use super::args::{CompareArgs, MergeArgs, OutputArgs, ReportArgs, TriageArgs};
use super::output::print_inert;
use super::program::Program;
use super::setup::{this_command, variable};
use super::usage::{CommandResult, Usage};
use crate::report::compare::Comparison;
use crate::report::console::{Console, Style};
use crate::report::copies::without_copies;
use crate::report::event::{Event, FaultKind};
use crate::report::github::{Actions, add_to_step_summary};
use crate::report::googletest::{Format, Report};
use crate::report::html::Page;
use crate::report::merge::Shards;
use crate::report::output_file::FileKind;
use crate::report::tally::Exit;
use crate::report::triage::Triage;
use crate::report::{Reporter, Sink, html, journal};

impl OutputArgs {
    /// The format and the path of GoogleTest's report, if one was asked for. `kept` are files that it may not overwrite.
    pub fn request(
        &self,
        program: &Program,
        under: Option<&Path>,
        kept: &[&PathBuf],
    ) -> Result<Option<(Format, PathBuf)>, Usage> {
        let Some(request) = self.gtest_output.as_deref().filter(|request| !request.is_empty()) else {
            return Ok(None);
        };
        let (format, path) = request.split_once(':').unwrap_or((request, ""));
        let format: Format = format
            .parse()
            .map_err(|_| format!("--gtest_output takes xml or json, not `{format}`"))?;
        let path = moved_under(under, &report_path(program, format, path));
        refuse_to_overwrite(&path, kept)?;
        Ok(Some((format, path)))
    }

    pub fn report(&self, program: &Program, under: Option<&Path>, kept: &[&PathBuf]) -> Result<Option<Report>, Usage> {
        Ok(self
            .request(program, under, kept)?
            .map(|(format, path)| Report::create(format, &path))
            .transpose()?)
    }

    /// It comes after every file, so that its last line can say if one could not be written.
    pub fn add_console(&self, reporter: &mut Reporter, style: Style) {
        reporter.add(Console::new(Style {
            shows_timings: self.timings,
            ..style
        }));
        if is_in_github_actions() {
            reporter.add(Actions::new(step_summary()));
        }
    }
}

fn is_in_github_actions() -> bool {
    variable("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

fn step_summary() -> Option<PathBuf> {
    variable("GITHUB_STEP_SUMMARY")
        .filter(|_| is_in_github_actions())
        .map(Into::into)
}

/// Where `--reports-under` puts a file.
pub fn moved_under(directory: Option<&Path>, file: &Path) -> PathBuf {
    directory.zip(file.file_name()).map_or_else(
        || file.into(),
        |(directory, name)| file.with_file_name(directory).join(name),
    )
}

/// Returns whether writing to `output` would change `other`, under whatever name or link.
fn would_overwrite(output: &Path, other: &Path) -> bool {
    if output.exists() {
        output.is_file() && same_file::is_same_file(other, output).unwrap_or(false)
    } else {
        std::path::absolute(other).ok() == std::path::absolute(output).ok()
    }
}

/// Refuses an output that is also one of `kept`, which are the command's inputs and its other outputs.
pub fn refuse_to_overwrite(output: &Path, kept: &[&PathBuf]) -> Result<(), Usage> {
    if let Some(path) = kept.iter().find(|path| would_overwrite(output, path)) {
        return Err(Usage::Refused(format!(
            "{} is given for two purposes, and would be overwritten",
            path.display()
        )));
    }
    Ok(())
}

/// In a directory, GoogleTest names the file after the program, and numbers it to keep what is there.
fn report_path(program: &Program, format: Format, given: &str) -> PathBuf {
    if given.is_empty() {
        return format!("test_detail.{format}").into();
    }
    if !given.ends_with(std::path::is_separator) {
        return given.into();
    }
    let stem = Path::new(&program.command)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    let numbered = |number| {
        PathBuf::from(if number == 0 {
            format!("{given}{stem}.{format}")
        } else {
            format!("{given}{stem}_{number}.{format}")
        })
    };
    (0..).map(numbered).find(|path| !path.exists()).unwrap_or_default()
}

/// Refuses to put a merged journal in place of one that looks like a further input.
///
/// Otherwise `merge --results shard0.jsonl shard1.jsonl`, where the output's name was forgotten, would destroy a shard.
fn refuse_to_replace_a_shard(output: &Path, inputs: &[PathBuf]) -> Result<(), Usage> {
    let run_of = |path: &Path| Some(path.is_file().then(|| journal::Reader::open(path))?.ok()?.run);
    let Some(earlier) = run_of(output) else { return Ok(()) };
    let is_like_the_inputs = inputs
        .iter()
        .filter_map(|input| run_of(input))
        .any(|input| input.shard.total == earlier.shard.total);
    if !earlier.is_merged() && (earlier.shard.total > 1 || is_like_the_inputs) {
        return Err(Usage::Refused(format!(
            "{} is a journal to merge, not the result of a merge, so it is kept; name another file, or remove it",
            output.display()
        )));
    }
    Ok(())
}

pub fn merge(program: &Program, args: &MergeArgs) -> CommandResult {
    let mut reporter = Reporter::default();
    let report = args.output.report(
        program,
        None,
        &Vec::from_iter(args.journals.iter().chain(&args.results)),
    )?;
    report.into_iter().for_each(|report| reporter.add(report));
    if let Some(path) = &args.results {
        refuse_to_overwrite(path, &Vec::from_iter(&args.journals))?;
        refuse_to_replace_a_shard(path, &args.journals)?;
    }
    let join = || {
        let shards = Shards::open(&args.journals)?;
        if let Some(path) = &args.results {
            reporter.is_holding = true;
            reporter.add(journal::Writer::replace(path)?);
        }
        args.output.add_console(&mut reporter, Style::BRIEF);
        let seconds = shards.replay(this_command().command, &mut reporter)?;
        Ok(reporter.finish(seconds))
    };
    join().inspect_err(|usage| {
        args.results
            .iter()
            .for_each(|path| withdraw_journal(path, &Vec::from_iter(&args.journals), usage))
    })
}

/// Puts the journal of a run that never began in place of an earlier one, which could be taken for this command's.
/// Any other file stays: it may be an input that was named by mistake.
pub fn withdraw_journal(path: &Path, kept: &[&PathBuf], usage: &Usage) {
    let is_stale = path.is_file() && refuse_to_overwrite(path, kept).is_ok() && journal::Reader::open(path).is_ok();
    if let Some(Ok(writer)) = is_stale.then(|| journal::Writer::create(path)) {
        record_refusal(writer, usage);
    }
}

pub fn record_refusal(sink: impl Sink, usage: &Usage) {
    let mut reporter = Reporter::default();
    reporter.add(sink);
    reporter.event(&Event::Run(Box::new(this_command())));
    reporter.event(&Event::Fault {
        kind: FaultKind::Input,
        message: usage.to_string(),
    });
    reporter.finish(0.0);
}

/// Its exit status says only whether the reports were written: a red run needs its page the most.
pub fn report(program: &Program, args: &ReportArgs) -> CommandResult {
    let journals = journal::gather(&args.journals)?;
    let inputs = Vec::from_iter(journals.iter().chain(&args.order.file));
    if let Some(path) = &args.html {
        refuse_to_overwrite(path, &inputs)?;
        FileKind::HtmlReport.check_replaceable(path)?;
    }
    match &without_copies(&journals)?[..] {
        [only] => report_one(program, args, only),
        several => report_several(args, several),
    }
}

fn report_several(args: &ReportArgs, journals: &[PathBuf]) -> CommandResult {
    if args
        .output
        .gtest_output
        .as_deref()
        .is_some_and(|request| !request.is_empty())
        || args.output.timings
    {
        return Err(Usage::Refused(
            "--gtest_output and --timings are for one run; `merge` joins the shards of one".into(),
        ));
    }
    let triage = Triage::read(journals, args.order.file.as_deref())?;
    args.html
        .iter()
        .try_for_each(|path| Page::of_history(&triage).write(path))?;
    print_inert(|out| write!(out, "{triage}")).map(|()| Exit::Passed)
}

fn report_one(program: &Program, args: &ReportArgs, path: &PathBuf) -> CommandResult {
    let (mut reporter, mut seconds) = (Reporter::default(), 0.0);
    let report = args
        .output
        .report(program, None, &Vec::from_iter(args.html.iter().chain([path])))?;
    report.into_iter().for_each(|report| reporter.add(report));
    let journal = journal::Reader::open(path)?;
    args.html.iter().for_each(|path| reporter.add(html::Report::new(path)));
    args.output.add_console(
        &mut reporter,
        Style {
            is_replay: true,
            ..Style::BRIEF
        },
    );
    reporter.event(&Event::Run(Box::new(journal.run.clone())));
    for event in journal {
        match event? {
            Event::Summary(summary) => seconds = summary.seconds,
            // That run's trouble with its reports is not this command's.
            Event::Fault {
                kind: FaultKind::Output,
                message,
            } => reporter.event(&Event::Fault {
                kind: FaultKind::Input,
                message,
            }),
            event => reporter.event(&event),
        }
    }
    Ok(reporter.finish_replay(seconds))
}

pub fn triage(args: &TriageArgs) -> CommandResult {
    let journals = without_copies(&journal::gather(&args.journals)?)?;
    let triage = Triage::read(&journals, args.order.file.as_deref())?;
    print_inert(|out| write!(out, "{triage}")).map(|()| Exit::Passed)
}

pub fn compare(args: &CompareArgs) -> CommandResult {
    args.html
        .iter()
        .try_for_each(|path| refuse_to_overwrite(path, &[&args.old, &args.new]))?;
    let comparison = Comparison::of(&args.old, &args.new)?;
    args.html
        .iter()
        .try_for_each(|path| Page::of_comparison(&comparison).write(path))?;
    step_summary()
        .iter()
        .for_each(|path| add_to_step_summary(path, &comparison.step_summary()));
    print_inert(|out| write!(out, "{comparison}")).map(|()| comparison.exit())
}
