//! hipSPARSE's tridiagonal and pentadiagonal solvers.

use super::typed::*;
use super::*;
use crate::device::function::Limit;

/// From the lowest to the highest. A tridiagonal solver takes the middle three.
pub const DIAGONALS: [Param; 5] = [data("ds"), data("dl"), data("d"), data("du"), data("dw")];
pub const SYSTEMS: Param = Param::size("batchCount");
pub const SYSTEM_STRIDE: Param = positive("batchStride");

const ORDER: Param = positive(M.name);
const DL: Param = DIAGONALS[1];
const MAIN: Param = DIAGONALS[2];
const DU: Param = DIAGONALS[3];

const fn one_system(last: Param) -> [Param; 9] {
    [HANDLE, ORDER, N, DL, MAIN, DU, FULL_B.values, FULL_B.leading, last]
}

const fn strided(last: Param) -> [Param; 9] {
    [HANDLE, ORDER, DL, MAIN, DU, X, SYSTEMS, SYSTEM_STRIDE, last]
}

const fn interleaved(last: Param) -> [Param; 9] {
    [HANDLE, ALGO, ORDER, DL, MAIN, DU, X, SYSTEMS, last]
}

const fn five_interleaved(last: Param) -> [Param; 11] {
    [HANDLE, ALGO, ORDER, DIAGONALS[0], DL, MAIN, DU, DIAGONALS[4], X, SYSTEMS, last]
}

const TWO_ROWS: Limit = amd_limit("rocSPARSE's tridiagonal solvers need two rows", |call| call.int(M) == 1);
const THREE_ROWS: Limit = Limit::nvidia("cuSPARSE's gtsv2 needs three rows", |call| (0..3).contains(&call.int(M)));
const TRIDIAGONAL: &[Limit] = &[TWO_ROWS, THREE_ROWS];
const STRIDED: &[Limit] = &[TWO_ROWS, THREE_ROWS, REFUSES_EMPTY];
const INTERLEAVED: &[Limit] = &[
    TWO_ROWS,
    Limit::nvidia("cuSPARSE numbers its interleaved tridiagonal algorithms from 0 to 2", |call| call.int(ALGO) > 2),
];
const PENTADIAGONAL: &[Limit] = &[
    amd_limit("rocSPARSE's pentadiagonal solver needs three rows", |call| (1..3).contains(&call.int(M))),
    Limit::nvidia("cuSPARSE has only pentadiagonal algorithm 0", |call| call.int(ALGO) > 0),
    unchecked_size(|call| call.int(SYSTEMS) < 0),
    REFUSES_EMPTY,
];

functions! {
    GTSV2_BUFFER_SIZE = sparse("hipsparse?gtsv2_bufferSizeExt", &one_system(BUFFER_SIZE)).limits(TRIDIAGONAL);
    GTSV2 = sparse("hipsparse?gtsv2", &one_system(BUFFER)).limits(TRIDIAGONAL);
    GTSV2_NOPIVOT_BUFFER_SIZE =
        sparse("hipsparse?gtsv2_nopivot_bufferSizeExt", &one_system(BUFFER_SIZE)).limits(TRIDIAGONAL);
    GTSV2_NOPIVOT = sparse("hipsparse?gtsv2_nopivot", &one_system(BUFFER.unchecked())).limits(TRIDIAGONAL);
    GTSV2_STRIDED_BUFFER_SIZE =
        sparse("hipsparse?gtsv2StridedBatch_bufferSizeExt", &strided(BUFFER_SIZE)).limits(STRIDED);
    GTSV2_STRIDED = sparse("hipsparse?gtsv2StridedBatch", &strided(BUFFER.unchecked())).limits(STRIDED);
    GTSV_INTERLEAVED_BUFFER_SIZE =
        sparse("hipsparse?gtsvInterleavedBatch_bufferSizeExt", &interleaved(BUFFER_SIZE)).limits(INTERLEAVED);
    GTSV_INTERLEAVED = sparse("hipsparse?gtsvInterleavedBatch", &interleaved(BUFFER)).limits(INTERLEAVED);
    GPSV_INTERLEAVED_BUFFER_SIZE =
        sparse("hipsparse?gpsvInterleavedBatch_bufferSizeExt", &five_interleaved(BUFFER_SIZE)).limits(PENTADIAGONAL);
    GPSV_INTERLEAVED = sparse("hipsparse?gpsvInterleavedBatch", &five_interleaved(BUFFER)).limits(PENTADIAGONAL);
}
