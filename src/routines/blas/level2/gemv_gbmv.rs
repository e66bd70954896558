//! Tests gemv and gbmv, which multiply a general matrix, in full or band storage, by a vector.
//!
//! This file has their registry entries and their calls. `matrix_vector.rs` generates the operands, computes the
//! reference and compares y.

use super::matrix_vector::{MatrixVectorProduct, PRODUCT_FIELDS, ProductArguments, SCALAR_STRIDES};
use super::stored_matrix::StoredMatrix;
use super::{general_ld, level2};
use crate::api::blas::Storage;
use crate::api::blas::level2::{rocblas_Xgbmv, rocblas_Xgemv, rocblas_hshgemv, rocblas_hssgemv};
use crate::api::call::Call;
use crate::data::scalar::DataType::{BF16, F16, F32};
use crate::data::view::Structure;
use crate::harness::parameters::Fields;
use crate::harness::routine::{LogRules, LoggedTypes, Routine};
use crate::harness::{CaseResult, Checks, Inputs, Runner, Test};
use crate::suite::field::Field::{
    AType, Alpha, CType, ComputeType, Incx, Incy, Kl, Ku, Lda, M, N, StrideA, StrideX, StrideY, TransA,
};
use crate::suite::name::Name;
use crate::suite::record::Record;
use crate::suite::strides::Strides;

pub const GEMV: Routine = level2("gemv", |fields| Gemv::declare(fields, Storage::Full))
    .also_accepting_batched(has_half_types)
    .strides(vector_strides)
    .leading_dimensions(general_ld)
    .named(name_gemv)
    .log(LogRules {
        types: Some(complete_logged_types),
        ..LogRules::DEFAULT
    });

pub const GBMV: Routine = level2("gbmv", |fields| Gemv::declare(fields, Storage::Band))
    .strides(|strides| vector_strides(strides.product(StrideA, N, Lda)))
    .leading_dimensions(|ld, values| (ld == Lda).then(|| values(Kl).saturating_add(values(Ku)).saturating_add(1)))
    .named(|name| {
        name.fields(&[AType, TransA, M, N, Kl, Ku, Alpha, Lda])
            .form_fields(PRODUCT_FIELDS);
    });

/// Returns whether the record has a 16-bit matrix that is multiplied in f32, which only the batched forms take.
fn has_half_types(record: &Record) -> bool {
    let has_valid_y = record.int(CType) == record.int(AType) || record.has_type(CType, &[F32]);
    record.has_type(AType, &[F16, BF16]) && has_valid_y && record.has_type(ComputeType, &[F32])
}

/// Returns the types of a logged call. With a 16-bit matrix, y has a type of its own and the sums are in f32.
fn complete_logged_types(types: LoggedTypes<'_>) -> [&str; 3] {
    if types.a.ends_with("f16_r") {
        [types.a, types.c, "f32_r"]
    } else {
        [types.a; 3]
    }
}

fn vector_strides(strides: &mut Strides) {
    let is_transposed = matches!(strides.letter(TransA), 'T' | 'C');
    let (x_length, y_length) = if is_transposed { (M, N) } else { (N, M) };
    strides
        .product(StrideX, x_length, Incx)
        .product(StrideY, y_length, Incy);
}

fn name_gemv(name: &mut Name) {
    name.field(AType);
    if name.is_batched() && name.record.has_type(AType, &[F16, BF16]) {
        name.fields(&[CType, ComputeType]);
    }
    name.fields(&[TransA, M, N, Alpha, Lda])
        .form_fields(PRODUCT_FIELDS)
        .scalar_strides(SCALAR_STRIDES);
}

/// Computes `y = alpha * op(A) * x + beta * y`.
struct Gemv {
    product: MatrixVectorProduct,
}

impl Gemv {
    fn declare(fields: &mut Fields, storage: Storage) -> Box<dyn Test> {
        let operation = fields.choice(TransA);
        MatrixVectorProduct::declare(fields, storage, Structure::General, operation, |product| Self {
            product,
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
        let product = &self.product;
        let StoredMatrix { m, n, kl, ku, .. } = product.a;
        let batch_count = product.setup.batch_count;
        if product.a.storage == Storage::Band {
            return rocblas_Xgbmv(rocblas_Xgbmv {
                handle,
                trans: product.operation,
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
            transA: product.operation,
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
        match (product.x.ty(), product.y.ty()) {
            (F16 | BF16, F32) => rocblas_hssgemv(arguments),
            (F16 | BF16, _) => rocblas_hshgemv(arguments),
            _ => rocblas_Xgemv(arguments),
        }
    }
}

impl Test for Gemv {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        self.product
            .run(inputs, runner, checks, |arguments| self.call(arguments))
    }
}
