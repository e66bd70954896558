//! The calls of each tridiagonal or pentadiagonal solver: the workspace, then the solve.

use crate::api::call::{Algorithm, Pointer};
use crate::api::sparse::banded::{
    hipsparseXgpsvInterleavedBatch, hipsparseXgpsvInterleavedBatch_bufferSizeExt, hipsparseXgtsv2,
    hipsparseXgtsv2_bufferSizeExt, hipsparseXgtsv2_nopivot, hipsparseXgtsv2_nopivot_bufferSizeExt,
    hipsparseXgtsv2StridedBatch, hipsparseXgtsv2StridedBatch_bufferSizeExt, hipsparseXgtsvInterleavedBatch,
    hipsparseXgtsvInterleavedBatch_bufferSizeExt,
};
use crate::data::options::Order;
use crate::device::buffers::Role;
use crate::harness::{CaseResult, Session};
use crate::routines::sparse::dense::Storage;

#[derive(Clone, Copy)]
pub enum BandSolver {
    /// One matrix, and several right-hand sides that lie `ldb` apart.
    Gtsv2 {
        ldb: usize,
    },
    Gtsv2Nopivot {
        ldb: usize,
    },
    /// One system after another.
    Gtsv2StridedBatch {
        stride: usize,
    },
    /// The systems' elements take turns.
    GtsvInterleavedBatch(Algorithm),
    GpsvInterleavedBatch(Algorithm),
}

/// A solver's arguments.
pub struct DeviceSystems {
    pub m: usize,
    /// Of the right-hand sides.
    pub count: usize,
    /// From the lowest to the highest.
    pub diagonals: Vec<Pointer>,
    pub x: Pointer,
    /// The leading dimension of `x`.
    pub ld: usize,
}

impl BandSolver {
    /// Diagonals on each side of the main one.
    pub fn half_bandwidth(self) -> usize {
        match self {
            Self::Gtsv2 { .. }
            | Self::Gtsv2Nopivot { .. }
            | Self::Gtsv2StridedBatch { .. }
            | Self::GtsvInterleavedBatch(_) => 1,
            Self::GpsvInterleavedBatch(_) => 2,
        }
    }

    /// Whether it gets past a zero on the diagonal. Of the interleaved tridiagonal algorithms, only 2 does in both
    /// vendors' numbering.
    pub fn pivots(self) -> bool {
        match self {
            Self::Gtsv2 { .. } | Self::GpsvInterleavedBatch(_) => true,
            Self::GtsvInterleavedBatch(algorithm) => algorithm == Algorithm(2),
            Self::Gtsv2Nopivot { .. } | Self::Gtsv2StridedBatch { .. } => false,
        }
    }

    /// Whether each right-hand side has a matrix of its own.
    pub fn is_batch(self) -> bool {
        !matches!(self, Self::Gtsv2 { .. } | Self::Gtsv2Nopivot { .. })
    }

    /// Of an array with a column for each system or right-hand side.
    pub fn storage(self) -> Storage {
        match self {
            Self::Gtsv2 { ldb: ld } | Self::Gtsv2Nopivot { ldb: ld } | Self::Gtsv2StridedBatch { stride: ld } => {
                Storage {
                    order: Order::Column,
                    ld,
                }
            }
            Self::GtsvInterleavedBatch(_) | Self::GpsvInterleavedBatch(_) => Storage::unpadded(Order::Row),
        }
    }

    /// An interleaved solver may overwrite its diagonals.
    pub fn role_of_diagonals(self) -> Role {
        match self {
            Self::Gtsv2 { .. } | Self::Gtsv2Nopivot { .. } | Self::Gtsv2StridedBatch { .. } => Role::Input,
            Self::GtsvInterleavedBatch(_) | Self::GpsvInterleavedBatch(_) => Role::Output,
        }
    }

    pub fn call(self, session: &mut Session, systems: DeviceSystems) -> CaseResult {
        let (
            handle,
            DeviceSystems {
                m,
                count,
                diagonals,
                x,
                ld,
            },
        ) = (session.handle, systems);
        let main = self.half_bandwidth();
        let (dl, d, du) = (diagonals[main - 1], diagonals[main], diagonals[main + 1]);
        let gtsv2_size = |size| hipsparseXgtsv2_bufferSizeExt {
            handle,
            m,
            n: count,
            dl,
            d,
            du,
            B: x,
            ldb: ld,
            pBufferSizeInBytes: size,
        };
        let gtsv2 = |buffer| hipsparseXgtsv2 {
            handle,
            m,
            n: count,
            dl,
            d,
            du,
            B: x,
            ldb: ld,
            pBuffer: buffer,
        };
        match self {
            Self::Gtsv2 { .. } => {
                let buffer = session.workspace(gtsv2_size)?;
                session.compute(gtsv2(buffer))
            }
            Self::Gtsv2Nopivot { .. } => {
                let buffer = session.workspace(|size| hipsparseXgtsv2_nopivot_bufferSizeExt(gtsv2_size(size)))?;
                session.compute(hipsparseXgtsv2_nopivot(gtsv2(buffer)))
            }
            Self::Gtsv2StridedBatch { .. } => {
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
            Self::GtsvInterleavedBatch(algo) => {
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
            Self::GpsvInterleavedBatch(algo) => {
                let (ds, dw) = (diagonals[main - 2], diagonals[main + 2]);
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
        }
    }
}
