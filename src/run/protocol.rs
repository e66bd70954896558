//! The messages between a supervisor and its worker. Each is one JSON value on one line.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize, Serializer};

use super::machine::{Machine, MachineRequest, Probing};
use crate::device::buffers::LateWrite;
use crate::harness::{BadMatrixFile, Instructions, Settings};
use crate::suite::record::Catalog;
use crate::verdict::{Sharing, Verdict};

/// The time that a worker gets to exit when its supervisor is dead, or cannot wait.
pub const SHUTDOWN_GRACE: Duration = Duration::from_secs(1);

/// The first line that a worker receives.
#[derive(Serialize, Deserialize)]
pub struct Setup<'a> {
    pub machine: MachineRequest,
    pub device: usize,
    pub probing: Probing,
    pub settings: Settings,
    pub catalog: Cow<'a, Catalog>,
    pub status_table: PathBuf,
    /// The file that the worker's standard error appends to.
    pub log: PathBuf,
}

/// A case for the worker to run. Every line after `Setup` is one.
#[derive(Deserialize)]
pub struct Request<'a> {
    /// The request's number, from 1.
    pub number: u64,
    /// An index into `FORMS`.
    pub form: usize,
    /// The case's packed record.
    pub record: Cow<'a, [u8]>,
    pub instructions: Cow<'a, Instructions>,
}

/// A line from a worker to its supervisor.
#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// The device is open, and cases may be sent.
    Ready {
        machine: Box<Machine>,
        /// The text that the libraries printed as they started.
        output: String,
    },
    /// The worker cannot start, and is about to exit.
    Unusable {
        reason: String,
    },
    Done(Box<Done>),
    LateWrite(LateWriteReport),
    /// The worker is still exiting. It sends this only to learn whether its supervisor is alive.
    Exiting,
}

/// A stray store that the worker could not charge to a case.
#[derive(Serialize, Deserialize)]
pub struct LateWriteReport {
    pub write: LateWrite,
    /// The turn of the case that was the last to take the device before the store was found.
    pub turn: u64,
}

/// The result of running a case.
pub type Answer = Result<Verdict, BadMatrixFile>;

/// Returns whether the process that gave this answer must run no more cases.
pub fn ends_worker(answer: &Answer) -> bool {
    lacks_device_memory(answer) || damages_worker(answer)
}

/// Returns whether the case was skipped because an allocation on the device failed.
pub fn lacks_device_memory(answer: &Answer) -> bool {
    answer.as_ref().is_ok_and(|verdict| verdict.lacks_device_memory)
}

/// Returns whether the process that gave this answer can no longer be trusted.
pub fn damages_worker(answer: &Answer) -> bool {
    let Ok(verdict) = answer else { return false };
    verdict.failure().is_some_and(|failure| failure.cause.ends_worker())
}

/// The reply to one `Request`.
#[derive(Deserialize)]
pub struct Done {
    pub request: u64,
    /// The case's turn on the device, or 0 if it had none.
    pub turn: u64,
    pub answer: Answer,
    /// The `sharing` of the verdict, which is not serialised with it. Its numbers are those of requests.
    pub sharing: Sharing,
}

// `Request` and `Done` are sent for every case, so they are written as arrays, without their fields' names. A derived
// `Deserialize` reads an array in the order of the fields.

impl Serialize for Request<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self {
            number,
            form,
            record,
            instructions,
        } = self;
        (number, form, record, instructions).serialize(serializer)
    }
}

impl Serialize for Done {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self {
            request,
            turn,
            answer,
            sharing,
        } = self;
        (request, turn, answer, sharing).serialize(serializer)
    }
}

/// Writes `message` as one line of JSON.
pub fn write_line(out: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, message)?;
    out.write_all(b"\n")
}
