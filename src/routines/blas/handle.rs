//! What a case asks of its handle: a workspace of the caller's, a stride for scalars, or a library for products.

use super::member_scalars::has_member_scalars;
use crate::data::array::Array;
use crate::data::options::PointerMode;
use crate::data::scalar::{DataType, ZERO};
use crate::device::api::blas::{
    CREATE, DESTROY, HANDLE, POINTER_MODE, SET_POINTER_MODE, SET_STREAM, SET_WORKSPACE, START_SIZE_QUERY,
    STOP_SIZE_QUERY, WORKSPACE, WORKSPACE_SIZE, WORKSPACE_SIZE_FOUND,
};
use crate::device::api::runtime::STREAM;
use crate::device::backend::Vendor;
use crate::device::buffers::Role;
use crate::device::function::{Api, Function};
use crate::device::status::Reply;
use crate::routines::harness::{Session, Step, Stop, Trial};
use crate::suite::field::Field;
use crate::suite::record::Record;
use crate::verdict::Cause;

/// The result is right, but a larger workspace would have been faster.
const PERF_DEGRADED: Reply = Reply { api: Api::Blas, vendor: Vendor::Amd, code: 7 };

/// rocBLAS reads the variable as it makes a handle. A worker cannot set it, since the runtime's own threads may be
/// reading the environment.
fn require_hipblaslt_choice(case: &Record) -> Step {
    const VARIABLE: &str = "ROCBLAS_USE_HIPBLASLT";
    let wanted = case.int(Field::UseHipblaslt);
    if !case.has(Field::UseHipblaslt) || wanted < 0 {
        return Ok(());
    }
    // rocBLAS looks only at the first character.
    let is_preferred = std::env::var_os(VARIABLE).map(|value| value.as_encoded_bytes().starts_with(b"1"));
    if is_preferred == Some(wanted == 1) {
        return Ok(());
    }
    Err(Stop::Skip(format!("`use_hipblaslt: {wanted}` runs only with {VARIABLE}={wanted} in the environment")))
}

/// What a case changes in a handle and cannot put back. Setting a workspace frees rocBLAS's own, which a later
/// case would then allocate, perhaps inside a graph. So such a case has a handle of its own.
#[derive(Clone, Copy)]
pub struct HandleSetup {
    is_own: bool,
    workspace_bytes: usize,
    is_captured: bool,
}

impl HandleSetup {
    pub fn of(trial: &mut Trial, function: &Function) -> Step<Self> {
        require_hipblaslt_choice(&trial.case)?;
        let workspace_bytes = if trial.is_probing { 0 } else { trial.size(Field::UserAllocatedWorkspace)? };
        trial.reserve(DataType::I8, workspace_bytes, 0)?;
        let is_own = workspace_bytes > 0 || has_member_scalars(trial, function);
        Ok(Self { is_own, workspace_bytes, is_captured: trial.case.flag(Field::GraphTest) })
    }

    pub fn apply(self, session: &mut Session) -> Step {
        if self.is_own {
            let (stream, mode) = (session.stream(), session.mode);
            session.create(HANDLE, &CREATE, &DESTROY)?;
            session.set(POINTER_MODE, mode).call_plainly(&SET_POINTER_MODE)?;
            // Before the workspace, which cuBLAS forgets when it is given a stream.
            session.set(STREAM, stream).call_plainly(&SET_STREAM)?;
        }
        if self.workspace_bytes > 0 {
            session.poisoned(WORKSPACE, DataType::I8, self.workspace_bytes, Role::Workspace)?;
            session.set(WORKSPACE_SIZE, self.workspace_bytes).call_plainly(&SET_WORKSPACE)?;
        }
        Ok(())
    }

    /// Given less workspace than it asks for, rocBLAS may refuse the call, or say that it took a slower way.
    pub fn compute(self, session: &mut Session, function: &'static Function) -> Step {
        let failure = match session.compute(function) {
            Err(Stop::Fail(failure)) if self.workspace_bytes > 0 => failure,
            other => return other,
        };
        let is_degraded = failure.cause == Cause::Status && failure.message.contains(&PERF_DEGRADED.to_string());
        let is_short = is_degraded || failure.cause == Cause::OutOfMemory;
        if !is_short || wanted_bytes(session, function)? <= self.workspace_bytes {
            Err(Stop::Fail(failure))
        } else if is_degraded && !self.is_captured {
            Ok(())
        } else {
            Err(Stop::Skip("`user_allocated_workspace` is less than the library asks for".into()))
        }
    }
}

fn wanted_bytes(session: &mut Session, function: &'static Function) -> Step<usize> {
    let size = Array::of_values(DataType::I64, &[ZERO]);
    session.buffer(WORKSPACE_SIZE_FOUND, &size, Role::Workspace, PointerMode::Host)?;
    session.call_plainly(&START_SIZE_QUERY)?;
    // In a query, the status only says whether the size grew. After a true error it is still 0, which excuses nothing.
    let _ = session.call_plainly(function);
    session.call_plainly(&STOP_SIZE_QUERY)?;
    Ok(session.integer(WORKSPACE_SIZE_FOUND)? as usize)
}
