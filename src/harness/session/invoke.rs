//! The path of every call: the rules that may forbid it, the call itself, and the check of its status.

use std::time::Instant;

use super::Session;
use super::call_log::trace_status;
use crate::api::call::{Arg, Call, Object};
use crate::api::function::Width;
use crate::api::param::Kind;
use crate::api::status::{Status, StatusCode};
use crate::device::scope::Returned;
use crate::harness::caller::ResolvedCall;
use crate::harness::case_error::{CaseError, CaseResult};
use crate::harness::observer::SessionEvent;
use crate::verdict::judge::{Ending, UnexpectedStatus};
use crate::verdict::rules::{Limit, Response, Usage, WrongStatus};
use crate::verdict::{Cause, Failure, NoValues, Phase};

impl Session<'_> {
    /// Makes a call that is under test, and checks its status. Returns the object that it created, or null.
    pub(super) fn call_checked(&mut self, call: &Call, expected: Status) -> CaseResult<Object> {
        self.require_safe(call)?;
        // Uploads wait for a call that may need them, so that the arrays of several descriptors go up together.
        if self.may_reach_device(call) {
            self.flush_uploads()?;
            self.lock_library();
        }
        if self.plan.execution.tries_bad_arguments && expected == Status::Success {
            self.try_each_bad_argument(call)?;
        }
        let returned = self.invoke(call, expected)?;
        match expected {
            Status::Success => {
                let is_reported = |arg: &&Arg| matches!(arg, Arg::ReportsInt(_) | Arg::ReportsPointer(_));
                self.report.values_reported += call.args().iter().filter(is_reported).count() as u64;
            }
            Status::ZeroPivot => self.report.no_values = Some(NoValues::Breakdown),
            _ => self.report.no_values = Some(NoValues::Refusal),
        }
        self.check_status(call, returned, expected)
    }

    /// Makes a call that must succeed but is not under test. Returns the object that it created, or null.
    pub(super) fn call_setup(&mut self, call: &Call) -> CaseResult<Object> {
        self.without_blame(|session| {
            let returned = session.invoke(call, Status::Success)?;
            session.check_status(call, returned, Status::Success)
        })
    }

    /// Runs `calls` so that, if they succeed, they are not blamed for a later wrong result or fault.
    pub(super) fn without_blame<R>(&mut self, calls: impl FnOnce(&mut Self) -> CaseResult<R>) -> CaseResult<R> {
        let blamed = self.report.calls.last;
        let result = calls(self)?;
        self.report.calls.last = blamed;
        Ok(result)
    }

    /// Ends the case if the rules say that `call` has undefined behaviour, or may take the device down.
    fn require_safe(&mut self, call: &Call) -> CaseResult {
        let symbol = self.scope.symbol(call, self.plan.execution.variant)?.name;
        let is_undefined = |limit: &&Limit| matches!(limit.response, Response::Undefined);
        if let Some(limit) = self.exceeded_limits(call, symbol).into_iter().find(is_undefined) {
            return Err(Ending::BeyondLimit(limit).into());
        }
        let attempt = self.attempt;
        if attempt.caller.reaches_library()
            && let Some(bug) = attempt
                .bugs
                .bug_to_withhold(&self.usage(call), symbol, &attempt.instructions.risk)
        {
            return Err(Ending::Withheld(bug).into());
        }
        Ok(())
    }

    fn may_reach_device(&self, call: &Call) -> bool {
        self.attempt.library().descriptor().reaches_device_without_handle
            || call
                .function()
                .params
                .iter()
                .any(|param| matches!(param.kind, Kind::Handle))
    }

    /// Ends the case if this version of the library has no way to take one of the arguments.
    fn require_representable(&self, call: &Call) -> CaseResult {
        let is_32_bit = call.function().variant(self.plan.execution.variant).width == Width::Bits32;
        for (param, &arg) in call.function().params.iter().zip(call.args()) {
            match (param.kind, arg) {
                (Kind::Choice(choices), Arg::Int(key)) => {
                    if let Some(reason) = self.attempt.expectations.lacks(&self.attempt.case, choices, key) {
                        return Err(CaseError::unrunnable(reason));
                    }
                }
                (Kind::Int | Kind::BatchCount, Arg::Int(number)) if is_32_bit && i32::try_from(number).is_err() => {
                    return Err(CaseError::too_wide(param.name));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Logs a call and hands it to the attempt's caller. The status is not checked here.
    pub(super) fn invoke(&mut self, call: &Call, expected: Status) -> CaseResult<Returned> {
        self.require_representable(call)?;
        let symbol = self.scope.symbol(call, self.plan.execution.variant)?;
        if expected != Status::Success {
            // A library may print why it refuses a call.
            self.lock_library();
        }
        let variant = call.function().variant(self.plan.execution.variant);
        self.report.calls.add(self.plan, symbol.name, |text| {
            self.scope.describe(call, symbol, variant, text);
        });
        self.report.is_looped |= symbol.looped;

        let resolved = ResolvedCall {
            call,
            symbol,
            variant,
            expected,
        };
        let start = Instant::now();
        let returned = self.attempt.caller.invoke(&mut self.scope, resolved);
        self.report.library_time += start.elapsed();
        trace_status(
            self.plan,
            symbol.name,
            returned.as_ref().ok().map(|returned| returned.status_code),
        );

        let returned = returned?;
        self.notify(SessionEvent::CallMade {
            call,
            symbol,
            variant,
            expected,
            created: returned.created,
        });
        Ok(returned)
    }

    /// Checks the status and the out-parameters of the call just made. Returns the object that it created, or null.
    fn check_status(&mut self, call: &Call, returned: Returned, expected: Status) -> CaseResult<Object> {
        let status = returned.status_code;
        if !status.is(expected) {
            let symbol = self.last_symbol(call);
            let unexpected = UnexpectedStatus {
                call: symbol,
                returned: status,
                expected: StatusCode::new(status.api, status.vendor, expected),
                limits: self.exceeded_limits(call, symbol),
                bug: self
                    .attempt
                    .bugs
                    .bug_for_status(&self.usage(call), symbol, |known| known.describes(status)),
                circumstances: String::new(),
            };
            return Err(Ending::Refused(Box::new(unexpected)).into());
        }
        if expected == Status::Success {
            self.require_no_runtime_error(call)?;
        }
        match returned.misreport {
            Some(message) => Err(CaseError::library(Cause::Mismatch, message)),
            None => Ok(returned.created),
        }
    }

    /// Fails the case if `call`, which has just succeeded, left an error that an application would take for its own.
    fn require_no_runtime_error(&mut self, call: &Call) -> CaseResult {
        // Asking would clear the error that such a case wants the library to meet.
        if self.plan.execution.follows_runtime_error {
            return Ok(());
        }
        let Some(error) = self.scope.runtime().take_last_error() else {
            return Ok(());
        };
        let message = format!("{} succeeded, but left {error} in the runtime", self.last_symbol(call));
        // The runtime call that breaks a capture also fails, and a library that drops its status leaves the error.
        let is_captured = self.plan.execution.is_captured;
        self.fail_unless_known_status(call, Cause::RuntimeError, message, |status| {
            status == WrongStatus::LeavesError || (is_captured && status == WrongStatus::BreaksCapture)
        })
    }

    /// Fails the case for what `call` has just done, unless a known bug has a status that `is_seen` accepts.
    pub(super) fn fail_unless_known_status(
        &self,
        call: &Call,
        cause: Cause,
        message: String,
        is_seen: impl Fn(WrongStatus) -> bool,
    ) -> CaseResult {
        let bugs = self.attempt.bugs;
        let failure = Failure::new(cause, Phase::Library, message);
        let Some(bug) = bugs.bug_for_status(&self.usage(call), self.last_symbol(call), is_seen) else {
            return Err(failure.into());
        };
        bugs.record_status(bug, self.mode, failure);
        Ok(())
    }

    /// Returns the symbol of `call`, which has just been made.
    fn last_symbol(&self, call: &Call) -> &'static str {
        self.report.calls.last.map_or(call.function().name, |last| last.symbol)
    }

    /// Returns the library's limits that `call` is beyond.
    pub(super) fn exceeded_limits(&self, call: &Call, symbol: &'static str) -> Vec<&'static Limit> {
        self.attempt
            .expectations
            .limits_on(&self.attempt.case, &self.usage(call), symbol)
    }

    /// Returns `call` as the rules see it.
    fn usage<'c>(&'c self, call: &'c Call) -> Usage<'c> {
        Usage {
            call,
            objects: self.scope.objects(),
            variant: call.function().variant(self.plan.execution.variant),
            mode: self.mode,
            is_captured: self.plan.execution.is_captured,
        }
    }
}
