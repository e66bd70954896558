//! GoogleTest's console lines, a closing summary, and on a terminal a progress bar.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use regex::{Captures, Regex};
use rustc_hash::FxHashSet;

use super::event::{CaseEvent, CaseId, Event, FaultKind, RunInfo, is_known_bug, routine_of};
use super::failure_text::{attribution, failure_text, quoted};
use super::markup::inert;
use super::run_summary::{BugTotals, Digest, Fault, NO_GPU, RoutineTotals};
use super::tally::Exit;
use super::{Sink, counted};
use crate::cases::shard::Shard;
use crate::device::backend::BackendKind;
use crate::os::INTERRUPTED;
use crate::verdict::{Cause, Failure, Outcome, Timings};

const QUIET_PERIOD: Duration = Duration::from_secs(30);
const MAX_BUFFERED: usize = 1 << 16;
const MAX_LISTED: usize = 20;

#[derive(Clone, Copy)]
pub struct Style {
    pub shows_passes: bool,
    pub shows_times: bool,
    pub is_coloured: bool,
    pub shows_timings: bool,
    /// It reports an earlier run, whose verdict is not this command's exit status.
    pub is_replay: bool,
}

impl Style {
    pub const BRIEF: Self = Self {
        shows_passes: false,
        shows_times: true,
        is_coloured: false,
        shows_timings: false,
        is_replay: false,
    };
}

#[derive(Clone, Copy)]
enum Colour {
    Red = 31,
    Green = 32,
    Yellow = 33,
}

pub struct Console {
    style: Style,
    digest: Digest,
    text: String,
    bar: Option<ProgressBar>,
    last_line: Instant,
    /// The closing list: each failure's name and parameters.
    failed: Vec<String>,
    /// The failures that have been printed in full.
    shown: FxHashSet<CaseId>,
    /// Each routine and cause so far.
    faults: FxHashSet<(String, Cause)>,
    passing_known_bugs: Vec<String>,
}

/// A driver in ROCm's CI turns a run red if any line holds "error" or "fail".
pub fn masked(text: &str) -> Cow<'_, str> {
    static WORDS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("(?i)(e)r(ror)|(f)a(il)").expect("the pattern is valid"));
    let mut text = Cow::Borrowed(text);
    // Twice where matches overlap, as in "errorror".
    while WORDS.is_match(&text) {
        text = WORDS
            .replace_all(&text, |word: &Captures| word.extract::<2>().1.join("*"))
            .into_owned()
            .into();
    }
    text
}

impl Console {
    pub fn new(style: Style) -> Self {
        let (digest, text, failed, shown, faults, passing_known_bugs) = Default::default();
        Self {
            style,
            digest,
            text,
            bar: None,
            last_line: Instant::now(),
            failed,
            shown,
            faults,
            passing_known_bugs,
        }
    }

    /// A line that a green run may print. What follows a line break in it is set off.
    fn line(&mut self, text: &str) {
        let text = masked(text.trim_end());
        for (place, row) in text.split(['\n', '\r']).filter(|row| !row.is_empty()).enumerate() {
            let is_set_off = place == 0 || row.starts_with([' ', '|']);
            self.text.extend([if is_set_off { "" } else { "| " }, row, "\n"]);
        }
    }

    fn tagged(&mut self, colour: Colour, tag: &str, text: &str) {
        let mut text = if let Colour::Red = colour {
            text.into()
        } else {
            masked(text)
        };
        if text.contains(char::is_control) {
            text = text.replace(char::is_control, " ").into();
        }
        let _ = match self.style.is_coloured {
            true => writeln!(self.text, "\x1b[0;{}m[{tag}] \x1b[m{text}", colour as u8),
            false => writeln!(self.text, "[{tag}] {text}"),
        };
    }

    fn banner(&mut self) {
        let run = self.digest.run.clone();
        self.line(&format!("{} on {}", run.program, run.host));
        match run.backend {
            Some(BackendKind::Host) => self.line(&format!("Backend: host; {NO_GPU}")),
            Some(backend @ (BackendKind::Hip | BackendKind::Cuda)) => self.line(&format!("Backend: {backend}")),
            None => {}
        }
        for device in run.devices.iter().filter(|_| !run.is_on_host()) {
            let memory = device.memory as f64 / f64::from(1 << 30);
            self.line(&format!(
                "Device: {} ({}), {memory:.1} GiB, driver {}",
                device.name, device.architecture, device.driver
            ));
        }
        for (library, path) in run
            .libraries
            .iter()
            .filter_map(|library| Some((library, library.path.as_ref()?)))
        {
            self.line(&format!(
                "Library: {} {} from {}",
                library.name,
                library.version,
                path.display()
            ));
        }
        self.line(&format!("Suites: {}; seed {}", run.suites, run.seed));
        if run.filter != "*" {
            self.line(&format!("Note: Google Test filter = {}", run.filter));
        }
        if run.shard != Shard::WHOLE {
            self.line(&format!(
                "Note: This is test shard {} of {}.",
                run.shard.index + 1,
                run.shard.total
            ));
        }
        if let Some(seed) = run.shuffle_seed {
            self.line(&format!("Note: Randomizing tests' orders with a seed of {seed} ."));
        }
        let (extent, template) = match run.is_open_ended {
            true => (
                format!("tests from {}", counted(run.test_suites, "test suite")),
                "{pos} cases",
            ),
            false => (extent(run.selected, &run), "{bar:30} {pos}/{len}"),
        };
        self.tagged(Colour::Green, "==========", &format!("Running {extent}."));
        if io::stderr().is_terminal() && io::stdout().is_terminal() {
            let style = ProgressStyle::with_template(&format!("{template} {{elapsed}} {{wide_msg}}"));
            self.bar = style
                .ok()
                .map(|style| ProgressBar::new(run.selected as u64).with_style(style));
        }
    }

    fn timed(&self, case: &CaseEvent) -> String {
        if self.style.shows_times {
            format!("{} ({} ms)", case.name, case.verdict.micros.total() / 1000)
        } else {
            case.name.clone()
        }
    }

    fn case(&mut self, case: &CaseEvent) {
        let reason = match &case.verdict.outcome {
            Outcome::Failed(failure) => return self.settled(case, failure),
            Outcome::NotRun { .. } => return,
            Outcome::Skipped { reason } => Some(reason),
            Outcome::Passed => None,
        };
        self.bar.iter().for_each(|bar| bar.inc(1));
        if reason.is_none() && is_known_bug(&case.name) {
            self.passing_known_bugs.push(case.name.clone());
        }
        if self.style.shows_passes {
            self.tagged(Colour::Green, " RUN      ", &case.name);
        }
        if !case.verdict.output.is_empty() {
            self.line(&quoted(&case.verdict.output));
        }
        if let Some(speed) = case.verdict.speed {
            self.tagged(Colour::Green, "  BENCH   ", &format!("{}: {speed}", case.name));
        }
        if self.style.shows_passes {
            reason.into_iter().for_each(|reason| self.line(reason));
            self.tagged(
                Colour::Green,
                if reason.is_some() { "  SKIPPED " } else { "       OK " },
                &self.timed(case),
            );
        }
    }

    fn attempt(&mut self, case: &CaseEvent) {
        self.bar.iter().for_each(|bar| bar.inc(1));
        self.faults.extend(
            case.verdict
                .failure()
                .map(|failure| (routine_of(&case.name).into(), failure.cause)),
        );
        // A run that forgives it must not print the word, so it waits for its reruns.
        if let Some(failure) = case
            .verdict
            .failure()
            .filter(|_| !self.digest.run.allow_flaky && case.tolerated.is_none())
        {
            self.shown.insert(case.id());
            self.show_failure(case, failure);
        }
    }

    fn settled(&mut self, case: &CaseEvent, failure: &Failure) {
        if self.digest.run.forgives(case) {
            return;
        }
        if !self.shown.remove(&case.id()) {
            self.show_failure(case, failure);
        }
        self.failed
            .push(format!("{}, where GetParam() = {}", case.name, failure.parameters));
    }

    fn show_failure(&mut self, case: &CaseEvent, failure: &Failure) {
        self.tagged(Colour::Green, " RUN      ", &case.name);
        case.runner
            .iter()
            .for_each(|runner| _ = writeln!(self.text, "runner: {}", runner.replace(char::is_control, " ")));
        let _ = writeln!(self.text, "{}", failure_text(failure, &case.verdict.output));
        self.tagged(
            Colour::Red,
            "  FAILED  ",
            &format!("{}, where GetParam() = {}", self.timed(case), failure.parameters),
        );
    }

    fn close(&mut self) {
        self.bar.take().iter().for_each(ProgressBar::finish_and_clear);
        let digest = std::mem::take(&mut self.digest);
        let summary = digest.summary;
        if self.style.shows_timings {
            self.timings(&digest);
        }
        let ran = extent(summary.passed + summary.failed + summary.skipped, &digest.run);
        self.tagged(
            Colour::Green,
            "==========",
            &format!("{ran} ran. ({:.0} ms total)", summary.seconds * 1000.0),
        );
        self.tagged(
            Colour::Green,
            "  PASSED  ",
            &format!("{}.", counted(summary.passed, "test")),
        );
        self.passes_without_values(&digest);
        for (tag, total, reasons) in [
            ("  SKIPPED ", summary.skipped, &digest.skips),
            (" NOT RUN  ", summary.not_run, &digest.not_run),
        ] {
            if total > 0 {
                self.tagged(
                    Colour::Yellow,
                    tag,
                    &format!(
                        "{}{}",
                        counted(total, "test"),
                        if reasons.is_empty() { "." } else { ", by reason:" }
                    ),
                );
                let is_of_a_bug = |reason: &String| digest.known_bugs.values().any(|bug| bug.reason == *reason);
                for (reason, count) in reasons.iter().filter(|(reason, _)| !is_of_a_bug(reason)) {
                    self.line(&format!("{count:>12} {reason}"));
                }
                let of_bugs: usize = reasons
                    .iter()
                    .filter(|(reason, _)| is_of_a_bug(reason))
                    .map(|(_, count)| count)
                    .sum();
                if of_bugs > 0 {
                    self.line(&format!("{of_bugs:>12} known bugs of the library, listed below"));
                }
            }
        }
        self.known_bugs(&digest);
        let passing = std::mem::take(&mut self.passing_known_bugs);
        if !passing.is_empty() {
            self.line(&format!("Note: {} passed here:", counted(passing.len(), "known bug")));
            passing
                .iter()
                .take(MAX_LISTED)
                .for_each(|name| self.line(&format!("  {name}")));
            (passing.len() > MAX_LISTED).then(|| self.line("  and more, which the journal lists"));
        }
        if !digest.flaky.is_empty() {
            self.tagged(
                Colour::Yellow,
                "  FLAKY   ",
                &format!(
                    "{}, intermittent and allowed by --allow-flaky:",
                    counted(digest.flaky.len(), "test")
                ),
            );
            digest
                .flaky
                .iter()
                .for_each(|name| self.tagged(Colour::Yellow, "  FLAKY   ", name));
        }
        if !digest.tolerated.is_empty() {
            let tests = counted(digest.tolerated.values().sum(), "test");
            self.tagged(
                Colour::Yellow,
                "TOLERATED ",
                &format!("{tests} went wrong, as exclusions allow:"),
            );
            digest
                .tolerated
                .iter()
                .for_each(|(reason, count)| self.line(&format!("{count:>12} {reason}")));
        }
        if !self.failed.is_empty() {
            self.list_failures(&digest);
        }
        for (place, table) in &digest.by_matrix {
            self.line(&format!("Cases on {}:", digest.run.given_matrices[*place]));
            table.lines().iter().for_each(|line| self.line(line));
        }
        self.verdict(&digest);
    }

    fn passes_without_values(&mut self, digest: &Digest) {
        if let Some(text) = digest.summary.passed_without_values.describe() {
            self.line(&format!("{:>12} {text}", digest.summary.passed_without_values.total()));
        }
        for (routine, passes) in digest.routines_without_values() {
            self.line(&format!(
                "Note: {routine} passed {} here, but compared no value in any",
                counted(passes, "case")
            ));
        }
    }

    /// Lists the bugs that cases were skipped for. A bug excuses a case only if its example has shown it too.
    fn known_bugs(&mut self, digest: &Digest) {
        let library = &digest.run.library;
        self.bug_counts(
            digest,
            "KNOWN BUGS",
            |bug| bug.excused,
            |bugs| format!("{bugs} still present in {library}:"),
        );
        self.bug_counts(
            digest,
            "UNCHECKED ",
            |bug| bug.unchecked,
            |bugs| {
                format!(
                    "{} of those, since {bugs} may give any wrong value:",
                    counted(digest.summary.unchecked, "test")
                )
            },
        );
        self.bug_counts(
            digest,
            "KNOWN BUGS",
            |bug| bug.withheld,
            |bugs| format!("{bugs} may take the device down, so these cases were not run without --known-bugs run:"),
        );
    }

    fn bug_counts(
        &mut self,
        digest: &Digest,
        tag: &str,
        count: fn(&BugTotals) -> usize,
        heading: impl Fn(String) -> String,
    ) {
        let bugs: Vec<_> = digest.known_bugs.iter().filter(|(_, bug)| count(bug) > 0).collect();
        if !bugs.is_empty() {
            self.tagged(Colour::Yellow, tag, &heading(counted(bugs.len(), "known bug")));
        }
        for (id, bug) in bugs {
            self.line(&format!(
                "{:>12} {}",
                count(bug),
                bug.reason.strip_prefix("known bug ").unwrap_or(id)
            ));
        }
    }

    fn timings(&mut self, digest: &Digest) {
        let (mut rows, mut all) = (digest.by_time(), RoutineTotals::default());
        for (_, totals) in &rows {
            all.cases += totals.cases;
            all.micros.add(&totals.micros);
        }
        rows.push(("all", all));
        self.line(&format!(
            "{:36}{:>9}{}",
            "Seconds, summed over threads",
            "cases",
            Timings::PHASES.map(|phase| format!("{phase:>11}")).concat()
        ));
        for (routine, totals) in rows {
            self.line(&format!(
                "{routine:36}{:9}{}",
                totals.cases,
                totals
                    .micros
                    .seconds()
                    .map(|seconds| format!("{seconds:11.3}"))
                    .concat()
            ));
        }
    }

    fn list_failures(&mut self, digest: &Digest) {
        let failed = std::mem::take(&mut self.failed);
        self.tagged(
            Colour::Red,
            "  FAILED  ",
            &format!("{}, listed below:", counted(failed.len(), "test")),
        );
        failed
            .iter()
            .for_each(|line| self.tagged(Colour::Red, "  FAILED  ", line));
        let _ = writeln!(
            self.text,
            "\n{:2} FAILED {}\n",
            failed.len(),
            if failed.len() == 1 { "TEST" } else { "TESTS" }
        );
        let _ = writeln!(self.text, "By routine and cause, first fault first:");
        for group in &digest.groups {
            let Some((case, failure)) = group.failures().next() else {
                continue;
            };
            let _ = writeln!(
                self.text,
                "  {}: {} in {}; the first is {}",
                group.routine,
                group.cause,
                counted(group.count, "case"),
                case.name
            );
            let extent = digest.extent_of(group).replace(char::is_control, " ");
            let _ = writeln!(
                self.text,
                "    {extent}\n    {}\n    {}",
                attribution(failure),
                failure.rerun
            );
        }
    }

    fn verdict(&mut self, digest: &Digest) {
        let run = &digest.run;
        self.line(&format!(
            "{}{}{}",
            run.program,
            if run.library.is_empty() { "" } else { "; " },
            run.library
        ));
        self.line(&format!("Command: {}", run.command));
        let is_written = digest.faults.iter().all(|fault| fault.kind != FaultKind::Output);
        let verdict = match self.style.is_replay && is_written {
            true => digest.verdict_with(&format!("in that run; reported (exit {})", Exit::Passed as u8)),
            false => digest.verdict(),
        };
        let _ = writeln!(self.text, "Verdict: {verdict}");
        self.flush();
        for Fault { kind, message } in &digest.faults {
            let needs_pointer = *kind == FaultKind::Machine && run.backend.is_none();
            let pointer = if needs_pointer {
                "\nTo test the built-in CPU library instead, use --backend host."
            } else {
                ""
            };
            let _ = writeln!(io::stderr(), "error: {}{pointer}", inert(message));
        }
    }
}

fn extent(tests: usize, run: &RunInfo) -> String {
    format!(
        "{} from {}",
        counted(tests, "test"),
        counted(run.test_suites, "test suite")
    )
}

impl Sink for Console {
    fn event(&mut self, event: &Event) {
        self.digest.event(event);
        match event {
            Event::Run(_) => self.banner(),
            Event::Note { text } => self.line(&format!("Note: {text}")),
            Event::Attempt(case) => self.attempt(case),
            Event::Case(case) => self.case(case),
            Event::Summary(_) => self.close(),
            Event::Fault { .. } | Event::Unknown => {}
        }
    }

    fn is_full(&self) -> bool {
        self.text.len() > MAX_BUFFERED
    }

    fn flush(&mut self) {
        if self.text.is_empty() {
            return;
        }
        let write = || {
            io::stdout()
                .write_all(inert(&self.text).as_bytes())
                .and_then(|()| io::stdout().flush())
        };
        if self.bar.as_ref().map_or_else(write, |bar| bar.suspend(write)).is_err() {
            // Nobody is reading, so the run ends as it would on SIGPIPE, but with its reports whole.
            INTERRUPTED.store(true, Relaxed);
        }
        self.text.clear();
        self.last_line = Instant::now();
    }

    fn progress(&mut self, running: &str) {
        let (routines, faults) = (
            counted(self.digest.routines.len(), "routine"),
            counted(self.faults.len(), "fault"),
        );
        let running = if self.digest.run.is_drawn {
            format!("{routines}, {faults}; {running}")
        } else {
            running.into()
        };
        match &self.bar {
            Some(bar) => bar.set_message(running),
            None if self.last_line.elapsed() >= QUIET_PERIOD => self.tagged(Colour::Green, " RUNNING  ", &running),
            None => {}
        }
    }
}
