//! Describes why a case failed.

use serde::{Deserialize, Serialize};
use strum::Display;

use crate::api::status::Status;
use crate::data::options::PointerMode;
use crate::device::buffers::StrayWrite;

/// The kind of thing that went wrong in a failed case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Cause {
    /// A result is wrong.
    Mismatch,
    /// A call returned the wrong status.
    Status,
    /// The library wrote outside an output: to a guard, an input, or the padding of a matrix.
    Guard,
    /// A call succeeded, but left an error in the runtime for its caller's next `hipGetLastError`.
    RuntimeError,
    /// The same calls gave different bits.
    NotRepeatable,
    /// Each repeat of the calls loses memory, although it destroys every object that it creates.
    Leak,
    Crash,
    DeviceLost,
    Timeout,
    OutOfMemory,
}

impl Cause {
    /// Returns whether the worker that met this failure can no longer be trusted.
    pub fn ends_worker(self) -> bool {
        matches!(self, Self::Crash | Self::DeviceLost | Self::Timeout | Self::OutOfMemory)
    }
}

/// The part of a case in which it failed. The setup and the reference are this program's code, not the library's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Phase {
    Setup,
    Library,
    Reference,
}

/// The behaviour of a failure when its case is run again in a fresh worker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Recurrence {
    Always,
    Intermittent,
    /// The case fails only after certain earlier cases have run in the same process.
    AfterPredecessor,
}

/// The set of error bounds by which results are judged.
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

/// A description that fits all the wrong elements of an output.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Display, strum::EnumString, strum::VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum WrongContents {
    Nan,
    Zero,
    /// The elements still hold what they held before the call.
    OldContents,
}

/// A wrong output and its worst element. Values are stored as text, since JSON has no NaN.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mismatch {
    /// A description of what was compared, for messages.
    pub of: String,
    /// The name of the output's buffer.
    #[serde(default)]
    pub output: String,
    /// The contents that all the wrong elements share, if they have a name.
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
    /// The number of wrong elements.
    pub wrong: u64,
    /// A coarse map of the output, row by row. A `.` is a right cell, and 1 to 9 give a cell's share of errors.
    pub picture: Vec<String>,
    pub tolerance: Tolerance,
    /// True if the other [`Tolerance`] accepts this output.
    pub other_tolerance_passes: bool,
}

/// The memory that a leak is in.
#[derive(Clone, Copy, Debug, PartialEq, Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum LeakedMemory {
    Device,
    Host,
}

/// The bytes that each repeat of a case's calls loses. A memory that shows no leak has 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Leak {
    pub device_bytes: u64,
    pub host_bytes: u64,
}

impl Leak {
    /// Returns each memory that leaks, with the bytes that a repeat loses there.
    pub fn losses(self) -> impl Iterator<Item = (LeakedMemory, u64)> {
        let both = [
            (LeakedMemory::Device, self.device_bytes),
            (LeakedMemory::Host, self.host_bytes),
        ];
        both.into_iter().filter(|&(_, bytes)| bytes > 0)
    }
}

/// Identifies one of a case's calls.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CallPosition {
    pub mode: PointerMode,
    /// The call's number among those in that pointer mode, counted from 1.
    pub number: usize,
}

/// Everything that is known about why a case failed.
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
    /// The stack frames of a crash, innermost first. This program's own frames are left out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub frames: Vec<String>,
    /// The status that the call returned, if that status is the failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signal: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mismatch: Option<Mismatch>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stray_write: Option<StrayWrite>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leak: Option<Leak>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recurs: Option<Recurrence>,
    /// An earlier case that is enough to cause the failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub predecessor: Option<String>,
    /// The shortest sequence of earlier cases that was found to cause the failure, if no single case does.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub predecessors: Vec<String>,
    /// The `parameters` of each of those earlier cases, in their order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub predecessor_parameters: Vec<String>,
    /// The names of other cases that were on the device at the same time, if the failure has not recurred without them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub neighbours: Vec<String>,
    /// This is false once the failure has recurred without any call to the library.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub library_implicated: Option<bool>,
    /// The case's record, as GoogleTest's `GetParam()` prints it.
    #[serde(default)]
    pub parameters: String,
    /// A shell command that runs only this case.
    #[serde(default)]
    pub rerun: String,
}

impl Failure {
    /// Keeps the last few calls. `lines` has one line for each call, and ends with the call at `position`.
    pub fn set_calls<'a>(&mut self, lines: impl Iterator<Item = &'a str>, position: CallPosition) {
        const MAX_SHOWN: usize = 10;
        let lines: Vec<&str> = lines.collect();
        self.calls = lines[lines.len().saturating_sub(MAX_SHOWN)..]
            .iter()
            .map(|&line| line.into())
            .collect();
        self.call_position = Some(position).filter(|_| !lines.is_empty());
    }

    /// Returns the names of the earlier cases that cause the failure, in order.
    pub fn earlier_cases(&self) -> impl Iterator<Item = &String> {
        self.predecessor.iter().chain(&self.predecessors)
    }

    /// Creates the failure for a write outside an output.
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
            leak: None,
            recurs: None,
            predecessor: None,
            predecessors: Vec::new(),
            predecessor_parameters: Vec::new(),
            neighbours: Vec::new(),
            library_implicated: None,
            parameters: String::new(),
            rerun: String::new(),
        })
    }
}
