//! Runs one or more operations in turn on a single sparse matrix descriptor.
//!
//! SpMV, SpMM, SDDMM, SpSV and SpSM each implement [`Step`]. An ordinary case is a sequence of one step. A longer
//! sequence finds state that a library wrongly keeps in the descriptor from one operation to the next.

use super::sparse_matrix::SparseMatrix;
use super::workspaces::Workspaces;
use crate::api::call::{Algorithm, Object};
use crate::data::options::Operation;
use crate::harness::{CaseResult, Checks, Output, Runner, Session};
use crate::reference::tolerance::Precision;

/// The operations and the algorithm of one step. They may change from one use of a descriptor to the next.
#[derive(Clone, Copy)]
pub struct Method {
    pub op_a: Operation,
    pub op_b: Operation,
    pub algorithm: Algorithm,
}

impl Method {
    /// Returns the method for the `turn`th use of a descriptor.
    ///
    /// `op(A)` changes at every turn and `op(B)` at every second one. The turns cycle through `algorithms`.
    pub fn for_turn(turn: usize, precision: Precision, algorithms: &[Algorithm]) -> Self {
        let operation = |number: usize| {
            if number.is_multiple_of(2) {
                Operation::None
            } else {
                Operation::Transpose
            }
        };
        // A transposed product accumulates in the output, so a narrow output would be rounded at every addition.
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

/// The descriptors of the sparse matrix, the dense input and the dense output of a product or a solve.
#[derive(Clone, Copy)]
pub struct Descriptors {
    pub a: Object,
    pub x: Object,
    pub y: Object,
}

impl Descriptors {
    pub fn destroy(self, session: &mut Session) -> CaseResult {
        session.destroy(self.a)?;
        session.destroy(self.x)?;
        session.destroy(self.y)
    }
}

/// One operation on a sparse matrix, with its other operands.
pub trait Step: Sync {
    /// Makes all calls of the operation on the descriptor `sparse`, and reads the result.
    fn compute(&self, session: &mut Session, sparse: Object, workspaces: &mut Workspaces) -> CaseResult<Output>;

    /// Compares the results of [`Self::compute`] with the reference.
    fn compare(&self, runner: &Runner, checks: &mut Checks, outputs: &[Output]) -> CaseResult;
}

/// Runs `steps` in turn on one descriptor of `matrix`, each with its own workspace, and checks their results.
pub fn run_sequence(
    runner: &mut Runner,
    checks: &mut Checks,
    matrix: &SparseMatrix,
    steps: &[impl Step],
) -> CaseResult {
    run_rounds(runner, checks, matrix, steps, 1)
}

/// Runs `steps` like [`run_sequence`], and then all again in one shared workspace, without querying its size.
pub fn run_sequence_twice(
    runner: &mut Runner,
    checks: &mut Checks,
    matrix: &SparseMatrix,
    steps: &[impl Step],
) -> CaseResult {
    run_rounds(runner, checks, matrix, steps, 2)
}

fn run_rounds(
    runner: &mut Runner,
    checks: &mut Checks,
    matrix: &SparseMatrix,
    steps: &[impl Step],
    rounds: usize,
) -> CaseResult {
    let calls = |session: &mut Session| {
        let sparse = matrix.upload_and_describe(session)?;
        let mut workspaces = Workspaces::default();
        for _ in 0..rounds {
            for (index, step) in steps.iter().enumerate() {
                let output = step.compute(session, sparse, &mut workspaces)?;
                session.keep_step_output(index, output);
            }
            workspaces.start_sharing();
        }
        Ok(())
    };
    runner.run_steps(calls, |runner, index, outputs| {
        steps[index].compare(runner, checks, outputs)
    })
}
