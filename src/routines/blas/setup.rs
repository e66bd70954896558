//! Reads the fields that every rocBLAS routine has: the size of the batch, and how the call is to be made.

use super::handle_settings::{HandleSettings, logs_scalars};
use crate::api::call::Call;
use crate::data::options::{Batching, PointerMode};
use crate::harness::parameters::Fields;
use crate::harness::{CaseError, CaseResult, Checks, Inputs, Runner, Session, Test};
use crate::suite::field::Field;

/// The pointer modes in which a function's call can be captured into a graph.
#[derive(Clone, Copy, PartialEq)]
pub enum CaptureMode {
    Either,
    /// The function returns a result, and would have to wait to put it on the host. A captured case runs in device
    /// pointer mode only.
    Device,
    /// The function waits for scalars that are on the device, as rocBLAS's manual says of level 3. In device pointer
    /// mode the call is made without a capture.
    Host,
}

/// The parameters that all of rocBLAS's routines share.
#[derive(Clone, Copy)]
pub struct Setup {
    pub batching: Batching,
    /// The batch count that the suite gives, which may be negative. It is 1 for a plain form.
    pub batch_count: i64,
    pub is_bad_arg: bool,
    /// True to force alpha to 0, overriding the suite.
    pub has_zero_alpha: bool,
    /// True if inputs that must not be read are passed as null pointers.
    pub omits_unread: bool,
    pub handle: HandleSettings,
    capture: CaptureMode,
    has_alpha: bool,
}

impl Setup {
    pub fn declare(fields: &mut Fields, capture: CaptureMode) -> Self {
        let batching = fields.context.batching;
        let is_bad_arg = fields.context.is_bad_arg;
        Self {
            batching,
            batch_count: if batching == Batching::Plain {
                1
            } else {
                fields.integer(Field::BatchCount)
            },
            is_bad_arg,
            has_zero_alpha: false,
            omits_unread: false,
            handle: HandleSettings::declare(fields),
            capture,
            has_alpha: false,
        }
    }

    /// Declares a case of a function that takes an alpha. `declare` reads the routine's own parameters.
    ///
    /// A bad-argument case runs a second time with alpha = 0, to check that the operands which alpha multiplies may
    /// then be null.
    pub fn declare_with_alpha<T: Test + 'static>(
        fields: &mut Fields,
        capture: CaptureMode,
        declare: impl Fn(&mut Fields, Self) -> T,
    ) -> Box<dyn Test> {
        let setup = Self {
            has_alpha: true,
            ..Self::declare(fields, capture)
        };
        let usual = declare(fields, setup);
        if !setup.is_bad_arg {
            return Box::new(usual);
        }
        let zero_alpha_setup = Self {
            has_zero_alpha: true,
            omits_unread: true,
            ..setup
        };
        let with_zero_alpha = declare(fields, zero_alpha_setup);
        Box::new(BadArgumentCase { usual, with_zero_alpha })
    }

    /// Runs `calls` in each pointer mode that the case and the function allow, with the handle set as the case wants.
    pub fn run<R: Send + 'static>(
        &self,
        inputs: &mut Inputs,
        runner: &mut Runner,
        calls: impl Fn(&mut Session) -> CaseResult<R> + Sync,
    ) -> CaseResult<Vec<R>> {
        self.handle.require_available(inputs, self.batch_count)?;
        let calls = |session: &mut Session| {
            self.handle.apply(session)?;
            calls(session)
        };
        let execution = runner.execution;
        let capture = if execution.is_captured {
            Some(self.capture_mode(inputs, runner)?)
        } else {
            None
        };
        // rocBLAS can see in time that alpha is 0 only if alpha is on the host.
        if self.omits_unread {
            return runner.run_in(&[PointerMode::Host], calls);
        }
        if self.handle.has_batch_scalars() {
            return runner.run_in(&[PointerMode::Device], calls);
        }
        match capture {
            Some(CaptureMode::Device) => runner.run_in(&[PointerMode::Device], calls),
            Some(CaptureMode::Host) if execution.wants_device_mode => {
                let mut runs = Vec::new();
                if execution.wants_host_mode {
                    runs = runner.run_in(&[PointerMode::Host], calls)?;
                }
                runner.execution.is_captured = false;
                let direct = runner.run_in(&[PointerMode::Device], calls);
                runner.execution = execution;
                runs.extend(direct?);
                Ok(runs)
            }
            Some(CaptureMode::Host | CaptureMode::Either) | None => runner.run(calls),
        }
    }

    /// Returns the pointer modes in which this case's call can be captured, given what rocBLAS is asked to log.
    fn capture_mode(&self, inputs: &Inputs, runner: &Runner) -> CaseResult<CaptureMode> {
        let execution = runner.execution;
        let captures_device_scalars =
            self.has_alpha && self.capture == CaptureMode::Either && execution.wants_device_mode;
        if !captures_device_scalars || !logs_scalars() {
            return Ok(self.capture);
        }
        if !execution.wants_host_mode || self.handle.has_batch_scalars() {
            return Err(CaseError::unrunnable(
                "under ROCBLAS_LAYER, rocBLAS waits for scalars on the device to log them, which a graph cannot hold",
            ));
        }
        inputs.note("under ROCBLAS_LAYER, the call is captured in host pointer mode only");
        Ok(CaptureMode::Host)
    }

    /// Makes the call that does the routine's work.
    pub fn compute(&self, session: &mut Session, call: impl Into<Call>) -> CaseResult {
        self.handle.compute(session, call.into())
    }
}

/// A bad-argument case of a function with an alpha, which has a second part with alpha = 0.
struct BadArgumentCase<T> {
    usual: T,
    with_zero_alpha: T,
}

impl<T: Test> Test for BadArgumentCase<T> {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        self.usual.run(inputs, runner, checks)?;
        if !runner.conventions().skips_unneeded_reads {
            return Ok(());
        }
        runner.execution.tries_bad_arguments = false;
        self.with_zero_alpha.run(inputs, runner, checks)
    }
}
