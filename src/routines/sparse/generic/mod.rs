//! The generic API, whose operands are descriptors that carry their own types and formats.
//!
//! Routines that differ only in the format of their sparse matrix share one test. For example, `spmv_csr` and
//! `spmv_coo` are both in `spmv`.
//!
//! | Files | Routines |
//! |---|---|
//! | `axpby`, `gather`, `scatter`, `rot`, `spvv` | A sparse and a dense vector |
//! | `spmv`, `spmm`, `sddmm` | Products of sparse and dense operands |
//! | `spsv`, `spsm` | Triangular solves |
//! | `spgeam`, `spgemm` | Sums and products of two sparse matrices |
//! | `sparse_to_dense`, `dense_to_sparse` | Conversions |
//! | `spvec_descr`, `spmat_descr`, `dnvec_descr`, `dnmat_descr` | The descriptors' getters and setters |
//! | `spmv_spmm_reuse`, `spsv_spsm_reuse` | Several operations on one descriptor |
//! | `spmv_spmm_jax`, `spsv_spsm_recreated` | Call sequences that applications use, and upstream's tests do not |
//! | `common` | No routines, only the operands and steps that the others share |

mod axpby;
pub mod common;
mod dense_to_sparse;
mod dnmat_descr;
mod dnvec_descr;
mod gather;
mod rot;
mod scatter;
mod sddmm;
mod sparse_to_dense;
mod spgeam;
mod spgemm;
mod spmat_descr;
pub mod spmm;
pub mod spmv;
mod spmv_spmm_jax;
mod spmv_spmm_reuse;
pub mod spsm;
pub mod spsv;
mod spsv_spsm_recreated;
mod spsv_spsm_reuse;
mod spvec_descr;
mod spvv;

use super::generic::common::formats::{BlockedEll, Bsr, Coo, CooAos, Csc, Csr, SlicedEll};
use crate::routines::Routine;

const GROUP: &str = "generic";

pub const ROUTINES: &[&Routine] = &[
    &axpby::AXPBY,
    &gather::GATHER,
    &scatter::SCATTER,
    &rot::ROT,
    &spvv::SPVV,
    &spmv::entry::<Csr>("spmv_csr"),
    &spmv::entry::<Coo>("spmv_coo"),
    &spmv::entry::<CooAos>("spmv_coo_aos"),
    &spmv::entry::<Csc>("spmv_csc").ours(),
    &spmv::entry::<Bsr>("spmv_bsr"),
    &spmv::entry::<SlicedEll>("spmv_sell"),
    &spmv_spmm_reuse::SPMV_REUSE,
    &spmm::entry::<Csr>("spmm_csr"),
    &spmm::entry::<Csc>("spmm_csc"),
    &spmm::entry::<Coo>("spmm_coo"),
    &spmm::entry::<Bsr>("spmm_bsr"),
    &spmm::entry::<BlockedEll>("spmm_bell"),
    &spmm::batched_entry::<Csr>("spmm_batched_csr"),
    &spmm::batched_entry::<Csc>("spmm_batched_csc"),
    &spmm::batched_entry::<Coo>("spmm_batched_coo"),
    &spmv_spmm_reuse::SPMM_REUSE,
    &sddmm::entry::<Csr>("sddmm_csr"),
    &sddmm::entry::<Csc>("sddmm_csc"),
    &sddmm::entry::<Coo>("sddmm_coo"),
    &sddmm::entry::<CooAos>("sddmm_coo_aos"),
    &sddmm::SDDMM_BATCHED,
    &sddmm::SDDMM_REUSE,
    &spsv::entry::<Csr>("spsv_csr"),
    &spsv::entry::<Csc>("spsv_csc"),
    &spsv::entry::<Coo>("spsv_coo"),
    &spsv_spsm_reuse::SPSV_REUSE,
    &spsm::entry::<Csr>("spsm_csr"),
    &spsm::entry::<Csc>("spsm_csc"),
    &spsm::entry::<Coo>("spsm_coo"),
    &spsm::ex_entry::<Csr>("spsm_ex_csr"),
    &spsm::ex_entry::<Coo>("spsm_ex_coo"),
    &spsv_spsm_reuse::SPSM_REUSE,
    &spgeam::SPGEAM,
    &spgemm::SPGEMM,
    &spgemm::SPGEMM_REUSE,
    &sparse_to_dense::entry::<Csr>("sparse_to_dense_csr"),
    &sparse_to_dense::entry::<Csc>("sparse_to_dense_csc"),
    &sparse_to_dense::entry::<Coo>("sparse_to_dense_coo"),
    &dense_to_sparse::entry::<Csr>("dense_to_sparse_csr"),
    &dense_to_sparse::entry::<Csc>("dense_to_sparse_csc"),
    &dense_to_sparse::entry::<Coo>("dense_to_sparse_coo"),
    &dense_to_sparse::entry::<BlockedEll>("dense_to_sparse_bell"),
    &dense_to_sparse::TO_GIVEN_BLOCKS,
    &spvec_descr::SPVEC,
    &spvec_descr::CONST_SPVEC,
    &spmat_descr::SPMAT,
    &spmat_descr::CONST_SPMAT,
    &dnvec_descr::DNVEC,
    &dnvec_descr::CONST_DNVEC,
    &dnmat_descr::DNMAT,
    &dnmat_descr::CONST_DNMAT,
    &spmv_spmm_jax::spmv_entry::<Csr>("spmv_csr_jax"),
    &spmv_spmm_jax::spmv_entry::<Coo>("spmv_coo_jax"),
    &spmv_spmm_jax::spmm_entry::<Csr>("spmm_csr_jax"),
    &spmv_spmm_jax::spmm_entry::<Coo>("spmm_coo_jax"),
    &spmv::BOTH_WAYS,
    &spsv_spsm_recreated::SPSV_RECREATED,
    &spsv_spsm_recreated::SPSM_RECREATED,
];
