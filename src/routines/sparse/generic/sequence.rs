//! What SpMV, SpMM, SDDMM, SpSV and SpSM share: one sparse descriptor serves one or more operations in turn.

use std::sync::{Mutex, PoisonError};

use super::sparse_matrix::SparseMatrix;
use crate::api::call::{Algorithm, Call, Object, Pointer};
use crate::data::options::Operation;
use crate::harness::{CaseError, CaseResult, Checks, Output, Runner, Session};
use crate::reference::tolerance::Precision;

/// What may change from one use of a descriptor to the next.
#[derive(Clone, Copy)]
pub struct Method {
    pub op_a: Operation,
    pub op_b: Operation,
    pub algorithm: Algorithm,
}

impl Method {
    /// For a descriptor that is used again and again. Each turn changes `op(A)`, every second one `op(B)`, and each
    /// takes the next of `algorithms`.
    pub fn of_turn(turn: usize, precision: Precision, algorithms: &[Algorithm]) -> Self {
        let operation = |number: usize| {
            if number.is_multiple_of(2) {
                Operation::None
            } else {
                Operation::Transpose
            }
        };
        // A transposed product is added up in the output, and would round at every step in a narrow one.
        let op_a = if precision.output == precision.compute {
            operation(turn)
        } else {
            Operation::None
        };
        Self {
            op_a,
            op_b: operation(turn / 2),
            algorithm: algorithms[turn % algorithms.len()],
        }
    }
}

/// Of the sparse matrix, the dense input and the dense output of a product or a solve.
#[derive(Clone, Copy)]
pub struct Descriptors {
    pub a: Object,
    pub x: Object,
    pub y: Object,
}

impl Descriptors {
    pub fn destroy(self, session: &mut Session) -> CaseResult {
        [self.a, self.x, self.y]
            .into_iter()
            .try_for_each(|descr| session.destroy(descr))
    }
}

/// A workspace of the size that `query` asks for.
pub fn workspace<C: Into<Call>>(session: &mut Session, query: impl FnOnce(Pointer) -> C) -> CaseResult<Pointer> {
    let bytes = session.workspace_size(query)?;
    workspace_of_size(session, bytes)
}

/// An empty one is null, as `hipMalloc(0)` gives, unless the case has a spare buffer.
fn workspace_of_size(session: &mut Session, bytes: usize) -> CaseResult<Pointer> {
    match session.execution().has_spare_buffer {
        true => session.scratch("buffer", bytes),
        false => session.scratch_or_null("buffer", bytes),
    }
}

/// Where the operations of a sequence get their workspaces.
#[derive(Default)]
pub struct Workspaces {
    /// Of the sizes that were asked for.
    largest: usize,
    is_sharing: bool,
    shared: Option<Pointer>,
}

impl Workspaces {
    /// A new one of the size that `query` asks for; or, once they are shared, the largest, with no query.
    pub fn next<C: Into<Call>>(
        &mut self,
        session: &mut Session,
        query: impl FnOnce(Pointer) -> C,
    ) -> CaseResult<Pointer> {
        if !self.is_sharing {
            let bytes = session.workspace_size(query)?;
            self.largest = self.largest.max(bytes);
            return workspace_of_size(session, bytes);
        }
        match self.shared {
            Some(shared) => Ok(shared),
            None => Ok(*self.shared.insert(workspace_of_size(session, self.largest)?)),
        }
    }
}

/// One operation on a sparse matrix.
pub trait Problem: Sync {
    /// Makes all of its calls, given the sparse matrix's descriptor, and reads the result.
    fn compute(&self, session: &mut Session, sparse: Object, workspaces: &mut Workspaces) -> CaseResult<Output>;
    fn compare(&self, device: &Runner, checks: &mut Checks, outputs: &[Output]) -> CaseResult;
}

/// Each of `problems` in turn on one descriptor of `matrix`, and each with a workspace of its own.
pub fn in_turn(
    device: &mut Runner,
    checks: &mut Checks,
    matrix: &SparseMatrix,
    problems: &[impl Problem],
) -> CaseResult {
    run(device, checks, matrix, problems, 1)
}

/// As `in_turn`, and then all again in a single workspace, with no query of its size.
pub fn in_turn_twice(
    device: &mut Runner,
    checks: &mut Checks,
    matrix: &SparseMatrix,
    problems: &[impl Problem],
) -> CaseResult {
    run(device, checks, matrix, problems, 2)
}

fn run(
    device: &mut Runner,
    checks: &mut Checks,
    matrix: &SparseMatrix,
    problems: &[impl Problem],
    rounds: usize,
) -> CaseResult {
    // The outputs are kept outside the session, so that those before a call that a known bug refuses are checked too.
    let outputs: Vec<Mutex<Vec<Output>>> = problems.iter().map(|_| Mutex::default()).collect();
    let ran = device.run(|session| {
        let sparse = matrix.upload_and_describe(session)?;
        let mut workspaces = Workspaces::default();
        for _ in 0..rounds {
            for (problem, outputs) in problems.iter().zip(&outputs) {
                let output = problem.compute(session, sparse, &mut workspaces)?;
                outputs.lock().unwrap_or_else(PoisonError::into_inner).push(output);
            }
            workspaces.is_sharing = true;
        }
        Ok(())
    });
    if matches!(ran, Ok(_) | Err(CaseError::KnownBug)) {
        for (problem, outputs) in problems.iter().zip(outputs) {
            let outputs = outputs.into_inner().unwrap_or_else(PoisonError::into_inner);
            if !outputs.is_empty() {
                problem.compare(device, checks, &outputs)?;
            }
        }
    }
    ran.map(drop)
}
