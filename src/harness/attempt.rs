//! One attempt at one case, from its record to its verdict.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};

use super::Test;
use super::bug_matcher::BugMatcher;
use super::call_log::CallLog;
use super::case_error::{BadMatrixFile, CaseError};
use super::checks::Checks;
use super::devices::Devices;
use super::dump::Dump;
use super::execution::Execution;
use super::inputs::Inputs;
use super::matrices::MatrixFiles;
use super::memory::MemoryBudget;
use super::parameters::{self, Circumstances, Declaration, Fields, Outline};
use super::progress::{Monitor, Progress, Stage};
use super::routine::{Body, Form, split_bad_arg};
use super::runner::{Runner, Subject};
use super::settings::{Instructions, Settings};
use crate::data::random::{DataKind, Random};
use crate::device::buffers::LateWrite;
use crate::device::gpu::Device;
use crate::os::parallel::MAX_THREADS;
use crate::reproduce::program::{Order, Program};
use crate::suite::field::Field;
use crate::suite::record::Record;
use crate::verdict::expectations::Profiles;
use crate::verdict::judge::{self, Checked, Ending, KnownBugs, Observation};
use crate::verdict::rules::KnownBug;
use crate::verdict::{Cause, Failure, NoValues, Outcome, Phase, Verdict};

/// What the threads of a worker share.
pub struct Harness {
    settings: Settings,
    profiles: Profiles,
    devices: Devices,
    files: MatrixFiles,
    memory: MemoryBudget,
    /// Holds the earlier cases of a sequence until its last is written.
    program: Mutex<Program>,
}

/// A case with all of its fields read.
struct Declared {
    test: Box<dyn Test>,
    execution: Execution,
    kind: DataKind,
}

fn circumstances(form: &Form, record: &Record, has_given_matrix: bool) -> Circumstances {
    let is_bad_arg = split_bad_arg(record.text(Field::Function)).1;
    Circumstances {
        batching: form.batching,
        is_bad_arg,
        has_given_matrix,
    }
}

fn declare(form: &Form, fields: &mut Fields) -> Option<Declared> {
    match form.routine.body {
        Body::Run(declare) => Some(Declared {
            test: declare(fields),
            execution: Execution::declare(fields),
            kind: fields.data_kind(),
        }),
        Body::OutOfScope(reason) => {
            fields.require(false, reason);
            None
        }
    }
}

pub fn outline(form: &Form, record: &Record, has_given_matrix: bool) -> Outline {
    let mut fields = Fields::new(record, circumstances(form, record, has_given_matrix));
    declare(form, &mut fields);
    fields.outline()
}

/// The fields that a case depends on. Its routine reads no other.
pub fn declarations(form: &Form, record: &Record, has_given_matrix: bool) -> Vec<Declaration> {
    outline(form, record, has_given_matrix).declared
}

impl Harness {
    pub fn new(device: Device, profiles: Profiles, settings: Settings) -> Self {
        let (files, memory) = (
            MatrixFiles::new(&settings),
            MemoryBudget::new(&settings, device.info.free_memory),
        );
        let devices = Devices::new(device, settings.threads);
        Self {
            devices,
            settings,
            profiles,
            files,
            memory,
            program: Mutex::default(),
        }
    }

    /// Looks for a stray store that no case has been charged with. Call it once the last case has ended.
    pub fn find_late_write(&self) -> Option<LateWrite> {
        self.devices.find_late_write()
    }

    /// Under `--bench`, a case that passed with values compared is then run again to be timed.
    pub fn run(
        &self,
        form: &Form,
        record: Record,
        instructions: &Instructions,
        monitor: &dyn Monitor,
    ) -> Result<Verdict, BadMatrixFile> {
        let checked = self.attempt(form, record.clone(), instructions, monitor)?;
        if !checked.findings.is_empty() {
            return self.with_alternatives(checked, form, &record, instructions, monitor);
        }
        let is_timed = self.settings.bench && !instructions.is_dry && !split_bad_arg(record.text(Field::Function)).1;
        if !is_timed || checked.outcome != Outcome::Passed || checked.values == 0 {
            return Ok(checked);
        }
        let (given_matrix, risk) = (instructions.given_matrix, instructions.risk.clone());
        let timing = Instructions {
            is_timed: true,
            given_matrix,
            risk,
            ..Instructions::default()
        };
        let timed = self.attempt(form, record, &timing, monitor)?;
        Ok(match timed.failure() {
            Some(failure) if failure.cause.ends_worker() => timed,
            // A call may keep state in an object of the library's, and then nothing promises that it can be repeated.
            Some(failure) => Verdict {
                note: format!("not timed: repeating the call gave a {}", failure.cause),
                ..checked
            },
            None => Verdict {
                speed: timed.speed,
                ..checked
            },
        })
    }

    /// Runs a case that met known bugs again with their workarounds, so that what a bug hides is checked another way.
    fn with_alternatives(
        &self,
        mut verdict: Verdict,
        form: &Form,
        record: &Record,
        instructions: &Instructions,
        monitor: &dyn Monitor,
    ) -> Result<Verdict, BadMatrixFile> {
        if verdict.failure().is_some_and(|failure| failure.cause.ends_worker()) {
            return Ok(verdict);
        }
        let profile = self.profiles.of(record.library());
        let bugs: Vec<&KnownBug> = verdict.bugs().filter_map(|id| profile.bug(id)).collect();
        let declared = declarations(form, record, !self.settings.given_matrices.is_empty());
        let mut changed = record.clone();
        let mut changes = Vec::new();
        for &(field, value) in bugs.iter().flat_map(|bug| &bug.alternative) {
            let before = changed.int(field);
            if declared.iter().any(|declaration| declaration.field == field) {
                changed.set_float(field, value);
            }
            if changed.int(field) != before {
                changes.push(format!("{field}: {}", changed.value(field)));
            }
        }
        if changes.is_empty() {
            return Ok(verdict);
        }
        let mut other = self.attempt(form, changed, instructions, monitor)?;
        other.micros.add(&verdict.micros);
        if let (Outcome::Failed(failure), []) = (&mut other.outcome, &other.findings[..]) {
            let (changes, bug) = (changes.join(", "), &bugs[0].id);
            failure.message +=
                &format!("\nthis is with {changes}, the workaround for the known bug {bug} that the case meets");
            return Ok(other);
        }
        // The alternative may meet a bug of its own, which then needs its witness too.
        for finding in other.findings {
            if !verdict.bugs().any(|id| *id == finding.known_bug) {
                verdict.other_known_bugs.push(finding.known_bug.clone());
            }
            verdict.findings.push(finding);
        }
        Ok(Verdict {
            values: verdict.values + other.values,
            micros: other.micros,
            ..verdict
        })
    }

    fn attempt(
        &self,
        form: &Form,
        mut record: Record,
        instructions: &Instructions,
        monitor: &dyn Monitor,
    ) -> Result<Verdict, BadMatrixFile> {
        let progress = Progress::start(monitor);
        MAX_THREADS.set(self.settings.threads.max(1));
        progress.dump.replace(Dump::new(instructions.dump.as_deref()));
        let has_given_matrix = !self.settings.given_matrices.is_empty();
        let (seed, circumstances) = (
            record.data_seed(self.settings.seed),
            circumstances(form, &record, has_given_matrix),
        );
        if circumstances.is_bad_arg {
            parameters::make_small_and_valid(&mut record);
        }
        let profile = self.profiles.of(record.library());
        let case = form.case(&record, has_given_matrix);
        let bugs = BugMatcher::new(profile, case);
        let decide = |observed| judge::decide(observed, profile, &case);

        let mut fields = Fields::new(&record, circumstances);
        let Declared { test, execution, kind } = match (declare(form, &mut fields), fields.obstacle()) {
            (Some(declared), None) => declared,
            (_, obstacle) => return Ok(decide(Ending::Unrunnable(obstacle.unwrap_or_default()).into())),
        };
        let mut inputs = Inputs {
            random: Random::new(seed),
            kind,
            threads: self.settings.threads.max(1),
            files: &self.files,
            memory: self.memory.claim(execution.concurrent),
            progress: &progress,
            bugs: &bugs,
            has_read_file: false,
            operands: 0,
            instructions,
        };
        let is_traced = self.settings.trace && !instructions.is_dry && !instructions.is_timed;
        let mut runner = Runner::new(
            &self.devices,
            Subject {
                profile,
                case,
                bugs: &bugs,
                instructions,
                seed,
                is_traced,
            },
            execution,
            &progress,
        );
        let mut checks = Checks::new(
            form.routine.upstream_rule(kind),
            self.settings.tolerance,
            instructions,
            &progress,
            &bugs,
        );

        let result = catch_unwind(AssertUnwindSafe(|| test.run(&mut inputs, &mut runner, &mut checks)));
        let mut seen = runner.seen;
        checks.values = checks.values.map(|values| values + seen.values_reported);
        let ending = match result {
            Ok(Ok(())) if checks.is_out_of_range => CaseError::out_of_range().ending()?,
            Ok(Ok(())) => Ending::Completed(match checks.values {
                Some(0) => Checked::StatusOnly(seen.no_values.unwrap_or(NoValues::Empty)),
                Some(_) => Checked::Values,
                None => Checked::Nothing,
            }),
            Ok(Err(stop)) => stop.ending()?,
            Err(panic) => {
                seen.output.push_str(&monitor.take_output());
                if progress.stage() == Stage::Library {
                    // Only Rust panics, so the fault is in our code around the library's calls.
                    progress.enter(Stage::Setup);
                }
                panicked(&*panic, progress.stage().phase()).ending()?
            }
        };
        let last_call = seen.calls.last().and_then(|calls| calls.last).map(|call| call.symbol);
        let mut verdict = decide(Observation {
            ending,
            damage: seen.damage,
            last_call,
            bugs: bugs.take_evidence(),
        });
        if let Outcome::Failed(failure) = &mut verdict.outcome {
            show_calls(&seen.calls, failure);
        }
        if let (Some(order), Outcome::Passed) = (&instructions.program, &verdict.outcome) {
            return Ok(self.write_program(order, &progress));
        }
        verdict.values = checks.values.unwrap_or(0);
        verdict.error_ratio = checks.error_ratio.min(f64::MAX);
        verdict.output = seen.output;
        verdict.damaged = seen.is_damaged_by_drill;
        Ok(conclude(verdict, instructions, &progress))
    }

    /// A pass whose note says what the program leaves unchecked, or else why there is none.
    fn write_program(&self, order: &Order, progress: &Progress) -> Verdict {
        let mut program = self.program.lock().unwrap_or_else(PoisonError::into_inner);
        match program.add(progress.transcripts.take(), order) {
            Ok(note) => Verdict {
                note,
                ..Outcome::Passed.into()
            },
            Err(error) => Outcome::NotRun {
                reason: error.to_string(),
            }
            .into(),
        }
    }
}

/// A wrong value or a written gap is found only once every pointer mode has run, so its calls need not be the last.
fn show_calls(sessions: &[CallLog], failure: &mut Failure) {
    let mode = failure.mismatch.as_ref().and_then(|mismatch| mismatch.mode);
    let mode = mode.or(failure.call_position.map(|position| position.mode));
    let session = sessions.iter().rfind(|calls| mode.is_none() || calls.mode == mode);
    session
        .filter(|_| failure.phase == Phase::Library)
        .into_iter()
        .for_each(|calls| calls.show_in(failure));
}

fn panicked(panic: &(dyn Any + Send), phase: Phase) -> CaseError {
    let text = panic
        .downcast_ref::<String>()
        .map(String::as_str)
        .or(panic.downcast_ref::<&str>().copied());
    CaseError::Fault(Failure::new(
        Cause::Crash,
        phase,
        format!("panic: {}", text.unwrap_or("?")),
    ))
}

/// Adds the times and the notes, and dumps a failed case.
fn conclude(mut verdict: Verdict, instructions: &Instructions, progress: &Progress) -> Verdict {
    progress.enter(Stage::Idle);
    let unwritten = || {
        progress
            .dump
            .borrow()
            .write()
            .err()
            .map(|error| format!("the case could not be dumped: {error}"))
    };
    let may_be_excused = instructions.known_bugs == KnownBugs::Skip && !verdict.findings.is_empty();
    match &mut verdict.outcome {
        Outcome::Failed(_) if may_be_excused => {}
        Outcome::Failed(failure) => failure.message.extend(unwritten().map(|why| format!("\n{why}"))),
        Outcome::Passed if instructions.dumps_pass => verdict.note.extend(unwritten()),
        Outcome::Passed | Outcome::Skipped { .. } | Outcome::NotRun { .. } => {}
    }
    let mut micros = progress.micros.take();
    micros.transfer = micros.transfer.saturating_sub(micros.library);
    let notes = progress
        .notes()
        .into_iter()
        .chain(Some(verdict.note.as_str()).filter(|note| !note.is_empty()));
    Verdict {
        micros,
        note: Vec::from_iter(notes).join("; "),
        speed: progress.speed.take(),
        ..verdict
    }
}
