//! What hipSPARSE of ROCm 5.7 does otherwise than 6.4. The versions between have not been run.

use super::{ROCM_6_0, ROCM_6_2, ROCM_6_4};
use crate::data::options::Order;
use crate::device::api::sparse::conversion::{self, THRESHOLD};
use crate::device::api::sparse::descriptors::{ORDER, VALUE_TYPE};
use crate::device::api::sparse::formats::{SHAPE_A, SHAPE_C};
use crate::device::api::sparse::generic::{self, COMPUTE_TYPE, DENSE_B, DENSE_C, SPGEMM_DESCR};
use crate::device::api::sparse::{BLOCK_DIM, M, N, X, Y, banded, level2};
use crate::device::status::Status::{InvalidValue, NotSupported, Success};
use crate::profile::limit::Response::{Returns, Undefined};
use crate::profile::limit::{Limit, Usage};
use crate::profile::version::Versions;
use crate::suite::field::Field;

const OLD: Versions = Versions::before(ROCM_6_4);
const CHECKS: &str = "the argument checks in rocSPARSE's sources of ROCm 5.7.1";

fn has_empty_blocks(usage: &Usage) -> bool {
    let mut sides = [BLOCK_DIM].into_iter().chain(SHAPE_A).chain(SHAPE_C);
    sides.any(|side| usage.takes(side) && usage.int(side) == 0)
}

pub const LIMITS: &[Limit] = &[
    Limit {
        reason: "before ROCm 6, hipsparseSpSV_solve has other parameters",
        versions: Versions::before(ROCM_6_0),
        functions: &[&generic::SPSV_SOLVE],
        applies: |_| true,
        response: Undefined,
        source: "the changelog's entry for 3.0.0",
    },
    Limit {
        reason: "before ROCm 6.2, SpSM takes only column-major matrices",
        versions: Versions::before(ROCM_6_2),
        functions: &[&generic::SPSM_BUFFER_SIZE],
        applies: |usage| [DENSE_B, DENSE_C].into_iter().any(|dense| usage.descriptor(dense).is(ORDER, Order::Row)),
        response: Undefined,
        source: "rocSPARSE's changelog for ROCm 6.2.0",
    },
    Limit {
        reason: "this version's SpMM takes B and C only in one order",
        versions: OLD,
        functions: &[&generic::SPMM],
        applies: |usage| usage.descriptor(DENSE_B).property(ORDER) != usage.descriptor(DENSE_C).property(ORDER),
        response: Returns(InvalidValue),
        source: CHECKS,
    },
    Limit {
        reason: "this version's SpMV does not widen a matrix",
        versions: OLD,
        functions: &[&generic::SPMV_PREPROCESS, &generic::SPMV],
        applies: |usage| usage.sparse_matrix().property(VALUE_TYPE) != usage.arg(COMPUTE_TYPE),
        response: Returns(NotSupported),
        source: "hipsparse.h of 2.3.8, which lists no mixed precisions",
    },
    Limit {
        reason: "this version's pentadiagonal solver needs five rows",
        versions: OLD,
        functions: &[&banded::GPSV_INTERLEAVED_BUFFER_SIZE],
        applies: |usage| (3..5).contains(&usage.int(M)),
        response: Returns(InvalidValue),
        source: CHECKS,
    },
    Limit {
        reason: "this version refuses a null array here, even an empty one",
        versions: OLD,
        functions: &[&level2::HYBMV],
        applies: |usage| usage.is_null(X) || usage.is_null(Y),
        response: Returns(InvalidValue),
        source: CHECKS,
    },
    Limit {
        reason: "this version refuses a null array here, even an empty one",
        versions: OLD,
        functions: &[&conversion::PRUNE_DENSE_BUFFER_SIZE, &conversion::PRUNE_DENSE_BY_PERCENTAGE_BUFFER_SIZE],
        applies: |usage| usage.int(M) == 0 || usage.int(N) == 0,
        response: Returns(InvalidValue),
        source: CHECKS,
    },
    Limit {
        reason: "this version takes blocks of no size for an empty matrix",
        versions: OLD,
        functions: Limit::EVERY_FUNCTION,
        applies: has_empty_blocks,
        response: Returns(Success),
        source: CHECKS,
    },
    Limit {
        reason: "this version does not check this pointer",
        versions: OLD,
        functions: &[&conversion::PRUNE_CSR_BUFFER_SIZE],
        applies: |usage| usage.is_null(THRESHOLD),
        response: Returns(Success),
        source: CHECKS,
    },
    Limit {
        reason: "this version does not check this pointer",
        versions: OLD,
        functions: Limit::EVERY_FUNCTION,
        applies: |usage| usage.is_null(SPGEMM_DESCR),
        response: Undefined,
        source: "hipSPARSE's source of 2.3.8",
    },
    Limit {
        reason: "this version's SpGEMM needs the offsets of its result from the start",
        versions: OLD,
        functions: &[&generic::SPGEMM_COMPUTE, &generic::REUSE_NNZ],
        applies: |usage| usage.case.record.flag(Field::NullOffsets),
        response: Returns(InvalidValue),
        source: "observed under the simulator",
    },
];
