//! What a supervisor and its worker say to each other: one JSON value a line.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::machine::{Choice, Machine};
use crate::routines::harness::{Order, Settings};
use crate::suite::record::Catalog;
use crate::verdict::Verdict;

/// The first line to a worker.
#[derive(Serialize, Deserialize)]
pub struct Setup<'a> {
    pub choice: Choice,
    pub device: usize,
    /// Run a kernel before taking any case.
    pub probes: bool,
    pub settings: Settings,
    pub catalog: Cow<'a, Catalog>,
    pub board: PathBuf,
    /// The file that the worker's standard error appends to.
    pub log: PathBuf,
}

/// Every later line: a ticket, a place in `FORMS`, a packed record, and the order.
#[derive(Serialize, Deserialize)]
pub struct Request<'a>(pub u64, pub usize, pub Cow<'a, [u8]>, pub Cow<'a, Order>);

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// With what the libraries printed as they started.
    Ready(Box<Machine>, String),
    Unusable(String),
    /// A ticket, the case's turn on the device (0 if it had none), and a verdict or a matrix file's fault.
    Done(u64, u64, Result<Verdict, String>),
}

pub fn write_line(out: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, message)?;
    out.write_all(b"\n")
}
