//! What an attempt is doing, how long each stage took, and what it notes on the way.

use std::cell::{Cell, RefCell};
use std::time::Instant;

use super::dump::Dump;
use crate::data::options::PointerMode;
use crate::device::buffers::LateWrite;
use crate::reproduce::program::Transcript;
use crate::verdict::{Phase, Speed, Timings};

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
    /// The calls that follow are those of another session.
    fn open_session(&self, mode: PointerMode);
    /// `line` describes the call, and starts with its function's name.
    fn calling(&self, line: &str);
    /// What the process has printed since this was last asked.
    fn take_output(&self) -> String;
    /// Reports a stray store that may be the work of an earlier case, and so cannot fail this one.
    fn report_late_write(&self, write: LateWrite);
}

/// Shared by the three parts of an attempt, all on one thread.
pub(super) struct Progress<'a> {
    pub monitor: &'a dyn Monitor,
    pub dump: RefCell<Dump>,
    /// One for each session, where the case is being written as a program.
    pub transcripts: RefCell<Vec<Transcript>>,
    pub micros: RefCell<Timings>,
    pub speed: RefCell<Option<Speed>>,
    notes: RefCell<Vec<&'static str>>,
    stage: Cell<Stage>,
    since: Cell<Instant>,
}

impl<'a> Progress<'a> {
    pub fn start(monitor: &'a dyn Monitor) -> Self {
        monitor.enter(Stage::Setup);
        let (dump, transcripts, micros, speed, notes) = Default::default();
        Self {
            monitor,
            dump,
            transcripts,
            micros,
            speed,
            notes,
            stage: Cell::new(Stage::Setup),
            since: Cell::new(Instant::now()),
        }
    }

    pub fn stage(&self) -> Stage {
        self.stage.get()
    }

    pub fn enter(&self, stage: Stage) {
        let (now, mut micros) = (Instant::now(), self.micros.borrow_mut());
        let spent = (now - self.since.replace(now)).as_micros() as u64;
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

    pub fn note(&self, note: &'static str) {
        let mut notes = self.notes.borrow_mut();
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    pub fn notes(&self) -> Vec<&'static str> {
        self.notes.borrow().clone()
    }
}
