//! Handles a worker that has died, run out of time or lost a shared device: finds the culprit, and gives it a verdict.

use std::time::Duration;

use super::{DeathReport, Dispatcher, OpenJob};
use crate::harness::Stage;
use crate::harness::parameters::make_small_and_valid;
use crate::os::Death;
use crate::routines::split_bad_arg;
use crate::run::blame::{self, Blame, Culprit, Evidence};
use crate::run::job::{Halt, JobSource};
use crate::run::process::{POLL_INTERVAL, Process};
use crate::run::status_table::Activity;
use crate::run::worker_log::{take_frames, with_frames_and_output};
use crate::suite::field::Field;
use crate::verdict::judge::{self, BugEvidence, Ending, Observation};
use crate::verdict::{Cause, Failure, Phase, Timings, Verdict};

impl Dispatcher<'_> {
    /// Adds `elapsed` to the time of each case that is at work, and returns the first that is over the limit.
    pub(super) fn find_overdue(&mut self, elapsed: Duration) -> Option<Activity> {
        let mut is_any_working = false;
        let activities: Vec<Activity> = self.process.as_ref()?.status.activities(self.threads).collect();
        let holders = activities.iter().filter(|case| case.stage == Stage::Library);
        let first_submission = holders.filter_map(|case| case.submission).min();
        for activity in activities {
            // Cases in slots wait for the one whose work is first in the device's queue.
            let is_queued = activity.stage == Stage::Library && activity.submission != first_submission;
            if is_queued || matches!(activity.stage, Stage::Idle | Stage::Waiting) {
                continue;
            }
            is_any_working = true;
            if let Some(open) = self.in_flight.get_mut(&activity.request) {
                // The step is capped, so that a supervisor that was itself suspended does not time every case out.
                open.elapsed += elapsed.min(10 * POLL_INTERVAL);
                if open.elapsed > self.timeout {
                    return Some(activity);
                }
            }
        }
        if is_any_working {
            return None;
        }
        // A worker that is stopped or stuck between cases must not hang the run either, so its oldest job is charged.
        let (&request, oldest) = self.in_flight.iter_mut().next()?;
        oldest.elapsed += elapsed;
        (oldest.elapsed > self.timeout).then_some(Activity {
            thread: 0,
            request,
            stage: Stage::Idle,
            turn: 0,
            submission: None,
        })
    }

    /// Kills the worker, and fails the case that is `overdue`, unless another case on the device proves to be the cause.
    pub(super) fn handle_timeout(&mut self, overdue: Activity, source: &mut dyn JobSource) {
        let Some(mut process) = self.process.take() else { return };
        process.kill();
        self.receive_last_replies(&process, source);
        let output = process.unclaimed_output();
        let message = format!("no result after {:?}", self.timeout);
        let failure = Failure::new(Cause::Timeout, overdue.stage.phase(), message);
        let report = self.failed_case(&process, overdue, failure, &output);
        let mut holders = self.unanswered(&process);
        holders.retain(|case| case.stage == Stage::Library);
        if overdue.stage == Stage::Library && holders.len() > 1 {
            self.deferred = report;
            source.note(
                "a case ran out of time while others were on the device; they are run again, one at a time".into(),
            );
            self.queue_suspects(holders, Some(overdue.request));
        } else {
            self.report(report, source);
        }
        self.stop_worker(process, source);
    }

    /// Queues the cases that were on a lost device to run again. If none loses it alone, the case whose work was first
    /// in its queue gets the failure in `report`.
    pub(super) fn handle_shared_loss(&mut self, process: &Process, report: Verdict, source: &mut dyn JobSource) {
        let mut suspects = self.unanswered(process);
        suspects.retain(|case| case.turn != 0);
        let (Some(failure), Some(first)) = (
            report.failure(),
            suspects.iter().copied().min_by_key(Activity::queue_order),
        ) else {
            return;
        };
        let failure = Failure::new(failure.cause, failure.phase, &failure.message);
        self.deferred = self.failed_case(process, first, failure, &report.output);
        source.note("the device was lost while several cases were on it; they are run again, one at a time".into());
        self.queue_suspects(suspects, Some(first.request));
    }

    /// Returns the cases that a thread of `process` had taken and that have no answer.
    fn unanswered(&self, process: &Process) -> Vec<Activity> {
        let activities = process.status.activities(self.threads);
        activities
            .filter(|case| self.in_flight.contains_key(&case.request))
            .collect()
    }

    /// Reports the culprit of the worker's death, or else queues the suspects to run again.
    pub(super) fn handle_death(&mut self, source: &mut dyn JobSource) -> Result<(), Halt> {
        let Some(mut process) = self.process.take() else {
            return Ok(());
        };
        let death = process.death();
        if self.receive_last_replies(&process, source) {
            // The worker exited on purpose after a fatal answer, and its exit was seen before that answer was read.
            self.stop_worker(process, source);
            return Ok(());
        }
        let output = process.unclaimed_output();
        let unanswered = self.unanswered(&process);
        let earlier_deaths = unanswered.iter().map(|case| self.in_flight[&case.request].deaths);
        let blame = blame::blame(&Evidence {
            death: &death,
            origin: process.status.fault_origin(death.code),
            unanswered: &unanswered,
            last_turn: process.status.last_turn(),
            earlier_deaths: earlier_deaths.max().unwrap_or(0),
        });
        match blame {
            Blame::Certain(culprit) => self.report(self.describe(culprit, &process, &death, &output), source),
            Blame::Uncertain { otherwise } => {
                if let Some(culprit) = otherwise {
                    self.deferred = self.describe(culprit, &process, &death, &output);
                }
                source.note(format!(
                    "a worker died of {}, and no one case is to blame; those under way are run again",
                    death.name
                ));
                let fallback = match otherwise {
                    Some(Culprit::Case(charge)) => Some(charge.case.request),
                    Some(Culprit::Library) | None => None,
                };
                self.queue_suspects(unanswered, fallback);
            }
        }
        self.stop_worker(process, source);
        match blame {
            Blame::Certain(Culprit::Case(_)) => Ok(()),
            Blame::Certain(Culprit::Library) | Blame::Uncertain { .. } => {
                self.launcher.count_death_without_result(&death)
            }
        }
    }

    /// Returns the report that blames `culprit` for `death`. `output` is what the worker printed last.
    fn describe(&self, culprit: Culprit, process: &Process, death: &Death, output: &str) -> Option<DeathReport> {
        match culprit {
            Culprit::Case(charge) => {
                self.failed_case(process, charge.case, blame::crash(death, charge, output), output)
            }
            Culprit::Library => Some(self.library_fault(process, death, output)),
        }
    }

    fn library_fault(&self, process: &Process, death: &Death, output: &str) -> DeathReport {
        let last_turn = process.status.last_turn();
        let last_use = self
            .histories
            .last()
            .and_then(|history| history.uses.iter().find(|used| used.turn == last_turn));
        let last_holder = last_use.map(|used| self.plan.case(used.case).name());
        let message = blame::library_fault(death, last_holder.as_deref());
        DeathReport::LibraryFault(with_frames_and_output(message, output))
    }

    /// Returns the report that fails the case of `activity`, or `None` if its answer came with the last replies.
    fn failed_case(
        &self,
        process: &Process,
        activity: Activity,
        mut failure: Box<Failure>,
        output: &str,
    ) -> Option<DeathReport> {
        let OpenJob { job, elapsed, .. } = self.in_flight.get(&activity.request)?;
        let mut case = job.case(self.plan);
        if split_bad_arg(case.record.text(Field::Function)).1 {
            // Rules are matched with the parameters that the worker really used.
            make_small_and_valid(&mut case.record);
        }
        let expectations = self.library_expectations.as_ref()?.of(case.target.library);
        let mut output = output.to_owned();
        failure.frames = take_frames(&mut output);
        if failure.phase == Phase::Library {
            process.status.threads[activity.thread].attach_calls(&mut failure);
            let is_neighbour = |other: &&Activity| {
                other.request != activity.request && (other.stage == Stage::Library || other.submission.is_some())
            };
            failure.neighbours = self.names_of(
                self.unanswered(process)
                    .iter()
                    .filter(is_neighbour)
                    .map(|other| other.request),
            );
        }
        let micros = Timings::all_in(failure.phase, *elapsed);
        let case = case.for_rules();
        let is_risk_allowed = |bug: &_| job.instructions.risk.allows(bug);
        let observation = Observation {
            bugs: BugEvidence::after_death(expectations, &case, failure.call.as_deref(), is_risk_allowed),
            ..Ending::Fault(failure).into()
        };
        let verdict = Verdict {
            output,
            micros,
            ..judge::decide(observation, expectations, &case)
        };
        Some(DeathReport::FailedCase {
            case: activity,
            verdict: Box::new(verdict),
        })
    }

    /// Makes `report` now, in place of any that was deferred.
    fn report(&mut self, report: Option<DeathReport>, source: &mut dyn JobSource) {
        self.deferred = None;
        match report {
            Some(DeathReport::FailedCase { case, verdict }) => {
                self.record_use(case.request, case.turn, None);
                self.conclude(case.request, case.turn, Ok(*verdict), source);
            }
            Some(DeathReport::LibraryFault(message)) => source.library_fault(message),
            None => {}
        }
    }

    /// Queues `cases` to run one at a time. The request `fallback` goes last, so that its verdict can wait for the
    /// others'.
    fn queue_suspects(&mut self, mut cases: Vec<Activity>, fallback: Option<u64>) {
        cases.sort_by_key(|case| Some(case.request) != fallback);
        for case in cases {
            if let Some(open) = self.in_flight.remove(&case.request) {
                self.suspects.push_front(OpenJob {
                    deaths: open.deaths + 1,
                    ..OpenJob::new(open.job)
                });
            }
        }
    }
}
