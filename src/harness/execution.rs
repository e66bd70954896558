//! The fields that every routine has, which say how its calls are made.

use super::parameters::Fields;
use crate::api::function::Variant;
use crate::api::runtime::CaptureMode;
use crate::data::options::PointerMode;
use crate::device::buffers::Placement;
use crate::device::runtime::StreamKind;
use crate::suite::field::Field;

const MAX_GUARD_ELEMENTS: usize = 8192;
const MAX_CONCURRENT: i64 = 64;
const MAX_TIMED_CALLS: i64 = 10_000;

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
    /// True if the calls are made several times, and must give the same bits.
    pub must_repeat: bool,
    /// True if each call is first made with each of its bad arguments.
    pub tries_bad_arguments: bool,
    /// True if the library is given an address even when it asks for a workspace of 0 bytes.
    pub has_spare_buffer: bool,
    /// True if the calls follow a failed runtime call whose error has not been cleared.
    pub follows_runtime_error: bool,
    /// The number of threads that make the calls at once, each with its own stream and handles.
    pub(super) concurrent: usize,
    /// The length of the guards around each buffer.
    pub(super) guard_elements: usize,
    pub placement: Placement,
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
    pub(super) fn declare(fields: &mut Fields) -> Self {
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
        Self {
            variant: fields.variant(),
            wants_host_mode: fields.flag_on_by_default(Field::PointerModeHost),
            wants_device_mode: fields.flag_on_by_default(Field::PointerModeDevice),
            has_own_stream: fields.flag(Field::OwnStream) || streams != 0,
            is_captured: fields.flag(Field::GraphTest),
            must_repeat: fields.flag(Field::RepeatabilityCheck),
            tries_bad_arguments: fields.context.is_bad_arg,
            has_spare_buffer: library.has_caller_workspaces && fields.flag(Field::SpareBuffer),
            follows_runtime_error: fields.flag(Field::AfterRefusal),
            concurrent: concurrent as usize,
            guard_elements,
            placement: fields.choice(Field::Placement),
            repetitions,
            sessions_if_repeated: 3,
        }
    }

    /// Makes the case run one session in each pointer mode, with no threads and no repetition.
    pub fn use_single_session(&mut self) {
        self.concurrent = 1;
        self.sessions_if_repeated = 1;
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
        if self.concurrent > 1 {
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
