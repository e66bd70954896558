//! Measures the library's own time for a call, for `--bench`.

use super::Session;
use crate::api::call::Call;
use crate::api::status::Status;
use crate::harness::case_error::CaseResult;
use crate::harness::execution::Repetitions;

impl Session<'_> {
    /// Makes `call` many times and reports its median time. Each repetition starts from the same outputs and workspace,
    /// so the buffers end as if it had been made once.
    pub(super) fn call_timed(&mut self, call: &Call) -> CaseResult {
        let Repetitions { warm_up, timed } = self.plan.execution.repetitions;
        let saved = self.save_outputs()?;
        let bytes = self.scope.operand_bytes();

        let mut seconds = Vec::new();
        for _ in 0..warm_up + timed {
            self.restore_outputs(&saved)?;
            let start = self.scope.runtime().record_event()?;
            self.call_checked(call, Status::Success)?;
            seconds.push(self.scope.runtime().seconds_since(start)?);
        }
        let times = &mut seconds[warm_up..];
        times.sort_by(f64::total_cmp);
        let speed = self.report.speed.get_or_insert_default();
        speed.seconds += times[timed / 2];
        // The spread is half of the interquartile range.
        speed.spread += (times[3 * timed / 4] - times[timed / 4]) / 2.0;
        speed.bytes = bytes;
        Ok(())
    }
}
