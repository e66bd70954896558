//! What a case asks of its handle: its modes, a workspace of the caller's, strides for scalars, or a library for products.

use crate::api::blas::choices::{AtomicsMode, MathMode};
use crate::api::blas::{
    rocblas_create_handle, rocblas_set_atomics_mode, rocblas_set_batch_alpha_stride, rocblas_set_batch_beta_stride,
    rocblas_set_math_mode, rocblas_set_pointer_mode, rocblas_set_stream, rocblas_set_workspace,
    rocblas_start_device_memory_size_query, rocblas_stop_device_memory_size_query,
};
use crate::api::call::{Call, Created, Object};
use crate::api::param::Kind;
use crate::api::status::Status;
use crate::data::options::Batching;
use crate::data::scalar::DataType;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseError, CaseResult, Inputs, Session};
use crate::suite::field::Field;
use crate::verdict::judge::Ending;

#[derive(Clone, Copy)]
pub struct HandleSettings {
    pub math_mode: MathMode,
    /// Where each member of a batch has an alpha of its own, the elements from one to the next.
    pub alpha_stride: Option<usize>,
    pub beta_stride: Option<usize>,
    allows_atomics: bool,
    workspace_bytes: usize,
    /// `None` leaves the choice to the library.
    wants_hipblaslt: Option<bool>,
}

impl HandleSettings {
    pub fn declare(fields: &mut Fields) -> Self {
        let is_bad_arg = fields.context.is_bad_arg;
        let use_hipblaslt = fields.integer(Field::UseHipblaslt);
        Self {
            math_mode: fields.choice(Field::MathMode),
            alpha_stride: None,
            beta_stride: None,
            allows_atomics: fields.flag(Field::AtomicsMode),
            workspace_bytes: if is_bad_arg {
                0
            } else {
                fields.size(Field::UserAllocatedWorkspace)
            },
            wants_hipblaslt: (fields.has(Field::UseHipblaslt) && use_hipblaslt >= 0).then_some(use_hipblaslt == 1),
        }
    }

    /// For levels 1 and 2, where `alpha_beta_stride` gives each member an alpha. Upstream borrows C's stride for it.
    pub fn declare_member_alphas(&mut self, fields: &mut Fields) {
        self.alpha_stride = asks_for_member_scalars(fields).then(|| fields.size(Field::StrideC));
    }

    /// And D's stride for beta.
    pub fn declare_member_betas(&mut self, fields: &mut Fields) {
        self.beta_stride = asks_for_member_scalars(fields).then(|| fields.size(Field::StrideD));
    }

    pub fn has_member_scalars(&self) -> bool {
        self.alpha_stride.is_some()
    }

    pub fn require_available(&self, inputs: &mut Inputs, batch_count: i64) -> CaseResult {
        if let Some(is_wanted) = self.wants_hipblaslt {
            require_hipblaslt_choice(is_wanted)?;
        }
        for stride in [self.alpha_stride, self.beta_stride].into_iter().flatten() {
            inputs.reserve(DataType::C64, stride.saturating_mul(batch_count as usize - 1), 0)?;
        }
        inputs.reserve(DataType::I8, self.workspace_bytes, 0)
    }

    /// Some settings cannot be put back: setting a workspace frees rocBLAS's own, which a later case would then allocate,
    /// perhaps inside a graph. For those the session is given a handle of its own.
    pub fn apply(&self, session: &mut Session) -> CaseResult {
        if self.workspace_bytes > 0 || self.has_member_scalars() {
            let handle = session.create(rocblas_create_handle { handle: Created })?;
            session.configure(rocblas_set_pointer_mode {
                handle,
                pointer_mode: session.mode,
            })?;
            // Before the workspace, which cuBLAS forgets when it is given a stream.
            session.configure(rocblas_set_stream {
                handle,
                stream: session.stream(),
            })?;
            session.handle = handle;
        }
        let handle = session.handle;
        if self.workspace_bytes > 0 {
            let addr = session.poisoned("workspace", DataType::I8, self.workspace_bytes, Role::Workspace)?;
            session.configure(rocblas_set_workspace {
                handle,
                addr,
                size: self.workspace_bytes,
            })?;
        }
        self.set_modes(session, handle)?;
        if let Some(stride) = self.alpha_stride {
            session.configure(rocblas_set_batch_alpha_stride {
                handle,
                alpha_stride: stride as i64,
            })?;
        }
        if let Some(stride) = self.beta_stride {
            session.configure(rocblas_set_batch_beta_stride {
                handle,
                beta_stride: stride as i64,
            })?;
        }
        Ok(())
    }

    /// Handles outlive cases, so each case sets every mode.
    pub fn set_modes(&self, session: &mut Session, handle: Object) -> CaseResult {
        match session.configure(rocblas_set_math_mode {
            handle,
            math_mode: self.math_mode,
        }) {
            // A library without the function has only that mode.
            Err(CaseError::Ended(Ending::MissingSymbol(_))) if self.math_mode == MathMode::Default => {}
            other => other?,
        }
        let atomics_mode = match self.allows_atomics && !session.execution().must_repeat {
            true => AtomicsMode::Allowed,
            false => AtomicsMode::NotAllowed,
        };
        session.configure(rocblas_set_atomics_mode { handle, atomics_mode })
    }

    /// Given less workspace than it asks for, rocBLAS may refuse the call, or say that it took a slower way.
    pub fn compute(&self, session: &mut Session, call: Call) -> CaseResult {
        if self.workspace_bytes == 0 {
            let call = if session.execution().is_captured {
                let prepared = session.ask_library(|session| self.prepare_capture(session, call.clone()))?;
                prepared.unwrap_or(call)
            } else {
                call
            };
            return session.compute(call);
        }
        let Some(refusal) = session.try_compute(call.clone(), Status::PerfDegraded)? else {
            return Ok(());
        };
        let is_degraded = refusal.returned.is(Status::PerfDegraded);
        let is_short = is_degraded || refusal.returned.is(Status::OutOfMemory);
        if !is_short || wanted_bytes(session, call)? <= self.workspace_bytes {
            Err(Ending::Refused(refusal).into())
        } else if is_degraded && !session.execution().is_captured {
            Ok(())
        } else {
            Err(CaseError::unrunnable(
                "`user_allocated_workspace` is less than the library asks for",
            ))
        }
    }

    /// Gives a call that will be captured a handle with all the workspace that it asks for, and returns the call on
    /// that handle.
    ///
    /// rocBLAS replaces its own workspace when a call needs more, and a capture forbids that. Whether it has to would
    /// also depend on the earlier cases, which share the handle.
    fn prepare_capture(&self, session: &mut Session, call: Call) -> CaseResult<Call> {
        // Some functions, such as tpsv_strided_batched, do not notice the query and compute their result.
        let outputs = session.save_outputs()?;
        let wanted = wanted_bytes(session, call.clone());
        session.restore_outputs(&outputs)?;
        session.finish_uploads()?;
        let workspace_bytes = match wanted {
            // cuBLAS has no size query. If it is the call itself that cannot be made, the capture will say so.
            Ok(0) | Err(CaseError::Ended(Ending::MissingSymbol(_) | Ending::Unrunnable(_))) => return Ok(call),
            other => other?,
        };
        Self {
            workspace_bytes,
            ..*self
        }
        .apply(session)?;
        let handle_position = call
            .function()
            .params
            .iter()
            .position(|param| matches!(param.kind, Kind::Handle));
        Ok(match handle_position {
            Some(position) => call.with(position, session.handle.into()),
            None => call,
        })
    }
}

/// Returns whether `ROCBLAS_LAYER` asks for a log that shows alpha and beta. In device pointer mode, rocBLAS copies
/// them to the host for that, and waits for the stream.
pub fn logs_scalars() -> bool {
    const TRACE: std::ffi::c_long = 1;
    const BENCH: std::ffi::c_long = 2;
    crate::os::integer_variable("ROCBLAS_LAYER") & (TRACE | BENCH) != 0
}

/// Only the batched forms have them, and only in device pointer mode.
fn asks_for_member_scalars(fields: &mut Fields) -> bool {
    fields.context.batching != Batching::Plain
        && !fields.context.is_bad_arg
        && fields.flag(Field::AlphaBetaStride)
        && fields.flag_on_by_default(Field::PointerModeDevice)
}

/// rocBLAS reads the variable as it makes a handle. A worker cannot set it, since the runtime's own threads may be
/// reading the environment.
fn require_hipblaslt_choice(is_wanted: bool) -> CaseResult {
    const VARIABLE: &str = "ROCBLAS_USE_HIPBLASLT";
    // rocBLAS looks only at the first character.
    let is_preferred = std::env::var_os(VARIABLE).map(|value| value.as_encoded_bytes().starts_with(b"1"));
    if is_preferred == Some(is_wanted) {
        return Ok(());
    }
    let wanted = u8::from(is_wanted);
    Err(CaseError::unrunnable(format!(
        "`use_hipblaslt: {wanted}` runs only with {VARIABLE}={wanted} in the environment"
    )))
}

/// Asks the library how much workspace `call` needs.
fn wanted_bytes(session: &mut Session, call: Call) -> CaseResult<usize> {
    let (handle, size) = (session.handle, session.size_result("workspace size found")?);
    session.finish_uploads()?;
    session.configure(rocblas_start_device_memory_size_query { handle })?;
    let queried = session.call(call);
    // Later cases may share the handle, so the query ends even if the call could not be made.
    session.configure(rocblas_stop_device_memory_size_query { handle, size })?;
    match queried {
        // In a query, the status only says whether the size grew. After a true error it is still 0, which excuses nothing.
        Ok(()) | Err(CaseError::Ended(Ending::Refused(_))) => Ok(session.integer(size)? as usize),
        Err(stop) => Err(stop),
    }
}
