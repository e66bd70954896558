//! Captures a stream's work as a graph, and launches it.

use super::{DeviceError, Runtime};
use crate::api::call::{Created, Object};
use crate::api::runtime::{
    CaptureMode, hipGraphDestroy, hipGraphExecDestroy, hipGraphInstantiateWithFlags, hipGraphLaunch,
    hipStreamBeginCapture, hipStreamEndCapture,
};

/// A captured graph that has not been launched yet.
pub struct Graph(Object);

impl Runtime {
    /// Starts to capture the current stream's work as a graph.
    pub fn begin_capture(&mut self, mode: CaptureMode) -> Result<(), DeviceError> {
        self.call(hipStreamBeginCapture {
            stream: self.stream,
            mode,
        })
        .inspect_err(|_| self.replace_stream())
    }

    /// Ends the capture, and returns the graph.
    pub fn end_capture(&mut self) -> Result<Graph, DeviceError> {
        let graph = self.create(hipStreamEndCapture {
            stream: self.stream,
            pGraph: Created,
        });
        graph.map(Graph).inspect_err(|_| self.replace_stream())
    }

    /// Runs a captured graph once and destroys it.
    pub fn launch_graph(&mut self, Graph(graph): Graph) -> Result<(), DeviceError> {
        let executable = self.create(hipGraphInstantiateWithFlags {
            pGraphExec: Created,
            graph,
            flags: 0,
        })?;
        self.call(hipGraphLaunch {
            graphExec: executable,
            stream: self.stream,
        })?;
        self.synchronize()?;
        self.call(hipGraphExecDestroy { graphExec: executable })?;
        self.call(hipGraphDestroy { graph })
    }
}
