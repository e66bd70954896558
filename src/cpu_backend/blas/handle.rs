//! Implements a rocBLAS handle's creation, its workspace, its size queries and its newer settings.

use crate::api::blas::{
    ALPHA_STRIDE, BETA_STRIDE, CREATE, DESTROY, DEVICE_FREE, DEVICE_MALLOC, EMULATION_STRATEGY, GET_ALPHA_STRIDE,
    GET_BETA_STRIDE, GET_EMULATION_STRATEGY, INITIALIZE, MODE_FOUND, SET_ALPHA_STRIDE, SET_BETA_STRIDE,
    SET_EMULATION_STRATEGY, SET_WORKSPACE, START_SIZE_QUERY, STOP_SIZE_QUERY, STRIDE_FOUND, WORKSPACE, WORKSPACE_SIZE,
    WORKSPACE_SIZE_FOUND,
};
use crate::api::runtime::BYTES;
use crate::api::status::Status;
use crate::cpu_backend::Entry;
use crate::cpu_backend::context::{self, CallResult, Context, Workspace};

pub const TABLE: &[Entry] = &[
    (&CREATE, context::create_handle),
    (&DESTROY, |context| {
        context.handle()?;
        context.destroy()
    }),
    (&SET_WORKSPACE, |context| {
        let address = context.address(WORKSPACE);
        let size = context.size(WORKSPACE_SIZE)?;
        context.handle()?.workspace = (address != 0 && size > 0).then_some(Workspace { address, size });
        Ok(())
    }),
    // Every function here can do without a workspace, so none is ever too small.
    // Calls during a query must leave device memory as it was, so they go to a capture that is then thrown away.
    (&START_SIZE_QUERY, |context| {
        context.handle()?;
        context.device.memory.begin_capture();
        Ok(())
    }),
    (&STOP_SIZE_QUERY, |context| {
        context.handle()?;
        context.device.memory.end_capture();
        context.write_host(WORKSPACE_SIZE_FOUND, 0usize)
    }),
    (&SET_ALPHA_STRIDE, |context| {
        context.handle()?.alpha_stride = context.int(ALPHA_STRIDE);
        Ok(())
    }),
    (&SET_BETA_STRIDE, |context| {
        context.handle()?.beta_stride = context.int(BETA_STRIDE);
        Ok(())
    }),
    (&GET_ALPHA_STRIDE, |context| {
        let stride = context.handle()?.alpha_stride;
        context.write_host(STRIDE_FOUND, stride)
    }),
    (&GET_BETA_STRIDE, |context| {
        let stride = context.handle()?.beta_stride;
        context.write_host(STRIDE_FOUND, stride)
    }),
    (&SET_EMULATION_STRATEGY, |context| {
        context.handle()?;
        context.handle()?.emulation_strategy = context.choice(EMULATION_STRATEGY)?;
        Ok(())
    }),
    (&GET_EMULATION_STRATEGY, |context| {
        let strategy = context.handle()?.emulation_strategy;
        context.write_host(MODE_FOUND, strategy as i32)
    }),
    (&INITIALIZE, |_| Ok(())),
    (&DEVICE_MALLOC, |context| {
        context.handle()?;
        let bytes = context.size(BYTES)?;
        if bytes as u64 > crate::os::available_memory() {
            return Err(Status::OutOfMemory);
        }
        context.create(())
    }),
    (&DEVICE_FREE, |context| context.destroy()),
];

impl Context<'_> {
    /// Writes both ends of the caller's workspace, as a real library may, so that a wrong address or size is noticed.
    pub fn use_workspace(&mut self) -> CallResult {
        let Some(Workspace { address, size }) = self.handle()?.workspace else {
            return Ok(());
        };
        let bytes = self.device.memory.bytes(address, size)?;
        bytes[0] = 0;
        bytes[size - 1] = 0;
        Ok(())
    }
}
