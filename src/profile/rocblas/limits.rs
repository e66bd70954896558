//! What rocBLAS does not promise.

use super::ROCM_6_0;
use crate::device::api::blas::level3;
use crate::device::function::Batching;
use crate::profile::limit::Limit;
use crate::profile::limit::Response::Undefined;
use crate::profile::version::Versions;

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
        reason: "before ROCm 6, trmm has other parameters",
        versions: Versions::before(ROCM_6_0),
        functions: &[&level3::TRMM],
        applies: |_| true,
        response: Undefined,
        source: "rocblas-functions.h of 2.47, where it has no C",
    },
];
