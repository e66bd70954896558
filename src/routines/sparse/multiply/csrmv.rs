//! csrmv: `y = alpha * op(A) * x + beta * y`, for a matrix A in CSR.

use crate::api::sparse::A;
use crate::api::sparse::level2::hipsparseXcsrmv;
use crate::data::options::{Base, Operation};
use crate::data::scalar::{DataType, Value};
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, MatrixSource, Runner, Test};
use crate::reference::sums::Sums;
use crate::routines::sparse::csr::CsrArrays;
use crate::routines::sparse::dense::DenseOperand;
use crate::suite::field::Field;

pub struct Csrmv {
    ty: DataType,
    source: MatrixSource,
    base: Base,
    trans_a: Operation,
    alpha: Value,
    beta: Value,
}

impl Csrmv {
    pub fn declare(fields: &mut Fields) -> Box<dyn Test> {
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
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let Self {
            ty,
            ref source,
            base,
            trans_a,
            alpha,
            beta,
        } = *self;

        // The inputs. Where beta is 0, y is poison, which the library must not read.
        let matrix = source.matrix(inputs, ty)?;
        let csr = CsrArrays::new(inputs, ty, &matrix, base);
        let op_a = matrix.apply(trans_a);
        let x = DenseOperand::vector(inputs, "x", ty, op_a.cols, Content::Random)?;
        let y = DenseOperand::vector(inputs, "y", ty, op_a.rows, Content::unless_zero(beta))?;

        // The call, once in each pointer mode.
        let outputs = device.run(|session| {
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

        // The reference, with a bound on each element's rounding error in `ty`.
        let expected = Sums::sparse_product(&op_a, &x.given())
            .sparse_update(alpha, beta, y.given())
            .within(ty);

        // The comparison.
        y.compare(checks, &outputs, &expected)
    }
}
