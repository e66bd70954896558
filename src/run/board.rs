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
pub enum Faulter {
    Thread(usize),
    /// A thread that the GPU runtime or a library started.
    Foreign,
    /// The signal was sent by another process.
    Outsider,
}

#[repr(C, align(128))]
pub struct Slot {
    ticket: AtomicU64,
    stage: AtomicU64,
    turn: AtomicU64,
    call: [AtomicU64; NAME_WORDS],
}

#[repr(C)]
pub struct Layout {
    turns: AtomicU64,
    /// The faulter, and below it the signal or exception code.
    fault: AtomicU64,
    /// Bytes of the log that already belong to some case.
    pub log_taken: AtomicU64,
    pub slots: [Slot; MAX_THREADS],
}

pub struct Board(MmapRaw);

/// A slot at one moment.
#[derive(Clone, Debug)]
pub struct Activity {
    pub thread: usize,
    pub ticket: u64,
    pub stage: Stage,
    pub turn: u64,
}

impl Board {
    pub fn create(file: &File) -> io::Result<Self> {
        // Written out, so that a full disk is an error now and not a SIGBUS later.
        io::Write::write_all(&mut &*file, &vec![0; size_of::<Layout>()])?;
        Self::open(file)
    }

    pub fn open(file: &File) -> io::Result<Self> {
        memmap2::MmapOptions::new().len(size_of::<Layout>()).map_raw(file).map(Self)
    }
}

impl std::ops::Deref for Board {
    type Target = Layout;

    fn deref(&self) -> &Layout {
        // SAFETY: the mapping is page-aligned and as long as a `Layout`, which is all atomics and valid for any bits.
        unsafe { &*self.0.as_ptr().cast() }
    }
}

impl Layout {
    pub fn enter(&self, thread: usize, stage: Stage) {
        let slot = &self.slots[thread];
        if stage == Stage::Library && slot.turn.load(Relaxed) == 0 {
            slot.turn.store(self.turns.fetch_add(1, Relaxed) + 1, Relaxed);
        }
        slot.stage.store(stage as u64, Release);
    }

    pub fn activities(&self, threads: usize) -> impl Iterator<Item = Activity> {
        self.slots[..threads].iter().enumerate().filter_map(|(thread, slot)| {
            let stage = Stage::from_repr(slot.stage.load(Acquire) as u8).filter(|stage| *stage != Stage::Idle)?;
            Some(Activity { thread, ticket: slot.ticket.load(Relaxed), stage, turn: slot.turn() })
        })
    }

    pub fn record_fault(&self, faulter: Faulter, code: u32) {
        let who = match faulter {
            Faulter::Foreign => 1,
            Faulter::Outsider => 2,
            Faulter::Thread(thread) => 3 + thread as u64,
        };
        self.fault.store(who << 32 | u64::from(code), Release);
    }

    /// Who took the signal or exception `code`, if that was recorded.
    pub fn faulter(&self, code: u32) -> Option<Faulter> {
        let fault = self.fault.load(Acquire);
        match (fault >> 32, fault as u32 == code) {
            (0, _) | (_, false) => None,
            (1, _) => Some(Faulter::Foreign),
            (2, _) => Some(Faulter::Outsider),
            (who, _) => Some(Faulter::Thread(who as usize - 3)),
        }
    }
}

impl Slot {
    pub fn begin(&self, ticket: u64) {
        self.ticket.store(ticket, Relaxed);
        self.turn.store(0, Relaxed);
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
