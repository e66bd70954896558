//! Collects the cases and calls that the files of `--from` mention, and the lines that cannot be used.

use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::UnusableReason;
use super::call::LoggedCall;
use super::key_values;
use super::name_list::without_matrix;
use super::settings::RunSettings;

const MAX_MENTIONS: usize = 2_000_000;
const MAX_CALLS: usize = 200_000;
/// The most unusable lines that are shown to the user.
const MAX_SHOWN: usize = 10;
/// The most bytes of a line that are shown to the user.
const MAX_EXCERPT_LENGTH: usize = 160;

/// The ways in which a log can be impossible to read to its end.
#[derive(Debug, thiserror::Error)]
pub enum LogError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is a suite, which --yaml reads")]
    IsSuite,
    #[error("it is a GoogleTest report, which --from does not read; give the run's journal or its console log")]
    IsReport,
    #[error(
        "it is in the `human` format, and may not name every failure; give the run's journal, a log made with \
         --verbose or --format gtest, or only the rerun commands that you want"
    )]
    IsAbridged,
    #[error("it has a rerun command that needs earlier cases or --set; run that command, or give the journal")]
    UnusableRerun,
    #[error("it has more than {MAX_MENTIONS} names or {MAX_CALLS} different calls")]
    TooLarge,
}

/// A line of a log, as a message shows it.
#[derive(Clone)]
pub struct LogLine {
    /// The line's `file:line`.
    pub location: String,
    pub excerpt: String,
}

impl LogLine {
    pub fn new(location: String, text: &str) -> Self {
        let text = text.trim();
        let end = text.floor_char_boundary(MAX_EXCERPT_LENGTH);
        let ellipsis = if end < text.len() { "..." } else { "" };
        Self {
            location,
            excerpt: format!("{}{ellipsis}", &text[..end]),
        }
    }
}

/// A line that names a case, records a call, or does both.
pub struct Mention {
    pub line: LogLine,
    pub name: Option<String>,
    pub call: Option<LoggedCall>,
}

/// The lines that are about a case or a call, but give no case.
#[derive(Default)]
pub struct UnusableLines {
    pub count: usize,
    /// The first few, each with its location and its problem.
    pub shown: Vec<String>,
    /// The advice that would make some of them usable.
    pub advice: BTreeSet<String>,
}

impl UnusableLines {
    pub fn add(&mut self, line: &LogLine, problem: &UnusableReason) {
        self.count += 1;
        if self.shown.len() < MAX_SHOWN {
            self.shown
                .push(format!("{}: {problem}: {}", line.location, line.excerpt));
        }
    }

    fn append(&mut self, other: Self) {
        self.count += other.count;
        self.shown.extend(other.shown);
        self.shown.truncate(MAX_SHOWN);
    }
}

/// A failed case, or an earlier one that a failure needs, as a run of this program or of AMD's reports it.
#[derive(Clone, Default)]
pub struct FailedCase<'a> {
    pub name: &'a str,
    /// The text of its `GetParam()` record, which may be empty.
    pub record: &'a str,
    pub seed: Option<u64>,
    /// The settings of its run, or `None` if the log does not give them.
    pub settings: Option<RunSettings>,
}

/// A failure that shows only after other cases. Each case is an index into `Log::mentions`.
pub struct Sequence {
    pub predecessors: Vec<usize>,
    pub failure: usize,
}

/// The contents of all the files of `--from`.
#[derive(Default)]
pub struct Log {
    /// The distinct mentions, in the order of their first lines.
    pub mentions: Vec<Mention>,
    pub unusable: UnusableLines,
    /// The seeds of the runs that had failures.
    pub seeds: BTreeSet<u64>,
    /// The files of `--matrix` that the failures ran on.
    pub matrices: Vec<PathBuf>,
    /// The number of mentions that ran on one of `matrices`.
    pub on_matrices: usize,
    /// True if some file is a test program's console.
    pub is_console: bool,
    /// True if the records were given on the command line, and must run in that order.
    pub is_sequence: bool,
    /// The distinct settings of the failures.
    pub settings: Vec<RunSettings>,
    pub sequences: Vec<Sequence>,
    /// The number of files whose runs all ended and passed.
    pub green_files: usize,
    /// Notes for the user about the runs that were read.
    pub remarks: Vec<String>,
    /// The index of each mention, by a hash of its name and its call.
    seen: FxHashMap<u128, usize>,
    /// The number of mentions that have a call.
    calls: usize,
}

impl Log {
    /// Adds a failed case, after the `predecessors` that it needs in order to fail.
    pub fn add_failure(
        &mut self,
        line: LogLine,
        failed: FailedCase,
        predecessors: Vec<FailedCase>,
    ) -> Result<(), LogError> {
        let failure = self.add_case(line.clone(), failed)?;
        let mut indices = Vec::new();
        for predecessor in predecessors {
            let line = LogLine::new(line.location.clone(), predecessor.name);
            indices.push(self.add_case(line, predecessor)?);
        }
        if !indices.is_empty() {
            self.sequences.push(Sequence {
                predecessors: indices,
                failure,
            });
        }
        Ok(())
    }

    /// Adds a case of a run with that run's seed and settings. Returns its index in `mentions`.
    fn add_case(&mut self, line: LogLine, case: FailedCase) -> Result<usize, LogError> {
        self.seeds.extend(case.seed);
        let matrices = case.settings.as_ref().map_or(&[][..], |settings| &settings.matrices);
        let name = if matrices.is_empty() {
            case.name
        } else {
            without_matrix(case.name)
        };
        let before = self.mentions.len();
        let index = self.add(Mention {
            line,
            name: Some(name.into()),
            call: key_values::parse(case.record).ok(),
        })?;
        self.on_matrices += usize::from(index == before && !matrices.is_empty());
        for path in matrices {
            if !self.matrices.contains(path) {
                self.matrices.push(path.clone());
            }
        }
        if let Some(settings) = case.settings
            && !self.settings.contains(&settings)
        {
            self.settings.push(settings);
        }
        Ok(index)
    }

    /// Adds the mentions and the unusable lines of `other`.
    pub(super) fn append(&mut self, other: Self) -> Result<(), LogError> {
        self.unusable.append(other.unusable);
        for mention in other.mentions {
            self.add(mention)?;
        }
        Ok(())
    }

    /// Adds a mention unless an equal one is there. Returns its index in `mentions`.
    pub(super) fn add(&mut self, mention: Mention) -> Result<usize, LogError> {
        let identity = format!("{:?}{:?}", mention.name, mention.call);
        let index = *self
            .seen
            .entry(xxh3_128(identity.as_bytes()))
            .or_insert(self.mentions.len());
        if index == self.mentions.len() {
            self.calls += usize::from(mention.call.is_some());
            self.mentions.push(mention);
        }
        if self.mentions.len() > MAX_MENTIONS || self.calls > MAX_CALLS {
            Err(LogError::TooLarge)
        } else {
            Ok(index)
        }
    }
}
