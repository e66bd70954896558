//! Finds the lines of a log that are about cases or calls, whatever a CI engine has put before them.

use std::collections::BTreeMap;
use std::io::{BufRead, Read};
use std::sync::LazyLock;

use regex::Regex;

use super::call::{Call, Notation};
use super::ending::Endings;
use super::names::NameList;
use super::symbols::is_housekeeping;
use super::{Failed, Line, Log, LogError, Mention, Problem, RunSettings, bench, pairs, pattern, trace};

const MAX_LINE: u64 = 1 << 20;

static COLOUR: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:\x1b|\^\[|␛)\[[0-9;?]*[A-Za-z]"));
static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[ *(RUN|OK|FAILED|SKIPPED|={10}) *\] +(.*)"));
static TAGGED_NAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^([^\s,]+[./][^\s,].*?)(?: \(\d+ ms\))?(?:, where .*|,)?\s*$"));
static BANNER: LazyLock<Regex> = LazyLock::new(|| pattern(r"Suites: .*; seed (\d+)\s*$"));
/// The log of a rotation has no space before its `-f`.
static BENCH: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?:rocblas-bench(?:\.exe)?["']?|ROCBLAS_API_BENCH)(\s+[-\\].*|-f .*)"#));
/// A few functions are traced without their prefix.
static TRACE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(rocblas_\w+|\bnrm2_\w*ex\w*|\b[sdcz]{1,2}scal_batched(?:_64)?),([^\s,]\S*)"));
static RECORD: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\{[^{]*\b(?:rocblas_)?function"?\s*:"#));
static FIRST_OF_GROUP: LazyLock<Regex> = LazyLock::new(|| pattern(r" in \d+ cases?; the first is (.+)$"));
static PREDECESSORS: LazyLock<Regex> = LazyLock::new(|| pattern(r", recurs: after_predecessor \((.+)\)$"));
static INCLUDE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^include *: *\S+\.yaml"));

/// What a console log has said of one failure.
#[derive(Default)]
struct SeenFailure {
    record: String,
    settings: Option<RunSettings>,
}

/// The state of one file.
#[derive(Default)]
struct Scan {
    /// It has GoogleTest's tags. A name or a record that stands alone in it is then no failure.
    is_console: bool,
    listed: Log,
    names: NameList,
    /// By name, the cases that have started and not ended.
    running: BTreeMap<String, Line>,
    /// The failures so far, by name. Each is printed twice, and only the first time after its rerun command.
    failures: BTreeMap<String, SeenFailure>,
    /// The settings in a rerun command whose failure has not been named yet.
    last_settings: Option<RunSettings>,
    /// The failure that the closing summary is describing.
    summarised: Option<String>,
    endings: Endings,
    seed: Option<u64>,
    math_mode: Option<String>,
}

impl Log {
    /// Adds what `text` holds. It need not be UTF-8 throughout.
    pub fn read(&mut self, file: &str, mut text: impl BufRead) -> Result<(), LogError> {
        let (mut scan, mut bytes, mut number, first) = (Scan::default(), Vec::new(), 0, self.mentions.len());
        let mut continued = String::new();
        while (&mut text).take(MAX_LINE).read_until(b'\n', &mut bytes)? > 0 {
            number += 1;
            let is_cut = !bytes.ends_with(b"\n") && text.skip_until(b'\n')? > 0;
            let plain = COLOUR
                .replace_all(&String::from_utf8_lossy(&bytes), "")
                .replace('\u{a0}', " ");
            bytes.clear();
            let line = std::mem::take(&mut continued) + plain.trim_end();
            match line.strip_suffix('\\') {
                _ if is_cut => self
                    .unusable
                    .add(&Line::new(format!("{file}:{number}"), &line), &Problem::Malformed),
                Some(start) if BENCH.is_match(&line) && line.len() < 4096 => continued = format!("{start} "),
                _ => scan.line(self, &|| Line::new(format!("{file}:{number}"), &line), &line)?,
            }
        }
        if !continued.is_empty() {
            self.unusable
                .add(&Line::new(format!("{file}:{number}"), &continued), &Problem::Malformed);
        }
        imply_atomics(&mut self.mentions[first..]);
        for (name, line) in std::mem::take(&mut scan.running) {
            self.add_failure(
                line,
                Failed {
                    name: &name,
                    seed: scan.seed,
                    ..Failed::default()
                },
                Vec::new(),
            )?;
        }
        if scan.is_console {
            self.is_console = true;
            self.green_files += usize::from(scan.endings.are_green());
            return Ok(());
        }
        self.unusable.append(scan.listed.unusable);
        scan.listed
            .mentions
            .into_iter()
            .try_for_each(|mention| self.add(mention).map(drop))
    }
}

impl Scan {
    fn line(&mut self, log: &mut Log, line: &dyn Fn() -> Line, text: &str) -> Result<(), LogError> {
        let add = |log: &mut Log, call: Result<Call, Problem>| match call {
            Ok(call) => log
                .add(Mention {
                    line: line(),
                    name: None,
                    call: Some(call),
                })
                .map(drop),
            Err(problem) => {
                log.unusable.add(&line(), &problem);
                Ok(())
            }
        };
        self.endings.read(text);
        let record = RECORD.find(text).map(|found| &text[found.start()..]);
        if let Some(tagged) = TAG.captures(text) {
            self.is_console = true;
            self.summarised = None;
            if let Some(name) = TAGGED_NAME.captures(&tagged[2]) {
                self.tagged(log, line, &tagged[1], &name[1], record.unwrap_or_default())?;
            }
        }
        if let Some(bench) = BENCH.captures(text) {
            add(log, bench::parse(&bench[1]))?;
        } else if let Some(record) = record.filter(|record| record.contains("rocblas_function")) {
            add(log, pairs::parse(record))?;
        } else if TRACE.is_match(text) {
            for traced in TRACE.captures_iter(text) {
                self.traced(&traced[1], &traced[2])
                    .into_iter()
                    .try_for_each(|call| add(log, call))?;
            }
        } else if let Some(banner) = BANNER.captures(text) {
            self.seed = banner[1].parse().ok();
        } else if let Some((_, command)) = text.split_once("rerun: ") {
            self.last_settings = Some(RunSettings::of_rerun(command));
        } else if let Some(first) = FIRST_OF_GROUP.captures(text) {
            self.summarised = Some(first[1].into());
        } else if let Some(earlier) = PREDECESSORS.captures(text) {
            self.add_sequence(log, line(), &earlier[1])?;
        } else if self.is_console {
        } else if INCLUDE.is_match(text) {
            return Err(LogError::IsSuite);
        } else if let Some(name) = self.names.read(text) {
            let call = record.and_then(|record| pairs::parse(record).ok());
            self.listed.add(Mention {
                line: line(),
                name: Some(name),
                call,
            })?;
        } else if let Some(record) = record {
            add(&mut self.listed, pairs::parse(record))?;
        }
        Ok(())
    }

    fn tagged(
        &mut self,
        log: &mut Log,
        line: &dyn Fn() -> Line,
        tag: &str,
        name: &str,
        record: &str,
    ) -> Result<(), LogError> {
        // Output of the case's own may follow the name on its line.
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
        log.add_failure(
            line(),
            Failed {
                name,
                record,
                seed: self.seed,
                settings: seen.settings.clone(),
            },
            Vec::new(),
        )
    }

    /// Records that the failure which the summary is describing needs `predecessors`, as the summary lists them.
    fn add_sequence(&self, log: &mut Log, line: Line, predecessors: &str) -> Result<(), LogError> {
        let Some((name, seen)) = self
            .summarised
            .as_ref()
            .and_then(|name| self.failures.get_key_value(name))
        else {
            return Ok(());
        };
        let failed = Failed {
            name,
            record: &seen.record,
            seed: self.seed,
            settings: seen.settings.clone(),
        };
        let predecessors = predecessors.split(", then ").map(|name| {
            // A console log has the record only of a case that failed.
            let record = self.failures.get(name).map_or("", |seen| &seen.record);
            Failed {
                name,
                record,
                ..failed.clone()
            }
        });
        log.add_failure(line, failed.clone(), predecessors.collect())
    }

    /// A trace does not say whose handle a call has, so a mode lasts until any handle is destroyed.
    fn traced(&mut self, function: &str, arguments: &str) -> Option<Result<Call, Problem>> {
        match function {
            "rocblas_set_math_mode" => self.math_mode = arguments.split(',').next().map(String::from),
            "rocblas_destroy_handle" => self.math_mode = None,
            _ => {}
        }
        let with_mode = |mut call: Call| {
            self.math_mode
                .iter()
                .for_each(|mode| call.set_logged("math_mode", mode));
            call
        };
        (!is_housekeeping(function)).then(|| trace::parse(function, arguments).map(with_mode))
    }
}

/// A bench log names only the mode that is not its version's default. If it has one, its other lines have the other.
fn imply_atomics(mentions: &mut [Mention]) {
    let calls = mentions.iter_mut().filter_map(|mention| mention.call.as_mut());
    let mut calls = Vec::from_iter(calls.filter(|call| call.notation == Notation::Bench));
    let names = |mode| calls.iter().any(|call| call.get("atomics_mode") == Some(mode));
    let implied = match (names("atomics_allowed"), names("atomics_not_allowed")) {
        (true, false) => "atomics_not_allowed",
        (false, true) => "atomics_allowed",
        _ => return,
    };
    calls
        .iter_mut()
        .for_each(|call| call.set_if_absent("atomics_mode", implied));
}
