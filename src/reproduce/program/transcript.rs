//! What one session does, in order: its arrays, its calls, and what it must read back.

use std::collections::BTreeMap;

use crate::api::call::{Arg, BufferId, Call, Object, Pointer};
use crate::api::function::Variant;
use crate::api::status::{Reply, Status};
use crate::api::vendor::Vendor;
use crate::data::array::Array;
use crate::data::options::PointerMode;
use crate::data::scalar::{DataType, Value};
use crate::device::backend::{BackendKind, Symbol};
use crate::device::buffers::{Contents, Placement, Role};
use crate::device::handles;
use crate::device::runtime::DeviceError;
use crate::device::scope::Scope;
use crate::suite::library::Library;

/// One reading of an output.
#[derive(Clone, Copy)]
pub struct ReadId {
    /// Among the transcripts of the case.
    pub session: usize,
    pub step: usize,
    /// The element that indices count from.
    pub first: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum WhenEmpty {
    Null,
    HasAddress,
}

pub(super) enum Held {
    Values(Array),
    /// This many elements that the library has yet to write.
    Unwritten(usize),
    Pointers(Vec<Pointer>),
    /// As many bytes as the largest of these buffers says.
    Workspace(Vec<BufferId>, WhenEmpty),
}

pub(super) struct Buffer {
    pub name: &'static str,
    pub ty: DataType,
    pub role: Role,
    pub place: PointerMode,
    pub held: Held,
}

impl Buffer {
    /// 0 for a workspace whose size the library gives.
    pub fn len(&self) -> usize {
        match &self.held {
            Held::Values(array) => array.len(),
            Held::Unwritten(len) => *len,
            Held::Pointers(targets) => targets.len(),
            Held::Workspace(..) => 0,
        }
    }
}

pub struct CallStep {
    pub call: Call,
    pub symbol: Symbol,
    pub variant: Variant,
    pub expected: Reply,
    /// Another status that is right too.
    pub also: Option<Reply>,
    /// Null, unless it makes an object.
    pub created: Object,
}

#[derive(Clone, Copy)]
pub struct Foreseen {
    pub(super) value: Value,
    pub(super) bound: f64,
}

pub enum Step {
    /// By its number.
    Buffer(usize),
    Call(CallStep),
    BeginCapture,
    LaunchCapture,
    /// The elements that must hold certain values, by their index.
    Read(BufferId, BTreeMap<usize, Foreseen>),
    ExpectInteger(BufferId, i64),
}

/// The calls on the handle that cases share.
pub(super) struct HandleCalls {
    pub create: CallStep,
    pub set_mode: CallStep,
    pub set_stream: CallStep,
    pub destroy: CallStep,
}

pub struct Transcript {
    pub steps: Vec<Step>,
    pub(super) library: Library,
    pub(super) runtime: Vendor,
    pub(super) mode: PointerMode,
    pub(super) placement: Placement,
    pub(super) stream: Object,
    pub(super) follows_refusal: bool,
    pub(super) handle: HandleCalls,
    pub(super) buffers: Vec<Buffer>,
    /// The sizes that were asked of the library, and how many of them have their workspace.
    sizes: (Vec<BufferId>, usize),
}

impl Transcript {
    pub fn new(
        scope: &mut Scope,
        library: Library,
        mode: PointerMode,
        placement: Placement,
        follows_refusal: bool,
    ) -> Result<Self, DeviceError> {
        let runtime = match scope.runtime().backend().kind() {
            BackendKind::Cuda => Vendor::Nvidia,
            BackendKind::Hip | BackendKind::Host => Vendor::Amd,
        };
        let (handle, stream) = (Object::STAND_IN, scope.stream());
        let mut step = |call: Call| -> Result<CallStep, DeviceError> {
            let symbol = scope.symbol(&call, Variant::PLAIN)?;
            let expected = Reply::new(library.api(), symbol.vendor, Status::Success);
            let created = if call.args().contains(&Arg::Created) {
                handle
            } else {
                Object::NULL
            };
            Ok(CallStep {
                call,
                symbol,
                variant: Variant::PLAIN,
                expected,
                also: None,
                created,
            })
        };
        let handle = HandleCalls {
            create: step(handles::create(library))?,
            set_mode: step(handles::set_pointer_mode(library, handle, mode))?,
            set_stream: step(handles::set_stream(library, handle, stream))?,
            destroy: step(handles::destroy(library, handle))?,
        };
        let (steps, buffers, sizes) = Default::default();
        Ok(Self {
            steps,
            library,
            runtime,
            mode,
            placement,
            stream,
            follows_refusal,
            handle,
            buffers,
            sizes,
        })
    }

    fn push(&mut self, buffer: Buffer) {
        self.steps.push(Step::Buffer(self.buffers.len()));
        self.buffers.push(buffer);
    }

    pub fn add_buffer(&mut self, name: &'static str, contents: Contents, role: Role, place: PointerMode) {
        let (ty, held) = match contents {
            // With no call made, every size that the library is asked for stays 0.
            Contents::Poison(_, 0) if role == Role::Workspace => {
                return self.add_workspace(name, WhenEmpty::HasAddress);
            }
            Contents::Poison(ty, len) => (ty, Held::Unwritten(len)),
            Contents::Given(array) => (array.ty, Held::Values(array.clone())),
        };
        self.push(Buffer {
            name,
            ty,
            role,
            place,
            held,
        });
    }

    pub fn add_pointers(&mut self, targets: &[Pointer], place: PointerMode) {
        let held = Held::Pointers(targets.to_vec());
        self.push(Buffer {
            name: "members",
            ty: DataType::I64,
            role: Role::Input,
            place,
            held,
        });
    }

    /// It serves the sizes that were read since the last one or, if none was, all of them.
    pub fn add_workspace(&mut self, name: &'static str, when_empty: WhenEmpty) {
        let (sizes, served) = &mut self.sizes;
        let first = if *served < sizes.len() { *served } else { 0 };
        *served = sizes.len();
        let held = Held::Workspace(sizes[first..].to_vec(), when_empty);
        self.push(Buffer {
            name,
            ty: DataType::I8,
            role: Role::Workspace,
            place: PointerMode::Device,
            held,
        });
    }

    pub fn note_size_read(&mut self, buffer: BufferId) {
        if self.buffers[buffer.number()].role == Role::Workspace {
            self.sizes.0.push(buffer);
        }
    }

    pub fn expect_integer(&mut self, buffer: BufferId, expected: i64) {
        self.steps.push(Step::ExpectInteger(buffer, expected));
    }

    /// The last call may return `status` too.
    pub fn allow(&mut self, status: Status) {
        if let Some(Step::Call(step)) = self.steps.iter_mut().rfind(|step| matches!(step, Step::Call(_))) {
            step.also = Some(Reply::new(step.expected.api, step.expected.vendor, status)).filter(|also| also.code >= 0);
        }
    }

    /// Gives the step.
    pub fn read(&mut self, buffer: BufferId) -> usize {
        self.steps.push(Step::Read(buffer, BTreeMap::new()));
        self.steps.len() - 1
    }

    pub fn foresee(&mut self, read: ReadId, index: usize, value: Value, bound: f64) {
        if let Step::Read(_, foreseen) = &mut self.steps[read.step] {
            foreseen.insert(read.first + index, Foreseen { value, bound });
        }
    }

    pub(super) fn calls(&self) -> impl Iterator<Item = &CallStep> {
        self.steps
            .iter()
            .filter_map(|step| if let Step::Call(call) = step { Some(call) } else { None })
    }

    /// Keeps the steps up to the first results after call `number`, counted from 1, and of the calls that must be
    /// refused only that one.
    pub(super) fn end_after(&mut self, number: usize) {
        let (mut calls, mut has_read, mut has_ended) = (0, false, false);
        self.steps.retain(|step| {
            has_ended |= has_read && !matches!(step, Step::Read(..));
            match step {
                Step::Call(CallStep { expected, .. }) => {
                    calls += 1;
                    let is_bad = !expected.is(Status::Success) && !expected.is(Status::ZeroPivot);
                    !has_ended && (!is_bad || calls == number)
                }
                Step::Read(..) => {
                    has_read |= calls >= number;
                    !has_ended
                }
                _ => !has_ended,
            }
        });
    }

    pub(super) fn unchecked_outputs(&self) -> impl Iterator<Item = &'static str> {
        self.steps.iter().filter_map(|step| match step {
            Step::Read(id, foreseen)
                if foreseen
                    .values()
                    .all(|one| !one.is_checked(self.buffers[id.number()].ty)) =>
            {
                Some(&self.buffers[id.number()])
                    .filter(|buffer| buffer.len() > 0)
                    .map(|buffer| buffer.name)
            }
            _ => None,
        })
    }
}
