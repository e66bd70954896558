//! A case as a C program against the vendor's own headers.
//!
//! It is written from a dry attempt, which calls no library. So it holds what the case means to do and what must come of
//! it, whatever the library did, and writing it cannot crash.

mod arrays;
mod block;
mod calls;
mod comparisons;
mod helpers;
mod source;
mod transcript;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{fs, io};

use serde::{Deserialize, Serialize};
pub use transcript::{CallStep, ReadId, Step, Transcript, WhenEmpty};

use crate::verdict::{CallPosition, Cause};

pub const SOURCE_FILE: &str = "repro.c";
/// The program finds it by its own `__FILE__`.
pub const DATA_FILE: &str = "repro.c.data";

/// What is wanted of one case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Order {
    pub directory: PathBuf,
    /// For the comment at the top.
    pub heading: Vec<String>,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Purpose {
    /// All of its calls go into the program of the next case.
    Predecessor,
    Pass,
    Fault {
        cause: Cause,
        position: Option<CallPosition>,
        timeout_seconds: u64,
    },
}

#[derive(Default)]
pub struct Program {
    sessions: Vec<Transcript>,
}

impl Program {
    /// Takes a case's sessions and, unless it is a predecessor, writes the files. Gives what they leave unchecked.
    pub fn add(&mut self, mut sessions: Vec<Transcript>, order: &Order) -> io::Result<String> {
        let position = match order.purpose {
            Purpose::Predecessor => {
                self.sessions.extend(sessions);
                return Ok(String::new());
            }
            Purpose::Pass => None,
            Purpose::Fault { position, .. } => position,
        };
        let mode = position
            .map(|position| position.mode)
            .or(sessions.first().map(|first| first.mode));
        sessions.retain(|session| Some(session.mode) == mode);
        match (order.purpose, position, &mut sessions[..]) {
            // Any of the outputs may be the wrong one, or the one that was overrun.
            (
                Purpose::Fault {
                    cause: Cause::Mismatch | Cause::Guard,
                    ..
                },
                ..,
            ) => {}
            (_, Some(position), [only]) => only.end_after(position.number),
            _ => {}
        }
        let unchecked = BTreeSet::from_iter(sessions.iter().flat_map(Transcript::unchecked_outputs));
        let unchecked = Vec::from_iter(unchecked.iter().map(|name| format!("`{name}`")));
        let mut all = std::mem::take(&mut self.sessions);
        all.extend(sessions);

        let written = source::write(&all, order).ok_or_else(|| io::Error::other("the case makes no call"))?;
        fs::create_dir_all(&order.directory)?;
        fs::write(order.directory.join(SOURCE_FILE), written.text)?;
        if !written.data.is_empty() {
            fs::write(order.directory.join(DATA_FILE), written.data)?;
        }
        Ok(match unchecked.is_empty() {
            true => String::new(),
            false => {
                format!(
                    "It does not check {}, for which no one set of values is expected.",
                    unchecked.join(" or ")
                )
            }
        })
    }
}
