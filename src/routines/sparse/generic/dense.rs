//! Dense operands of the generic API, and the descriptors that present them to the library.

use super::prelude::*;
use crate::data::view::View;
use crate::device::function::Batching;
use crate::routines::harness::Operand;

/// Elements between the members of a batch, so that a library which ignores the stride is found out.
const BATCH_GAP: usize = 8;

/// How a matrix lies in memory.
#[derive(Clone, Copy)]
pub struct Arrangement {
    order: Order,
    /// A leading dimension that is too small stands for a tight one.
    least_leading: usize,
    pub count: usize,
}

impl Arrangement {
    /// Of a single matrix, from the fields that give its order and its leading dimension.
    pub fn of(trial: &Trial, (order, leading): (Field, Field)) -> Step<Self> {
        Ok(Self { order: trial.choice(order)?, least_leading: trial.size(leading)?, count: 1 })
    }
}

/// A dense vector, a matrix or a strided batch of matrices.
pub struct DnOperand {
    pub operand: Operand,
    /// The order and the leading dimension; `None` for a vector.
    layout: Option<(Order, usize)>,
}

impl DnOperand {
    /// With no `arrangement`, a vector of `rows` elements.
    pub fn new(
        trial: &mut Trial,
        (data, ty): (Param, DataType),
        (rows, cols): (usize, usize),
        arrangement: Option<Arrangement>,
        content: Content,
    ) -> Step<Self> {
        let Some(Arrangement { order, least_leading, count }) = arrangement else {
            return Ok(Self { operand: trial.dense(data, ty, View::vector(rows, 1), content)?, layout: None });
        };
        let (line, lines) = if order == Order::Column { (rows, cols) } else { (cols, rows) };
        let leading = least_leading.max(line).max(1);
        let batch = (Batching::Strided, count, (leading * lines + BATCH_GAP) as i64);
        let operand = trial.batch(data, ty, View::ordered(rows, cols, leading, order), content, batch)?;
        Ok(Self { operand, layout: Some((order, leading)) })
    }

    /// An operand that is no batch serves every member.
    pub fn member(&self, member: usize) -> Dense {
        self.operand.member(member % self.operand.count)
    }

    /// Uploads the values, and binds a descriptor of them to `param`.
    pub fn bind(&self, session: &mut Session, param: Param, role: Role) -> Step {
        session.operand(&self.operand, role)?;
        self.describe(session, param, session.get(self.operand.param))
    }

    /// Binds all that a descriptor of `values` is told.
    pub fn bind_properties(&self, session: &mut Session, values: Arg) {
        let View { rows, cols, .. } = self.operand.view;
        session.set(VALUES, values).set(VALUE_TYPE, self.operand.array.ty);
        match self.layout {
            None => session.set(SIZE, rows),
            Some((order, leading)) => session.set(ROWS, rows).set(COLS, cols).set(LEADING, leading).set(ORDER, order),
        };
    }

    pub fn describe(&self, session: &mut Session, param: Param, values: Arg) -> Step {
        self.bind_properties(session, values);
        if self.layout.is_none() {
            return session.create(param, &CREATE_DN_VEC, &DESTROY_DN_VEC);
        }
        session.create(param, &CREATE_DN_MAT, &DESTROY_DN_MAT)
    }

    /// Tells `DN_MAT` of this operand's members, for a batch of `products`.
    pub fn set_batch(&self, session: &mut Session, products: usize) -> Step {
        let Operand { count, stride, .. } = self.operand;
        session
            .set(BATCH_COUNT, count)
            .set(PRODUCT_COUNT, products)
            .set(BATCH_STRIDE, if count == 1 { 0 } else { stride });
        session.call(&DN_MAT_SET_STRIDED_BATCH)
    }
}
