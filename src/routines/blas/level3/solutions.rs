//! `solution_index: -2`: gemm_ex with each solution, or kernel, that the library lists for the problem.

use crate::data::array::Array;
use crate::data::options::PointerMode;
use crate::data::scalar::{DataType, ZERO};
use crate::device::api::blas::level3::{
    ALGORITHM, BY_SOLUTION_INDEX, GET_SOLUTIONS, SOLUTION_COUNT, SOLUTION_INDEX, SOLUTIONS,
};
use crate::device::buffers::Role;
use crate::device::call::Arg;
use crate::routines::blas::binding::{Adjustment, bind_case};
use crate::routines::blas::problem::{Bound, Problem};
use crate::routines::harness::{Output, Session, Step, Stop};
use crate::suite::field::Field;
use crate::verdict::Cause;

const EVERY_SOLUTION: i64 = -2;
/// Far more than any library holds, so that a wild count is not taken for the length of a list.
const MAX_SOLUTIONS: i64 = 1 << 20;

impl Problem<'_, '_> {
    pub(super) fn tries_every_solution(&self) -> bool {
        let is_bad_arg = self.is_probing || self.omits_unread;
        self.takes(SOLUTION_INDEX) && self.case.int(Field::SolutionIndex) == EVERY_SOLUTION && !is_bad_arg
    }

    pub(super) fn check_every_solution(
        &mut self,
        inputs: &[&Bound],
        result: &Bound,
        adjust: Adjustment,
        check: &dyn Fn(&mut Problem, &[Output]) -> Step,
    ) -> Step {
        let solutions = self.list_solutions(inputs, result, adjust)?;
        if solutions.is_empty() {
            return Err(Stop::Skip("the library lists no solution for this problem".into()));
        }
        let mut checked: Vec<Output> = Vec::new();
        for index in solutions {
            let choose =
                |session: &mut Session| adjust(session.set(ALGORITHM, BY_SOLUTION_INDEX).set(SOLUTION_INDEX, index));
            let [outputs] = self.call_with(inputs, [result], &choose).map_err(|stop| with_index(stop, index))?;
            // Most solutions agree to the bit, and the reference is dear.
            if outputs.iter().map(|output| &output.array).eq(checked.iter().map(|output| &output.array)) {
                self.count_checked(result.view.referenced_count() * result.count * outputs.len());
            } else {
                check(self, &outputs).map_err(|stop| with_index(stop, index))?;
                checked = outputs;
            }
        }
        Ok(())
    }

    fn list_solutions(&mut self, inputs: &[&Bound], result: &Bound, adjust: Adjustment) -> Step<Vec<i64>> {
        let (case, scalars) = (self.case.clone(), self.scalar_arguments(self.factors()));
        let mut lists = self.on_device_in(&[PointerMode::Host], |session| {
            bind_case(session, &case, &GET_SOLUTIONS)?;
            scalars.iter().try_for_each(|&(param, ty, value)| session.scalar(param, ty, value))?;
            // Listing computes nothing, so even the result must stay as it is.
            inputs.iter().chain([&result]).try_for_each(|operand| operand.bind(session, Role::Input))?;
            adjust(session.set(ALGORITHM, BY_SOLUTION_INDEX))?;

            let none = Array::of_values(DataType::I32, &[ZERO]);
            session.buffer(SOLUTION_COUNT, &none, Role::Workspace, PointerMode::Host)?;
            session.set(SOLUTIONS, Arg::NULL).call(&GET_SOLUTIONS)?;
            let count = session.integer(SOLUTION_COUNT)?;
            if !(0..=MAX_SOLUTIONS).contains(&count) {
                return Err(Stop::library(Cause::Mismatch, format!("the library counts {count} solutions")));
            }
            session.host_result(SOLUTIONS, DataType::I32, count as usize)?;
            session.call(&GET_SOLUTIONS)?;
            Ok(session.peek(SOLUTIONS)?.values().iter().map(|index| index.re as i64).collect())
        })?;
        Ok(lists.swap_remove(0))
    }
}

fn with_index(mut stop: Stop, index: i64) -> Stop {
    if let Stop::Fail(failure) = &mut stop {
        failure.message += &format!("\nwith `algo: {BY_SOLUTION_INDEX}, solution_index: {index}`");
    }
    stop
}
