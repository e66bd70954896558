//! Implements gemm_ex's choice of a solution, and the functions that list solutions. All of them run the same code.

use super::level3::{check_gemm, gemm_of_any_type};
use crate::api::blas::level3::{
    ALGORITHM, BY_SOLUTION_INDEX, CHECK_SOLUTION_INDEX_FLAG, GEMM_EX, GEMM_FLAGS, GET_BATCHED_SOLUTIONS_BY_TYPE,
    GET_SOLUTIONS, GET_SOLUTIONS_BY_TYPE, SOLUTION_COUNT, SOLUTION_INDEX, SOLUTIONS,
};
use crate::api::status::Status;
use crate::cpu_backend::Entry;
use crate::cpu_backend::context::{CallResult, Context, MemorySpace};

/// The solutions of every problem.
const INDICES: [i32; 2] = [1, 2];

pub const TABLE: &[Entry] = &[
    (&GEMM_EX, gemm_ex),
    (&GET_SOLUTIONS, |context| {
        check_gemm(context)?;
        list(context)
    }),
    (&GET_SOLUTIONS_BY_TYPE, list),
    (&GET_BATCHED_SOLUTIONS_BY_TYPE, list),
];

fn gemm_ex(context: &mut Context) -> CallResult {
    check_gemm(context)?;
    // An index below 1 leaves the choice to the library.
    let index = context.int(SOLUTION_INDEX);
    if context.int(ALGORITHM) == BY_SOLUTION_INDEX && index > INDICES.len() as i64 {
        return Err(Status::InvalidValue);
    }
    if context.int(GEMM_FLAGS) & CHECK_SOLUTION_INDEX_FLAG != 0 {
        return Ok(());
    }
    gemm_of_any_type(context)
}

/// Counts the solutions, or lists as many as the caller has room for.
fn list(context: &mut Context) -> CallResult {
    context.handle()?;
    if context.address(SOLUTIONS) == 0 {
        return context.write_host(SOLUTION_COUNT, INDICES.len() as i32);
    }
    let capacity: i32 = context.read_host(SOLUTION_COUNT)?;
    let listed: &[u8] = bytemuck::cast_slice(&INDICES[..INDICES.len().min(capacity.max(0) as usize)]);
    context
        .output(MemorySpace::Host, SOLUTIONS, listed.len())?
        .copy_from_slice(listed);
    Ok(())
}
