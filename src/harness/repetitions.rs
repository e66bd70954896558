//! Runs the sessions of one pointer mode: one for each device, thread and repetition that a case asks for.

use std::any::Any;

use super::case_error::CaseResult;
use super::execution::Devices;
use super::session::{self, Session, SessionPlan, SessionReport};
use crate::device::gpu::Device;

/// The value that a routine's calls return, of a type that only the routine knows.
pub(super) type AnyResult = Box<dyn Any + Send>;
/// The results of one session: that of the routine's calls, and that of their repeat if the case reuses its objects.
pub(super) type Returned = [Option<AnyResult>; 2];
/// Everything that is done in one session.
pub(super) type Calls<'a> = dyn Fn(&mut Session) -> CaseResult<Returned> + Sync + 'a;

/// The result and the report of a session. A result is dropped if it only repeats that of the first session.
pub(super) type SessionEnd = (CaseResult<Option<Returned>>, SessionReport);

/// Runs the sessions of one pointer mode, on each GPU in turn or on all at once.
pub(super) fn run_sessions(gpus: &mut [impl AsMut<[Device]>], plan: &SessionPlan, calls: &Calls) -> Vec<SessionEnd> {
    let execution = &plan.execution;
    let mut ends: Vec<SessionEnd> = Vec::new();
    let mut add = |(result, mut report): (CaseResult<Returned>, SessionReport)| {
        let is_repeat = execution.must_repeat
            && matches!(ends.first(), Some((Ok(_), first)) if first.output_hash == report.output_hash);
        if is_repeat {
            report.step_outputs.clear();
        }
        ends.push((result.map(|result| (!is_repeat).then_some(result)), report));
    };
    if execution.devices == Devices::AllAtOnce {
        let devices = gpus
            .iter_mut()
            .flat_map(|gpu| &mut gpu.as_mut()[..execution.concurrent]);
        for end in run_at_once(devices, plan, calls) {
            add(end);
        }
        return ends;
    }
    let repeats = if execution.must_repeat {
        execution.sessions_if_repeated
    } else {
        1
    };
    for gpu in gpus {
        let gpu = gpu.as_mut();
        if execution.concurrent > 1 {
            for end in run_at_once(&mut gpu[..execution.concurrent], plan, calls) {
                add(end);
            }
        } else {
            for _ in 0..repeats {
                add(session::run(&mut gpu[0], plan, calls));
            }
        }
    }
    ends
}

/// Runs a session on each of `devices`.
///
/// Each session gets a new thread and not one of a pool, so that all of them are in the library at once.
fn run_at_once<'d>(
    devices: impl IntoIterator<Item = &'d mut Device>,
    plan: &SessionPlan,
    calls: &Calls,
) -> Vec<(CaseResult<Returned>, SessionReport)> {
    std::thread::scope(|scope| {
        let threads: Vec<_> = devices
            .into_iter()
            .map(|device| scope.spawn(|| session::run(device, plan, calls)))
            .collect();
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}
