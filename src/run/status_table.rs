//! Memory that a worker shares with its supervisor, where each thread shows its case and what it is doing.
//!
//! Writing here costs no system call, and what is written outlives even a SIGKILL.

use std::fs::File;
use std::io;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use memmap2::MmapRaw;

use crate::data::options::PointerMode;
use crate::harness::Stage;
use crate::verdict::{CallPosition, Failure};

pub const MAX_THREADS: usize = 256;
/// Room for the last ten calls or so.
const CALL_WORDS: usize = 256;

/// Who took the fatal signal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FaultOrigin {
    /// The worker's thread of this number.
    CaseThread(usize),
    /// A thread that does pieces of work for the worker's thread of this number.
    PoolThread(usize),
    /// A thread that the GPU runtime or a library started.
    LibraryThread,
    /// The signal was sent by another process.
    AnotherProcess,
}

#[repr(C, align(128))]
pub struct ThreadStatus {
    request: AtomicU64,
    stage: AtomicU64,
    turn: AtomicU64,
    mode: AtomicU64,
    /// Of the current session: how many calls it has made, how many words their lines took, and the last of those.
    calls: AtomicU64,
    words_written: AtomicU64,
    lines: [AtomicU64; CALL_WORDS],
}

#[repr(C)]
pub struct Status {
    turns: AtomicU64,
    /// The turn of the case that was the last to take the device.
    last_turn: AtomicU64,
    /// From the top: the kind of origin and its thread, in 16 bits each, and the signal or exception code.
    fault: AtomicU64,
    /// Bytes of the log that already belong to some case.
    pub log_taken: AtomicU64,
    pub threads: [ThreadStatus; MAX_THREADS],
}

pub struct StatusTable(MmapRaw);

/// A thread's status at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Activity {
    pub thread: usize,
    pub request: u64,
    pub stage: Stage,
    pub turn: u64,
}

impl StatusTable {
    pub fn create(file: &File) -> io::Result<Self> {
        // Written out, so that a full disk is an error now and not a SIGBUS later.
        io::Write::write_all(&mut &*file, &vec![0; size_of::<Status>()])?;
        Self::open(file)
    }

    pub fn open(file: &File) -> io::Result<Self> {
        memmap2::MmapOptions::new()
            .len(size_of::<Status>())
            .map_raw(file)
            .map(Self)
    }
}

impl std::ops::Deref for StatusTable {
    type Target = Status;

    fn deref(&self) -> &Status {
        // SAFETY: the mapping is page-aligned and as long as a `Status`, which is all atomics and valid for any bits.
        unsafe { &*self.0.as_ptr().cast() }
    }
}

impl Status {
    pub fn enter(&self, thread: usize, stage: Stage) {
        let status = &self.threads[thread];
        if stage == Stage::Library {
            if status.turn() == 0 {
                status.turn.store(self.turns.fetch_add(1, Relaxed) + 1, Relaxed);
            }
            self.last_turn.store(status.turn(), Relaxed);
        }
        status.stage.store(stage as u64, Release);
    }

    pub fn last_turn(&self) -> u64 {
        self.last_turn.load(Relaxed)
    }

    /// An idle thread still shows its last case.
    pub fn activities(&self, threads: usize) -> impl Iterator<Item = Activity> {
        self.threads[..threads]
            .iter()
            .enumerate()
            .filter_map(|(thread, status)| {
                let stage = Stage::from_repr(status.stage.load(Acquire) as u8)?;
                Some(Activity {
                    thread,
                    request: status.request.load(Relaxed),
                    stage,
                    turn: status.turn(),
                })
            })
    }

    pub fn record_fault(&self, origin: FaultOrigin, code: u32) {
        let (kind, thread): (u64, usize) = match origin {
            FaultOrigin::CaseThread(thread) => (1, thread),
            FaultOrigin::PoolThread(thread) => (2, thread),
            FaultOrigin::LibraryThread => (3, 0),
            FaultOrigin::AnotherProcess => (4, 0),
        };
        self.fault
            .store(kind << 48 | (thread as u64) << 32 | u64::from(code), Release);
    }

    /// Who took the signal or exception `code`, if that was recorded.
    pub fn fault_origin(&self, code: u32) -> Option<FaultOrigin> {
        let fault = self.fault.load(Acquire);
        let thread = usize::from((fault >> 32) as u16);
        match fault >> 48 {
            _ if fault as u32 != code => None,
            1 => Some(FaultOrigin::CaseThread(thread)),
            2 => Some(FaultOrigin::PoolThread(thread)),
            3 => Some(FaultOrigin::LibraryThread),
            4 => Some(FaultOrigin::AnotherProcess),
            _ => None,
        }
    }
}

impl ThreadStatus {
    pub fn begin(&self, request: u64) {
        // In this order, so that a death in between never shows the new case with the old turn.
        self.turn.store(0, Relaxed);
        self.request.store(request, Release);
        self.open_session(PointerMode::Host);
    }

    pub fn turn(&self) -> u64 {
        self.turn.load(Relaxed)
    }

    pub fn open_session(&self, mode: PointerMode) {
        self.mode.store(mode as u64, Relaxed);
        self.calls.store(0, Relaxed);
        self.words_written.store(0, Relaxed);
    }

    /// `line` ends with a line break.
    pub fn add_call(&self, line: &str) {
        let start = self.words_written.fetch_add(line.len().div_ceil(8) as u64, Relaxed) as usize;
        let ((whole_words, rest), mut last) = (line.as_bytes().as_chunks(), [0; 8]);
        last[..rest.len()].copy_from_slice(rest);
        for (place, word) in (start..).zip(whole_words.iter().chain((!rest.is_empty()).then_some(&last))) {
            self.lines[place % CALL_WORDS].store(u64::from_ne_bytes(*word), Relaxed);
        }
        self.calls.fetch_add(1, Relaxed);
    }

    /// Gives `failure` the call that was in progress, or else the last, and those before it.
    pub fn show_calls_in(&self, failure: &mut Failure) {
        let end = self.words_written.load(Relaxed) as usize;
        let words = (end.saturating_sub(CALL_WORDS)..end).map(|place| self.lines[place % CALL_WORDS].load(Relaxed));
        let bytes = Vec::from_iter(words.flat_map(u64::to_ne_bytes).filter(|&byte| byte != 0));
        let text = String::from_utf8_lossy(&bytes);
        let mode = PointerMode::from_repr(self.mode.load(Relaxed) as u8).unwrap_or(PointerMode::Host);
        // Once the words have gone round, the first line has lost its start.
        let lines = text.lines().skip(usize::from(end > CALL_WORDS));
        failure.set_calls(
            lines,
            CallPosition {
                mode,
                number: self.calls.load(Relaxed) as usize,
            },
        );
        failure.call = failure
            .calls
            .last()
            .and_then(|line| Some(line.split_once('(')?.0.into()));
    }
}
