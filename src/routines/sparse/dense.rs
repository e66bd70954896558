//! A dense vector or matrix of the typed API.

use crate::api::call::Pointer;
use crate::data::dense::Dense;
use crate::data::options::Order;
use crate::data::scalar::{DataType, ZERO};
use crate::data::sparse::Sparse;
use crate::data::view::View;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Operand, Output, Session};
use crate::reference::compare::Expected;
use crate::suite::field::Field;

/// How a dense matrix lies in memory.
#[derive(Clone, Copy)]
pub struct Storage {
    pub order: Order,
    /// The leading dimension. One that is too small is raised to the least that is valid.
    pub ld: usize,
}

impl Storage {
    /// `ld` is the field that holds the leading dimension.
    pub fn column_major(fields: &mut Fields, ld: Field) -> Self {
        Self {
            order: Order::Column,
            ld: fields.size(ld),
        }
    }

    pub fn unpadded(order: Order) -> Self {
        Self { order, ld: 0 }
    }
}

pub struct DenseOperand {
    pub operand: Operand,
    /// The leading dimension.
    pub ld: usize,
}

impl DenseOperand {
    pub fn matrix(
        inputs: &mut Inputs,
        name: &'static str,
        ty: DataType,
        (rows, cols): (usize, usize),
        Storage { order, ld }: Storage,
        content: Content,
    ) -> CaseResult<Self> {
        let least = match order {
            Order::Column => rows,
            Order::Row => cols,
        };
        let ld = ld.max(least).max(1);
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
        Self::matrix(inputs, name, ty, (len, 1), Storage::unpadded(Order::Column), content)
    }

    /// `A`, holding `matrix` with its zeros written out.
    pub fn of_sparse(inputs: &mut Inputs, ty: DataType, matrix: &Sparse, storage: Storage) -> CaseResult<Self> {
        let content = Content::FromFn(&|row, col, _| matrix.get(row, col).unwrap_or(ZERO));
        Self::matrix(inputs, "A", ty, (matrix.rows, matrix.cols), storage, content)
    }

    /// What the library is given.
    pub fn given(&self) -> Dense {
        self.operand.values_at(0)
    }

    /// What the library left in `output`.
    pub fn returned(&self, output: &Output) -> Dense {
        self.operand.values_after(output, 0)
    }

    pub fn upload(&self, session: &mut Session, role: Role) -> CaseResult<Pointer> {
        self.operand.upload(session, role)
    }

    /// Every output must be `expected`, with its padding as it was.
    pub fn compare(&self, checks: &mut Checks, outputs: &[Output], expected: &Expected) -> CaseResult {
        checks.compare_operand(&self.operand, outputs, |_| expected.clone())
    }
}
