//! Opens the reports that flags ask for, and keeps them from overwriting a command's other files.

use std::path::{Path, PathBuf};

use super::args::OutputArgs;
use super::environment::{new_run_info, variable};
use super::error::CliError;
use super::program::Program;
use crate::report::console::{Console, Style};
use crate::report::event::{Event, FaultKind};
use crate::report::github::Actions;
use crate::report::googletest::{self, Format};
use crate::report::{Reporter, Sink, journal};

impl OutputArgs {
    /// Returns the value of `--gtest_output`. As in GoogleTest, an empty one asks for no report.
    pub fn googletest_request(&self) -> Option<&str> {
        self.gtest_output.as_deref().filter(|request| !request.is_empty())
    }

    /// Returns the format and the path of GoogleTest's report, if one was asked for.
    ///
    /// `subdirectory` is the value of `--reports-under`, and `protected` lists the files that must not be overwritten.
    pub fn googletest_destination(
        &self,
        program: &Program,
        subdirectory: Option<&Path>,
        protected: &[&PathBuf],
    ) -> Result<Option<(Format, PathBuf)>, CliError> {
        let Some(request) = self.googletest_request() else {
            return Ok(None);
        };
        let (format, path) = request.split_once(':').unwrap_or((request, ""));
        let Ok(format) = format.parse() else {
            return Err(CliError::invalid(format!(
                "--gtest_output takes xml or json, not `{format}`"
            )));
        };
        let path = in_subdirectory(subdirectory, &googletest_path(program, format, path));
        check_not_overwriting(&path, protected)?;
        Ok(Some((format, path)))
    }

    /// Creates GoogleTest's report, if one was asked for. The arguments are those of `googletest_destination`.
    pub fn create_googletest_report(
        &self,
        program: &Program,
        subdirectory: Option<&Path>,
        protected: &[&PathBuf],
    ) -> Result<Option<googletest::Report>, CliError> {
        let Some((format, path)) = self.googletest_destination(program, subdirectory, protected)? else {
            return Ok(None);
        };
        Ok(Some(googletest::Report::create(format, &path)?))
    }

    /// Adds the console to `reporter`, and in GitHub Actions the annotations too.
    ///
    /// Call this after adding every file, so that the console's last line can say if one could not be written.
    pub fn add_console(&self, reporter: &mut Reporter, style: Style) {
        reporter.add(Console::new(Style {
            shows_timings_table: self.timings,
            ..style
        }));
        if is_in_github_actions() {
            reporter.add(Actions::new(step_summary_path()));
        }
    }
}

fn is_in_github_actions() -> bool {
    variable("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// Returns the path of the step summary, if this is a job of GitHub Actions that has one.
pub fn step_summary_path() -> Option<PathBuf> {
    if !is_in_github_actions() {
        return None;
    }
    variable("GITHUB_STEP_SUMMARY").map(PathBuf::from)
}

/// Returns the path that `--reports-under` gives to `file`, which is in `subdirectory` of its own directory.
pub fn in_subdirectory(subdirectory: Option<&Path>, file: &Path) -> PathBuf {
    match (subdirectory, file.file_name()) {
        (Some(subdirectory), Some(name)) => file.with_file_name(subdirectory).join(name),
        _ => file.into(),
    }
}

/// Returns the file that the PATH of `--gtest_output` stands for.
///
/// If PATH is a directory, GoogleTest names the file after the program, and numbers it so as to keep earlier ones.
fn googletest_path(program: &Program, format: Format, given: &str) -> PathBuf {
    if given.is_empty() {
        return format!("test_detail.{format}").into();
    }
    if !given.ends_with(std::path::is_separator) {
        return given.into();
    }
    let stem = Path::new(&program.command).file_stem().unwrap_or_default().display();
    let mut path = PathBuf::from(format!("{given}{stem}.{format}"));
    let mut number = 0;
    while path.exists() {
        number += 1;
        path = format!("{given}{stem}_{number}.{format}").into();
    }
    path
}

/// Checks that `output` is none of `protected`, which are a command's inputs and its other outputs.
pub fn check_not_overwriting(output: &Path, protected: &[&PathBuf]) -> Result<(), CliError> {
    if let Some(path) = protected.iter().find(|path| would_overwrite(output, path)) {
        return Err(CliError::invalid(format!(
            "{} is given for two purposes, and would be overwritten",
            path.display()
        )));
    }
    Ok(())
}

/// Returns whether writing to `output` would change `other`, under whatever name or link.
fn would_overwrite(output: &Path, other: &Path) -> bool {
    if output.exists() {
        output.is_file() && same_file::is_same_file(other, output).unwrap_or(false)
    } else {
        std::path::absolute(other).ok() == std::path::absolute(output).ok()
    }
}

/// Replaces an earlier journal at `path` with one that records `error`, so that it is not mistaken for this command's.
///
/// Any other kind of file is left alone, since it may be an input that was named by mistake.
pub fn invalidate_stale_journal(path: &Path, protected: &[&PathBuf], error: &CliError) {
    let is_stale =
        path.is_file() && check_not_overwriting(path, protected).is_ok() && journal::Reader::open(path).is_ok();
    if is_stale && let Ok(writer) = journal::Writer::create(path) {
        report_failed_start(writer, error);
    }
}

/// Sends `sink` the events of a run that `error` kept from starting.
pub fn report_failed_start(sink: impl Sink, error: &CliError) {
    let mut reporter = Reporter::default();
    reporter.add(sink);
    reporter.event(&Event::Run(Box::new(new_run_info())));
    reporter.event(&Event::Fault {
        kind: FaultKind::Input,
        message: error.to_string(),
    });
    reporter.finish(0.0);
}
