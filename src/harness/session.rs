//! A case's turn on the device in one pointer mode: its buffers, and what it reads back. `calls.rs` has its calls.

use std::time::Duration;

use super::bug_matcher::BugMatcher;
use super::call_log::CallLog;
use super::case_error::{CaseError, CaseResult};
use super::execution::Execution;
use super::fault_injection::Drill;
use super::output::Output;
use super::progress::Monitor;
use super::settings::Instructions;
use crate::api::call::{BufferId, Object, Pointer};
use crate::data::array::Array;
use crate::data::options::PointerMode;
use crate::data::scalar::{DataType, Value, ZERO};
use crate::device::buffers::{BufferLayout, Contents, Large, Role, StrayWrite};
use crate::device::gpu::Device;
use crate::device::runtime::{DeviceError, Runtime};
use crate::device::scope::Scope;
use crate::reproduce::program::{self, ReadId, Transcript};
use crate::verdict::expectations::{Conventions, Profile};
use crate::verdict::judge::Damage;
use crate::verdict::rules::Case;
use crate::verdict::{Cause, Failure, NoValues, Speed};

/// How one session is to run.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub profile: &'a Profile,
    pub case: Case<'a>,
    pub bugs: &'a BugMatcher<'a>,
    pub instructions: &'a Instructions,
    pub execution: Execution,
    pub mode: PointerMode,
    /// The case asks for another pointer mode after this one.
    pub has_next_mode: bool,
    pub monitor: &'a dyn Monitor,
    pub is_traced: bool,
    /// How many sessions of the case have a transcript so far.
    pub transcribed: usize,
    pub drills: &'a [Drill],
    /// Which output the wrong-element drill strikes, and a random number that picks the element.
    pub wrong_read: usize,
    pub choice: u64,
}

/// What a session tells its runner.
#[derive(Default)]
pub(super) struct Report {
    pub damage: Damage,
    /// Whether a guard or an input was written, even if a known bug explains that.
    pub has_stray_write: bool,
    /// Some call may depend on the pointer mode, so the other mode is worth a pass.
    pub uses_mode: bool,
    pub is_looped: bool,
    pub is_damaged_by_drill: bool,
    pub bad_calls: usize,
    pub reads: usize,
    pub values_reported: u64,
    /// Why there may be no values, if a call had to return something other than success.
    pub no_values: Option<NoValues>,
    /// Of all that was read, where the case asks whether results repeat.
    pub digest: u64,
    pub calls: CallLog,
    pub transcript: Option<Transcript>,
    pub library_time: Duration,
    pub speed: Option<Speed>,
    pub inputs: Vec<(&'static str, Array)>,
}

/// A buffer's `name` is for messages and dumps. Give it the name of its `Param` in the function table.
pub struct Session<'a> {
    /// Set to `mode` and to the session's stream.
    pub handle: Object,
    pub mode: PointerMode,
    pub(super) pass: &'a Pass<'a>,
    pub(super) scope: Scope<'a>,
    pub(super) report: Report,
    pub(super) has_struck: bool,
    beta_is_zero: bool,
}

/// The contents that a session's writable device buffers had at one time.
pub struct SavedOutputs(Vec<(BufferId, Array)>);

/// Opens a session, runs `calls` in it, judges the guards, and frees everything.
pub(super) fn run<R>(
    device: &mut Device,
    pass: &Pass,
    calls: &impl Fn(&mut Session) -> CaseResult<R>,
) -> (CaseResult<R>, Report) {
    let (result, mut report) = match Session::open(device, pass) {
        Ok(mut session) => {
            assert!(
                !pass.drills.contains(&Drill::SetupPanic),
                "injected while the case holds the device"
            );
            let result = calls(&mut session).and_then(|result| session.strike().map(|()| result));
            session.close(result)
        }
        Err(error) => (Err(error.into()), Report::default()),
    };
    if result.is_err() && report.damage.lost_device.is_none() {
        report.damage.lost_device = check_alive(&mut device.runtime, pass).err().map(lost);
    }
    (result, report)
}

/// A runtime refuses to wait for the whole device while another thread of the case is capturing.
fn check_alive(runtime: &mut Runtime, pass: &Pass) -> Result<(), DeviceError> {
    if pass.execution.is_captured && pass.execution.concurrent > 1 {
        runtime.synchronize()
    } else {
        runtime.check_alive()
    }
}

fn lost(error: DeviceError) -> String {
    format!("the device stopped working: {error}")
}

impl<'a> Session<'a> {
    fn open(device: &'a mut Device, pass: &'a Pass<'a>) -> Result<Self, DeviceError> {
        let Execution {
            guard_elements,
            placement,
            ..
        } = pass.execution;
        let keeps_initial = !pass.drills.is_empty() || pass.bugs.needs_old_contents();
        let layout = BufferLayout {
            guard_elements,
            placement,
            keeps_initial,
        };
        let mut scope = Scope::open(device, pass.execution.stream(), layout)?;
        match Self::prepare(&mut scope, pass) {
            Ok((handle, report)) => Ok(Self {
                handle,
                mode: pass.mode,
                pass,
                scope,
                report,
                has_struck: false,
                beta_is_zero: false,
            }),
            Err(error) => {
                // The scope holds the device's pool, which only closing it gives back. The first error says more.
                let _ = scope.close(Large::Free);
                Err(error)
            }
        }
    }

    /// Sets up the handle and the runtime as the case asks. Returns the handle, and the report to fill in.
    fn prepare(scope: &mut Scope, pass: &Pass) -> Result<(Object, Report), DeviceError> {
        let handle = match pass.instructions.is_dry {
            true => Object::STAND_IN,
            false => scope.shared_handle(pass.case.record.library(), pass.mode)?,
        };
        if pass.execution.follows_refusal {
            scope.runtime().provoke_error()?;
        }
        let transcript = pass.instructions.program.as_ref().map(|_| {
            let Execution {
                placement,
                follows_refusal,
                ..
            } = pass.execution;
            Transcript::new(scope, pass.case.record.library(), pass.mode, placement, follows_refusal)
        });
        let uses_mode = pass.case.record.library().descriptor().always_uses_pointer_mode;
        let report = Report {
            uses_mode,
            calls: CallLog::open(pass),
            transcript: transcript.transpose()?,
            ..Report::default()
        };
        Ok((handle, report))
    }

    /// Does `note` only where the case is being written as a program.
    pub(super) fn transcribe(&mut self, note: impl FnOnce(&mut Transcript)) {
        self.report.transcript.as_mut().map(note);
    }

    fn close<R>(mut self, mut result: CaseResult<R>) -> (CaseResult<R>, Report) {
        // Also after a refusal or a limit, neither of which excuses a stray write.
        match self.scope.find_stray_writes() {
            Ok(writes) => self.report_stray_writes(writes),
            Err(error) => result = result.and(Err(error.into())),
        }
        if let Err(error) = self.check_unused_memory() {
            result = result.and(Err(error.into()));
        }
        let is_sound = result.is_ok() && !self.report.has_stray_write;
        // A long kernel that went to the wrong stream must not write to an allocation that the next case takes over.
        if (!is_sound || self.scope.has_large_buffers())
            && let Err(error) = check_alive(self.scope.runtime(), self.pass)
        {
            self.report.damage.lost_device = Some(lost(error));
            return (result, self.report);
        }
        let destroyed = self.destroy_objects();
        let is_followed = is_sound && self.pass.has_next_mode && self.report.uses_mode;
        let freed = self
            .scope
            .close(if is_followed { Large::Keep } else { Large::Free })
            .map_err(CaseError::from);
        (
            result.and_then(|result| destroyed.and(freed).map(|()| result)),
            self.report,
        )
    }

    /// Keeps the first stray write that no known bug explains as the session's damage.
    fn report_stray_writes(&mut self, writes: Vec<(StrayWrite, String)>) {
        self.report.has_stray_write = !writes.is_empty();
        let mut writes = writes.into_iter();
        let unexplained =
            writes.find(|(write, message)| !self.pass.bugs.explain_stray_write(write, self.mode, message));
        self.report.damage.stray_write = unexplained.map(|(write, message)| Failure::of_stray_write(write, message));
    }

    pub fn execution(&self) -> Execution {
        self.pass.execution
    }

    /// Returns whether calls are only recorded and not made, so that the library answers no query.
    pub fn is_dry(&self) -> bool {
        self.pass.instructions.is_dry
    }

    pub fn conventions(&self) -> Conventions {
        self.pass.profile.conventions
    }

    /// The stream that this session's work goes to.
    pub fn stream(&self) -> Object {
        self.scope.stream()
    }

    /// A guarded copy of `contents`. An empty array is passed as null, as `hipMalloc(0)` gives.
    pub fn buffer(
        &mut self,
        name: &'static str,
        contents: &Array,
        role: Role,
        place: PointerMode,
    ) -> CaseResult<Pointer> {
        self.add(name, Contents::Given(contents), role, place)
    }

    /// A device array that holds only poison.
    pub fn poisoned(&mut self, name: &'static str, ty: DataType, len: usize, role: Role) -> CaseResult<Pointer> {
        self.add(name, Contents::Poison(ty, len), role, PointerMode::Device)
    }

    fn add(&mut self, name: &'static str, contents: Contents, role: Role, place: PointerMode) -> CaseResult<Pointer> {
        if self.pass.instructions.dump.is_some() && role != Role::Workspace {
            self.report.inputs.push((name, contents.to_array()));
        }
        let pointer = self.scope.add(name, contents, role, place)?;
        self.transcribe(|transcript| transcript.add_buffer(name, contents, role, place));
        Ok(pointer)
    }

    /// A device array that the library must leave as it is.
    pub fn input(&mut self, name: &'static str, contents: &Array) -> CaseResult<Pointer> {
        self.buffer(name, contents, Role::Input, PointerMode::Device)
    }

    /// A device array that the library updates.
    pub fn in_out(&mut self, name: &'static str, contents: &Array) -> CaseResult<Pointer> {
        self.buffer(name, contents, Role::Output, PointerMode::Device)
    }

    /// A poisoned device array for the library to fill.
    pub fn output(&mut self, name: &'static str, ty: DataType, len: usize) -> CaseResult<Pointer> {
        self.poisoned(name, ty, len, Role::Output)
    }

    /// An input that holds the addresses of `targets`.
    pub fn pointers(&mut self, targets: &[Pointer], place: PointerMode) -> CaseResult<Pointer> {
        let pointer = self.scope.add_pointers(targets, place)?;
        self.transcribe(|transcript| transcript.add_pointers(targets, place));
        Ok(pointer)
    }

    /// An array where the pointer mode says.
    pub fn by_mode(&mut self, name: &'static str, contents: &Array, role: Role) -> CaseResult<Pointer> {
        self.report.uses_mode = true;
        self.buffer(name, contents, role, self.mode)
    }

    /// A scalar argument, where the pointer mode says.
    pub fn scalar(&mut self, name: &'static str, ty: DataType, value: Value) -> CaseResult<Pointer> {
        self.by_mode(name, &Array::of_values(ty, &[value]), Role::Input)
    }

    /// The scalar that multiplies the old output. The reads-output drill strikes where it is 0.
    pub fn beta(&mut self, ty: DataType, value: Value) -> CaseResult<Pointer> {
        self.beta_is_zero |= value == ZERO;
        self.scalar("beta", ty, value)
    }

    /// A poisoned place for scalar results, where the pointer mode says.
    pub fn result(&mut self, name: &'static str, ty: DataType, len: usize) -> CaseResult<Pointer> {
        self.by_mode(name, &Array::poisoned(ty, len), Role::Output)
    }

    /// A poisoned place for results that are on the host in either mode.
    pub fn host_result(&mut self, name: &'static str, ty: DataType, len: usize) -> CaseResult<Pointer> {
        self.buffer(name, &Array::poisoned(ty, len), Role::Output, PointerMode::Host)
    }

    /// A place on the host for a size. It is zeroed, so that it reads the same as an `int` or as a `size_t`.
    pub fn size_place(&mut self, name: &'static str) -> CaseResult<Pointer> {
        self.buffer(
            name,
            &Array::of_values(DataType::I64, &[ZERO]),
            Role::Workspace,
            PointerMode::Host,
        )
    }

    /// A guarded workspace of a size that the library asked for. Even an empty one has an address.
    pub fn scratch(&mut self, name: &'static str, bytes: usize) -> CaseResult<Pointer> {
        if !self.scope.has_room_for(bytes) {
            let message = format!("the library asks for a workspace of {bytes} bytes, which the device does not have");
            return Err(CaseError::library(Cause::OutOfMemory, message));
        }
        self.poisoned(name, DataType::I8, bytes, Role::Workspace)
    }

    /// As `scratch`, but an empty one is null, as `hipMalloc(0)` gives.
    pub fn scratch_or_null(&mut self, name: &'static str, bytes: usize) -> CaseResult<Pointer> {
        if bytes > 0 {
            return self.scratch(name, bytes);
        }
        self.transcribe(|transcript| transcript.add_workspace(name, program::WhenEmpty::Null));
        Ok(self.scope.add_null(name)?)
    }

    /// What the buffer of `pointer` holds, for a routine's own use between calls. Results are taken with `read`.
    pub fn peek(&mut self, pointer: Pointer) -> CaseResult<Array> {
        Ok(self.scope.current(buffer_of(pointer))?)
    }

    /// Copies every device buffer that a call may write, so that the call can be undone.
    pub fn save_outputs(&mut self) -> CaseResult<SavedOutputs> {
        self.scope.hand_over()?;
        let mut written = Vec::new();
        for (id, buffer) in self.scope.buffers() {
            if buffer.role != Role::Input && buffer.place == PointerMode::Device && buffer.byte_count() > 0 {
                written.push(id);
            }
        }
        let saved = written.into_iter().map(|id| Ok((id, self.scope.current(id)?)));
        Ok(SavedOutputs(saved.collect::<CaseResult<_>>()?))
    }

    /// Starts to put back what `save_outputs` copied. `saved` must last until the stream is next waited for.
    pub fn restore_outputs(&mut self, saved: &SavedOutputs) -> CaseResult {
        for (id, contents) in &saved.0 {
            self.scope.restore(*id, contents)?;
        }
        Ok(())
    }

    /// The count, size or position that the library wrote to `pointer`.
    pub fn integer(&mut self, pointer: Pointer) -> CaseResult<i64> {
        self.transcribe(|transcript| transcript.note_size_read(buffer_of(pointer)));
        Ok(self.peek(pointer)?.get(0).re as i64)
    }

    /// Fails unless the library wrote `expected` to `pointer`.
    pub fn expect_integer(&mut self, pointer: Pointer, expected: i64) -> CaseResult {
        let (found, name) = (self.integer(pointer)?, self.scope.buffer(buffer_of(pointer)).name);
        self.transcribe(|transcript| transcript.expect_integer(buffer_of(pointer), expected));
        if found == expected || self.pass.instructions.is_dry {
            return Ok(());
        }
        Err(CaseError::library(
            Cause::Mismatch,
            format!("`{name}` is {found}, expected {expected}"),
        ))
    }

    /// The whole buffer of `pointer`, to be compared once the device is free. Every element of it must be checked.
    pub fn read(&mut self, pointer: Pointer) -> CaseResult<Output> {
        let mut array = self.peek(pointer)?;
        let buffer = self.scope.buffer(buffer_of(pointer));
        for &drill in self.pass.drills.iter().filter(|drill| Drill::DAMAGING.contains(drill)) {
            let strikes = match drill {
                Drill::WrongElement => self.report.reads == self.pass.wrong_read,
                Drill::ReadsOutput => self.beta_is_zero,
                _ => true,
            };
            let sound = array.clone();
            if let Some(initial) = buffer.initial().filter(|_| strikes) {
                drill.damage(initial, &mut array, self.pass.choice);
            }
            self.report.is_damaged_by_drill |= array != sound;
        }
        self.report.reads += usize::from(!array.bytes.is_empty());
        if self.pass.execution.must_repeat {
            self.report.digest = xxhash_rust::xxh3::xxh3_64_with_seed(&array.bytes, self.report.digest);
        }
        let step = self
            .report
            .transcript
            .as_mut()
            .map(|transcript| transcript.read(buffer_of(pointer)));
        let read = step.map(|step| ReadId {
            session: self.pass.transcribed,
            step,
            first: 0,
        });
        Ok(Output {
            name: buffer.name,
            mode: self.mode,
            array,
            initial: buffer.initial().cloned(),
            read,
        })
    }

    /// As `read`, for labels that a library is free to choose. Another label need not be a wrong one, so here the
    /// wrong-element drill leaves its element unwritten.
    pub fn read_labels(&mut self, pointer: Pointer) -> CaseResult<Output> {
        let mut output = self.read(pointer)?;
        if self.pass.drills.contains(&Drill::WrongElement) {
            let sound = self.peek(pointer)?;
            let unwritten = Array::poisoned(sound.ty, sound.len());
            if let Some(index) = (0..sound.len()).find(|&index| sound.element(index) != output.array.element(index)) {
                output.array.set(index, unwritten.get(index));
            }
        }
        Ok(output)
    }
}

fn buffer_of(pointer: Pointer) -> BufferId {
    pointer.buffer().expect("a routine reads only its own buffers")
}
