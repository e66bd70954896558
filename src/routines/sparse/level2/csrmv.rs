//! Tests of `hipsparseXcsrmv`.
//!
//! This file spells out every step, so it is a good model for a new routine.

use crate::api::sparse::A;
use crate::api::sparse::level2::hipsparseXcsrmv;
use crate::data::options::{Base, Operation};
use crate::data::scalar::{DataType, Value};
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, MatrixSource, Runner, Test};
use crate::reference::formula::Formula;
use crate::routines::Routine;
use crate::routines::sparse::common::csr_matrix::CsrArrays;
use crate::routines::sparse::common::dense_operand::DenseOperand;
use crate::routines::sparse::common::sparse_dense_product::product_name;
use crate::routines::sparse::routine;
use crate::suite::field::Field::{self, BaseA, GraphTest, TransA};

pub const CSRMV: Routine =
    routine("csrmv", "level2", Csrmv::declare).named(|name| product_name(name, &[], &[TransA, BaseA, GraphTest]));

/// Checks `y = alpha * op(A) * x + beta * y` for a matrix A in CSR.
struct Csrmv {
    ty: DataType,
    source: MatrixSource,
    base: Base,
    trans_a: Operation,
    alpha: Value,
    beta: Value,
}

impl Csrmv {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self {
            ty: fields.ty(),
            source: MatrixSource::declare(fields, Field::M, Field::N),
            base: fields.choice(Field::BaseA),
            trans_a: fields.choice(Field::TransA),
            alpha: fields.alpha(),
            beta: fields.beta(),
        })
    }
}

impl Test for Csrmv {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let Self {
            ty,
            ref source,
            base,
            trans_a,
            alpha,
            beta,
        } = *self;

        // Generate the inputs. If beta is 0, y holds poison, because the library must not read it.
        let matrix = source.matrix(inputs, ty)?;
        let csr = CsrArrays::new(inputs, ty, &matrix, base);
        let op_a = matrix.apply(trans_a);
        let x = DenseOperand::vector(inputs, "x", ty, op_a.cols, Content::Random)?;
        let y = DenseOperand::vector(inputs, "y", ty, op_a.rows, Content::unless_zero(beta))?;

        // Make the call, once in each pointer mode.
        let outputs = runner.run(|session| {
            let a = csr.upload(session, A)?;
            let call = hipsparseXcsrmv {
                handle: session.handle,
                transA: trans_a,
                m: matrix.rows,
                n: matrix.cols,
                nnz: a.nnz,
                alpha: session.scalar("alpha", ty, alpha)?,
                descrA: a.descr,
                csrSortedValA: a.values,
                csrSortedRowPtrA: a.row_ptr,
                csrSortedColIndA: a.col_ind,
                x: x.upload(session, Role::Input)?,
                beta: session.beta(ty, beta)?,
                y: y.upload(session, Role::Output)?,
            };
            session.compute(call)?;
            session.read(call.y)
        })?;

        // Compare each output with the formula, within the bounds on its rounding errors in `ty`.
        checks.compare_formula(&y.operand, &outputs, |_| {
            Formula::sparse_update(alpha, &op_a, x.operand.at(0), beta, y.operand.at(0)).within(ty)
        })
    }
}
