//! Takes the device for a case, and runs its calls in each pointer mode, thread and stream that it asks for.

use std::time::Instant;

use super::bug_matcher::BugMatcher;
use super::call_log::CallLog;
use super::case_error::{CaseError, CaseResult};
use super::devices::Devices;
use super::execution::Execution;
use super::fault_injection::Drill;
use super::progress::{Progress, Stage};
use super::session::{self, Pass, Report, Session};
use super::settings::Instructions;
use crate::data::options::PointerMode;
use crate::data::random::Random;
use crate::device::gpu::Device;
use crate::reference::tolerance::{Adder, Arithmetic, Precision};
use crate::verdict::expectations::{Conventions, Profile};
use crate::verdict::judge::Damage;
use crate::verdict::rules::Case;
use crate::verdict::{Cause, NoValues};

const REPEATS: usize = 3;

/// The case that is being run.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub profile: &'a Profile,
    pub case: Case<'a>,
    pub bugs: &'a BugMatcher<'a>,
    pub instructions: &'a Instructions,
    pub seed: u64,
    pub is_traced: bool,
}

/// What the device showed of a case. It is kept here, so that no routine can lose it.
#[derive(Default)]
pub(super) struct Seen {
    pub damage: Damage,
    /// Of each session that made a call.
    pub calls: Vec<CallLog>,
    pub output: String,
    pub is_damaged_by_drill: bool,
    /// Out-parameters of getters that were held to their values.
    pub values_reported: u64,
    pub no_values: Option<NoValues>,
}

pub struct Runner<'a> {
    pub execution: Execution,
    pub(super) seen: Seen,
    devices: &'a Devices,
    subject: Subject<'a>,
    progress: &'a Progress<'a>,
}

impl<'a> Runner<'a> {
    pub(super) fn new(
        devices: &'a Devices,
        subject: Subject<'a>,
        execution: Execution,
        progress: &'a Progress<'a>,
    ) -> Self {
        Self {
            execution,
            seen: Seen::default(),
            devices,
            subject,
            progress,
        }
    }

    pub fn conventions(&self) -> Conventions {
        self.subject.profile.conventions
    }

    /// For a routine that adds up products of its inputs, which a device may give to its dot or matrix instructions.
    pub fn sum_of_products(&self, precision: Precision) -> Arithmetic {
        Arithmetic {
            precision,
            adder: Adder::of(&self.devices.architecture, precision.input),
        }
    }

    /// Runs `calls` on the device, and gives what each run of it returned. There is one run for each pointer
    /// mode that makes a difference, less those that a known bug ends. Keep CPU work out of `calls`: other cases wait meanwhile.
    pub fn run<R: Send>(&mut self, calls: impl Fn(&mut Session) -> CaseResult<R> + Sync) -> CaseResult<Vec<R>> {
        self.run_in(self.execution.modes(), calls)
    }

    /// As `run`, for a call sequence that is defined in these modes only.
    pub fn run_in<R: Send>(
        &mut self,
        modes: &[PointerMode],
        calls: impl Fn(&mut Session) -> CaseResult<R> + Sync,
    ) -> CaseResult<Vec<R>> {
        let (instructions, progress) = (self.subject.instructions, self.progress);
        if instructions.is_rerun && !instructions.is_dry {
            // A failure to write shows when the case concludes, if it lives that long.
            let _ = progress.dump.borrow().write();
        }
        progress.enter(Stage::Waiting);
        let setup_micros = progress.micros.borrow().setup;
        let Some(mut devices) = self.devices.take(setup_micros) else {
            // Another case panicked on the device. The worker is about to end, and this case will be run again.
            loop {
                std::thread::park();
            }
        };
        progress.enter(Stage::Library);
        let began = Instant::now();
        let results = self.run_passes(&mut devices, modes, &calls);
        self.devices.note_turn(began.elapsed());
        self.seen.output.push_str(&progress.monitor.take_output());
        progress.enter(Stage::Reference);
        match &results {
            // No other case may meet a device in this state, and be blamed for it.
            Err(stop) if stop.ends_worker() => std::mem::forget(devices),
            _ => drop(devices),
        }
        if results.is_ok() && instructions.drills.contains(&Drill::ReferenceCrash) {
            crate::os::divide_by_zero();
        }
        results
    }

    fn run_passes<R: Send>(
        &mut self,
        devices: &mut Vec<Device>,
        modes: &[PointerMode],
        calls: &(impl Fn(&mut Session) -> CaseResult<R> + Sync),
    ) -> CaseResult<Vec<R>> {
        let Subject {
            profile,
            case,
            bugs,
            instructions,
            seed,
            is_traced,
        } = self.subject;
        let mut pass = Pass {
            profile,
            case,
            bugs,
            instructions,
            execution: self.execution,
            mode: modes[0],
            has_next_mode: false,
            monitor: self.progress.monitor,
            is_traced,
            transcribed: 0,
            drills: &instructions.drills,
            wrong_read: 0,
            choice: Random::new(!seed).bits(),
        };
        if instructions.is_timed {
            return Ok(vec![
                self.absorb(session::run(&mut devices[0], &pass, calls), pass.mode)?,
            ]);
        }
        if pass.drills.contains(&Drill::WrongElement) {
            let rehearsal = session::run(&mut devices[0], &Pass { drills: &[], ..pass }, calls);
            pass.wrong_read = (pass.choice >> 32) as usize % rehearsal.1.reads.max(1);
            self.absorb(rehearsal, pass.mode)?;
        }
        while devices.len() < self.execution.concurrent {
            devices.push(devices[0].sibling()?);
        }

        let (mut results, mut bad_calls) = (Vec::new(), 0);
        for &mode in modes {
            let transcribed = self.progress.transcripts.borrow().len();
            let has_next_mode = modes.last() != Some(&mode);
            let runs = run_in_one_mode(
                devices,
                &Pass {
                    mode,
                    has_next_mode,
                    transcribed,
                    ..pass
                },
                calls,
            );
            let (digest, uses_mode) = (runs[0].1.digest, runs[0].1.uses_mode);
            for run in runs {
                let repeats = run.1.digest == digest;
                bad_calls += run.1.bad_calls;
                match self.absorb(run, mode) {
                    Ok(result) => results.push(result),
                    Err(CaseError::KnownBug) => continue,
                    // The same calls were made and will be checked in the other mode.
                    Err(CaseError::BeyondLimit(_)) if mode != modes[0] => {
                        self.progress
                            .note("the library takes this call only in host pointer mode");
                        return if results.is_empty() {
                            Err(CaseError::KnownBug)
                        } else {
                            Ok(results)
                        };
                    }
                    Err(stop) => return Err(stop),
                }
                if !repeats {
                    return Err(CaseError::library(
                        Cause::Mismatch,
                        "the same call gave different bits when repeated",
                    ));
                }
            }
            if !uses_mode {
                break;
            }
        }
        if results.is_empty() {
            return Err(CaseError::KnownBug);
        }
        if self.execution.tries_bad_arguments && bad_calls == 0 && !instructions.is_dry {
            return Err(CaseError::unrunnable(
                "this library documents a refusal of none of the bad arguments",
            ));
        }
        Ok(results)
    }

    fn absorb<R>(&mut self, (result, report): (CaseResult<R>, Report), mode: PointerMode) -> CaseResult<R> {
        let in_mode = match mode {
            PointerMode::Host => "",
            PointerMode::Device => " (device pointer mode)",
        };
        self.progress.micros.borrow_mut().library += report.library_time.as_micros() as u64;
        self.progress.speed.replace_with(|speed| speed.or(report.speed));
        self.seen.is_damaged_by_drill |= report.is_damaged_by_drill;
        self.seen.values_reported += report.values_reported;
        self.seen.no_values = report.no_values.or(self.seen.no_values);
        self.seen
            .calls
            .extend(Some(report.calls).filter(|calls| calls.last.is_some()));
        self.progress.transcripts.borrow_mut().extend(report.transcript);
        if report.is_looped {
            self.progress
                .note("the library lacks this batched form, so it ran as a loop of plain calls");
        }
        for (name, array) in report.inputs {
            self.progress
                .dump
                .borrow_mut()
                .keep_column(&format!("argument-{name}"), || array.values());
        }
        let Damage {
            stray_write,
            lost_device,
        } = report.damage;
        if let Some(message) = lost_device {
            return Err(CaseError::library(
                Cause::DeviceLost,
                self.seen.damage.lost_device.insert(message + in_mode).clone(),
            ));
        }
        match (stray_write, result) {
            // The worker is about to end, and the verdict must say so.
            (_, Err(stop)) if stop.ends_worker() => Err(stop.saying(in_mode)),
            (Some(mut failure), _) => {
                failure.message += in_mode;
                Err(CaseError::Fault(self.seen.damage.stray_write.insert(failure).clone()))
            }
            (None, result) => result.map_err(|stop| self.unless_known(stop.saying(in_mode), mode)),
        }
    }

    /// Turns a refusal that a known bug explains into a finding. A limit that foresees the refusal comes first.
    fn unless_known(&self, stop: CaseError, mode: PointerMode) -> CaseError {
        let CaseError::Refused(refusal) = &stop else {
            return stop;
        };
        let Some(bug) = refusal.bug.filter(|_| refusal.foreseen_by().is_none()) else {
            return stop;
        };
        self.subject.bugs.record_status(bug, mode, refusal.failure());
        CaseError::KnownBug
    }
}

fn run_in_one_mode<R: Send>(
    devices: &mut [Device],
    pass: &Pass,
    calls: &(impl Fn(&mut Session) -> CaseResult<R> + Sync),
) -> Vec<(CaseResult<R>, Report)> {
    let Execution {
        concurrent,
        must_repeat,
        ..
    } = pass.execution;
    if pass.instructions.program.is_some() {
        return vec![session::run(&mut devices[0], pass, calls)];
    }
    if concurrent == 1 {
        return (0..if must_repeat { REPEATS } else { 1 })
            .map(|_| session::run(&mut devices[0], pass, calls))
            .collect();
    }
    // A thread for each, and no pool: the point is that they are all in the library at once.
    std::thread::scope(|scope| {
        let threads = Vec::from_iter(
            devices[..concurrent]
                .iter_mut()
                .map(|device| scope.spawn(|| session::run(device, pass, calls))),
        );
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}
