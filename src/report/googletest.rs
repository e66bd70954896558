//! GoogleTest's XML and JSON reports.
//!
//! Both put counts before the cases that they count, and cases finish in any order. So each test suite's
//! cases are spooled to a temporary file, and the report is put together when the run ends.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde_json::json;

use super::Sink;
use super::error::{ReportError, cannot_write};
use super::event::{CaseEvent, CaseId, Event, split_name};
use super::failure_text::failure_text;
use super::markup::Escaped;
use super::output_file::FileKind;
use super::run_summary::{Digest, Fault, slot};
use super::tally::Exit;
use crate::verdict::{Cause, Failure, Outcome, Phase};

const SPOOL_AT: usize = 1 << 15;
/// GoogleTest's name for the suite that holds a failure outside any test.
const WHOLE_RUN: &str = "NonTestSuiteFailure";

#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    Xml,
    Json,
}

impl Format {
    /// Returns the kind of file that a report in this format is.
    pub fn file_kind(self) -> FileKind {
        match self {
            Self::Xml => FileKind::GoogleTestXml,
            Self::Json => FileKind::GoogleTestJson,
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Counts {
    tests: usize,
    failures: usize,
    skipped: usize,
    seconds: f64,
}

#[derive(Default)]
struct Suite {
    counts: Counts,
    /// The start and length of each piece in the spool.
    spooled: Vec<(u64, u64)>,
    rest: Vec<u8>,
}

pub struct Report {
    format: Format,
    path: PathBuf,
    spool: File,
    suites: BTreeMap<String, Suite>,
    digest: Digest,
    timestamp: String,
    result: io::Result<()>,
}

impl Report {
    /// Writes a red report at once. It stays if the run is killed, so that no older green one is taken for this run's.
    pub fn create(format: Format, path: &Path) -> Result<Self, ReportError> {
        format.file_kind().create(path)?;
        let spool = tempfile::tempfile().map_err(ReportError::Temporary)?;
        let (suites, digest) = Default::default();
        let mut report = Self {
            format,
            path: path.into(),
            spool,
            suites,
            digest,
            timestamp: String::new(),
            result: Ok(()),
        };
        report.stamp(std::time::UNIX_EPOCH.elapsed().map_or(0.0, |time| time.as_secs_f64()));
        let written = report
            .add_run_failure("the run did not finish")
            .and_then(|()| report.write());
        report.suites.clear();
        written.map(|()| report).map_err(|error| cannot_write(path, error))
    }

    fn stamp(&mut self, seconds: f64) {
        self.timestamp = super::timestamp(seconds);
        if self.format == Format::Xml {
            self.timestamp.pop();
        }
    }

    fn add_run_failure(&mut self, message: &str) -> io::Result<()> {
        let verdict = Outcome::Failed(Failure::new(Cause::Status, Phase::Setup, message)).into();
        self.add(&CaseEvent::new(WHOLE_RUN.into(), CaseId::first(0), verdict))
    }

    fn add(&mut self, case: &CaseEvent) -> io::Result<()> {
        let ((classname, name), verdict) = (split_name(&case.name), &case.verdict);
        let failure = verdict.failure().filter(|_| !self.digest.run.forgives(case));
        let text = failure.map(|failure| {
            if classname == WHOLE_RUN {
                failure.message.clone()
            } else {
                failure_text(failure, &verdict.output)
            }
        });
        let skip = match &verdict.outcome {
            Outcome::Skipped { reason } => Some(reason.clone()),
            Outcome::NotRun { reason } => Some(format!("not run: {reason}")),
            Outcome::Failed(failure) if let Some(reason) = &case.tolerated => {
                Some(format!("a {} is tolerated: {reason}", failure.cause))
            }
            Outcome::Passed | Outcome::Failed(_) => None,
        };
        let (seconds, timestamp) = (verdict.micros.total() as f64 / 1e6, &self.timestamp);
        let Suite { counts, spooled, rest } = slot(&mut self.suites, classname);
        counts.add(Counts {
            tests: 1,
            failures: text.iter().len(),
            skipped: skip.iter().len(),
            seconds,
        });
        let (result, parameters) = (
            if skip.is_some() { "skipped" } else { "completed" },
            failure.map(|failure| &failure.parameters),
        );
        match self.format {
            Format::Xml => {
                write!(rest, "    <testcase name=\"{}\"", Escaped(name))?;
                parameters
                    .map(|parameters| write!(rest, " value_param=\"{}\"", Escaped(parameters)))
                    .transpose()?;
                write!(
                    rest,
                    " status=\"run\" result=\"{result}\" time=\"{seconds}\" timestamp=\"{timestamp}\" classname=\"{}\"",
                    Escaped(classname)
                )?;
                match (text.as_deref().map(Escaped), skip.as_deref().map(Escaped)) {
                    (Some(text), _) => {
                        writeln!(
                            rest,
                            "><failure message=\"{text}\" type=\"\">{text}</failure></testcase>"
                        )
                    }
                    (_, Some(reason)) => writeln!(rest, "><skipped message=\"{reason}\">{reason}</skipped></testcase>"),
                    (None, None) => match verdict.no_values {
                        Some(why) => writeln!(
                            rest,
                            "><properties><property name=\"no_values\" value=\"{why}\"/></properties></testcase>"
                        ),
                        None => writeln!(rest, " />"),
                    },
                }?;
            }
            Format::Json => {
                let mut test = json!({"name": name, "status": "RUN", "result": result.to_uppercase(),
                    "timestamp": timestamp, "time": format!("{seconds}s"), "classname": classname});
                text.into_iter().for_each(|text| {
                    (test["failures"], test["value_param"]) =
                        (json!([{"failure": text, "type": ""}]), json!(parameters))
                });
                skip.into_iter()
                    .for_each(|reason| test["skipped"] = json!([{"message": reason}]));
                verdict
                    .no_values
                    .into_iter()
                    .for_each(|why| test["no_values"] = json!(why));
                write!(rest, "{}\n    {test}", if counts.tests > 1 { "," } else { "" })?;
            }
        }
        if rest.len() >= SPOOL_AT {
            spooled.push((self.spool.seek(SeekFrom::End(0))?, rest.len() as u64));
            self.spool.write_all(rest)?;
            rest.clear();
        }
        Ok(())
    }

    /// The start of the whole report or of one suite, up to its list.
    fn opening(
        &self,
        element: &str,
        name: &str,
        Counts {
            tests,
            failures,
            skipped,
            seconds,
        }: Counts,
    ) -> String {
        let timestamp = &self.timestamp;
        match self.format {
            Format::Xml => format!(
                "<{element} name=\"{}\" tests=\"{tests}\" failures=\"{failures}\" disabled=\"0\" skipped=\"{skipped}\" errors=\"0\" \
                 time=\"{seconds:.6}\" timestamp=\"{timestamp}\">\n",
                Escaped(name)
            ),
            Format::Json => format!(
                "\n{{\"name\": {}, \"tests\": {tests}, \"failures\": {failures}, \"disabled\": 0, \"skipped\": {skipped}, \"errors\": 0, \
                 \"time\": \"{seconds:.6}s\", \"timestamp\": \"{timestamp}\", \"{element}\": [",
                json!(name)
            ),
        }
    }

    fn write(&self) -> io::Result<()> {
        let (mut out, mut all) = (
            BufWriter::with_capacity(1 << 16, File::create(&self.path)?),
            Counts::default(),
        );
        self.suites.values().for_each(|suite| all.add(suite.counts));
        let [declaration, between, suite_end, end] = match self.format {
            Format::Xml => [
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n",
                "",
                "</testsuite>\n",
                "</testsuites>\n",
            ],
            Format::Json => ["", ",", "]}", "]}\n"],
        };
        write!(
            out,
            "{declaration}{}",
            self.opening(
                "testsuites",
                "AllTests",
                Counts {
                    seconds: self.digest.summary.seconds,
                    ..all
                }
            )
        )?;
        for (place, (name, suite)) in self.suites.iter().enumerate() {
            write!(
                out,
                "{}{}",
                if place > 0 { between } else { "" },
                self.opening("testsuite", name, suite.counts)
            )?;
            for &(start, len) in &suite.spooled {
                (&self.spool).seek(SeekFrom::Start(start))?;
                io::copy(&mut (&self.spool).take(len), &mut out)?;
            }
            out.write_all(&suite.rest)?;
            out.write_all(suite_end.as_bytes())?;
        }
        out.write_all(end.as_bytes())?;
        out.flush()
    }

    fn close(&mut self) -> io::Result<()> {
        // A reader of the report alone must see red too where no one case is at fault.
        if !matches!(self.digest.summary.exit, Exit::Passed | Exit::Failed) || !self.digest.faults.is_empty() {
            let faults = self
                .digest
                .faults
                .iter()
                .map(|Fault { message, .. }| format!("\n{message}"));
            self.add_run_failure(&(self.digest.verdict() + &faults.collect::<String>()))?;
        }
        self.write()
    }
}

impl Counts {
    fn add(&mut self, other: Self) {
        self.tests += other.tests;
        self.failures += other.failures;
        self.skipped += other.skipped;
        self.seconds += other.seconds;
    }
}

impl Sink for Report {
    fn event(&mut self, event: &Event) {
        self.digest.event(event);
        match event {
            _ if self.result.is_err() => {}
            Event::Run(run) => self.stamp(run.started),
            Event::Case(case) => self.result = self.add(case),
            Event::Summary(_) => self.result = self.close(),
            _ => {}
        }
    }

    fn fault(&mut self) -> Option<ReportError> {
        std::mem::replace(&mut self.result, Ok(()))
            .err()
            .map(|error| cannot_write(&self.path, error))
    }
}
