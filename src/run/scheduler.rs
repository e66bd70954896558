//! Hands out a run's cases and accounts for each: every one ends in exactly one `case` event.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::Options;
use super::failure_budget::{self, Patience};
use super::injection::Injection;
use super::job::{Answer, Job, Turn};
use super::machine::Machine;
use super::sampler::{self, Sampler};
use super::witnesses::Witnesses;
use crate::cases::exclusions;
use crate::cases::plan::{Case, Plan};
use crate::device::backend::BackendKind;
use crate::harness::{BadMatrixFile, Instructions, Risk};
use crate::os::INTERRUPTED;
use crate::report::Sink;
use crate::report::event::{CaseEvent, CaseId, Event, FaultKind, RunInfo};
use crate::suite::expand::KNOWN_BUG;
use crate::suite::field::Field;
use crate::verdict::expectations::{Profile, Profiles};
use crate::verdict::judge::{self, Ending, KnownBugs};
use crate::verdict::rules::Muting;
use crate::verdict::{Outcome, Verdict};

const PROGRESS_INTERVAL: Duration = Duration::from_secs(1);

/// What decides, beyond the plan, how a case fares on one device.
pub struct DeviceRules {
    /// The device's number.
    pub device: usize,
    pub backend: BackendKind,
    pub profiles: Profiles,
    architecture: String,
}

impl DeviceRules {
    pub fn new(machine: &Machine, device: usize, options: &Options) -> Self {
        let profiles = machine.profiles(options.rules, &options.settings.runner);
        Self {
            device,
            backend: machine.backend,
            profiles,
            architecture: machine.device.architecture.clone(),
        }
    }

    fn profile(&self, case: &Case) -> &Profile {
        self.profiles.of(case.target.library)
    }
}

/// Where and when a case ran.
#[derive(Clone, Copy)]
pub struct Origin {
    /// A place in `Options::devices`.
    pub device: usize,
    pub turn: Turn,
}

/// A case that has run, and is yet to be reported.
pub struct Ended {
    pub id: CaseId,
    pub verdict: Verdict,
    /// `None` if it ran with no worker.
    pub origin: Option<Origin>,
    /// The reason of the exclusion that tolerates its failure.
    pub tolerated: Option<&'static str>,
}

/// A failure whose `case` event waits for its reruns.
pub struct Pending {
    pub event: CaseEvent,
    /// `None` if it failed in an earlier run, or with no worker.
    pub origin: Option<Origin>,
}

pub struct Scheduler<'a> {
    pub plan: &'a Plan,
    pub options: &'a Options,
    pub sink: &'a mut dyn Sink,
    pub pending: Vec<Pending>,
    /// The words that rerun a case on the backend that was opened.
    pub rerun_words: Vec<String>,
    queue: Box<dyn Iterator<Item = CaseId> + Send + 'a>,
    reported_faults: Vec<String>,
    /// Those that have had no effect so far.
    idle_injections: Vec<&'a Injection>,
    last_progress: Instant,
    patience: Patience,
    sampler: Sampler,
    witnesses: Witnesses,
}

impl<'a> Scheduler<'a> {
    pub fn new(
        plan: &'a Plan,
        options: &'a Options,
        queue: Box<dyn Iterator<Item = CaseId> + Send + 'a>,
        sink: &'a mut dyn Sink,
    ) -> Self {
        let (pending, reported_faults, rerun_words) = (Vec::new(), Vec::new(), options.rerun_words.clone());
        Self {
            plan,
            options,
            sink,
            pending,
            rerun_words,
            queue,
            reported_faults,
            idle_injections: options.injections.iter().collect(),
            last_progress: Instant::now(),
            patience: Patience::default(),
            sampler: Sampler::default(),
            witnesses: Witnesses::new(),
        }
    }

    /// Why no more time may be spent, not even on reruns.
    pub fn out_of_time(options: &Options) -> Option<&'static str> {
        match () {
            () if INTERRUPTED.load(Relaxed) => Some("the run was interrupted"),
            () if options.deadline.is_some_and(|deadline| Instant::now() >= deadline) => {
                Some("the run reached its deadline")
            }
            () => None,
        }
    }

    pub fn stop_reason(&self) -> Option<&'static str> {
        let stops_early = self.options.fail_fast && self.pending.iter().any(|own| own.event.tolerated.is_none());
        Self::out_of_time(self.options).or(stops_early.then_some("the run stopped early, as --gtest_fail_fast asks"))
    }

    /// The next case that has to be tried on this device. Skips are reported on the way.
    pub fn next(&mut self, rules: &DeviceRules) -> Option<Job> {
        while self.stop_reason().is_none() {
            let id = self.queue.next()?;
            let case = self.plan.case(id.index);
            let profile = rules.profile(&case);
            let reason = self
                .plan
                .skip_reason(&case, &rules.architecture, self.options.known_bugs == KnownBugs::Run);
            let excluded = || exclusions::reason(Muting::Skip, &case, profile);
            let reason = reason.or_else(|| excluded().map(|reason| format!("excluded: {reason}")));
            let moved_on = || {
                self.patience
                    .is_spent_for(&case, profile)
                    .then(|| failure_budget::REASON.into())
            };
            let Some(reason) = reason.or_else(moved_on) else {
                let known_bugs = if is_of_known_bug_tier(&case) {
                    KnownBugs::Run
                } else {
                    self.options.known_bugs
                };
                return Some(Job::new(
                    id,
                    Instructions {
                        known_bugs,
                        ..instructions_for(&case, self.options, false)
                    },
                ));
            };
            self.emit(
                &case,
                id,
                judge::decide(Ending::Unrunnable(reason).into(), profile, &case.for_rules()),
            );
        }
        None
    }

    fn emit(&mut self, case: &Case, id: CaseId, verdict: Verdict) {
        let has_computed = verdict.outcome == Outcome::Passed && verdict.values > 0;
        let fields = has_computed.then(|| self.sampler.fields_of_pass(case)).flatten();
        self.sink.event(&Event::Case(CaseEvent {
            fields,
            ..CaseEvent::new(case.name(), id, verdict)
        }));
    }

    pub fn finished(&mut self, job: &Job, rules: &DeviceRules, origin: Option<Origin>, answer: Answer) {
        let (case, id) = (self.plan.case(job.id.index), job.id);
        let verdict = match answer {
            Ok(verdict) => verdict,
            Err(BadMatrixFile(message)) => {
                self.fault(FaultKind::Input, &message);
                Outcome::NotRun { reason: message }.into()
            }
        };
        if !self.idle_injections.is_empty() && (verdict.damaged || verdict.failure().is_some()) {
            let name = case.name();
            self.idle_injections.retain(|injection| !injection.cases.matches(&name));
        }
        let profile = rules.profile(&case);
        let tolerated = verdict
            .failure()
            .and_then(|_| exclusions::reason(Muting::Tolerate, &case, profile));
        let mut ended = Some(Ended {
            id,
            verdict,
            origin,
            tolerated,
        });
        let may_be_excused = job.instructions.known_bugs == KnownBugs::Skip;
        if let Some(explained) = ended.take_if(|ended| may_be_excused && !ended.verdict.findings.is_empty()) {
            let bugs = explained.verdict.bugs().filter_map(|id| profile.bug(id)).collect();
            ended = self.witnesses.submit(explained, bugs, rules, self.options);
        }
        if let Some(ended) = ended {
            self.report(&case, ended);
        }
        let settled = self.witnesses.take_settled();
        self.report_all(settled);
    }

    /// Reports the cases that still wait for the example of a known bug.
    pub fn wait_for_witnesses(&mut self) {
        let settled = self.witnesses.finish();
        self.report_all(settled);
    }

    fn report_all(&mut self, cases: Vec<Ended>) {
        for ended in cases {
            self.report(&self.plan.case(ended.id.index), ended);
        }
    }

    /// Reports a case's verdict. A failure waits for its reruns.
    fn report(
        &mut self,
        case: &Case,
        Ended {
            id,
            mut verdict,
            origin,
            tolerated,
        }: Ended,
    ) {
        if self.plan.is_drawn() {
            self.patience.count(case, &verdict);
        }
        if verdict.excuse.is_some() && !self.options.settings.trace {
            // What the library printed as it met a known bug would only be noise beside a skip.
            verdict.output.clear();
        }
        let Outcome::Failed(failure) = &mut verdict.outcome else {
            return self.emit(case, id, verdict);
        };
        failure.parameters = case.record.to_string();
        failure.rerun = self.rerun_command(&[id.index], verdict.known_bug.is_some());
        let event = CaseEvent {
            tolerated: tolerated.map(String::from),
            fields: Some(sampler::fields_of(case)),
            ..CaseEvent::new(case.name(), id, verdict)
        };
        self.sink.event(&Event::Attempt(event.clone()));
        self.pending.push(Pending { event, origin });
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

    pub fn idle(&mut self, running: Option<usize>) {
        if let Some(case) = running.filter(|_| self.last_progress.elapsed() >= PROGRESS_INTERVAL) {
            self.last_progress = Instant::now();
            self.sink.progress(&self.plan.case(case).name());
        }
        self.sink.flush();
    }

    /// Reports `unfinished` as not run, and the rest of the repeat that was under way. Later repeats may be millions, so
    /// the summary alone counts them. An endless run owes only its first, and an open-ended one only what it began.
    pub fn abandon(
        &mut self,
        unfinished: Vec<Job>,
        reason: &str,
        &RunInfo {
            is_endless,
            is_open_ended,
            ..
        }: &RunInfo,
    ) {
        if is_open_ended {
            self.queue = Box::new(std::iter::empty());
        }
        let mut never_started = std::mem::replace(&mut self.queue, Box::new(std::iter::empty())).peekable();
        let repeat = never_started.peek().map(|id| id.repeat);
        let left = unfinished
            .iter()
            .map(|job| job.id)
            .chain(never_started.take_while(|id| Some(id.repeat) == repeat));
        for id in left.filter(|id| !is_endless || id.repeat == 0) {
            self.emit(
                &self.plan.case(id.index),
                id,
                Outcome::NotRun { reason: reason.into() }.into(),
            );
        }
    }

    /// A drill that changed nothing has shown nothing, however green the run.
    pub fn note_idle_drills(&mut self) {
        for injection in std::mem::take(&mut self.idle_injections) {
            let text = format!("--inject {injection} had no effect: it matched no case that ran, or changed no result");
            self.sink.event(&Event::Note { text });
        }
    }
}

fn is_of_known_bug_tier(case: &Case) -> bool {
    case.record.text(Field::Category) == KNOWN_BUG
}

pub fn instructions_for(case: &Case, options: &Options, is_rerun: bool) -> Instructions {
    let is_asked_for =
        options.known_bugs == KnownBugs::Run || (options.asks_for_known_bugs && is_of_known_bug_tier(case));
    let plain = Instructions {
        is_rerun,
        given_matrix: case.given.map_or(0, |given| given.place),
        risk: if is_asked_for { Risk::Any } else { Risk::None },
        ..Instructions::default()
    };
    if options.injections.is_empty() && options.dump.is_none() {
        return plain;
    }
    let name = case.name();
    let striking = options
        .injections
        .iter()
        .filter(|injection| !(injection.once && is_rerun) && injection.cases.matches(&name));
    let (dump, dumps_pass) = match &options.dump {
        Some(dump) => (Some(dump.folder_of(&name)), dump.has_passes),
        None => (None, false),
    };
    Instructions {
        drills: striking.map(|injection| injection.drill).collect(),
        dump,
        dumps_pass,
        ..plain
    }
}
