//! What a rocBLAS handle holds beyond hipSPARSE's: the caller's workspace, and the strides of its scalars.

use crate::device::api::blas::{
    ALPHA_STRIDE, BETA_STRIDE, CREATE, DESTROY, HANDLE, SET_ALPHA_STRIDE, SET_BETA_STRIDE, SET_WORKSPACE,
    START_SIZE_QUERY, STOP_SIZE_QUERY, WORKSPACE, WORKSPACE_SIZE, WORKSPACE_SIZE_FOUND,
};
use crate::device::status::Status;
use crate::host::Entry;
use crate::host::context::{self, Context, Done};

/// The object that is made right after each handle.
#[derive(Default)]
pub struct Settings {
    workspace: Option<Workspace>,
    pub alpha_stride: i64,
    pub beta_stride: i64,
}

#[derive(Clone, Copy)]
struct Workspace {
    address: u64,
    size: usize,
}

pub const TABLE: &[Entry] = &[
    (&CREATE, |context| {
        context::create_handle(context)?;
        context.machine.insert(Settings::default());
        Ok(())
    }),
    (&DESTROY, |context| {
        context.handle()?;
        context.machine.remove(context.settings_id())?;
        context.destroy()
    }),
    (&SET_WORKSPACE, |context| {
        let (address, size) = (context.address(WORKSPACE), context.size(WORKSPACE_SIZE)?);
        context.settings()?.workspace = (address != 0 && size > 0).then_some(Workspace { address, size });
        Ok(())
    }),
    // Every function here can do without a workspace, so none is ever too small.
    (&START_SIZE_QUERY, |context| context.handle().map(drop)),
    (&STOP_SIZE_QUERY, |context| {
        context.handle()?;
        context.write_host(WORKSPACE_SIZE_FOUND, 0usize)
    }),
    (&SET_ALPHA_STRIDE, |context| {
        context.settings()?.alpha_stride = context.int(ALPHA_STRIDE);
        Ok(())
    }),
    (&SET_BETA_STRIDE, |context| {
        context.settings()?.beta_stride = context.int(BETA_STRIDE);
        Ok(())
    }),
];

impl Context<'_> {
    fn settings_id(&self) -> u64 {
        self.address(HANDLE) + 1
    }

    pub fn settings(&mut self) -> Result<&mut Settings, Status> {
        self.handle()?;
        self.machine.object(self.settings_id())
    }

    /// Writes both ends of the caller's workspace, as a library may, so that a wrong address or size shows.
    pub fn use_workspace(&mut self) -> Done {
        let Some(Workspace { address, size }) = self.settings()?.workspace else { return Ok(()) };
        let bytes = self.machine.memory.bytes(address, size)?;
        (bytes[0], bytes[size - 1]) = (0, 0);
        Ok(())
    }
}
