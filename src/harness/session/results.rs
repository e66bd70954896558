//! Reads back what the library wrote to a session's buffers.

use super::Session;
use crate::api::call::{BufferId, Pointer};
use crate::data::array::Array;
use crate::data::options::PointerMode;
use crate::device::buffers::{Buffer, Role};
use crate::harness::case_error::{CaseError, CaseResult};
use crate::harness::observer::{OutputKind, SessionEvent};
use crate::harness::output::Output;
use crate::verdict::Cause;

/// The contents that a session's writable device buffers had at one time.
pub struct SavedOutputs(Vec<(BufferId, Array)>);

impl Session<'_> {
    /// Reads the whole buffer of `pointer`, to be compared once the device is free. The routine must check every
    /// element.
    pub fn read(&mut self, pointer: Pointer) -> CaseResult<Output> {
        self.read_as(pointer, OutputKind::Values)
    }

    /// Reads a buffer like `read`, when it holds labels that the library is free to choose.
    pub fn read_labels(&mut self, pointer: Pointer) -> CaseResult<Output> {
        self.read_as(pointer, OutputKind::Labels)
    }

    fn read_as(&mut self, pointer: Pointer, kind: OutputKind) -> CaseResult<Output> {
        let id = buffer_of(pointer);
        let mut array = self.peek(pointer)?;
        let scaling = self.plan.execution.scaling;
        scaling.undo(&mut array);
        let device = self.plan.device_label(self.scope.runtime());
        let buffer = self.scope.buffer(id);
        let mut output = Output {
            name: buffer.name,
            mode: self.mode,
            device,
            launch: self.plan.launch,
            exponent: scaling.results,
            array,
            initial: buffer.initial().cloned(),
            read_id: None,
        };
        for observer in &mut self.observers {
            observer.output_read(id, kind, &mut output);
        }
        if self.plan.execution.must_repeat {
            let hash = &mut self.report.output_hash;
            *hash = xxhash_rust::xxh3::xxh3_64_with_seed(&output.array.bytes, *hash);
        }
        Ok(output)
    }

    /// Returns what the buffer of `pointer` holds, for a routine's own use between calls. Use `read` for results.
    pub fn peek(&mut self, pointer: Pointer) -> CaseResult<Array> {
        self.download(buffer_of(pointer))
    }

    pub(super) fn download(&mut self, id: BufferId) -> CaseResult<Array> {
        if self.scope.may_download_wait(id) {
            Ok(self.wait_for_device(|scope| scope.download(id))?)
        } else {
            Ok(self.scope.download(id)?)
        }
    }

    /// Returns the count, size or position that the library wrote to `pointer`.
    pub fn integer(&mut self, pointer: Pointer) -> CaseResult<i64> {
        self.notify(SessionEvent::IntegerRead(buffer_of(pointer)));
        Ok(self.peek(pointer)?.get(0).re as i64)
    }

    /// Checks that the library wrote `expected` to `pointer`.
    pub fn expect_integer(&mut self, pointer: Pointer, expected: i64) -> CaseResult {
        let id = buffer_of(pointer);
        let found = self.integer(pointer)?;
        self.notify(SessionEvent::IntegerExpected(id, expected));
        if found == expected {
            return Ok(());
        }
        let message = format!("`{}` is {found}, expected {expected}", self.scope.buffer(id).name);
        self.attempt
            .comparator
            .reject(CaseError::library(Cause::Mismatch, message))
    }

    /// Returns whether any output now holds a NaN, an infinity or a subnormal number.
    pub fn has_abnormal_output(&mut self) -> CaseResult<bool> {
        let outputs = self.scope.buffers().filter(|(_, buffer)| buffer.role == Role::Output);
        let ids: Vec<BufferId> = outputs.map(|(id, _)| id).collect();
        for id in ids {
            if self.download(id)?.has_abnormal_value() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Copies every device buffer that a call may write, so that the call can be undone.
    pub fn save_outputs(&mut self) -> CaseResult<SavedOutputs> {
        Ok(SavedOutputs(self.save_buffers(|buffer| buffer.role != Role::Input)?))
    }

    /// Returns the contents of each device buffer that is not empty and `is_wanted`.
    pub(super) fn save_buffers(&mut self, is_wanted: impl Fn(&Buffer) -> bool) -> CaseResult<Vec<(BufferId, Array)>> {
        self.flush_uploads()?;
        let mut wanted = Vec::new();
        for (id, buffer) in self.scope.buffers() {
            if is_wanted(buffer) && buffer.location == PointerMode::Device && buffer.byte_count() > 0 {
                wanted.push(id);
            }
        }
        wanted.into_iter().map(|id| Ok((id, self.download(id)?))).collect()
    }

    /// Starts to put back what `save_outputs` copied.
    pub fn restore_outputs(&mut self, saved: &SavedOutputs) -> CaseResult {
        for (id, contents) in &saved.0 {
            self.scope.restore(*id, contents)?;
        }
        Ok(())
    }
}

fn buffer_of(pointer: Pointer) -> BufferId {
    pointer.buffer().expect("a routine reads only its own buffers")
}
