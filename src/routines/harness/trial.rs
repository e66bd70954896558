//! One attempt at one case, from its record to its verdict.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::drill::Drill;
use super::dump::Dump;
use super::matrices::MatrixCache;
use super::{Step, Stop};
use crate::data::random::{DataKind, Random};
use crate::data::scalar::{DataType, Value};
use crate::data::sparse::Summary;
use crate::device::function::Variant;
use crate::device::gpu::{Device, DeviceInfo};
use crate::profile::{Profile, Profiles};
use crate::reference::upstream::Rule;
use crate::routines::{Body, Form, split_bad_arg};
use crate::suite::field::Field;
use crate::suite::record::Record;
use crate::verdict::{Cause, Failure, Outcome, Phase, Speed, Timings, Tolerance, Verdict};

/// What a thread is doing for its case.
#[derive(Clone, Copy, Debug, PartialEq, strum::FromRepr)]
#[repr(u8)]
pub enum Stage {
    Idle,
    Setup,
    /// For the device or for memory, which is not held against the case's time limit.
    Waiting,
    Library,
    Reference,
}

impl Stage {
    pub fn phase(self) -> Phase {
        match self {
            Self::Idle | Self::Setup | Self::Waiting => Phase::Setup,
            Self::Library => Phase::Library,
            Self::Reference => Phase::Reference,
        }
    }
}

/// Told what a case is doing, so that a death of the process can be charged to it.
pub trait Monitor: Sync {
    fn enter(&self, stage: Stage);
    fn calling(&self, symbol: &str);
    /// What the process has printed since this was last asked.
    fn take_output(&self) -> String;
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Settings {
    pub seed: u64,
    pub tolerance: Tolerance,
    pub matrix_directories: Vec<PathBuf>,
    /// Replaces the matrix of every sparse case.
    pub matrix: Option<PathBuf>,
    /// Bytes of host memory for all cases in flight.
    pub memory: u64,
    pub threads: usize,
    pub bench: bool,
}

/// What the supervisor asks of one attempt, beside running it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Order {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub drills: Vec<Drill>,
    /// Where to write the case's data if it fails.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dump: Option<PathBuf>,
    /// The case is known to fail, perhaps by a crash, so its inputs are dumped before the call.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_rerun: bool,
    /// Make no library call, to learn whether our own code fails without one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_dry: bool,
    #[serde(skip)]
    pub is_timed: bool,
}

/// What the threads of a worker share.
pub struct Workshop {
    pub settings: Settings,
    pub info: DeviceInfo,
    profiles: Profiles,
    /// The device, then siblings of it for cases with several threads or streams.
    pub(super) devices: Mutex<Vec<Device>>,
    pub(super) matrices: MatrixCache,
    /// Shared by the cases that keep to their thread's share of memory, and held alone by one that needs more.
    memory: RwLock<()>,
}

impl Workshop {
    pub fn new(device: Device, profiles: Profiles, settings: Settings) -> Self {
        let (matrices, memory) = Default::default();
        Self { settings, info: device.info.clone(), profiles, devices: Mutex::new(vec![device]), matrices, memory }
    }

    /// An `Err` is a matrix file that cannot be used.
    pub fn attempt(&self, form: &Form, case: Record, order: &Order, monitor: &dyn Monitor) -> Result<Verdict, String> {
        let run = match form.routine.body {
            Body::Run(run) => run,
            Body::Skip(reason) => return Ok(Outcome::Skipped { reason: reason.into() }.into()),
        };
        let mut trial = Trial::new(self, form, case, order, monitor);
        let result = catch_unwind(AssertUnwindSafe(|| run(&mut trial).and_then(|()| trial.require_a_check())));
        let outcome = match result {
            Ok(Ok(())) => Outcome::Passed,
            Ok(Err(Stop::Skip(reason))) => Outcome::Skipped { reason },
            Ok(Err(Stop::Fail(failure))) => Outcome::Failed(failure),
            Ok(Err(Stop::BadInput(message))) => return Err(message),
            Err(panic) => {
                let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
                trial.output.push_str(&monitor.take_output());
                Outcome::Failed(Failure::new(
                    Cause::Crash,
                    trial.stage.phase(),
                    format!("panic: {}", text.unwrap_or("?")),
                ))
            }
        };
        Ok(trial.conclude(outcome))
    }
}

/// How much of the worker's memory a case may use.
enum Claim<'a> {
    Small,
    Share { _held: RwLockReadGuard<'a, ()> },
    All { _held: RwLockWriteGuard<'a, ()> },
}

pub struct Trial<'a> {
    pub case: Record<'a>,
    /// The symbol that typed functions resolve to. A routine whose letter is not its main type changes it.
    pub variant: Variant,
    pub random: Random,
    pub kind: DataKind,
    /// The rule by which upstream judges this routine's values.
    pub upstream: Rule,
    /// A bad-argument case: a small valid problem, with each call first tried with each bad argument.
    pub is_probing: bool,
    pub(super) routine: &'static str,
    pub(super) matrix: Option<Summary>,
    pub(super) workshop: &'a Workshop,
    pub(super) order: &'a Order,
    pub(super) monitor: &'a dyn Monitor,
    pub(super) dump: Dump,
    /// `None` until something has been checked.
    pub(super) values: Option<u64>,
    pub(super) error_ratio: f64,
    pub(super) micros: Timings,
    pub(super) output: String,
    pub(super) is_damaged: bool,
    pub(super) speed: Option<Speed>,
    pub(super) last_call: Option<&'static str>,
    notes: Vec<&'static str>,
    stage: Stage,
    since: Instant,
    reserved: (u64, u64),
    claim: Claim<'a>,
}

impl<'a> Trial<'a> {
    fn new(
        workshop: &'a Workshop,
        form: &Form,
        mut case: Record<'a>,
        order: &'a Order,
        monitor: &'a dyn Monitor,
    ) -> Self {
        monitor.enter(Stage::Setup);
        let (seed, is_probing) = (case.data_seed(workshop.settings.seed), split_bad_arg(case.text(Field::Function)).1);
        let dump = Dump::new(order, &case);
        if is_probing {
            super::case::make_small_and_valid(&mut case);
        }
        let kind = case.data_kind();
        Self {
            variant: super::case::variant(&case, form.batching),
            random: Random::new(seed),
            kind,
            upstream: super::case::upstream_rule(form.routine, kind),
            is_probing,
            case,
            routine: form.routine.name,
            matrix: None,
            workshop,
            order,
            monitor,
            dump,
            values: None,
            error_ratio: 0.0,
            micros: Timings::default(),
            output: String::new(),
            is_damaged: false,
            speed: None,
            last_call: None,
            notes: Vec::new(),
            stage: Stage::Setup,
            since: Instant::now(),
            reserved: (0, 0),
            claim: Claim::Small,
        }
    }

    /// The case's main element type.
    pub fn ty(&self) -> DataType {
        self.variant.ty
    }

    /// Whether what a BLAS call does not need may be null or NaN.
    pub fn spares_unneeded(&self) -> bool {
        self.profile().conventions.spares_unneeded
    }

    pub fn profile(&self) -> &'a Profile {
        self.workshop.profiles.of(self.case.library())
    }

    /// How many threads one large piece of CPU work may use.
    pub fn threads(&self) -> usize {
        self.workshop.settings.threads.max(1)
    }

    pub(super) fn enter(&mut self, stage: Stage) {
        let now = Instant::now();
        let micros = (now - self.since).as_micros() as u64;
        match self.stage {
            Stage::Setup => self.micros.setup += micros,
            Stage::Library => self.micros.transfer += micros,
            Stage::Reference => self.micros.reference += micros,
            Stage::Idle | Stage::Waiting => {}
        }
        (self.stage, self.since) = (stage, now);
        self.monitor.enter(stage);
    }

    /// For a reference that is needed before the library is called. After the call, everything is the reference.
    pub fn reference<R>(&mut self, compute: impl FnOnce() -> R) -> R {
        let before = self.stage;
        self.enter(Stage::Reference);
        let result = compute();
        self.enter(before);
        result
    }

    /// Records how the case departs from what its parameters say.
    pub fn note(&mut self, note: &'static str) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Claims memory for an array of `stored` elements of `ty`, of which `decoded` are in canonical form at
    /// once. Call it before allocating: a case that cannot fit is skipped.
    pub fn reserve(&mut self, ty: DataType, stored: usize, decoded: usize) -> Step {
        // An array is also staged, read back in two pointer modes, and on `host` held by the device and its kernel.
        const COPIES: u64 = 6;
        // A value, with its reference, magnitude, bound and the like.
        const BYTES_DECODED: u64 = 64;
        let bytes = (stored as u64).saturating_mul(ty.size() as u64);
        let on_host = bytes.saturating_mul(COPIES).saturating_add((decoded as u64).saturating_mul(BYTES_DECODED));
        self.reserved = (self.reserved.0.saturating_add(on_host), self.reserved.1.saturating_add(bytes));

        let Workshop { settings, info, memory, .. } = self.workshop;
        let for_small_cases = settings.memory / 8;
        if self.reserved.0 > settings.memory - for_small_cases {
            return Err(Stop::Skip("the host's memory cannot hold this case".into()));
        }
        if self.reserved.1 > info.free_memory {
            return Err(crate::device::gpu::DeviceError::TooLarge.into());
        }
        let [small, share] = [for_small_cases, settings.memory - for_small_cases]
            .map(|all| self.reserved.0 <= all / settings.threads as u64);
        if !matches!(
            (&self.claim, small, share),
            (_, true, _) | (Claim::Share { .. }, _, true) | (Claim::All { .. }, ..)
        ) {
            let before = self.stage;
            self.enter(Stage::Waiting);
            // A share must be given up before all can be had.
            self.claim = Claim::Small;
            self.claim = match share {
                true => Claim::Share { _held: memory.read().unwrap_or_else(PoisonError::into_inner) },
                false => Claim::All { _held: memory.write().unwrap_or_else(PoisonError::into_inner) },
            };
            self.enter(before);
        }
        Ok(())
    }

    /// Random values of the case's kind that `ty` holds exactly.
    pub fn values(&mut self, ty: DataType, count: usize) -> Step<Vec<Value>> {
        self.reserve(ty, count, count)?;
        Ok(self.random.values(ty, self.kind, count))
    }

    /// For a case whose whole point is a status or a pivot, which the session has checked.
    pub fn nothing_to_compare(&mut self) -> Step {
        self.values.get_or_insert(0);
        Ok(())
    }

    fn require_a_check(&self) -> Step {
        let unchecked = || Stop::Fail(Failure::new(Cause::Mismatch, Phase::Reference, "the routine compared nothing"));
        self.values.map(drop).ok_or_else(unchecked)
    }

    fn conclude(mut self, mut outcome: Outcome) -> Verdict {
        self.enter(Stage::Idle);
        if let Outcome::Failed(failure) = &mut outcome {
            if failure.phase == Phase::Library && failure.call.is_none() {
                failure.call = self.last_call.map(String::from);
            }
            if let Err(error) = self.dump.write() {
                failure.message += &format!("\nthe case could not be dumped: {error}");
            }
        }
        let Self { values, error_ratio, mut micros, notes, output, is_damaged: damaged, speed, matrix, .. } = self;
        micros.transfer = micros.transfer.saturating_sub(micros.library);
        let (values, error_ratio) = (values.unwrap_or(0), error_ratio.min(f64::MAX));
        Verdict {
            outcome,
            values,
            error_ratio,
            micros,
            note: notes.join("; "),
            output,
            damaged,
            speed,
            known_bug: None,
            matrix,
        }
    }
}
