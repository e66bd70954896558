//! What became of one case. These types are written to the journal as they are.

pub mod expectations;
pub mod judge;
pub mod rules;
use serde::{Deserialize, Serialize};
use strum::Display;

use crate::api::status::Status;
use crate::data::options::PointerMode;
use crate::device::buffers::StrayWrite;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Cause {
    Mismatch,
    Status,
    /// A write outside an output: to a guard, an input, or a gap.
    Guard,
    Crash,
    DeviceLost,
    Timeout,
    OutOfMemory,
}

impl Cause {
    /// Whether the process that met this can no longer be trusted.
    pub fn ends_worker(self) -> bool {
        !matches!(self, Self::Mismatch | Self::Status | Self::Guard)
    }
}

/// Whose code is at fault. Setup and the reference are ours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Phase {
    Setup,
    Library,
    Reference,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Recurrence {
    Always,
    Intermittent,
    AfterPredecessor,
}

/// Which rules judge a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Tolerance {
    /// Worst-case bounds from the arithmetic
    #[default]
    Derived,
    /// The fixed limits of hipsparse-test and rocblas-test
    Upstream,
}

/// What the wrong elements of an output can be said to hold.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Display, strum::EnumString, strum::VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum WrongContents {
    Nan,
    Zero,
    /// What they held before the call.
    OldContents,
}

/// The worst element of an output that is wrong. Values are text, since JSON has no NaN.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mismatch {
    pub of: String,
    /// The name of the output's buffer.
    #[serde(default)]
    pub output: String,
    /// What all the wrong elements hold, if that has a name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub holds: Option<WrongContents>,
    #[serde(default)]
    pub mode: Option<PointerMode>,
    pub rows: usize,
    pub cols: usize,
    pub row: usize,
    pub col: usize,
    pub got: String,
    pub expected: String,
    pub bound: String,
    pub wrong: u64,
    /// The output in coarse cells, row by row: `.` is right, and 1 to 9 give the share that is wrong.
    pub picture: Vec<String>,
    pub tolerance: Tolerance,
    /// Whether the rules that were not in force accept this output.
    pub other_tolerance_passes: bool,
}

/// Which of a case's calls is meant.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CallPosition {
    pub mode: PointerMode,
    /// Among the calls in that pointer mode, from 1.
    pub number: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub cause: Cause,
    pub phase: Phase,
    #[serde(default)]
    pub message: String,
    /// The API call in progress, or the last one made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call: Option<String>,
    /// The last few calls up to that one, with their arguments.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call_position: Option<CallPosition>,
    /// Of a crash, innermost first, and without this program's own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub frames: Vec<String>,
    /// What that call returned, if that is the failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signal: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mismatch: Option<Mismatch>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stray_write: Option<StrayWrite>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recurs: Option<Recurrence>,
    /// An earlier case that is enough to bring the failure about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub predecessor: Option<String>,
    /// The shortest sequence of earlier cases that was found to, where no single one does.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub predecessors: Vec<String>,
    /// The `parameters` of each of those earlier cases, in their order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub predecessor_parameters: Vec<String>,
    /// False once the failure has recurred with no library call made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub library_implicated: Option<bool>,
    #[serde(default)]
    pub parameters: String,
    #[serde(default)]
    pub rerun: String,
}

impl Failure {
    /// `lines` has one for each call, and ends with the one at `position`.
    pub fn set_calls<'a>(&mut self, lines: impl Iterator<Item = &'a str>, position: CallPosition) {
        const SHOWN: usize = 10;
        let lines = Vec::from_iter(lines);
        self.calls = lines[lines.len().saturating_sub(SHOWN)..]
            .iter()
            .map(|&line| line.into())
            .collect();
        self.call_position = Some(position).filter(|_| !lines.is_empty());
    }

    /// The names of the earlier cases that bring the failure about, in order.
    pub fn earlier_cases(&self) -> impl Iterator<Item = &String> {
        self.predecessor.iter().chain(&self.predecessors)
    }

    pub fn of_stray_write(write: StrayWrite, message: impl Into<String>) -> Box<Self> {
        let mut failure = Self::new(Cause::Guard, Phase::Library, message);
        failure.stray_write = Some(write);
        failure
    }

    pub fn new(cause: Cause, phase: Phase, message: impl Into<String>) -> Box<Self> {
        Box::new(Self {
            cause,
            phase,
            message: message.into(),
            call: None,
            calls: Vec::new(),
            call_position: None,
            frames: Vec::new(),
            status: None,
            signal: None,
            mismatch: None,
            stray_write: None,
            recurs: None,
            predecessor: None,
            predecessors: Vec::new(),
            predecessor_parameters: Vec::new(),
            library_implicated: None,
            parameters: String::new(),
            rerun: String::new(),
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Outcome {
    Passed,
    Failed(Box<Failure>),
    Skipped {
        reason: String,
    },
    NotRun {
        #[serde(default)]
        reason: String,
    },
}

/// Microseconds in each phase. `transfer` is time on the device outside the library's own calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timings {
    pub setup: u64,
    pub transfer: u64,
    pub library: u64,
    pub reference: u64,
}

impl Timings {
    pub const PHASES: [&str; 4] = ["setup", "transfer", "library", "reference"];

    /// For a case that died in `phase`, of which only the whole time is known.
    pub fn all_in(phase: Phase, time: std::time::Duration) -> Self {
        let micros = time.as_micros() as u64;
        match phase {
            Phase::Setup => Self {
                setup: micros,
                ..Self::default()
            },
            Phase::Library => Self {
                library: micros,
                ..Self::default()
            },
            Phase::Reference => Self {
                reference: micros,
                ..Self::default()
            },
        }
    }

    fn parts(&self) -> [u64; 4] {
        [self.setup, self.transfer, self.library, self.reference]
    }

    /// In the order of `PHASES`.
    pub fn seconds(&self) -> [f64; 4] {
        self.parts().map(|micros| micros as f64 / 1e6)
    }

    pub fn total(&self) -> u64 {
        self.parts().into_iter().fold(0, u64::saturating_add)
    }

    pub fn add(&mut self, other: &Self) {
        let own = [
            &mut self.setup,
            &mut self.transfer,
            &mut self.library,
            &mut self.reference,
        ];
        own.into_iter()
            .zip(other.parts())
            .for_each(|(own, other)| *own = own.saturating_add(other));
    }
}

/// Why a case had no values to compare.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum NoValues {
    /// The library had to refuse the call, and did.
    Refusal,
    /// The result has no elements, or none that the call must write.
    Empty,
    /// The library had to report a zero pivot, and did.
    Breakdown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    #[serde(flatten)]
    pub outcome: Outcome,
    /// Output values and indices that were compared.
    #[serde(default)]
    pub values: u64,
    /// For a pass that compared none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub no_values: Option<NoValues>,
    /// The worst error over its bound.
    #[serde(default)]
    pub error_ratio: f64,
    #[serde(default)]
    pub micros: Timings,
    /// How the case departed from what its parameters say.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
    /// What the worker printed meanwhile.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
    /// A drill changed the result.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub damaged: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub speed: Option<Speed>,
    /// The library's known bug that this case met, or that it passed in spite of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub known_bug: Option<String>,
    /// Its further known bugs, where it has several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_known_bugs: Vec<String>,
    /// What the case saw, if every fault that it saw matches a known bug.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Finding>,
    /// For a skip that is due to a known bug.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub excuse: Option<Excuse>,
    /// The symbol that the case needs and the library does not export.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub missing_symbol: Option<String>,
}

/// One fault of a case that matches a symptom of a known bug.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub known_bug: String,
    /// What was seen, in words that do not depend on the case's data.
    pub symptom: String,
    /// How many elements of an output showed it.
    #[serde(default)]
    pub elements: u64,
    /// What else was seen, which may depend on the data.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub details: String,
    /// Whether the symptom accepts any wrong value.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_unchecked: bool,
}

impl Finding {
    pub fn new(known_bug: &str, symptom: String) -> Self {
        Self {
            known_bug: known_bug.into(),
            symptom,
            elements: 0,
            details: String::new(),
            is_unchecked: false,
        }
    }
}

/// How a known bug made a case a skip.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Excuse {
    /// The case showed exactly the bug's symptoms, and passed every other check.
    Explained,
    /// Some of its wrong values were accepted, because the bug's symptom does not say what they are.
    Unchecked,
    /// The call was not made, because it may take the device down.
    NotRun,
}

/// What `--bench` measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Speed {
    /// The median, by the device's clock.
    pub seconds: f64,
    /// Half the distance between the quartiles of those times.
    #[serde(default)]
    pub spread: f64,
    /// Of all operands, each counted once.
    pub bytes: u64,
    /// Real operations in the sums that define the result; 0 for a routine that only moves data.
    pub operations: f64,
}

impl Speed {
    pub fn gigabytes_a_second(&self) -> f64 {
        self.bytes as f64 / self.seconds / 1e9
    }

    pub fn gigaflops(&self) -> Option<f64> {
        (self.operations > 0.0).then(|| self.operations / self.seconds / 1e9)
    }
}

impl std::fmt::Display for Speed {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            out,
            "{:.1} us, {:.3} GB/s",
            self.seconds * 1e6,
            self.gigabytes_a_second()
        )?;
        self.gigaflops()
            .map_or(Ok(()), |rate| write!(out, ", {rate:.3} GFLOP/s"))
    }
}

impl Verdict {
    /// Returns the ids of all its known bugs.
    pub fn bugs(&self) -> impl Iterator<Item = &String> {
        self.known_bug.iter().chain(&self.other_known_bugs)
    }

    pub fn name_bugs(&mut self, ids: impl IntoIterator<Item = String>) {
        let mut ids = ids.into_iter();
        self.known_bug = ids.next();
        self.other_known_bugs = ids.collect();
    }

    pub fn failure(&self) -> Option<&Failure> {
        match &self.outcome {
            Outcome::Failed(failure) => Some(failure),
            _ => None,
        }
    }
}

impl From<Outcome> for Verdict {
    fn from(outcome: Outcome) -> Self {
        let (micros, note, output) = Default::default();
        Self {
            outcome,
            values: 0,
            no_values: None,
            error_ratio: 0.0,
            micros,
            note,
            output,
            damaged: false,
            speed: None,
            known_bug: None,
            other_known_bugs: Vec::new(),
            findings: Vec::new(),
            excuse: None,
            missing_symbol: None,
        }
    }
}
