//! Reruns failed cases in fresh workers, to say whether each failure repeats and what it needs.

use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::Options;
use super::dispatcher::Dispatcher;
use super::job::{Answer, Job, JobSource, Turn, WorkerHistory};
use super::scheduler::{Origin, Pending, Scheduler, instructions_for};
use crate::device::backend::BackendKind;
use crate::report::event::{CaseId, Event};
use crate::routines::harness::Instructions;
use crate::select::plan::Plan;
use crate::verdict::{Outcome, Phase, Recurrence, Verdict};

const MAX_PREDECESSORS: usize = 20_000;
/// No further rerun or search is begun once reruns have taken this long.
const TIME_BUDGET: Duration = Duration::from_secs(120);

/// The workers that one device has had, in order.
pub struct DeviceHistory {
    pub workers: Vec<WorkerHistory>,
}

/// Runs a fixed list of jobs, and keeps the verdict of the last.
struct Replay<'a> {
    options: &'a Options,
    jobs: std::vec::IntoIter<Job>,
    verdict: Option<Verdict>,
    has_library_faulted: bool,
}

impl JobSource for Replay<'_> {
    fn next(&mut self) -> Option<Job> {
        self.jobs.next()
    }

    fn finished(&mut self, job: Job, _: Turn, answer: Answer) {
        if job.instructions.is_rerun {
            self.verdict = answer.ok();
        }
    }

    fn library_fault(&mut self, _: String) {
        self.has_library_faulted = true;
    }

    fn must_stop(&mut self) -> bool {
        Scheduler::out_of_time(self.options).is_some()
    }
}

struct Rerunner<'a> {
    plan: &'a Plan,
    options: Options,
    start: Instant,
}

impl Rerunner<'_> {
    /// The verdict of `job` in a fresh worker that runs `predecessors` first, one at a time.
    fn verdict(&self, options: &Options, device: usize, predecessors: &[usize], job: Job) -> Option<Verdict> {
        let earlier =
            predecessors.iter().map(|&case| Job { id: CaseId::first(case), instructions: Instructions::default() });
        let mut replay = Replay {
            options,
            jobs: earlier.chain([job]).collect::<Vec<_>>().into_iter(),
            verdict: None,
            has_library_faulted: false,
        };
        let mut dispatcher = Dispatcher::new(self.plan, options, device, 256);
        let _ = dispatcher.run(&mut replay);
        dispatcher.close(&mut replay);
        // A pass beside a crash does not show that the failure is gone.
        replay.verdict.filter(|verdict| verdict.failure().is_some() || !replay.has_library_faulted)
    }

    /// `None` if the rerun gave no answer.
    fn fails(&self, device: usize, predecessors: &[usize], case: usize) -> Option<bool> {
        let job =
            Job { id: CaseId::first(case), instructions: instructions_for(&self.plan.case(case), &self.options, true) };
        match self.verdict(&self.options, device, predecessors, job)?.outcome {
            Outcome::Passed => Some(false),
            Outcome::Failed(_) => Some(true),
            Outcome::Skipped { .. } | Outcome::NotRun { .. } => None,
        }
    }

    /// Whether our own code fails again with no library loaded and no call made.
    fn fails_without_library(&self, case: usize, phase: Phase) -> bool {
        let mut options = self.options.clone();
        (options.machine.backend, options.machine.needed, options.machine.paths) =
            (Some(BackendKind::Host), Vec::new(), Vec::new());
        let instructions =
            Instructions { is_dry: true, dump: None, ..instructions_for(&self.plan.case(case), &options, true) };
        let verdict = self.verdict(&options, 0, &[], Job { id: CaseId::first(case), instructions });
        verdict.is_some_and(|verdict| verdict.failure().is_some_and(|failure| failure.phase == phase))
    }

    /// One of `predecessors` that is enough to make `case` fail, found by halving.
    fn culprit(&self, device: usize, mut predecessors: &[usize], case: usize) -> Option<usize> {
        while predecessors.len() > 1 && self.start.elapsed() < TIME_BUDGET {
            let (older, newer) = predecessors.split_at(predecessors.len() / 2);
            predecessors = if self.fails(device, newer, case)? { newer } else { older };
        }
        let [only] = predecessors else { return None };
        self.fails(device, predecessors, case)?.then_some(*only)
    }

    fn investigate(&self, pending: &mut Pending, histories: &[DeviceHistory], scheduler: &Scheduler) -> Option<()> {
        let (case, Outcome::Failed(failure)) = (pending.event.index, &mut pending.event.verdict.outcome) else {
            return None;
        };
        let device = self.options.devices[pending.origin.map_or(0, |origin| origin.device)];
        if self.fails(device, &[], case)? {
            failure.recurs = Some(Recurrence::Always);
            if failure.phase != Phase::Library
                && failure.cause.ends_worker()
                && self.fails_without_library(case, failure.phase)
            {
                failure.library_implicated = Some(false);
            }
            return Some(());
        }

        let Origin { device: place, turn } = pending.origin?;
        let mut earlier = histories[place].workers[turn.worker].uses.clone();
        earlier.retain(|used| if turn.number == 0 { used.case != case } else { used.turn < turn.number });
        earlier.sort_unstable_by_key(|used| used.turn);
        let recent = &earlier[earlier.len().saturating_sub(MAX_PREDECESSORS)..];
        let predecessors: Vec<usize> = recent.iter().map(|used| used.case).collect();
        if predecessors.is_empty() || !self.fails(device, &predecessors, case)? {
            failure.recurs = Some(Recurrence::Intermittent);
            return Some(());
        }
        failure.recurs = Some(Recurrence::AfterPredecessor);
        let culprit = self.plan.case(self.culprit(device, &predecessors, case)?);
        failure.rerun = scheduler.rerun_command(&[&culprit, &self.plan.case(case)]);
        failure.predecessor = Some(culprit.name());
        Some(())
    }
}

/// Gives every pending failure its `case` event, after rerunning as many as `budget` allows.
pub fn rerun_and_report(
    scheduler: &mut Scheduler,
    backend: Option<BackendKind>,
    histories: &[DeviceHistory],
    budget: usize,
) {
    let mut options = scheduler.options.clone();
    (options.settings.threads, options.machine.backend) = (1, backend);
    let rerunner = Rerunner { plan: scheduler.plan, options, start: Instant::now() };

    let mut pending = std::mem::take(&mut scheduler.pending);
    // The first failure of each routine and cause says the most, so those are rerun before any second one.
    let mut seen = FxHashSet::default();
    let mut order: Vec<(bool, usize)> = Vec::new();
    for (place, Pending { event, .. }) in pending.iter().enumerate() {
        let group =
            (&scheduler.plan.target_of(event.index).routine, event.verdict.failure().map(|failure| failure.cause));
        order.push((!seen.insert(group), place));
    }
    order.sort_unstable();
    for (_, place) in order.into_iter().take(budget) {
        if rerunner.start.elapsed() < TIME_BUDGET && Scheduler::out_of_time(scheduler.options).is_none() {
            scheduler.idle(Some(pending[place].event.index));
            rerunner.investigate(&mut pending[place], histories, scheduler);
        }
    }
    pending.into_iter().for_each(|pending| scheduler.sink.event(&Event::Case(pending.event)));
}
