//! Reruns failed cases in fresh workers, to say whether each failure repeats and what it needs.

use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::Options;
use super::delta_debugging;
use super::job::{Job, WorkerHistory};
use super::scheduler::{Origin, Pending, Scheduler, instructions_for};
use super::trials::Trials;
use crate::cases::plan::Plan;
use crate::device::backend::BackendKind;
use crate::harness::Instructions;
use crate::report::event::{CaseId, Event};
use crate::verdict::{Outcome, Phase, Recurrence, Verdict};

const MAX_PREDECESSORS: usize = 20_000;
/// A longer sequence is not named.
const MAX_CULPRITS: usize = 16;
/// No further rerun or search is begun once reruns have taken this long.
const TIME_BUDGET: Duration = Duration::from_secs(120);

/// The workers that one device has had, in order.
pub struct DeviceHistory {
    pub workers: Vec<WorkerHistory>,
}

struct Rerunner<'a> {
    plan: &'a Plan,
    options: Options,
    start: Instant,
}

impl Rerunner<'_> {
    /// The verdict of `job` in a fresh worker that runs `predecessors` first, one at a time.
    fn verdict(&self, options: &Options, device: usize, predecessors: &[usize], job: Job) -> Option<Verdict> {
        let earlier = predecessors
            .iter()
            .map(|&case| Job::new(CaseId::first(case), Instructions::default()));
        Trials::new(self.plan, options, device).verdict(earlier.chain([job]).collect())
    }

    /// `None` if the rerun gave no answer.
    fn fails(&self, device: usize, predecessors: &[usize], case: usize) -> Option<bool> {
        let job = Job::new(
            CaseId::first(case),
            instructions_for(&self.plan.case(case), &self.options, true),
        );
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
        let instructions = Instructions {
            is_dry: true,
            dump: None,
            ..instructions_for(&self.plan.case(case), &options, true)
        };
        let verdict = self.verdict(&options, 0, &[], Job::new(CaseId::first(case), instructions));
        verdict.is_some_and(|verdict| verdict.failure().is_some_and(|failure| failure.phase == phase))
    }

    /// The fewest of `predecessors` that were found to make `case` fail.
    fn culprits(&self, device: usize, predecessors: Vec<usize>, case: usize) -> Vec<usize> {
        delta_debugging::shortest(predecessors, MAX_CULPRITS, |rest| {
            (self.start.elapsed() < TIME_BUDGET).then(|| self.fails(device, rest, case))?
        })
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
        earlier.retain(|used| {
            if turn.number == 0 {
                used.case != case
            } else {
                used.turn < turn.number
            }
        });
        earlier.sort_unstable_by_key(|used| used.turn);
        let recent = &earlier[earlier.len().saturating_sub(MAX_PREDECESSORS)..];
        let predecessors: Vec<usize> = recent.iter().map(|used| used.case).collect();
        if predecessors.is_empty() || !self.fails(device, &predecessors, case)? {
            failure.recurs = Some(Recurrence::Intermittent);
            return Some(());
        }
        failure.recurs = Some(Recurrence::AfterPredecessor);
        let culprits = Some(self.culprits(device, predecessors, case)).filter(|found| found.len() <= MAX_CULPRITS)?;
        let sequence = [&culprits[..], &[case]].concat();
        failure.rerun = scheduler.rerun_command(&sequence, pending.event.verdict.known_bug.is_some());
        let culprits = Vec::from_iter(culprits.iter().map(|&index| self.plan.case(index)));
        failure.predecessor_parameters = culprits.iter().map(|culprit| culprit.record.to_string()).collect();
        match &culprits[..] {
            [only] => failure.predecessor = Some(only.name()),
            several => failure.predecessors = several.iter().map(|culprit| culprit.name()).collect(),
        }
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
    options.machine.backend = backend;
    let rerunner = Rerunner {
        plan: scheduler.plan,
        options,
        start: Instant::now(),
    };

    let mut pending = std::mem::take(&mut scheduler.pending);
    // The first failure of each routine and cause says the most, so those are rerun before any second one.
    let mut seen = FxHashSet::default();
    let mut order: Vec<(bool, usize)> = Vec::new();
    for (place, Pending { event, .. }) in pending.iter().enumerate() {
        let group = (
            &scheduler.plan.target_of(event.index).routine,
            event.verdict.failure().map(|failure| failure.cause),
        );
        order.push((event.tolerated.is_some() || !seen.insert(group), place));
    }
    order.sort_unstable();
    for (_, place) in order.into_iter().take(budget) {
        if rerunner.start.elapsed() < TIME_BUDGET && Scheduler::out_of_time(scheduler.options).is_none() {
            scheduler.idle(Some(pending[place].event.index));
            rerunner.investigate(&mut pending[place], histories, scheduler);
        }
    }
    pending
        .into_iter()
        .for_each(|pending| scheduler.sink.event(&Event::Case(pending.event)));
}
