//! Makes a call from a graph.
//!
//! An application captures a call once, and launches the graph many times with new values in the same arrays. So a
//! captured case has two sessions in each pointer mode, and the results of both are checked. The first launches its
//! graph once. The second captures and launches it with other values, and launches it again with the case's own. That
//! finds a library that reads an array during the capture, or that resets its workspace outside the graph.

use super::Session;
use crate::api::call::{BufferId, Call};
use crate::api::status::Status;
use crate::data::array::Array;
use crate::data::scalar::Value;
use crate::device::buffers::Role;
use crate::device::runtime::{DeviceError, Graph};
use crate::harness::case_error::{CaseError, CaseResult};
use crate::harness::observer::SessionEvent;
use crate::verdict::Cause;
use crate::verdict::rules::WrongStatus;

/// The factors that give an array its other values. Powers of two keep every sign, zero and pivot as it is.
///
/// The arrays of a session take them in turn, since a solve would cancel a factor that they all shared.
const FACTORS: [f64; 5] = [0.5, 0.25, 0.125, 0.0625, 0.03125];

/// The launch of a graph whose results a session returns.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Launch {
    /// The first launch, or the call itself if it is not captured.
    #[default]
    First,
    /// The second launch, after new values were put in the arrays.
    Second,
}

impl Launch {
    /// Returns the words that a message needs to say which launch it is about.
    pub fn qualifier(self) -> &'static str {
        match self {
            Self::First => "",
            Self::Second => " after the graph's second launch",
        }
    }
}

impl Session<'_> {
    /// Captures `call` into a graph, and launches the graph.
    pub(super) fn call_captured(&mut self, call: &Call) -> CaseResult {
        let own_contents = match self.plan.launch {
            Launch::First => None,
            Launch::Second => Some(self.substitute_values()?),
        };
        let caller = self.attempt.caller;
        caller.begin_capture(&mut self.scope, self.plan.execution.capture_mode())?;
        self.notify(SessionEvent::CaptureBegan);
        let called = self.call_checked(call, Status::Success);
        // The capture must end even if the call failed.
        let graph = caller.end_capture(&mut self.scope);
        if let Err(error) = called {
            if let Ok(Some(graph)) = graph {
                self.scope.runtime().destroy_graph(graph)?;
            }
            return Err(error);
        }
        self.notify(SessionEvent::CaptureEnded);
        if let Err(error) = graph.and_then(|graph| self.run_graph(graph, own_contents)) {
            let message = format!("the call cannot run from a graph: {error}");
            self.fail_unless_known_status(call, Cause::Status, message, |status| {
                status == WrongStatus::BreaksCapture
            })?;
            return Err(CaseError::KnownBug);
        }
        Ok(())
    }

    /// Launches `graph` and destroys it. If `own_contents` are given, it puts them back and launches it again first.
    fn run_graph(
        &mut self,
        graph: Option<Graph>,
        own_contents: Option<Vec<(BufferId, Array)>>,
    ) -> Result<(), DeviceError> {
        self.launch(graph.as_ref())?;
        if let Some(contents) = own_contents {
            for (id, array) in &contents {
                self.notify(SessionEvent::BufferRestored(*id));
                self.scope.restore(*id, array)?;
            }
            self.launch(graph.as_ref())?;
        }
        self.notify(SessionEvent::GraphDestroyed);
        graph.map_or(Ok(()), |graph| self.scope.runtime().destroy_graph(graph))
    }

    fn launch(&mut self, graph: Option<&Graph>) -> Result<(), DeviceError> {
        self.notify(SessionEvent::GraphLaunched);
        self.scope.flush_uploads()?;
        graph.map_or(Ok(()), |graph| self.scope.runtime().launch_graph(graph))
    }

    /// Gives each floating-point operand on the device other values. Integers stay, since they may be indices.
    ///
    /// Returns what every array held that this or the launch may change.
    fn substitute_values(&mut self) -> CaseResult<Vec<(BufferId, Array)>> {
        let own_contents = self.save_buffers(|buffer| match buffer.role {
            Role::Input => !buffer.ty.is_integer(),
            Role::Output => true,
            Role::Workspace => false,
        })?;
        for (id, _) in &own_contents {
            self.notify(SessionEvent::BufferSaved(*id));
        }
        if !self.plan.execution.values_decide_sizes {
            let floats = own_contents.iter().filter(|(_, array)| !array.ty.is_integer());
            for ((id, array), factor) in floats.zip(FACTORS.into_iter().cycle()) {
                let values: Vec<Value> = (0..array.len()).map(|index| array.get(index) * factor).collect();
                self.overwrite_buffer(*id, &Array::from_values(array.ty, &values))?;
            }
        }
        Ok(own_contents)
    }
}
