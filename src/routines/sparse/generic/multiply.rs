//! SpMV and SpMM: `y = alpha * op(A) * op(x) + beta * y`, for a dense vector, a matrix or a batch of matrices.

use super::prelude::*;
use super::sequence::{Calls, Options, Problem, batch_modes, in_turn, in_turn_twice};
use super::signature::{index_fields, product_types, spmv_types, taken, with_extras};
use super::sparse::case_matrix;
use crate::suite::field::Field::{BlockDim, DirA, OrderB, OrderC, SpmmAlg, SpmvAlg};

/// Enough for each of three algorithms to meet both `op(A)`.
const TURNS: usize = 6;
const SCALARS: [Field; 4] = [Alpha, Alphai, Beta, Betai];

pub const fn spmv(name: &'static str) -> Routine {
    spmv_by(name, |trial| once(trial, vector_operands)).named(|name| {
        let is_plain = matches!(format_of(name.record), Format::Csr | Format::Coo | Format::CooAos);
        spmv_name(name);
        name.field_if(is_plain && name.record.has(Field::CallPreprocess), Field::CallPreprocess);
    })
}

pub const SPMV_REUSE: Routine =
    spmv_by("spmv_csr_reuse_descr", |trial| reuse(trial, vector_operands, &SPMV_CSR_ALGORITHMS));

const fn spmv_by(name: &'static str, run: fn(&mut Trial) -> Step) -> Routine {
    generic(name, run).named(spmv_name).accepting(|case| spmv_types(case).is_some())
}

fn spmv_name(name: &mut Name) {
    let format = format_of(name.record);
    typed(name.fields(index_fields(format)).fields(&[Field::AType, Field::XType, Field::YType]), &[Field::M, Field::N]);
    name.field_if(format == Format::SlicedEll, Field::SliceSize).fields(&SCALARS).fields(&[TransA, BaseA, SpmvAlg]);
    name.fields(if format == Format::Bsr { &[BlockDim, DirA] } else { &[] });
}

pub const fn spmm(name: &'static str) -> Routine {
    spmm_by(name, |trial| once(trial, matrix_operands))
}

pub const fn spmm_batched(name: &'static str) -> Routine {
    spmm_by(name, batched)
}

pub const SPMM_REUSE: Routine =
    spmm_by("spmm_csr_reuse_descr", |trial| reuse(trial, matrix_operands, &SPMM_CSR_ALGORITHMS)).named(|name| {
        indexed(name, &[Field::M, Field::N, Field::K]);
        with_extras(name.fields(&SCALARS).field(BaseA));
    });

const fn spmm_by(name: &'static str, run: fn(&mut Trial) -> Step) -> Routine {
    generic(name, run).accepting(|case| product_types(case).is_some()).named(|name| {
        let format = format_of(name.record);
        indexed(name, &[Field::M, Field::N, Field::K]);
        name.field_if(format == Format::BlockedEll, BlockDim).fields(&SCALARS);
        name.fields(&[TransA, TransB, OrderB, OrderC, BaseA]).fields(match format {
            Format::BlockedEll => &[DirA, SpmmAlg, GraphTest],
            Format::Bsr => &[SpmmAlg, BlockDim, DirA],
            _ => &[SpmmAlg, GraphTest],
        });
        with_extras(name);
    })
}

static VECTOR: Calls = Calls {
    buffer_size: &SPMV_BUFFER_SIZE,
    prepare: &SPMV_PREPROCESS,
    compute: &SPMV,
    is_preparing_optional: true,
    sparse: MAT_A,
    dense: [VEC_X, VEC_Y],
    arrangements: None,
    result: Y,
    algorithm: (SPMV_ALG, SpmvAlg),
};

static MATRIX: Calls = Calls {
    buffer_size: &SPMM_BUFFER_SIZE,
    prepare: &SPMM_PREPROCESS,
    compute: &SPMM,
    dense: [DENSE_B, DENSE_C],
    arrangements: Some([(OrderB, Field::Ldb), (OrderC, Field::Ldc)]),
    algorithm: (SPMM_ALG, SpmmAlg),
    ..VECTOR
};

/// Gives the case's options, and its matrix as a batch of so many.
pub type Operands = fn(&mut Trial, usize) -> Step<(Options, SpMat)>;

pub fn vector_operands(trial: &mut Trial, count: usize) -> Step<(Options, SpMat)> {
    let (ty, precision) = taken(spmv_types(&trial.case))?;
    let matrix = case_matrix(trial, ty, (Field::M, Field::N))?;
    Ok((Options::of(trial, &VECTOR, precision)?, SpMat::batch(trial, matrix, count, ty, BaseA)?))
}

/// Here `M` and `K` are the sizes of `op(A)`.
pub fn matrix_operands(trial: &mut Trial, count: usize) -> Step<(Options, SpMat)> {
    let options = Options::of(trial, &MATRIX, taken(product_types(&trial.case))?)?;
    let matrix = case_matrix(trial, options.precision.input, options.operations[0].shape(Field::M, Field::K))?;
    Ok((options, SpMat::batch(trial, matrix, count, options.precision.input, BaseA)?))
}

fn once(trial: &mut Trial, operands: Operands) -> Step {
    let (options, a) = operands(trial, 1)?;
    let product = Product::new(trial, &a, options)?;
    in_turn(trial, &a, &[&product])
}

fn batched(trial: &mut Trial) -> Step {
    batch_modes(trial).into_iter().try_for_each(|[of_a, of_b]| {
        let (options, a) = matrix_operands(trial, of_a)?;
        let product = Product::new(trial, &a, options.batched([of_b, of_a.max(of_b)]))?;
        in_turn(trial, &a, &[&product])
    })
}

fn reuse(trial: &mut Trial, operands: Operands, algorithms: &[i64]) -> Step {
    let (options, a) = operands(trial, 1)?;
    let products = (0..TURNS).map(|turn| Product::new(trial, &a, options.for_turn(turn, algorithms)));
    let products = products.collect::<Step<Vec<_>>>()?;
    in_turn_twice(trial, &a, &products)
}

pub struct Product<'a> {
    a: &'a SpMat,
    pub x: DnOperand,
    pub y: DnOperand,
    options: Options,
}

impl<'a> Product<'a> {
    pub fn new(trial: &mut Trial, a: &'a SpMat, options: Options) -> Step<Self> {
        let Options { operations: [op_a, op_b], arrangements: [of_x, of_y], precision, .. } = options;
        let (m, k) = op_a.shape(a.members[0].rows, a.members[0].cols);
        let n = if of_x.is_some() { trial.size(Field::N)? } else { 1 };
        let x = DnOperand::new(trial, (X, precision.input), op_b.shape(k, n), of_x, Content::Random)?;
        let y = DnOperand::new(trial, (Y, precision.output), (m, n), of_y, Content::unless_zero(options.beta))?;
        Ok(Self { a, x, y, options })
    }
}

impl Problem for Product<'_> {
    fn options(&self) -> &Options {
        &self.options
    }

    fn bind(&self, session: &mut Session) -> Step {
        self.options.bind_dense(session, [&self.x, &self.y], Role::Output)
    }

    fn compare(&self, trial: &mut Trial, outputs: &[Output]) -> Step {
        let Options { operations: [op_a, op_b], alpha, beta, precision, .. } = self.options;
        let precision = trial.sum_of_products(precision);
        trial.compare_operand(&self.y.operand, outputs, |member| {
            let product = Sums::sparse_product(&self.a.member(member).apply(op_a), &self.x.member(member).apply(op_b));
            product.update(alpha, beta, self.y.member(member)).within(precision)
        })
    }
}
