//! The parameters that trmv, trsv and their relatives share: a triangular matrix, and a vector that is overwritten.

use super::stored_matrix::StoredMatrix;
use crate::api::blas::Storage;
use crate::api::call::{Call, Object};
use crate::data::options::Operation;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Inputs, Operand, Output, Runner};
use crate::routines::blas::early_return::EarlyReturn;
use crate::routines::blas::operands::{MatrixArguments, Vector, VectorArguments};
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::routines::blas::triangular::Triangle;
use crate::suite::field::Field::{self, BatchCount, Incx, Lda, N, StrideA, StrideX};
use crate::suite::strides::Strides;

/// The fields that end the name of a case.
pub const IN_PLACE_FIELDS: &[Field] = &[StrideA, Incx, StrideX, BatchCount];

/// Derives the strides for the vector and a matrix with a leading dimension.
pub fn triangular_strides(strides: &mut Strides) {
    strides.product(StrideX, N, Incx).product(StrideA, N, Lda);
}

/// The parameters of a function on `op(A)` and x, where A is triangular.
pub struct TriangularProblem {
    pub setup: Setup,
    pub triangle: Triangle,
    pub operation: Operation,
    pub a: StoredMatrix,
    pub x: Vector,
}

impl TriangularProblem {
    pub fn declare(fields: &mut Fields, storage: Storage) -> Self {
        let setup = Setup::declare(fields, CaptureMode::Either);
        let ty = fields.ty();
        let triangle = Triangle::declare(fields);
        Self {
            setup,
            triangle,
            operation: fields.choice(Field::TransA),
            a: StoredMatrix::declare(fields, &setup, ty, storage, triangle.structure()),
            x: Vector::x(fields, &setup, ty),
        }
    }

    /// Returns why the call must return early, if it must.
    pub fn early_return(&self) -> Option<EarlyReturn> {
        self.a.early_return(&self.setup, &[&self.x])
    }

    /// Uploads `a` and `x`, makes the call that `call` builds, and returns what each session left in x.
    pub fn compute(
        &self,
        inputs: &mut Inputs,
        runner: &mut Runner,
        a: &Operand,
        x: &Operand,
        call: impl Fn(Object, MatrixArguments, VectorArguments) -> Call + Sync,
    ) -> CaseResult<Vec<Output>> {
        self.setup.run(inputs, runner, |session| {
            let a = self.a.matrix.upload(session, a, Role::Input)?;
            let x = self.x.upload(session, x, Role::Output)?;
            self.setup.compute(session, call(session.handle, a, x))?;
            session.read(x.data)
        })
    }
}
