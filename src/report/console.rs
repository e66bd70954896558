//! GoogleTest's console lines, a closing summary, and on a terminal a progress bar.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use regex::{Captures, Regex};
use rustc_hash::{FxHashMap, FxHashSet};

use super::event::{CaseEvent, Event, FaultKind, RunInfo, is_known_bug, routine_of};
use super::tally::{Exit, Summary};
use super::{Sink, counted};
use crate::device::backend::BackendKind;
use crate::select::shard::Shard;
use crate::verdict::{Cause, Failure, Outcome, Recurrence};

const QUIET_PERIOD: Duration = Duration::from_secs(30);
const MAX_BUFFERED: usize = 1 << 16;
const MAX_LISTED: usize = 20;
const NO_GPU: &str = "no GPU was tested: this is the built-in CPU library (--backend host)";

#[derive(Clone, Copy)]
pub struct Style {
    pub shows_passes: bool,
    pub shows_times: bool,
    pub is_coloured: bool,
}

#[derive(Clone, Copy)]
enum Colour {
    Red = 31,
    Green = 32,
    Yellow = 33,
}

pub struct Console {
    style: Style,
    run: RunInfo,
    text: String,
    bar: Option<ProgressBar>,
    last_line: Instant,
    /// In the order in which they happened.
    failures: Vec<CaseEvent>,
    places: FxHashMap<(usize, u32), usize>,
    /// The failures that have been printed in full.
    shown: FxHashSet<(usize, u32)>,
    skips: BTreeMap<String, usize>,
    not_run: BTreeMap<String, usize>,
    passing_known_bugs: Vec<String>,
    faults: Vec<(FaultKind, String)>,
}

/// A driver in ROCm's CI turns a run red if any line holds "error" or "fail".
pub fn masked(text: &str) -> Cow<'_, str> {
    static WORDS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("(?i)(e)r(ror)|(f)a(il)").expect("the pattern is valid"));
    let mut text = Cow::Borrowed(text);
    // Twice where matches overlap, as in "errorror".
    while WORDS.is_match(&text) {
        text = WORDS.replace_all(&text, |word: &Captures| word.extract::<2>().1.join("*")).into_owned().into();
    }
    text
}

impl Console {
    pub fn new(style: Style) -> Self {
        let (run, text, failures, places, shown, skips, not_run, passing_known_bugs, faults) = Default::default();
        Self {
            style,
            run,
            text,
            bar: None,
            last_line: Instant::now(),
            failures,
            places,
            shown,
            skips,
            not_run,
            passing_known_bugs,
            faults,
        }
    }

    /// A line that a green run may print.
    fn line(&mut self, text: &str) {
        self.text.extend([&*masked(text.trim_end()), "\n"]);
    }

    fn tagged(&mut self, colour: Colour, tag: &str, text: &str) {
        let text = if let Colour::Red = colour { text.into() } else { masked(text) };
        let _ = match self.style.is_coloured {
            true => writeln!(self.text, "\x1b[0;{}m[{tag}] \x1b[m{text}", colour as u8),
            false => writeln!(self.text, "[{tag}] {text}"),
        };
    }

    fn banner(&mut self) {
        let run = self.run.clone();
        self.line(&format!("{} on {}", run.program, run.host));
        match run.backend {
            Some(BackendKind::Host) => self.line(&format!("Backend: host; {NO_GPU}")),
            Some(backend) => self.line(&format!("Backend: {backend}")),
            None => {}
        }
        for device in run.devices.iter().filter(|_| run.backend != Some(BackendKind::Host)) {
            let memory = device.memory as f64 / f64::from(1 << 30);
            self.line(&format!(
                "Device: {} ({}), {memory:.1} GiB, driver {}",
                device.name, device.architecture, device.driver
            ));
        }
        for (library, path) in run.libraries.iter().filter_map(|library| Some((library, library.path.as_ref()?))) {
            self.line(&format!("Library: {} {} from {}", library.name, library.version, path.display()));
        }
        self.line(&format!("Suites: {}; seed {}", run.suites, run.seed));
        if run.filter != "*" {
            self.line(&format!("Note: Google Test filter = {}", run.filter));
        }
        if run.shard != Shard::WHOLE {
            self.line(&format!("Note: This is test shard {} of {}.", run.shard.index + 1, run.shard.total));
        }
        if let Some(seed) = run.shuffle_seed {
            self.line(&format!("Note: Randomizing tests' orders with a seed of {seed} ."));
        }
        self.tagged(Colour::Green, "==========", &format!("Running {}.", self.extent(run.selected)));
        if io::stderr().is_terminal() && io::stdout().is_terminal() {
            let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {elapsed} {wide_msg}");
            self.bar = style.ok().map(|style| ProgressBar::new(run.selected as u64).with_style(style));
        }
    }

    fn extent(&self, tests: usize) -> String {
        format!("{} from {}", counted(tests, "test"), counted(self.run.test_suites, "test suite"))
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
            Outcome::NotRun { reason } => return *self.not_run.entry(reason.clone()).or_default() += 1,
            Outcome::Skipped { reason } => Some(reason),
            Outcome::Passed => None,
        };
        self.bar.iter().for_each(|bar| bar.inc(1));
        match reason {
            Some(reason) => *self.skips.entry(reason.clone()).or_default() += 1,
            None if is_known_bug(&case.name) => self.passing_known_bugs.push(case.name.clone()),
            None => {}
        }
        if self.style.shows_passes {
            self.tagged(Colour::Green, " RUN      ", &case.name);
        }
        if !case.verdict.output.is_empty() {
            self.line(&case.verdict.output);
        }
        if self.style.shows_passes {
            reason.into_iter().for_each(|reason| self.line(reason));
            self.tagged(Colour::Green, if reason.is_some() { "  SKIPPED " } else { "       OK " }, &self.timed(case));
        }
    }

    fn attempt(&mut self, case: &CaseEvent) {
        self.bar.iter().for_each(|bar| bar.inc(1));
        self.remember(case);
        // A run that forgives it must not print the word, so it waits for its reruns.
        if let Some(failure) = case.verdict.failure().filter(|_| !self.run.allow_flaky) {
            self.show_failure(case, failure);
        }
    }

    fn settled(&mut self, case: &CaseEvent, failure: &Failure) {
        if !self.shown.contains(&(case.index, case.repeat)) && !self.run.forgives(case) {
            self.show_failure(case, failure);
        }
        self.remember(case);
    }

    fn remember(&mut self, case: &CaseEvent) {
        match *self.places.entry((case.index, case.repeat)).or_insert(self.failures.len()) {
            place if place < self.failures.len() => self.failures[place] = case.clone(),
            _ => self.failures.push(case.clone()),
        }
    }

    fn show_failure(&mut self, case: &CaseEvent, failure: &Failure) {
        self.shown.insert((case.index, case.repeat));
        self.tagged(Colour::Green, " RUN      ", &case.name);
        let _ = writeln!(self.text, "{}", failure_text(failure, &case.verdict.output));
        self.tagged(
            Colour::Red,
            "  FAILED  ",
            &format!("{}, where GetParam() = {}", self.timed(case), failure.parameters),
        );
    }

    fn close(&mut self, summary: &Summary) {
        self.bar.take().iter().for_each(ProgressBar::finish_and_clear);
        let ran = self.extent(summary.passed + summary.failed + summary.skipped);
        self.tagged(Colour::Green, "==========", &format!("{ran} ran. ({:.0} ms total)", summary.seconds * 1000.0));
        self.tagged(Colour::Green, "  PASSED  ", &format!("{}.", counted(summary.passed, "test")));
        for (tag, total, reasons) in
            [("  SKIPPED ", summary.skipped, self.skips.clone()), (" NOT RUN  ", summary.not_run, self.not_run.clone())]
        {
            if total > 0 {
                self.tagged(Colour::Yellow, tag, &format!("{}, by reason:", counted(total, "test")));
                reasons.iter().for_each(|(reason, count)| self.line(&format!("{count:>12} {reason}")));
            }
        }
        let passing = std::mem::take(&mut self.passing_known_bugs);
        if !passing.is_empty() {
            self.line(&format!("Note: {} passed here:", counted(passing.len(), "known bug")));
            passing.iter().take(MAX_LISTED).for_each(|name| self.line(&format!("  {name}")));
            (passing.len() > MAX_LISTED).then(|| self.line("  and more, which the journal lists"));
        }
        let (flaky, failed): (Vec<_>, Vec<_>) =
            std::mem::take(&mut self.failures).into_iter().partition(|case| self.run.forgives(case));
        if !flaky.is_empty() {
            self.tagged(
                Colour::Yellow,
                "  FLAKY   ",
                &format!("{}, intermittent and allowed by --allow-flaky:", counted(flaky.len(), "test")),
            );
            flaky.iter().for_each(|case| self.tagged(Colour::Yellow, "  FLAKY   ", &case.name));
        }
        if !failed.is_empty() {
            self.list_failures(&failed);
        }
        self.verdict(summary);
    }

    fn list_failures(&mut self, failed: &[CaseEvent]) {
        self.tagged(Colour::Red, "  FAILED  ", &format!("{}, listed below:", counted(failed.len(), "test")));
        let mut groups: Vec<((&str, Cause), usize, &CaseEvent, &Failure)> = Vec::new();
        for (case, failure) in failed.iter().filter_map(|case| Some((case, case.verdict.failure()?))) {
            self.tagged(
                Colour::Red,
                "  FAILED  ",
                &format!("{}, where GetParam() = {}", case.name, failure.parameters),
            );
            let key = (routine_of(&case.name), failure.cause);
            match groups.iter_mut().find(|group| group.0 == key) {
                Some(group) => group.1 += 1,
                None => groups.push((key, 1, case, failure)),
            }
        }
        let _ =
            writeln!(self.text, "\n{:2} FAILED {}\n", failed.len(), if failed.len() == 1 { "TEST" } else { "TESTS" });
        let _ = writeln!(self.text, "By routine and cause, first fault first:");
        for ((routine, cause), count, case, failure) in groups {
            let _ =
                writeln!(self.text, "  {routine}: {cause} in {}; the first is {}", counted(count, "case"), case.name);
            let _ = writeln!(self.text, "    {}\n    {}", attribution(failure), failure.rerun);
        }
    }

    fn verdict(&mut self, summary: &Summary) {
        let run = self.run.clone();
        self.line(&format!("{}{}{}", run.program, if run.library.is_empty() { "" } else { "; " }, run.library));
        self.line(&format!("Command: {}", run.command));
        let verdict = match summary.exit {
            Exit::Passed if run.selected == 0 => "this shard has none of the selected cases",
            Exit::Passed => "passed",
            Exit::Failed => "FAILED",
            Exit::Usage => "an input file is at fault",
            Exit::Machine => "this machine is unusable",
            Exit::Incomplete if run.total == 0 => "nothing was checked: no case matches the selection",
            Exit::Incomplete if summary.skipped == run.selected => {
                "nothing was checked: every selected case was skipped"
            }
            Exit::Incomplete => "incomplete: not every selected case has exactly one verdict",
        };
        let caveat = if run.backend == Some(BackendKind::Host) { format!("; {NO_GPU}") } else { String::new() };
        let _ = writeln!(self.text, "Verdict: {verdict} (exit {}){caveat}", summary.exit as u8);
        self.flush();
        for (kind, message) in &self.faults {
            let needs_pointer = *kind == FaultKind::Machine && run.backend.is_none();
            let pointer =
                if needs_pointer { "\nTo test the built-in CPU library instead, use --backend host." } else { "" };
            let _ = writeln!(io::stderr(), "error: {message}{pointer}");
        }
    }
}

impl Sink for Console {
    fn event(&mut self, event: &Event) {
        match event {
            Event::Run(run) => {
                self.run = (**run).clone();
                self.banner();
            }
            Event::Note { text } => self.line(&format!("Note: {text}")),
            Event::Attempt(case) => self.attempt(case),
            Event::Case(case) => self.case(case),
            Event::Fault { kind, message } => self.faults.push((*kind, message.clone())),
            Event::Summary(summary) => self.close(summary),
            Event::Unknown => {}
        }
    }

    fn is_full(&self) -> bool {
        self.text.len() > MAX_BUFFERED
    }

    fn flush(&mut self) {
        if self.text.is_empty() {
            return;
        }
        let write = || io::stdout().write_all(self.text.as_bytes()).and_then(|()| io::stdout().flush());
        if self.bar.as_ref().map_or_else(write, |bar| bar.suspend(write)).is_err() {
            // Nobody is reading, so the run ends as it would on SIGPIPE, but with its reports whole.
            crate::run::INTERRUPTED.store(true, Relaxed);
        }
        self.text.clear();
        self.last_line = Instant::now();
    }

    fn progress(&mut self, running: &str) {
        match &self.bar {
            Some(bar) => bar.set_message(running.to_owned()),
            None if self.last_line.elapsed() >= QUIET_PERIOD => self.tagged(Colour::Green, " RUNNING  ", running),
            None => {}
        }
    }
}

/// Whose fault a failure is, in one line.
pub fn attribution(failure: &Failure) -> String {
    let mut text = format!("cause: {}, phase: {}", failure.cause, failure.phase);
    let details = [
        ("call", failure.call.clone()),
        ("signal", failure.signal.clone()),
        ("recurs", failure.recurs.map(|r| r.to_string())),
    ];
    details.into_iter().for_each(|(label, value)| text.extend(value.map(|value| format!(", {label}: {value}"))));
    if let (Some(Recurrence::AfterPredecessor), Some(predecessor)) = (failure.recurs, &failure.predecessor) {
        text += &format!(" ({predecessor})");
    }
    if failure.library_implicated == Some(false) {
        text += "; it recurs with no library call made, so the library is not implicated";
    }
    text
}

/// Everything known of a failure but its parameters.
pub fn failure_text(failure: &Failure, output: &str) -> String {
    let printed =
        if output.is_empty() { String::new() } else { format!("the worker printed:\n{}\n", output.trim_end()) };
    format!("{}\n{}\n{printed}rerun: {}", failure.message, attribution(failure), failure.rerun)
}
