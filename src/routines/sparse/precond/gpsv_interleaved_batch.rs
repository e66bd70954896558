//! Tests of `hipsparseXgpsvInterleavedBatch`.
//!
//! It solves `A * x = b` for each of a batch of pentadiagonal systems, whose elements are interleaved in memory. See
//! `banded_solve` for the checks.

use super::banded_solve::{BandSolver, DeviceSystems, RandomBandedSolve};
use crate::api::sparse::banded::{hipsparseXgpsvInterleavedBatch, hipsparseXgpsvInterleavedBatch_bufferSizeExt};
use crate::data::options::Order;
use crate::data::scalar::ZERO;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Homogeneity, Session, Test};
use crate::routines::Routine;
use crate::routines::sparse::common::dense_operand::DenseLayout;
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, BatchCount, GpsvAlg};

pub const GPSV_INTERLEAVED_BATCH: Routine = routine("gpsv_interleaved_batch", "precond", declare)
    .named(|name| typed(name, &[Field::M, BatchCount, GpsvAlg]))
    .scalable(Homogeneity::Invariant);

fn declare(fields: &mut Fields) -> Box<dyn Test> {
    let solver = BandSolver {
        half_bandwidth: 2,
        pivots: true,
        is_batch: true,
        layout: DenseLayout::unpadded(Order::Row),
        diagonals_role: Role::Output,
        algorithm: fields.algorithm_up_to(GpsvAlg, 1),
        calls,
    };
    RandomBandedSolve::declare(solver, fields, ZERO)
}

fn calls(session: &mut Session, systems: DeviceSystems) -> CaseResult {
    let handle = session.handle;
    let DeviceSystems { m, count, x, algo, .. } = systems;
    let [ds, dl, d, du, dw] = systems.diagonals();
    let buffer = session.workspace(|size| hipsparseXgpsvInterleavedBatch_bufferSizeExt {
        handle,
        algo,
        m,
        ds,
        dl,
        d,
        du,
        dw,
        x,
        batchCount: count,
        pBufferSizeInBytes: size,
    })?;
    session.compute(hipsparseXgpsvInterleavedBatch {
        handle,
        algo,
        m,
        ds,
        dl,
        d,
        du,
        dw,
        x,
        batchCount: count,
        pBuffer: buffer,
    })
}
