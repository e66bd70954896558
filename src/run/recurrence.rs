//! Reruns failed cases in fresh workers, to say whether each failure repeats and what it needs.

use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::Options;
use super::lane::{Client, Job, Lane, Turn};
use super::ledger::{Ledger, Pending, order_for};
use crate::device::backend::BackendKind;
use crate::report::event::Event;
use crate::routines::harness::Order;
use crate::select::plan::Plan;
use crate::verdict::{Outcome, Phase, Recurrence, Verdict};

const MAX_PREDECESSORS: usize = 20_000;
/// No further rerun or search is begun once reruns have taken this long.
const TIME_BUDGET: Duration = Duration::from_secs(120);

/// For each lane and each of its workers, the turn and case of all that reached the device.
pub type Histories = Vec<Vec<Vec<(u64, u32)>>>;

/// Runs a fixed list of jobs, and keeps the verdict of the last.
struct Replay<'a> {
    options: &'a Options,
    jobs: std::vec::IntoIter<Job>,
    verdict: Option<Verdict>,
}

impl Client for Replay<'_> {
    fn next(&mut self) -> Option<Job> {
        self.jobs.next()
    }

    fn finished(&mut self, job: Job, _: Turn, verdict: Result<Verdict, String>) {
        if job.order.is_rerun {
            self.verdict = verdict.ok();
        }
    }

    fn must_stop(&mut self) -> bool {
        Ledger::out_of_time(self.options).is_some()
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
        let earlier = predecessors.iter().map(|&case| Job { case, repeat: 0, order: Order::default() });
        let mut replay = Replay { options, jobs: earlier.chain([job]).collect::<Vec<_>>().into_iter(), verdict: None };
        let mut lane = Lane::new(self.plan, options, device, 256);
        let _ = lane.run(&mut replay);
        lane.close(&mut replay);
        replay.verdict
    }

    /// `None` if the rerun gave no answer.
    fn fails(&self, device: usize, predecessors: &[usize], case: usize) -> Option<bool> {
        let job = Job { case, repeat: 0, order: order_for(&self.plan.case(case), &self.options, true) };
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
        let order = Order { is_dry: true, dump: None, ..order_for(&self.plan.case(case), &options, true) };
        let verdict = self.verdict(&options, 0, &[], Job { case, repeat: 0, order });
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

    fn investigate(&self, pending: &mut Pending, histories: &Histories, ledger: &Ledger) -> Option<()> {
        let (case, Outcome::Failed(failure)) = (pending.event.index, &mut pending.event.verdict.outcome) else {
            return None;
        };
        let device = self.options.devices[pending.origin.map_or(0, |(lane, _)| lane)];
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

        let (lane, turn) = pending.origin?;
        let mut earlier = histories[lane][turn.worker].clone();
        earlier.retain(|&(number, own)| if turn.number == 0 { own as usize != case } else { number < turn.number });
        earlier.sort_unstable();
        let recent = &earlier[earlier.len().saturating_sub(MAX_PREDECESSORS)..];
        let predecessors: Vec<usize> = recent.iter().map(|&(_, case)| case as usize).collect();
        if predecessors.is_empty() || !self.fails(device, &predecessors, case)? {
            failure.recurs = Some(Recurrence::Intermittent);
            return Some(());
        }
        failure.recurs = Some(Recurrence::AfterPredecessor);
        let culprit = self.plan.case(self.culprit(device, &predecessors, case)?).name();
        failure.rerun = ledger.rerun_command(&[&culprit, &pending.event.name]);
        failure.predecessor = Some(culprit);
        Some(())
    }
}

/// Gives every pending failure its `case` event, after rerunning as many as `budget` allows.
pub fn settle(ledger: &mut Ledger, backend: Option<BackendKind>, histories: &Histories, budget: usize) {
    let mut options = ledger.options.clone();
    (options.settings.threads, options.machine.backend) = (1, backend);
    let rerunner = Rerunner { plan: ledger.plan, options, start: Instant::now() };

    let mut pending = std::mem::take(&mut ledger.pending);
    // The first failure of each routine and cause says the most, so those are rerun before any second one.
    let mut seen = FxHashSet::default();
    let mut order: Vec<(bool, usize)> = Vec::new();
    for (place, Pending { event, .. }) in pending.iter().enumerate() {
        let group = (&ledger.plan.target_of(event.index).routine, event.verdict.failure().map(|failure| failure.cause));
        order.push((!seen.insert(group), place));
    }
    order.sort_unstable();
    for (_, place) in order.into_iter().take(budget) {
        if rerunner.start.elapsed() < TIME_BUDGET && Ledger::out_of_time(ledger.options).is_none() {
            ledger.idle(Some(pending[place].event.index));
            rerunner.investigate(&mut pending[place], histories, ledger);
        }
    }
    pending.into_iter().for_each(|pending| ledger.sink.event(&Event::Case(pending.event)));
}
