//! The generic API. A routine's name tells the format of its sparse matrix, so relatives share one body.

mod applications;
mod combine;
mod convert;
mod dense;
mod descriptors;
mod layout;
mod multiply;
mod sample;
mod sequence;
mod signature;
mod solve;
mod sparse;
mod vectors;

use crate::routines::Routine;

pub const ROUTINES: &[&Routine] = &[
    &vectors::AXPBY_ROUTINE,
    &vectors::GATHER_ROUTINE,
    &vectors::SCATTER_ROUTINE,
    &vectors::ROT_ROUTINE,
    &vectors::SPVV_ROUTINE,
    &multiply::spmv("spmv_csr"),
    &multiply::spmv("spmv_coo"),
    &multiply::spmv("spmv_coo_aos"),
    &multiply::spmv("spmv_csc").ours(),
    &multiply::spmv("spmv_bsr"),
    &multiply::spmv("spmv_sell"),
    &multiply::SPMV_REUSE,
    &multiply::spmm("spmm_csr"),
    &multiply::spmm("spmm_csc"),
    &multiply::spmm("spmm_coo"),
    &multiply::spmm("spmm_bsr"),
    &multiply::spmm("spmm_bell"),
    &multiply::spmm_batched("spmm_batched_csr"),
    &multiply::spmm_batched("spmm_batched_csc"),
    &multiply::spmm_batched("spmm_batched_coo"),
    &multiply::SPMM_REUSE,
    &sample::sddmm("sddmm_csr"),
    &sample::sddmm("sddmm_csc"),
    &sample::sddmm("sddmm_coo"),
    &sample::sddmm("sddmm_coo_aos"),
    &sample::SDDMM_BATCHED,
    &sample::SDDMM_REUSE,
    &solve::spsv("spsv_csr"),
    &solve::spsv("spsv_csc"),
    &solve::spsv("spsv_coo"),
    &solve::SPSV_REUSE,
    &solve::spsm("spsm_csr"),
    &solve::spsm("spsm_csc"),
    &solve::spsm("spsm_coo"),
    &solve::spsm_ex("spsm_ex_csr"),
    &solve::spsm_ex("spsm_ex_coo"),
    &solve::SPSM_REUSE,
    &combine::SPGEAM_ROUTINE,
    &combine::SPGEMM_ROUTINE,
    &combine::SPGEMM_REUSE,
    &convert::to_dense("sparse_to_dense_csr"),
    &convert::to_dense("sparse_to_dense_csc"),
    &convert::to_dense("sparse_to_dense_coo"),
    &convert::to_sparse("dense_to_sparse_csr"),
    &convert::to_sparse("dense_to_sparse_csc"),
    &convert::to_sparse("dense_to_sparse_coo"),
    &convert::to_sparse("dense_to_sparse_bell"),
    &convert::TO_GIVEN_BLOCKS,
    &descriptors::sparse_vector("spvec_descr"),
    &descriptors::sparse_vector("const_spvec_descr"),
    &descriptors::sparse_matrix("spmat_descr"),
    &descriptors::sparse_matrix("const_spmat_descr"),
    &descriptors::dense_vector("dnvec_descr"),
    &descriptors::dense_vector("const_dnvec_descr"),
    &descriptors::dense_matrix("dnmat_descr"),
    &descriptors::dense_matrix("const_dnmat_descr"),
    &applications::jax_vector("spmv_csr_jax"),
    &applications::jax_vector("spmv_coo_jax"),
    &applications::jax_matrix("spmm_csr_jax"),
    &applications::jax_matrix("spmm_coo_jax"),
    &applications::BOTH_WAYS,
    &applications::SPSV_RECREATED,
    &applications::SPSM_RECREATED,
];

/// What a routine's file needs.
mod prelude {
    pub use super::super::prelude::*;
    pub(super) use super::dense::DnOperand;
    pub(super) use super::signature::{format_of, generic, indexed};
    pub(super) use super::sparse::SpMat;
    pub use crate::device::api::sparse::descriptors::*;
    pub use crate::device::api::sparse::generic::*;
    pub use crate::device::buffers::Role;
    pub use crate::device::call::Arg;
    pub use crate::device::function::Function;
    pub use crate::device::param::Param;
    pub use crate::reference::compare::Expected;
    pub use crate::reference::sums::Sums;
    pub use crate::reference::tolerance::Precision;
    pub use crate::routines::harness::{Content, Stop};
    pub use crate::suite::field::Field::{Alpha, Alphai, BaseA, Beta, Betai, GraphTest, TransA, TransB};
    pub use crate::suite::name::Name;
    pub use crate::suite::record::Record;
}
