//! Tests of `hipsparseXgtsv2StridedBatch`.
//!
//! It solves `A * x = b` for each of a batch of tridiagonal systems, which are stored one after another. See
//! `banded_solve` for the checks.

use super::banded_solve::{BandSolver, DeviceSystems, GARBAGE, RandomBandedSolve};
use crate::api::call::Algorithm;
use crate::api::sparse::banded::{hipsparseXgtsv2StridedBatch, hipsparseXgtsv2StridedBatch_bufferSizeExt};
use crate::data::scalar::ZERO;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Homogeneity, Session};
use crate::routines::Routine;
use crate::routines::sparse::common::dense_operand::DenseLayout;
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, BatchCount, Ldb};
use crate::suite::name::Name;

pub const GTSV2_STRIDED_BATCH: Routine = routine("gtsv2_strided_batch", "precond", |fields| {
    RandomBandedSolve::declare(strided_batch(fields), fields, ZERO)
})
.named(batch_name)
.scalable(Homogeneity::Invariant);

pub const GTSV2_STRIDED_BATCH_GARBAGE: Routine = routine("gtsv2_strided_batch_garbage", "precond", |fields| {
    RandomBandedSolve::declare(strided_batch(fields), fields, GARBAGE)
})
.named(batch_name)
.ours();

fn batch_name(name: &mut Name) {
    typed(name, &[Field::M, BatchCount]);
}

/// Describes the solver. The field `ldb` gives the stride between systems.
fn strided_batch(fields: &mut Fields) -> BandSolver {
    BandSolver {
        half_bandwidth: 1,
        pivots: false,
        is_batch: true,
        layout: DenseLayout::column_major(fields, Ldb),
        diagonals_role: Role::Input,
        algorithm: Algorithm::default(),
        calls,
    }
}

fn calls(session: &mut Session, systems: DeviceSystems) -> CaseResult {
    let handle = session.handle;
    let DeviceSystems { m, count, x, ld, .. } = systems;
    let [dl, d, du] = systems.diagonals();
    let buffer = session.workspace(|size| hipsparseXgtsv2StridedBatch_bufferSizeExt {
        handle,
        m,
        dl,
        d,
        du,
        x,
        batchCount: count,
        batchStride: ld,
        pBufferSizeInBytes: size,
    })?;
    session.compute(hipsparseXgtsv2StridedBatch {
        handle,
        m,
        dl,
        d,
        du,
        x,
        batchCount: count,
        batchStride: ld,
        pBuffer: buffer,
    })
}
