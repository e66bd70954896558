//! Reports the stray stores that a worker found only after their case had its verdict.
//!
//! Such a store fails the run. To name its case, the cases that ran shortly before it was found are run again, with
//! all unused memory checked after each.

use std::time::{Duration, Instant};

use super::history::{DeviceHistory, WorkerHistory};
use super::job::Job;
use super::options::{Options, instructions_for};
use super::protocol::LateWriteReport;
use super::scheduler::Scheduler;
use super::trials::Trials;
use crate::cases::plan::Plan;
use crate::device::backend::BackendKind;
use crate::device::buffers::LateWrite;
use crate::report::event::{CaseId, FaultKind};
use crate::verdict::Cause;

/// The time after which the search starts no further case.
const TIME_BUDGET: Duration = Duration::from_secs(60);

/// The choice of whether cases may be run again to find the one that made a store.
#[derive(Clone, Copy, PartialEq)]
pub enum Search {
    Allowed,
    Forbidden,
}

/// Reports a fault of the run for each late write in `histories`, which has one entry for each device.
pub fn report(scheduler: &mut Scheduler, backend: Option<BackendKind>, histories: &[DeviceHistory], search: Search) {
    let plan = scheduler.plan;
    let deadline = Instant::now() + TIME_BUDGET;
    let mut options = scheduler.options.clone();
    options.machine.backend = backend;
    for (history, &device) in histories.iter().zip(&options.devices) {
        for worker in &history.workers {
            for report in &worker.late_writes {
                let suspects = suspects(worker, report, options.settings.threads);
                let culprit = match search {
                    Search::Allowed => find_culprit(plan, &options, device, &suspects, deadline),
                    Search::Forbidden => None,
                };
                let message = if let Some(culprit) = culprit {
                    let case = plan.case(culprit);
                    let rerun = scheduler.rerun_command(&[culprit], false);
                    format!(
                        "{}\nit was caused by {}\nrerun: {rerun}",
                        headline(&report.write),
                        case.name()
                    )
                } else {
                    describe(plan, &report.write, suspects.last().copied())
                };
                scheduler.fault(FaultKind::Library, &message);
            }
        }
    }
}

/// Describes a late write whose case is not known. `last_suspect` is the last case that may have made it.
pub fn describe(plan: &Plan, write: &LateWrite, last_suspect: Option<usize>) -> String {
    let mut message = headline(write);
    if let Some(case) = last_suspect {
        message += &format!(
            "\nit was caused by {} or by a case shortly before it",
            plan.case(case).name()
        );
    }
    message
}

fn headline(write: &LateWrite) -> String {
    format!(
        "a {} failure was found too late to fail its case: {}",
        Cause::Guard,
        write.description
    )
}

/// Returns the cases that may have made the store, in the order in which they took the device.
fn suspects(worker: &WorkerHistory, report: &LateWriteReport, threads: usize) -> Vec<usize> {
    // Each case has at least one session. A case that takes the device several times keeps its first turn, so the
    // cases of the other threads may lie just outside that count.
    let other_threads = threads.saturating_sub(1) as u64;
    let first = report.turn.saturating_sub(report.write.sessions as u64 + other_threads);
    let turns = first..=report.turn + other_threads;
    worker.cases_in_order(|used| turns.contains(&used.turn))
}

/// Returns the first of `suspects` that makes a stray store when it runs again.
fn find_culprit(plan: &Plan, options: &Options, device: usize, suspects: &[usize], deadline: Instant) -> Option<usize> {
    let mut trials = Trials::new(plan, options, device);
    for &case in suspects {
        if Instant::now() >= deadline || trials.is_out_of_time() {
            break;
        }
        let job = Job::new(CaseId::first(case), instructions_for(&plan.case(case), options, true));
        if let Some(verdict) = trials.verdict(vec![job])
            && verdict.known_bug.is_none()
            && verdict.failure().is_some_and(|failure| failure.cause == Cause::Guard)
        {
            return Some(case);
        }
    }
    None
}
