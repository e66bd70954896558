//! Tridiagonal and pentadiagonal solves, in place of the right-hand sides.

use std::cell::LazyCell;

use super::banded_calls::{BandSolver, DeviceSystems};
use crate::api::param::Param;
use crate::api::sparse::banded::DIAGONALS;
use crate::data::dense::Dense;
use crate::data::generate::dominant_band;
use crate::data::scalar::{DataType, Value, ZERO, real};
use crate::data::sparse::Sparse;
use crate::device::buffers::Role;
use crate::harness::OutputDetails;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Part, Positions, Runner, Test};
use crate::reference::banded::BandedSystem;
use crate::routines::Routine;
use crate::routines::sparse::dense::DenseOperand;
use crate::routines::sparse::pivot::Pivot;
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, BatchCount, GpsvAlg, GtsvAlg, Ldb};
use crate::suite::name::Name;

pub const ROUTINES: &[&Routine] = &[
    &routine("gtsv2", "precond", |fields| {
        Banded::declare(gtsv2(fields), fields, ZERO)
    })
    .named(sides_name),
    &routine("gtsv2_nopivot", "precond", |fields| {
        Banded::declare(nopivot(fields), fields, ZERO)
    })
    .named(sides_name),
    &routine("gtsv2_strided_batch", "precond", |fields| {
        Banded::declare(strided_batch(fields), fields, ZERO)
    })
    .named(batch_name),
    &routine("gtsv_interleaved_batch", "precond", |fields| {
        Banded::declare(
            BandSolver::GtsvInterleavedBatch(fields.algorithm_up_to(GtsvAlg, 3)),
            fields,
            ZERO,
        )
    })
    .named(|name| typed(name, &[Field::M, BatchCount, GtsvAlg])),
    &routine("gpsv_interleaved_batch", "precond", |fields| {
        Banded::declare(
            BandSolver::GpsvInterleavedBatch(fields.algorithm_up_to(GpsvAlg, 1)),
            fields,
            ZERO,
        )
    })
    .named(|name| typed(name, &[Field::M, BatchCount, GpsvAlg])),
    &routine("gtsv2_garbage", "precond", |fields| {
        Banded::declare(gtsv2(fields), fields, GARBAGE)
    })
    .named(sides_name)
    .ours(),
    &routine("gtsv2_nopivot_garbage", "precond", |fields| {
        Banded::declare(nopivot(fields), fields, GARBAGE)
    })
    .named(sides_name)
    .ours(),
    &routine("gtsv2_strided_batch_garbage", "precond", |fields| {
        Banded::declare(strided_batch(fields), fields, GARBAGE)
    })
    .named(batch_name)
    .ours(),
    &routine("gtsv2_pivoting", "precond", PivotingExample::declare).ours(),
];

/// What an application may leave in the elements of the diagonals that lie outside the matrix.
const GARBAGE: Value = Value::new(1e9, -1e9);

fn sides_name(name: &mut Name) {
    typed(name, &[Field::M, Field::N]);
}

fn batch_name(name: &mut Name) {
    typed(name, &[Field::M, BatchCount]);
}

fn gtsv2(fields: &mut Fields) -> BandSolver {
    BandSolver::Gtsv2 { ldb: fields.size(Ldb) }
}

fn nopivot(fields: &mut Fields) -> BandSolver {
    BandSolver::Gtsv2Nopivot { ldb: fields.size(Ldb) }
}

fn strided_batch(fields: &mut Fields) -> BandSolver {
    BandSolver::Gtsv2StridedBatch {
        stride: fields.size(Ldb),
    }
}

/// A solve, whatever its matrices and right-hand sides hold.
struct Solve {
    ty: DataType,
    solver: BandSolver,
    m: usize,
    /// Of the right-hand sides.
    count: usize,
    /// For the elements of the diagonals that lie outside the matrix.
    outside: Value,
}

/// Generated systems.
struct Banded {
    solve: Solve,
    /// The matrices have zeros on their diagonals, which a solver that pivots gets past.
    needs_pivoting: bool,
}

impl Banded {
    fn declare(solver: BandSolver, fields: &mut Fields, outside: Value) -> Box<dyn Test> {
        let (ty, m) = (fields.ty(), fields.positive(Field::M));
        let count = fields.size(if solver.is_batch() { BatchCount } else { Field::N });
        let needs_pivoting = fields.choice::<Pivot>(Field::Pivot) == Pivot::Numerical;
        fields.require(
            solver.pivots() || !needs_pivoting,
            "the suite asks for a zero pivot, and this solver exchanges no rows",
        );
        Box::new(Self {
            solve: Solve {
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

impl Test for Banded {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let Solve {
            ty, solver, m, count, ..
        } = self.solve;
        let systems = if solver.is_batch() { count } else { 1 };
        inputs.reserve(
            ty,
            0,
            m.saturating_mul(systems).saturating_mul(solver.half_bandwidth() + 1),
        )?;
        let matrix = |_| {
            dominant_band(
                (m, solver.half_bandwidth()),
                self.needs_pivoting,
                ty,
                inputs.kind,
                &mut inputs.random,
            )
        };
        let matrices = Vec::from_iter((0..systems).map(matrix));
        self.solve.check(&matrices, Content::Random, inputs, device, checks)
    }
}

/// Elimination without exchanges meets a zero pivot in the second row. The solution is (8, -3.5, 0, -4).
struct PivotingExample(Solve);

impl PivotingExample {
    const ROWS: [[f64; 4]; 4] = [
        [1.0, 2.0, 0.0, 0.0],
        [2.0, 4.0, -1.0, 0.0],
        [0.0, -2.0, 1.0, 1.0],
        [0.0, 0.0, 3.0, -1.0],
    ];

    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self(Solve {
            ty: fields.ty(),
            solver: gtsv2(fields),
            m: Self::ROWS.len(),
            count: 1,
            outside: ZERO,
        }))
    }
}

impl Test for PivotingExample {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let matrix = Sparse::from_dense(&Dense::from_fn(self.0.m, self.0.m, |row, col| {
            real(Self::ROWS[row][col])
        }));
        self.0.check(
            &[matrix],
            Content::FromFn(&|row, _, _| real(row as f64 + 1.0)),
            inputs,
            device,
            checks,
        )
    }
}

impl Solve {
    /// From the lowest to the highest, each with a column for each matrix.
    fn diagonals(&self, inputs: &mut Inputs, matrices: &[Sparse]) -> CaseResult<Vec<DenseOperand>> {
        let Self {
            ty, solver, m, outside, ..
        } = *self;
        let (half_bandwidth, main) = (solver.half_bandwidth(), DIAGONALS.len() / 2);
        let diagonal = |(place, param): (usize, &Param)| {
            let content = Content::FromFn(&|row, system, _| match (row + place).checked_sub(half_bandwidth) {
                Some(col) if col < m => matrices[system].get(row, col).unwrap_or(ZERO),
                _ => outside,
            });
            DenseOperand::matrix(inputs, param.name, ty, (m, matrices.len()), solver.storage(), content)
        };
        DIAGONALS[main - half_bandwidth..=main + half_bandwidth]
            .iter()
            .enumerate()
            .map(diagonal)
            .collect()
    }

    fn check(
        &self,
        matrices: &[Sparse],
        right: Content,
        inputs: &mut Inputs,
        device: &mut Runner,
        checks: &mut Checks,
    ) -> CaseResult {
        let Self {
            ty, solver, m, count, ..
        } = *self;
        let diagonals = self.diagonals(inputs, matrices)?;
        let name = if solver.is_batch() { "x" } else { "B" };
        let x = DenseOperand::matrix(inputs, name, ty, (m, count), solver.storage(), right)?;

        let outputs = device.run(|session| {
            let upload = |diagonal: &DenseOperand| diagonal.upload(session, solver.role_of_diagonals());
            let diagonals = diagonals.iter().map(upload).collect::<CaseResult<_>>()?;
            let solutions = x.upload(session, Role::Output)?;
            solver.call(
                session,
                DeviceSystems {
                    m,
                    count,
                    diagonals,
                    x: solutions,
                    ld: x.ld,
                },
            )?;
            session.read(solutions)
        })?;

        checks.check_gaps(&x.operand, &outputs)?;
        let (right, cols) = (x.given(), if solver.is_batch() { 1 } else { count });
        let columns_of = |all: &Dense, system: usize| Dense {
            rows: m,
            cols,
            values: all.values[system * m * cols..][..m * cols].to_vec(),
        };
        for output in &outputs {
            let solutions = x.returned(output);
            let positions = LazyCell::new(|| x.operand.positions(0).0);
            for (index, matrix) in matrices.iter().enumerate() {
                let system = BandedSystem {
                    matrix,
                    half_bandwidth: solver.half_bandwidth(),
                    right: columns_of(&right, index),
                };

                let solution = columns_of(&solutions, index);
                let part = Part {
                    output,
                    batch_index: (matrices.len() > 1).then_some(index),
                };
                let data = OutputDetails {
                    positions: Some(&|| Positions(columns_of(&positions, index))),
                    solution: Some(&|| system.expected_solution(ty)),
                    ..OutputDetails::default()
                };
                let residual = system.residual(&solution, ty);
                checks.compare_residual(part, &solution.values, &residual, || system.solution(), data)?;
            }
        }
        Ok(())
    }
}
