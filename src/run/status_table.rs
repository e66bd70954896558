//! Memory that a worker shares with its supervisor, where each thread shows its case and what it is doing.
//!
//! Writing here costs no system call, and what is written outlives even a SIGKILL.

use std::fs::File;
use std::io;
use std::num::NonZeroU64;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use memmap2::MmapRaw;

use crate::data::options::PointerMode;
use crate::harness::Stage;
use crate::verdict::{CallPosition, Failure};

/// The maximum number of case threads in a worker.
pub const MAX_THREADS: usize = 256;
/// The size of each thread's ring buffer of calls, in 8-byte words. It holds about ten calls.
const CALL_WORDS: usize = 256;

/// The source of a fatal signal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FaultOrigin {
    /// The case thread with this number.
    CaseThread(usize),
    /// A thread that does pieces of work for the case thread with this number.
    PoolThread(usize),
    /// A thread that the GPU runtime or a library started.
    LibraryThread,
    /// The signal was sent by another process.
    AnotherProcess,
}

/// The activity of one case thread.
#[repr(C, align(128))]
pub struct ThreadStatus {
    request: AtomicU64,
    stage: AtomicU64,
    turn: AtomicU64,
    submission: AtomicU64,
    mode: AtomicU64,
    /// The number of calls that the current session has made.
    calls: AtomicU64,
    /// The number of words that the lines of those calls took.
    words_written: AtomicU64,
    /// A ring buffer with the last of those words. Each line is padded with zeros to whole words.
    lines: [AtomicU64; CALL_WORDS],
}

/// The layout of the shared memory.
#[repr(C)]
pub struct Status {
    /// The number of cases that have taken the device.
    turns: AtomicU64,
    /// The turn of the case that was the last to take the device.
    last_turn: AtomicU64,
    /// The number of times that cases in slots have started to queue work.
    submissions: AtomicU64,
    /// The fatal signal. From the highest bit, it holds the kind of origin and its thread in 16 bits each, and then the
    /// signal or exception code.
    fault: AtomicU64,
    /// The number of bytes of the log that already belong to some case.
    pub log_taken: AtomicU64,
    pub threads: [ThreadStatus; MAX_THREADS],
}

/// A `Status` that is mapped from a file.
pub struct StatusTable(MmapRaw);

/// A thread's status at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Activity {
    pub thread: usize,
    pub request: u64,
    pub stage: Stage,
    pub turn: u64,
    /// The position of the case's unfinished work in the device's queue, if it is in a slot and has any.
    pub submission: Option<NonZeroU64>,
}

impl Activity {
    /// Returns a key that sorts cases by whose work is first in the device's queue, and then by their turns.
    pub fn queue_order(&self) -> (NonZeroU64, u64) {
        (self.submission.unwrap_or(NonZeroU64::MAX), self.turn)
    }
}

impl StatusTable {
    /// Fills the empty `file` with a blank table, and maps it.
    pub fn create(file: &File) -> io::Result<Self> {
        // The zeros are really written, so that a full disk is an error now and not a SIGBUS later.
        io::Write::write_all(&mut &*file, &vec![0; size_of::<Status>()])?;
        Self::open(file)
    }

    /// Maps a file that `create` has filled.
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
    /// Records a thread's stage. A case gets its turn when it first takes the device.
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

    /// Records that a thread's case is about to queue work, unless it already has some that is unfinished.
    pub fn begin_submission(&self, thread: usize) {
        let submission = &self.threads[thread].submission;
        if submission.load(Relaxed) == 0 {
            submission.store(self.submissions.fetch_add(1, Relaxed) + 1, Relaxed);
        }
    }

    pub fn last_turn(&self) -> u64 {
        self.last_turn.load(Relaxed)
    }

    /// Returns the status of each of the first `threads` threads. An idle thread still shows its last case.
    pub fn activities(&self, threads: usize) -> impl Iterator<Item = Activity> {
        self.threads[..threads]
            .iter()
            .enumerate()
            .filter_map(|(thread, status)| {
                let stage = Stage::from_repr(status.stage.load(Acquire) as u8)?;
                Some(Activity {
                    thread,
                    request: status.request(),
                    stage,
                    turn: status.turn(),
                    submission: NonZeroU64::new(status.submission.load(Relaxed)),
                })
            })
    }

    /// Records a fatal signal. It is safe to call from a signal handler.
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

    /// Returns the source of the signal or exception `code`, if that was recorded.
    pub fn fault_origin(&self, code: u32) -> Option<FaultOrigin> {
        let fault = self.fault.load(Acquire);
        if fault as u32 != code {
            return None;
        }
        let thread = usize::from((fault >> 32) as u16);
        match fault >> 48 {
            1 => Some(FaultOrigin::CaseThread(thread)),
            2 => Some(FaultOrigin::PoolThread(thread)),
            3 => Some(FaultOrigin::LibraryThread),
            4 => Some(FaultOrigin::AnotherProcess),
            _ => None,
        }
    }
}

impl ThreadStatus {
    /// Records that the thread has taken a new request.
    pub fn begin(&self, request: u64) {
        // The turn is reset first, so that a death in between never shows the new case with the old turn.
        self.turn.store(0, Relaxed);
        self.end_submission();
        self.request.store(request, Release);
        self.open_session(PointerMode::Host);
    }

    pub fn request(&self) -> u64 {
        self.request.load(Relaxed)
    }

    /// Records that all the work that the case has queued has finished.
    pub fn end_submission(&self) {
        self.submission.store(0, Relaxed);
    }

    pub fn turn(&self) -> u64 {
        self.turn.load(Relaxed)
    }

    pub fn open_session(&self, mode: PointerMode) {
        self.mode.store(mode as u64, Relaxed);
        self.calls.store(0, Relaxed);
        self.words_written.store(0, Relaxed);
    }

    /// Records a call that is about to be made. `line` must end with a line break.
    pub fn add_call(&self, line: &str) {
        let start = self.words_written.fetch_add(line.len().div_ceil(8) as u64, Relaxed) as usize;
        let (whole_words, rest) = line.as_bytes().as_chunks();
        let store =
            |index: usize, word| self.lines[(start + index) % CALL_WORDS].store(u64::from_ne_bytes(word), Relaxed);
        for (index, word) in whole_words.iter().enumerate() {
            store(index, *word);
        }
        if !rest.is_empty() {
            let mut padded = [0; 8];
            padded[..rest.len()].copy_from_slice(rest);
            store(whole_words.len(), padded);
        }
        self.calls.fetch_add(1, Relaxed);
    }

    /// Adds to `failure` the call that was in progress, or else the last one, and the calls before it.
    pub fn attach_calls(&self, failure: &mut Failure) {
        let end = self.words_written.load(Relaxed) as usize;
        let words = (end.saturating_sub(CALL_WORDS)..end).map(|index| self.lines[index % CALL_WORDS].load(Relaxed));
        let bytes: Vec<u8> = words.flat_map(u64::to_ne_bytes).filter(|&byte| byte != 0).collect();
        let text = String::from_utf8_lossy(&bytes);
        let mode = PointerMode::from_repr(self.mode.load(Relaxed) as u8).unwrap_or(PointerMode::Host);
        // Once the ring buffer has wrapped, the first line has lost its start.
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
