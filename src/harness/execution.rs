//! The fields that every routine has, which say how its calls are made.

use super::environment::Environment;
use super::parameters::Fields;
use super::scaling::Scaling;
use super::session::Launch;
use crate::api::function::Variant;
use crate::api::runtime::CaptureMode;
use crate::data::options::PointerMode;
use crate::device::buffers::Placement;
use crate::device::runtime::{MemoryKind, StreamKind};
use crate::suite::field::Field;

const MAX_GUARD_ELEMENTS: usize = 8192;
const MAX_CONCURRENT: i64 = 64;
const MAX_TIMED_CALLS: i64 = 10_000;
/// The number of times that a case which must repeat makes its calls, on each device and in each pointer mode.
const REPEATED_SESSIONS: usize = 5;

/// The devices on which a case makes its calls. The first is always the worker's own.
#[derive(Clone, Copy, PartialEq)]
pub enum Devices {
    /// This many devices, one after another. The case is skipped on a machine with fewer.
    Exactly(usize),
    /// As many devices as there are, up to this number, one after another.
    AtMost(usize),
    /// Every device at once, each from a thread of its own.
    AllAtOnce,
}

impl Devices {
    pub const ONE: Self = Self::Exactly(1);

    /// Returns the largest number of devices that the case can use.
    pub(super) fn max_count(self) -> usize {
        match self {
            Self::Exactly(count) | Self::AtMost(count) => count,
            Self::AllAtOnce => usize::MAX,
        }
    }
}

/// The settings with which a case's calls are made. A routine may change the public fields before it runs them.
#[derive(Clone, Copy)]
pub struct Execution {
    /// The type, batching and integer width that select each function's symbol.
    pub variant: Variant,
    pub wants_host_mode: bool,
    pub wants_device_mode: bool,
    /// True if the calls go to a non-blocking stream, and not to the null stream.
    pub has_own_stream: bool,
    /// True if the call that does the work is captured into a graph and launched from it.
    pub is_captured: bool,
    /// True if an earlier call has sized the outputs by the inputs' values, which must then stay as they are.
    pub values_decide_sizes: bool,
    /// True if the calls are repeated until it is clear whether they lose memory.
    pub(super) checks_leaks: bool,
    /// True if each session makes its calls twice, the second time with the first's info objects.
    pub(super) reuses_objects: bool,
    /// True if the calls are made several times, and must give the same bits.
    pub must_repeat: bool,
    /// True if each call is first made with each of its bad arguments.
    pub tries_bad_arguments: bool,
    /// True if the library is given an address even when it asks for a workspace of 0 bytes.
    pub has_spare_buffer: bool,
    /// True if the handle is given a workspace of exactly the size that the library asks for.
    pub has_exact_workspace: bool,
    /// True if the calls follow a failed runtime call whose error has not been cleared.
    pub follows_runtime_error: bool,
    pub devices: Devices,
    /// The kind of memory that holds the buffers on the device.
    pub memory: MemoryKind,
    pub environment: Environment,
    /// The number of threads that make the calls at once, each with its own stream and handles.
    pub(super) concurrent: usize,
    /// The length of the guards around each buffer.
    pub(super) guard_elements: usize,
    pub placement: Placement,
    pub(super) scaling: Scaling,
    pub(super) repetitions: Repetitions,
    /// The number of sessions in each pointer mode when `must_repeat` is set.
    pub(super) sessions_if_repeated: usize,
}

/// The number of times that a timed case makes each call that does its work.
#[derive(Clone, Copy)]
pub(super) struct Repetitions {
    pub warm_up: usize,
    pub timed: usize,
}

/// Reads a number of calls for `--bench`. A suite that lacks `field` gets `default`.
fn call_count(fields: &mut Fields, field: Field, default: i64) -> usize {
    let count = if fields.has(field) {
        fields.integer(field)
    } else {
        default
    };
    count.clamp(1, MAX_TIMED_CALLS) as usize
}

impl Execution {
    pub(super) fn declare(fields: &mut Fields, environment: Environment) -> Self {
        let [threads, streams] = [Field::Threads, Field::Streams].map(|field| fields.integer(field));
        let concurrent = threads.max(1).saturating_mul(streams.max(1));
        fields.require(
            concurrent <= MAX_CONCURRENT,
            "`threads` times `streams` is over the limit of 64",
        );
        let library = fields.library().descriptor();
        let guard_elements = library
            .guard_elements
            .unwrap_or_else(|| (fields.integer(Field::Pad) as usize).min(MAX_GUARD_ELEMENTS));
        let repetitions = Repetitions {
            warm_up: call_count(fields, Field::ColdIters, 2),
            timed: call_count(fields, Field::Iters, 10),
        };
        let device_count = fields.size(Field::Devices).max(1);
        let memory = if fields.flag(Field::Hmm) {
            MemoryKind::Managed
        } else {
            MemoryKind::Device
        };
        let mut execution = Self {
            variant: fields.variant(),
            wants_host_mode: fields.flag_on_by_default(Field::PointerModeHost),
            wants_device_mode: fields.flag_on_by_default(Field::PointerModeDevice),
            has_own_stream: fields.flag(Field::OwnStream) || streams != 0,
            is_captured: fields.flag(Field::GraphTest),
            values_decide_sizes: false,
            checks_leaks: fields.flag(Field::LeakCheck),
            reuses_objects: fields.flag(Field::ReuseObjects),
            must_repeat: fields.flag(Field::RepeatabilityCheck),
            tries_bad_arguments: fields.context.is_bad_arg,
            has_spare_buffer: library.has_caller_workspaces && fields.flag(Field::SpareBuffer),
            has_exact_workspace: fields.flag(Field::ExactWorkspace),
            follows_runtime_error: fields.flag(Field::AfterRefusal),
            devices: Devices::Exactly(device_count),
            memory,
            environment,
            concurrent: concurrent as usize,
            guard_elements,
            placement: fields.choice(Field::Placement),
            scaling: Scaling::default(),
            repetitions,
            sessions_if_repeated: REPEATED_SESSIONS,
        };
        if execution.must_repeat && device_count > 1 {
            execution.devices = Devices::AtMost(device_count);
        }
        execution
    }

    /// Makes the case run one session in each pointer mode, on one device, with no threads and no repetition.
    pub fn use_single_session(&mut self) {
        self.devices = Devices::ONE;
        self.concurrent = 1;
        self.sessions_if_repeated = 1;
    }

    /// Returns whether several sessions are open at the same time.
    pub(super) fn has_threads(&self) -> bool {
        self.concurrent > 1 || self.devices == Devices::AllAtOnce
    }

    /// Returns whether other cases on the device could hide a fault of this one, or cause one.
    ///
    /// A slot's uploads come before any later work on the null stream, which would hide a library that ignores its own
    /// stream. A capture forbids some calls on every thread.
    pub(super) fn needs_whole_device(&self) -> bool {
        self.stream() != StreamKind::Null
            || self.concurrent > 1
            || self.devices != Devices::ONE
            || self.memory != MemoryKind::Device
            || self.follows_runtime_error
            || self.checks_leaks
            || self.environment != Environment::USUAL
    }

    /// Returns the number of sessions in one pointer mode whose outputs are all kept until they are compared.
    pub(super) fn sessions_kept(&self) -> usize {
        let per_device = self.concurrent * self.launches().len() * (1 + usize::from(self.reuses_objects));
        match self.devices {
            Devices::Exactly(count) => per_device.saturating_mul(count),
            Devices::AtMost(_) | Devices::AllAtOnce => per_device,
        }
    }

    /// Returns the launches of a graph whose results are checked. Each has sessions of its own.
    pub(super) fn launches(&self) -> &'static [Launch] {
        if self.is_captured && !self.tries_bad_arguments {
            &[Launch::First, Launch::Second]
        } else {
            &[Launch::First]
        }
    }

    /// Returns the pointer modes to run in.
    pub(super) fn modes(&self) -> &'static [PointerMode] {
        match (self.wants_host_mode, self.wants_device_mode) {
            (true, true) => &[PointerMode::Host, PointerMode::Device],
            (false, true) => &[PointerMode::Device],
            // A suite that turns both modes off is checked all the same.
            (_, false) => &[PointerMode::Host],
        }
    }

    /// Returns the strictest capture mode that lets the case's other threads allocate and wait meanwhile.
    pub(super) fn capture_mode(&self) -> CaptureMode {
        if self.has_threads() {
            CaptureMode::ThreadLocal
        } else {
            CaptureMode::Global
        }
    }

    /// Returns the kind of stream to use. A captured case needs its own, since the null stream cannot be captured.
    pub(super) fn stream(&self) -> StreamKind {
        if self.has_own_stream || self.is_captured {
            StreamKind::NonBlocking
        } else {
            StreamKind::Null
        }
    }
}
