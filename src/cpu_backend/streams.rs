//! Models the order of work on a device's streams, so that a caller that forgets a wait gets wrong data.
//!
//! Work on the null stream is done at once. Copies and fills on any other stream are queued, and done as late as a GPU
//! could do them: when that stream is waited for, or is given a library call.
//!
//! The reverse mistake is to read, on such a stream, what the null stream may still be writing. Each call on the null
//! stream has a *tick*, which is recorded for the allocations that it accesses. A queued download delivers garbage if
//! neither the host nor its stream has waited for that tick.

use std::ops::Range;
use std::time::Instant;

use rustc_hash::FxHashMap;

use super::context::{CallResult, host_slice, host_slice_mut};
use super::virtual_device::Memory;
use crate::api::status::Status;

/// The byte that a download gets in place of memory that it races for.
const GARBAGE: u8 = 0xff;

/// A copy or a fill. An address is a device address unless its name says otherwise.
pub enum Operation {
    Upload {
        target: u64,
        host_source: u64,
        len: usize,
    },
    /// An upload from memory that is not pinned, which a runtime copies before it returns.
    StagedUpload {
        target: u64,
        bytes: Vec<u8>,
    },
    Download {
        host_target: u64,
        source: u64,
        len: usize,
    },
    Copy {
        target: u64,
        source: u64,
        len: usize,
    },
    Fill {
        target: u64,
        byte: u8,
        len: usize,
    },
}

/// The state behind a `hipEvent_t`.
pub struct Event {
    pub time: Instant,
    /// The last tick of the null stream that the event follows.
    pub tick: u64,
}

#[derive(Default)]
struct Queue {
    operations: Vec<Operation>,
    /// The last tick of the null stream that the stream's new work follows.
    tick: u64,
}

/// The streams of one device.
#[derive(Default)]
pub struct Streams {
    /// The queue of each stream but the null stream, by the stream's id.
    queues: FxHashMap<u64, Queue>,
    /// The ranges of host memory that are pinned.
    pinned: Vec<Range<u64>>,
    /// The number of calls that have been made on the null stream.
    tick: u64,
    /// The last of those that the host has waited for.
    waited_tick: u64,
}

impl Streams {
    pub fn pin(&mut self, host_addresses: Range<u64>) {
        self.pinned.push(host_addresses);
    }

    fn is_pinned(&self, host_address: u64) -> bool {
        self.pinned.iter().any(|range| range.contains(&host_address))
    }

    /// Prepares for work on `stream` that is done at once, such as a library call.
    pub fn begin_work(&mut self, stream: u64, memory: &mut Memory) -> CallResult {
        if stream != 0 {
            return self.drain(stream, memory);
        }
        self.tick += 1;
        memory.tick = Some(self.tick);
        Ok(())
    }

    /// Does `operation` or queues it, as `stream` and the kind of host memory require.
    ///
    /// # Safety
    /// Its host range must be valid during this call and, if it is pinned, until the stream is next waited for.
    pub unsafe fn submit(&mut self, stream: u64, mut operation: Operation, memory: &mut Memory) -> CallResult {
        if stream == 0 {
            self.begin_work(stream, memory)?;
            // SAFETY: the caller guarantees the host range.
            return unsafe { operation.perform(memory) };
        }
        let mut is_blocking = memory.is_capturing();
        match operation {
            Operation::Upload {
                target,
                host_source,
                len,
            } if !self.is_pinned(host_source) => {
                // SAFETY: the caller guarantees the host range, and it is copied at once.
                let bytes = unsafe { host_slice(host_source, len) }?.to_vec();
                operation = Operation::StagedUpload { target, bytes };
            }
            Operation::Download {
                host_target,
                source,
                len,
            } => {
                is_blocking |= !self.is_pinned(host_target);
                if memory.last_tick(source) > self.tick_of(stream) {
                    // SAFETY: the caller guarantees the host range.
                    unsafe { host_slice_mut(host_target, len) }?.fill(GARBAGE);
                    return Ok(());
                }
            }
            _ => {}
        }
        self.queues.entry(stream).or_default().operations.push(operation);
        if is_blocking {
            self.drain(stream, memory)
        } else {
            Ok(())
        }
    }

    /// Returns the last tick of the null stream that new work on `stream` follows.
    pub fn tick_of(&self, stream: u64) -> u64 {
        if stream == 0 {
            return self.tick;
        }
        self.queues
            .get(&stream)
            .map_or(0, |queue| queue.tick)
            .max(self.waited_tick)
    }

    /// Makes the later work of `stream` follow the null stream up to `tick`.
    pub fn follow(&mut self, stream: u64, tick: u64) {
        let queue = self.queues.entry(stream).or_default();
        queue.tick = queue.tick.max(tick);
    }

    /// Does what the host's wait for `stream` implies.
    pub fn wait(&mut self, stream: u64, memory: &mut Memory) -> CallResult {
        self.waited_tick = self.tick_of(stream);
        self.drain(stream, memory)
    }

    /// Does what the host's wait for the whole device implies.
    pub fn wait_for_all(&mut self, memory: &mut Memory) -> CallResult {
        self.waited_tick = self.tick;
        let streams: Vec<u64> = self.queues.keys().copied().collect();
        streams.into_iter().try_for_each(|stream| self.drain(stream, memory))
    }

    fn drain(&mut self, stream: u64, memory: &mut Memory) -> CallResult {
        let Some(queue) = self.queues.get_mut(&stream) else {
            return Ok(());
        };
        for operation in queue.operations.drain(..) {
            // SAFETY: the caller of `submit` guarantees a pinned range until now. No other outlives that call.
            unsafe { operation.perform(memory) }?;
        }
        Ok(())
    }
}

impl Operation {
    /// Moves or sets the bytes.
    ///
    /// # Safety
    /// The operation's host range must be valid, and not in use by any reference.
    unsafe fn perform(self, memory: &mut Memory) -> Result<(), Status> {
        match self {
            Self::Upload {
                target,
                host_source,
                len,
            } => {
                // SAFETY: the caller guarantees the range.
                let source = unsafe { host_slice(host_source, len) }?;
                memory.bytes(target, len)?.copy_from_slice(source);
            }
            Self::StagedUpload { target, bytes } => memory.bytes(target, bytes.len())?.copy_from_slice(&bytes),
            Self::Download {
                host_target,
                source,
                len,
            } => {
                // SAFETY: the caller guarantees the range.
                let target = unsafe { host_slice_mut(host_target, len) }?;
                target.copy_from_slice(memory.bytes(source, len)?);
            }
            Self::Copy { target, source, len } => {
                let bytes = memory.bytes(source, len)?.to_vec();
                memory.bytes(target, len)?.copy_from_slice(&bytes);
            }
            Self::Fill { target, byte, len } => memory.bytes(target, len)?.fill(byte),
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STREAM: u64 = 7;

    /// A device with one allocation of one byte, and one pinned byte on the host.
    struct Fixture {
        streams: Streams,
        memory: Memory,
        address: u64,
        host: Box<std::cell::Cell<u8>>,
    }

    impl Fixture {
        fn new() -> Self {
            let mut memory = Memory::default();
            let address = memory.allocate(1).unwrap();
            let mut fixture = Self {
                streams: Streams::default(),
                memory,
                address,
                host: Box::default(),
            };
            let host = fixture.host_address();
            fixture.streams.pin(host..host + 1);
            fixture
        }

        fn host_address(&self) -> u64 {
            self.host.as_ptr().expose_provenance() as u64
        }

        fn submit(&mut self, stream: u64, operation: Operation) {
            // SAFETY: the only host range is `host`, which lives as long as the streams.
            unsafe { self.streams.submit(stream, operation, &mut self.memory) }.unwrap();
            self.memory.tick = None;
        }

        fn fill(&mut self, stream: u64, byte: u8) {
            self.submit(
                stream,
                Operation::Fill {
                    target: self.address,
                    byte,
                    len: 1,
                },
            );
        }

        fn start_download(&mut self, stream: u64) {
            self.submit(
                stream,
                Operation::Download {
                    host_target: self.host_address(),
                    source: self.address,
                    len: 1,
                },
            );
        }

        fn download(&mut self, stream: u64) -> u8 {
            self.start_download(stream);
            self.streams.wait(stream, &mut self.memory).unwrap();
            self.host.get()
        }
    }

    #[test]
    fn queued_work_is_not_seen_until_its_stream_is_waited_for() {
        let mut device = Fixture::new();
        device.fill(STREAM, 5);
        assert_eq!(device.download(0), 0);
        device.start_download(STREAM);
        assert_eq!(device.host.get(), 0);
        assert_eq!(device.download(STREAM), 5);
    }

    #[test]
    fn a_download_must_follow_the_null_streams_work() {
        let mut device = Fixture::new();
        device.fill(0, 5);
        assert_eq!(device.download(STREAM), GARBAGE);
        device.streams.follow(STREAM, device.streams.tick_of(0));
        assert_eq!(device.download(STREAM), 5);
    }
}
