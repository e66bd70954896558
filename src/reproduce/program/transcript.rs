//! The record of what one session does, in order: its arrays, its calls, and the values that it must read back.

use std::collections::BTreeMap;

use crate::api::call::{Arg, BufferId, Call, Object, Pointer};
use crate::api::function::Variant;
use crate::api::param::Kind;
use crate::api::status::{Status, StatusCode};
use crate::api::vendor::Vendor;
use crate::data::array::Array;
use crate::data::options::PointerMode;
use crate::data::scalar::{DataType, Value, modulus};
use crate::data::spread::Spread;
use crate::device::backend::{BackendKind, Symbol};
use crate::device::buffers::{Contents, Placement, Role};
use crate::device::handles;
use crate::device::runtime::{DeviceError, MemoryKind};
use crate::device::scope::Scope;
use crate::harness::observer::{SessionEvent, SessionInfo};
use crate::harness::{Positions, ReadId};
use crate::reference::compare::Expected;
use crate::reference::range::largest;
use crate::suite::library::Library;

/// The way in which a workspace of 0 bytes is passed.
#[derive(Clone, Copy, PartialEq)]
pub enum WhenEmpty {
    Null,
    HasAddress,
}

/// The contents of a buffer before the calls.
pub enum InitialContents {
    Values(Array),
    /// Values whose pieces lie far apart.
    Far(Array, Spread),
    /// This many elements that the library has yet to write.
    Unwritten(usize),
    Pointers(Vec<Pointer>),
    /// A workspace, as large as the largest of the sizes that the library writes to these buffers.
    Workspace(Vec<BufferId>, WhenEmpty),
}

/// A buffer of the session.
pub struct RecordedBuffer {
    pub name: &'static str,
    pub ty: DataType,
    pub role: Role,
    pub location: PointerMode,
    pub contents: InitialContents,
}

impl RecordedBuffer {
    /// Returns the number of elements, or 0 for a workspace whose size the library gives.
    pub fn len(&self) -> usize {
        match &self.contents {
            InitialContents::Values(array) | InitialContents::Far(array, _) => array.len(),
            InitialContents::Unwritten(len) => *len,
            InitialContents::Pointers(targets) => targets.len(),
            InitialContents::Workspace(..) => 0,
        }
    }
}

/// A call, and the status that it must return.
pub struct CallStep {
    pub call: Call,
    pub symbol: Symbol,
    pub variant: Variant,
    pub expected: StatusCode,
    /// Another status that is also right.
    pub tolerated: Option<StatusCode>,
    /// The object that the call creates, or null.
    pub created: Object,
}

impl CallStep {
    fn new(call: Call, symbol: Symbol, variant: Variant, expected: Status, created: Object) -> Self {
        let expected = StatusCode::new(call.function().api, symbol.vendor, expected);
        Self {
            call,
            symbol,
            variant,
            expected,
            tolerated: None,
            created,
        }
    }

    /// Returns whether the call takes the library's handle, and so may start work on the device.
    pub fn takes_handle(&self) -> bool {
        self.call
            .function()
            .params
            .iter()
            .any(|param| matches!(param.kind, Kind::Handle))
    }
}

/// The right value of one element of an output.
#[derive(Clone, Copy)]
pub struct ExpectedElement {
    pub value: Value,
    pub bound: f64,
}

impl ExpectedElement {
    /// Returns whether the program can check this element. Near the end of the type's range it cannot, since a right
    /// library may give an infinity or a NaN there.
    pub fn is_checkable(&self, ty: DataType) -> bool {
        self.value.re.is_nan()
            || (!ty.is_complex() && self.value.re.is_infinite())
            || ty.is_integer()
            || modulus(self.value) + self.bound <= largest(ty)
    }
}

/// One thing that a session does.
pub enum Step {
    /// The buffer with this number is added.
    Buffer(usize),
    Call(CallStep),
    BeginCapture,
    EndCapture,
    LaunchGraph,
    DestroyGraph,
    Save(BufferId),
    Restore(BufferId),
    Overwrite(BufferId, Array),
    /// A buffer is read. The map holds the elements whose right values are known, by their index.
    Read(BufferId, BTreeMap<usize, ExpectedElement>),
    ExpectInteger(BufferId, i64),
}

/// The calls that manage the library's handle. Cases share one, so these are not among a session's steps.
pub struct HandleCalls {
    pub create: CallStep,
    pub set_mode: CallStep,
    pub set_stream: CallStep,
    pub destroy: CallStep,
}

impl HandleCalls {
    fn new(scope: &mut Scope, library: Library, mode: PointerMode) -> Result<Self, DeviceError> {
        let handle = Object::STAND_IN;
        let stream = scope.stream();
        let mut step = |call: Call| -> Result<CallStep, DeviceError> {
            let symbol = scope.symbol(&call, Variant::PLAIN)?;
            let created = if call.args().contains(&Arg::Created) {
                handle
            } else {
                Object::NULL
            };
            Ok(CallStep::new(call, symbol, Variant::PLAIN, Status::Success, created))
        };
        Ok(Self {
            create: step(handles::create(library))?,
            set_mode: step(handles::set_pointer_mode(library, handle, mode))?,
            set_stream: step(handles::set_stream(library, handle, stream))?,
            destroy: step(handles::destroy(library, handle))?,
        })
    }
}

/// Everything that is needed to write one session as C.
pub struct Transcript {
    pub library: Library,
    /// The vendor of the runtime: HIP or CUDA.
    pub runtime: Vendor,
    pub mode: PointerMode,
    pub placement: Placement,
    pub stream: Object,
    pub follows_runtime_error: bool,
    pub memory: MemoryKind,
    /// The variables that the case needs in its environment.
    pub variables: &'static [(&'static str, &'static str)],
    pub handle: HandleCalls,
    /// The buffers, by their number.
    pub buffers: Vec<RecordedBuffer>,
    pub steps: Vec<Step>,
    /// The buffers from which workspace sizes were read.
    sizes: Vec<BufferId>,
    /// The number of `sizes` that already have their workspace.
    sizes_served: usize,
}

impl Transcript {
    /// Starts the transcript of a session that has just opened.
    pub fn new(scope: &mut Scope, info: SessionInfo) -> Result<Self, DeviceError> {
        Ok(Self {
            library: info.library,
            runtime: match scope.runtime().backend().kind() {
                BackendKind::Cuda => Vendor::Nvidia,
                BackendKind::Hip | BackendKind::Host => Vendor::Amd,
            },
            mode: info.mode,
            placement: info.execution.placement,
            stream: scope.stream(),
            follows_runtime_error: info.execution.follows_runtime_error,
            memory: info.execution.memory,
            variables: info.execution.environment.variables,
            handle: HandleCalls::new(scope, info.library, info.mode)?,
            buffers: Vec::new(),
            steps: Vec::new(),
            sizes: Vec::new(),
            sizes_served: 0,
        })
    }

    /// Records one step of the session.
    pub fn record(&mut self, event: SessionEvent) {
        match event {
            SessionEvent::BufferAdded {
                name,
                contents,
                role,
                location,
            } => self.add_array(name, contents, role, location),
            SessionEvent::PointersAdded { targets, location } => self.add_buffer(RecordedBuffer {
                name: "members",
                ty: DataType::I64,
                role: Role::Input,
                location,
                contents: InitialContents::Pointers(targets.to_vec()),
            }),
            SessionEvent::NullWorkspaceAdded { name } => self.add_workspace(name, WhenEmpty::Null),
            SessionEvent::CallMade {
                call,
                symbol,
                variant,
                expected,
                created,
            } => {
                let step = CallStep::new(call.clone(), symbol, variant, expected, created);
                self.steps.push(Step::Call(step));
            }
            SessionEvent::StatusTolerated(status) => self.tolerate(status),
            SessionEvent::CaptureBegan => self.steps.push(Step::BeginCapture),
            SessionEvent::CaptureEnded => self.steps.push(Step::EndCapture),
            SessionEvent::GraphLaunched => self.steps.push(Step::LaunchGraph),
            SessionEvent::GraphDestroyed => self.steps.push(Step::DestroyGraph),
            SessionEvent::BufferSaved(buffer) => self.steps.push(Step::Save(buffer)),
            SessionEvent::BufferRestored(buffer) => self.steps.push(Step::Restore(buffer)),
            SessionEvent::BufferOverwritten(buffer, contents) => {
                self.steps.push(Step::Overwrite(buffer, contents.clone()));
            }
            SessionEvent::IntegerRead(buffer) if self.buffers[buffer.number()].role == Role::Workspace => {
                self.sizes.push(buffer);
            }
            SessionEvent::IntegerExpected(buffer, expected) => self.steps.push(Step::ExpectInteger(buffer, expected)),
            SessionEvent::IntegerRead(_) | SessionEvent::BetaGiven(_) => {}
        }
    }

    /// Records that `buffer` is read, and returns the index of that step.
    pub fn record_read(&mut self, buffer: BufferId) -> usize {
        self.steps.push(Step::Read(buffer, BTreeMap::new()));
        self.steps.len() - 1
    }

    /// Records the values that `read` must find at `positions`, which are `expected` times `factor`. They replace any
    /// that were recorded there before.
    pub fn expect_values(&mut self, read: ReadId, positions: &Positions, expected: &Expected, factor: f64) {
        let Step::Read(_, elements) = &mut self.steps[read.step] else {
            return;
        };
        for (index, position) in positions.iter() {
            let element = ExpectedElement {
                value: expected.values.values[index] * factor,
                bound: expected.bound(index) * factor,
            };
            elements.insert(read.first + position, element);
        }
    }

    fn add_buffer(&mut self, buffer: RecordedBuffer) {
        self.steps.push(Step::Buffer(self.buffers.len()));
        self.buffers.push(buffer);
    }

    fn add_array(&mut self, name: &'static str, contents: Contents, role: Role, location: PointerMode) {
        let (ty, contents) = match contents {
            // A dry run makes no call, so every size that the library is asked for stays 0.
            Contents::Poison(_, 0) if role == Role::Workspace => {
                return self.add_workspace(name, WhenEmpty::HasAddress);
            }
            Contents::Poison(ty, len) => (ty, InitialContents::Unwritten(len)),
            Contents::Given(array) => (array.ty, InitialContents::Values(array.clone())),
            Contents::Far(array, spread) => (array.ty, InitialContents::Far(array.clone(), spread.clone())),
        };
        self.add_buffer(RecordedBuffer {
            name,
            ty,
            role,
            location,
            contents,
        });
    }

    /// Adds a workspace for the sizes that were read since the last workspace. If there are none, it is for all sizes.
    fn add_workspace(&mut self, name: &'static str, when_empty: WhenEmpty) {
        let first = if self.sizes_served < self.sizes.len() {
            self.sizes_served
        } else {
            0
        };
        self.sizes_served = self.sizes.len();
        self.add_buffer(RecordedBuffer {
            name,
            ty: DataType::I8,
            role: Role::Workspace,
            location: PointerMode::Device,
            contents: InitialContents::Workspace(self.sizes[first..].to_vec(), when_empty),
        });
    }

    /// Allows the last call to return `status` too, if its library has such a status.
    fn tolerate(&mut self, status: Status) {
        if let Some(Step::Call(step)) = self.steps.iter_mut().rfind(|step| matches!(step, Step::Call(_))) {
            let tolerated = StatusCode::new(step.expected.api, step.expected.vendor, status);
            step.tolerated = (tolerated.code >= 0).then_some(tolerated);
        }
    }

    pub fn calls(&self) -> impl Iterator<Item = &CallStep> {
        self.steps.iter().filter_map(|step| match step {
            Step::Call(call) => Some(call),
            _ => None,
        })
    }

    /// Drops every step after the first results that follow call `number`, counted from 1. It also drops all other
    /// calls that must return an error status.
    pub fn end_after(&mut self, number: usize) {
        let mut calls = 0;
        let mut has_read_results = false;
        for step in std::mem::take(&mut self.steps) {
            match &step {
                Step::Read(..) => has_read_results |= calls >= number,
                _ if has_read_results => break,
                Step::Call(CallStep { expected, .. }) => {
                    calls += 1;
                    let expects_error = !expected.is(Status::Success) && !expected.is(Status::ZeroPivot);
                    if expects_error && calls != number {
                        continue;
                    }
                }
                _ => {}
            }
            self.steps.push(step);
        }
    }

    /// Returns the names of the outputs that are read, but have no element that the program can check.
    pub fn unchecked_outputs(&self) -> impl Iterator<Item = &'static str> {
        self.steps.iter().filter_map(|step| {
            let Step::Read(id, elements) = step else { return None };
            let buffer = &self.buffers[id.number()];
            let is_checked = elements.values().any(|element| element.is_checkable(buffer.ty));
            (buffer.len() > 0 && !is_checked).then_some(buffer.name)
        })
    }
}
