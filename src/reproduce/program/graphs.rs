//! Writes the statements that capture a call into a graph, and launch it.

use super::block::Block;

impl Block<'_> {
    pub fn begin_capture(&mut self) {
        let runtime = self.body.runtime;
        self.body.check(&format!(
            "{runtime}StreamBeginCapture(stream, {runtime}StreamCaptureModeGlobal)"
        ));
    }

    pub fn end_capture(&mut self) {
        self.graph = self.new_name("graph");
        let (runtime, graph) = (self.body.runtime, &self.graph);
        self.body.line(&format!("{runtime}Graph_t {graph};"));
        self.body.line(&format!("{runtime}GraphExec_t {graph}_executable;"));
        self.body.check(&format!("{runtime}StreamEndCapture(stream, &{graph})"));
        self.body.check(&format!(
            "{runtime}GraphInstantiateWithFlags(&{graph}_executable, {graph}, 0)"
        ));
    }

    pub fn launch_graph(&mut self) {
        let (runtime, graph) = (self.body.runtime, &self.graph);
        self.body
            .check(&format!("{runtime}GraphLaunch({graph}_executable, stream)"));
        self.is_busy = true;
    }

    pub fn destroy_graph(&mut self) {
        self.wait();
        let (runtime, graph) = (self.body.runtime, &self.graph);
        self.body
            .check(&format!("{runtime}GraphExecDestroy({graph}_executable)"));
        self.body.check(&format!("{runtime}GraphDestroy({graph})"));
    }
}
