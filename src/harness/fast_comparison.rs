//! The quick look that shows a result to be right, as nearly all are. `Checks` describes one that is not.

use std::time::Duration;

use super::operand::Operand;
use super::output::Output;
use crate::data::scalar::{DataType, Value};
use crate::os::parallel::{MAX_THREADS, in_parallel};
use crate::reference::compare::{Expected, error_ratio};

/// Several times what starting a thread takes.
const WORTH_A_THREAD: Duration = Duration::from_millis(2);
/// Each thread decodes a member of its own, and a case has claimed memory for one in so many.
const MEMBERS_FOR_A_THREAD: usize = 4;

/// The largest error over its bound.
pub fn worst_ratio(ty: DataType, got: &[Value], expected: &Expected) -> f64 {
    let want = &expected.values.values;
    let differing = (0..want.len()).filter(|&index| got[index] != want[index]);
    differing
        .map(|index| error_ratio(ty, got[index], want[index], expected.bound(index)))
        .fold(0.0, f64::max)
}

/// The worst ratio of all members but the first, if they are worth several threads and are all within their bounds.
pub fn of_later_members(
    operand: &Operand,
    outputs: &[Output],
    expected: &(impl Fn(usize) -> Expected + Sync),
    time_for_one: Duration,
) -> Option<f64> {
    let worthwhile = time_for_one.as_secs_f64() * operand.count as f64 / WORTH_A_THREAD.as_secs_f64();
    let threads = MAX_THREADS
        .get()
        .min(operand.count / MEMBERS_FOR_A_THREAD)
        .min(worthwhile as usize);
    if threads < 2 {
        return None;
    }
    let of_member = |member| {
        let expected = expected(member);
        // What the view does not reference is a gap, not a result.
        let mut got = expected.values.clone();
        let of_output = |output: &Output| {
            operand.view.read_into(&output.array, operand.start(member), &mut got);
            worst_ratio(output.array.ty, &got.values, &expected)
        };
        outputs.iter().map(of_output).fold(0.0, f64::max)
    };
    let of_share = |first| {
        (first..operand.count)
            .step_by(threads)
            .map(of_member)
            .fold(0.0, f64::max)
    };
    Some(
        in_parallel(1..=threads, threads, of_share)
            .into_iter()
            .fold(0.0, f64::max),
    )
    .filter(|&worst| worst <= 1.0)
}
