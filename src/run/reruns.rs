//! Reruns failed cases in fresh workers, to say whether each failure repeats and what it needs.

use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::delta_debugging;
use super::history::{DeviceHistory, DeviceTurn, DeviceUse};
use super::job::Job;
use super::options::{Options, instructions_for};
use super::scheduler::{PendingFailure, Scheduler};
use super::trials::Trials;
use crate::cases::plan::Plan;
use crate::device::backend::BackendKind;
use crate::harness::Instructions;
use crate::report::event::{CaseId, Event};
use crate::verdict::{Failure, Outcome, Phase, Recurrence, Verdict};

/// The maximum number of earlier cases that are replayed before a failure that does not recur alone.
const MAX_PREDECESSORS: usize = 20_000;
/// The maximum number of earlier cases that a failure names as its cause.
const MAX_CULPRITS: usize = 16;
/// The time after which no further rerun or search is started.
const TIME_BUDGET: Duration = Duration::from_secs(120);

struct Rerunner<'a> {
    plan: &'a Plan,
    options: Options,
    start: Instant,
}

impl Rerunner<'_> {
    /// Returns the verdict of `job` in a fresh worker that first runs `predecessors`, one at a time.
    fn verdict(&self, options: &Options, device: usize, predecessors: &[usize], job: Job) -> Option<Verdict> {
        let earlier = predecessors
            .iter()
            .map(|&case| Job::new(CaseId::first(case), Instructions::default()));
        Trials::new(self.plan, options, device).verdict(earlier.chain([job]).collect())
    }

    /// Returns whether `case` fails after `predecessors`, or `None` if the rerun neither passed nor failed.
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

    /// Returns whether our own code fails again in `phase` in a dry run, with no library loaded.
    fn fails_without_library(&self, case: usize, phase: Phase) -> bool {
        let mut options = self.options.clone();
        options.machine.backend = Some(BackendKind::Host);
        options.machine.needed.clear();
        options.machine.paths.clear();
        let instructions = Instructions {
            is_dry: true,
            dump: None,
            ..instructions_for(&self.plan.case(case), &options, true)
        };
        let verdict = self.verdict(&options, 0, &[], Job::new(CaseId::first(case), instructions));
        verdict.is_some_and(|verdict| verdict.failure().is_some_and(|failure| failure.phase == phase))
    }

    /// Returns the fewest of `predecessors` that were found to make `case` fail.
    fn culprits(&self, device: usize, predecessors: Vec<usize>, case: usize) -> Vec<usize> {
        delta_debugging::shortest(predecessors, MAX_CULPRITS, |rest| {
            if self.has_time() {
                self.fails(device, rest, case)
            } else {
                None
            }
        })
    }

    fn has_time(&self) -> bool {
        self.start.elapsed() < TIME_BUDGET
    }

    /// Reruns a failed case, and records in its failure whether it recurs and what that takes. A rerun that gives no
    /// answer records nothing.
    fn investigate(&self, pending: &mut PendingFailure, histories: &[DeviceHistory], scheduler: &Scheduler) {
        let case = pending.event.index;
        let is_known_bug = pending.event.verdict.known_bug.is_some();
        let Outcome::Failed(failure) = &mut pending.event.verdict.outcome else {
            return;
        };
        if failure.recurs.is_some() {
            return;
        }
        let device = self.options.devices[pending.ran_at.map_or(0, |ran_at| ran_at.device)];
        let Some(fails_alone) = self.fails(device, &[], case) else {
            return;
        };
        if fails_alone {
            failure.recurs = Some(Recurrence::Always);
            failure.neighbours.clear();
            if failure.phase != Phase::Library
                && failure.cause.ends_worker()
                && self.fails_without_library(case, failure.phase)
            {
                failure.library_implicated = Some(false);
            }
            return;
        }

        let Some(ran_at) = pending.ran_at else { return };
        for predecessors in predecessor_lists(case, ran_at, histories) {
            match self.fails(device, &predecessors, case) {
                None => return,
                Some(false) => continue,
                Some(true) => {}
            }
            failure.recurs = Some(Recurrence::AfterPredecessor);
            failure.neighbours.clear();
            let culprits = self.culprits(device, predecessors, case);
            if culprits.len() <= MAX_CULPRITS {
                failure.rerun = scheduler.rerun_command(&[&culprits[..], &[case]].concat(), is_known_bug);
                self.name_culprits(failure, &culprits);
            }
            return;
        }
        failure.recurs = Some(Recurrence::Intermittent);
    }

    fn name_culprits(&self, failure: &mut Failure, culprits: &[usize]) {
        let culprits: Vec<_> = culprits.iter().map(|&index| self.plan.case(index)).collect();
        failure.predecessor_parameters = culprits.iter().map(|culprit| culprit.record.to_string()).collect();
        match &culprits[..] {
            [only] => failure.predecessor = Some(only.name()),
            several => failure.predecessors = several.iter().map(|culprit| culprit.name()).collect(),
        }
    }
}

/// Returns the sequences of earlier cases that may cause the failure of `case`, each in order and not empty.
///
/// The first has the latest cases that took the device before it in the same worker. The second has only those that
/// used the same handles, since the others would change the state of a rerun's single handle.
fn predecessor_lists(case: usize, ran_at: DeviceTurn, histories: &[DeviceHistory]) -> Vec<Vec<usize>> {
    let turn = ran_at.turn;
    let worker = &histories[ran_at.device].workers[turn.worker];
    // If the case never took the device, any other case may have come before it.
    let is_earlier = |used: &DeviceUse| {
        if turn.number == 0 {
            used.case != case
        } else {
            used.turn < turn.number
        }
    };
    let mut lists = vec![worker.cases_in_order(is_earlier)];
    if let Some(own) = worker.uses.iter().find(|used| used.turn == turn.number) {
        lists.push(worker.cases_in_order(|used| is_earlier(used) && used.slot == own.slot));
    }
    for list in &mut lists {
        list.drain(..list.len().saturating_sub(MAX_PREDECESSORS));
    }
    lists.dedup();
    lists.retain(|list| !list.is_empty());
    lists
}

/// Returns the indices of `pending` in the order in which they are worth rerunning.
///
/// The first failure of each routine and cause says the most, so those come before any second or tolerated one.
fn by_priority(pending: &[PendingFailure], plan: &Plan) -> Vec<usize> {
    let mut seen = FxHashSet::default();
    let mut first = Vec::new();
    let mut others = Vec::new();
    for (index, PendingFailure { event, .. }) in pending.iter().enumerate() {
        let routine = &plan.target_of(event.index).routine;
        let cause = event.verdict.failure().map(|failure| failure.cause);
        if event.tolerated.is_none() && seen.insert((routine, cause)) {
            first.push(index);
        } else {
            others.push(index);
        }
    }
    [first, others].concat()
}

/// Reruns up to `max_reruns` of the pending failures, and then reports the `case` event of each.
pub fn rerun_and_report(
    scheduler: &mut Scheduler,
    backend: Option<BackendKind>,
    histories: &[DeviceHistory],
    max_reruns: usize,
) {
    let mut options = scheduler.options.clone();
    options.machine.backend = backend;
    let rerunner = Rerunner {
        plan: scheduler.plan,
        options,
        start: Instant::now(),
    };

    let mut pending = std::mem::take(&mut scheduler.pending);
    for index in by_priority(&pending, scheduler.plan).into_iter().take(max_reruns) {
        if rerunner.has_time() && scheduler.options.out_of_time().is_none() {
            scheduler.idle(Some(pending[index].event.index));
            rerunner.investigate(&mut pending[index], histories, scheduler);
        }
    }
    for failure in pending {
        scheduler.sink.event(&Event::Case(failure.event));
    }
}
