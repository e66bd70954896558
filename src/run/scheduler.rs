//! Hands out a run's cases and accounts for each, so that every one ends in exactly one `case` event.

use std::time::{Duration, Instant};

use super::bug_confirmation::BugConfirmation;
use super::device_rules::DeviceRules;
use super::failure_budget::{self, FailureBudget};
use super::history::DeviceTurn;
use super::injection::Injection;
use super::job::{FinishedCase, Job};
use super::leak_confirmation::SuspectedLeak;
use super::options::{Options, instructions_for, is_in_known_bug_category};
use super::protocol::Answer;
use super::sampler::{self, Sampler};
use crate::cases::exclusions;
use crate::cases::plan::{Case, Plan};
use crate::harness::BadMatrixFile;
use crate::report::Sink;
use crate::report::event::{CaseEvent, CaseId, Event, FaultKind, RunInfo};
use crate::verdict::judge::{self, Ending, KnownBugs};
use crate::verdict::rules::ExclusionKind;
use crate::verdict::{Cause, Outcome, Verdict};

const PROGRESS_INTERVAL: Duration = Duration::from_secs(1);
/// The number of ordinary failures at which a run with `Options::stops_when_broken` stops.
const MAX_BREAKAGE: usize = 40;

/// Returns the number of ordinary failures that one of this cause counts as, by the time that more of them would take.
fn breakage_of(cause: Cause) -> usize {
    match cause {
        Cause::Timeout => MAX_BREAKAGE,
        cause if cause.ends_worker() => 5,
        _ => 1,
    }
}

/// A failure whose `case` event waits for its reruns.
pub struct PendingFailure {
    pub event: CaseEvent,
    /// The device and turn on which the case ran, or `None` if it failed in an earlier run or with no worker.
    pub ran_at: Option<DeviceTurn>,
}

/// The queue of a run's cases, and the accounts of those that have run. All devices share it.
pub struct Scheduler<'a> {
    pub plan: &'a Plan,
    pub options: &'a Options,
    pub sink: &'a mut dyn Sink,
    /// The failures that have not been reported yet.
    pub pending: Vec<PendingFailure>,
    /// The start of a command that reruns a case on the backend that was opened.
    pub rerun_words: Vec<String>,
    queue: Box<dyn Iterator<Item = CaseId> + Send + 'a>,
    reported_faults: Vec<String>,
    /// The injections that have had no effect so far.
    ineffective_injections: Vec<&'a Injection>,
    last_progress: Instant,
    /// The sum of `breakage_of` over the failures so far.
    breakage: usize,
    failure_budget: FailureBudget,
    sampler: Sampler,
    confirmation: BugConfirmation,
    suspected_leaks: Vec<SuspectedLeak>,
}

impl<'a> Scheduler<'a> {
    pub fn new(
        plan: &'a Plan,
        options: &'a Options,
        queue: Box<dyn Iterator<Item = CaseId> + Send + 'a>,
        sink: &'a mut dyn Sink,
    ) -> Self {
        Self {
            plan,
            options,
            sink,
            pending: Vec::new(),
            rerun_words: options.rerun_words.clone(),
            queue,
            reported_faults: Vec::new(),
            ineffective_injections: options.injections.iter().collect(),
            last_progress: Instant::now(),
            breakage: 0,
            failure_budget: FailureBudget::default(),
            sampler: Sampler::default(),
            confirmation: BugConfirmation::new(),
            suspected_leaks: Vec::new(),
        }
    }

    /// Returns the reason why no more cases may start, if there is one.
    pub fn stop_reason(&self) -> Option<&'static str> {
        let stops_early =
            self.options.fail_fast && self.pending.iter().any(|failure| failure.event.tolerated.is_none());
        let has_seen_enough = self.options.stops_when_broken && self.breakage >= MAX_BREAKAGE;
        self.options
            .out_of_time()
            .or(stops_early.then_some("the run stopped early, as --gtest_fail_fast asks"))
            .or(has_seen_enough.then_some("the run stopped early, since so much went wrong"))
    }

    /// Returns the next case that has to run on this device. Cases that are skipped on the way are reported.
    pub fn next(&mut self, rules: &DeviceRules) -> Option<Job> {
        while self.stop_reason().is_none() {
            let id = self.queue.next()?;
            let case = self.plan.case(id.index);
            if let Some(reason) = self.skip_reason(&case, rules) {
                let verdict = judge::decide(
                    Ending::Unrunnable(reason).into(),
                    rules.expectations(&case),
                    &case.for_rules(),
                );
                self.emit(&case, id, verdict);
                continue;
            }
            let mut instructions = instructions_for(&case, self.options, false);
            instructions.known_bugs = if is_in_known_bug_category(&case) {
                KnownBugs::Run
            } else {
                self.options.known_bugs
            };
            return Some(Job::new(id, instructions));
        }
        None
    }

    /// Returns the reason why `case` is skipped without running, if there is one.
    fn skip_reason(&self, case: &Case, rules: &DeviceRules) -> Option<String> {
        let runs_known_bugs = self.options.known_bugs == KnownBugs::Run;
        if let Some(reason) = self.plan.skip_reason(case, &rules.architecture, runs_known_bugs) {
            return Some(reason);
        }
        let expectations = rules.expectations(case);
        if let Some(reason) = exclusions::reason(ExclusionKind::Skip, case, expectations) {
            return Some(format!("excluded: {reason}"));
        }
        self.failure_budget
            .is_exhausted(case, expectations)
            .then(|| failure_budget::SKIP_REASON.into())
    }

    /// Reports the `case` event of a case that did not fail.
    fn emit(&mut self, case: &Case, id: CaseId, verdict: Verdict) {
        let has_computed = verdict.outcome == Outcome::Passed && verdict.values > 0;
        let fields = if has_computed {
            self.sampler.fields_of_pass(case)
        } else {
            None
        };
        self.sink.event(&Event::Case(CaseEvent {
            fields,
            ..CaseEvent::new(case.name(), id, verdict)
        }));
    }

    /// Receives the answer to a job. The case is reported now, unless it must wait for an example or for its reruns.
    pub fn finished(&mut self, job: &Job, rules: &DeviceRules, ran_at: Option<DeviceTurn>, answer: Answer) {
        let case = self.plan.case(job.id.index);
        let mut verdict = match answer {
            Ok(verdict) => verdict,
            Err(BadMatrixFile(message)) => {
                self.fault(FaultKind::Input, &message);
                Outcome::NotRun { reason: message }.into()
            }
        };
        if !self.ineffective_injections.is_empty() && (verdict.damaged || verdict.failure().is_some()) {
            let name = case.name();
            self.ineffective_injections
                .retain(|injection| !injection.cases.matches(&name));
        }
        let expectations = rules.expectations(&case);
        if let Outcome::Skipped { reason } = &verdict.outcome {
            verdict.beyond_limit = expectations.limits.iter().any(|limit| limit.reason == *reason);
        }
        let tolerated = verdict
            .failure()
            .and_then(|_| exclusions::reason(ExclusionKind::Tolerate, &case, expectations));
        let finished = FinishedCase {
            id: job.id,
            verdict,
            ran_at,
            tolerated,
        };
        let may_be_excused = job.instructions.known_bugs == KnownBugs::Skip && !finished.verdict.findings.is_empty();
        if may_be_excused {
            let bugs = finished.verdict.bugs().filter_map(|id| expectations.bug(id)).collect();
            if let Some(settled) = self.confirmation.submit(finished, bugs, rules, self.options) {
                self.report(&case, settled);
            }
        } else if SuspectedLeak::is_in(&finished.verdict) {
            self.suspected_leaks
                .push(SuspectedLeak::new(job, finished, rules, self.options));
        } else {
            self.report(&case, finished);
        }
        let settled = self.confirmation.take_settled();
        self.report_all(settled);
    }

    /// Waits for the remaining examples of known bugs, and reports the cases that depend on them.
    pub fn wait_for_examples(&mut self) {
        let settled = self.confirmation.finish();
        self.report_all(settled);
    }

    /// Measures each leak again in a fresh worker, and reports its case. Call it once the devices are idle.
    pub fn confirm_leaks(&mut self) {
        for suspected in std::mem::take(&mut self.suspected_leaks) {
            let index = suspected.case_index();
            self.idle(Some(index));
            self.report(&self.plan.case(index), suspected.confirm(self.plan));
        }
    }

    fn report_all(&mut self, cases: Vec<FinishedCase>) {
        for finished in cases {
            self.report(&self.plan.case(finished.id.index), finished);
        }
    }

    /// Reports a case's verdict. A failure waits for its reruns.
    fn report(&mut self, case: &Case, finished: FinishedCase) {
        let FinishedCase {
            id,
            mut verdict,
            ran_at,
            tolerated,
        } = finished;
        if self.plan.is_generated() {
            self.failure_budget.record(case, &verdict);
        }
        if verdict.excuse.is_some() && !self.options.settings.trace {
            // What the library printed as it met a known bug would only be noise beside a skip.
            verdict.output.clear();
        }
        let Outcome::Failed(failure) = &mut verdict.outcome else {
            return self.emit(case, id, verdict);
        };
        self.breakage += breakage_of(failure.cause);
        failure.parameters = case.record.to_string();
        failure.rerun = self.rerun_command(&[id.index], verdict.known_bug.is_some());
        let event = CaseEvent {
            tolerated: tolerated.map(String::from),
            fields: Some(sampler::fields_of(case)),
            ..CaseEvent::new(case.name(), id, verdict)
        };
        self.sink.event(&Event::Attempt(event.clone()));
        self.pending.push(PendingFailure { event, ran_at });
    }

    /// Reports something wrong with the run itself, once however often it happens.
    pub fn fault(&mut self, kind: FaultKind, message: &str) {
        if !self.reported_faults.iter().any(|earlier| earlier == message) {
            self.sink.event(&Event::Fault {
                kind,
                message: message.into(),
            });
            self.reported_faults.push(message.into());
        }
    }

    /// Flushes the sink, and from time to time tells it which case is `running`.
    pub fn idle(&mut self, running: Option<usize>) {
        if let Some(case) = running
            && self.last_progress.elapsed() >= PROGRESS_INTERVAL
        {
            self.last_progress = Instant::now();
            self.sink.progress(&self.plan.case(case).name());
        }
        self.sink.flush();
    }

    /// Reports `unfinished` as not run, and with them the rest of the repeat that was under way.
    ///
    /// Later repeats may number millions, so only the summary counts them. An endless run reports only the rest of its
    /// first repeat, and an open-ended run only the cases that it began.
    pub fn abandon(&mut self, unfinished: Vec<Job>, reason: &str, info: &RunInfo) {
        if info.is_open_ended {
            self.queue = Box::new(std::iter::empty());
        }
        let mut never_started = std::mem::replace(&mut self.queue, Box::new(std::iter::empty())).peekable();
        let repeat = never_started.peek().map(|id| id.repeat);
        let rest_of_repeat = never_started.take_while(|id| Some(id.repeat) == repeat);
        for id in unfinished.iter().map(|job| job.id).chain(rest_of_repeat) {
            if !info.is_endless || id.repeat == 0 {
                let verdict = Outcome::NotRun { reason: reason.into() }.into();
                self.emit(&self.plan.case(id.index), id, verdict);
            }
        }
    }

    /// Notes each injection that changed nothing, since a green run then proves nothing about it.
    pub fn note_ineffective_injections(&mut self) {
        for injection in std::mem::take(&mut self.ineffective_injections) {
            let text = format!("--inject {injection} had no effect: it matched no case that ran, or changed no result");
            self.sink.event(&Event::Note { text });
        }
    }
}
