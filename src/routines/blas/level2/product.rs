//! `y = alpha * op(A) * x + beta * y`: gemv and gbmv, and the same with a symmetric or Hermitian A.

use super::matrix::StoredMatrix;
use crate::api::blas::level2::{
    rocblas_Xgbmv, rocblas_Xgemv, rocblas_Xhbmv, rocblas_Xhemv, rocblas_Xhpmv, rocblas_Xsbmv, rocblas_Xspmv,
    rocblas_Xsymv, rocblas_hshgemv, rocblas_hssgemv,
};
use crate::api::blas::{Conjugation, Storage};
use crate::api::call::{Call, Object, Pointer};
use crate::data::options::{Fill, Operation};
use crate::data::random::DataKind;
use crate::data::scalar::DataType;
use crate::data::scalar::ZERO;
use crate::data::view::Structure;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::reference::deviation::Update;
use crate::reference::sums::Sums;
use crate::routines::blas::operands::{MatrixArguments, Vector, VectorArguments};
use crate::routines::blas::scalar::Scalar;
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::routines::blas::sums::SumOfProducts;
use crate::suite::field::Field;

pub struct Product {
    setup: Setup,
    operation: Operation,
    alpha: Scalar,
    a: StoredMatrix,
    x: Vector,
    beta: Scalar,
    y: Vector,
    sums: SumOfProducts,
}

struct Arguments {
    handle: Object,
    alpha: Pointer,
    a: MatrixArguments,
    x: VectorArguments,
    beta: Pointer,
    y: VectorArguments,
}

impl Product {
    pub fn general(fields: &mut Fields, storage: Storage) -> Box<dyn Test> {
        let operation = fields.choice(Field::TransA);
        Self::declare(fields, storage, Structure::General, operation)
    }

    pub fn mirrored(fields: &mut Fields, storage: Storage, conjugation: Conjugation) -> Box<dyn Test> {
        let structure = conjugation.structure(fields.choice(Field::Uplo));
        Self::declare(fields, storage, structure, Operation::None)
    }

    fn declare(fields: &mut Fields, storage: Storage, structure: Structure, operation: Operation) -> Box<dyn Test> {
        let ty = fields.ty();
        let (compute_type, y_type) = match ty {
            DataType::F16 | DataType::BF16 => (DataType::F32, fields.data_type(Field::CType)),
            _ => (ty, ty),
        };
        Setup::declare_with_alpha(fields, CaptureMode::Either, |fields, mut setup| {
            setup.handle.declare_member_alphas(fields);
            setup.handle.declare_member_betas(fields);
            Self {
                setup,
                operation,
                alpha: Scalar::alpha(fields, &setup, compute_type),
                a: StoredMatrix::declare(fields, &setup, ty, storage, structure),
                x: Vector::x(fields, &setup, ty),
                beta: Scalar::beta(fields, &setup, compute_type),
                y: Vector::y(fields, &setup, y_type),
                sums: SumOfProducts::declare(fields, ty, compute_type, y_type),
            }
        })
    }

    fn call(&self, arguments: Arguments) -> Call {
        match self.a.structure {
            Structure::Symmetric(uplo) => self.mirrored_call(arguments, uplo, Conjugation::Plain),
            Structure::Hermitian(uplo) => self.mirrored_call(arguments, uplo, Conjugation::Conjugate),
            _ => self.general_call(arguments),
        }
    }

    fn general_call(
        &self,
        Arguments {
            handle,
            alpha,
            a,
            x,
            beta,
            y,
        }: Arguments,
    ) -> Call {
        let StoredMatrix { m, n, kl, ku, .. } = self.a;
        let batch_count = self.setup.batch_count;
        if self.a.storage == Storage::Band {
            return rocblas_Xgbmv(rocblas_Xgbmv {
                handle,
                trans: self.operation,
                m,
                n,
                kl,
                ku,
                alpha,
                A: a.data,
                lda: a.ld,
                stride_a: a.stride,
                x: x.data,
                incx: x.inc,
                stride_x: x.stride,
                beta,
                y: y.data,
                incy: y.inc,
                stride_y: y.stride,
                batch_count,
            });
        }
        let arguments = rocblas_Xgemv {
            handle,
            transA: self.operation,
            m,
            n,
            alpha,
            A: a.data,
            lda: a.ld,
            stride_a: a.stride,
            x: x.data,
            incx: x.inc,
            stride_x: x.stride,
            beta,
            y: y.data,
            incy: y.inc,
            stride_y: y.stride,
            batch_count,
        };
        match (self.x.ty(), self.y.ty()) {
            (DataType::F16 | DataType::BF16, DataType::F32) => rocblas_hssgemv(arguments),
            (DataType::F16 | DataType::BF16, _) => rocblas_hshgemv(arguments),
            _ => rocblas_Xgemv(arguments),
        }
    }

    fn mirrored_call(
        &self,
        Arguments {
            handle,
            alpha,
            a,
            x,
            beta,
            y,
        }: Arguments,
        uplo: Fill,
        conjugation: Conjugation,
    ) -> Call {
        let (n, batch_count) = (self.a.n, self.setup.batch_count);
        let full = rocblas_Xsymv {
            handle,
            uplo,
            n,
            alpha,
            A: a.data,
            lda: a.ld,
            stride_a: a.stride,
            x: x.data,
            incx: x.inc,
            stride_x: x.stride,
            beta,
            y: y.data,
            incy: y.inc,
            stride_y: y.stride,
            batch_count,
        };
        let band = rocblas_Xsbmv {
            handle,
            uplo,
            n,
            k: self.a.k(),
            alpha,
            A: a.data,
            lda: a.ld,
            stride_a: a.stride,
            x: x.data,
            incx: x.inc,
            stride_x: x.stride,
            beta,
            y: y.data,
            incy: y.inc,
            stride_y: y.stride,
            batch_count,
        };
        let packed = rocblas_Xspmv {
            handle,
            uplo,
            n,
            alpha,
            A: a.data,
            stride_a: a.stride,
            x: x.data,
            incx: x.inc,
            stride_x: x.stride,
            beta,
            y: y.data,
            incy: y.inc,
            stride_y: y.stride,
            batch_count,
        };
        match (self.a.storage, conjugation) {
            (Storage::Full, Conjugation::Plain) => rocblas_Xsymv(full),
            (Storage::Full, Conjugation::Conjugate) => rocblas_Xhemv(full),
            (Storage::Band, Conjugation::Plain) => rocblas_Xsbmv(band),
            (Storage::Band, Conjugation::Conjugate) => rocblas_Xhbmv(band),
            (Storage::Packed, Conjugation::Plain) => rocblas_Xspmv(packed),
            (Storage::Packed, Conjugation::Conjugate) => rocblas_Xhpmv(packed),
        }
    }
}

impl Test for Product {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        if let Some(early) = self.a.early(&self.setup, [&self.x, &self.y]) {
            return self.setup.returns_early(device, checks, early, |session| {
                let (handle, alpha, beta) = (
                    session.handle,
                    self.alpha.unneeded(session)?,
                    self.beta.unneeded(session)?,
                );
                Ok(self.call(Arguments {
                    handle,
                    alpha,
                    a: self.a.matrix.null(),
                    x: self.x.null(),
                    beta,
                    y: self.y.null(),
                }))
            });
        }
        let ((rows, cols), arithmetic) = (self.operation.shape(self.a.m, self.a.n), self.sums.on(device));
        let a = self.a.input(inputs, self.alpha.multiplies(device))?;
        let x = self.a.input_beside(
            inputs,
            &self.x,
            cols,
            self.alpha.multiplies_sums(inputs, device, cols, arithmetic),
        )?;
        let y = self.y.distinct(inputs, rows, Content::unless_zero(self.beta.value))?;
        let outputs = self.setup.run(inputs, device, |session| {
            let (alpha, beta) = (self.alpha.pass(session)?, self.beta.pass(session)?);
            let (a, x) = (
                self.a.matrix.pass(session, &a, Role::Input)?,
                self.x.pass(session, &x, Role::Input)?,
            );
            let y = self.y.pass(session, &y, Role::Output)?;
            self.setup.compute(
                session,
                self.call(Arguments {
                    handle: session.handle,
                    alpha,
                    a,
                    x,
                    beta,
                    y,
                }),
            )?;
            session.read(y.data)
        })?;
        let is_bare = inputs.kind == DataKind::Integers && a.view.leading().is_some() && !a.is_unread;
        let bare = |member| {
            let (a, x) = (
                a.stored(&a.array, member, self.operation),
                x.stored(&x.array, member, Operation::None),
            );
            let (mut sums, alpha, beta) = (
                is_bare.then(|| a.times_vector(&x))?,
                self.alpha.of(member),
                self.beta.of(member),
            );
            for (sum, old) in sums.values.iter_mut().zip(y.values_at(member).values) {
                *sum = alpha * *sum + if beta == ZERO { ZERO } else { beta * old };
            }
            Some(sums)
        };
        let expected = |member| {
            let product = Sums::applied_to(a.values_at(member), self.operation, &x.values_at(member));
            product
                .update(self.alpha.of(member), self.beta.of(member), y.values_at(member))
                .within(arithmetic)
        };
        checks.compare_operand_exact_first(&y, &outputs, bare, expected, |deviations, member| {
            let (alpha, beta) = (self.alpha.of(member), self.beta.of(member));
            let update = Update {
                alpha,
                beta,
                old: y.values_at(member),
                arithmetic,
            };
            deviations.matrix_vector_variant(&a.values_at(member).apply(self.operation), x.values_at(member), update)
        })
    }
}
