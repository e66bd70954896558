//! GoogleTest's XML and JSON reports, both of a run and of a list of tests.
//!
//! Both formats put counts before the cases that they count, and cases finish in any order. So each case is formatted
//! as it arrives and added to its test suite's part of a temporary file (`spool`). The report is put together when the
//! run ends. `model` holds what the two formats share, and `xml` and `json` write it.

mod json;
mod model;
mod spool;
mod xml;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use model::{Counts, Document, TestCase, TestResult, TestSuite};
pub use model::{ListedSuite, ListedTest};
use spool::Spool;

use super::error::{ReportError, cannot_write};
use super::event::Event;
use super::output_file::FileKind;
use super::run_summary::RunSummary;
use super::wording::timestamp;
use super::{Exit, Sink, entry_or_default};

/// GoogleTest's name for the test suite that holds a failure outside any test.
const NON_TEST_SUITE: &str = "NonTestSuiteFailure";

/// A format of `--gtest_output`.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    Xml,
    Json,
}

impl Format {
    fn file_kind(self) -> FileKind {
        match self {
            Self::Xml => FileKind::GoogleTestXml,
            Self::Json => FileKind::GoogleTestJson,
        }
    }
}

/// Writes the report of `--gtest_list_tests`, which has names and source lines but no results.
///
/// `test_at` returns the test for an index in `suites`, so that only one test is in memory at a time.
pub fn write_list<'a>(
    format: Format,
    path: &Path,
    suites: &[ListedSuite],
    test_at: &dyn Fn(usize) -> ListedTest<'a>,
) -> Result<(), ReportError> {
    let mut out = BufWriter::new(format.file_kind().create(path)?);
    let written = match format {
        Format::Xml => xml::write_list(&mut out, suites, test_at),
        Format::Json => json::write_list(&mut out, suites, test_at),
    };
    written
        .and_then(|()| out.flush())
        .map_err(|error| cannot_write(path, error))
}

/// The sink that writes GoogleTest's report of a run.
pub struct Report {
    format: Format,
    path: PathBuf,
    spool: Spool,
    suites: BTreeMap<String, TestSuite>,
    summary: RunSummary,
    /// The run's start time, which every element of the report carries.
    timestamp: String,
    error: Option<io::Error>,
}

impl Report {
    /// Creates the file, and at once writes a failing report to it.
    ///
    /// That report stays if the run is killed, so an older green report cannot be mistaken for this run's.
    pub fn create(format: Format, path: &Path) -> Result<Self, ReportError> {
        format.file_kind().create(path)?;
        let now = UNIX_EPOCH.elapsed().map_or(0.0, |time| time.as_secs_f64());
        let mut report = Self {
            format,
            path: path.into(),
            spool: Spool::new().map_err(ReportError::Temporary)?,
            suites: BTreeMap::new(),
            summary: RunSummary::default(),
            timestamp: timestamp(now),
            error: None,
        };
        report
            .add_run_failure("the run did not finish".into())
            .and_then(|()| report.write())
            .map_err(|error| cannot_write(path, error))?;
        report.suites.clear();
        Ok(report)
    }

    /// Adds a failed test that stands for the run as a whole.
    fn add_run_failure(&mut self, message: String) -> io::Result<()> {
        self.add(&TestCase {
            suite: NON_TEST_SUITE,
            name: "",
            seconds: 0.0,
            result: TestResult::Failed {
                message,
                parameters: "",
            },
        })
    }

    fn add(&mut self, case: &TestCase) -> io::Result<()> {
        let suite = entry_or_default(&mut self.suites, case.suite);
        suite.counts.add(case.counts());
        self.spool.append(&mut suite.cases, |out| match self.format {
            Format::Xml => xml::write_case(out, case, &self.timestamp),
            Format::Json => json::write_case(out, case, &self.timestamp),
        })
    }

    fn finish(&mut self) -> io::Result<()> {
        // Someone who reads only this report must see a failure even if no single case is at fault.
        let is_decided_by_cases = matches!(self.summary.totals.exit, Exit::Passed | Exit::Failed);
        if !is_decided_by_cases || !self.summary.faults.is_empty() {
            let mut message = self.summary.verdict();
            for fault in &self.summary.faults {
                message.extend(["\n", &fault.message]);
            }
            self.add_run_failure(message)?;
        }
        self.write()
    }

    fn write(&self) -> io::Result<()> {
        let mut counts = Counts::default();
        for suite in self.suites.values() {
            counts.add(suite.counts);
        }
        // Cases overlap, so the run's time is not the sum of theirs.
        counts.seconds = self.summary.totals.seconds;
        let document = Document {
            counts,
            timestamp: &self.timestamp,
            suites: &self.suites,
            spool: &self.spool,
        };
        let mut out = BufWriter::with_capacity(1 << 16, File::create(&self.path)?);
        match self.format {
            Format::Xml => xml::write_report(&mut out, &document)?,
            Format::Json => json::write_report(&mut out, &document)?,
        }
        out.flush()
    }
}

impl Sink for Report {
    fn event(&mut self, event: &Event) {
        self.summary.event(event);
        if self.error.is_some() {
            return;
        }
        match event {
            Event::Run(run) => self.timestamp = timestamp(run.started),
            Event::Case(case) => self.error = self.add(&TestCase::new(case, &self.summary.run)).err(),
            Event::Summary(_) => self.error = self.finish().err(),
            Event::Note { .. } | Event::Attempt(_) | Event::Fault { .. } | Event::Unknown => {}
        }
    }

    fn take_error(&mut self) -> Option<ReportError> {
        self.error.take().map(|error| cannot_write(&self.path, error))
    }
}
