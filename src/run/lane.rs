//! Keeps one device's worker fed, replaces it when it dies, and charges each death to the right case.

use std::borrow::Cow;
use std::collections::{BTreeMap, VecDeque};
use std::sync::mpsc::{RecvTimeoutError, TryRecvError};
use std::time::{Duration, Instant};

use super::Options;
use super::board::{Activity, Faulter};
use super::machine::{Choice, Machine};
use super::process::Process;
use super::protocol::{Reply, Request};
use crate::os::Death;
use crate::routines::harness::{Order, Settings, Stage};
use crate::select::plan::Plan;
use crate::verdict::{Cause, Failure, Outcome, Phase, Verdict};

const TICK: Duration = Duration::from_millis(20);
const LEAST_START_TIMEOUT: Duration = Duration::from_secs(120);
/// After a fault a driver may need a moment to reset the device.
const RESTART_PAUSES: [Duration; 3] =
    [Duration::from_millis(100), Duration::from_millis(400), Duration::from_millis(1500)];
/// Deaths in a row that no case can be charged with, before the machine is given up.
const MAX_BLAMELESS_DEATHS: u32 = 100;
/// Kills in a row while one case runs alone, before that case is taken to be the reason.
const KILLS_TO_BLAME: u32 = 4;
/// What ROCm's runtime prints before it aborts for a bad address, a hung or reset GPU, and an error on a queue.
const DEVICE_FAULTS: [&str; 3] = ["Memory access fault by GPU", "HW Exception by GPU", "aborting with error"];

#[derive(Clone, Debug)]
pub struct Job {
    /// Its place in the plan.
    pub case: usize,
    pub repeat: u32,
    pub order: Order,
}

/// When a case had the device: a lane's how-manieth worker, and that worker's how-manieth turn.
#[derive(Clone, Copy, Debug, Default)]
pub struct Turn {
    pub worker: usize,
    pub number: u64,
}

pub trait Client {
    fn next(&mut self) -> Option<Job>;
    /// An `Err` is a matrix file's fault.
    fn finished(&mut self, job: Job, turn: Turn, verdict: Result<Verdict, String>);
    /// Nothing is waiting to be reported. `running` is a case that is under way.
    fn idle(&mut self, _running: Option<usize>) {}
    fn note(&mut self, _text: String) {}
    fn must_stop(&mut self) -> bool;
}

/// Why a lane stopped with work left.
pub enum Halt {
    Asked,
    Unusable(String),
}

struct Attempt {
    job: Job,
    /// Time under way, less time spent waiting for other cases.
    elapsed: Duration,
    kills: u32,
}

pub struct Lane<'a> {
    plan: &'a Plan,
    timeout: Duration,
    choice: Choice,
    settings: Settings,
    device: usize,
    /// The most cases sent and not yet answered.
    window: usize,
    process: Option<Process>,
    tickets: u64,
    in_flight: BTreeMap<u64, Attempt>,
    /// To send again, before anything new.
    retries: VecDeque<Attempt>,
    /// Under way at a death that named no culprit. They run one at a time.
    suspects: VecDeque<Attempt>,
    /// The charge against the last suspect, which held the device, if none of them dies again.
    standing_charge: Option<Verdict>,
    blameless_deaths: u32,
    /// For each worker so far, the turn and case of all that reached its device.
    pub histories: Vec<Vec<(u64, u32)>>,
}

impl<'a> Lane<'a> {
    pub fn new(plan: &'a Plan, options: &Options, device: usize, window: usize) -> Self {
        Self {
            plan,
            timeout: options.timeout,
            choice: options.machine.clone(),
            settings: options.settings.clone(),
            device,
            window,
            process: None,
            tickets: 0,
            in_flight: BTreeMap::new(),
            retries: VecDeque::new(),
            suspects: VecDeque::new(),
            standing_charge: None,
            blameless_deaths: 0,
            histories: Vec::new(),
        }
    }

    /// Starts a worker, which first proves the device with a kernel if `probes`.
    pub fn start(&mut self, probes: bool, client: &mut dyn Client) -> Result<Machine, Halt> {
        let unusable = |error| Halt::Unusable(format!("a worker process cannot be started: {error}"));
        loop {
            let mut process = Process::spawn(&self.choice, self.device, probes, &self.settings, &self.plan.catalog)
                .map_err(unusable)?;
            let start = Instant::now();
            let reply = loop {
                match process.replies.recv_timeout(TICK) {
                    Err(RecvTimeoutError::Timeout) if client.must_stop() => return Err(Halt::Asked),
                    Err(RecvTimeoutError::Timeout) if start.elapsed() < self.timeout.max(LEAST_START_TIMEOUT) => {}
                    reply => break reply,
                }
            };
            match reply {
                Ok(Reply::Ready(machine, output)) => {
                    if self.histories.is_empty() && !output.is_empty() {
                        client.note(output);
                    }
                    (process.paths, self.choice.backend) = (None, Some(machine.backend));
                    self.process = Some(process);
                    self.histories.push(Vec::new());
                    return Ok(*machine);
                }
                Ok(Reply::Unusable(reason)) => return Err(Halt::Unusable(reason)),
                Err(RecvTimeoutError::Timeout) => {
                    return Err(Halt::Unusable("the GPU runtime hangs as it starts".into()));
                }
                _ => {
                    let death = process.death();
                    if !death.is_kill {
                        let output = process.unclaimed_output();
                        return Err(Halt::Unusable(
                            format!("the worker died of {} as it started\n{output}", death.name).trim_end().into(),
                        ));
                    }
                    self.count_blameless(&death)?;
                }
            }
        }
    }

    fn restart(&mut self, client: &mut dyn Client) -> Result<(), Halt> {
        let (is_replacement, mut pauses) = (!self.histories.is_empty(), RESTART_PAUSES.into_iter());
        loop {
            match (self.start(is_replacement, client), pauses.next()) {
                (Err(Halt::Unusable(_)), Some(pause)) if self.blameless_deaths < MAX_BLAMELESS_DEATHS => {
                    std::thread::sleep(pause)
                }
                (Err(Halt::Unusable(reason)), _) => {
                    return Err(Halt::Unusable(format!("the device did not come back: {reason}")));
                }
                (started, _) => return started.map(drop),
            }
        }
    }

    fn count_blameless(&mut self, death: &Death) -> Result<(), Halt> {
        self.blameless_deaths += 1;
        let reason =
            || Halt::Unusable(format!("{MAX_BLAMELESS_DEATHS} workers in a row died of {} with no result", death.name));
        if self.blameless_deaths < MAX_BLAMELESS_DEATHS { Ok(()) } else { Err(reason()) }
    }

    /// Runs the client's jobs until it has no more.
    pub fn run(&mut self, client: &mut dyn Client) -> Result<(), Halt> {
        let mut last_look = Instant::now();
        loop {
            if self.process.is_none() {
                // A worker is not worth starting for no case.
                self.retries.extend(client.next().map(Attempt::of));
                if self.retries.is_empty() && self.suspects.is_empty() {
                    return if client.must_stop() && self.standing_charge.is_some() {
                        Err(Halt::Asked)
                    } else {
                        Ok(())
                    };
                }
                if client.must_stop() {
                    return Err(Halt::Asked);
                }
                client.idle(None);
                self.restart(client)?;
                last_look = Instant::now();
            }
            self.feed(client);
            let Some(process) = self.process.as_mut().filter(|_| !self.in_flight.is_empty()) else { return Ok(()) };
            let reply = match process.replies.try_recv() {
                Err(TryRecvError::Empty) => {
                    client.idle(self.in_flight.values().next().map(|attempt| attempt.job.case));
                    process.replies.recv_timeout(TICK)
                }
                reply => reply.map_err(|_| RecvTimeoutError::Disconnected),
            };
            match reply {
                Ok(reply) => self.receive(reply, client),
                Err(RecvTimeoutError::Timeout) if !process.has_exited() => {}
                Err(_) => self.bury(None, client)?,
            }
            if client.must_stop() && !self.in_flight.is_empty() {
                return Err(Halt::Asked);
            }
            if last_look.elapsed() >= TICK
                && let Some(overdue) = self.find_overdue(std::mem::replace(&mut last_look, Instant::now()).elapsed())
            {
                self.bury(Some(overdue), client)?;
            }
        }
    }

    fn feed(&mut self, client: &mut dyn Client) {
        let is_isolating =
            !self.suspects.is_empty() || self.in_flight.values().next().is_some_and(|attempt| attempt.kills > 0);
        let window = if is_isolating { 1 } else { self.window };
        let Some(process) = self.process.as_mut().filter(|_| self.in_flight.len() <= window / 2) else { return };
        while self.in_flight.len() < window {
            let next = self
                .suspects
                .pop_front()
                .or_else(|| self.retries.pop_front())
                .or_else(|| client.next().map(Attempt::of));
            let Some(attempt) = next else { break };
            let case = self.plan.case(attempt.job.case);
            let form = case.target.form.unwrap_or_else(|| unreachable!("the client skips unknown routines"));
            self.tickets += 1;
            process.send(&Request(self.tickets, form, case.packed.into(), Cow::Borrowed(&attempt.job.order)));
            self.in_flight.insert(self.tickets, attempt);
        }
        process.flush();
    }

    fn receive(&mut self, reply: Reply, client: &mut dyn Client) {
        let Reply::Done(ticket, turn, verdict) = reply else { return };
        let is_last_suspect =
            self.suspects.is_empty() && self.in_flight.get(&ticket).is_some_and(|attempt| attempt.kills > 0);
        let charge = self
            .standing_charge
            .take_if(|_| is_last_suspect)
            .filter(|_| verdict.as_ref().is_ok_and(|v| v.failure().is_none()));
        self.conclude(ticket, turn, charge.map_or(verdict, Ok), client);
    }

    fn conclude(&mut self, ticket: u64, number: u64, verdict: Result<Verdict, String>, client: &mut dyn Client) {
        let Some(Attempt { job, .. }) = self.in_flight.remove(&ticket) else { return };
        let worker = self.histories.len() - 1;
        if number != 0 {
            self.histories[worker].push((number, job.case as u32));
        }
        let is_fatal =
            verdict.as_ref().is_ok_and(|verdict| verdict.failure().is_some_and(|failure| failure.cause.ends_worker()));
        self.blameless_deaths = 0;
        client.finished(job, Turn { worker, number }, verdict);
        if let Some(process) = self.process.take_if(|_| is_fatal) {
            self.retire(process, client);
        }
    }

    /// Ends a worker whose culprit is known. Whatever else it had under way is run again.
    fn retire(&mut self, mut process: Process, client: &mut dyn Client) {
        process.kill();
        self.drain(&process, client);
        let worker = self.histories.len() - 1;
        for Activity { ticket, turn, .. } in
            process.board.activities(self.settings.threads).filter(|activity| activity.turn != 0)
        {
            self.histories[worker].extend(self.in_flight.get(&ticket).map(|attempt| (turn, attempt.job.case as u32)));
        }
        for (_, attempt) in std::mem::take(&mut self.in_flight).into_iter().rev() {
            self.retries.push_front(Attempt::of(attempt.job));
        }
    }

    /// Takes the verdicts that a dead worker had already sent.
    fn drain(&mut self, process: &Process, client: &mut dyn Client) {
        while let Ok(reply) = process.replies.recv_timeout(5 * TICK) {
            self.receive(reply, client);
        }
    }

    fn find_overdue(&mut self, since_last_look: Duration) -> Option<Activity> {
        let mut working =
            self.process.as_ref()?.board.activities(self.settings.threads).filter(|a| a.stage != Stage::Waiting);
        let activities: Vec<Activity> = working.by_ref().collect();
        if activities.is_empty() {
            // A worker that is stopped or stuck between cases must not hang the run either.
            let (&ticket, attempt) = self.in_flight.iter_mut().next()?;
            attempt.elapsed += since_last_look;
            return (attempt.elapsed > self.timeout).then_some(Activity {
                thread: 0,
                ticket,
                stage: Stage::Idle,
                turn: 0,
            });
        }
        activities.into_iter().find(|activity| {
            self.in_flight.get_mut(&activity.ticket).is_some_and(|attempt| {
                // Capped, so that a supervisor that was itself suspended does not time every case out.
                attempt.elapsed += since_last_look.min(10 * TICK);
                attempt.elapsed > self.timeout
            })
        })
    }

    /// Deals with a worker that has died, or that is killed here because `overdue` ran out of time.
    fn bury(&mut self, overdue: Option<Activity>, client: &mut dyn Client) -> Result<(), Halt> {
        let Some(mut process) = self.process.take() else { return Ok(()) };
        if overdue.is_some() {
            process.kill();
        }
        let death = process.death();
        self.drain(&process, client);
        let output = process.unclaimed_output();
        let is_unanswered = |activity: &Activity| self.in_flight.contains_key(&activity.ticket);
        let active: Vec<Activity> = process.board.activities(self.settings.threads).filter(is_unanswered).collect();
        let holder = active.iter().find(|activity| activity.stage == Stage::Library);
        let faulter = process.board.faulter(death.code);
        let is_kill = death.is_kill || faulter == Some(Faulter::Outsider);
        let charge = |activity: &Activity| {
            let mut failure = match overdue {
                Some(_) => {
                    Failure::new(Cause::Timeout, activity.stage.phase(), format!("no result after {:?}", self.timeout))
                }
                None => crash(&death, activity.stage.phase(), &output),
            };
            failure.call = process.board.slots[activity.thread].call().filter(|_| failure.phase == Phase::Library);
            Verdict { output: output.clone(), ..Outcome::Failed(failure).into() }
        };

        let culprit = match (&overdue, faulter, &active[..]) {
            (Some(overdue), ..) => Some(overdue),
            (_, _, [only]) if is_kill => {
                Some(only).filter(|only| self.in_flight[&only.ticket].kills + 1 >= KILLS_TO_BLAME)
            }
            _ if is_kill => None,
            (_, Some(Faulter::Thread(thread)), _) => active.iter().find(|activity| activity.thread == thread),
            (_, Some(Faulter::Foreign), _) if holder.is_some() => holder,
            (_, _, [only]) => Some(only),
            _ => None,
        };
        if let Some(culprit) = culprit {
            let verdict = charge(culprit);
            self.standing_charge = None;
            self.conclude(culprit.ticket, culprit.turn, Ok(verdict), client);
        } else {
            if let Some(holder) = holder.filter(|_| !is_kill) {
                self.standing_charge = Some(charge(holder));
            }
            client.note(format!(
                "a worker died of {}, and no one case is to blame; those under way are run again",
                death.name
            ));
            self.suspect(&active);
            self.count_blameless(&death)?;
        }
        self.retire(process, client);
        Ok(())
    }

    /// Sets the cases that were under way aside, with the device's holder last.
    fn suspect(&mut self, active: &[Activity]) {
        let mut active = active.to_vec();
        active.sort_by_key(|activity| activity.stage != Stage::Library);
        for attempt in active.iter().filter_map(|activity| self.in_flight.remove(&activity.ticket)) {
            self.suspects.push_front(Attempt { kills: attempt.kills + 1, ..Attempt::of(attempt.job) });
        }
    }

    /// Ends the worker, and gives back the jobs that have no verdict.
    pub fn close(&mut self, client: &mut dyn Client) -> Vec<Job> {
        match self.process.take() {
            Some(process) if self.in_flight.is_empty() => {
                client.idle(None);
                Some(process.finish())
                    .filter(|output| !output.is_empty())
                    .into_iter()
                    .for_each(|output| client.note(output));
            }
            Some(process) => self.retire(process, client),
            None => {}
        }
        self.suspects.drain(..).chain(self.retries.drain(..)).map(|attempt| attempt.job).collect()
    }
}

impl Attempt {
    fn of(job: Job) -> Self {
        Self { job, elapsed: Duration::ZERO, kills: 0 }
    }
}

fn crash(death: &Death, phase: Phase, output: &str) -> Box<Failure> {
    // What Rust's allocator and ROCm's runtime print before they abort.
    let (cause, how) = match () {
        () if output.contains("memory allocation of") => (Cause::OutOfMemory, "when an allocation was refused"),
        () if DEVICE_FAULTS.iter().any(|words| output.contains(words)) => {
            (Cause::DeviceLost, "after a fault on the GPU")
        }
        () if death.is_kill => {
            (Cause::Crash, "each time that it ran this case alone; the system may be short of memory")
        }
        () => (Cause::Crash, ["in our setup", "in the library", "in our reference"][phase as usize]),
    };
    let mut failure = Failure::new(cause, phase, format!("the worker died of {} {how}", death.name));
    failure.signal = Some(death.name.clone());
    failure
}
