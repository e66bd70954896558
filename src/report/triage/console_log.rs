//! Reads the runs in a console log of hipsparse-test or rocblas-test, which is the only history from before a switch.
//!
//! A log says less than a journal does. `banner` finds a run's labels, and `symptoms` tells a failure's cause.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead};

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::banner::{Banner, COMMAND_LINE};
use super::symptoms;
use crate::cases::replay::googletest_line::{GoogleTestLine, first_word, is_same_case, qualified};
use crate::cases::replay::lines::Lines;
use crate::report::event::split_name;
use crate::verdict::Cause;

/// One run of a test program.
#[derive(Default)]
pub struct LoggedRun {
    pub banner: Banner,
    /// The cause of each failed case, or `None` if the log has only its name.
    pub failures: BTreeMap<String, Option<Cause>>,
    /// True if the run printed its totals.
    pub has_ended: bool,
    /// The hashes of the names of the cases that the log shows as passed.
    passes: FxHashSet<u64>,
    /// The hashes of the names of the skipped cases.
    skips: FxHashSet<u64>,
    /// True if the log has a line for each case. By default rocblas-test prints none for a pass.
    shows_every_case: bool,
    /// True if this program stopped the run before its last case.
    left_cases_out: bool,
    /// True if the log marks where each test suite starts and ends.
    has_headings: bool,
    ended_test_suites: BTreeSet<String>,
}

impl LoggedRun {
    /// Returns whether the log has a line that says that the case passed.
    pub fn shows_pass(&self, name: &str) -> bool {
        self.passes.contains(&xxh3_64(name.as_bytes()))
    }

    /// Returns whether a case that the log does not name must have passed, given that it failed in `failed_run`.
    ///
    /// That needs a log without lines for passes, whose run selected the case and got past it.
    pub fn implies_pass(&self, name: &str, failed_run: &Self) -> bool {
        let (test_suite, _) = split_name(name);
        // GoogleTest's brief output has no headings.
        let got_past = self.ended_test_suites.contains(test_suite) || (self.has_ended && !self.has_headings);
        self.banner.has_cases
            && !self.shows_every_case
            && !self.left_cases_out
            && got_past
            && !self.skips.contains(&xxh3_64(name.as_bytes()))
            && self.banner.would_select(name, &failed_run.banner)
    }
}

/// The contents of one file.
pub struct ConsoleLog {
    pub runs: Vec<LoggedRun>,
    /// A hash of the text, which is the same for a copy.
    pub hash: u64,
}

impl ConsoleLog {
    /// Reads a log. `inspect` is shown each line.
    pub fn read(text: impl BufRead, mut inspect: impl FnMut(&str)) -> io::Result<Self> {
        let mut scan = Scan::default();
        let mut hasher = Xxh3::new();
        for line in Lines::new(text) {
            let line = line?.text;
            hasher.update(line.as_bytes());
            inspect(&line);
            scan.read_line(&line);
        }
        scan.end_run();
        Ok(Self {
            runs: scan.runs,
            hash: hasher.digest(),
        })
    }
}

/// The state of reading one file.
#[derive(Default)]
struct Scan {
    runs: Vec<LoggedRun>,
    /// The run that is being read.
    run: Option<LoggedRun>,
    /// The banner of the run that starts next.
    next_banner: Banner,
    test_suite: Option<String>,
    /// The case that has started or raised a signal, and has not ended.
    running: Option<String>,
    /// The cause that the lines since the last verdict point to.
    cause: Option<Cause>,
    /// The cause that one of those lines states outright.
    stated_cause: Option<Cause>,
}

impl Scan {
    fn read_line(&mut self, line: &str) {
        let reported = GoogleTestLine::parse(line);
        if matches!(reported, None | Some(GoogleTestLine::Signalled(_))) {
            self.cause = symptoms::more_telling(self.cause, line);
            self.stated_cause = symptoms::stated_cause(line).or(self.stated_cause);
        }
        if matches!(reported, None | Some(GoogleTestLine::RunStarted)) {
            self.read_banner(line);
        }
        let Some(reported) = reported else { return };
        if reported == GoogleTestLine::RunStarted {
            self.end_run();
        }
        self.read_reported(reported);
    }

    /// Reads a line that may describe the run which has just ended, or the next one.
    fn read_banner(&mut self, line: &str) {
        if let Some(run) = self.run.as_mut().filter(|run| run.has_ended) {
            run.left_cases_out |= line.contains(" NOT RUN ");
            run.banner.read_trailer(line);
            if line.contains(COMMAND_LINE) {
                return self.end_run();
            }
        }
        self.next_banner.read(line);
    }

    fn read_reported(&mut self, reported: GoogleTestLine) {
        // A log may have lost its start, so any of these lines opens a run.
        let run = self.run.get_or_insert_with(|| LoggedRun {
            banner: self.next_banner.clone(),
            ..LoggedRun::default()
        });
        match reported {
            GoogleTestLine::RunStarted => {
                self.next_banner.close();
                return;
            }
            GoogleTestLine::RunEnded => run.has_ended = true,
            GoogleTestLine::TestSuiteStarted(name) => {
                run.has_headings = true;
                self.test_suite = Some(name.into());
            }
            GoogleTestLine::TestSuiteEnded(name) => {
                run.ended_test_suites.insert(name.into());
                self.test_suite = None;
            }
            GoogleTestLine::Started(name) => {
                run.shows_every_case = true;
                self.running = Some(name.into());
                self.cause = None;
                return;
            }
            GoogleTestLine::Signalled(test) => {
                if !self.running.as_ref().is_some_and(|name| is_same_case(name, test)) {
                    self.running = Some(qualified(self.test_suite.as_deref(), test));
                }
                return;
            }
            GoogleTestLine::Passed(name) => {
                run.passes.insert(xxh3_64(first_word(name).as_bytes()));
            }
            GoogleTestLine::Skipped(name) => {
                run.skips.insert(xxh3_64(first_word(name).as_bytes()));
            }
            // The closing list names each failure again, without its messages.
            GoogleTestLine::Failed(name) => {
                run.failures
                    .entry(first_word(name).into())
                    .or_insert(self.stated_cause.or(self.cause));
            }
            GoogleTestLine::Total => {}
        }
        self.running = None;
        self.cause = None;
        self.stated_cause = None;
    }

    /// Stores the run that is being read. A case that has not ended is what ended the program.
    fn end_run(&mut self) {
        let cause = self.cause.take().filter(|cause| cause.ends_worker());
        self.stated_cause = None;
        self.test_suite = None;
        let Some(mut run) = self.run.take() else { return };
        if let Some(name) = self.running.take() {
            run.failures.insert(name, Some(cause.unwrap_or(Cause::Crash)));
        }
        self.runs.push(run);
    }
}
