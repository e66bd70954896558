//! `--in-process`: no worker and no isolation, so that a debugger stops at the fault itself.

use std::sync::mpsc::{self, Sender};

use super::job::{Halt, ends_worker};
use super::late_writes;
use super::machine::Opened;
use super::scheduler::{DeviceRules, Scheduler};
use crate::data::options::PointerMode;
use crate::device::buffers::LateWrite;
use crate::harness::{Harness, Monitor, Settings, Stage};
use crate::report::event::FaultKind;

struct Unwatched {
    late_writes: Sender<LateWrite>,
}

impl Monitor for Unwatched {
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

pub fn run(Opened { device, machine }: Opened, scheduler: &mut Scheduler, rules: &DeviceRules) -> Result<(), Halt> {
    let profiles = machine.profiles(scheduler.options.rules, &scheduler.options.settings.runner);
    let harness = Harness::new(
        device,
        profiles,
        Settings {
            threads: 1,
            ..scheduler.options.settings.clone()
        },
    );
    let (sender, found_writes) = mpsc::channel();
    let monitor = Unwatched { late_writes: sender };
    let mut last_case = None;
    let result = loop {
        let Some(job) = scheduler.next(rules) else { break Ok(()) };
        scheduler.idle(Some(job.id.index));
        let case = scheduler.plan.case(job.id.index);
        let Some(form) = case.target.form() else {
            unreachable!("the scheduler skips unknown routines")
        };
        let answer = harness.run(form, case.record, &job.instructions, &monitor);
        let is_fatal = ends_worker(&answer);
        scheduler.finished(&job, rules, None, answer);
        last_case = Some(job.id.index);
        for write in found_writes.try_iter() {
            scheduler.fault(
                FaultKind::Library,
                &late_writes::describe(scheduler.plan, &write, last_case),
            );
        }
        if is_fatal {
            break Err(Halt::Unusable(
                "the device is no longer sound, and --in-process cannot replace its worker".into(),
            ));
        }
    };
    if let Some(write) = harness.find_late_write() {
        scheduler.fault(
            FaultKind::Library,
            &late_writes::describe(scheduler.plan, &write, last_case),
        );
    }
    // Unloading a GPU library under its own threads is a common way to crash at the very end.
    std::mem::forget(harness);
    result
}
