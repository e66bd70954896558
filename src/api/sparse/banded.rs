//! hipSPARSE's tridiagonal and pentadiagonal solvers.

use super::typed::{ALGO, DENSE_B, data, positive};
use super::{BUFFER, BUFFER_SIZE, HANDLE, M, N, X, sparse};
use crate::api::call::{Algorithm, Object, Pointer};
use crate::api::param::Param;
use crate::api::table::functions;

/// The five diagonals, from the lowest to the highest. A tridiagonal solver takes the middle three.
pub const DIAGONALS: [Param; 5] = [data("ds"), data("dl"), data("d"), data("du"), data("dw")];
pub const SYSTEMS: Param = Param::size("batchCount");
pub const SYSTEM_STRIDE: Param = positive("batchStride");

const ORDER: Param = positive(M.name);
const DL: Param = DIAGONALS[1];
const MAIN: Param = DIAGONALS[2];
const DU: Param = DIAGONALS[3];

functions! {
    GTSV2_BUFFER_SIZE: hipsparseXgtsv2_bufferSizeExt {
        handle: Object = HANDLE, m: usize = ORDER, n: usize = N, dl: Pointer = DL.unchecked(),
        d: Pointer = MAIN.unchecked(), du: Pointer = DU.unchecked(), B: Pointer = DENSE_B.values.unchecked(),
        ldb: usize = DENSE_B.leading, pBufferSizeInBytes: Pointer = BUFFER_SIZE,
    } = sparse("hipsparse?gtsv2_bufferSizeExt");

    GTSV2: hipsparseXgtsv2 {
        handle: Object = HANDLE, m: usize = ORDER, n: usize = N, dl: Pointer = DL, d: Pointer = MAIN, du: Pointer = DU,
        B: Pointer = DENSE_B.values, ldb: usize = DENSE_B.leading, pBuffer: Pointer = BUFFER,
    } = sparse("hipsparse?gtsv2");

    GTSV2_NOPIVOT_BUFFER_SIZE: hipsparseXgtsv2_nopivot_bufferSizeExt(hipsparseXgtsv2_bufferSizeExt) =
        sparse("hipsparse?gtsv2_nopivot_bufferSizeExt");

    GTSV2_NOPIVOT: hipsparseXgtsv2_nopivot(hipsparseXgtsv2, BUFFER.unchecked()) = sparse("hipsparse?gtsv2_nopivot");

    GTSV2_STRIDED_BUFFER_SIZE: hipsparseXgtsv2StridedBatch_bufferSizeExt {
        handle: Object = HANDLE, m: usize = ORDER, dl: Pointer = DL.unchecked(), d: Pointer = MAIN.unchecked(),
        du: Pointer = DU.unchecked(), x: Pointer = X.unchecked(), batchCount: usize = SYSTEMS,
        batchStride: usize = SYSTEM_STRIDE, pBufferSizeInBytes: Pointer = BUFFER_SIZE,
    } = sparse("hipsparse?gtsv2StridedBatch_bufferSizeExt");

    GTSV2_STRIDED: hipsparseXgtsv2StridedBatch {
        handle: Object = HANDLE, m: usize = ORDER, dl: Pointer = DL, d: Pointer = MAIN, du: Pointer = DU,
        x: Pointer = X, batchCount: usize = SYSTEMS, batchStride: usize = SYSTEM_STRIDE,
        pBuffer: Pointer = BUFFER.unchecked(),
    } = sparse("hipsparse?gtsv2StridedBatch");

    GTSV_INTERLEAVED_BUFFER_SIZE: hipsparseXgtsvInterleavedBatch_bufferSizeExt {
        handle: Object = HANDLE, algo: Algorithm = ALGO, m: usize = ORDER, dl: Pointer = DL.unchecked(),
        d: Pointer = MAIN.unchecked(), du: Pointer = DU.unchecked(), x: Pointer = X.unchecked(),
        batchCount: usize = SYSTEMS, pBufferSizeInBytes: Pointer = BUFFER_SIZE,
    } = sparse("hipsparse?gtsvInterleavedBatch_bufferSizeExt");

    GTSV_INTERLEAVED: hipsparseXgtsvInterleavedBatch {
        handle: Object = HANDLE, algo: Algorithm = ALGO, m: usize = ORDER, dl: Pointer = DL, d: Pointer = MAIN,
        du: Pointer = DU, x: Pointer = X, batchCount: usize = SYSTEMS, pBuffer: Pointer = BUFFER,
    } = sparse("hipsparse?gtsvInterleavedBatch");

    GPSV_INTERLEAVED_BUFFER_SIZE: hipsparseXgpsvInterleavedBatch_bufferSizeExt {
        handle: Object = HANDLE, algo: Algorithm = ALGO, m: usize = ORDER, ds: Pointer = DIAGONALS[0].unchecked(),
        dl: Pointer = DL.unchecked(), d: Pointer = MAIN.unchecked(), du: Pointer = DU.unchecked(),
        dw: Pointer = DIAGONALS[4].unchecked(), x: Pointer = X.unchecked(), batchCount: usize = SYSTEMS,
        pBufferSizeInBytes: Pointer = BUFFER_SIZE,
    } = sparse("hipsparse?gpsvInterleavedBatch_bufferSizeExt");

    GPSV_INTERLEAVED: hipsparseXgpsvInterleavedBatch {
        handle: Object = HANDLE, algo: Algorithm = ALGO, m: usize = ORDER, ds: Pointer = DIAGONALS[0], dl: Pointer = DL,
        d: Pointer = MAIN, du: Pointer = DU, dw: Pointer = DIAGONALS[4], x: Pointer = X, batchCount: usize = SYSTEMS,
        pBuffer: Pointer = BUFFER,
    } = sparse("hipsparse?gpsvInterleavedBatch");
}
