//! Writes GoogleTest's JSON. The lists of cases are streamed, and are never whole in memory.

use std::io::{self, Write};

use serde::ser::{Error as _, SerializeSeq};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::model::{Counts, Document, ListedSuite, ListedTest, ROOT_NAME, TestCase, TestResult};
use super::spool::{Spool, SpooledText};
use crate::verdict::NoValues;

/// The root object. Its header is a [`RunHeader`] or a [`ListHeader`].
#[derive(Serialize)]
struct Root<Header, Cases> {
    #[serde(flatten)]
    header: Header,
    testsuites: Vec<Suite<Header, Cases>>,
}

#[derive(Serialize)]
struct Suite<Header, Cases> {
    #[serde(flatten)]
    header: Header,
    testsuite: Cases,
}

#[derive(Serialize)]
struct RunHeader<'a> {
    name: &'a str,
    tests: usize,
    failures: usize,
    disabled: usize,
    skipped: usize,
    errors: usize,
    time: String,
    timestamp: &'a str,
}

impl<'a> RunHeader<'a> {
    fn new(name: &'a str, counts: Counts, timestamp: &'a str) -> Self {
        Self {
            name,
            tests: counts.tests,
            failures: counts.failures,
            disabled: 0,
            skipped: counts.skipped,
            errors: 0,
            time: format!("{:.6}s", counts.seconds),
            timestamp,
        }
    }
}

#[derive(Serialize)]
struct ListHeader<'a> {
    name: &'a str,
    tests: usize,
}

#[derive(Serialize)]
struct Case<'a> {
    name: &'a str,
    status: &'a str,
    result: &'a str,
    timestamp: &'a str,
    time: String,
    classname: &'a str,
    #[serde(flatten)]
    details: Details<'a>,
}

/// The members of a case that depend on its result.
#[derive(Serialize)]
#[serde(untagged)]
enum Details<'a> {
    Passed {
        #[serde(skip_serializing_if = "Option::is_none")]
        no_values: Option<NoValues>,
    },
    Failed {
        value_param: &'a str,
        failures: [FailureMessage<'a>; 1],
    },
    Skipped {
        skipped: [SkipMessage<'a>; 1],
    },
}

#[derive(Serialize)]
struct FailureMessage<'a> {
    failure: &'a str,
    r#type: &'a str,
}

#[derive(Serialize)]
struct SkipMessage<'a> {
    message: &'a str,
}

/// Writes the object of one case of a run, on one line.
pub fn write_case(out: &mut Vec<u8>, case: &TestCase, timestamp: &str) -> io::Result<()> {
    let details = match &case.result {
        TestResult::Passed { no_values } => Details::Passed { no_values: *no_values },
        TestResult::Failed { message, parameters } => Details::Failed {
            value_param: parameters,
            failures: [FailureMessage {
                failure: message,
                r#type: "",
            }],
        },
        TestResult::Skipped { reason } => Details::Skipped {
            skipped: [SkipMessage { message: reason }],
        },
    };
    let object = Case {
        name: case.name,
        status: "RUN",
        result: if case.is_skipped() { "SKIPPED" } else { "COMPLETED" },
        timestamp,
        time: format!("{}s", case.seconds),
        classname: case.suite,
        details,
    };
    serde_json::to_writer(&mut *out, &object)?;
    writeln!(out)
}

/// Writes the report of a run, around the cases that `write_case` has formatted.
pub fn write_report(out: impl Write, document: &Document) -> io::Result<()> {
    let suites = document.suites.iter().map(|(name, suite)| Suite {
        header: RunHeader::new(name, suite.counts, document.timestamp),
        testsuite: SpooledCases {
            spool: document.spool,
            lines: &suite.cases,
        },
    });
    let root = Root {
        header: RunHeader::new(ROOT_NAME, document.counts, document.timestamp),
        testsuites: suites.collect(),
    };
    write_document(out, &root)
}

/// Writes a list of tests.
pub fn write_list<'a>(
    out: impl Write,
    suites: &[ListedSuite],
    test_at: &dyn Fn(usize) -> ListedTest<'a>,
) -> io::Result<()> {
    let header = ListHeader {
        name: ROOT_NAME,
        tests: suites.iter().map(|suite| suite.tests.len()).sum(),
    };
    let testsuites = suites.iter().map(|suite| Suite {
        header: ListHeader {
            name: &suite.name,
            tests: suite.tests.len(),
        },
        testsuite: ListedTests {
            indices: &suite.tests,
            test_at,
        },
    });
    let testsuites = testsuites.collect();
    write_document(out, &Root { header, testsuites })
}

fn write_document(mut out: impl Write, root: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut out, root)?;
    writeln!(out)
}

/// An array whose elements are read from the spool as it is written.
struct SpooledCases<'a> {
    spool: &'a Spool,
    lines: &'a SpooledText,
}

impl Serialize for SpooledCases<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut array = serializer.serialize_seq(None)?;
        for chunk in self.spool.read(self.lines) {
            let chunk = chunk.map_err(S::Error::custom)?;
            for case in serde_json::Deserializer::from_slice(&chunk).into_iter::<&RawValue>() {
                array.serialize_element(case.map_err(S::Error::custom)?)?;
            }
        }
        array.end()
    }
}

/// An array whose elements are made as it is written.
struct ListedTests<'a, 'test> {
    indices: &'a [usize],
    test_at: &'a dyn Fn(usize) -> ListedTest<'test>,
}

impl Serialize for ListedTests<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.indices.iter().map(|&index| (self.test_at)(index)))
    }
}
