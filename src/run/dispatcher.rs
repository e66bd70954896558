//! Keeps one device's worker supplied with jobs, and sees that each gets one answer although workers die.

use std::borrow::Cow;
use std::collections::{BTreeMap, VecDeque};
use std::sync::mpsc::{RecvTimeoutError, TryRecvError};
use std::time::{Duration, Instant};

use super::Options;
use super::blame::{self, Blame, Culprit, Evidence};
use super::job::{Answer, DeviceUse, Halt, Job, JobSource, Turn, WorkerHistory, ends_worker};
use super::launcher::{Launcher, Started};
use super::log::take_frames;
use super::machine::{Machine, Probing};
use super::process::{POLL_INTERVAL, Process};
use super::protocol::{Done, Reply, Request};
use super::status_table::Activity;
use crate::cases::plan::Plan;
use crate::harness::Stage;
use crate::harness::parameters::make_small_and_valid;
use crate::os::Death;
use crate::routines::split_bad_arg;
use crate::suite::field::Field;
use crate::verdict::expectations::Profiles;
use crate::verdict::judge::{self, BugEvidence, Ending, Observation};
use crate::verdict::rules::Rules;
use crate::verdict::{Cause, Failure, Phase, Timings, Verdict};

struct Attempt {
    job: Job,
    /// Time under way, less time spent waiting for other cases.
    elapsed: Duration,
    /// The deaths in a row that it was under way at, none of which had a certain culprit.
    deaths: u32,
}

impl Attempt {
    fn of(job: Job) -> Self {
        Self {
            job,
            elapsed: Duration::ZERO,
            deaths: 0,
        }
    }
}

/// What is reported of a death whose culprit is known.
enum Finding {
    FailedCase { case: Activity, verdict: Box<Verdict> },
    LibraryFault(String),
}

pub struct Dispatcher<'a> {
    plan: &'a Plan,
    launcher: Launcher<'a>,
    timeout: Duration,
    threads: usize,
    /// The most cases sent and not yet answered.
    window: usize,
    process: Option<Process>,
    requests_sent: u64,
    /// By the number of the request.
    in_flight: BTreeMap<u64, Attempt>,
    /// To send again, before anything new.
    retries: VecDeque<Attempt>,
    /// Under way at a death with no certain culprit. They run one at a time.
    suspects: VecDeque<Attempt>,
    /// To report if no suspect dies again. A failed case is the last of the suspects.
    deferred: Option<Finding>,
    rules: &'static Rules,
    runner: String,
    /// Of the libraries that the worker loaded.
    profiles: Option<Profiles>,
    /// One for each worker so far.
    pub histories: Vec<WorkerHistory>,
}

impl<'a> Dispatcher<'a> {
    pub fn new(plan: &'a Plan, options: &Options, device: usize, window: usize) -> Self {
        Self {
            plan,
            launcher: Launcher::new(&plan.catalog, options, device),
            timeout: options.timeout,
            threads: options.settings.threads,
            window,
            process: None,
            requests_sent: 0,
            in_flight: BTreeMap::new(),
            retries: VecDeque::new(),
            suspects: VecDeque::new(),
            deferred: None,
            rules: options.rules,
            runner: options.settings.runner.clone(),
            profiles: None,
            histories: Vec::new(),
        }
    }

    /// Starts the first worker now, and not when there is a job for it.
    pub fn start(&mut self, probing: Probing, source: &mut dyn JobSource) -> Result<Machine, Halt> {
        self.launcher.start(probing, source).map(|started| self.adopt(started))
    }

    fn adopt(&mut self, Started { process, machine }: Started) -> Machine {
        self.process = Some(process);
        self.profiles = Some(machine.profiles(self.rules, &self.runner));
        self.histories.push(WorkerHistory::default());
        machine
    }

    /// Runs the source's jobs until it has no more.
    pub fn run(&mut self, source: &mut dyn JobSource) -> Result<(), Halt> {
        let mut last_look = Instant::now();
        loop {
            if self.process.is_none() {
                // A worker is not worth starting for no case.
                self.retries.extend(source.next().map(Attempt::of));
                if self.retries.is_empty() && self.suspects.is_empty() {
                    return Ok(());
                }
                if source.must_stop() {
                    return Err(Halt::Asked);
                }
                source.idle(None);
                let started = self.launcher.restart(source)?;
                self.adopt(started);
                last_look = Instant::now();
            }
            self.send_jobs(source);
            let Some(process) = self.process.as_mut() else {
                return Ok(());
            };
            if self.in_flight.is_empty() {
                // Its shutdown has not begun, so a death up to here still counts.
                return if process.has_exited() {
                    self.handle_death(source)
                } else {
                    Ok(())
                };
            }
            let reply = match process.replies.try_recv() {
                Err(TryRecvError::Empty) => {
                    source.idle(self.in_flight.values().next().map(|attempt| attempt.job.id.index));
                    process.replies.recv_timeout(POLL_INTERVAL)
                }
                reply => reply.map_err(|_| RecvTimeoutError::Disconnected),
            };
            match reply {
                Ok(reply) => self.receive(reply, source),
                Err(RecvTimeoutError::Timeout) if !process.has_exited() => {}
                Err(_) => self.handle_death(source)?,
            }
            if source.must_stop() && !self.in_flight.is_empty() {
                return Err(Halt::Asked);
            }
            if last_look.elapsed() >= POLL_INTERVAL
                && let Some(overdue) = self.find_overdue(std::mem::replace(&mut last_look, Instant::now()).elapsed())
            {
                self.handle_timeout(overdue, source);
            }
        }
    }

    fn send_jobs(&mut self, source: &mut dyn JobSource) {
        let is_isolating =
            !self.suspects.is_empty() || self.in_flight.values().next().is_some_and(|attempt| attempt.deaths > 0);
        let window = if is_isolating { 1 } else { self.window };
        let Some(process) = self.process.as_mut().filter(|_| self.in_flight.len() <= window / 2) else {
            return;
        };
        while self.in_flight.len() < window {
            let next = self
                .suspects
                .pop_front()
                .or_else(|| self.retries.pop_front())
                .or_else(|| source.next().map(Attempt::of));
            let Some(attempt) = next else { break };
            let case = attempt.job.case(self.plan);
            let form = case
                .target
                .form
                .unwrap_or_else(|| unreachable!("the source skips unknown routines"));
            self.requests_sent += 1;
            let instructions = Cow::Borrowed(&attempt.job.instructions);
            process.send(&Request {
                number: self.requests_sent,
                form,
                record: case.packed,
                instructions,
            });
            self.in_flight.insert(self.requests_sent, attempt);
        }
        process.flush();
    }

    fn receive(&mut self, reply: Reply, source: &mut dyn JobSource) {
        let Done {
            request,
            turn,
            mut answer,
        } = match reply {
            Reply::Done(done) => *done,
            Reply::LateWrite(report) => {
                let worker = self.histories.len() - 1;
                self.histories[worker].late_writes.push(report);
                return;
            }
            Reply::Ready { .. } | Reply::Unusable { .. } => return,
        };
        let is_last_suspect =
            self.suspects.is_empty() && self.in_flight.get(&request).is_some_and(|attempt| attempt.deaths > 0);
        match self.deferred.take_if(|_| is_last_suspect) {
            Some(Finding::FailedCase { verdict, .. }) if answer.as_ref().is_ok_and(|own| own.failure().is_none()) => {
                answer = Ok(*verdict)
            }
            Some(Finding::LibraryFault(message)) => source.library_fault(message),
            Some(Finding::FailedCase { .. }) | None => {}
        }
        self.conclude(request, turn, answer, source);
    }

    fn conclude(&mut self, request: u64, turn: u64, answer: Answer, source: &mut dyn JobSource) {
        let Some(Attempt { job, .. }) = self.in_flight.remove(&request) else {
            return;
        };
        let worker = self.histories.len() - 1;
        if turn != 0 {
            self.histories[worker].uses.push(DeviceUse {
                turn,
                case: job.id.index,
            });
        }
        let is_fatal = ends_worker(&answer);
        self.launcher.count_result();
        source.finished(job, Turn { worker, number: turn }, answer);
        if let Some(process) = self.process.take_if(|_| is_fatal) {
            self.stop_worker(process, source);
        }
    }

    /// Ends a worker. Whatever it has not answered is run again.
    fn stop_worker(&mut self, mut process: Process, source: &mut dyn JobSource) {
        process.kill();
        self.receive_last_replies(&process, source);
        let worker = self.histories.len() - 1;
        for Activity { request, turn, .. } in process.status.activities(self.threads) {
            if let Some(attempt) = self.in_flight.get(&request).filter(|_| turn != 0) {
                self.histories[worker].uses.push(DeviceUse {
                    turn,
                    case: attempt.job.id.index,
                });
            }
        }
        for attempt in std::mem::take(&mut self.in_flight).into_values().rev() {
            self.retries.push_front(Attempt::of(attempt.job));
        }
    }

    /// Takes the answers that a dead worker had already sent.
    fn receive_last_replies(&mut self, process: &Process, source: &mut dyn JobSource) {
        while let Ok(reply) = process.replies.recv_timeout(5 * POLL_INTERVAL) {
            self.receive(reply, source);
        }
    }

    fn find_overdue(&mut self, since_last_look: Duration) -> Option<Activity> {
        let is_working = |activity: &Activity| !matches!(activity.stage, Stage::Idle | Stage::Waiting);
        let working: Vec<Activity> = self
            .process
            .as_ref()?
            .status
            .activities(self.threads)
            .filter(is_working)
            .collect();
        if working.is_empty() {
            // A worker that is stopped or stuck between cases must not hang the run either.
            let (&request, attempt) = self.in_flight.iter_mut().next()?;
            attempt.elapsed += since_last_look;
            let oldest = Activity {
                thread: 0,
                request,
                stage: Stage::Idle,
                turn: 0,
            };
            return (attempt.elapsed > self.timeout).then_some(oldest);
        }
        working.into_iter().find(|activity| {
            self.in_flight.get_mut(&activity.request).is_some_and(|attempt| {
                // Capped, so that a supervisor that was itself suspended does not time every case out.
                attempt.elapsed += since_last_look.min(10 * POLL_INTERVAL);
                attempt.elapsed > self.timeout
            })
        })
    }

    fn handle_timeout(&mut self, overdue: Activity, source: &mut dyn JobSource) {
        let Some(mut process) = self.process.take() else { return };
        process.kill();
        self.receive_last_replies(&process, source);
        let output = process.unclaimed_output();
        let failure = Failure::new(
            Cause::Timeout,
            overdue.stage.phase(),
            format!("no result after {:?}", self.timeout),
        );
        self.report(self.failed_case(&process, overdue, failure, &output), source);
        self.stop_worker(process, source);
    }

    fn handle_death(&mut self, source: &mut dyn JobSource) -> Result<(), Halt> {
        let Some(mut process) = self.process.take() else {
            return Ok(());
        };
        let death = process.death();
        self.receive_last_replies(&process, source);
        let output = process.unclaimed_output();
        let activities = process.status.activities(self.threads);
        let unanswered: Vec<Activity> = activities
            .filter(|case| self.in_flight.contains_key(&case.request))
            .collect();
        let blame = blame::blame(&Evidence {
            death: &death,
            origin: process.status.fault_origin(death.code),
            unanswered: &unanswered,
            last_turn: process.status.last_turn(),
            earlier_deaths: unanswered
                .iter()
                .map(|case| self.in_flight[&case.request].deaths)
                .max()
                .unwrap_or(0),
        });
        match blame {
            Blame::Certain(culprit) => self.report(self.finding(culprit, &process, &death, &output), source),
            Blame::Uncertain { otherwise } => {
                if let Some(culprit) = otherwise {
                    self.deferred = self.finding(culprit, &process, &death, &output);
                }
                source.note(format!(
                    "a worker died of {}, and no one case is to blame; those under way are run again",
                    death.name
                ));
                self.set_suspects_aside(unanswered, otherwise);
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

    fn finding(&self, culprit: Culprit, process: &Process, death: &Death, output: &str) -> Option<Finding> {
        match culprit {
            Culprit::Case(charge) => {
                self.failed_case(process, charge.case, blame::crash(death, charge, output), output)
            }
            Culprit::Library => {
                let mut uses = self.histories.last().into_iter().flat_map(|history| &history.uses);
                let last_use = uses.find(|used| used.turn == process.status.last_turn());
                let name = last_use.map(|used| self.plan.case(used.case).name());
                let mut output = output.to_owned();
                let frames = String::from_iter(take_frames(&mut output).iter().map(|frame| format!("\n  {frame}")));
                let message = format!("{}{frames}\n{output}", blame::library_fault(death, name.as_deref()));
                Some(Finding::LibraryFault(message.trim_end().into()))
            }
        }
    }

    fn failed_case(
        &self,
        process: &Process,
        activity: Activity,
        mut failure: Box<Failure>,
        output: &str,
    ) -> Option<Finding> {
        // Its answer may have arrived with the worker's last replies.
        let Attempt { job, elapsed, .. } = self.in_flight.get(&activity.request)?;
        let mut case = job.case(self.plan);
        if split_bad_arg(case.record.text(Field::Function)).1 {
            // Rules are matched with the parameters that the worker really used.
            make_small_and_valid(&mut case.record);
        }
        let profile = self.profiles.as_ref()?.of(case.target.library);
        let mut output = output.to_owned();
        failure.frames = take_frames(&mut output);
        if failure.phase == Phase::Library {
            process.status.threads[activity.thread].show_calls_in(&mut failure);
        }
        let micros = Timings::all_in(failure.phase, *elapsed);
        let case = case.for_rules();
        let is_risk_allowed = |bug: &_| job.instructions.risk.allows(bug);
        let bugs = BugEvidence::after_death(profile, &case, failure.call.as_deref(), is_risk_allowed);
        let verdict = judge::decide(
            Observation {
                bugs,
                ..Ending::Fault(failure).into()
            },
            profile,
            &case,
        );
        Some(Finding::FailedCase {
            case: activity,
            verdict: Box::new(Verdict {
                output,
                micros,
                ..verdict
            }),
        })
    }

    fn report(&mut self, finding: Option<Finding>, source: &mut dyn JobSource) {
        self.deferred = None;
        match finding {
            Some(Finding::FailedCase { case, verdict }) => self.conclude(case.request, case.turn, Ok(*verdict), source),
            Some(Finding::LibraryFault(message)) => source.library_fault(message),
            None => {}
        }
    }

    /// The case that is to blame if none dies again goes last, so that its verdict can wait for the others'.
    fn set_suspects_aside(&mut self, mut cases: Vec<Activity>, otherwise: Option<Culprit>) {
        let is_charged = |case: &Activity| matches!(otherwise, Some(Culprit::Case(charge)) if charge.case == *case);
        cases.sort_by_key(|case| !is_charged(case));
        for attempt in cases.iter().filter_map(|case| self.in_flight.remove(&case.request)) {
            self.suspects.push_front(Attempt {
                deaths: attempt.deaths + 1,
                ..Attempt::of(attempt.job)
            });
        }
    }

    /// Ends the worker, and gives back the jobs that have no answer.
    pub fn close(&mut self, source: &mut dyn JobSource) -> Vec<Job> {
        match self.process.take() {
            Some(mut process) if self.in_flight.is_empty() => {
                source.idle(None);
                let output = process.finish();
                self.receive_last_replies(&process, source);
                if !output.is_empty() {
                    source.note(output);
                }
            }
            Some(process) => self.stop_worker(process, source),
            None => {}
        }
        self.suspects
            .drain(..)
            .chain(self.retries.drain(..))
            .map(|attempt| attempt.job)
            .collect()
    }
}
