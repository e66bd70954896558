//! Which solution, or kernel, gemm_ex is to use. `solution_index: -2` asks for each that the library lists.

use crate::api::blas::level3::{BY_SOLUTION_INDEX, rocblas_gemm_ex, rocblas_gemm_ex_get_solutions};
use crate::api::call::{Algorithm, Pointer};
use crate::data::array::Array;
use crate::data::options::PointerMode;
use crate::data::scalar::{DataType, ZERO};
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseError, CaseResult, Runner, Session};
use crate::suite::field::Field;
use crate::verdict::Cause;

const EVERY_SOLUTION: i64 = -2;
/// Far more than any library holds, so that a wild count is not taken for the length of a list.
const MAX_SOLUTIONS: i64 = 1 << 20;

#[derive(Clone, Copy)]
pub struct Choice {
    pub algo: Algorithm,
    pub solution_index: i64,
}

impl Choice {
    pub fn declare(fields: &mut Fields) -> Self {
        Self {
            algo: fields.algorithm(Field::Algo),
            solution_index: fields.integer(Field::SolutionIndex),
        }
    }

    pub fn of_index(solution_index: i64) -> Self {
        Self {
            algo: Algorithm(BY_SOLUTION_INDEX),
            solution_index,
        }
    }

    pub fn is_every_solution(self) -> bool {
        self.solution_index == EVERY_SOLUTION
    }

    pub fn named_in(self, stop: CaseError) -> CaseError {
        stop.with_suffix(&format!(
            "\nwith `algo: {}, solution_index: {}`",
            self.algo.0, self.solution_index
        ))
    }
}

/// The indices of the solutions for the problem that `call` poses.
pub fn list(
    device: &mut Runner,
    call: impl Fn(&mut Session) -> CaseResult<rocblas_gemm_ex> + Sync,
) -> CaseResult<Vec<i64>> {
    let mut lists = device.run_in(&[PointerMode::Host], |session| {
        let call = call(session)?;
        let none = Array::from_values(DataType::I32, &[ZERO]);
        let list_size = session.buffer("list_size", &none, Role::Workspace, PointerMode::Host)?;
        session.call(query(call, Pointer::NULL, list_size))?;
        let count = session.integer(list_size)?;
        if !(0..=MAX_SOLUTIONS).contains(&count) {
            return Err(CaseError::library(
                Cause::Mismatch,
                format!("the library counts {count} solutions"),
            ));
        }
        let list_array = session.host_result("list_array", DataType::I32, count as usize)?;
        session.call(query(call, list_array, list_size))?;
        Ok(Vec::from_iter(
            session.peek(list_array)?.values().iter().map(|index| index.re as i64),
        ))
    })?;
    let indices = lists.pop().filter(|indices| !indices.is_empty());
    indices.ok_or_else(|| CaseError::unrunnable("the library lists no solution for this problem"))
}

fn query(call: rocblas_gemm_ex, list_array: Pointer, list_size: Pointer) -> rocblas_gemm_ex_get_solutions {
    rocblas_gemm_ex_get_solutions {
        handle: call.handle,
        transA: call.transA,
        transB: call.transB,
        m: call.m,
        n: call.n,
        k: call.k,
        alpha: call.alpha,
        a: call.a,
        a_type: call.a_type,
        lda: call.lda,
        stride_a: call.stride_a,
        b: call.b,
        b_type: call.b_type,
        ldb: call.ldb,
        stride_b: call.stride_b,
        beta: call.beta,
        c: call.c,
        c_type: call.c_type,
        ldc: call.ldc,
        stride_c: call.stride_c,
        d: call.d,
        d_type: call.d_type,
        ldd: call.ldd,
        stride_d: call.stride_d,
        batch_count: call.batch_count,
        compute_type: call.compute_type,
        algo: Algorithm(BY_SOLUTION_INDEX),
        flags: call.flags,
        list_array,
        list_size,
    }
}

pub fn declare_flags(fields: &mut Fields) -> i64 {
    const CHECK_SOLUTION_INDEX: i64 = 8;
    let flags = fields.integer(Field::Flags);
    fields.require(
        flags & CHECK_SOLUTION_INDEX == 0,
        "with the flag check_solution_index, a gemm computes nothing",
    );
    flags
}
