//! A routine's vectors and matrices: their parameters, their data, and the arguments that they become.

use super::setup::Setup;
use crate::api::call::Pointer;
use crate::data::options::{Batching, PointerMode};
use crate::data::scalar::DataType;
use crate::data::view::View;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{Batch, CaseError, CaseResult, Content, Inputs, Operand, Session};
use crate::suite::field::Field;

/// What any operand has: a type, and a stride from one member of the batch to the next.
#[derive(Clone, Copy)]
pub struct Members {
    pub name: &'static str,
    pub ty: DataType,
    pub stride: i64,
    batching: Batching,
    count: i64,
    omits_unread: bool,
}

impl Members {
    pub fn declare(fields: &mut Fields, setup: &Setup, name: &'static str, ty: DataType, stride: Field) -> Self {
        let Setup {
            batching,
            batch_count: count,
            omits_unread,
            ..
        } = *setup;
        let stride = if batching == Batching::Strided {
            fields.integer(stride)
        } else {
            0
        };
        Self {
            name,
            ty,
            stride,
            batching,
            count,
            omits_unread,
        }
    }

    fn at_stride(&self, inputs: &mut Inputs, view: View, content: Content, stride: i64) -> CaseResult<Operand> {
        let batch = Batch {
            batching: self.batching,
            count: self.count as usize,
            stride,
        };
        Operand::batch(inputs, self.name, self.ty, view, content, batch)
    }

    /// Data that the call only reads, so that members may overlap.
    pub fn shared(&self, inputs: &mut Inputs, view: View, content: Content) -> CaseResult<Operand> {
        self.at_stride(inputs, view, content, self.stride)
    }

    /// Data whose elements each have a place of their own. An output needs that. So does any operand of a function with a
    /// stored triangle: one member's unread half could be another's data, and suites leave those strides at 0.
    pub fn distinct(&self, inputs: &mut Inputs, view: View, content: Content) -> CaseResult<Operand> {
        let (operand, span) = (self.shared(inputs, view, content)?, view.span());
        if operand.count < 2 || operand.stride.unsigned_abs() as usize >= span || !operand.overlaps_itself() {
            return Ok(operand);
        }
        inputs.note("a stride that made the members of a batch overlap was widened");
        self.at_stride(inputs, view, content, span as i64)
    }

    fn upload(&self, session: &mut Session, operand: &Operand, role: Role) -> CaseResult<Pointer> {
        let is_omitted = self.omits_unread && operand.is_unread && role == Role::Input;
        if is_omitted {
            Ok(Pointer::NULL)
        } else {
            operand.upload_to(session, role, PointerMode::Device)
        }
    }
}

#[derive(Clone, Copy)]
pub struct Vector {
    pub members: Members,
    pub inc: i64,
}

#[derive(Clone, Copy)]
pub struct VectorArguments {
    pub data: Pointer,
    pub inc: i64,
    pub stride: i64,
}

impl Vector {
    pub fn x(fields: &mut Fields, setup: &Setup, ty: DataType) -> Self {
        Self {
            inc: fields.integer(Field::Incx),
            members: Members::declare(fields, setup, "x", ty, Field::StrideX),
        }
    }

    pub fn y(fields: &mut Fields, setup: &Setup, ty: DataType) -> Self {
        Self {
            inc: fields.integer(Field::Incy),
            members: Members::declare(fields, setup, "y", ty, Field::StrideY),
        }
    }

    pub fn ty(&self) -> DataType {
        self.members.ty
    }

    pub fn shared(&self, inputs: &mut Inputs, len: i64, content: Content) -> CaseResult<Operand> {
        self.members
            .shared(inputs, View::vector(len as usize, self.inc), content)
    }

    pub fn distinct(&self, inputs: &mut Inputs, len: i64, content: Content) -> CaseResult<Operand> {
        if len > 1 && self.inc == 0 {
            return Err(CaseError::unrunnable(
                "an output with an increment of 0 has no defined result",
            ));
        }
        self.members
            .distinct(inputs, View::vector(len as usize, self.inc), content)
    }

    pub fn pass(&self, session: &mut Session, operand: &Operand, role: Role) -> CaseResult<VectorArguments> {
        Ok(VectorArguments {
            data: self.members.upload(session, operand, role)?,
            inc: self.inc,
            stride: operand.stride,
        })
    }

    pub fn null(&self) -> VectorArguments {
        VectorArguments {
            data: Pointer::NULL,
            inc: self.inc,
            stride: self.members.stride,
        }
    }
}

/// Rows and columns, as the suite gives them.
pub type Shape = (i64, i64);

#[derive(Clone, Copy)]
pub struct Matrix {
    pub members: Members,
    pub ld: i64,
}

#[derive(Clone, Copy)]
pub struct MatrixArguments {
    pub data: Pointer,
    pub ld: i64,
    pub stride: i64,
}

impl Matrix {
    pub fn a(fields: &mut Fields, setup: &Setup, ty: DataType) -> Self {
        Self {
            ld: fields.integer(Field::Lda),
            members: Members::declare(fields, setup, "A", ty, Field::StrideA),
        }
    }

    pub fn b(fields: &mut Fields, setup: &Setup, ty: DataType) -> Self {
        Self {
            ld: fields.integer(Field::Ldb),
            members: Members::declare(fields, setup, "B", ty, Field::StrideB),
        }
    }

    pub fn c(fields: &mut Fields, setup: &Setup, ty: DataType) -> Self {
        Self {
            ld: fields.integer(Field::Ldc),
            members: Members::declare(fields, setup, "C", ty, Field::StrideC),
        }
    }

    pub fn d(fields: &mut Fields, setup: &Setup, ty: DataType) -> Self {
        Self {
            ld: fields.integer(Field::Ldd),
            members: Members::declare(fields, setup, "D", ty, Field::StrideD),
        }
    }

    pub fn ty(&self) -> DataType {
        self.members.ty
    }

    /// Whether the leading dimension is less than the rows.
    pub fn is_too_short_for(&self, (rows, _): Shape) -> bool {
        self.ld < rows
    }

    pub fn view(&self, (rows, cols): Shape) -> View {
        View::matrix(rows as usize, cols as usize, self.ld as usize)
    }

    pub fn shared(&self, inputs: &mut Inputs, shape: Shape, content: Content) -> CaseResult<Operand> {
        self.members.shared(inputs, self.view(shape), content)
    }

    pub fn distinct(&self, inputs: &mut Inputs, shape: Shape, content: Content) -> CaseResult<Operand> {
        self.members.distinct(inputs, self.view(shape), content)
    }

    pub fn pass(&self, session: &mut Session, operand: &Operand, role: Role) -> CaseResult<MatrixArguments> {
        Ok(MatrixArguments {
            data: self.members.upload(session, operand, role)?,
            ld: self.ld,
            stride: operand.stride,
        })
    }

    pub fn null(&self) -> MatrixArguments {
        MatrixArguments {
            data: Pointer::NULL,
            ld: self.ld,
            stride: self.members.stride,
        }
    }

    /// For an early return from a function that would take a null output and a null input to be one array.
    pub fn unlike_any_other(&self, session: &mut Session) -> CaseResult<MatrixArguments> {
        Ok(MatrixArguments {
            data: session.scratch(self.members.name, 1)?,
            ..self.null()
        })
    }
}
