//! Recognises the lines by which GoogleTest, and AMD's programs around it, report on a run.

use std::sync::LazyLock;

use regex::Regex;

use super::pattern;

/// One of GoogleTest's tags, and the rest of its line.
static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[ *(RUN|OK|FAILED|SKIPPED|={10}|-{10}) *\] +(.*)"));
/// The case name after a tag.
static TAGGED_NAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^([^\s,]+[./][^\s,].*?)(?: \(\d+ ms\))?(?:, where .*|,)?\s*$"));
/// The text that opens a test suite, or with the time closes it.
static TEST_SUITE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\d+ tests? from ([^\s,]+)( \(\d+ ms total\))?"));
/// The line that rocblas-test's signal handler prints.
static SIGNAL: LazyLock<Regex> = LazyLock::new(|| pattern(r"SIGNAL raised in: +([\w/.*+]+)"));

/// A line of a test program's console, with anything before it that a CI system has added.
#[derive(Debug, PartialEq)]
pub enum GoogleTestLine<'a> {
    RunStarted,
    RunEnded,
    /// The start of a test suite, such as `_/gemv`.
    TestSuiteStarted(&'a str),
    TestSuiteEnded(&'a str),
    /// The start of the case with this name.
    Started(&'a str),
    Passed(&'a str),
    Skipped(&'a str),
    Failed(&'a str),
    /// A crash or a time-out in rocblas-test. The case's name lacks its test suite.
    Signalled(&'a str),
    /// A total, such as `[  FAILED  ] 2 tests, listed below:`.
    Total,
}

impl<'a> GoogleTestLine<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        if let Some(signal) = SIGNAL.captures(line) {
            return Some(Self::Signalled(signal.get(1)?.as_str()));
        }
        let (tagged, [tag, mut rest]) = TAG.captures(line)?.extract();
        // In Markdown, the line ends with the code span or the table cell that it stands in.
        for delimiter in ['`', '|'] {
            if line[..line.len() - tagged.len()].contains(delimiter) {
                rest = rest.split(delimiter).next().unwrap_or(rest);
            }
        }
        if tag.starts_with('-') {
            let test_suite = TEST_SUITE.captures(rest)?;
            let name = test_suite.get(1)?.as_str();
            return Some(match test_suite.get(2) {
                Some(_) => Self::TestSuiteEnded(name),
                None => Self::TestSuiteStarted(name),
            });
        }
        if tag.starts_with('=') {
            return Some(if rest.starts_with("Running") {
                Self::RunStarted
            } else {
                Self::RunEnded
            });
        }
        let Some(named) = TAGGED_NAME.captures(rest) else {
            return Some(Self::Total);
        };
        let name = named.get(1)?.as_str();
        Some(match tag {
            "RUN" => Self::Started(first_word(name)),
            "OK" => Self::Passed(name),
            "SKIPPED" => Self::Skipped(name),
            _ => Self::Failed(name),
        })
    }
}

/// Returns a name as [`GoogleTestLine::Started`] has it. The case's own output may follow the name on that line.
pub fn first_word(name: &str) -> &str {
    name.split(' ').next().unwrap_or(name)
}

/// Returns whether the full name `name` ends with `test`, which may lack its test suite.
pub fn is_same_case(name: &str, test: &str) -> bool {
    name.strip_suffix(test)
        .is_some_and(|test_suite| test_suite.is_empty() || test_suite.ends_with('.'))
}

/// Returns the full name of `test`, if the log has said which test suite is running.
pub fn qualified(test_suite: Option<&str>, test: &str) -> String {
    match test_suite {
        Some(test_suite) => format!("{test_suite}.{test}"),
        None => test.into(),
    }
}
