//! The code that the tridiagonal and pentadiagonal solvers share. Each solves `A * X = B`, and X overwrites B.
//!
//! A solver's file describes it as a [`BandSolver`]. This module generates the systems and checks their residuals.

use std::cell::LazyCell;

use crate::api::call::{Algorithm, Pointer};
use crate::api::param::Param;
use crate::api::sparse::banded::DIAGONALS;
use crate::data::dense::Dense;
use crate::data::generate::dominant_band;
use crate::data::scalar::{DataType, Value, ZERO};
use crate::data::sparse::Sparse;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{
    CaseResult, Checks, Content, Inputs, Output, OutputDetails, Part, Positions, Runner, Session, Test,
};
use crate::reference::banded::BandedSystem;
use crate::routines::sparse::common::dense_operand::{DenseLayout, DenseOperand};
use crate::routines::sparse::common::pivot::Pivot;
use crate::suite::field::Field::{self, BatchCount};

/// The value that the `_garbage` routines put in the elements of the diagonals that lie outside the matrix.
/// Applications often leave those elements uninitialised.
pub const GARBAGE: Value = Value::new(1e9, -1e9);

/// The properties and the calls of one banded solver.
#[derive(Clone, Copy)]
pub struct BandSolver {
    /// The number of diagonals on each side of the main one.
    pub half_bandwidth: usize,
    /// True if the solver can handle a zero on the diagonal.
    pub pivots: bool,
    /// True if each right-hand side has its own matrix.
    pub is_batch: bool,
    /// The layout of an array that has one column for each system or right-hand side.
    pub layout: DenseLayout,
    /// The role of the diagonals, which is `Output` if the solver may overwrite them.
    pub diagonals_role: Role,
    /// The algorithm, for a solver that takes one.
    pub algorithm: Algorithm,
    /// The function that queries the workspace and then solves.
    pub calls: fn(&mut Session, DeviceSystems) -> CaseResult,
}

/// The arguments of a solver.
pub struct DeviceSystems {
    pub m: usize,
    /// The number of right-hand sides.
    pub count: usize,
    /// The diagonals, from the lowest to the highest.
    pub diagonals: Vec<Pointer>,
    /// The right-hand sides, which the solutions overwrite.
    pub x: Pointer,
    /// The leading dimension of `x`.
    pub ld: usize,
    pub algo: Algorithm,
}

impl DeviceSystems {
    /// Returns the `N` diagonals, from the lowest to the highest.
    pub fn diagonals<const N: usize>(&self) -> [Pointer; N] {
        std::array::from_fn(|index| self.diagonals[index])
    }
}

/// Checks a banded solver on random, diagonally dominant systems.
pub struct RandomBandedSolve {
    solve: BandedSolve,
    /// True if the matrices have zeros on their diagonals, so that only a solver that pivots can succeed.
    needs_pivoting: bool,
}

impl RandomBandedSolve {
    /// Reads the parameters. `outside` fills the elements of the diagonals that lie outside the matrix.
    pub fn declare(solver: BandSolver, fields: &mut Fields, outside: Value) -> Box<dyn Test> {
        let ty = fields.ty();
        let m = fields.positive(Field::M);
        let count = fields.size(if solver.is_batch { BatchCount } else { Field::N });
        let needs_pivoting = fields.choice::<Pivot>(Field::Pivot) == Pivot::Numerical;
        fields.require(
            solver.pivots || !needs_pivoting,
            "the suite asks for a zero pivot, and this solver exchanges no rows",
        );
        Box::new(Self {
            solve: BandedSolve {
                ty,
                solver,
                m,
                count,
                outside,
            },
            needs_pivoting,
        })
    }
}

impl Test for RandomBandedSolve {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let BandedSolve {
            ty, solver, m, count, ..
        } = self.solve;
        let systems = if solver.is_batch { count } else { 1 };
        let total_rows = m.saturating_mul(systems);
        inputs.reserve(ty, 0, total_rows.saturating_mul(solver.half_bandwidth + 1))?;
        let matrix = |_| {
            dominant_band(
                (m, solver.half_bandwidth),
                self.needs_pivoting,
                ty,
                inputs.kind,
                &mut inputs.random,
            )
        };
        let matrices: Vec<Sparse> = (0..systems).map(matrix).collect();
        self.solve.check(&matrices, Content::Random, inputs, runner, checks)
    }
}

/// A solver and the sizes of its systems, without their values.
pub struct BandedSolve {
    pub ty: DataType,
    pub solver: BandSolver,
    pub m: usize,
    /// The number of right-hand sides.
    pub count: usize,
    /// The value of the elements of the diagonals that lie outside the matrix.
    pub outside: Value,
}

impl BandedSolve {
    /// Returns the diagonals from the lowest to the highest. Each has one column for each matrix.
    fn diagonals(&self, inputs: &mut Inputs, matrices: &[Sparse]) -> CaseResult<Vec<DenseOperand>> {
        let Self {
            ty, solver, m, outside, ..
        } = *self;
        let half_bandwidth = solver.half_bandwidth;
        let main = DIAGONALS.len() / 2;
        let diagonal = |(offset, param): (usize, &Param)| {
            let content = Content::FromFn(&|row, system, _| match (row + offset).checked_sub(half_bandwidth) {
                Some(col) if col < m => matrices[system].get(row, col).unwrap_or(ZERO),
                _ => outside,
            });
            DenseOperand::matrix(inputs, param.name, ty, (m, matrices.len()), solver.layout, content)
        };
        DIAGONALS[main - half_bandwidth..=main + half_bandwidth]
            .iter()
            .enumerate()
            .map(diagonal)
            .collect()
    }

    /// Solves the systems that have these `matrices` and right-hand sides, and checks the solutions.
    pub fn check(
        &self,
        matrices: &[Sparse],
        right: Content,
        inputs: &mut Inputs,
        runner: &mut Runner,
        checks: &mut Checks,
    ) -> CaseResult {
        let Self {
            ty, solver, m, count, ..
        } = *self;
        let diagonals = self.diagonals(inputs, matrices)?;
        let name = if solver.is_batch { "x" } else { "B" };
        let x = DenseOperand::matrix(inputs, name, ty, (m, count), solver.layout, right)?;

        let outputs = runner.run(|session| {
            let upload = |diagonal: &DenseOperand| diagonal.upload(session, solver.diagonals_role);
            let diagonals = diagonals.iter().map(upload).collect::<CaseResult<_>>()?;
            let solutions = x.upload(session, Role::Output)?;
            let systems = DeviceSystems {
                m,
                count,
                diagonals,
                x: solutions,
                ld: x.ld,
                algo: solver.algorithm,
            };
            (solver.calls)(session, systems)?;
            session.read(solutions)
        })?;

        self.compare(checks, matrices, &x, &outputs)
    }

    /// Checks the residual of each system in each output.
    fn compare(&self, checks: &mut Checks, matrices: &[Sparse], x: &DenseOperand, outputs: &[Output]) -> CaseResult {
        let Self {
            ty, solver, m, count, ..
        } = *self;
        checks.check_gaps(&x.operand, outputs)?;
        let right = x.values_before();
        let cols = if solver.is_batch { 1 } else { count };
        let columns_of = |all: &Dense, system: usize| Dense {
            rows: m,
            cols,
            values: all.values[system * m * cols..][..m * cols].to_vec(),
        };
        checks.check_each_output(outputs, |checks, output| {
            let solutions = x.values_after(output);
            let positions = LazyCell::new(|| x.operand.positions(0).0);
            for (index, matrix) in matrices.iter().enumerate() {
                let system = BandedSystem {
                    matrix,
                    half_bandwidth: solver.half_bandwidth,
                    right: columns_of(&right, index),
                };

                let solution = columns_of(&solutions, index);
                let part = Part {
                    output,
                    batch_index: (matrices.len() > 1).then_some(index),
                };
                let details = OutputDetails {
                    positions: Some(&|| Positions(columns_of(&positions, index))),
                    before: Some(&|| system.right.clone()),
                    solution: Some(&|| system.expected_solution(ty)),
                    ..OutputDetails::default()
                };
                let residual = system.residual(&solution, ty);
                checks.compare_residual(part, &solution.values, &residual, || system.solution(), details)?;
            }
            Ok(())
        })
    }
}
