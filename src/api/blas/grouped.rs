//! rocBLAS's grouped gemm: several batches in one call, each with its own sizes, options and scalars.
//!
//! Each number that gemm takes becomes an array on the host, with one element for each group. Each matrix becomes an
//! array of pointers on the device, which lists the matrices of one group after another.

use super::choices::OPERATIONS;
use super::level3::{ALGORITHM, GEMM_FLAGS};
use super::types::GEMM_TYPES;
use super::{A, ALPHA, B, BETA, C, COMPUTE_TYPE, D, HANDLE, Operand, blas, opaque};
use crate::api::call::{Algorithm, Object, Pointer};
use crate::api::param::{Element, Kind, Param};
use crate::api::table::functions;
use crate::data::scalar::DataType;

pub const TRANS_A_ARRAY: Param = Param::pointer("transa_array", Element::Choice(&OPERATIONS));
pub const TRANS_B_ARRAY: Param = Param::pointer("transb_array", Element::Choice(&OPERATIONS));
pub const M_ARRAY: Param = Param::pointer("m_array", Element::ApiInt);
pub const N_ARRAY: Param = Param::pointer("n_array", Element::ApiInt);
pub const K_ARRAY: Param = Param::pointer("k_array", Element::ApiInt);
pub const LDA_ARRAY: Param = Param::pointer("lda_array", Element::ApiInt);
pub const LDB_ARRAY: Param = Param::pointer("ldb_array", Element::ApiInt);
pub const LDC_ARRAY: Param = Param::pointer("ldc_array", Element::ApiInt);
pub const LDD_ARRAY: Param = Param::pointer("ldd_array", Element::ApiInt);
pub const GROUP_COUNT: Param = Param::size("group_count");
pub const GROUP_SIZE: Param = Param::pointer("group_size", Element::ApiInt);

/// Declares `operand` as an array of pointers of type `c_type`.
const fn pointers(operand: Operand, c_type: &'static str) -> Param {
    operand.data.of_kind(Kind::Pointer(Element::Named(c_type)))
}

functions! {
    SGEMM_GROUPED: rocblas_sgemm_grouped_batched {
        handle: Object = HANDLE, transa_array: Pointer = TRANS_A_ARRAY, transb_array: Pointer = TRANS_B_ARRAY,
        m_array: Pointer = M_ARRAY, n_array: Pointer = N_ARRAY, k_array: Pointer = K_ARRAY,
        alpha_array: Pointer = ALPHA, Aarray: Pointer = pointers(A, "float*"), lda_array: Pointer = LDA_ARRAY,
        Barray: Pointer = pointers(B, "float*"), ldb_array: Pointer = LDB_ARRAY, beta_array: Pointer = BETA,
        Carray: Pointer = pointers(C, "float*"), ldc_array: Pointer = LDC_ARRAY, group_count: i64 = GROUP_COUNT,
        group_size: Pointer = GROUP_SIZE,
    } = blas("rocblas_?gemm_grouped_batched").types(&[(DataType::F32, "s")]);

    DGEMM_GROUPED: rocblas_dgemm_grouped_batched(
        rocblas_sgemm_grouped_batched, pointers(A, "double*"), pointers(B, "double*"), pointers(C, "double*")
    ) = blas("rocblas_?gemm_grouped_batched").types(&[(DataType::F64, "d")]);

    GEMM_GROUPED_EX: rocblas_gemm_grouped_batched_ex {
        handle: Object = HANDLE, transa_array: Pointer = TRANS_A_ARRAY, transb_array: Pointer = TRANS_B_ARRAY,
        m_array: Pointer = M_ARRAY, n_array: Pointer = N_ARRAY, k_array: Pointer = K_ARRAY,
        alpha_array: Pointer = opaque(ALPHA), Aarray: Pointer = pointers(A, "void*"), a_type: DataType = A.ty,
        lda_array: Pointer = LDA_ARRAY, Barray: Pointer = pointers(B, "void*"), b_type: DataType = B.ty,
        ldb_array: Pointer = LDB_ARRAY, beta_array: Pointer = opaque(BETA), Carray: Pointer = pointers(C, "void*"),
        c_type: DataType = C.ty, ldc_array: Pointer = LDC_ARRAY, Darray: Pointer = pointers(D, "void*"),
        d_type: DataType = D.ty, ldd_array: Pointer = LDD_ARRAY, group_count: i64 = GROUP_COUNT,
        group_size: Pointer = GROUP_SIZE, compute_type: DataType = COMPUTE_TYPE, algo: Algorithm = ALGORITHM,
        flags: i64 = GEMM_FLAGS,
    } = blas("rocblas_gemm_grouped_batched_ex").mixing(GEMM_TYPES);
}
