//! Finds the lines of a log that are about cases or calls, whatever a CI system has put before them.

use std::collections::BTreeMap;
use std::io::BufRead;
use std::sync::LazyLock;

use regex::Regex;

use super::call::{LoggedCall, Notation};
use super::googletest_line::{GoogleTestLine, first_word, is_same_case, qualified};
use super::human_log;
use super::lines::Lines;
use super::log::{FailedCase, Log, LogError, LogLine, Mention};
use super::name_list::{NameList, is_case_name};
use super::other_libraries::library_called_on;
use super::pasted_rerun::PastedRerun;
use super::run_endings::RunEndings;
use super::settings::RunSettings;
use super::symbols::is_housekeeping;
use super::{UnusableReason, pattern};
use super::{bench, key_values, tensile_problem, trace};
use crate::report::event::split_name;

/// The line of this program's banner that gives the seed.
static BANNER: LazyLock<Regex> = LazyLock::new(|| pattern(r"Suites: .*; seed (\d+)\s*$"));
/// A call in the trace log. A few functions are traced without their prefix.
static TRACE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(rocblas_\w+|\bnrm2_\w*ex\w*|\b[sdcz]{1,2}scal_batched(?:_64)?),([^\s,]\S*)"));
/// The start of a `GetParam()` record, or of a line of the profile log.
static RECORD: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\{[^{]*\b(?:rocblas_)?function"?\s*:"#));
/// The start of the product in one of rocBLAS's messages about Tensile, which may be cut short.
static TENSILE_PROBLEM: LazyLock<Regex> = LazyLock::new(|| {
    let key = tensile_problem::SIGNATURE_KEY;
    pattern(&format!(r"(?:solution found|thr?own) for (\{{.*)|(\{{[^{{]*{key}:.*)"))
});
/// The line of the closing summary that names the first case of a group of failures.
static FIRST_OF_GROUP: LazyLock<Regex> = LazyLock::new(|| pattern(r" in \d+ cases?; the first is (.+)$"));
/// The line of the closing summary that lists the earlier cases which a failure needs.
static PREDECESSORS: LazyLock<Regex> = LazyLock::new(|| pattern(r", recurs: after_predecessor \((.+)\)$"));
/// A line that only a suite has.
static INCLUDE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^include *: *\S+\.yaml"));
/// A line that only GoogleTest's XML or JSON report has. Such a report names the cases that passed too.
static REPORT: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^\s*(?:<testsuites[ >]|"testsuites":)"#));
/// The start of a row, a list item or a code span in Markdown, which no test program prints.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:[|`]|[-*] |\d+\. )"));

/// The facts that a console log has given about one failure.
#[derive(Default)]
struct SeenFailure {
    record: String,
    settings: Option<RunSettings>,
}

/// The state of scanning one file.
#[derive(Default)]
struct Scan {
    /// True if the file has GoogleTest's tags. A name or a record that stands alone in it is then not a failure.
    is_console: bool,
    /// The names and records that stand alone. They count only if the file turns out not to be a console log.
    listed: Log,
    /// The rerun commands. They too count only if the file turns out not to be a console log.
    reruns: Vec<PastedRerun>,
    /// Tensile's problems and the calls of other libraries. In the log of a library's own tests, they are only noise.
    incidental: Log,
    names: NameList,
    /// The cases that have started and not ended, by name.
    running: BTreeMap<String, LogLine>,
    /// The failures so far, by name. Each is printed twice, and only the first time after its rerun command.
    failures: BTreeMap<String, SeenFailure>,
    /// The settings in a rerun command whose failure has not been named yet.
    last_settings: Option<RunSettings>,
    /// The failure that the closing summary is describing.
    summarised: Option<String>,
    endings: RunEndings,
    seed: Option<u64>,
    /// The math mode that a trace has set and that still holds.
    math_mode: Option<String>,
}

impl Log {
    /// Adds the mentions in `text`, which is the content of `file`. It need not be valid UTF-8 throughout.
    pub fn read(&mut self, file: &str, text: impl BufRead) -> Result<(), LogError> {
        let first_mention = self.mentions.len();
        let mut scan = Scan::default();
        for line in Lines::new(text) {
            let line = line?;
            let located = || LogLine::new(format!("{file}:{}", line.number), &line.text);
            if line.is_cut {
                self.unusable.add(&located(), &UnusableReason::Malformed);
            } else {
                scan.read_line(self, &located, &line.text)?;
            }
        }
        imply_atomics(&mut self.mentions[first_mention..]);
        let has_calls = self.mentions[first_mention..]
            .iter()
            .any(|mention| mention.name.is_none());
        scan.finish(self, has_calls)
    }

    /// Adds a parsed call as a mention, or counts its line as unusable.
    fn add_call(&mut self, line: LogLine, call: Result<LoggedCall, UnusableReason>) -> Result<(), LogError> {
        match call {
            Ok(call) => {
                self.add(Mention {
                    line,
                    name: None,
                    call: Some(call),
                })?;
            }
            Err(problem) => self.unusable.add(&line, &problem),
        }
        Ok(())
    }
}

impl Scan {
    /// Reads one line. `line` returns its location and excerpt, which few lines need.
    fn read_line(&mut self, log: &mut Log, line: &dyn Fn() -> LogLine, text: &str) -> Result<(), LogError> {
        self.endings.read(text);
        if self.endings.human.has_printed_failure() && human_log::PARAMETERS.is_match(text) {
            return Ok(());
        }
        let record = RECORD.find(text).map(|found| &text[found.start()..]);
        let reported = GoogleTestLine::parse(text);
        if let Some(reported) = &reported {
            self.read_reported(log, line, reported, record.unwrap_or_default())?;
        }
        if let Some(arguments) = bench::find(text) {
            log.add_call(line(), bench::parse(arguments))?;
        } else if let Some(found) = TENSILE_PROBLEM.captures(text)
            && let Some(problem) = found.get(1).or(found.get(2))
        {
            self.incidental.add_call(line(), key_values::parse(problem.as_str()))?;
        } else if let Some(record) = record
            && record.contains("rocblas_function")
        {
            log.add_call(line(), key_values::parse(record))?;
        } else if TRACE.is_match(text) {
            for traced in TRACE.captures_iter(text) {
                if let Some(call) = self.read_traced(&traced[1], &traced[2]) {
                    log.add_call(line(), call)?;
                }
            }
        } else if let Some(library) = library_called_on(text) {
            self.incidental
                .unusable
                .add(&line(), &UnusableReason::ForeignCall(library));
        } else if let Some(banner) = BANNER.captures(text) {
            self.seed = banner[1].parse().ok();
        } else if let Some((_, command)) = text.split_once("rerun: ") {
            self.last_settings = Some(RunSettings::from_rerun_command(command));
            self.read_listed(log, line, command, record)?;
        } else if let Some(first) = FIRST_OF_GROUP.captures(text) {
            self.summarised = Some(first[1].into());
            self.read_listed(log, line, &first[1], None)?;
        } else if let Some(earlier) = PREDECESSORS.captures(text) {
            self.add_sequence(log, line(), &earlier[1])?;
        } else if reported.is_none() {
            self.read_listed(log, line, text, record)?;
        }
        Ok(())
    }

    /// Reads text that may have names, or end with a `record`.
    fn read_listed(
        &mut self,
        log: &mut Log,
        line: &dyn Fn() -> LogLine,
        text: &str,
        record: Option<&str>,
    ) -> Result<(), LogError> {
        // A bug report may have both a table of names and a part of a console log.
        let target = match (MARKUP.is_match(text), self.is_console) {
            (true, _) => log,
            (false, false) => &mut self.listed,
            (false, true) => return Ok(()),
        };
        if !self.is_console && INCLUDE.is_match(text) {
            return Err(LogError::IsSuite);
        }
        if !self.is_console && REPORT.is_match(text) {
            return Err(LogError::IsReport);
        }
        let mut names = self
            .names
            .read(record.and_then(|record| text.strip_suffix(record)).unwrap_or(text));
        self.reruns
            .extend(PastedRerun::find(line, text, &names, record.is_some()));
        if let Some(record) = record {
            match names.pop() {
                Some(name) => {
                    target.add(Mention {
                        line: line(),
                        name: Some(name),
                        call: key_values::parse(record).ok(),
                    })?;
                }
                None => target.add_call(line(), key_values::parse(record))?,
            }
        }
        for name in names {
            target.add(Mention {
                line: line(),
                name: Some(name),
                call: None,
            })?;
        }
        Ok(())
    }

    /// Reads a line of a test program's own.
    fn read_reported(
        &mut self,
        log: &mut Log,
        line: &dyn Fn() -> LogLine,
        reported: &GoogleTestLine,
        record: &str,
    ) -> Result<(), LogError> {
        match *reported {
            GoogleTestLine::TestSuiteStarted(name) => self.names.test_suite = Some(name.into()),
            GoogleTestLine::TestSuiteEnded(_) | GoogleTestLine::RunStarted | GoogleTestLine::RunEnded => {
                self.names.test_suite = None;
            }
            GoogleTestLine::Started(name) => {
                self.running.insert(name.into(), line());
            }
            // A `FAILED` line with the whole name and the record follows, unless the signal ended the program.
            GoogleTestLine::Signalled(test) => {
                if !self.running.keys().any(|name| is_same_case(name, test)) {
                    let name = qualified(self.names.test_suite.as_deref(), test);
                    self.running.insert(name, line());
                }
            }
            GoogleTestLine::Passed(name) | GoogleTestLine::Skipped(name) => self.end_case(name),
            GoogleTestLine::Failed(name) => {
                self.end_case(name);
                self.read_failure(log, line, name, record)?;
            }
            GoogleTestLine::Total => {}
        }
        // A few lines around a test suite's heading may be all that was pasted, and then its names count.
        self.is_console |= !matches!(
            reported,
            GoogleTestLine::TestSuiteStarted(_) | GoogleTestLine::TestSuiteEnded(_) | GoogleTestLine::Signalled(_)
        );
        self.summarised = None;
        Ok(())
    }

    fn end_case(&mut self, name: &str) {
        let name = first_word(name);
        self.running.remove(name);
        self.running.remove(split_name(name).1);
    }

    fn read_failure(
        &mut self,
        log: &mut Log,
        line: &dyn Fn() -> LogLine,
        name: &str,
        record: &str,
    ) -> Result<(), LogError> {
        let seen = self.failures.entry(name.into()).or_default();
        seen.record = record.into();
        if let Some(settings) = self.last_settings.take() {
            seen.settings = Some(settings);
        }
        let failed = FailedCase {
            name,
            record,
            seed: self.seed,
            settings: seen.settings.clone(),
        };
        log.add_failure(line(), failed, Vec::new())
    }

    /// Records that the failure which the summary is describing needs `predecessors`, as the summary lists them.
    fn add_sequence(&self, log: &mut Log, line: LogLine, predecessors: &str) -> Result<(), LogError> {
        let Some((name, seen)) = self
            .summarised
            .as_ref()
            .and_then(|name| self.failures.get_key_value(name))
        else {
            return Ok(());
        };
        let failed = FailedCase {
            name,
            record: &seen.record,
            seed: self.seed,
            settings: seen.settings.clone(),
        };
        let predecessors = predecessors.split(", then ").map(|name| {
            // A console log has the record only of a case that failed.
            let record = self.failures.get(name).map_or("", |seen| &seen.record);
            FailedCase {
                name,
                record,
                ..failed.clone()
            }
        });
        log.add_failure(line, failed.clone(), predecessors.collect())
    }

    /// Parses a traced call. Returns `None` for a function that only manages a handle or a stream.
    fn read_traced(&mut self, function: &str, arguments: &str) -> Option<Result<LoggedCall, UnusableReason>> {
        // A trace does not say which handle a call uses, so a mode lasts until any handle is destroyed.
        match function {
            "rocblas_set_math_mode" => self.math_mode = arguments.split(',').next().map(String::from),
            "rocblas_destroy_handle" => self.math_mode = None,
            _ => {}
        }
        if is_housekeeping(function) {
            return None;
        }
        let mut parsed = trace::parse(function, arguments);
        if let Ok(call) = &mut parsed
            && let Some(mode) = &self.math_mode
        {
            call.set_logged("math_mode", mode);
        }
        Some(parsed)
    }

    /// Adds to `log` what is known only at the end of the file. `has_calls` is true if the file has logged calls.
    fn finish(self, log: &mut Log, has_calls: bool) -> Result<(), LogError> {
        // Beside GoogleTest's lines, the names in other text do not count.
        if self.endings.human.is_abridged() || (self.is_console && self.endings.human.failed > 0) {
            return Err(LogError::IsAbridged);
        }
        let has_failed_case = self
            .failures
            .keys()
            .chain(self.running.keys())
            .any(|name| is_case_name(name));
        if has_calls || (!has_failed_case && !self.endings.are_green()) {
            log.append(self.incidental)?;
        }
        // A case that started and never ended has crashed or hung.
        for (name, line) in self.running {
            let failed = FailedCase {
                name: &name,
                seed: self.seed,
                ..FailedCase::default()
            };
            log.add_failure(line, failed, Vec::new())?;
        }
        let is_green = self.endings.are_green();
        if self.is_console || is_green {
            log.is_console = true;
            log.green_files += usize::from(is_green);
            return Ok(());
        }
        for rerun in self.reruns {
            rerun.add_to(log)?;
        }
        log.append(self.listed)
    }
}

/// Gives an atomics mode to the lines of a bench log that have none.
///
/// A bench log names only the mode that is not its version's default. So if some lines name one mode, the other lines
/// have the other.
fn imply_atomics(mentions: &mut [Mention]) {
    let calls = mentions.iter_mut().filter_map(|mention| mention.call.as_mut());
    let mut calls: Vec<_> = calls.filter(|call| call.notation == Notation::Bench).collect();
    let has_mode = |mode| calls.iter().any(|call| call.get("atomics_mode") == Some(mode));
    let implied = match (has_mode("atomics_allowed"), has_mode("atomics_not_allowed")) {
        (true, false) => "atomics_not_allowed",
        (false, true) => "atomics_allowed",
        _ => return,
    };
    for call in &mut calls {
        call.set_if_absent("atomics_mode", implied);
    }
}
