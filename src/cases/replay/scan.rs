//! Finds the lines of a log that are about cases or calls, whatever a CI system has put before them.

use std::collections::BTreeMap;
use std::io::{BufRead, Read};
use std::sync::LazyLock;

use regex::Regex;

use super::call::{LoggedCall, Notation};
use super::log::{FailedCase, Log, LogError, LogLine, Mention};
use super::name_list::NameList;
use super::run_endings::RunEndings;
use super::settings::RunSettings;
use super::symbols::is_housekeeping;
use super::{UnusableReason, pattern};
use super::{bench, key_values, trace};

/// The most bytes of a line that are read. A longer line is unusable.
const MAX_LINE_LENGTH: u64 = 1 << 20;
/// The length from which a rocblas-bench command is no longer continued after a backslash.
const MAX_CONTINUED_LENGTH: usize = 4096;

/// A terminal's colour code, also as some log viewers spell it.
static COLOUR: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:\x1b|\^\[|␛)\[[0-9;?]*[A-Za-z]"));
/// One of GoogleTest's tags, and the rest of its line.
static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[ *(RUN|OK|FAILED|SKIPPED|={10}) *\] +(.*)"));
/// The case name after a tag.
static TAGGED_NAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^([^\s,]+[./][^\s,].*?)(?: \(\d+ ms\))?(?:, where .*|,)?\s*$"));
/// The line of this program's banner that gives the seed.
static BANNER: LazyLock<Regex> = LazyLock::new(|| pattern(r"Suites: .*; seed (\d+)\s*$"));
/// A command of rocblas-bench. The log of a rotation has no space before its `-f`.
static BENCH: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?:rocblas-bench(?:\.exe)?["']?|ROCBLAS_API_BENCH)(\s+[-\\].*|-f .*)"#));
/// A call in the trace log. A few functions are traced without their prefix.
static TRACE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(rocblas_\w+|\bnrm2_\w*ex\w*|\b[sdcz]{1,2}scal_batched(?:_64)?),([^\s,]\S*)"));
/// The start of a `GetParam()` record, or of a line of the profile log.
static RECORD: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\{[^{]*\b(?:rocblas_)?function"?\s*:"#));
/// The line of the closing summary that names the first case of a group of failures.
static FIRST_OF_GROUP: LazyLock<Regex> = LazyLock::new(|| pattern(r" in \d+ cases?; the first is (.+)$"));
/// The line of the closing summary that lists the earlier cases which a failure needs.
static PREDECESSORS: LazyLock<Regex> = LazyLock::new(|| pattern(r", recurs: after_predecessor \((.+)\)$"));
/// A line that only a suite has.
static INCLUDE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^include *: *\S+\.yaml"));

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
    pub fn read(&mut self, file: &str, mut text: impl BufRead) -> Result<(), LogError> {
        let first_mention = self.mentions.len();
        let mut scan = Scan::default();
        let mut bytes = Vec::new();
        let mut number = 0;
        let mut continued = String::new();
        while (&mut text).take(MAX_LINE_LENGTH).read_until(b'\n', &mut bytes)? > 0 {
            number += 1;
            let is_cut = !bytes.ends_with(b"\n") && text.skip_until(b'\n')? > 0;
            let plain = COLOUR
                .replace_all(&String::from_utf8_lossy(&bytes), "")
                .replace('\u{a0}', " ");
            bytes.clear();
            let line = std::mem::take(&mut continued) + plain.trim_end();
            let located = || LogLine::new(format!("{file}:{number}"), &line);
            if is_cut {
                self.unusable.add(&located(), &UnusableReason::Malformed);
            } else if let Some(start) = line.strip_suffix('\\')
                && BENCH.is_match(&line)
                && line.len() < MAX_CONTINUED_LENGTH
            {
                continued = format!("{start} ");
            } else {
                scan.read_line(self, &located, &line)?;
            }
        }
        if !continued.is_empty() {
            self.unusable.add(
                &LogLine::new(format!("{file}:{number}"), &continued),
                &UnusableReason::Malformed,
            );
        }
        imply_atomics(&mut self.mentions[first_mention..]);
        scan.finish(self)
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
        let record = RECORD.find(text).map(|found| &text[found.start()..]);
        if let Some(tagged) = TAG.captures(text) {
            self.is_console = true;
            self.summarised = None;
            if let Some(name) = TAGGED_NAME.captures(&tagged[2]) {
                self.read_tagged(log, line, &tagged[1], &name[1], record.unwrap_or_default())?;
            }
        }
        if let Some(bench) = BENCH.captures(text) {
            log.add_call(line(), bench::parse(&bench[1]))?;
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
        } else if let Some(banner) = BANNER.captures(text) {
            self.seed = banner[1].parse().ok();
        } else if let Some((_, command)) = text.split_once("rerun: ") {
            self.last_settings = Some(RunSettings::from_rerun_command(command));
        } else if let Some(first) = FIRST_OF_GROUP.captures(text) {
            self.summarised = Some(first[1].into());
        } else if let Some(earlier) = PREDECESSORS.captures(text) {
            self.add_sequence(log, line(), &earlier[1])?;
        } else if !self.is_console {
            self.read_listed(line, text, record)?;
        }
        Ok(())
    }

    /// Reads a line that may be a name or a record in a list.
    fn read_listed(&mut self, line: &dyn Fn() -> LogLine, text: &str, record: Option<&str>) -> Result<(), LogError> {
        if INCLUDE.is_match(text) {
            return Err(LogError::IsSuite);
        }
        if let Some(name) = self.names.read(text) {
            let call = record.and_then(|record| key_values::parse(record).ok());
            self.listed.add(Mention {
                line: line(),
                name: Some(name),
                call,
            })?;
        } else if let Some(record) = record {
            self.listed.add_call(line(), key_values::parse(record))?;
        }
        Ok(())
    }

    /// Reads a line with one of GoogleTest's tags and a case's name.
    fn read_tagged(
        &mut self,
        log: &mut Log,
        line: &dyn Fn() -> LogLine,
        tag: &str,
        name: &str,
        record: &str,
    ) -> Result<(), LogError> {
        // The case's own output may follow the name on its line.
        let first_word = name.split(' ').next().unwrap_or(name);
        if tag == "RUN" {
            self.running.insert(first_word.into(), line());
            return Ok(());
        }
        self.running.remove(first_word);
        if tag != "FAILED" {
            return Ok(());
        }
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

    /// Adds to `log` what is known only at the end of the file.
    fn finish(self, log: &mut Log) -> Result<(), LogError> {
        // A case that started and never ended has crashed or hung.
        for (name, line) in self.running {
            let failed = FailedCase {
                name: &name,
                seed: self.seed,
                ..FailedCase::default()
            };
            log.add_failure(line, failed, Vec::new())?;
        }
        if self.is_console {
            log.is_console = true;
            log.green_files += usize::from(self.endings.are_green());
            return Ok(());
        }
        log.unusable.append(self.listed.unusable);
        for mention in self.listed.mentions {
            log.add(mention)?;
        }
        Ok(())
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
