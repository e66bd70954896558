//! Tells from a console log whether every run in it ended and passed.

use std::sync::LazyLock;

use regex::Regex;

use super::human_log::HumanLog;
use super::pattern;

static START: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[={10}\] +Running "));
static END: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[ +PASSED +\] +\d+ tests?\."));
static FAILURE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[ +(FAILED|NOT RUN) +\]"));

/// The state of a console log's runs, as far as its lines have been read.
#[derive(Default)]
pub struct RunEndings {
    started: usize,
    ended: usize,
    has_red_run: bool,
    /// The runs in the `human` format, which `started` and `ended` do not count.
    pub human: HumanLog,
}

impl RunEndings {
    /// Takes the log's next line into account.
    pub fn read(&mut self, line: &str) {
        self.started += usize::from(START.is_match(line));
        self.ended += usize::from(END.is_match(line));
        self.human.read(line);
        // `report` exits 0 whatever the verdict of the run that it shows.
        let is_green_verdict = line.contains("(exit 0)") && !line.contains("reported (exit 0)");
        self.has_red_run |= FAILURE.is_match(line) || (line.contains("Verdict: ") && !is_green_verdict);
    }

    /// Returns whether the log holds at least one run, and every run ended and passed.
    pub fn are_green(&self) -> bool {
        let started = self.started + self.human.started;
        let ended = self.ended + self.human.ended;
        started > 0 && ended == started && !self.has_red_run && self.human.failed == 0
    }
}
