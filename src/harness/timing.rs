//! `--bench`: the library's own time for a call.

use super::case_error::CaseResult;
use super::execution::Repetitions;
use super::session::Session;
use crate::api::call::Call;
use crate::api::status::Status;
use crate::device::buffers::Role;

/// Makes the call many times, each from the same outputs and workspace, so that it ends as if made once.
pub(super) fn time(session: &mut Session, call: &Call) -> CaseResult {
    let Repetitions { warm_up, timed } = session.pass.execution.repetitions;
    let saved = session.save_outputs()?;
    let operands = session
        .scope
        .buffers()
        .filter(|(_, buffer)| buffer.role != Role::Workspace);
    let bytes = operands.map(|(_, buffer)| buffer.byte_count() as u64).sum();

    let mut seconds = Vec::new();
    for _ in 0..warm_up + timed {
        session.restore_outputs(&saved)?;
        let start = session.scope.runtime().mark()?;
        session.make(call, Status::Success)?;
        seconds.push(session.scope.runtime().seconds_since(start)?);
    }
    let times = &mut seconds[warm_up..];
    times.sort_by(f64::total_cmp);
    let speed = session.report.speed.get_or_insert_default();
    speed.seconds += times[timed / 2];
    speed.spread += (times[3 * timed / 4] - times[timed / 4]) / 2.0;
    speed.bytes = bytes;
    Ok(())
}
