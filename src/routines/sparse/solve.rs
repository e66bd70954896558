//! Triangular solves of levels 2 and 3: `op(A) * solution = alpha * right`.

use super::stored::describe_triangle;
use super::triangular::Triangular;
use super::typed_prelude::*;
use crate::device::api::sparse::level2::*;
use crate::device::api::sparse::level3::*;
use crate::suite::field::Field::{DiagType, FillMode};

pub const ROUTINES: &[&Routine] = &[
    &routine("csrsv2", "level2", |trial| solve(trial, &CSRSV2_STEPS, 1, Sides::Vectors))
        .named(|name| typed(name, &[Field::M, Alpha, Alphai, DiagType, FillMode, SolvePolicy, TransA, BaseA])),
    &routine("bsrsv2", "level2", |trial| solve(trial, &BSRSV2_STEPS, trial.positive(BlockDim)?, Sides::Vectors)).named(
        |name| typed(name, &[Field::M, BlockDim, Alpha, Alphai, DiagType, FillMode, SolvePolicy, TransA, DirA, BaseA]),
    ),
    &routine("csrsm2", "level3", |trial| solve(trial, &CSRSM2_STEPS, 1, Sides::InPlace)).named(|name| {
        typed(name, &[Field::M, Field::N, Alpha, Alphai, TransA, TransB, DiagType, FillMode, SolvePolicy, BaseA])
    }),
    &routine("bsrsm2", "level3", |trial| solve(trial, &BSRSM2_STEPS, trial.positive(BlockDim)?, Sides::Matrices))
        .named(|name| typed(name, &[Field::M, Field::N, BlockDim, Alpha, Alphai, TransA, TransB, DirA, BaseA])),
];

/// How a solver takes its right-hand side and returns its solution.
#[derive(Clone, Copy, PartialEq)]
enum Sides {
    Vectors,
    Matrices,
    /// One matrix holds both.
    InPlace,
}

/// The matrix of a solver or a factorisation. CSR is the case of blocks of 1.
pub struct Square {
    pub stored: Stored,
    pub direction: Direction,
    size: usize,
    block: usize,
    policy: i64,
}

impl Square {
    pub fn new(trial: &mut Trial, matrix: &Sparse, block: usize) -> Step<Self> {
        let (direction, policy) = (trial.choice(DirA)?, trial.case.int(SolvePolicy));
        let stored = Stored::bsr(trial, matrix, (block, block), direction, trial.choice(BaseA)?)?;
        Ok(Self { stored, direction, size: matrix.rows, block, policy })
    }

    /// Binds all but the values, and a new info object.
    pub fn bind_pattern(&self, session: &mut Session, steps: &Solver) -> Step {
        session.set(M, self.size).set(MB, self.size / self.block).set(BLOCK_DIM, self.block);
        self.stored.bind_pattern(session.set(DIRECTION, self.direction).set(POLICY, self.policy), A)?;
        bind_info(session, steps.create, steps.destroy)
    }

    /// Makes the calls from the workspace on. `pivot` is the row of blocks that they must report.
    pub fn run(&self, session: &mut Session, steps: &Solver, pivot: Option<usize>) -> Step {
        session.workspace(steps.buffer_size)?;
        session.call(steps.analysis)?;
        session.compute(steps.compute)?;
        session.expect_pivot(steps.zero_pivot, pivot, self.stored.base.offset())
    }
}

fn solve(trial: &mut Trial, steps: &Solver, block: usize, sides: Sides) -> Step {
    let (ty, alpha, op_a) = (trial.ty(), trial.alpha(), trial.choice::<Operation>(TransA)?);
    let (op_b, count) =
        if sides == Sides::Vectors { (Operation::None, 1) } else { (trial.choice(TransB)?, trial.size(Field::N)?) };
    let a = Triangular::new(trial, block)?;
    let (square, shape) = (Square::new(trial, &a.stored, block)?, op_b.shape(a.size(), count));
    let right =
        Full::matrix(trial, if sides == Sides::Vectors { VECTOR_X } else { FULL_B }, shape, Ldb, Content::Random)?;
    let apart = match sides {
        Sides::Vectors => Some(Full::vector(trial, VECTOR_Y, a.size(), Content::Unread)?),
        Sides::Matrices => Some(Full::matrix(trial, FULL_X, shape, Ldc, Content::Unread)?),
        Sides::InPlace => None,
    };
    let solution = apart.as_ref().unwrap_or(&right);

    let outputs = trial.on_device(|session| {
        square.bind_pattern(session, steps)?;
        session.input(A.values, &square.stored.values)?;
        describe_triangle(session, A, a.fill, a.diagonal)?;
        session.set(OP_A, op_a).set(OP_B, op_b).set(N, count).set(ALGO, 0usize).scalar(ALPHA, ty, alpha)?;
        if sides != Sides::InPlace {
            right.bind(session, Role::Input)?;
        }
        solution.bind(session, Role::Output)?;
        square.run(session, steps, a.pivot)?;
        a.pivot.is_none().then(|| solution.read(session)).transpose()
    })?;

    let outputs: Vec<Output> = outputs.into_iter().flatten().collect();
    trial.check_gaps(&solution.operand, &outputs)?;
    // rocSPARSE conjugates the right-hand side, but not the solution.
    let op_solution = if op_b == Operation::None { op_b } else { Operation::Transpose };
    let solutions =
        outputs.iter().map(|output| (output.into(), solution.operand.member_after(output, 0).apply(op_solution)));
    a.compare(trial, (op_a, alpha, &right.given().apply(op_b)), solutions)
}
