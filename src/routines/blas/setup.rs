//! What rocBLAS's routines all read: the size of the batch, and how the call is to be made.

use super::handle::{HandleSettings, logs_scalars};
use crate::api::call::Call;
use crate::data::options::{Batching, PointerMode};
use crate::harness::parameters::Fields;
use crate::harness::{CaseError, CaseResult, Checks, Inputs, Runner, Session, Test};
use crate::suite::field::Field;

/// The pointer modes in which a graph can hold a function's call.
#[derive(Clone, Copy, PartialEq)]
pub enum CaptureMode {
    Either,
    /// A result on the host needs a wait, so a captured case runs in device pointer mode only.
    Device,
    /// rocBLAS's manual says that level 3 waits for scalars on the device. In that mode the call is made directly.
    Host,
}

#[derive(Clone, Copy)]
pub struct Setup {
    pub batching: Batching,
    /// As the suite gives it, so possibly negative; 1 for a plain form.
    pub batch_count: i64,
    pub is_bad_arg: bool,
    /// Whatever the suite gives.
    pub has_zero_alpha: bool,
    /// Inputs that must not be read are null pointers.
    pub omits_unread: bool,
    pub handle: HandleSettings,
    capture: CaptureMode,
    has_alpha: bool,
}

impl Setup {
    pub fn declare(fields: &mut Fields, capture: CaptureMode) -> Self {
        let (batching, is_bad_arg) = (fields.context.batching, fields.context.is_bad_arg);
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

    /// For a function that takes an alpha. Its bad-argument case runs a second time with alpha = 0, to see that what
    /// alpha multiplies may be null.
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
        let with_zero_alpha = declare(
            fields,
            Self {
                has_zero_alpha: true,
                omits_unread: true,
                ..setup
            },
        );
        Box::new(BadArguments { usual, with_zero_alpha })
    }

    /// Runs `calls` with the handle as the case wants it, in each pointer mode that the case and the function allow.
    pub fn run<R: Send>(
        &self,
        inputs: &mut Inputs,
        device: &mut Runner,
        calls: impl Fn(&mut Session) -> CaseResult<R> + Sync,
    ) -> CaseResult<Vec<R>> {
        self.handle.require_available(inputs, self.batch_count)?;
        let calls = |session: &mut Session| {
            self.handle.apply(session)?;
            calls(session)
        };
        let execution = device.execution;
        let capture = if execution.is_captured {
            Some(self.capture_mode(inputs, device)?)
        } else {
            None
        };
        match capture {
            // Only on the host can rocBLAS see in time that alpha is zero.
            _ if self.omits_unread => device.run_in(&[PointerMode::Host], calls),
            _ if self.handle.has_member_scalars() => device.run_in(&[PointerMode::Device], calls),
            Some(CaptureMode::Device) => device.run_in(&[PointerMode::Device], calls),
            Some(CaptureMode::Host) if execution.wants_device_mode => {
                let mut runs = Vec::new();
                if execution.wants_host_mode {
                    runs = device.run_in(&[PointerMode::Host], calls)?;
                }
                device.execution.is_captured = false;
                let direct = device.run_in(&[PointerMode::Device], calls);
                device.execution = execution;
                runs.extend(direct?);
                Ok(runs)
            }
            Some(CaptureMode::Host | CaptureMode::Either) | None => device.run(calls),
        }
    }

    /// Returns the pointer modes in which this case's call can be captured, given what rocBLAS is asked to log.
    fn capture_mode(&self, inputs: &Inputs, device: &Runner) -> CaseResult<CaptureMode> {
        let execution = device.execution;
        let captures_device_scalars =
            self.has_alpha && self.capture == CaptureMode::Either && execution.wants_device_mode;
        if !captures_device_scalars || !logs_scalars() {
            return Ok(self.capture);
        }
        if !execution.wants_host_mode || self.handle.has_member_scalars() {
            return Err(CaseError::unrunnable(
                "under ROCBLAS_LAYER, rocBLAS waits for scalars on the device to log them, which a graph cannot hold",
            ));
        }
        inputs.note("under ROCBLAS_LAYER, the call is captured in host pointer mode only");
        Ok(CaptureMode::Host)
    }

    /// The call that does the routine's work.
    pub fn compute(&self, session: &mut Session, call: impl Into<Call>) -> CaseResult {
        self.handle.compute(session, call.into())
    }
}

struct BadArguments<T> {
    usual: T,
    with_zero_alpha: T,
}

impl<T: Test> Test for BadArguments<T> {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        self.usual.run(inputs, device, checks)?;
        if !device.conventions().skips_unneeded_reads {
            return Ok(());
        }
        device.execution.tries_bad_arguments = false;
        self.with_zero_alpha.run(inputs, device, checks)
    }
}
