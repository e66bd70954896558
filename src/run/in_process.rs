//! Runs cases with no worker and no isolation, for `--in-process`, so that a debugger stops at the fault itself.

use std::sync::mpsc::{self, Sender};

use super::device_rules::DeviceRules;
use super::job::Halt;
use super::late_writes;
use super::machine::Opened;
use super::protocol::damages_worker;
use super::scheduler::Scheduler;
use crate::data::options::PointerMode;
use crate::device::buffers::LateWrite;
use crate::harness::{Harness, Monitor, Settings, Stage};
use crate::report::event::FaultKind;
use crate::reproduce::Recorders;

/// A monitor that only collects late writes, since no supervisor watches this process.
struct InProcessMonitor {
    late_writes: Sender<LateWrite>,
}

impl Monitor for InProcessMonitor {
    fn enter(&self, _: Stage) {}

    fn open_session(&self, _: PointerMode) {}

    fn calling(&self, _: &str) {}

    fn take_output(&self) -> String {
        String::new()
    }

    fn report_late_write(&self, write: LateWrite) {
        // The receiver outlives every case.
        let _ = self.late_writes.send(write);
    }
}

/// Runs all of the scheduler's cases on this thread.
pub fn run(opened: Opened, scheduler: &mut Scheduler, rules: &DeviceRules) -> Result<(), Halt> {
    let settings = Settings {
        threads: 1,
        ..scheduler.options.settings.clone()
    };
    let library_expectations = opened
        .machine
        .library_expectations(scheduler.options.rules, &settings.runner);
    let harness = Harness::new(opened.device, library_expectations, settings).with_observers(Recorders::default());
    let (sender, late_writes) = mpsc::channel();
    let monitor = InProcessMonitor { late_writes: sender };

    let mut last_case = None;
    let mut result = Ok(());
    while let Some(job) = scheduler.next(rules) {
        scheduler.idle(Some(job.id.index));
        let case = scheduler.plan.case(job.id.index);
        let form = case.target.form().expect("the scheduler skips unknown routines");
        let answer = harness.run(form, case.record, &job.instructions, &monitor);
        let is_fatal = damages_worker(&answer);
        scheduler.finished(&job, rules, None, answer);
        last_case = Some(job.id.index);
        for write in late_writes.try_iter() {
            report_late_write(scheduler, &write, last_case);
        }
        if is_fatal {
            let reason = "the device is no longer sound, and --in-process cannot replace its worker";
            result = Err(Halt::Unusable(reason.into()));
            break;
        }
    }
    for write in harness.find_late_writes() {
        report_late_write(scheduler, &write, last_case);
    }
    // Unloading a GPU library under its own threads is a common way to crash at the very end.
    std::mem::forget(harness);
    result
}

fn report_late_write(scheduler: &mut Scheduler, write: &LateWrite, last_case: Option<usize>) {
    let message = late_writes::describe(scheduler.plan, write, last_case);
    scheduler.fault(FaultKind::Library, &message);
}
