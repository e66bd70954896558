//! What rocBLAS does not promise.

use super::{ROCM_6_0, ROCM_6_4};
use crate::data::options::{Batching, PointerMode};
use crate::data::scalar::DataType::{BF16, F32, F64};
use crate::device::api::blas::{COMPUTE_TYPE, X, Y, level1, level2, level3};
use crate::device::function::Width;
use crate::device::status::Status::{InvalidSize, NotSupported};
use crate::profile::limit::Limit;
use crate::profile::limit::Response::{Returns, Undefined};
use crate::profile::version::{Version, Versions};
use crate::suite::field::Field;

pub const LIMITS: &[Limit] = &[
    Limit {
        reason: "on Windows, rocBLAS's batched functions are wrong from a graph",
        versions: Versions::ALL,
        functions: Limit::EVERY_FUNCTION,
        applies: |usage| cfg!(windows) && usage.is_captured && usage.variant.batching == Batching::Batched,
        response: Undefined,
        source: "the known issues of graphs, among the manual's beta features",
    },
    Limit {
        reason: "on gfx12, more than 65,536 members need rocBLAS's 64-bit interface",
        versions: Versions::ALL,
        functions: Limit::EVERY_FUNCTION,
        applies: |usage| {
            let is_narrow_batch = usage.variant.batching != Batching::Plain && usage.variant.width == Width::Bits32;
            usage.architecture.starts_with("gfx12") && is_narrow_batch && usage.case.int(Field::BatchCount) > 1 << 16
        },
        response: Returns(InvalidSize),
        source: "the notes at the head of the manual's levels 2 and 3",
    },
    Limit {
        reason: "this version takes one alpha for all members of this routine",
        versions: Versions::before(Version::new(5, 6, 0)),
        functions: &[
            &level1::SCAL,
            &level1::SCAL_BY_REAL,
            &level1::SCAL_EX,
            &level2::SYMV,
            &level2::HEMV,
            &level2::SBMV,
            &level2::SPMV,
            &level2::SYR,
        ],
        applies: |usage| {
            let is_asked = usage.case.record.flag(Field::AlphaBetaStride) && usage.case.batching != Batching::Plain;
            is_asked && usage.mode == PointerMode::Device
        },
        response: Undefined,
        source: "the release notes of 5.5 and 5.6",
    },
    Limit {
        reason: "this version's level 1 has no such mixed precision",
        versions: Versions::before(ROCM_6_4),
        functions: &[&level1::AXPY_EX, &level1::SCAL_EX, &level1::NRM2_EX, &level1::DOT_EX, &level1::DOTC_EX],
        applies: |usage| {
            let is_dot = usage.takes(Y.data) && usage.takes(level1::RESULT.data);
            if is_dot { usage.is(X.ty, F32) && usage.is(COMPUTE_TYPE, F64) } else { usage.is(X.ty, BF16) }
        },
        response: Returns(NotSupported),
        source: "the tables of types in rocblas-functions.h of 2.47",
    },
    Limit {
        reason: "before ROCm 6, trmm has other parameters",
        versions: Versions::before(ROCM_6_0),
        functions: &[&level3::TRMM],
        applies: |_| true,
        response: Undefined,
        source: "rocblas-functions.h of 2.47, where it has no C",
    },
];
