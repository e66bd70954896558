//! Finds the journals and console logs that `triage` was given, and labels the runs of the logs.

use std::fs::File;
use std::io::{self, BufRead};
use std::path::{Path, PathBuf};

use regex::Regex;
use rustc_hash::FxHashSet;
use walkdir::WalkDir;

use super::banner::first_group;
use super::console_log::{ConsoleLog, LoggedRun};
use crate::cases::replay::lines::peek_for_journal;
use crate::os::text;
use crate::report::copies::without_copies;
use crate::report::error::{ReportError, cannot_read};
use crate::report::event::RunInfo;
use crate::report::{counted, journal};

/// The endings of the files in a directory that may be console logs. A file with no extension may be one too.
const LOG_EXTENSIONS: [&str; 3] = ["log", "txt", "out"];
/// The label of a machine or a build that a log does not name.
const UNKNOWN: &str = "unknown";

/// The user's patterns that find a console log's labels, in its path or else in its lines.
pub struct LabelPatterns {
    pub runner: Option<Regex>,
    pub build: Option<Regex>,
}

/// The runs to triage, each of them once.
#[derive(Default)]
pub struct Inputs {
    pub journals: Vec<PathBuf>,
    /// The runs of the console logs, each with its labels as a journal would have them.
    pub(super) logged: Vec<(RunInfo, LoggedRun)>,
    /// Notes on what was left out, or had to be assumed.
    pub notes: Vec<String>,
}

impl Inputs {
    /// Reads the console logs among `paths` and under those that are directories, and lists the journals there.
    pub fn find(paths: &[PathBuf], patterns: &LabelPatterns) -> Result<Self, ReportError> {
        let mut finder = Finder {
            patterns,
            inputs: Self::default(),
            seen: FxHashSet::default(),
            without_runner: 0,
            without_build: 0,
        };
        for path in paths {
            let (has_runs, problem) = if path.is_dir() {
                let problem = "it holds no file that is a journal (.jsonl) or a console log (.log, .txt, .out)";
                (finder.add_directory(path)?, problem)
            } else {
                let problem = "this is not a journal, nor a console log with GoogleTest's lines";
                (finder.add_file(path, true)?, problem)
            };
            if !has_runs {
                return Err(cannot_read(path, io::Error::other(problem)));
            }
        }
        finder.finish()
    }
}

/// The state of finding the inputs.
struct Finder<'a> {
    patterns: &'a LabelPatterns,
    inputs: Inputs,
    /// The hash of each console log so far, with the labels that the patterns gave it.
    seen: FxHashSet<(u64, [Option<String>; 2])>,
    /// The numbers of logged runs that lack each label.
    without_runner: usize,
    without_build: usize,
}

impl Finder<'_> {
    /// Adds the journals and console logs under `directory`. Returns whether there are any.
    fn add_directory(&mut self, directory: &Path) -> Result<bool, ReportError> {
        let journals = match journal::find_all(&[directory.into()]) {
            Err(ReportError::NoJournal(_)) => Vec::new(),
            found => found?,
        };
        let mut has_runs = !journals.is_empty();
        self.inputs.journals.extend(journals);
        for entry in WalkDir::new(directory).follow_links(true).sort_by_file_name() {
            let entry = entry.map_err(|error| cannot_read(directory, error.into()))?;
            let name = entry.file_name().to_string_lossy().to_lowercase();
            let extension = name.trim_end_matches(".gz").rsplit_once('.');
            if entry.file_type().is_file() && extension.is_none_or(|(_, end)| LOG_EXTENSIONS.contains(&end)) {
                has_runs |= self.add_file(entry.path(), false)?;
            }
        }
        Ok(has_runs)
    }

    /// Adds a console log, or a journal if one is allowed here. Returns whether the file is either.
    fn add_file(&mut self, path: &Path, may_be_journal: bool) -> Result<bool, ReportError> {
        let unreadable = |error| cannot_read(path, error);
        let text = File::open(path).and_then(text::decoded_log).map_err(unreadable)?;
        let (is_journal, text) = peek_for_journal(text).map_err(unreadable)?;
        if !is_journal {
            return self.add_log(path, text).map_err(unreadable);
        }
        if may_be_journal {
            self.inputs.journals.push(path.into());
        }
        Ok(may_be_journal)
    }

    /// Adds the runs of a console log, unless it is a copy of an earlier one. Returns whether it has any.
    fn add_log(&mut self, path: &Path, text: impl BufRead) -> io::Result<bool> {
        let patterns = [&self.patterns.runner, &self.patterns.build];
        let mut labels = [None, None];
        let mut find_labels = |text: &str| {
            for (label, pattern) in labels.iter_mut().zip(patterns) {
                if let (None, Some(pattern)) = (&label, pattern) {
                    *label = first_group(pattern, text).map(String::from);
                }
            }
        };
        find_labels(&path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"));
        let log = ConsoleLog::read(text, find_labels)?;
        if log.runs.is_empty() {
            return Ok(false);
        }
        if self.seen.insert((log.hash, labels.clone())) {
            let [runner, build] = labels;
            for run in log.runs {
                self.add_run(path, run, runner.clone(), build.clone());
            }
        } else {
            let note = format!("{} is left out: an earlier log has the same text", path.display());
            self.inputs.notes.push(note);
        }
        Ok(true)
    }

    /// Adds a logged run. `runner` and `build` are what the user's patterns found.
    fn add_run(&mut self, path: &Path, run: LoggedRun, runner: Option<String>, build: Option<String>) {
        let banner = &run.banner;
        let runner = runner.or(banner.own_host.clone()).or(banner.runner.clone());
        let build = build.or((!banner.libraries.is_empty()).then(|| banner.libraries.join(", ")));
        self.without_runner += usize::from(runner.is_none());
        self.without_build += usize::from(build.is_none());
        if !run.has_ended && run.failures.is_empty() {
            let note = format!("a run in {} did not finish, and names no case", path.display());
            self.inputs.notes.push(note);
        }
        let info = RunInfo {
            runner: runner.or(banner.device.clone()).unwrap_or(UNKNOWN.into()),
            build: build.unwrap_or(UNKNOWN.into()),
            started: banner.started.unwrap_or_default(),
            ..RunInfo::default()
        };
        self.inputs.logged.push((info, run));
    }

    fn finish(self) -> Result<Inputs, ReportError> {
        let mut inputs = self.inputs;
        inputs.journals = without_copies(&inputs.journals)?;

        // This program's log and its journal may be of one run, and the journal says more.
        let journals = journal::read_run_lines(&inputs.journals)?;
        let before = inputs.logged.len();
        inputs.logged.retain(|(_, run)| {
            let host = run.banner.own_host.as_ref();
            !journals.iter().any(|journal| Some(&journal.host) == host)
        });
        for (count, problem) in [
            (
                before - inputs.logged.len(),
                "left out, since sparse-test wrote them on a host whose journals are given too",
            ),
            (
                self.without_runner,
                "no machine is named, so the GPU's name stands for it; see --runner-pattern",
            ),
            (self.without_build, "no library version is named; see --build-pattern"),
        ] {
            if count > 0 {
                inputs
                    .notes
                    .push(format!("{}: {problem}", counted(count, "logged run")));
            }
        }
        Ok(inputs)
    }
}
