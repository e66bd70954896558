//! Turns a failure into what a bug report needs: its data, the smallest case that shows it, and a C program.
//!
//! The work is divided between the two processes:
//!
//! - In the supervisor, `shrink` searches for a smaller case by running trials. It writes a folder with that case as a
//!   suite, a README, and a rule that sets the fault aside. `--dump` gets the same folder, without the search.
//! - In a worker, two observers follow an attempt through the harness's hook points. `dump` writes the case's arrays as
//!   Matrix Market files, and `program` records a dry run as `repro.c`. [`Recorders`] creates them when a job's
//!   instructions ask for them, so the harness knows nothing of either.

mod dump;
mod program;
pub mod shrink;

use dump::DumpWriter;
use program::{Predecessors, ProgramRecorder};

use crate::harness::Instructions;
use crate::harness::observer::{Observer, ObserverFactory};

/// Creates the observers that dump a case's data and record its calls. Each worker has one.
#[derive(Default)]
pub struct Recorders {
    predecessors: Predecessors,
}

impl ObserverFactory for Recorders {
    fn observers<'a>(&'a self, instructions: &'a Instructions) -> Vec<Box<dyn Observer + 'a>> {
        let mut observers: Vec<Box<dyn Observer>> = Vec::new();
        if let Some(directory) = &instructions.dump {
            observers.push(Box::new(DumpWriter::new(directory, instructions)));
        }
        if let Some(request) = &instructions.program {
            observers.push(Box::new(ProgramRecorder::new(request, &self.predecessors)));
        }
        observers
    }
}
