//! The calls of the generic API that cuSPARSE does not take.

use super::*;
use crate::data::scalar::DataType;
use crate::device::function::Limit;

pub const SPMV: &[Limit] = &[Limit::nvidia("cuSPARSE's SpMV does not widen a complex matrix", |call| {
    call.is(SPARSE_TYPE, DataType::C32) && call.is(COMPUTE_TYPE, DataType::C64)
})];
pub const SPMM: &[Limit] = &[];
pub const SDDMM: &[Limit] = &[];
pub const SPSV: &[Limit] = &[];
pub const SPSM: &[Limit] = &[];
pub const SPGEMM: &[Limit] = &[];
pub const TO_SPARSE: &[Limit] = &[];
