//! What a supervisor and its worker say to each other: one JSON value a line.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize, Serializer};

use super::job::Answer;
use super::machine::{Choice, Machine, Probing};
use crate::device::buffers::LateWrite;
use crate::harness::{Instructions, Settings};
use crate::suite::record::Catalog;

/// How long the libraries may take to shut down.
pub const SHUTDOWN_GRACE: Duration = Duration::from_secs(1);

/// The first line to a worker.
#[derive(Serialize, Deserialize)]
pub struct Setup<'a> {
    pub choice: Choice,
    pub device: usize,
    pub probing: Probing,
    pub settings: Settings,
    pub catalog: Cow<'a, Catalog>,
    pub status_table: PathBuf,
    /// The file that the worker's standard error appends to.
    pub log: PathBuf,
}

/// Every later line.
#[derive(Deserialize)]
pub struct Request<'a> {
    /// Counted from 1.
    pub number: u64,
    /// A place in `FORMS`.
    pub form: usize,
    /// Packed.
    pub record: Cow<'a, [u8]>,
    pub instructions: Cow<'a, Instructions>,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Ready {
        machine: Box<Machine>,
        /// What the libraries printed as they started.
        output: String,
    },
    Unusable {
        reason: String,
    },
    Done(Box<Done>),
    LateWrite(LateWriteReport),
}

/// A stray store that the worker could not charge to a case.
#[derive(Serialize, Deserialize)]
pub struct LateWriteReport {
    pub write: LateWrite,
    /// The turn of the case that was the last to take the device before the store was found.
    pub turn: u64,
}

#[derive(Deserialize)]
pub struct Done {
    pub request: u64,
    /// The case's turn on the device, or 0 if it had none.
    pub turn: u64,
    pub answer: Answer,
}

// These two are sent for every case, so they go without their fields' names. A derived `Deserialize` reads
// an array in the order of the fields.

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
        let Self { request, turn, answer } = self;
        (request, turn, answer).serialize(serializer)
    }
}

pub fn write_line(out: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, message)?;
    out.write_all(b"\n")
}
