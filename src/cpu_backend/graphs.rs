//! Implements graphs. A graph is the list of the captured calls that access device memory, and a launch repeats them.
//!
//! A call also runs when it is captured, so that it can return its status. Ending the capture undoes what it wrote to
//! the device.

use std::thread::{self, ThreadId};

use rustc_hash::FxHashMap;

use super::Implementation;
use super::context::{CallResult, Context, Handle};
use crate::api::function::{Function, Variant};
use crate::api::runtime::{EXECUTABLE, GRAPH, STREAM};
use crate::api::sparse::HANDLE;
use crate::api::status::Status;
use crate::device::raw::{RawArg, RawCall};

/// The copies of what a call read from the host, by address and length. A graph keeps these by value, as a kernel's
/// arguments are.
pub type HostInputs = FxHashMap<(u64, usize), Vec<u8>>;

/// One captured call.
#[derive(Clone)]
struct Node {
    function: &'static Function,
    variant: Variant,
    args: Vec<RawArg>,
    host_inputs: HostInputs,
    /// The state of the call's handle at the capture, if it takes one.
    handle: Option<Handle>,
    implementation: Implementation,
}

/// The state behind a `hipGraph_t` or a `hipGraphExec_t`.
#[derive(Clone, Default)]
pub struct Graph(Vec<Node>);

/// The graph so far of each thread that is capturing a stream.
pub type Captures = FxHashMap<ThreadId, Graph>;

/// Runs a call that can be a node, and adds it to this thread's capture if there is one.
pub fn run_or_capture(context: &mut Context, implementation: Implementation) -> CallResult {
    let thread = thread::current().id();
    if !context.device.captures.contains_key(&thread) {
        return implementation(context);
    }
    let accesses_before = context.device.memory.access_count;
    context.host_inputs = Some(HostInputs::default());
    implementation(context)?;
    if context.device.memory.access_count != accesses_before {
        let call = context.call();
        let node = Node {
            function: call.function,
            variant: call.variant,
            args: call.args.to_vec(),
            host_inputs: context.host_inputs.take().unwrap_or_default(),
            handle: handle_of(context).copied(),
            implementation,
        };
        context.device.captures.entry(thread).or_default().0.push(node);
    }
    Ok(())
}

pub fn begin_capture(context: &mut Context) -> CallResult {
    if context.address(STREAM) == 0 {
        return Err(Status::InvalidValue);
    }
    context.device.begin_work(context.address(STREAM))?;
    context.device.memory.begin_capture();
    context.device.captures.insert(thread::current().id(), Graph::default());
    Ok(())
}

pub fn end_capture(context: &mut Context) -> CallResult {
    let graph = context.device.captures.remove(&thread::current().id());
    context.device.memory.end_capture();
    context.create(graph.ok_or(Status::InvalidValue)?)
}

pub fn instantiate(context: &mut Context) -> CallResult {
    let graph = context.object::<Graph>(GRAPH)?.clone();
    context.create(graph)
}

pub fn launch(context: &mut Context) -> CallResult {
    let Graph(nodes) = context.object::<Graph>(EXECUTABLE)?.clone();
    context.device.begin_work(context.address(STREAM))?;
    for node in nodes {
        let call = RawCall {
            function: node.function,
            variant: node.variant,
            args: &node.args,
        };
        // SAFETY: this is the implementation of the call's function. It reads the host from the node's copies. A host
        // output must stay valid for as long as its graph is launched, as it must on a GPU.
        let mut replay = unsafe { Context::new(&call, context.device) };
        replay.host_inputs = Some(node.host_inputs);
        let present_handle = exchange_handle(&mut replay, node.handle);
        let result = (node.implementation)(&mut replay);
        exchange_handle(&mut replay, present_handle);
        result?;
    }
    Ok(())
}

fn handle_of<'c>(context: &'c mut Context) -> Option<&'c mut Handle> {
    if context.takes(HANDLE) {
        context.handle().ok()
    } else {
        None
    }
}

/// Gives the call's handle the state `handle`, and returns the state that it had.
fn exchange_handle(context: &mut Context, handle: Option<Handle>) -> Option<Handle> {
    Some(std::mem::replace(handle_of(context)?, handle?))
}
