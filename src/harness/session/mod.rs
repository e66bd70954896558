//! One run of a case's calls, in one pointer mode and on one stream.
//!
//! This file opens and closes a session. In between, a routine adds its arrays (`buffers`), makes its calls (`calls`),
//! changes arrays between them (`overwrite`), and takes the results back (`results`).
//! Every call goes through `invoke` and is logged (`call_log`). `bad_arguments`
//! and `timing` make a call several times, and `graphs` captures it. `unused_memory` looks for stray stores at the end.
//! In a slot, `locking` takes and releases the library's lock.

mod bad_arguments;
mod buffers;
mod call_log;
mod calls;
mod graphs;
mod invoke;
mod locking;
mod overwrite;
mod results;
mod timing;
mod unused_memory;

use std::time::Duration;

pub(super) use call_log::CallLog;
pub(super) use graphs::Launch;
use overwrite::OverwrittenInput;

use super::attempt::Attempt;
use super::case_error::{CaseError, CaseResult};
use super::execution::{Devices, Execution};
use super::library_lock::{LibraryGuard, LibraryLock};
use super::observer::{SessionEvent, SessionInfo, SessionObserver};
use super::output::Output;
use super::step_outputs::StepOutputs;
use crate::api::call::Object;
use crate::data::options::PointerMode;
use crate::device::buffers::{BufferLayout, Retention, StrayWrite};
use crate::device::gpu::Device;
use crate::device::runtime::{DeviceError, Runtime};
use crate::device::scope::Scope;
use crate::verdict::expectations::Conventions;
use crate::verdict::judge::{Damage, Ending};
use crate::verdict::{Failure, NoValues, Speed};

/// The pointer mode and execution settings of one session.
#[derive(Clone, Copy)]
pub(super) struct SessionPlan<'a> {
    pub attempt: &'a Attempt<'a>,
    pub execution: Execution,
    pub mode: PointerMode,
    pub launch: Launch,
    /// True if the case asks for another pointer mode after this one.
    pub has_next_mode: bool,
    /// True if the case has the whole device, and another is waiting for it.
    pub has_next_case: bool,
    /// The lock for the library's calls, if the session is in a slot and so shares the device.
    pub library_lock: Option<&'a LibraryLock>,
}

impl SessionPlan<'_> {
    /// Returns the index by which messages name the device of `runtime`, if the case may use several.
    fn device_label(&self, runtime: &Runtime) -> Option<usize> {
        (self.execution.devices != Devices::ONE).then(|| runtime.index())
    }
}

/// The report that a session gives its runner.
#[derive(Default)]
pub(super) struct SessionReport {
    /// The index of the session's device, if its case uses several.
    pub device: Option<usize>,
    pub launch: Launch,
    pub damage: Damage,
    /// True if a guard or an input was written, even if a known bug explains that.
    pub has_stray_write: bool,
    /// True if some call may depend on the pointer mode, so that the other mode is worth a session.
    pub uses_mode: bool,
    /// True if a batched call ran as a loop of plain calls.
    pub is_looped: bool,
    /// The number of calls that were made with a bad argument.
    pub bad_calls: usize,
    /// The number of out-parameters of getters that were checked.
    pub values_reported: u64,
    /// The total size of the inputs and outputs.
    pub operand_bytes: u64,
    /// The reason why there may be no values, if a call had to return something other than success.
    pub no_values: Option<NoValues>,
    /// The hash of all outputs. It is computed only if the case checks that its results repeat.
    pub output_hash: u64,
    pub step_outputs: StepOutputs,
    pub calls: CallLog,
    pub library_time: Duration,
    /// The time spent waiting for the library's lock.
    pub lock_wait: Duration,
    /// The text that the process printed while the session held that lock.
    pub output: String,
    pub speed: Option<Speed>,
}

/// The buffers and calls of one run of a routine on the device.
///
/// A buffer's `name` appears in messages and dumps. Use the name of its `Param` in the function table.
pub struct Session<'a> {
    /// The library's handle, set to `mode` and to the session's stream.
    pub handle: Object,
    pub mode: PointerMode,
    attempt: &'a Attempt<'a>,
    plan: &'a SessionPlan<'a>,
    scope: Scope<'a>,
    library_guard: Option<LibraryGuard<'a>>,
    overwritten_inputs: Vec<OverwrittenInput>,
    /// The objects that `create` returns in place of new ones, oldest first.
    objects_to_reuse: Vec<Object>,
    report: SessionReport,
    observers: Vec<Box<dyn SessionObserver + 'a>>,
}

/// Opens a session, runs `calls` in it, checks the guards, and frees everything.
pub(super) fn run<R>(
    device: &mut Device,
    plan: &SessionPlan,
    calls: &dyn Fn(&mut Session) -> CaseResult<R>,
) -> (CaseResult<R>, SessionReport) {
    let (result, mut report) = match Session::open(device, plan) {
        Ok(mut session) => {
            let result = calls(&mut session).and_then(|result| {
                session.notify_work_submitted()?;
                Ok(result)
            });
            session.close(result)
        }
        Err(error) => (Err(error), SessionReport::default()),
    };
    report.device = plan.device_label(&device.runtime);
    report.launch = plan.launch;
    if result.is_err() && report.damage.lost_device.is_none() {
        report.damage.lost_device = find_lost_device(&mut device.runtime, &plan.execution);
    }
    (result, report)
}

/// Waits for the device, and returns a description of the error if it has stopped working.
fn find_lost_device(runtime: &mut Runtime, execution: &Execution) -> Option<String> {
    // A runtime does not allow a wait for the whole device while another thread of the case is capturing.
    let waited = if execution.is_captured && execution.has_threads() {
        runtime.synchronize()
    } else {
        runtime.check_alive()
    };
    waited.err().map(|error| format!("the device stopped working: {error}"))
}

impl<'a> Session<'a> {
    /// Returns how this session makes its calls.
    pub fn execution(&self) -> Execution {
        self.plan.execution
    }

    /// Returns the conventions of the library under test, where right libraries differ.
    pub fn conventions(&self) -> Conventions {
        self.attempt.expectations.conventions
    }

    /// Returns the stream that this session's work goes to.
    pub fn stream(&self) -> Object {
        self.scope.stream()
    }

    /// Keeps the output of a sequence's step for [`Runner::run_steps`](super::Runner::run_steps) to compare.
    pub fn keep_step_output(&mut self, index: usize, output: Output) {
        self.report.step_outputs.push(index, output);
    }

    fn open(device: &'a mut Device, plan: &'a SessionPlan<'a>) -> CaseResult<Self> {
        let attempt = plan.attempt;
        let is_initial_observed = attempt
            .observers
            .iter()
            .any(|observer| observer.needs_initial_contents());
        let layout = BufferLayout {
            guard_elements: plan.execution.guard_elements,
            placement: plan.execution.placement,
            memory: plan.execution.memory,
            keeps_initial: is_initial_observed || attempt.bugs.needs_old_contents(),
        };
        let mut session = Self {
            handle: Object::NULL,
            mode: plan.mode,
            attempt,
            plan,
            scope: Scope::open(device, plan.execution.stream(), layout)?,
            library_guard: None,
            overwritten_inputs: Vec::new(),
            objects_to_reuse: Vec::new(),
            report: SessionReport::default(),
            observers: Vec::new(),
        };
        if let Err(error) = session.prepare() {
            let error = session.allow_for_lack_of_memory(error.into());
            // Only closing the scope gives the pool back to the device. The first error is the one to report.
            let _ = session.scope.close(Retention::Free);
            return Err(error);
        }
        Ok(session)
    }

    /// Sets up the handle, the runtime, the log and the observers.
    fn prepare(&mut self) -> Result<(), DeviceError> {
        let library = self.attempt.library();
        self.handle = self.attempt.caller.handle(&mut self.scope, library, self.mode)?;
        // An error from creating the shared handle is not this case's. The handle's own tests look for one.
        self.scope.runtime().take_last_error();
        if self.plan.execution.follows_runtime_error {
            self.scope.runtime().provoke_error()?;
        }
        self.report.uses_mode = library.descriptor().always_uses_pointer_mode;
        self.report.calls = CallLog::open(self.plan);
        for observer in self.attempt.observers {
            let info = SessionInfo {
                library,
                mode: self.mode,
                execution: self.plan.execution,
            };
            if let Some(session_observer) = observer.open_session(&mut self.scope, info)? {
                self.observers.push(session_observer);
            }
        }
        Ok(())
    }

    /// Returns `error`, unless the library failed to allocate on a device that really is nearly full.
    fn allow_for_lack_of_memory(&mut self, error: CaseError) -> CaseError {
        if error.is_out_of_memory() && self.scope.is_short_of_memory() {
            Ending::NoDeviceMemory.into()
        } else {
            error
        }
    }

    fn notify(&mut self, event: SessionEvent) {
        for observer in &mut self.observers {
            observer.event(event);
        }
    }

    fn notify_work_submitted(&mut self) -> CaseResult {
        for observer in &mut self.observers {
            observer.work_submitted(&mut self.scope)?;
        }
        Ok(())
    }

    /// Checks for stray writes, then frees the session's objects and buffers. The first error is the one returned.
    fn close<R>(mut self, result: CaseResult<R>) -> (CaseResult<R>, SessionReport) {
        self.report.operand_bytes = self.scope.operand_bytes();
        let mut result = result.map_err(|error| self.allow_for_lack_of_memory(error));
        if result.is_err() {
            // A call that needs no lock may have printed why it failed.
            self.lock_library();
        }
        if let Err(error) = self.restore_inputs() {
            result = result.and(Err(error));
        }
        // This is checked even after an error status or a limit, since neither excuses a stray write.
        match self.wait_for_device(Scope::find_stray_writes) {
            Ok(writes) => self.report_stray_writes(writes),
            Err(error) => result = result.and(Err(error.into())),
        }
        if let Err(error) = self.check_unused_memory() {
            result = result.and(Err(error.into()));
        }
        let is_clean = result.is_ok() && !self.report.has_stray_write;
        // A long kernel that went to the wrong stream must not write to an allocation that the next case takes over.
        // In a slot, the library's stream is the null stream, and waiting for the whole device would wait for others.
        let may_outlast_session = self.scope.has_dedicated_buffers() && self.plan.library_lock.is_none();
        if (!is_clean || may_outlast_session)
            && let Some(message) = find_lost_device(self.scope.runtime(), &self.plan.execution)
        {
            self.report.damage.lost_device = Some(message);
            return (result, self.report);
        }

        let destroyed = self.destroy_objects();
        let has_next_session = is_clean && self.plan.has_next_mode && self.report.uses_mode;
        let large_buffers = if has_next_session {
            Retention::Keep
        } else if is_clean && self.plan.has_next_case {
            Retention::KeepFarMemory
        } else {
            Retention::Free
        };
        let freed = self.scope.close(large_buffers).map_err(CaseError::from);
        if let Err(error) = destroyed.and(freed) {
            result = result.and(Err(error));
        }
        (result, self.report)
    }

    /// Reports the first stray write that no known bug explains.
    fn report_stray_writes(&mut self, writes: Vec<(StrayWrite, String)>) {
        self.report.has_stray_write = !writes.is_empty();
        for (write, message) in writes {
            if !self.attempt.bugs.explain_stray_write(&write, self.mode, &message) {
                self.report.damage.stray_write = Some(Failure::of_stray_write(write, message));
                return;
            }
        }
    }
}
