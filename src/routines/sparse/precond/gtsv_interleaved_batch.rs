//! Tests of `hipsparseXgtsvInterleavedBatch`.
//!
//! It solves `A * x = b` for each of a batch of tridiagonal systems, whose elements are interleaved in memory. See
//! `banded_solve` for the checks.

use super::banded_solve::{BandSolver, DeviceSystems, RandomBandedSolve};
use crate::api::call::Algorithm;
use crate::api::sparse::banded::{hipsparseXgtsvInterleavedBatch, hipsparseXgtsvInterleavedBatch_bufferSizeExt};
use crate::data::options::Order;
use crate::data::scalar::ZERO;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Homogeneity, Session, Test};
use crate::routines::Routine;
use crate::routines::sparse::common::dense_operand::DenseLayout;
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, BatchCount, GtsvAlg};

pub const GTSV_INTERLEAVED_BATCH: Routine = routine("gtsv_interleaved_batch", "precond", declare)
    .named(|name| typed(name, &[Field::M, BatchCount, GtsvAlg]))
    .scalable(Homogeneity::Invariant);

fn declare(fields: &mut Fields) -> Box<dyn Test> {
    let algorithm = fields.algorithm_up_to(GtsvAlg, 3);
    let solver = BandSolver {
        half_bandwidth: 1,
        // The vendors number their algorithms differently, and only number 2 pivots in both.
        pivots: algorithm == Algorithm(2),
        is_batch: true,
        layout: DenseLayout::unpadded(Order::Row),
        diagonals_role: Role::Output,
        algorithm,
        calls,
    };
    RandomBandedSolve::declare(solver, fields, ZERO)
}

fn calls(session: &mut Session, systems: DeviceSystems) -> CaseResult {
    let handle = session.handle;
    let DeviceSystems { m, count, x, algo, .. } = systems;
    let [dl, d, du] = systems.diagonals();
    let buffer = session.workspace(|size| hipsparseXgtsvInterleavedBatch_bufferSizeExt {
        handle,
        algo,
        m,
        dl,
        d,
        du,
        x,
        batchCount: count,
        pBufferSizeInBytes: size,
    })?;
    session.compute(hipsparseXgtsvInterleavedBatch {
        handle,
        algo,
        m,
        dl,
        d,
        du,
        x,
        batchCount: count,
        pBuffer: buffer,
    })
}
