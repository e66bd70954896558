//! Takes one case from its record to its verdict.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::attempt::Attempt;
use super::bug_matcher::BugMatcher;
use super::caller::{Caller, LibraryCaller};
use super::case_error::{BadMatrixFile, CaseError, CaseResult};
use super::checks::Checks;
use super::comparison::{Comparator, ReferenceComparator};
use super::declare::{DeclaredCase, declare, is_bad_arg};
use super::device_lock::DeviceLock;
use super::dry_run::DryRun;
use super::fault_injector::FaultInjector;
use super::inputs::Inputs;
use super::matrices::MatrixFiles;
use super::memory::MemoryBudget;
use super::observer::{Observer, ObserverFactory};
use super::parameters::make_small_and_valid;
use super::progress::{Monitor, Progress, Stage};
use super::routine::Form;
use super::runner::{DeviceRecord, Runner};
use super::settings::{Instructions, Settings};
use crate::api::blas::variables::rejects_abnormal_values;
use crate::data::random::Random;
use crate::device::buffers::LateWrite;
use crate::device::gpu::Device;
use crate::os::parallel::MAX_THREADS;
use crate::suite::library::Library;
use crate::suite::record::Record;
use crate::verdict::expectations::LibraryExpectations;
use crate::verdict::judge::{self, Checked, Ending, Observation};
use crate::verdict::{Cause, Failure, NoValues, Outcome, Verdict};

/// Runs cases on one device. The threads of a worker share it.
pub struct Harness {
    pub(super) settings: Settings,
    pub(super) library_expectations: LibraryExpectations,
    device: DeviceLock,
    files: MatrixFiles,
    memory: MemoryBudget,
    observer_factory: Option<Box<dyn ObserverFactory>>,
}

impl Harness {
    pub fn new(device: Device, library_expectations: LibraryExpectations, settings: Settings) -> Self {
        // The copies of other cases would disturb a timed call.
        let slots = if settings.bench {
            1
        } else {
            settings.slots.min(settings.threads)
        };
        Self {
            files: MatrixFiles::new(&settings),
            memory: MemoryBudget::new(&settings, &device),
            device: DeviceLock::new(device, slots),
            settings,
            library_expectations,
            observer_factory: None,
        }
    }

    /// Makes the harness ask `factory` for the observers of each attempt.
    pub fn with_observers(mut self, factory: impl ObserverFactory + 'static) -> Self {
        self.observer_factory = Some(Box::new(factory));
        self
    }

    /// Looks for stray stores that no case has been charged with. Call it once the last case has ended.
    pub fn find_late_writes(&self) -> Vec<LateWrite> {
        self.device.find_late_writes()
    }

    /// Runs one case and returns its verdict.
    ///
    /// A case that meets known bugs is run again with their workarounds. Under `--bench`, a case that passes with
    /// values compared is run again to be timed.
    pub fn run(
        &self,
        form: &Form,
        record: Record,
        instructions: &Instructions,
        monitor: &dyn Monitor,
    ) -> Result<Verdict, BadMatrixFile> {
        let verdict = self.confirmed_attempt(form, &record, instructions, monitor)?;
        if !verdict.findings.is_empty() {
            return self.retry_with_workarounds(verdict, form, &record, instructions, monitor);
        }
        let wants_timing = self.settings.bench && !instructions.is_dry && !is_bad_arg(&record);
        if wants_timing && verdict.outcome == Outcome::Passed && verdict.values > 0 {
            return self.add_timing(verdict, form, record, instructions, monitor);
        }
        Ok(verdict)
    }

    pub(super) fn has_given_matrix(&self) -> bool {
        !self.settings.given_matrices.is_empty()
    }

    /// Makes one attempt at a case, with the caller, comparator and observers that `instructions` ask for.
    pub(super) fn attempt(
        &self,
        form: &Form,
        mut record: Record,
        instructions: &Instructions,
        monitor: &dyn Monitor,
    ) -> Result<Verdict, BadMatrixFile> {
        let progress = Progress::start(monitor);
        MAX_THREADS.set(self.settings.threads.max(1));
        let seed = record.data_seed(self.settings.seed);
        if is_bad_arg(&record) {
            make_small_and_valid(&mut record);
        }
        let expectations = self.library_expectations.of(record.library());
        let case = form.case(&record, self.has_given_matrix());
        let declared = match declare(form, &record, self.has_given_matrix()) {
            Ok(declared) => declared,
            Err(reason) => return Ok(judge::decide(Ending::Unrunnable(reason).into(), expectations, &case)),
        };

        let bugs = BugMatcher::new(expectations, case);
        let observers = self.observers(instructions, seed);
        let (caller, comparator): (&dyn Caller, &dyn Comparator) = if instructions.is_dry {
            (&DryRun, &DryRun)
        } else {
            (
                &LibraryCaller { expectations },
                &ReferenceComparator {
                    tolerance: self.settings.tolerance,
                    bugs: &bugs,
                    observers: &observers,
                },
            )
        };
        let attempt = Attempt {
            case,
            expectations,
            bugs: &bugs,
            instructions,
            monitor,
            caller,
            comparator,
            observers: &observers,
            is_traced: self.settings.trace && !instructions.is_dry && !instructions.is_timed,
        };

        let mut verdict = self.run_routine(form, declared, seed, &attempt, &progress)?;
        progress.finish(&mut verdict);
        for observer in &observers {
            observer.finish(&mut verdict);
        }
        Ok(verdict)
    }

    fn observers<'a>(&'a self, instructions: &'a Instructions, seed: u64) -> Vec<Box<dyn Observer + 'a>> {
        let mut observers: Vec<Box<dyn Observer>> = Vec::new();
        if !instructions.faults.is_empty() {
            observers.push(Box::new(FaultInjector::new(instructions, seed)));
        }
        if let Some(factory) = &self.observer_factory {
            observers.extend(factory.observers(instructions));
        }
        observers
    }

    /// Runs the routine's body, and turns what it did into a verdict.
    fn run_routine(
        &self,
        form: &Form,
        declared: DeclaredCase,
        seed: u64,
        attempt: &Attempt,
        progress: &Progress,
    ) -> Result<Verdict, BadMatrixFile> {
        let DeclaredCase {
            test,
            execution,
            data_kind,
        } = declared;
        let mut inputs = Inputs {
            random: Random::new(seed),
            kind: data_kind,
            attempt,
            progress,
            files: &self.files,
            memory: self.memory.claim(&execution),
            forbids_abnormal_values: form.routine.library == Library::Blas && rejects_abnormal_values(),
            has_read_file: false,
            operand_count: 0,
        };
        let mut runner = Runner::new(&self.device, attempt, progress, execution);
        let upstream = form.routine.upstream_rule(data_kind);
        let mut checks = Checks::new(attempt, progress, upstream, self.settings.tolerance, data_kind);

        let result = catch_unwind(AssertUnwindSafe(|| test.run(&mut inputs, &mut runner, &mut checks)));
        let mut record = runner.record;
        let result = result.unwrap_or_else(|panic| {
            record.output.push_str(&attempt.monitor.take_output());
            Err(error_of_panic(&*panic, progress))
        });

        let values = checks.values_checked.map(|values| values + record.values_reported);
        let observation = Observation {
            ending: ending_of(result, &checks, values, &record)?,
            damage: std::mem::take(&mut record.damage),
            last_call: record.last_call(),
            bugs: attempt.bugs.take_evidence(),
        };
        let mut verdict = judge::decide(observation, attempt.expectations, &attempt.case);
        if let Outcome::Failed(failure) = &mut verdict.outcome {
            record.attach_calls(failure);
        }
        verdict.values = values.unwrap_or(0);
        verdict.error_ratio = checks.accuracy.error_ratio.min(f64::MAX);
        verdict.operand_bytes = record.operand_bytes;
        verdict.output = record.output;
        verdict.sharing = record.sharing;
        Ok(verdict)
    }
}

/// Returns how the routine ended. `values` is the number of values that it checked, or `None` if it made no check.
fn ending_of(
    result: CaseResult,
    checks: &Checks,
    values: Option<u64>,
    record: &DeviceRecord,
) -> Result<Ending, BadMatrixFile> {
    if let Err(error) = result {
        return error.into_ending();
    }
    if checks.is_out_of_range() {
        return CaseError::out_of_range().into_ending();
    }
    if record.is_leak_check_disturbed {
        return CaseError::unrunnable(
            "another process keeps changing the device's free memory, which would hide a leak",
        )
        .into_ending();
    }
    Ok(Ending::Completed(match values {
        Some(0) => Checked::StatusOnly(record.no_values.unwrap_or(NoValues::Empty)),
        Some(_) => Checked::Values,
        None => Checked::Nothing,
    }))
}

fn error_of_panic(panic: &(dyn Any + Send), progress: &Progress) -> CaseError {
    if progress.stage() == Stage::Library {
        // Only Rust panics, so the fault is in our code around the library's calls.
        progress.enter(Stage::Setup);
    }
    let text = match panic.downcast_ref::<String>() {
        Some(text) => text.as_str(),
        None => panic.downcast_ref::<&str>().copied().unwrap_or("?"),
    };
    Failure::new(Cause::Crash, progress.stage().phase(), format!("panic: {text}")).into()
}
