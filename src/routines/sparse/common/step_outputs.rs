//! Keeps the outputs of a sequence outside its sessions, so that they are checked even if a later step cannot be made.

use std::sync::{Mutex, PoisonError};

use crate::harness::{CaseError, CaseResult, Output};
use crate::verdict::judge::Ending;

/// The outputs of each step, from all sessions.
pub struct StepOutputs(Vec<Mutex<Vec<Output>>>);

impl StepOutputs {
    pub fn new(step_count: usize) -> Self {
        Self((0..step_count).map(|_| Mutex::default()).collect())
    }

    pub fn push(&self, index: usize, output: Output) {
        self.0[index]
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(output);
    }

    /// Calls `compare` for each step that has outputs, and then returns the error in `result`, if there is one.
    ///
    /// A known bug or a limit that ends the sequence thus hides no wrong result before it.
    pub fn compare<R>(
        self,
        result: CaseResult<R>,
        mut compare: impl FnMut(usize, &[Output]) -> CaseResult,
    ) -> CaseResult {
        if !matches!(result, Err(CaseError::Ended(Ending::Fault(_)))) {
            for (index, outputs) in self.0.into_iter().enumerate() {
                let outputs = outputs.into_inner().unwrap_or_else(PoisonError::into_inner);
                if !outputs.is_empty() {
                    compare(index, &outputs)?;
                }
            }
        }
        result.map(drop)
    }
}
