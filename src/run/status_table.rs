//! Memory that a worker shares with its supervisor, where each thread shows its case and what it is doing.
//!
//! Writing here costs no system call, and what is written outlives even a SIGKILL.

use std::fs::File;
use std::io;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use memmap2::MmapRaw;

use crate::routines::harness::Stage;

pub const MAX_THREADS: usize = 256;
const NAME_WORDS: usize = 12;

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
    call: [AtomicU64; NAME_WORDS],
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
        memmap2::MmapOptions::new().len(size_of::<Status>()).map_raw(file).map(Self)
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
        self.threads[..threads].iter().enumerate().filter_map(|(thread, status)| {
            let stage = Stage::from_repr(status.stage.load(Acquire) as u8)?;
            Some(Activity { thread, request: status.request.load(Relaxed), stage, turn: status.turn() })
        })
    }

    pub fn record_fault(&self, origin: FaultOrigin, code: u32) {
        let (kind, thread): (u64, usize) = match origin {
            FaultOrigin::CaseThread(thread) => (1, thread),
            FaultOrigin::PoolThread(thread) => (2, thread),
            FaultOrigin::LibraryThread => (3, 0),
            FaultOrigin::AnotherProcess => (4, 0),
        };
        self.fault.store(kind << 48 | (thread as u64) << 32 | u64::from(code), Release);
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
        self.set_call("");
    }

    pub fn turn(&self) -> u64 {
        self.turn.load(Relaxed)
    }

    pub fn set_call(&self, symbol: &str) {
        let (mut words, len) = ([0u64; NAME_WORDS], symbol.len().min(8 * NAME_WORDS));
        bytemuck::cast_slice_mut(&mut words)[..len].copy_from_slice(&symbol.as_bytes()[..len]);
        self.call.iter().zip(words).for_each(|(cell, word)| cell.store(word, Relaxed));
    }

    pub fn call(&self) -> Option<String> {
        let bytes: Vec<u8> =
            self.call.iter().flat_map(|cell| cell.load(Relaxed).to_ne_bytes()).take_while(|&b| b != 0).collect();
        (!bytes.is_empty()).then(|| String::from_utf8_lossy(&bytes).into_owned())
    }
}
