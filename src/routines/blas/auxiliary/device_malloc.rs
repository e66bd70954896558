//! Tests that a handle reports an allocation that cannot succeed, and does not return a null pointer as a success.

use crate::api::blas::variables::STREAM_ORDER_ALLOC;
use crate::api::blas::{rocblas_create_handle, rocblas_device_malloc_alloc};
use crate::api::call::Created;
use crate::api::status::Status;
use crate::data::options::PointerMode;
use crate::harness::routine::Routine;
use crate::harness::{CaseResult, Checks, Environment, Inputs, Runner, Test};
use crate::routines::blas::routine;
use crate::suite::field::Field;

/// A size that no device has.
const IMPOSSIBLE_BYTES: usize = 1 << 50;

pub const ALLOCATION_FAILURE: Routine = routine("device_malloc_count_alloc_failure", "auxiliary", |_| {
    Box::new(AllocationFailure)
})
.in_test_suite("device_malloc")
.unbatched()
.unexplored()
.named(|_| ())
// Upstream uses `graph_test` to ask for the allocator that works on a stream.
.environment(|record| {
    if record.flag(Field::GraphTest) {
        Environment::with_variables(&[(STREAM_ORDER_ALLOC, "1")])
    } else {
        Environment::USUAL
    }
});

struct AllocationFailure;

impl Test for AllocationFailure {
    fn run(&self, _: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        runner.run_in(&[PointerMode::Host], |session| {
            // The handle may lose its workspace, so it is not the one that cases share.
            let call = rocblas_device_malloc_alloc {
                handle: session.create(rocblas_create_handle { handle: Created })?,
                res: Created,
                count: 1,
                size: IMPOSSIBLE_BYTES,
            };
            session.expect(call, Status::OutOfMemory)
        })?;
        checks.nothing_to_compare()
    }
}
