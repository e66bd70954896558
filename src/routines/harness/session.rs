//! A case's turn on the device in one pointer mode: its arguments, its buffers, and what it reads back.

use std::time::Duration;

use super::drill::Drill;
use super::passes::Pass;
use super::{Output, Step, Stop};
use crate::data::array::Array;
use crate::data::options::PointerMode;
use crate::data::scalar::{DataType, Value, ZERO};
use crate::device::api::sparse::{BETA, BUFFER, BUFFER_SIZE};
use crate::device::buffers::{Buffers, Contents, Role};
use crate::device::call::{Arg, Bindings};
use crate::device::function::{Function, Variant};
use crate::device::gpu::{Device, DeviceError};
use crate::device::param::Param;
use crate::verdict::Cause;

/// What a session tells its trial.
#[derive(Default)]
pub(super) struct Report {
    /// Some argument followed the pointer mode, so the other mode is worth a pass.
    pub uses_mode: bool,
    pub is_looped: bool,
    pub is_damaged: bool,
    pub probes: usize,
    pub reads: usize,
    /// Of all that was read, where the case asks whether results repeat.
    pub digest: u64,
    pub last_call: Option<&'static str>,
    pub library_time: Duration,
    pub speed: Option<crate::verdict::Speed>,
    pub inputs: Vec<(&'static str, Array)>,
}

pub struct Session<'a> {
    pub mode: PointerMode,
    pub variant: Variant,
    pub(super) pass: &'a Pass<'a>,
    pub(super) device: &'a mut Device,
    pub(super) args: Bindings,
    pub(super) buffers: Buffers,
    /// Each with the function that destroys it.
    pub(super) objects: Vec<(&'static Function, Arg)>,
    pub(super) report: Report,
    pub(super) has_struck: bool,
    beta_is_zero: bool,
}

impl<'a> Session<'a> {
    pub(super) fn open(device: &'a mut Device, pass: &'a Pass<'a>) -> Step<Self> {
        device.attach_thread()?;
        device.use_own_stream(pass.own_stream)?;
        let mut args = Bindings::with_room();
        if !pass.order.is_dry {
            let (param, handle) = device.handle(pass.api, pass.mode)?;
            args.set(param, handle);
        }
        let buffers = Buffers::new(device, pass.layout)?;
        let (objects, report) = Default::default();
        let (mode, variant) = (pass.mode, pass.variant);
        Ok(Self { mode, variant, pass, device, args, buffers, objects, report, has_struck: false, beta_is_zero: false })
    }

    /// Binds `param` for this and every later call.
    pub fn set(&mut self, param: Param, arg: impl Into<Arg>) -> &mut Self {
        self.args.set(param, arg);
        self
    }

    pub fn get(&self, param: Param) -> Arg {
        self.args.get(param).unwrap_or(Arg::NULL)
    }

    /// Binds `param` to what `other` is bound to.
    pub fn alias(&mut self, param: Param, other: Param) -> &mut Self {
        self.set(param, self.get(other))
    }

    /// Binds `param` to a guarded copy of `contents`. An empty array is a null pointer, as `hipMalloc(0)` gives.
    pub fn buffer(&mut self, param: Param, contents: &Array, role: Role, place: PointerMode) -> Step<u64> {
        self.bind_buffer(param, Contents::Given(contents), role, place)
    }

    /// A device array that holds only poison.
    pub fn poisoned(&mut self, param: Param, ty: DataType, len: usize, role: Role) -> Step {
        self.bind_buffer(param, Contents::Poison(ty, len), role, PointerMode::Device).map(drop)
    }

    fn bind_buffer(&mut self, param: Param, contents: Contents, role: Role, place: PointerMode) -> Step<u64> {
        let address = self.buffers.add(self.device, param.name, contents, role, place)?.address;
        if self.pass.keeps_inputs && role != Role::Workspace {
            self.report.inputs.push((param.name, contents.to_array()));
        }
        let address = if contents.byte_count() == 0 && role != Role::Workspace { 0 } else { address };
        self.set(param, Arg::Pointer(address));
        Ok(address)
    }

    /// A device array that the library must leave as it is.
    pub fn input(&mut self, param: Param, contents: &Array) -> Step {
        self.buffer(param, contents, Role::Input, PointerMode::Device).map(drop)
    }

    /// A device array that the library updates.
    pub fn in_out(&mut self, param: Param, contents: &Array) -> Step {
        self.buffer(param, contents, Role::Output, PointerMode::Device).map(drop)
    }

    /// A poisoned device array for the library to fill.
    pub fn output(&mut self, param: Param, ty: DataType, len: usize) -> Step {
        self.poisoned(param, ty, len, Role::Output)
    }

    /// A scalar argument, where the pointer mode says.
    pub fn scalar(&mut self, param: Param, ty: DataType, value: Value) -> Step {
        self.beta_is_zero |= param.id == BETA.id && value == ZERO;
        self.by_mode(param, &Array::of_values(ty, &[value]), Role::Input).map(drop)
    }

    /// A poisoned place for scalar results, where the pointer mode says.
    pub fn result(&mut self, param: Param, ty: DataType, len: usize) -> Step {
        self.by_mode(param, &Array::poisoned(ty, len), Role::Output).map(drop)
    }

    pub fn by_mode(&mut self, param: Param, contents: &Array, role: Role) -> Step<u64> {
        self.report.uses_mode = true;
        self.buffer(param, contents, role, self.mode)
    }

    /// A poisoned place for results that are on the host in either mode.
    pub fn host_result(&mut self, param: Param, ty: DataType, len: usize) -> Step {
        self.buffer(param, &Array::poisoned(ty, len), Role::Output, PointerMode::Host).map(drop)
    }

    /// Asks `query` for the size of the workspace, and binds one of exactly that size to `BUFFER`.
    pub fn workspace(&mut self, query: &'static Function) -> Step {
        let bytes = self.workspace_size(query)?;
        self.scratch(BUFFER, bytes)
    }

    pub fn workspace_size(&mut self, query: &'static Function) -> Step<usize> {
        // Zeroed, so that it reads the same whether the function writes an `int` or a `size_t`.
        self.buffer(BUFFER_SIZE, &Array::of_values(DataType::I64, &[ZERO]), Role::Workspace, PointerMode::Host)?;
        self.call(query)?;
        Ok(self.integer(BUFFER_SIZE)? as usize)
    }

    /// Binds `param` to a guarded workspace of a size that the library asked for.
    pub fn scratch(&mut self, param: Param, bytes: usize) -> Step {
        if !self.buffers.fits(self.device, bytes) {
            let message = format!("the library asks for a workspace of {bytes} bytes, which the device does not have");
            return Err(Stop::library(Cause::OutOfMemory, message));
        }
        self.poisoned(param, DataType::I8, bytes, Role::Workspace)
    }

    fn index_of(&self, param: Param) -> usize {
        let found = self.buffers.list.iter().rposition(|buffer| buffer.name == param.name);
        found.unwrap_or_else(|| panic!("no buffer is bound to `{}`", param.name))
    }

    /// What `param`'s buffer holds, for a routine's own use between calls. Results are taken with `read`.
    pub fn peek(&mut self, param: Param) -> Step<Array> {
        let index = self.index_of(param);
        if self.buffers.list[index].place == PointerMode::Host && self.buffers.list[index].role == Role::Output {
            self.device.synchronize()?;
        }
        Ok(self.buffers.current(self.device, index)?)
    }

    /// The count, size or position that the library wrote to `param`.
    pub fn integer(&mut self, param: Param) -> Step<i64> {
        Ok(self.peek(param)?.get(0).re as i64)
    }

    /// Fails unless the library wrote `expected` to `param`.
    pub fn expect_integer(&mut self, param: Param, expected: i64) -> Step {
        match self.integer(param)? {
            found if found == expected || self.pass.order.is_dry => Ok(()),
            found => Err(Stop::library(Cause::Mismatch, format!("`{}` is {found}, expected {expected}", param.name))),
        }
    }

    /// An output, to be compared once the device is free. Every element of it must be checked.
    pub fn read(&mut self, param: Param) -> Step<Output> {
        let mut array = self.peek(param)?;
        for &drill in self.pass.drills.iter().filter(|drill| Drill::DAMAGING.contains(drill)) {
            let strikes = match drill {
                Drill::WrongElement => self.report.reads == self.pass.wrong_read,
                Drill::ReadsOutput => self.beta_is_zero,
                _ => true,
            };
            let sound = array.clone();
            if let Some(initial) = self.buffers.list[self.index_of(param)].initial().filter(|_| strikes) {
                drill.damage(initial, &mut array, self.pass.choice);
            }
            self.report.is_damaged |= array != sound;
        }
        self.report.reads += usize::from(!array.bytes.is_empty());
        if self.pass.must_repeat {
            self.report.digest = xxhash_rust::xxh3::xxh3_64_with_seed(&array.bytes, self.report.digest);
        }
        Ok(Output { name: param.name, mode: self.mode, array })
    }

    /// As `read`, for labels that a library is free to choose. Another label need not be a wrong one, so here the
    /// wrong-element drill leaves its element unwritten.
    pub fn read_labels(&mut self, param: Param) -> Step<Output> {
        let mut output = self.read(param)?;
        if self.pass.drills.contains(&Drill::WrongElement) {
            let sound = self.peek(param)?;
            let unwritten = Array::poisoned(sound.ty, sound.len());
            if let Some(index) = (0..sound.len()).find(|&index| sound.element(index) != output.array.element(index)) {
                output.array.set(index, unwritten.get(index));
            }
        }
        Ok(output)
    }

    /// Judges the guards, and frees everything.
    pub(super) fn close<R>(mut self, result: Step<R>) -> (Step<R>, Report) {
        let mut result = result.and_then(|result| {
            self.strike()?;
            match self.buffers.find_stray_write(self.device)? {
                Some(message) => Err(Stop::library(Cause::Guard, message)),
                None => self.destroy_objects().map(|()| result),
            }
        });
        if result.is_err() {
            // A dead device makes every later symptom meaningless, guards included.
            if let Err(error) = self.device.check_alive() {
                return (Err(lost(error)), self.report);
            }
            // A refusal, foreseen or not, excuses no stray write.
            let was_refused = |stop: &Stop| !matches!(stop, Stop::Fail(failure) if failure.cause != Cause::Status);
            if result.as_ref().is_err_and(was_refused)
                && self.buffers.hand_over(self.device).is_ok()
                && let Ok(Some(message)) = self.buffers.find_stray_write(self.device)
            {
                result = Err(Stop::library(Cause::Guard, message));
            }
            let _ = self.destroy_objects();
        }
        if let (Err(error), true) = (self.buffers.release(self.device), result.is_ok()) {
            result = Err(self.device.check_alive().map_or_else(lost, |()| error.into()));
        }
        (result, self.report)
    }
}

pub(super) fn lost(error: DeviceError) -> Stop {
    Stop::library(Cause::DeviceLost, format!("the device stopped working: {error}"))
}
