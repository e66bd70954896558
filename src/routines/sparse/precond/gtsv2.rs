//! Tests of `hipsparseXgtsv2` and `hipsparseXgtsv2_nopivot`.
//!
//! Both solve `A * X = B` for one tridiagonal matrix A and several right-hand sides. See `banded_solve` for the checks.

use super::banded_solve::{BandSolver, BandedSolve, DeviceSystems, GARBAGE, RandomBandedSolve};
use crate::api::call::{Algorithm, Object, Pointer};
use crate::api::sparse::banded::{
    hipsparseXgtsv2, hipsparseXgtsv2_bufferSizeExt, hipsparseXgtsv2_nopivot, hipsparseXgtsv2_nopivot_bufferSizeExt,
};
use crate::data::dense::Dense;
use crate::data::scalar::{ZERO, real};
use crate::data::sparse::Sparse;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Homogeneity, Inputs, Runner, Session, Test};
use crate::routines::Routine;
use crate::routines::sparse::common::dense_operand::DenseLayout;
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, Ldb};
use crate::suite::name::Name;

pub const GTSV2: Routine = routine("gtsv2", "precond", |fields| {
    RandomBandedSolve::declare(gtsv2(fields), fields, ZERO)
})
.named(size_name)
.scalable(Homogeneity::Invariant);

pub const GTSV2_NOPIVOT: Routine = routine("gtsv2_nopivot", "precond", |fields| {
    RandomBandedSolve::declare(nopivot(fields), fields, ZERO)
})
.named(size_name)
.scalable(Homogeneity::Invariant);

pub const GTSV2_GARBAGE: Routine = routine("gtsv2_garbage", "precond", |fields| {
    RandomBandedSolve::declare(gtsv2(fields), fields, GARBAGE)
})
.named(size_name)
.ours();

pub const GTSV2_NOPIVOT_GARBAGE: Routine = routine("gtsv2_nopivot_garbage", "precond", |fields| {
    RandomBandedSolve::declare(nopivot(fields), fields, GARBAGE)
})
.named(size_name)
.ours();

pub const GTSV2_PIVOTING: Routine = routine("gtsv2_pivoting", "precond", PivotingExample::declare).ours();

fn size_name(name: &mut Name) {
    typed(name, &[Field::M, Field::N]);
}

fn gtsv2(fields: &mut Fields) -> BandSolver {
    BandSolver {
        half_bandwidth: 1,
        pivots: true,
        is_batch: false,
        layout: DenseLayout::column_major(fields, Ldb),
        diagonals_role: Role::Input,
        algorithm: Algorithm::default(),
        calls: call_gtsv2,
    }
}

fn nopivot(fields: &mut Fields) -> BandSolver {
    BandSolver {
        pivots: false,
        calls: call_nopivot,
        ..gtsv2(fields)
    }
}

fn call_gtsv2(session: &mut Session, systems: DeviceSystems) -> CaseResult {
    let handle = session.handle;
    let buffer = session.workspace(|size| size_call(handle, &systems, size))?;
    session.compute(solve_call(handle, &systems, buffer))
}

fn call_nopivot(session: &mut Session, systems: DeviceSystems) -> CaseResult {
    let handle = session.handle;
    let buffer = session.workspace(|size| hipsparseXgtsv2_nopivot_bufferSizeExt(size_call(handle, &systems, size)))?;
    session.compute(hipsparseXgtsv2_nopivot(solve_call(handle, &systems, buffer)))
}

fn size_call(handle: Object, systems: &DeviceSystems, size: Pointer) -> hipsparseXgtsv2_bufferSizeExt {
    let DeviceSystems { m, count, x, ld, .. } = *systems;
    let [dl, d, du] = systems.diagonals();
    hipsparseXgtsv2_bufferSizeExt {
        handle,
        m,
        n: count,
        dl,
        d,
        du,
        B: x,
        ldb: ld,
        pBufferSizeInBytes: size,
    }
}

fn solve_call(handle: Object, systems: &DeviceSystems, buffer: Pointer) -> hipsparseXgtsv2 {
    let DeviceSystems { m, count, x, ld, .. } = *systems;
    let [dl, d, du] = systems.diagonals();
    hipsparseXgtsv2 {
        handle,
        m,
        n: count,
        dl,
        d,
        du,
        B: x,
        ldb: ld,
        pBuffer: buffer,
    }
}

/// Checks gtsv2 on a fixed system that needs pivoting.
///
/// Elimination without row exchanges meets a zero pivot in the second row. The solution is (8, -3.5, 0, -4).
struct PivotingExample(BandedSolve);

impl PivotingExample {
    const ROWS: [[f64; 4]; 4] = [
        [1.0, 2.0, 0.0, 0.0],
        [2.0, 4.0, -1.0, 0.0],
        [0.0, -2.0, 1.0, 1.0],
        [0.0, 0.0, 3.0, -1.0],
    ];

    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self(BandedSolve {
            ty: fields.ty(),
            solver: gtsv2(fields),
            m: Self::ROWS.len(),
            count: 1,
            outside: ZERO,
        }))
    }
}

impl Test for PivotingExample {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let matrix = Dense::from_fn(self.0.m, self.0.m, |row, col| real(Self::ROWS[row][col]));
        let right = Content::FromFn(&|row, _, _| real(row as f64 + 1.0));
        self.0
            .check(&[Sparse::from_dense(&matrix)], right, inputs, runner, checks)
    }
}
