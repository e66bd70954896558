//! A dense vector or matrix of the typed API, with its leading dimension.

use super::typed_prelude::*;
use crate::data::view::View;
use crate::device::param::Param;
use crate::routines::harness::Operand;

pub struct Full {
    pub operand: Operand,
    leading: (Param, usize),
}

impl Full {
    /// A matrix of `shape` that is stored in `order`. Its leading dimension is raised to the least that is valid.
    pub fn new(
        trial: &mut Trial,
        params: Columns,
        shape: (usize, usize),
        (order, leading): (Order, usize),
        content: Content,
    ) -> Step<Self> {
        let leading = leading.max(if order == Order::Column { shape.0 } else { shape.1 }).max(1);
        let operand =
            trial.dense(params.values, trial.ty(), View::ordered(shape.0, shape.1, leading, order), content)?;
        Ok(Self { operand, leading: (params.leading, leading) })
    }

    pub fn matrix(
        trial: &mut Trial,
        params: Columns,
        shape: (usize, usize),
        leading: Field,
        content: Content,
    ) -> Step<Self> {
        Self::new(trial, params, shape, (Order::Column, trial.size(leading)?), content)
    }

    pub fn vector(trial: &mut Trial, params: Columns, len: usize, content: Content) -> Step<Self> {
        Self::new(trial, params, (len, 1), (Order::Column, len), content)
    }

    /// `A`, holding `matrix` with its zeros written out.
    pub fn of_sparse(trial: &mut Trial, matrix: &Sparse) -> Step<Self> {
        let content = Content::By(&|row, col, _| matrix.get(row, col).unwrap_or(ZERO));
        Self::matrix(trial, FULL_A, (matrix.rows, matrix.cols), Lda, content)
    }

    /// What the library is given.
    pub fn given(&self) -> Dense {
        self.operand.member(0)
    }

    pub fn bind(&self, session: &mut Session, role: Role) -> Step {
        session.set(self.leading.0, self.leading.1).operand(&self.operand, role)
    }

    pub fn read(&self, session: &mut Session) -> Step<Output> {
        session.read(self.operand.param)
    }
}
