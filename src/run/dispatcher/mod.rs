//! Keeps one device's worker supplied with jobs, and makes sure that each job gets one answer even if workers die.
//!
//! This file sends jobs and receives answers. `deaths` handles a worker that dies, runs out of time, or loses a
//! device that several cases were on.
//!
//! A job that needs another [`Environment`] than the worker's waits in `postponed`. Such jobs run in batches, each in
//! a worker that is started for it. The usual worker ends first, so that a device never has two.

mod deaths;
mod postponed;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::mpsc::{RecvTimeoutError, TryRecvError};
use std::time::{Duration, Instant};

use postponed::PostponedJobs;

use super::history::{DeviceUse, Turn, WorkerHistory};
use super::job::{Halt, Job, JobSource};
use super::launcher::{Launcher, Started};
use super::machine::{Machine, Probing};
use super::options::Options;
use super::process::{POLL_INTERVAL, Process, WorkerExit};
use super::protocol::{Answer, Done, Reply, Request, damages_worker, ends_worker, lacks_device_memory};
use super::status_table::Activity;
use super::worker_log::with_frames_and_output;
use crate::cases::plan::Plan;
use crate::harness::Environment;
use crate::verdict::expectations::LibraryExpectations;
use crate::verdict::rules::Rules;
use crate::verdict::{Cause, Outcome, Phase, Verdict};

/// The limits on the time that a worker gets to exit. Between them, it gets as long as a case.
const MIN_EXIT_TIMEOUT: Duration = Duration::from_secs(5);
const MAX_EXIT_TIMEOUT: Duration = Duration::from_secs(120);

/// A job that has no answer yet.
struct OpenJob {
    job: Job,
    /// The time for which it has run, not counting waits for other cases.
    elapsed: Duration,
    /// The number of deaths in a row during which it was under way. None of them had a certain culprit.
    deaths: u32,
}

impl OpenJob {
    fn new(job: Job) -> Self {
        Self {
            job,
            elapsed: Duration::ZERO,
            deaths: 0,
        }
    }
}

/// The details that are reported about a death once its culprit is known.
enum DeathReport {
    FailedCase { case: Activity, verdict: Box<Verdict> },
    LibraryFault(String),
}

/// Runs jobs on one device, through as many successive workers as that takes.
pub struct Dispatcher<'a> {
    plan: &'a Plan,
    launcher: Launcher<'a>,
    timeout: Duration,
    threads: usize,
    max_in_flight: usize,
    process: Option<Process>,
    /// The environment of the current worker, and of the one that would replace it.
    environment: Environment,
    postponed: PostponedJobs,
    requests_sent: u64,
    /// The jobs that the worker has been sent, by the number of their request.
    in_flight: BTreeMap<u64, OpenJob>,
    /// The jobs to send again, before any new one.
    retries: VecDeque<OpenJob>,
    /// The jobs that were under way at a death with no certain culprit. They run one at a time.
    suspects: VecDeque<OpenJob>,
    /// The report to make if no suspect kills a worker again. If it is a failed case, that is the last suspect.
    deferred: Option<DeathReport>,
    /// The first report of a lost device from a case that was not alone on it. `stop_worker` looks for the culprit.
    shared_loss: Option<Verdict>,
    rules: &'static Rules,
    /// The machine's label, which rules can test.
    runner: String,
    /// The rules for the libraries that the worker loaded.
    library_expectations: Option<LibraryExpectations>,
    /// The history of each worker so far.
    pub histories: Vec<WorkerHistory>,
}

impl<'a> Dispatcher<'a> {
    /// Creates a dispatcher that sends up to `max_in_flight` jobs ahead of their answers. It starts no worker yet.
    pub fn new(plan: &'a Plan, options: &Options, device: usize, max_in_flight: usize) -> Self {
        Self {
            plan,
            launcher: Launcher::new(&plan.catalog, options, device),
            timeout: options.timeout,
            threads: options.settings.threads,
            max_in_flight,
            process: None,
            environment: Environment::USUAL,
            postponed: PostponedJobs::default(),
            requests_sent: 0,
            in_flight: BTreeMap::new(),
            retries: VecDeque::new(),
            suspects: VecDeque::new(),
            deferred: None,
            shared_loss: None,
            rules: options.rules,
            runner: options.settings.runner.clone(),
            library_expectations: None,
            histories: Vec::new(),
        }
    }

    /// Starts the first worker now, and returns the machine that it found. Otherwise `run` starts it for the first job.
    pub fn start(&mut self, probing: Probing, source: &mut dyn JobSource) -> Result<Machine, Halt> {
        let started = self.launcher.start(self.environment, probing, source)?;
        Ok(self.adopt(started))
    }

    fn adopt(&mut self, Started { process, machine }: Started) -> Machine {
        self.process = Some(process);
        self.library_expectations = Some(machine.library_expectations(self.rules, &self.runner));
        self.histories.push(WorkerHistory::default());
        machine
    }

    /// Runs the source's jobs until it has no more.
    pub fn run(&mut self, source: &mut dyn JobSource) -> Result<(), Halt> {
        let mut last_timeout_check = Instant::now();
        loop {
            if self.process.is_none() {
                // A worker is started only if there is a job for it.
                if self.retries.is_empty() && self.suspects.is_empty() && !self.take_next_batch(source) {
                    return Ok(());
                }
                self.replace_worker(source)?;
                last_timeout_check = Instant::now();
            }
            self.send_jobs(source);
            if self.in_flight.is_empty() {
                // The worker's shutdown has not begun, so a death up to here still counts.
                if self.process.as_mut().is_some_and(Process::has_exited) {
                    self.handle_death(source)?;
                }
                if self.environment == Environment::USUAL && self.postponed.is_empty() {
                    return Ok(());
                }
                self.finish_worker(source);
                continue;
            }
            self.wait_for_reply(source)?;
            if source.must_stop() && !self.in_flight.is_empty() {
                return Err(Halt::Interrupted);
            }
            let elapsed = last_timeout_check.elapsed();
            if elapsed >= POLL_INTERVAL {
                last_timeout_check = Instant::now();
                if let Some(overdue) = self.find_overdue(elapsed) {
                    self.handle_timeout(overdue, source);
                }
            }
        }
    }

    /// Ends the worker, and returns the jobs that have no answer.
    pub fn close(&mut self, source: &mut dyn JobSource) -> Vec<Job> {
        if self.in_flight.is_empty() {
            self.finish_worker(source);
        } else if let Some(process) = self.process.take() {
            self.stop_worker(process, source);
        }
        let unanswered = self.suspects.drain(..).chain(self.retries.drain(..));
        unanswered
            .map(|open| open.job)
            .chain(self.postponed.take_all())
            .collect()
    }

    /// Lets a worker that has answered all of its jobs exit. A crash or a hang on the way is a fault of the run.
    fn finish_worker(&mut self, source: &mut dyn JobSource) {
        let Some(mut process) = self.process.take() else { return };
        source.idle(None);
        let timeout = self.timeout.clamp(MIN_EXIT_TIMEOUT, MAX_EXIT_TIMEOUT);
        let exit = process.finish(timeout, &mut || source.must_stop());
        let output = process.unclaimed_output();
        self.receive_last_replies(&process, source);
        let fault = match exit {
            WorkerExit::Clean | WorkerExit::Killed => None,
            WorkerExit::Crashed(death) => Some(format!("died of {}", death.name)),
            WorkerExit::Hung => Some(format!("hung for {} s", timeout.as_secs())),
        };
        if let Some(fault) = fault {
            let message = format!("after its last case, a worker {fault} as the libraries shut down");
            return source.library_fault(with_frames_and_output(message, &output));
        }
        if !output.is_empty() {
            source.note(output);
        }
        self.launcher.count_clean_exit();
    }

    /// Chooses the next worker's environment, and queues its first jobs. Returns false if no job is left.
    fn take_next_batch(&mut self, source: &mut dyn JobSource) -> bool {
        while !self.postponed.is_due()
            && let Some(job) = source.next()
        {
            self.postponed.push(job.environment(self.plan), job);
        }
        let Some((environment, jobs)) = self.postponed.take_batch() else {
            return false;
        };
        self.environment = environment;
        self.retries.extend(jobs.into_iter().map(OpenJob::new));
        true
    }

    /// Returns the next job that the current worker can run, and postpones those on the way that it cannot.
    fn next_job(&mut self, source: &mut dyn JobSource) -> Option<OpenJob> {
        if let Some(open) = self.suspects.pop_front().or_else(|| self.retries.pop_front()) {
            return Some(open);
        }
        while self.environment == Environment::USUAL && !self.postponed.is_due() {
            let job = source.next()?;
            let environment = job.environment(self.plan);
            if environment == Environment::USUAL && !self.postponed.precedes(&job) {
                return Some(OpenJob::new(job));
            }
            self.postponed.push(environment, job);
        }
        None
    }

    fn replace_worker(&mut self, source: &mut dyn JobSource) -> Result<(), Halt> {
        if source.must_stop() {
            return Err(Halt::Interrupted);
        }
        source.idle(None);
        let started = self.launcher.restart(self.environment, source)?;
        self.adopt(started);
        Ok(())
    }

    /// Refills the worker's queue once it is half empty. While there are suspects, it sends one job at a time.
    fn send_jobs(&mut self, source: &mut dyn JobSource) {
        let is_suspect_running = self.in_flight.values().next().is_some_and(|open| open.deaths > 0);
        let limit = if is_suspect_running || !self.suspects.is_empty() {
            1
        } else {
            self.max_in_flight
        };
        if self.in_flight.len() > limit / 2 {
            return;
        }
        let Some(mut process) = self.process.take() else { return };
        while self.in_flight.len() < limit {
            let Some(open) = self.next_job(source) else { break };
            let case = open.job.case(self.plan);
            self.requests_sent += 1;
            process.send(&Request {
                number: self.requests_sent,
                form: case.target.form.expect("the source skips unknown routines"),
                record: case.packed,
                instructions: Cow::Borrowed(&open.job.instructions),
            });
            self.in_flight.insert(self.requests_sent, open);
        }
        process.flush();
        self.process = Some(process);
    }

    /// Handles one reply or the worker's death, or returns after `POLL_INTERVAL` if neither comes.
    fn wait_for_reply(&mut self, source: &mut dyn JobSource) -> Result<(), Halt> {
        let Some(process) = &mut self.process else {
            return Ok(());
        };
        let reply = match process.replies.try_recv() {
            Ok(reply) => Ok(reply),
            Err(TryRecvError::Disconnected) => Err(RecvTimeoutError::Disconnected),
            Err(TryRecvError::Empty) => {
                source.idle(self.in_flight.values().next().map(|open| open.job.id.index));
                process.replies.recv_timeout(POLL_INTERVAL)
            }
        };
        match reply {
            Ok(reply) => self.receive(reply, source),
            Err(RecvTimeoutError::Timeout) if !process.has_exited() => {}
            Err(_) => self.handle_death(source)?,
        }
        Ok(())
    }

    fn receive(&mut self, reply: Reply, source: &mut dyn JobSource) {
        match reply {
            Reply::Done(done) => self.receive_answer(*done, source),
            Reply::LateWrite(report) => self.history().late_writes.push(report),
            Reply::Ready { .. } | Reply::Unusable { .. } | Reply::Exiting => {}
        }
    }

    fn receive_answer(&mut self, done: Done, source: &mut dyn JobSource) {
        let Done {
            request,
            turn,
            mut answer,
            sharing,
        } = done;
        if let Ok(verdict) = &mut answer
            && let Outcome::Failed(failure) = &mut verdict.outcome
            && !sharing.neighbours.is_empty()
            && verdict.findings.is_empty()
        {
            if failure.cause == Cause::DeviceLost {
                self.shared_loss.get_or_insert_with(|| verdict.clone());
                if let Some(process) = self.process.take() {
                    self.stop_worker(process, source);
                }
                return;
            }
            if failure.phase == Phase::Library {
                failure.neighbours = self.names_of(sharing.neighbours);
            }
        }
        if damages_worker(&answer) && self.in_flight.get(&request).is_some_and(|open| open.deaths > 0) {
            // This suspect is the culprit, so no other is.
            self.deferred = None;
        }
        let is_last_suspect =
            self.suspects.is_empty() && self.in_flight.get(&request).is_some_and(|open| open.deaths > 0);
        if is_last_suspect {
            // No suspect has killed a worker again, so the deferred report stands.
            let has_no_failure = answer.as_ref().is_ok_and(|verdict| verdict.failure().is_none());
            match self.deferred.take() {
                Some(DeathReport::FailedCase { verdict, .. }) if has_no_failure => answer = Ok(*verdict),
                Some(DeathReport::LibraryFault(message)) => source.library_fault(message),
                Some(DeathReport::FailedCase { .. }) | None => {}
            }
        }
        self.record_use(request, turn, sharing.slot);
        self.conclude(request, turn, answer, source);
    }

    /// Returns the names of the cases of the latest worker's `requests`, in the order in which they were sent.
    fn names_of(&self, requests: impl IntoIterator<Item = u64>) -> Vec<String> {
        let uses = self.histories.last().map_or(&[][..], |history| &history.uses);
        let case_of = |request| match self.in_flight.get(&request) {
            Some(open) => Some(open.job.id.index),
            None => Some(uses.iter().rfind(|used| used.request == request)?.case),
        };
        let cases = BTreeSet::from_iter(requests).into_iter().filter_map(case_of);
        cases.map(|case| self.plan.case(case).name()).collect()
    }

    /// Gives a job its answer, and ends the worker if that answer says that it cannot be trusted.
    fn conclude(&mut self, request: u64, turn: u64, answer: Answer, source: &mut dyn JobSource) {
        let Some(OpenJob { job, .. }) = self.in_flight.remove(&request) else {
            return;
        };
        let is_fatal = ends_worker(&answer);
        self.launcher.count_result();
        if lacks_device_memory(&answer) && !self.environment.is_fresh {
            // A library keeps its largest workspace, and may leak, so another process may have room.
            let name = job.case(self.plan).name();
            source.note(format!(
                "the device had no memory left for {name}; it is tried again in a new worker"
            ));
            self.postponed.push(self.environment.fresh(), job);
        } else {
            let turn = Turn {
                worker: self.histories.len() - 1,
                number: turn,
            };
            source.finished(job, turn, answer);
        }
        if is_fatal && let Some(process) = self.process.take() {
            self.stop_worker(process, source);
        }
    }

    /// Returns the history of the latest worker.
    fn history(&mut self) -> &mut WorkerHistory {
        self.histories.last_mut().expect("a worker has started")
    }

    /// Records the turn on the device of a job that is in flight, unless it had none.
    fn record_use(&mut self, request: u64, turn: u64, slot: Option<usize>) {
        if let Some(open) = self.in_flight.get(&request)
            && turn != 0
        {
            let case = open.job.id.index;
            self.history().uses.push(DeviceUse {
                turn,
                case,
                request,
                slot,
            });
        }
    }

    /// Kills a worker, and queues the jobs that it has not answered to run again.
    fn stop_worker(&mut self, mut process: Process, source: &mut dyn JobSource) {
        process.kill();
        self.receive_last_replies(&process, source);
        for Activity { request, turn, .. } in process.status.activities(self.threads) {
            self.record_use(request, turn, None);
        }
        if let Some(report) = self.shared_loss.take() {
            self.handle_shared_loss(&process, report, source);
        }
        for open in std::mem::take(&mut self.in_flight).into_values().rev() {
            self.retries.push_front(OpenJob::new(open.job));
        }
    }

    /// Receives the answers that a dead worker had already sent. Returns whether one of them explains its exit.
    fn receive_last_replies(&mut self, process: &Process, source: &mut dyn JobSource) -> bool {
        let mut had_fatal_answer = false;
        while let Ok(reply) = process.replies.recv_timeout(5 * POLL_INTERVAL) {
            had_fatal_answer |= matches!(&reply, Reply::Done(done) if ends_worker(&done.answer));
            self.receive(reply, source);
        }
        had_fatal_answer
    }
}
