//! The generic API. Routines that differ only in the format of their sparse matrix share one body.

mod applications;
mod batch;
mod combine;
mod convert;
mod dense;
mod descriptors;
mod format;
mod multiply;
mod product;
mod sample;
mod sequence;
mod solve;
mod sparse_matrix;
mod sparse_result;
mod sparse_setters;
mod sparse_vector;
mod spgemm_calls;
mod storage;
mod system;
mod types;
mod vectors;

use format::{BlockedEll, Bsr, Coo, CooAos, Csc, Csr, SlicedEll};

use crate::routines::Routine;

const GROUP: &str = "generic";

pub const ROUTINES: &[&Routine] = &[
    &vectors::AXPBY,
    &vectors::GATHER,
    &vectors::SCATTER,
    &vectors::ROT,
    &vectors::SPVV,
    &multiply::spmv::<Csr>("spmv_csr"),
    &multiply::spmv::<Coo>("spmv_coo"),
    &multiply::spmv::<CooAos>("spmv_coo_aos"),
    &multiply::spmv::<Csc>("spmv_csc").ours(),
    &multiply::spmv::<Bsr>("spmv_bsr"),
    &multiply::spmv::<SlicedEll>("spmv_sell"),
    &multiply::SPMV_REUSE,
    &multiply::spmm::<Csr>("spmm_csr"),
    &multiply::spmm::<Csc>("spmm_csc"),
    &multiply::spmm::<Coo>("spmm_coo"),
    &multiply::spmm::<Bsr>("spmm_bsr"),
    &multiply::spmm::<BlockedEll>("spmm_bell"),
    &multiply::spmm_batched::<Csr>("spmm_batched_csr"),
    &multiply::spmm_batched::<Csc>("spmm_batched_csc"),
    &multiply::spmm_batched::<Coo>("spmm_batched_coo"),
    &multiply::SPMM_REUSE,
    &sample::sddmm::<Csr>("sddmm_csr"),
    &sample::sddmm::<Csc>("sddmm_csc"),
    &sample::sddmm::<Coo>("sddmm_coo"),
    &sample::sddmm::<CooAos>("sddmm_coo_aos"),
    &sample::SDDMM_BATCHED,
    &sample::SDDMM_REUSE,
    &solve::spsv::<Csr>("spsv_csr"),
    &solve::spsv::<Csc>("spsv_csc"),
    &solve::spsv::<Coo>("spsv_coo"),
    &solve::SPSV_REUSE,
    &solve::spsm::<Csr>("spsm_csr"),
    &solve::spsm::<Csc>("spsm_csc"),
    &solve::spsm::<Coo>("spsm_coo"),
    &solve::spsm_ex::<Csr>("spsm_ex_csr"),
    &solve::spsm_ex::<Coo>("spsm_ex_coo"),
    &solve::SPSM_REUSE,
    &combine::SPGEAM,
    &combine::SPGEMM,
    &combine::SPGEMM_REUSE,
    &convert::to_dense::<Csr>("sparse_to_dense_csr"),
    &convert::to_dense::<Csc>("sparse_to_dense_csc"),
    &convert::to_dense::<Coo>("sparse_to_dense_coo"),
    &convert::to_sparse::<Csr>("dense_to_sparse_csr"),
    &convert::to_sparse::<Csc>("dense_to_sparse_csc"),
    &convert::to_sparse::<Coo>("dense_to_sparse_coo"),
    &convert::to_sparse::<BlockedEll>("dense_to_sparse_bell"),
    &convert::TO_GIVEN_BLOCKS,
    &descriptors::SPVEC,
    &descriptors::CONST_SPVEC,
    &descriptors::SPMAT,
    &descriptors::CONST_SPMAT,
    &descriptors::DNVEC,
    &descriptors::CONST_DNVEC,
    &descriptors::DNMAT,
    &descriptors::CONST_DNMAT,
    &applications::jax_spmv::<Csr>("spmv_csr_jax"),
    &applications::jax_spmv::<Coo>("spmv_coo_jax"),
    &applications::jax_spmm::<Csr>("spmm_csr_jax"),
    &applications::jax_spmm::<Coo>("spmm_coo_jax"),
    &applications::BOTH_WAYS,
    &applications::SPSV_RECREATED,
    &applications::SPSM_RECREATED,
];
