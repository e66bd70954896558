//! Captures a stream's work as a graph, and launches it.

use super::{DeviceError, Runtime};
use crate::api::call::{Created, Object};
use crate::api::runtime::{
    CaptureMode, hipGraphDestroy, hipGraphExecDestroy, hipGraphInstantiateWithFlags, hipGraphLaunch,
    hipStreamBeginCapture, hipStreamEndCapture,
};

/// A captured graph that is ready to be launched.
pub struct Graph {
    graph: Object,
    executable: Object,
}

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
        let graph = graph.inspect_err(|_| self.replace_stream())?;
        let executable = self.create(hipGraphInstantiateWithFlags {
            pGraphExec: Created,
            graph,
            flags: 0,
        })?;
        Ok(Graph { graph, executable })
    }

    /// Runs a graph, and waits for it.
    pub fn launch_graph(&mut self, graph: &Graph) -> Result<(), DeviceError> {
        self.call(hipGraphLaunch {
            graphExec: graph.executable,
            stream: self.stream,
        })?;
        self.synchronize()
    }

    pub fn destroy_graph(&mut self, Graph { graph, executable }: Graph) -> Result<(), DeviceError> {
        self.call(hipGraphExecDestroy { graphExec: executable })?;
        self.call(hipGraphDestroy { graph })
    }
}
