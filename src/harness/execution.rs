//! The fields that every routine has: how its calls are made, whatever they are.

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

/// A routine may change these before it runs its calls.
#[derive(Clone, Copy)]
pub struct Execution {
    /// The symbol that typed functions resolve to.
    pub variant: Variant,
    pub wants_host_mode: bool,
    pub wants_device_mode: bool,
    pub has_own_stream: bool,
    /// The call that does the work is captured into a graph, and launched from that.
    pub is_captured: bool,
    /// The calls are made several times, and must give the same bits.
    pub must_repeat: bool,
    /// Each call is first made with each of its bad arguments.
    pub tries_bad_arguments: bool,
    /// Where the library asks for a workspace of 0 bytes, it is given an address all the same.
    pub has_spare_buffer: bool,
    /// A call of the runtime has failed before, and nobody has asked for its last error.
    pub(super) follows_refusal: bool,
    /// How many threads make the calls at once, each on a stream and with handles of its own.
    pub(super) concurrent: usize,
    pub(super) guard_elements: usize,
    pub(super) placement: Placement,
    pub(super) repetitions: Repetitions,
}

/// How often a timed case makes each call that does its work.
#[derive(Clone, Copy)]
pub(super) struct Repetitions {
    pub warm_up: usize,
    pub timed: usize,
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
        let mut count = |field, unset| {
            if fields.has(field) {
                fields.integer(field)
            } else {
                unset
            }
            .clamp(1, MAX_TIMED_CALLS)
        };
        let repetitions = Repetitions {
            warm_up: count(Field::ColdIters, 2) as usize,
            timed: count(Field::Iters, 10) as usize,
        };
        Self {
            variant: fields.variant(),
            wants_host_mode: fields.flag_on_by_default(Field::PointerModeHost),
            wants_device_mode: fields.flag_on_by_default(Field::PointerModeDevice),
            has_own_stream: fields.flag(Field::OwnStream) || streams != 0,
            is_captured: fields.flag(Field::GraphTest),
            must_repeat: fields.flag(Field::RepeatabilityCheck),
            tries_bad_arguments: fields.circumstances.is_bad_arg,
            has_spare_buffer: library.has_caller_workspaces && fields.flag(Field::SpareBuffer),
            follows_refusal: fields.flag(Field::AfterRefusal),
            concurrent: concurrent as usize,
            guard_elements,
            placement: fields.choice(Field::Placement),
            repetitions,
        }
    }

    pub(super) fn modes(&self) -> &'static [PointerMode] {
        match (self.wants_host_mode, self.wants_device_mode) {
            (true, true) => &[PointerMode::Host, PointerMode::Device],
            (false, true) => &[PointerMode::Device],
            // A suite that turns both modes off is checked all the same.
            (_, false) => &[PointerMode::Host],
        }
    }

    /// The strictest that lets the case's other threads allocate and wait meanwhile.
    pub(super) fn capture_mode(&self) -> CaptureMode {
        if self.concurrent > 1 {
            CaptureMode::ThreadLocal
        } else {
            CaptureMode::Global
        }
    }

    /// The null stream cannot be captured.
    pub(super) fn stream(&self) -> StreamKind {
        if self.has_own_stream || self.is_captured {
            StreamKind::NonBlocking
        } else {
            StreamKind::Null
        }
    }
}
