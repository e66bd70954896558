//! hipSPARSE's tridiagonal and pentadiagonal solvers.

use super::typed::*;
use super::*;

/// From the lowest to the highest. A tridiagonal solver takes the middle three.
pub const DIAGONALS: [Param; 5] = [data("ds"), data("dl"), data("d"), data("du"), data("dw")];
pub const SYSTEMS: Param = Param::size("batchCount");
pub const SYSTEM_STRIDE: Param = positive("batchStride");

const ORDER: Param = positive(M.name);
const DL: Param = DIAGONALS[1];
const MAIN: Param = DIAGONALS[2];
const DU: Param = DIAGONALS[3];

/// A query of the workspace's size does not look at the arrays, so they may be null.
const fn query<const COUNT: usize>(mut params: [Param; COUNT]) -> [Param; COUNT] {
    let mut index = 0;
    while index < COUNT {
        if matches!(params[index].kind, Kind::Pointer(Element::Data)) {
            params[index] = params[index].unchecked();
        }
        index += 1;
    }
    params
}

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

functions! {
    GTSV2_BUFFER_SIZE = sparse("hipsparse?gtsv2_bufferSizeExt", &query(one_system(BUFFER_SIZE)));
    GTSV2 = sparse("hipsparse?gtsv2", &one_system(BUFFER));
    GTSV2_NOPIVOT_BUFFER_SIZE =
        sparse("hipsparse?gtsv2_nopivot_bufferSizeExt", &query(one_system(BUFFER_SIZE)));
    GTSV2_NOPIVOT = sparse("hipsparse?gtsv2_nopivot", &one_system(BUFFER.unchecked()));
    GTSV2_STRIDED_BUFFER_SIZE =
        sparse("hipsparse?gtsv2StridedBatch_bufferSizeExt", &query(strided(BUFFER_SIZE)));
    GTSV2_STRIDED = sparse("hipsparse?gtsv2StridedBatch", &strided(BUFFER.unchecked()));
    GTSV_INTERLEAVED_BUFFER_SIZE =
        sparse("hipsparse?gtsvInterleavedBatch_bufferSizeExt", &query(interleaved(BUFFER_SIZE)));
    GTSV_INTERLEAVED = sparse("hipsparse?gtsvInterleavedBatch", &interleaved(BUFFER));
    GPSV_INTERLEAVED_BUFFER_SIZE =
        sparse("hipsparse?gpsvInterleavedBatch_bufferSizeExt", &query(five_interleaved(BUFFER_SIZE)));
    GPSV_INTERLEAVED = sparse("hipsparse?gpsvInterleavedBatch", &five_interleaved(BUFFER));
}
