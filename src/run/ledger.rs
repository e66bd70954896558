//! Hands out a run's cases and accounts for each: every one ends in exactly one `case` event.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::known_bugs::{self, Policy};
use super::lane::{Job, Turn};
use super::machine::Machine;
use super::{INTERRUPTED, Options};
use crate::os::quote;
use crate::profile::{Profile, Profiles};
use crate::report::Sink;
use crate::report::event::{CaseEvent, Event, FaultKind};
use crate::routines::harness::Order;
use crate::select::plan::{Case, Plan};
use crate::verdict::{Outcome, Verdict};

const PROGRESS_INTERVAL: Duration = Duration::from_secs(1);

/// A case and a repeat of it.
pub type Slot = (usize, u32);
/// A reason to skip a case on a machine, beyond the plan's own.
pub type Exclude<'a> = &'a (dyn Fn(&str) -> Option<String> + Sync);

/// What decides, beyond the plan, how a case fares on one device.
pub struct Gpu {
    architecture: String,
    profiles: Profiles,
}

impl Gpu {
    pub fn of(machine: &Machine) -> Self {
        Self { architecture: machine.device.architecture.clone(), profiles: machine.profiles() }
    }

    fn profile(&self, case: &Case) -> &Profile {
        self.profiles.of(case.target.library)
    }
}

/// A failure whose `case` event waits for its reruns.
pub struct Pending {
    pub event: CaseEvent,
    /// The lane and the turn in which it failed, unless that was in an earlier run.
    pub origin: Option<(usize, Turn)>,
}

pub struct Ledger<'a> {
    pub plan: &'a Plan,
    pub options: &'a Options,
    pub sink: &'a mut dyn Sink,
    pub pending: Vec<Pending>,
    /// The words that rerun a case on the backend that was opened.
    pub rerun_words: Vec<String>,
    queue: Box<dyn Iterator<Item = Slot> + Send + 'a>,
    bad_files: Vec<String>,
    last_progress: Instant,
}

impl<'a> Ledger<'a> {
    pub fn new(
        plan: &'a Plan,
        options: &'a Options,
        queue: Box<dyn Iterator<Item = Slot> + Send + 'a>,
        sink: &'a mut dyn Sink,
    ) -> Self {
        let (pending, bad_files, rerun_words) = (Vec::new(), Vec::new(), options.rerun_words.clone());
        Self { plan, options, sink, pending, rerun_words, queue, bad_files, last_progress: Instant::now() }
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
        let stops_early = self.options.fail_fast && !self.pending.is_empty();
        Self::out_of_time(self.options).or(stops_early.then_some("the run stopped early, as --gtest_fail_fast asks"))
    }

    /// The next case that has to be tried on this device. Skips are reported on the way.
    pub fn next(&mut self, gpu: &Gpu, exclude: Exclude) -> Option<Job> {
        while self.stop_reason().is_none() {
            let (index, repeat) = self.queue.next()?;
            let case = self.plan.case(index);
            let reason = self.plan.skip_reason(&case, &gpu.architecture, self.options.known_bugs == Policy::Run);
            let skip = reason.or_else(|| exclude(&case.name())).map(|reason| Outcome::Skipped { reason }.into());
            match skip.or_else(|| known_bugs::withheld(gpu.profile(&case), &case.profiled(), || self.policy(&case))) {
                Some(verdict) => self.emit(&case, (index, repeat), verdict),
                None => return Some(Job { case: index, repeat, order: order_for(&case, self.options, false) }),
            }
        }
        None
    }

    fn policy(&self, case: &Case) -> Policy {
        if self.plan.leaves_out_as_known_bug(case) { self.options.known_bugs } else { Policy::Run }
    }

    fn emit(&mut self, case: &Case, slot: Slot, verdict: Verdict) {
        self.sink.event(&Event::Case(CaseEvent::new(case.name(), slot, verdict)));
    }

    pub fn finished(&mut self, gpu: &Gpu, job: &Job, origin: Option<(usize, Turn)>, verdict: Result<Verdict, String>) {
        let (case, slot) = (self.plan.case(job.case), (job.case, job.repeat));
        let mut verdict = match verdict {
            Ok(verdict) => known_bugs::judged(gpu.profile(&case), &case.profiled(), || self.policy(&case), verdict),
            Err(message) => {
                if !self.bad_files.contains(&message) {
                    self.sink.event(&Event::Fault { kind: FaultKind::Input, message: message.clone() });
                    self.bad_files.push(message.clone());
                }
                Outcome::NotRun { reason: message }.into()
            }
        };
        let Outcome::Failed(failure) = &mut verdict.outcome else { return self.emit(&case, slot, verdict) };
        let name = case.name();
        failure.parameters = case.record.to_string();
        failure.rerun = self.rerun_command(&[&name]);
        if let Some(bug) = gpu.profile(&case).bugs.iter().find(|bug| verdict.known_bug.as_deref() == Some(bug.name)) {
            failure.message += &format!("\nthis is the known bug {}: {}", bug.name, bug.summary);
            failure.rerun += " --known-bugs run";
        }
        let event = CaseEvent::new(name, slot, verdict);
        self.sink.event(&Event::Attempt(event.clone()));
        self.pending.push(Pending { event, origin });
    }

    /// One command that runs exactly `names`, whatever shard variables are set.
    pub fn rerun_command(&self, names: &[&str]) -> String {
        let mut words = self.rerun_words.clone();
        let strikes = |injection: &&super::Injection| names.last().is_some_and(|name| injection.cases.matches(name));
        words.extend(
            self.options
                .injections
                .iter()
                .filter(strikes)
                .flat_map(|injection| ["--inject".into(), injection.to_string()]),
        );
        if names.len() > 1 {
            words.extend(["--jobs".into(), "1".into()]);
        }
        if names.iter().any(|name| name.contains(['*', '?', ':', '-'])) {
            let exact: Vec<String> = names.iter().map(|name| regex::escape(name)).collect();
            words.extend(["--filter".into(), "*".into(), "--regex".into(), format!("^({})$", exact.join("|"))]);
        } else {
            words.extend(["--filter".into(), names.join(":")]);
        }
        words.iter().map(|word| quote(word)).collect::<Vec<_>>().join(" ")
    }

    pub fn idle(&mut self, running: Option<usize>) {
        if let Some(case) = running.filter(|_| self.last_progress.elapsed() >= PROGRESS_INTERVAL) {
            self.last_progress = Instant::now();
            self.sink.progress(&self.plan.case(case).name());
        }
        self.sink.flush();
    }

    /// Reports `unfinished`, and all that was never handed out, as not run.
    pub fn abandon(&mut self, unfinished: Vec<Job>, reason: &str) {
        let never_started = std::mem::replace(&mut self.queue, Box::new(std::iter::empty()));
        for slot in unfinished.iter().map(|job| (job.case, job.repeat)).chain(never_started) {
            self.emit(&self.plan.case(slot.0), slot, Outcome::NotRun { reason: reason.into() }.into());
        }
    }
}

pub fn order_for(case: &Case, options: &Options, is_rerun: bool) -> Order {
    if options.injections.is_empty() && options.dump.is_none() {
        return Order { is_rerun, ..Order::default() };
    }
    let name = case.name();
    let striking =
        options.injections.iter().filter(|injection| !(injection.once && is_rerun) && injection.cases.matches(&name));
    let folder = name.trim_start_matches("_/").replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
    // File systems stop at 255 bytes, and the end of a name is what tells it from its neighbours.
    let dump = options.dump.as_ref().map(|directory| directory.join(&folder[folder.len().saturating_sub(240)..]));
    Order { drills: striking.map(|injection| injection.drill).collect(), dump, is_rerun, ..Order::default() }
}
