//! Takes the device for a case, and runs its calls in each pointer mode, thread and device that it asks for.

use super::attempt::Attempt;
use super::case_error::{CaseError, CaseResult};
use super::device_lock::DeviceLock;
use super::device_set::DeviceSet;
use super::execution::{Devices, Execution};
use super::leaks::{self, Measurement};
use super::output::Output;
use super::progress::{Progress, Stage};
use super::repetitions::{AnyResult, Calls, Returned, SessionEnd, run_sessions};
use super::session::{self, CallLog, Launch, Session, SessionPlan, SessionReport};
use super::step_outputs::StepOutputs;
use crate::data::options::PointerMode;
use crate::device::gpu::Device;
use crate::os;
use crate::reference::tolerance::{Adder, Arithmetic, Precision};
use crate::verdict::expectations::Conventions;
use crate::verdict::judge::{Damage, Ending};
use crate::verdict::{Cause, Failure, NoValues, Phase, Sharing};

/// The observations of a case's sessions. The runner keeps them, so that no routine can lose them.
#[derive(Default)]
pub(super) struct DeviceRecord {
    pub damage: Damage,
    /// The text that the process printed while the case held the device.
    pub output: String,
    pub sharing: Sharing,
    /// The number of out-parameters of getters that were checked.
    pub values_reported: u64,
    /// The total size of the operands of each `run`, whose sessions all have the same ones.
    pub operand_bytes: u64,
    pub no_values: Option<NoValues>,
    /// True if another process kept the case from measuring the device's memory.
    pub is_leak_check_disturbed: bool,
    /// The log of each session that made a call.
    call_logs: Vec<CallLog>,
}

impl DeviceRecord {
    /// Returns the symbol of the last call that did the case's work.
    pub fn last_call(&self) -> Option<&'static str> {
        Some(self.call_logs.last()?.last?.symbol)
    }

    /// Adds the calls that led to `failure`, if it is the library's.
    ///
    /// A wrong value or a written gap is found only after every pointer mode has run, so these need not be the last
    /// calls.
    pub fn attach_calls(&self, failure: &mut Failure) {
        if failure.phase != Phase::Library {
            return;
        }
        let mismatch_mode = failure.mismatch.as_ref().and_then(|mismatch| mismatch.mode);
        let mode = mismatch_mode.or(failure.call_position.map(|position| position.mode));
        if let Some(log) = self.call_logs.iter().rfind(|log| mode.is_none() || log.mode == mode) {
            log.attach_to(failure);
        }
    }
}

/// A routine's access to the device.
pub struct Runner<'a> {
    /// The settings with which the calls are made. A routine may change them before it calls `run`.
    pub execution: Execution,
    pub(super) record: DeviceRecord,
    /// The pointer modes in which the latest calls ran to their end.
    completed_modes: Vec<PointerMode>,
    /// The outputs that the steps of the latest calls kept, and that are still to be compared.
    step_outputs: StepOutputs,
    device: &'a DeviceLock,
    attempt: &'a Attempt<'a>,
    progress: &'a Progress<'a>,
}

impl<'a> Runner<'a> {
    pub(super) fn new(
        device: &'a DeviceLock,
        attempt: &'a Attempt<'a>,
        progress: &'a Progress<'a>,
        execution: Execution,
    ) -> Self {
        Self {
            execution,
            record: DeviceRecord::default(),
            completed_modes: Vec::new(),
            step_outputs: StepOutputs::default(),
            device,
            attempt,
            progress,
        }
    }

    /// Returns the conventions of the library under test, where right libraries differ.
    pub fn conventions(&self) -> Conventions {
        self.attempt.expectations.conventions
    }

    /// Returns how this device adds up products of inputs, which it may give to its dot or matrix instructions.
    pub fn sum_of_products(&self, precision: Precision) -> Arithmetic {
        Arithmetic {
            precision,
            adder: Adder::of(&self.device.architecture, precision.input),
        }
    }

    /// Runs `calls` on the device, and returns what each session returned.
    ///
    /// There is a session for each pointer mode that makes a difference. One that a known bug ends has no result. Keep
    /// CPU work out of `calls`, because other cases may wait for the device meanwhile.
    pub fn run<R: Send + 'static>(
        &mut self,
        calls: impl Fn(&mut Session) -> CaseResult<R> + Sync,
    ) -> CaseResult<Vec<R>> {
        self.run_in(self.execution.modes(), calls)
    }

    /// Runs `calls` like `run`, but only in the given pointer modes.
    pub fn run_in<R: Send + 'static>(
        &mut self,
        modes: &[PointerMode],
        calls: impl Fn(&mut Session) -> CaseResult<R> + Sync,
    ) -> CaseResult<Vec<R>> {
        let results = self.run_erased(modes, &|session| Ok(Box::new(calls(session)?)))?;
        let restore_type = |result: AnyResult| *result.downcast().expect("every result is one of `calls`");
        Ok(results.into_iter().map(restore_type).collect())
    }

    /// Runs a sequence of steps like `run`, and calls `compare` with the index and the outputs of each.
    ///
    /// `calls` gives each output to [`Session::keep_step_output`]. A known bug or a limit that ends the sequence thus
    /// hides no wrong result before it.
    pub fn run_steps(
        &mut self,
        calls: impl Fn(&mut Session) -> CaseResult + Sync,
        mut compare: impl FnMut(&Self, usize, &[Output]) -> CaseResult,
    ) -> CaseResult {
        let result = self.run(calls);
        let outputs = std::mem::take(&mut self.step_outputs);
        if !matches!(result, Err(CaseError::Ended(Ending::Fault(_)))) {
            for (index, outputs) in outputs.into_steps() {
                compare(self, index, &outputs)?;
            }
        }
        result.map(drop)
    }

    /// Does the work of `run_in`. It is not generic, or all of the runner would be compiled again for each routine.
    fn run_erased(
        &mut self,
        modes: &[PointerMode],
        calls: &(dyn Fn(&mut Session) -> CaseResult<AnyResult> + Sync),
    ) -> CaseResult<Vec<AnyResult>> {
        let mut plan = SessionPlan {
            attempt: self.attempt,
            execution: self.execution,
            mode: modes[0],
            launch: Launch::First,
            has_next_mode: false,
            has_next_case: false,
            library_lock: None,
        };
        for observer in self.attempt.observers {
            observer.before_device(&mut plan.execution);
        }

        let calls = |session: &mut Session| {
            let first = calls(session)?;
            let second = session.start_reusing_objects().then(|| calls(session));
            Ok([Some(first), second.transpose()?])
        };

        self.progress.enter(Stage::Waiting);
        let may_share = self.device.has_slot_for(self.progress.device_bytes.get())
            && !plan.execution.needs_whole_device()
            && !self.attempt.needs_whole_device();
        let results = if may_share {
            self.run_in_slot(plan, modes, &calls)?
        } else {
            self.run_on_whole_device(plan, modes, &calls)?
        };
        for observer in self.attempt.observers {
            observer.after_device();
        }
        Ok(results.into_iter().flatten().flatten().collect())
    }

    fn run_in_slot(
        &mut self,
        mut plan: SessionPlan<'a>,
        modes: &[PointerMode],
        calls: &Calls,
    ) -> CaseResult<Vec<Returned>> {
        let Some(mut slot) = self.device.acquire_slot(self.attempt.monitor.case_number()) else {
            wait_for_worker_to_end()
        };
        self.progress.enter(Stage::Library);
        plan.library_lock = Some(&self.device.library);
        let results = match slot.device() {
            Ok(device) => self.run_each_mode(&mut [std::slice::from_mut(device)], plan, modes, calls),
            Err(error) => Err(error.into()),
        };
        self.progress.enter(Stage::Reference);
        if results.as_ref().is_err_and(CaseError::ends_worker) {
            slot.abandon(&mut self.record.sharing);
        } else {
            slot.release(&mut self.record.sharing);
        }
        results
    }

    fn run_on_whole_device(
        &mut self,
        mut plan: SessionPlan,
        modes: &[PointerMode],
        calls: &Calls,
    ) -> CaseResult<Vec<Returned>> {
        let Some(mut devices) = self.device.acquire_whole() else {
            wait_for_worker_to_end()
        };
        self.progress.enter(Stage::Library);
        plan.has_next_case = self.device.is_whole_awaited();
        let results = self.run_on_devices(&mut devices, plan, modes, calls);
        self.record.output.push_str(&self.attempt.monitor.take_output());
        self.progress.enter(Stage::Reference);
        if results.as_ref().is_err_and(CaseError::ends_worker) {
            // The lock stays held, so that no other case meets the device in this state and is blamed for it.
            std::mem::forget(devices);
        }
        results
    }

    fn run_on_devices(
        &mut self,
        devices: &mut DeviceSet,
        plan: SessionPlan,
        modes: &[PointerMode],
        calls: &Calls,
    ) -> CaseResult<Vec<Returned>> {
        if self.attempt.instructions.is_timed {
            return Ok(vec![self.run_once(devices.own(), &plan, calls)?]);
        }
        for observer in self.attempt.observers {
            observer.before_sessions(&mut || self.run_once(devices.own(), &plan, calls).map(drop))?;
            self.step_outputs.clear();
        }
        let gpus = devices.select(&plan.execution)?;
        if matches!(plan.execution.devices, Devices::AtMost(wanted) if gpus.len() < wanted) {
            self.progress.note("the case ran on fewer devices than it asks for");
        }
        let results = self.run_each_mode(gpus, plan, modes, calls)?;
        // A finding may have ended a session before it destroyed its objects in the usual way.
        if plan.execution.checks_leaks && self.attempt.caller.reaches_library() && !self.attempt.bugs.has_findings() {
            self.check_for_leaks(devices.own(), plan, calls)?;
        }
        Ok(results)
    }

    /// Repeats the calls in each pointer mode in which they have run, and fails the case if they lose memory.
    fn check_for_leaks(&mut self, device: &mut Device, plan: SessionPlan, calls: &Calls) -> CaseResult {
        let attempt = &Attempt {
            observers: &[],
            is_traced: false,
            ..*self.attempt
        };
        for mode in self.completed_modes.clone() {
            let plan = SessionPlan { attempt, mode, ..plan };
            let measurement = leaks::measure(device, |device| {
                let (result, mut report) = session::run(device, &plan, calls);
                self.step_outputs.append_new(&mut report.step_outputs);
                if result.is_ok() && report.damage.is_none() {
                    self.progress.micros.borrow_mut().library += report.library_time.as_micros() as u64;
                    return Ok(());
                }
                self.conclude_session(result.map(drop), report, mode)
            })?;
            match measurement {
                Measurement::Steady => {}
                Measurement::Leaks(leak) => return Ok(attempt.bugs.explain_leak(leak, mode, leaks::failure(leak))?),
                Measurement::Disturbed => self.record.is_leak_check_disturbed = true,
            }
        }
        if os::heap_bytes().is_none() {
            self.progress
                .note("on this system, only the device's memory is checked for leaks");
        }
        Ok(())
    }

    fn run_once(&mut self, device: &mut Device, plan: &SessionPlan, calls: &Calls) -> CaseResult<Returned> {
        let (result, mut report) = session::run(device, plan, calls);
        self.step_outputs.append(&mut report.step_outputs);
        self.conclude_session(result, report, plan.mode)
    }

    fn run_each_mode(
        &mut self,
        gpus: &mut [impl AsMut<[Device]>],
        plan: SessionPlan,
        modes: &[PointerMode],
        calls: &Calls,
    ) -> CaseResult<Vec<Returned>> {
        let mut results = Vec::new();
        let mut bad_calls = 0;
        self.completed_modes.clear();
        for &mode in modes {
            let has_next_mode = modes.last() != Some(&mode);
            let mut sessions: Vec<SessionEnd> = Vec::new();
            for &launch in plan.execution.launches() {
                if sessions
                    .iter()
                    .all(|(result, report)| result.is_ok() && report.damage.is_none())
                {
                    let plan = SessionPlan {
                        mode,
                        launch,
                        has_next_mode,
                        ..plan
                    };
                    sessions.extend(run_sessions(gpus, &plan, calls));
                }
            }
            for (_, report) in &mut sessions {
                self.step_outputs.append(&mut report.step_outputs);
            }
            let SessionReport {
                output_hash: first_hash,
                device: first_device,
                uses_mode,
                operand_bytes,
                ..
            } = sessions[0].1;
            if mode == modes[0] {
                self.record.operand_bytes += operand_bytes;
            }
            for (result, report) in sessions {
                let is_repeatable = report.output_hash == first_hash;
                let device = report.device;
                bad_calls += report.bad_calls;
                match self.conclude_session(result, report, mode) {
                    Ok(result) => results.extend(result),
                    Err(CaseError::KnownBug) => continue,
                    // The same calls were made, and will be checked, in the first mode.
                    Err(CaseError::Ended(Ending::BeyondLimit(_))) if mode != modes[0] => {
                        self.progress
                            .note("the library takes this call only in host pointer mode");
                        return require_some(results);
                    }
                    Err(error) => return Err(error),
                }
                if !is_repeatable {
                    let failure = not_repeatable(first_device, device);
                    self.attempt.bugs.explain_different_bits(mode, failure)?;
                }
            }
            self.completed_modes.push(mode);
            if !uses_mode {
                break;
            }
        }
        let results = require_some(results)?;
        if plan.execution.tries_bad_arguments && bad_calls == 0 {
            let reason = "this library documents no status for any of the bad arguments";
            self.attempt.comparator.reject(CaseError::unrunnable(reason))?;
        }
        Ok(results)
    }

    /// Adds a session's report to the case's record, and returns its result. Damage to the device overrides that
    /// result.
    fn conclude_session<R>(
        &mut self,
        result: CaseResult<R>,
        report: SessionReport,
        mode: PointerMode,
    ) -> CaseResult<R> {
        self.progress.micros.borrow_mut().library += report.library_time.as_micros() as u64;
        self.progress.speed.replace_with(|speed| speed.or(report.speed));
        self.progress.lock_wait.update(|wait| wait + report.lock_wait);
        self.record.output.push_str(&report.output);
        self.record.values_reported += report.values_reported;
        self.record.no_values = report.no_values.or(self.record.no_values);
        if report.calls.last.is_some() {
            self.record.call_logs.push(report.calls);
        }
        if report.is_looped {
            self.progress
                .note("the library lacks this batched form, so it ran as a loop of plain calls");
        }

        let place = match (report.device, mode) {
            (None, PointerMode::Host) => String::new(),
            (None, PointerMode::Device) => " (device pointer mode)".into(),
            (Some(device), _) => format!(" (on device {device}, in {mode} pointer mode)"),
        };
        let circumstances = &(place + report.launch.qualifier());
        if let Some(mut message) = report.damage.lost_device {
            message += circumstances;
            self.record.damage.lost_device = Some(message.clone());
            return Err(CaseError::library(Cause::DeviceLost, message));
        }
        match (report.damage.stray_write, result) {
            // The worker is about to end, and the verdict must say so.
            (_, Err(error)) if error.ends_worker() => Err(error.with_suffix(circumstances)),
            (Some(mut failure), _) => {
                failure.message += circumstances;
                self.record.damage.stray_write = Some(failure.clone());
                Err(failure.into())
            }
            (None, result) => result.map_err(|error| self.match_known_bug(error.with_suffix(circumstances), mode)),
        }
    }

    /// Turns an unexpected status that a known bug explains into a finding. A limit that predicts the status comes
    /// first.
    fn match_known_bug(&self, error: CaseError, mode: PointerMode) -> CaseError {
        if let CaseError::Ended(Ending::Refused(unexpected)) = &error
            && let Some(bug) = unexpected.bug
            && unexpected.expected_by().is_none()
        {
            self.attempt.bugs.record_status(bug, mode, unexpected.failure());
            return CaseError::KnownBug;
        }
        error
    }
}

/// Blocks for ever, because another case has panicked on the device. The worker is about to end, and this case will be
/// run again.
fn wait_for_worker_to_end() -> ! {
    loop {
        std::thread::park();
    }
}

/// Returns `results`, unless known bugs ended every session.
fn require_some<R>(results: Vec<R>) -> CaseResult<Vec<R>> {
    if results.is_empty() {
        Err(CaseError::KnownBug)
    } else {
        Ok(results)
    }
}

/// Returns the failure of a session on `device` whose outputs differ from those of the first session.
fn not_repeatable(first_device: Option<usize>, device: Option<usize>) -> Box<Failure> {
    let message = match first_device.zip(device) {
        Some((first, other)) if first != other => {
            format!("the same call gave different bits on device {other} than on device {first}")
        }
        _ => "the same call gave different bits when repeated".into(),
    };
    Failure::new(Cause::NotRepeatable, Phase::Library, message)
}
