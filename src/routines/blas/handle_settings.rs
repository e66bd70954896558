//! Sets up a case's handle: the math and atomics modes, a workspace, and strides for alpha and beta.

use crate::api::blas::choices::{AtomicsMode, MathMode};
use crate::api::blas::variables::{Log, USE_HIPBLASLT, rejects_abnormal_values};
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
use crate::harness::{CaseError, CaseResult, Environment, Inputs, Session};
use crate::suite::field::Field;
use crate::suite::record::Record;
use crate::verdict::judge::Ending;

/// The settings that a case wants its handle to have.
#[derive(Clone, Copy)]
pub struct HandleSettings {
    pub math_mode: MathMode,
    /// The distance between alphas, in elements, if each problem of the batch has its own.
    pub alpha_stride: Option<usize>,
    /// The distance between betas, in elements, if each problem of the batch has its own.
    pub beta_stride: Option<usize>,
    allows_atomics: bool,
    /// The size of the workspace that the case provides, or 0 if the library allocates one.
    workspace_bytes: usize,
}

impl HandleSettings {
    pub fn declare(fields: &mut Fields) -> Self {
        let is_bad_arg = fields.context.is_bad_arg;
        // This field acts through the worker's environment.
        fields.integer(Field::UseHipblaslt);
        fields.require(
            !(rejects_abnormal_values() && fields.has_nan_scalar()),
            CaseError::ABNORMAL_DATA,
        );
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
        }
    }

    /// Reads whether `alpha_beta_stride` gives each problem of the batch its own alpha, which levels 1 and 2 allow.
    ///
    /// Upstream keeps the stride of alpha in `stride_c`.
    pub fn declare_batch_alphas(&mut self, fields: &mut Fields) {
        if asks_for_batch_scalars(fields) {
            self.alpha_stride = Some(fields.size(Field::StrideC));
        }
    }

    /// Reads whether each problem of the batch has its own beta. Upstream keeps that stride in `stride_d`.
    pub fn declare_batch_betas(&mut self, fields: &mut Fields) {
        if asks_for_batch_scalars(fields) {
            self.beta_stride = Some(fields.size(Field::StrideD));
        }
    }

    /// Returns whether each problem of the batch has its own scalars.
    pub fn has_batch_scalars(&self) -> bool {
        self.alpha_stride.is_some()
    }

    /// Skips the case unless the memory budget allows these settings.
    pub fn require_available(&self, inputs: &mut Inputs, batch_count: i64) -> CaseResult {
        for stride in [self.alpha_stride, self.beta_stride].into_iter().flatten() {
            inputs.reserve(DataType::C64, stride.saturating_mul(batch_count as usize - 1), 0)?;
        }
        inputs.reserve(DataType::I8, self.workspace_bytes, 0)
    }

    /// Applies the settings to the session's handle, or to a new one that replaces it.
    ///
    /// Some settings cannot be undone, and so need a new handle. Setting a workspace frees rocBLAS's own, which a later
    /// case would then allocate, perhaps inside a graph capture.
    pub fn apply(&self, session: &mut Session) -> CaseResult {
        if self.workspace_bytes > 0 || self.has_batch_scalars() {
            let handle = session.create(rocblas_create_handle { handle: Created })?;
            session.configure(rocblas_set_pointer_mode {
                handle,
                pointer_mode: session.mode,
            })?;
            // The stream is set before the workspace, because cuBLAS forgets its workspace when it is given a stream.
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

    /// Sets the math and atomics modes of `handle`. Handles outlive cases, so every case sets both.
    pub fn set_modes(&self, session: &mut Session, handle: Object) -> CaseResult {
        match session.configure(rocblas_set_math_mode {
            handle,
            math_mode: self.math_mode,
        }) {
            // A library without the function has only the default mode.
            Err(CaseError::Ended(Ending::MissingSymbol(_))) if self.math_mode == MathMode::Default => {}
            other => other?,
        }
        let atomics_mode = if self.allows_atomics && !session.execution().must_repeat {
            AtomicsMode::Allowed
        } else {
            AtomicsMode::NotAllowed
        };
        session.configure(rocblas_set_atomics_mode { handle, atomics_mode })
    }

    /// Makes the call that does the routine's work.
    ///
    /// If the case provides less workspace than rocBLAS asks for, rocBLAS may return an error status, or report that it
    /// used a slower algorithm. Neither is a failure.
    pub fn compute(&self, session: &mut Session, call: Call) -> CaseResult {
        if self.workspace_bytes == 0 {
            let execution = session.execution();
            let call = if execution.is_captured || execution.has_exact_workspace {
                let prepared = session.ask_library(|session| self.provide_workspace(session, call.clone()))?;
                prepared.unwrap_or(call)
            } else {
                call
            };
            return compute_with_numerics_checking(session, call);
        }
        let Some(unexpected) = session.try_compute(call.clone(), Status::PerfDegraded)? else {
            return Ok(());
        };
        let is_degraded = unexpected.returned.is(Status::PerfDegraded);
        let is_short = is_degraded || unexpected.returned.is(Status::OutOfMemory);
        if !is_short || query_workspace_size(session, call)? <= self.workspace_bytes {
            Err(Ending::Refused(unexpected).into())
        } else if is_degraded && !session.execution().is_captured {
            Ok(())
        } else {
            Err(CaseError::unrunnable(
                "`user_allocated_workspace` is less than the library asks for",
            ))
        }
    }

    /// Gives a call a handle with a guarded workspace of the size that it asks for, and returns the call on that handle.
    ///
    /// A captured call needs this. rocBLAS replaces its own workspace when a call needs more, and a capture forbids
    /// that. Whether it has to would also depend on the earlier cases, which share the handle.
    fn provide_workspace(&self, session: &mut Session, call: Call) -> CaseResult<Call> {
        // Some functions, such as tpsv_strided_batched, do not notice the query and compute their result.
        let outputs = session.save_outputs()?;
        let wanted = query_workspace_size(session, call.clone());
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

/// Returns whether `ROCBLAS_LAYER` asks for a log that shows alpha and beta.
///
/// In device pointer mode, rocBLAS then copies them to the host, and waits for the stream.
pub fn logs_scalars() -> bool {
    Log::Trace.is_on() || Log::Bench.is_on()
}

/// Makes the call that does the routine's work, and allows for `ROCBLAS_CHECK_NUMERICS`.
///
/// The check also covers the outputs, so a right result that overflows or is subnormal gets an error status.
fn compute_with_numerics_checking(session: &mut Session, call: Call) -> CaseResult {
    if !rejects_abnormal_values() {
        return session.compute(call);
    }
    let Some(unexpected) = session.try_compute(call, Status::CheckNumericsFail)? else {
        return Ok(());
    };
    if unexpected.returned.is(Status::CheckNumericsFail) && session.has_abnormal_output()? {
        Ok(())
    } else {
        Err(Ending::Refused(unexpected).into())
    }
}

/// Returns the environment in which rocBLAS follows a case's `use_hipblaslt`.
pub fn hipblaslt_environment(record: &Record) -> Environment {
    match record.int(Field::UseHipblaslt) {
        1 => Environment::with_variables(&[(USE_HIPBLASLT, "1")]),
        0.. if record.has(Field::UseHipblaslt) => Environment::with_variables(&[(USE_HIPBLASLT, "0")]),
        _ => Environment::USUAL,
    }
}

/// Returns whether the case asks for scalars per problem. Only batched forms in device pointer mode have them.
fn asks_for_batch_scalars(fields: &mut Fields) -> bool {
    fields.context.batching != Batching::Plain
        && !fields.context.is_bad_arg
        && fields.flag(Field::AlphaBetaStride)
        && fields.flag_on_by_default(Field::PointerModeDevice)
}

/// Asks the library how many bytes of workspace `call` needs.
fn query_workspace_size(session: &mut Session, call: Call) -> CaseResult<usize> {
    let handle = session.handle;
    let size = session.size_result("workspace size found")?;
    session.finish_uploads()?;
    session.configure(rocblas_start_device_memory_size_query { handle })?;
    let queried = session.call(call);
    // Later cases may share the handle, so the query ends even if the call could not be made.
    session.configure(rocblas_stop_device_memory_size_query { handle, size })?;
    match queried {
        // During a query, the status only says whether the size grew. After a real error the size is still 0, which
        // excuses nothing.
        Ok(()) | Err(CaseError::Ended(Ending::Refused(_))) => Ok(session.integer(size)? as usize),
        Err(error) => Err(error),
    }
}
