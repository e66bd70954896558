//! Implements a rocBLAS handle's creation, its workspace, its size queries and the batch strides of its scalars.

use crate::api::blas::{
    ALPHA_STRIDE, BETA_STRIDE, CREATE, DESTROY, SET_ALPHA_STRIDE, SET_BETA_STRIDE, SET_WORKSPACE, START_SIZE_QUERY,
    STOP_SIZE_QUERY, WORKSPACE, WORKSPACE_SIZE, WORKSPACE_SIZE_FOUND,
};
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
