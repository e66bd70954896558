//! `--from`: the cases that a log names, and the calls that it records.
//!
//! `scan` finds each mention among other output. `trace`, `bench` and `pairs` read its notation into a `Call`, and
//! `entry` makes that a test of our common files.

mod bench;
mod call;
pub mod command_words;
mod ending;
mod entry;
mod logged;
mod names;
mod pairs;
mod printed;
mod scan;
mod settings;
mod symbols;
mod trace;

use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;

use rustc_hash::FxHashMap;

pub use call::Call;
pub use entry::{Entries, Entry};
pub use names::without_matrix;
pub use printed::self_contained;
pub use settings::{RunSettings, SuiteChoice};

use crate::suite::values::BadValue;

pub const MAX_MENTIONS: usize = 2_000_000;
pub const MAX_CALLS: usize = 200_000;
const MAX_SHOWN: usize = 10;

/// A log that cannot be read to its end.
#[derive(Debug, thiserror::Error)]
pub enum LogError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is a suite, which --yaml reads")]
    IsSuite,
    #[error("it passes the limit of {MAX_MENTIONS} names or {MAX_CALLS} different calls")]
    TooLarge,
}

/// Why a line that is about a case or a call gives no case.
#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error("unknown function `{name}`{suggestion}")]
    UnknownFunction { name: String, suggestion: String },
    #[error("the suites have no case of this name, and the line has no whole record")]
    UnknownName,
    #[error("this program stands in for the other library's tests")]
    OtherLibrary,
    #[error("these are not the arguments that rocBLAS logs for {0}")]
    Arguments(String),
    #[error("unknown option `{0}`")]
    UnknownOption(String),
    #[error("`{0}` has no value")]
    NoValue(String),
    #[error("it is cut short, or is not a record of single values")]
    Malformed,
    #[error("{0} cannot be replayed")]
    Unsupported(&'static str),
    #[error(transparent)]
    Value(#[from] BadValue),
    #[error("{0}")]
    Journal(String),
}

#[derive(Clone)]
pub struct Line {
    /// `file:line`.
    pub place: String,
    pub excerpt: String,
}

impl Line {
    pub fn new(place: String, text: &str) -> Self {
        const LENGTH: usize = 160;
        let text = text.trim();
        let end = text.floor_char_boundary(LENGTH);
        Self {
            place,
            excerpt: format!("{}{}", &text[..end], if end < text.len() { "..." } else { "" }),
        }
    }
}

/// It has a name, a call, or both.
pub struct Mention {
    pub line: Line,
    pub name: Option<String>,
    pub call: Option<Call>,
}

#[derive(Default)]
pub struct Unusable {
    pub count: usize,
    /// The first few, each with its place and its problem.
    pub shown: Vec<String>,
}

impl Unusable {
    pub fn add(&mut self, Line { place, excerpt }: &Line, problem: &Problem) {
        self.count += 1;
        if self.shown.len() < MAX_SHOWN {
            self.shown.push(format!("{place}: {problem}: {excerpt}"));
        }
    }

    fn append(&mut self, other: Self) {
        self.count += other.count;
        self.shown.extend(other.shown);
        self.shown.truncate(MAX_SHOWN);
    }
}

/// A failed case, or an earlier one that a failure needs, as one of our own runs or an old program's reports it.
#[derive(Clone, Default)]
pub struct Failed<'a> {
    pub name: &'a str,
    pub record: &'a str,
    pub seed: Option<u64>,
    /// The settings of its run, or `None` if the log does not give them.
    pub settings: Option<RunSettings>,
}

/// A failure that shows only after other cases. Each is an index into `Log::mentions`.
pub struct Sequence {
    pub predecessors: Vec<usize>,
    pub failure: usize,
}

/// What all the files of `--from` hold.
#[derive(Default)]
pub struct Log {
    pub mentions: Vec<Mention>,
    pub unusable: Unusable,
    /// Of the runs that had failures.
    pub seeds: BTreeSet<u64>,
    pub matrices: Vec<PathBuf>,
    /// How many of the mentions ran on one of `matrices`.
    pub on_matrices: usize,
    /// Some file has GoogleTest's tags.
    pub is_console: bool,
    /// Its records were typed as flags, and run in that order.
    pub is_sequence: bool,
    /// The distinct settings of the failures.
    pub settings: Vec<RunSettings>,
    pub sequences: Vec<Sequence>,
    /// How many of the files are of runs that ended and passed.
    pub green_files: usize,
    /// What the user should know about the runs that were read.
    pub remarks: Vec<String>,
    /// The index of each mention, by a hash of its name and its call.
    seen: FxHashMap<u128, usize>,
    calls: usize,
}

impl Log {
    /// Adds a failed case, after the `predecessors` that it needs in order to fail.
    pub fn add_failure(&mut self, line: Line, failed: Failed, predecessors: Vec<Failed>) -> Result<(), LogError> {
        let failure = self.add_case(line.clone(), failed)?;
        let mut sequence = Sequence {
            predecessors: Vec::new(),
            failure,
        };
        for predecessor in predecessors {
            sequence
                .predecessors
                .push(self.add_case(Line::new(line.place.clone(), predecessor.name), predecessor)?);
        }
        if !sequence.predecessors.is_empty() {
            self.sequences.push(sequence);
        }
        Ok(())
    }

    /// Adds a case of a run with that run's seed and settings. Returns its index in `mentions`.
    fn add_case(&mut self, line: Line, case: Failed) -> Result<usize, LogError> {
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
            call: pairs::parse(case.record).ok(),
        })?;
        self.on_matrices += usize::from(index == before && !matrices.is_empty());
        for path in matrices {
            if !self.matrices.contains(path) {
                self.matrices.push(path.clone());
            }
        }
        if let Some(settings) = case.settings.filter(|settings| !self.settings.contains(settings)) {
            self.settings.push(settings);
        }
        Ok(index)
    }

    /// Adds a mention unless an equal one is there. Returns its index in `mentions`.
    fn add(&mut self, mention: Mention) -> Result<usize, LogError> {
        let identity = format!("{:?}{:?}", mention.name, mention.call);
        let index = *self
            .seen
            .entry(xxhash_rust::xxh3::xxh3_128(identity.as_bytes()))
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

fn pattern(text: &str) -> regex::Regex {
    regex::Regex::new(text).expect("the pattern is valid")
}
