//! hipSPARSE's level 1: a sparse vector and a dense one.

use super::typed::*;
use super::*;
use crate::device::function::{ALL_FLOATS, REAL_FLOATS};

pub const RESULT: Param = data("result");
pub const COSINE: Param = data("c");
pub const SINE: Param = data("s");

const DOT: &[Param] = &[HANDLE, X_NNZ, X, X_INDICES, Y, RESULT, BASE];
const GATHER: &[Param] = &[HANDLE, X_NNZ, Y, X, X_INDICES, BASE];

functions! {
    AXPYI = sparse("hipsparse?axpyi", &[HANDLE, X_NNZ, ALPHA, X, X_INDICES, Y, BASE]);
    DOTI = sparse("hipsparse?doti", DOT);
    DOTCI = sparse("hipsparse?dotci", DOT).types(ALL_FLOATS.split_at(2).1);
    GTHR = sparse("hipsparse?gthr", GATHER);
    GTHRZ = sparse("hipsparse?gthrz", GATHER);
    ROTI = sparse("hipsparse?roti", &[HANDLE, X_NNZ, X, X_INDICES, Y, COSINE, SINE, BASE]).types(REAL_FLOATS);
    SCTR = sparse("hipsparse?sctr", &[HANDLE, X_NNZ, X, X_INDICES, Y, BASE]);
}
