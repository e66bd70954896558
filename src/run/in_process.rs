//! `--in-process`: no worker and no isolation, so that a debugger stops at the fault itself.

use super::ledger::{Exclude, Gpu, Ledger};
use super::machine::Machine;
use crate::device::gpu::Device;
use crate::routines::harness::{Monitor, Settings, Stage, Workshop};

struct Unwatched;

impl Monitor for Unwatched {
    fn enter(&self, _: Stage) {}

    fn calling(&self, _: &str) {}

    fn take_output(&self) -> String {
        String::new()
    }
}

/// An `Err` says why the device cannot be used any further.
pub fn run(device: Device, machine: &Machine, ledger: &mut Ledger, exclude: Exclude) -> Result<(), String> {
    let workshop =
        Workshop::new(device, machine.profiles(), Settings { threads: 1, ..ledger.options.settings.clone() });
    let gpu = Gpu::of(machine);
    let result = loop {
        let Some(job) = ledger.next(&gpu, exclude) else { break Ok(()) };
        ledger.idle(Some(job.case));
        let case = ledger.plan.case(job.case);
        let Some(form) = case.target.form() else { unreachable!("the ledger skips unknown routines") };
        let verdict = workshop.run(form, case.record, &job.order, &Unwatched);
        let is_fatal =
            verdict.as_ref().is_ok_and(|verdict| verdict.failure().is_some_and(|failure| failure.cause.ends_worker()));
        ledger.finished(&gpu, &job, None, verdict);
        if is_fatal {
            break Err("the device is no longer sound, and --in-process cannot replace its worker".into());
        }
    };
    // Unloading a GPU library under its own threads is a common way to crash at the very end.
    std::mem::forget(workshop);
    result
}
