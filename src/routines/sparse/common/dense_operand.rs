//! The memory layout of a dense matrix, and a dense vector or matrix of the typed API.

use crate::api::call::Pointer;
use crate::data::dense::Dense;
use crate::data::options::Order;
use crate::data::scalar::DataType;
use crate::data::sparse::Sparse;
use crate::data::view::View;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Content, Inputs, Operand, Output, Session};
use crate::suite::field::Field;

/// The memory layout of a dense matrix.
#[derive(Clone, Copy)]
pub struct DenseLayout {
    pub order: Order,
    /// The leading dimension. A value that is too small is raised to the minimum.
    pub ld: usize,
}

impl DenseLayout {
    /// Reads the leading dimension of a column-major matrix from the field `ld`.
    pub fn column_major(fields: &mut Fields, ld: Field) -> Self {
        Self {
            order: Order::Column,
            ld: fields.size(ld),
        }
    }

    /// Reads the order and the leading dimension from the given fields.
    pub fn declare(fields: &mut Fields, order: Field, ld: Field) -> Self {
        Self {
            order: fields.choice(order),
            ld: fields.size(ld),
        }
    }

    pub fn unpadded(order: Order) -> Self {
        Self { order, ld: 0 }
    }

    /// Returns this layout with a leading dimension that is valid for a `rows` by `cols` matrix.
    pub fn fitted(self, rows: usize, cols: usize) -> Self {
        let min_ld = match self.order {
            Order::Column => rows,
            Order::Row => cols,
        };
        Self {
            ld: self.ld.max(min_ld).max(1),
            ..self
        }
    }
}

/// A dense vector or matrix, with the leading dimension to pass for it.
pub struct DenseOperand {
    pub operand: Operand,
    pub ld: usize,
}

impl DenseOperand {
    pub fn matrix(
        inputs: &mut Inputs,
        name: &'static str,
        ty: DataType,
        (rows, cols): (usize, usize),
        layout: DenseLayout,
        content: Content,
    ) -> CaseResult<Self> {
        let DenseLayout { order, ld } = layout.fitted(rows, cols);
        Ok(Self {
            operand: Operand::new(inputs, name, ty, View::ordered(rows, cols, ld, order), content)?,
            ld,
        })
    }

    pub fn vector(
        inputs: &mut Inputs,
        name: &'static str,
        ty: DataType,
        len: usize,
        content: Content,
    ) -> CaseResult<Self> {
        Self::matrix(
            inputs,
            name,
            ty,
            (len, 1),
            DenseLayout::unpadded(Order::Column),
            content,
        )
    }

    /// Creates the operand `A`, which holds `matrix` with its zeros written out.
    pub fn of_sparse(inputs: &mut Inputs, ty: DataType, matrix: &Sparse, layout: DenseLayout) -> CaseResult<Self> {
        let content = Content::Entries(matrix);
        Self::matrix(inputs, "A", ty, (matrix.rows, matrix.cols), layout, content)
    }

    /// Returns the values that the library is given.
    pub fn values_before(&self) -> Dense {
        self.operand.values_at(0)
    }

    /// Returns the values that the library left in `output`.
    pub fn values_after(&self, output: &Output) -> Dense {
        self.operand.values_after(output, 0)
    }

    pub fn upload(&self, session: &mut Session, role: Role) -> CaseResult<Pointer> {
        self.operand.upload(session, role)
    }
}
