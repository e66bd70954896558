//! rocBLAS's grouped gemm: several batches in one call, each with its own sizes, options and scalars.
//!
//! What is a number in gemm is here an array on the host, with an element for each group. A matrix is an array of
//! pointers on the device, with the members of one group after those of another.

use super::choices::OPERATIONS;
use super::level3::{ALGORITHM, GEMM_FLAGS};
use super::types::GEMM_TYPES;
use super::{A, ALPHA, B, BETA, C, COMPUTE_TYPE, D, HANDLE, Operand, blas, opaque};
use crate::data::scalar::DataType;
use crate::device::function::functions;
use crate::device::param::{Element, Kind, Param};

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

const fn pointers(to: Operand, c_type: &'static str) -> Param {
    to.data.of_kind(Kind::Pointer(Element::Named(c_type)))
}

#[rustfmt::skip]
const fn typed_params(c_type: &'static str) -> [Param; 16] {
    [HANDLE, TRANS_A_ARRAY, TRANS_B_ARRAY, M_ARRAY, N_ARRAY, K_ARRAY, ALPHA, pointers(A, c_type), LDA_ARRAY,
        pointers(B, c_type), LDB_ARRAY, BETA, pointers(C, c_type), LDC_ARRAY, GROUP_COUNT, GROUP_SIZE]
}

functions! {
    SGEMM_GROUPED = blas("rocblas_?gemm_grouped_batched", &typed_params("float*")).types(&[(DataType::F32, "s")]);
    DGEMM_GROUPED = blas("rocblas_?gemm_grouped_batched", &typed_params("double*")).types(&[(DataType::F64, "d")]);
    GEMM_GROUPED_EX = blas("rocblas_gemm_grouped_batched_ex", &[HANDLE, TRANS_A_ARRAY, TRANS_B_ARRAY,
        M_ARRAY, N_ARRAY, K_ARRAY, opaque(ALPHA), pointers(A, "void*"), A.ty, LDA_ARRAY,
        pointers(B, "void*"), B.ty, LDB_ARRAY, opaque(BETA), pointers(C, "void*"), C.ty, LDC_ARRAY,
        pointers(D, "void*"), D.ty, LDD_ARRAY, GROUP_COUNT, GROUP_SIZE, COMPUTE_TYPE, ALGORITHM, GEMM_FLAGS])
        .mixing(GEMM_TYPES);
}
