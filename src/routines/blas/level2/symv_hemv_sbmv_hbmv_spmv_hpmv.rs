//! Tests the products of a symmetric or Hermitian matrix and a vector.
//!
//! symv and hemv take full storage, sbmv and hbmv band storage, and spmv and hpmv packed storage.
//!
//! `matrix_vector.rs` generates the operands, computes the reference and compares y.

use super::matrix_vector::{MatrixVectorProduct, PRODUCT_FIELDS, ProductArguments, SCALAR_STRIDES};
use super::{band_ld, level2, square_ld, square_strides};
use crate::api::blas::Conjugation::{Conjugate, Plain};
use crate::api::blas::level2::{
    rocblas_Xhbmv, rocblas_Xhemv, rocblas_Xhpmv, rocblas_Xsbmv, rocblas_Xspmv, rocblas_Xsymv,
};
use crate::api::blas::{Conjugation, Storage};
use crate::api::call::Call;
use crate::data::options::{Fill, Operation};
use crate::harness::parameters::Fields;
use crate::harness::routine::Routine;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Test};
use crate::routines::blas::{has_complex_type, has_real_type};
use crate::suite::field::Field::{AType, Alpha, Incx, Incy, K, Lda, N, StrideA, StrideX, StrideY, Uplo};
use crate::suite::name::Name;

pub const SYMV: Routine = level2("symv", |fields| Symv::declare(fields, Storage::Full, Plain))
    .leading_dimensions(square_ld)
    .named(|name| {
        name.main_type().fields(&[Uplo, N, Alpha, Lda]);
        name.form_fields(PRODUCT_FIELDS).scalar_strides(SCALAR_STRIDES);
    });

pub const HEMV: Routine = level2("hemv", |fields| Symv::declare(fields, Storage::Full, Conjugate))
    .accepting(has_complex_type)
    .strides(square_strides)
    .leading_dimensions(square_ld)
    .named(|name| {
        name.fields(&[AType, Uplo, N, Alpha, Lda]);
        name.form_fields(PRODUCT_FIELDS).scalar_strides(SCALAR_STRIDES);
    });

pub const SBMV: Routine = level2("sbmv", |fields| Symv::declare(fields, Storage::Band, Plain))
    .accepting(has_real_type)
    .strides(square_strides)
    .leading_dimensions(band_ld)
    .named(|name| {
        name.main_type().fields(&[Uplo, N, K, Lda, Alpha]);
        name.form_fields_without_strided_count(PRODUCT_FIELDS);
        if !name.is_strided() {
            name.scalar_strides(SCALAR_STRIDES);
        }
    });

pub const HBMV: Routine = level2("hbmv", |fields| Symv::declare(fields, Storage::Band, Conjugate))
    .accepting(has_complex_type)
    .strides(square_strides)
    .leading_dimensions(band_ld)
    .named(|name| {
        name.fields(&[AType, Uplo, N, K, Alpha, Lda]);
        name.form_fields_without_strided_count(PRODUCT_FIELDS);
    });

pub const SPMV: Routine = level2("spmv", |fields| Symv::declare(fields, Storage::Packed, Plain))
    .accepting(has_real_type)
    .named(name_packed);

pub const HPMV: Routine = level2("hpmv", |fields| Symv::declare(fields, Storage::Packed, Conjugate))
    .accepting(has_complex_type)
    .strides(|strides| {
        let n = strides.get(N).unwrap_or(0) as f64;
        let packed = n * (n + 1.0) * strides.scale / 2.0;
        strides
            .product(StrideX, N, Incx)
            .product(StrideY, N, Incy)
            .suggest(StrideA, packed);
    })
    .named(name_packed);

fn name_packed(name: &mut Name) {
    name.main_type().fields(&[Uplo, N, Alpha]);
    name.form_fields(PRODUCT_FIELDS).scalar_strides(SCALAR_STRIDES);
}

/// Computes `y = alpha * A * x + beta * y`, where A is symmetric or Hermitian and only one triangle is stored.
struct Symv {
    product: MatrixVectorProduct,
    uplo: Fill,
    conjugation: Conjugation,
}

impl Symv {
    fn declare(fields: &mut Fields, storage: Storage, conjugation: Conjugation) -> Box<dyn Test> {
        let uplo = fields.choice(Uplo);
        let structure = conjugation.structure(uplo);
        MatrixVectorProduct::declare(fields, storage, structure, Operation::None, |product| Self {
            product,
            uplo,
            conjugation,
        })
    }

    fn call(&self, arguments: ProductArguments) -> Call {
        let ProductArguments {
            handle,
            alpha,
            a,
            x,
            beta,
            y,
        } = arguments;
        let uplo = self.uplo;
        let n = self.product.a.n;
        let batch_count = self.product.setup.batch_count;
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
            k: self.product.a.k(),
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
        match (self.product.a.storage, self.conjugation) {
            (Storage::Full, Plain) => rocblas_Xsymv(full),
            (Storage::Full, Conjugate) => rocblas_Xhemv(full),
            (Storage::Band, Plain) => rocblas_Xsbmv(band),
            (Storage::Band, Conjugate) => rocblas_Xhbmv(band),
            (Storage::Packed, Plain) => rocblas_Xspmv(packed),
            (Storage::Packed, Conjugate) => rocblas_Xhpmv(packed),
        }
    }
}

impl Test for Symv {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        self.product
            .run(inputs, runner, checks, |arguments| self.call(arguments))
    }
}
