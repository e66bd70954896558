//! Tracks the stage that an attempt is in, how long each stage takes, and the notes that it collects.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use crate::data::options::PointerMode;
use crate::device::buffers::LateWrite;
use crate::verdict::{Phase, Speed, Timings, Verdict};

/// The stage of its case that a thread is in.
#[derive(Clone, Copy, Debug, PartialEq, strum::FromRepr)]
#[repr(u8)]
pub enum Stage {
    Idle,
    /// Generating the inputs.
    Setup,
    /// Waiting for the device or for memory. This does not count towards the case's time limit.
    Waiting,
    /// Holding the device, or a slot of it.
    Library,
    /// Computing the reference and comparing.
    Reference,
}

impl Stage {
    /// Returns the phase that a failure in this stage is reported in.
    pub fn phase(self) -> Phase {
        match self {
            Self::Idle | Self::Setup | Self::Waiting => Phase::Setup,
            Self::Library => Phase::Library,
            Self::Reference => Phase::Reference,
        }
    }
}

/// Follows what a case is doing, so that a death of the process can be charged to it.
pub trait Monitor: Sync {
    /// Records that the case has entered `stage`.
    fn enter(&self, stage: Stage);
    /// Returns a number that tells the case from the others in its worker.
    fn case_number(&self) -> u64 {
        0
    }
    /// Records that the case, in a slot, is about to queue work on the device behind that of other cases.
    fn submitting(&self) {}
    /// Records that all of that work has finished.
    fn finished_waiting(&self) {}
    /// Records that the calls that follow belong to a new session.
    fn open_session(&self, mode: PointerMode);
    /// Records a call that is about to be made. `line` has the form `symbol(arguments)`, and ends with a line break.
    fn calling(&self, line: &str);
    /// Returns what the process has printed since the last time this was called.
    fn take_output(&self) -> String;
    /// Reports a stray store that an earlier case may have made, and that therefore cannot fail this one.
    fn report_late_write(&self, write: LateWrite);
}

/// The progress of one attempt. `Inputs`, `Runner` and `Checks` share it, all on one thread.
pub(super) struct Progress<'a> {
    monitor: &'a dyn Monitor,
    pub micros: RefCell<Timings>,
    /// The measured speed, if the attempt is timed.
    pub speed: RefCell<Option<Speed>>,
    /// The bytes that the case has reserved on the device.
    pub device_bytes: Cell<u64>,
    /// The part of the time on the device that was spent waiting for the library's lock.
    pub lock_wait: Cell<Duration>,
    notes: RefCell<Vec<&'static str>>,
    stage: Cell<Stage>,
    stage_start: Cell<Instant>,
}

impl<'a> Progress<'a> {
    pub fn start(monitor: &'a dyn Monitor) -> Self {
        monitor.enter(Stage::Setup);
        Self {
            monitor,
            micros: RefCell::default(),
            speed: RefCell::default(),
            device_bytes: Cell::new(0),
            lock_wait: Cell::default(),
            notes: RefCell::default(),
            stage: Cell::new(Stage::Setup),
            stage_start: Cell::new(Instant::now()),
        }
    }

    pub fn stage(&self) -> Stage {
        self.stage.get()
    }

    /// Adds the time since the last change to the stage that ends, and starts `stage`.
    pub fn enter(&self, stage: Stage) {
        let now = Instant::now();
        let mut micros = self.micros.borrow_mut();
        let spent = (now - self.stage_start.replace(now)).as_micros() as u64;
        match self.stage.replace(stage) {
            Stage::Setup => micros.setup += spent,
            Stage::Library => micros.transfer += spent,
            Stage::Reference => micros.reference += spent,
            Stage::Idle | Stage::Waiting => {}
        }
        self.monitor.enter(stage);
    }

    /// Does `work` in `stage`, and goes back to the stage before.
    pub fn during<R>(&self, stage: Stage, work: impl FnOnce() -> R) -> R {
        let before = self.stage();
        self.enter(stage);
        let result = work();
        self.enter(before);
        result
    }

    /// Adds a note to the verdict, unless it has that note already.
    pub fn note(&self, note: &'static str) {
        let mut notes = self.notes.borrow_mut();
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    /// Ends the attempt, and adds its times, notes and speed to `verdict`.
    pub fn finish(&self, verdict: &mut Verdict) {
        self.enter(Stage::Idle);
        verdict.micros = self.micros.take();
        // All time on the device was counted as transfers, including the library's calls and the waits for its lock.
        let other_micros = verdict.micros.library + self.lock_wait.get().as_micros() as u64;
        verdict.micros.transfer = verdict.micros.transfer.saturating_sub(other_micros);
        verdict.speed = self.speed.take();
        let mut notes: Vec<&str> = self.notes.take();
        if !verdict.note.is_empty() {
            notes.push(&verdict.note);
        }
        verdict.note = notes.join("; ");
    }
}
