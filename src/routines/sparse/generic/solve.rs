//! SpSV and SpSM: solve `op(A) * y = alpha * op(x)` for a triangular matrix.

use super::super::triangular::Triangular;
use super::prelude::*;
use super::sequence::{Calls, Options, Problem, in_turn, in_turn_twice};
use crate::reference::solve::{TriangularSystem, zero_pivot};
use crate::suite::field::Field::{DiagType, FillMode, OrderB, OrderC};

/// The triangle of each turn of a reused descriptor. With `op(A)` changing at every turn, all four pairs occur.
const TURNS: [Fill; 4] = [Fill::Lower, Fill::Upper, Fill::Upper, Fill::Lower];
const OPTIONS: [Field; 9] = [Alpha, Alphai, TransA, TransB, OrderB, OrderC, DiagType, FillMode, BaseA];

pub const fn spsv(name: &'static str) -> Routine {
    generic(name, |trial| once(trial, &VECTOR)).named(|name| {
        indexed(name, &[Field::M, Field::N]);
        name.fields(&OPTIONS).field(Field::SpsvAlg);
    })
}

pub const fn spsm(name: &'static str) -> Routine {
    generic(name, |trial| once(trial, &MATRIX)).named(spsm_name)
}

/// Its last call takes no workspace.
pub const fn spsm_ex(name: &'static str) -> Routine {
    generic(name, |trial| once(trial, &MATRIX_EX)).named(spsm_name)
}

fn spsm_name(name: &mut Name) {
    indexed(name, &[Field::M, Field::N, Field::K]);
    name.fields(&OPTIONS).field(Field::SpsmAlg);
}

pub const SPSV_REUSE: Routine = generic("spsv_csr_reuse_descr", |trial| reuse(trial, &VECTOR))
    .named(|name| indexed(name, &[Field::M, Field::N, Alpha, Alphai, BaseA]));
pub const SPSM_REUSE: Routine = generic("spsm_csr_reuse_descr", |trial| reuse(trial, &MATRIX))
    .named(|name| indexed(name, &[Field::M, Field::N, Field::K, Alpha, Alphai, BaseA]));

pub static VECTOR: Calls = Calls {
    buffer_size: &SPSV_BUFFER_SIZE,
    prepare: &SPSV_ANALYSIS,
    compute: &SPSV_SOLVE,
    is_preparing_optional: false,
    sparse: MAT_A,
    dense: [VEC_X, VEC_Y],
    arrangements: None,
    result: Y,
    algorithm: (SPSV_ALG, Field::SpsvAlg),
};

pub static MATRIX: Calls = Calls {
    buffer_size: &SPSM_BUFFER_SIZE,
    prepare: &SPSM_ANALYSIS,
    compute: &SPSM_SOLVE,
    dense: [DENSE_B, DENSE_C],
    arrangements: Some([(OrderB, Field::Ldb), (OrderC, Field::Ldc)]),
    algorithm: (SPSM_ALG, Field::SpsmAlg),
    ..VECTOR
};

static MATRIX_EX: Calls = Calls { compute: &SPSM_SOLVE_EX, ..MATRIX };

/// The case's options, its matrix, and the triangle of it that is meant.
pub fn operands(trial: &mut Trial, calls: &'static Calls) -> Step<(Options, SpMat, (Fill, Diagonal))> {
    let Triangular { stored, fill, diagonal, .. } = Triangular::new(trial, 1)?;
    let ty = trial.ty();
    Ok((Options::of(trial, calls, ty.into())?, SpMat::new(trial, stored, ty, BaseA)?, (fill, diagonal)))
}

fn once(trial: &mut Trial, calls: &'static Calls) -> Step {
    let (options, a, triangle) = operands(trial, calls)?;
    let solve = Solve::new(trial, &a, triangle, options)?;
    in_turn(trial, &a, &[&solve])
}

/// Both triangles of one matrix, which share its diagonal.
fn reuse(trial: &mut Trial, calls: &'static Calls) -> Step {
    let lower = Triangular::shaped(trial, 1, Fill::Lower, Diagonal::NonUnit)?.stored;
    let upper = Triangular::shaped(trial, 1, Fill::Upper, Diagonal::NonUnit)?.stored;
    let entries =
        lower.entries().filter(|(row, col, _)| row >= col).chain(upper.entries().filter(|(row, col, _)| row < col));
    let (ty, algorithm) = (trial.ty(), trial.case.int(calls.algorithm.1));
    let a = SpMat::new(trial, Sparse::of_entries(lower.rows, lower.cols, entries.collect()), ty, BaseA)?;
    let options = Options::of(trial, calls, ty.into())?;
    let solve = |(turn, fill)| Solve::new(trial, &a, (fill, Diagonal::NonUnit), options.for_turn(turn, &[algorithm]));
    let solves = TURNS.into_iter().enumerate().map(solve).collect::<Step<Vec<_>>>()?;
    in_turn_twice(trial, &a, &solves)
}

pub struct Solve {
    pub x: DnOperand,
    pub y: DnOperand,
    /// `op` of the triangle.
    matrix: Sparse,
    triangle: (Fill, Diagonal),
    options: Options,
}

impl Solve {
    pub fn new(trial: &mut Trial, a: &SpMat, triangle: (Fill, Diagonal), options: Options) -> Step<Self> {
        let Options { operations: [op_a, op_b], arrangements: [of_x, of_y], .. } = options;
        let (matrix, ty) = (a.members[0].triangle(triangle.0, triangle.1).apply(op_a), trial.ty());
        if zero_pivot(&matrix).is_some() {
            return Err(Stop::Skip(
                "the generic API reports no pivot, so a singular system has no right answer".into(),
            ));
        }
        let (m, k) = (matrix.rows, if of_x.is_some() { trial.size(Field::K)? } else { 1 });
        let x = DnOperand::new(trial, (X, ty), op_b.shape(m, k), of_x, Content::Random)?;
        let y = DnOperand::new(trial, (Y, ty), (m, k), of_y, Content::Unread)?;
        Ok(Self { x, y, matrix, triangle, options })
    }

    /// Tells `MAT_A` which triangle is meant.
    pub fn set_attributes(&self, session: &mut Session) -> Step {
        session.alias(SP_MAT, MAT_A);
        set_attribute(session, Attribute::Fill, self.triangle.0 as usize)?;
        set_attribute(session, Attribute::Diagonal, self.triangle.1 as usize)
    }
}

/// Of `SP_MAT`.
pub fn set_attribute(session: &mut Session, attribute: Attribute, number: usize) -> Step {
    session.buffer(ATTRIBUTE_DATA, &Array::of_indices(DataType::I32, &[number], 0), Role::Input, PointerMode::Host)?;
    session.set(ATTRIBUTE, attribute).set(ATTRIBUTE_BYTES, DataType::I32.size()).call(&SP_MAT_SET_ATTRIBUTE)
}

impl Problem for Solve {
    fn options(&self) -> &Options {
        &self.options
    }

    fn bind(&self, session: &mut Session) -> Step {
        self.set_attributes(session)?;
        self.options.bind_dense(session, [&self.x, &self.y], Role::Output)?;
        match self.options.calls.arrangements {
            None => session.create(SPSV_DESCR, &SPSV_CREATE_DESCR, &SPSV_DESTROY_DESCR),
            Some(_) => session.create(SPSM_DESCR, &SPSM_CREATE_DESCR, &SPSM_DESTROY_DESCR),
        }
    }

    fn compare(&self, trial: &mut Trial, outputs: &[Output]) -> Step {
        let Options { operations: [op_a, op_b], alpha, .. } = self.options;
        let (fill, right) = (self.triangle.0.after(op_a), &self.x.member(0).apply(op_b));
        let system = TriangularSystem { matrix: &self.matrix, fill, block: 1, alpha, right };
        trial.check_gaps(&self.y.operand, outputs)?;
        outputs.iter().try_for_each(|output| {
            let found = self.y.operand.member_after(output, 0);
            trial.compare_residual(output, &found.values, &system.residual(&found, trial.ty()), || system.solution())
        })
    }
}
