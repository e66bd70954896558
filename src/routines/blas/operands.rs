//! A routine's vectors and matrices.
//!
//! Each goes through three stages. A [`Vector`] or a [`Matrix`] holds the parameters that the case declares. Its
//! `generate` methods make an [`Operand`], which holds the data. Its `upload` method puts that in a session's buffer,
//! and returns the [`VectorArguments`] or [`MatrixArguments`] for the call.

use super::setup::Setup;
use crate::api::call::Pointer;
use crate::data::options::{Batching, PointerMode};
use crate::data::scalar::DataType;
use crate::data::view::View;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{Batch, CaseError, CaseResult, Content, Inputs, Operand, Session};
use crate::suite::field::Field;

/// The parameters that every operand has, whatever its shape.
#[derive(Clone, Copy)]
pub struct OperandSpec {
    pub name: &'static str,
    pub ty: DataType,
    /// The distance between the problems of a strided batch, in elements.
    pub stride: i64,
    batching: Batching,
    batch_count: i64,
    /// True if an input that must not be read is passed as a null pointer.
    omits_unread: bool,
}

impl OperandSpec {
    pub fn declare(fields: &mut Fields, setup: &Setup, name: &'static str, ty: DataType, stride: Field) -> Self {
        let stride = if setup.batching == Batching::Strided {
            fields.integer(stride)
        } else {
            0
        };
        Self {
            name,
            ty,
            stride,
            batching: setup.batching,
            batch_count: setup.batch_count,
            omits_unread: setup.omits_unread,
        }
    }

    fn generate_with_stride(
        &self,
        inputs: &mut Inputs,
        view: View,
        content: Content,
        stride: i64,
    ) -> CaseResult<Operand> {
        let batch = Batch {
            batching: self.batching,
            count: self.batch_count as usize,
            stride,
        };
        Operand::batch(inputs, self.name, self.ty, view, content, batch)
    }

    /// Generates data that the call only reads. The problems of the batch may overlap in memory.
    pub fn generate(&self, inputs: &mut Inputs, view: View, content: Content) -> CaseResult<Operand> {
        self.generate_with_stride(inputs, view, content, self.stride)
    }

    /// Generates one vector or matrix, which every problem of the batch reads.
    pub fn generate_shared(&self, inputs: &mut Inputs, view: View, content: Content) -> CaseResult<Operand> {
        let single = Self {
            batch_count: 1,
            ..*self
        };
        Ok(single
            .generate(inputs, view, content)?
            .shared_by(self.batch_count as usize))
    }

    /// Generates data in which no two elements share memory, and widens the stride if that takes it.
    ///
    /// Outputs need this. So does every operand of a function with a stored triangle: the unread half of one matrix
    /// could otherwise be the data of another, and suites leave those strides at 0.
    pub fn generate_disjoint(&self, inputs: &mut Inputs, view: View, content: Content) -> CaseResult<Operand> {
        let operand = self.generate(inputs, view, content)?;
        let span = view.span();
        if operand.count < 2 || operand.stride.unsigned_abs() as usize >= span || !operand.overlaps_itself() {
            return Ok(operand);
        }
        inputs.note("a stride was widened, because it made the problems of a batch overlap");
        self.generate_with_stride(inputs, view, content, span as i64)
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

/// The parameters of a vector operand.
#[derive(Clone, Copy)]
pub struct Vector {
    pub spec: OperandSpec,
    pub inc: i64,
}

/// The arguments by which a call takes a vector.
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
            spec: OperandSpec::declare(fields, setup, "x", ty, Field::StrideX),
        }
    }

    pub fn y(fields: &mut Fields, setup: &Setup, ty: DataType) -> Self {
        Self {
            inc: fields.integer(Field::Incy),
            spec: OperandSpec::declare(fields, setup, "y", ty, Field::StrideY),
        }
    }

    pub fn ty(&self) -> DataType {
        self.spec.ty
    }

    /// Generates a vector that the call only reads. See [`OperandSpec::generate`].
    pub fn generate(&self, inputs: &mut Inputs, len: i64, content: Content) -> CaseResult<Operand> {
        self.spec
            .generate(inputs, View::vector(len as usize, self.inc), content)
    }

    /// Generates a vector in which no two elements share memory. See [`OperandSpec::generate_disjoint`].
    pub fn generate_disjoint(&self, inputs: &mut Inputs, len: i64, content: Content) -> CaseResult<Operand> {
        if len > 1 && self.inc == 0 {
            return Err(CaseError::unrunnable(
                "an output with an increment of 0 has no defined result",
            ));
        }
        self.spec
            .generate_disjoint(inputs, View::vector(len as usize, self.inc), content)
    }

    pub fn upload(&self, session: &mut Session, operand: &Operand, role: Role) -> CaseResult<VectorArguments> {
        Ok(VectorArguments {
            data: self.spec.upload(session, operand, role)?,
            inc: self.inc,
            stride: operand.stride,
        })
    }

    /// Returns the arguments for a call that must not read the vector.
    pub fn null(&self) -> VectorArguments {
        VectorArguments {
            data: Pointer::NULL,
            inc: self.inc,
            stride: self.spec.stride,
        }
    }
}

/// The numbers of rows and columns of a matrix. A suite may make them negative.
pub type Shape = (i64, i64);

/// The parameters of a matrix operand.
#[derive(Clone, Copy)]
pub struct Matrix {
    pub spec: OperandSpec,
    pub ld: i64,
}

/// The arguments by which a call takes a matrix.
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
            spec: OperandSpec::declare(fields, setup, "A", ty, Field::StrideA),
        }
    }

    pub fn b(fields: &mut Fields, setup: &Setup, ty: DataType) -> Self {
        Self {
            ld: fields.integer(Field::Ldb),
            spec: OperandSpec::declare(fields, setup, "B", ty, Field::StrideB),
        }
    }

    pub fn c(fields: &mut Fields, setup: &Setup, ty: DataType) -> Self {
        Self {
            ld: fields.integer(Field::Ldc),
            spec: OperandSpec::declare(fields, setup, "C", ty, Field::StrideC),
        }
    }

    pub fn d(fields: &mut Fields, setup: &Setup, ty: DataType) -> Self {
        Self {
            ld: fields.integer(Field::Ldd),
            spec: OperandSpec::declare(fields, setup, "D", ty, Field::StrideD),
        }
    }

    pub fn ty(&self) -> DataType {
        self.spec.ty
    }

    /// Returns whether the leading dimension is less than the rows of the given shape.
    pub fn has_short_ld(&self, (rows, _): Shape) -> bool {
        self.ld < rows
    }

    pub fn view(&self, (rows, cols): Shape) -> View {
        View::matrix(rows as usize, cols as usize, self.ld as usize)
    }

    /// Generates a general matrix that the call only reads. See [`OperandSpec::generate`].
    pub fn generate(&self, inputs: &mut Inputs, shape: Shape, content: Content) -> CaseResult<Operand> {
        self.spec.generate(inputs, self.view(shape), content)
    }

    /// Generates a general matrix in which no two elements share memory. See [`OperandSpec::generate_disjoint`].
    pub fn generate_disjoint(&self, inputs: &mut Inputs, shape: Shape, content: Content) -> CaseResult<Operand> {
        self.spec.generate_disjoint(inputs, self.view(shape), content)
    }

    pub fn upload(&self, session: &mut Session, operand: &Operand, role: Role) -> CaseResult<MatrixArguments> {
        Ok(MatrixArguments {
            data: self.spec.upload(session, operand, role)?,
            ld: self.ld,
            stride: operand.stride,
        })
    }

    /// Returns the arguments for a call that must not read the matrix.
    pub fn null(&self) -> MatrixArguments {
        MatrixArguments {
            data: Pointer::NULL,
            ld: self.ld,
            stride: self.spec.stride,
        }
    }

    /// Returns arguments like `null`, but with an address that no other operand has.
    ///
    /// Some functions would take a null output and a null input for one array, and so for a call in place.
    pub fn unique_placeholder(&self, session: &mut Session) -> CaseResult<MatrixArguments> {
        Ok(MatrixArguments {
            data: session.scratch(self.spec.name, 1)?,
            ..self.null()
        })
    }
}
