//! The code that the products of levels 2 and 3 share. Each updates a dense vector or matrix:
//! `y = alpha * A * op(x) + beta * y`.

use super::dense_operand::{DenseLayout, DenseOperand};
use crate::api::call::Pointer;
use crate::data::options::Operation;
use crate::data::scalar::{DataType, Value};
use crate::data::sparse::Sparse;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Output, Session};
use crate::reference::formula::{BoundedFormula, Formula};
use crate::routines::sparse::typed;
use crate::suite::field::Field::{self, Alpha, Alphai, Beta, Betai, Ldb, Ldc, TransB};
use crate::suite::name::Name;

/// Writes a product's case name: the type, `M`, `N`, the other `sizes`, the scalars and then `options`.
pub fn product_name(name: &mut Name, sizes: &[Field], options: &[Field]) {
    typed(name, &[Field::M, Field::N]);
    name.fields(sizes).fields(&[Alpha, Alphai, Beta, Betai]).fields(options);
}

/// The type and the scalars of a product.
#[derive(Clone, Copy)]
pub struct Scalars {
    pub ty: DataType,
    alpha: Value,
    pub beta: Value,
}

impl Scalars {
    pub fn declare(fields: &mut Fields) -> Self {
        Self {
            ty: fields.ty(),
            alpha: fields.alpha(),
            beta: fields.beta(),
        }
    }
}

/// The parameters of the dense matrices B and C of a level 3 product.
pub struct DenseMatrixParameters {
    pub trans_b: Operation,
    /// The number of columns of C.
    pub n: usize,
    b: DenseLayout,
    c: DenseLayout,
}

impl DenseMatrixParameters {
    pub fn declare(fields: &mut Fields) -> Self {
        Self {
            trans_b: fields.choice(TransB),
            n: fields.size(Field::N),
            b: DenseLayout::column_major(fields, Ldb),
            c: DenseLayout::column_major(fields, Ldc),
        }
    }
}

/// The operands of `y = alpha * A * op(x) + beta * y`. In level 3, x is the matrix B and y is the matrix C.
pub struct SparseDenseProduct {
    pub scalars: Scalars,
    /// The sparse matrix, with its operation already applied.
    pub a: Sparse,
    pub x: DenseOperand,
    pub op_x: Operation,
    pub y: DenseOperand,
}

/// The scalars and the dense operands, as the library takes them.
pub struct DeviceProduct {
    pub alpha: Pointer,
    pub beta: Pointer,
    pub x: Pointer,
    pub y: Pointer,
}

impl SparseDenseProduct {
    /// Generates the vectors x and y for the matrix `a`.
    pub fn with_vectors(inputs: &mut Inputs, scalars: Scalars, a: Sparse) -> CaseResult<Self> {
        let x = DenseOperand::vector(inputs, "x", scalars.ty, a.cols, Content::Random)?;
        let y = DenseOperand::vector(inputs, "y", scalars.ty, a.rows, Content::unless_zero(scalars.beta))?;
        Ok(Self {
            scalars,
            a,
            x,
            op_x: Operation::None,
            y,
        })
    }

    /// Generates the matrices B and C for the matrix `a`.
    pub fn with_matrices(
        inputs: &mut Inputs,
        scalars: Scalars,
        a: Sparse,
        dense: &DenseMatrixParameters,
    ) -> CaseResult<Self> {
        let Scalars { ty, beta, .. } = scalars;
        let &DenseMatrixParameters { trans_b, n, b, c } = dense;
        let x = DenseOperand::matrix(inputs, "B", ty, trans_b.shape(a.cols, n), b, Content::Random)?;
        let y = DenseOperand::matrix(inputs, "C", ty, (a.rows, n), c, Content::unless_zero(beta))?;
        Ok(Self {
            scalars,
            a,
            x,
            op_x: trans_b,
            y,
        })
    }

    pub fn upload(&self, session: &mut Session) -> CaseResult<DeviceProduct> {
        let Scalars { ty, alpha, beta } = self.scalars;
        Ok(DeviceProduct {
            alpha: session.scalar("alpha", ty, alpha)?,
            beta: session.beta(ty, beta)?,
            x: self.x.upload(session, Role::Input)?,
            y: self.y.upload(session, Role::Output)?,
        })
    }

    /// Returns the formula of the result.
    pub fn formula(&self) -> BoundedFormula<'_> {
        let Scalars { ty, alpha, beta } = self.scalars;
        let x = self.x.operand.at(0).apply(self.op_x);
        Formula::sparse_update(alpha, &self.a, x, beta, self.y.operand.at(0)).within(ty)
    }

    pub fn compare(&self, checks: &mut Checks, outputs: &[Output]) -> CaseResult {
        checks.compare_formula(&self.y.operand, outputs, |_| self.formula())
    }
}
