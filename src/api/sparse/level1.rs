//! hipSPARSE's level 1: a sparse vector and a dense one.

use super::typed::{X_INDICES, X_NNZ, data};
use super::{ALPHA, BASE, HANDLE, X, Y, sparse};
use crate::api::call::{Object, Pointer};
use crate::api::function::{COMPLEX_FLOATS, REAL_FLOATS};
use crate::api::param::Param;
use crate::api::table::functions;
use crate::data::options::Base;

pub const RESULT: Param = data("result");
pub const COSINE: Param = data("c");
pub const SINE: Param = data("s");

functions! {
    AXPYI: hipsparseXaxpyi {
        handle: Object = HANDLE, nnz: usize = X_NNZ, alpha: Pointer = ALPHA, xVal: Pointer = X,
        xInd: Pointer = X_INDICES, y: Pointer = Y, idxBase: Base = BASE,
    } = sparse("hipsparse?axpyi");

    DOTI: hipsparseXdoti {
        handle: Object = HANDLE, nnz: usize = X_NNZ, xVal: Pointer = X, xInd: Pointer = X_INDICES, y: Pointer = Y,
        result: Pointer = RESULT, idxBase: Base = BASE,
    } = sparse("hipsparse?doti");

    DOTCI: hipsparseXdotci(hipsparseXdoti) = sparse("hipsparse?dotci").types(COMPLEX_FLOATS);

    GTHR: hipsparseXgthr {
        handle: Object = HANDLE, nnz: usize = X_NNZ, y: Pointer = Y, xVal: Pointer = X, xInd: Pointer = X_INDICES,
        idxBase: Base = BASE,
    } = sparse("hipsparse?gthr");

    GTHRZ: hipsparseXgthrz(hipsparseXgthr) = sparse("hipsparse?gthrz");

    ROTI: hipsparseXroti {
        handle: Object = HANDLE, nnz: usize = X_NNZ, xVal: Pointer = X, xInd: Pointer = X_INDICES, y: Pointer = Y,
        c: Pointer = COSINE, s: Pointer = SINE, idxBase: Base = BASE,
    } = sparse("hipsparse?roti").types(REAL_FLOATS);

    SCTR: hipsparseXsctr {
        handle: Object = HANDLE, nnz: usize = X_NNZ, xVal: Pointer = X, xInd: Pointer = X_INDICES, y: Pointer = Y,
        idxBase: Base = BASE,
    } = sparse("hipsparse?sctr");
}
