//! The operands and the check of a matrix-vector product, which gemv, symv and their relatives share.

use super::stored_matrix::StoredMatrix;
use crate::api::blas::Storage;
use crate::api::call::{Call, Object, Pointer};
use crate::data::options::Operation;
use crate::data::scalar::DataType;
use crate::data::view::Structure;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::reference::deviation::Update;
use crate::reference::formula::Formula;
use crate::routines::blas::operands::{MatrixArguments, Vector, VectorArguments};
use crate::routines::blas::scalar::Scalar;
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::routines::blas::sum_of_products::SumOfProducts;
use crate::suite::field::Field::{self, BatchCount, Beta, Incx, Incy, StrideA, StrideC, StrideD, StrideX, StrideY};

/// The fields that end the name of a case.
pub const PRODUCT_FIELDS: &[Field] = &[StrideA, Incx, StrideX, Beta, Incy, StrideY, BatchCount];
/// The fields that hold the strides of alpha and beta.
pub const SCALAR_STRIDES: &[Field] = &[StrideC, StrideD];

/// The parameters of `y = alpha * op(A) * x + beta * y`.
pub struct MatrixVectorProduct {
    pub setup: Setup,
    pub operation: Operation,
    alpha: Scalar,
    pub a: StoredMatrix,
    pub x: Vector,
    beta: Scalar,
    pub y: Vector,
    sums: SumOfProducts,
}

/// The arguments of a call that differ from session to session.
pub struct ProductArguments {
    pub handle: Object,
    pub alpha: Pointer,
    pub a: MatrixArguments,
    pub x: VectorArguments,
    pub beta: Pointer,
    pub y: VectorArguments,
}

impl MatrixVectorProduct {
    /// Reads a case's parameters, and returns the routine's test that `wrap` makes of them.
    pub fn declare<T: Test + 'static>(
        fields: &mut Fields,
        storage: Storage,
        structure: Structure,
        operation: Operation,
        wrap: impl Fn(Self) -> T,
    ) -> Box<dyn Test> {
        let ty = fields.ty();
        let (compute_type, y_type) = match ty {
            DataType::F16 | DataType::BF16 => (DataType::F32, fields.data_type(Field::CType)),
            _ => (ty, ty),
        };
        Setup::declare_with_alpha(fields, CaptureMode::Either, |fields, mut setup| {
            setup.handle.declare_batch_alphas(fields);
            setup.handle.declare_batch_betas(fields);
            wrap(Self {
                setup,
                operation,
                alpha: Scalar::alpha(fields, &setup, compute_type),
                a: StoredMatrix::declare(fields, &setup, ty, storage, structure),
                x: Vector::x(fields, &setup, ty),
                beta: Scalar::beta(fields, &setup, compute_type),
                y: Vector::y(fields, &setup, y_type),
                sums: SumOfProducts::declare(fields, ty, compute_type, y_type),
            })
        })
    }

    /// Runs the case with the call that `call` builds.
    pub fn run(
        &self,
        inputs: &mut Inputs,
        runner: &mut Runner,
        checks: &mut Checks,
        call: impl Fn(ProductArguments) -> Call + Sync,
    ) -> CaseResult {
        if let Some(early) = self.a.early_return(&self.setup, &[&self.x, &self.y]) {
            return self.setup.expect_early_return(runner, checks, early, |session| {
                Ok(call(ProductArguments {
                    handle: session.handle,
                    alpha: self.alpha.placeholder(session)?,
                    beta: self.beta.placeholder(session)?,
                    a: self.a.matrix.null(),
                    x: self.x.null(),
                    y: self.y.null(),
                }))
            });
        }

        let (rows, cols) = self.operation.shape(self.a.m, self.a.n);
        let arithmetic = self.sums.arithmetic(runner);
        let a = self.a.generate_input(inputs, self.alpha.operand_content(runner))?;
        let x_content = self.alpha.factor_content(inputs, runner, cols, arithmetic);
        let x = self.a.generate_input_vector(inputs, &self.x, cols, x_content)?;
        let y = self
            .y
            .generate_disjoint(inputs, rows, Content::unless_zero(self.beta.value))?;
        let outputs = self.setup.run(inputs, runner, |session| {
            let arguments = ProductArguments {
                handle: session.handle,
                alpha: self.alpha.upload(session)?,
                beta: self.beta.upload(session)?,
                a: self.a.matrix.upload(session, &a, Role::Input)?,
                x: self.x.upload(session, &x, Role::Input)?,
                y: self.y.upload(session, &y, Role::Output)?,
            };
            let y = arguments.y.data;
            self.setup.compute(session, call(arguments))?;
            session.read(y)
        })?;

        let formula = |batch_index| {
            let alpha = self.alpha.value_at(batch_index);
            Formula::product(a.at(batch_index).apply(self.operation), x.at(batch_index))
                .update(alpha, self.beta.value_at(batch_index), y.at(batch_index))
                .within(arithmetic)
        };
        checks.compare_formula_with(&y, &outputs, &formula, &|deviations, batch_index| {
            let update = Update {
                alpha: self.alpha.value_at(batch_index),
                beta: self.beta.value_at(batch_index),
                old: y.values_at(batch_index),
                arithmetic,
            };
            let matrix = a.at(batch_index).apply(self.operation).to_dense();
            deviations.matrix_vector_variant(matrix, x.values_at(batch_index), update)
        })
    }
}
