//! The hook points through which fault injection, `--dump` and the C recorder take part in an attempt.
//!
//! An [`Observer`] lasts for one attempt, and may attach a [`SessionObserver`] to each of its sessions. Every hook does
//! nothing by default. Whatever is costly to compute is passed as a closure.

use super::case_error::CaseResult;
use super::execution::Execution;
use super::output::{Output, Positions};
use super::settings::Instructions;
use crate::api::call::{BufferId, Call, Object, Pointer};
use crate::api::function::Variant;
use crate::api::status::Status;
use crate::data::array::Array;
use crate::data::dense::Dense;
use crate::data::options::PointerMode;
use crate::data::scalar::Value;
use crate::data::sparse::Sparse;
use crate::device::backend::Symbol;
use crate::device::buffers::{Contents, Role};
use crate::device::runtime::DeviceError;
use crate::device::scope::Scope;
use crate::reference::compare::Expected;
use crate::suite::library::Library;
use crate::verdict::Verdict;

/// Creates the observers that are defined outside the harness.
pub trait ObserverFactory: Send + Sync {
    /// Returns the observers that `instructions` ask for, for one attempt.
    fn observers<'a>(&'a self, instructions: &'a Instructions) -> Vec<Box<dyn Observer + 'a>>;
}

/// Follows one attempt at a case. The hooks are listed in the order in which they are first called.
pub trait Observer: Sync {
    /// Returns whether it uses `input_generated`, so that a routine should build a matrix just to report it.
    fn wants_matrices(&self) -> bool {
        false
    }

    /// Receives an input that the library will be given.
    fn input_generated(&self, _name: &str, _matrix: &dyn Fn() -> Sparse) {}

    /// Runs before the case waits for the device. It may change how the calls are made.
    fn before_device(&self, _execution: &mut Execution) {}

    /// Runs once the case holds the device. `rehearse` runs the calls in an extra session, and discards its outputs.
    fn before_sessions(&self, _rehearse: &mut dyn FnMut() -> CaseResult) -> CaseResult {
        Ok(())
    }

    /// Returns whether each output must keep a copy of what it held before the call.
    fn needs_initial_contents(&self) -> bool {
        false
    }

    /// Returns the observer for a session that has just opened, if it wants one.
    fn open_session(&self, _scope: &mut Scope, _info: SessionInfo) -> OpenedSession<'_> {
        Ok(None)
    }

    /// Runs after the case has released the device, if its calls succeeded.
    fn after_device(&self) {}

    /// Receives values that a right `output` holds, and their positions in it. `expected` returns `None` if they are
    /// not known.
    fn output_expected(&self, _output: &Output, _expected: &dyn Fn() -> Option<(Positions, Expected)>) {}

    /// Receives values that failed their comparison, and the reference for them.
    fn output_wrong(&self, _got: &[Value], _reference: &Dense) {}

    /// Receives the attempt's verdict, and may amend it.
    fn finish(&self, _verdict: &mut Verdict) {}
}

/// The result of [`Observer::open_session`].
pub type OpenedSession<'a> = Result<Option<Box<dyn SessionObserver + 'a>>, DeviceError>;

/// The settings with which a session makes its calls.
#[derive(Clone, Copy)]
pub struct SessionInfo {
    pub library: Library,
    pub mode: PointerMode,
    pub execution: Execution,
}

/// Follows one session, on that session's thread.
pub trait SessionObserver {
    /// Receives each step of the session, in order.
    fn event(&mut self, _event: SessionEvent) {}

    /// Runs after each call that does the routine's work, and once more when all the calls have succeeded.
    fn work_submitted(&mut self, _scope: &mut Scope) -> CaseResult {
        Ok(())
    }

    /// Receives an output that was just read from `buffer`, and may change it before the routine sees it.
    fn output_read(&mut self, _buffer: BufferId, _kind: OutputKind, _output: &mut Output) {}
}

/// The meaning of an output's elements.
#[derive(Clone, Copy, PartialEq)]
pub enum OutputKind {
    /// Each element has one right value, within a bound.
    Values,
    /// The elements are labels that the library is free to choose, such as colours.
    Labels,
}

/// A step of a session.
#[derive(Clone, Copy)]
pub enum SessionEvent<'a> {
    BufferAdded {
        name: &'static str,
        contents: Contents<'a>,
        role: Role,
        location: PointerMode,
    },
    /// An array of pointers was added.
    PointersAdded {
        targets: &'a [Pointer],
        location: PointerMode,
    },
    /// An empty workspace was added, which is passed as null.
    NullWorkspaceAdded {
        name: &'static str,
    },
    /// The routine has named the scalar that multiplies the old output.
    BetaGiven(Value),
    CallMade {
        call: &'a Call,
        symbol: Symbol,
        variant: Variant,
        expected: Status,
        /// The object that the call created, or null.
        created: Object,
    },
    /// The last call would also have been right to return this status.
    StatusTolerated(Status),
    CaptureBegan,
    CaptureEnded,
    /// The graph of the last capture was launched.
    GraphLaunched,
    GraphDestroyed,
    /// A copy of this buffer was made, for `BufferRestored` to put back.
    BufferSaved(BufferId),
    BufferRestored(BufferId),
    BufferOverwritten(BufferId, &'a Array),
    /// The routine read a count, a size or a position from this buffer.
    IntegerRead(BufferId),
    /// The buffer must hold this integer.
    IntegerExpected(BufferId, i64),
}
