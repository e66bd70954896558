//! A session's calls into the library under test.

use std::ops::Range;
use std::time::Instant;

use super::call_log::CallLog;
use super::case_error::{CaseError, CaseResult};
use super::fault_injection::Drill;
use super::session::Session;
use super::{bad_arguments, timing};
use crate::api::call::{Arg, Call, Object, Pointer};
use crate::api::function::Width;
use crate::api::param::Kind;
use crate::api::status::{Reply, Status};
use crate::data::options::PointerMode;
use crate::data::scalar::DataType;
use crate::device::buffers::{Placement, Role};
use crate::device::handles;
use crate::device::scope::Returned;
use crate::reproduce::program::{CallStep, Step as Transcribed};
use crate::verdict::judge::Refusal;
use crate::verdict::rules::{Limit, Response, Usage, WrongStatus};
use crate::verdict::{Cause, Failure, NoValues, Phase};

impl Session<'_> {
    /// A call that must succeed.
    pub fn call(&mut self, call: impl Into<Call>) -> CaseResult {
        self.expect(call, Status::Success)
    }

    /// A call that must return `status`.
    pub fn expect(&mut self, call: impl Into<Call>, status: Status) -> CaseResult {
        self.make(&call.into(), status).map(drop)
    }

    /// The call that does the routine's work. Drills strike it, `--bench` times it, and under `graph_test` it is
    /// captured and then launched.
    pub fn compute(&mut self, call: impl Into<Call>) -> CaseResult {
        let call = call.into();
        if self.pass.instructions.is_timed {
            return timing::time(self, &call);
        }
        if self.pass.execution.is_captured && self.pass.instructions.is_dry {
            self.transcribe(|transcript| transcript.steps.push(Transcribed::BeginCapture));
            self.make(&call, Status::Success)?;
            self.transcribe(|transcript| transcript.steps.push(Transcribed::LaunchCapture));
        } else if self.pass.execution.is_captured {
            // A failed capture costs the stream, and the one that replaces it would not wait for our uploads.
            self.finish_uploads()?;
            self.scope.runtime().begin_capture(self.pass.execution.capture_mode())?;
            let (called, graph) = (self.make(&call, Status::Success), self.scope.runtime().end_capture());
            let launched = called.and(Ok(graph.and_then(|graph| self.scope.runtime().launch_graph(graph))))?;
            if let Err(error) = launched {
                let message = format!("the call cannot run from a graph: {error}");
                self.fail_by_status(&call, message, |status| status == WrongStatus::BreaksCapture)?;
                return Err(CaseError::KnownBug);
            }
        } else {
            self.make(&call, Status::Success)?;
        }
        self.strike()
    }

    /// For a call that takes no stream, and so does not wait for the session's.
    pub fn finish_uploads(&mut self) -> CaseResult {
        self.scope.hand_over()?;
        Ok(self.scope.runtime().synchronize()?)
    }

    /// Tells a program that is written of this case that its last call may also return `status`.
    pub fn allow_in_program(&mut self, status: Status) {
        self.transcribe(|transcript| transcript.allow(status));
    }

    /// A call that must succeed, and that is no subject of the case: a bad-argument case does not try it, and a wrong
    /// result is not put down to it.
    pub fn configure(&mut self, call: impl Into<Call>) -> CaseResult {
        self.make_plainly(&call.into()).map(drop)
    }

    /// The object that `call` makes. It is destroyed when the session ends, if not before.
    pub fn create(&mut self, call: impl Into<Call>) -> CaseResult<Object> {
        self.aside(|session| session.make(&call.into(), Status::Success))
    }

    pub fn destroy(&mut self, object: Object) -> CaseResult {
        self.scope
            .objects()
            .destruction(object)
            .map_or(Ok(()), |destruction| self.configure(destruction))
    }

    /// Does `work` with several handles in turn, each made for it and destroyed after it, and last with the session's
    /// own, which must have come to no harm.
    pub fn with_new_handles<R>(&mut self, work: impl Fn(&mut Self, Object) -> CaseResult<R>) -> CaseResult<Vec<R>> {
        const HANDLES: usize = 2;
        let (library, mut results) = (self.pass.case.record.library(), Vec::new());
        for _ in 0..HANDLES {
            // Neither library's header says what creating one through a null pointer returns, so that is not tried.
            let handle = self.make_plainly(&handles::create(library))?;
            self.configure(handles::set_pointer_mode(library, handle, self.mode))?;
            self.configure(handles::set_stream(library, handle, self.stream()))?;
            results.push(work(self, handle)?);
            if library.descriptor().refuses_to_destroy_null_handle
                && let Some(destruction) = self.scope.objects().destruction(handle)
            {
                self.try_bad_arguments(destruction)?;
            }
            self.destroy(handle)?;
        }
        results.push(work(self, self.handle)?);
        Ok(results)
    }

    /// In a bad-argument case, tries `call` with its bad arguments, but never makes the sound call.
    pub fn try_bad_arguments(&mut self, call: impl Into<Call>) -> CaseResult {
        if self.pass.execution.tries_bad_arguments {
            bad_arguments::try_each(self, &call.into())
        } else {
            Ok(())
        }
    }

    /// A workspace of exactly the size that `query` writes to the pointer that it is given.
    pub fn workspace<C: Into<Call>>(&mut self, query: impl FnOnce(Pointer) -> C) -> CaseResult<Pointer> {
        let bytes = self.workspace_size(query)?;
        self.scratch("buffer", bytes)
    }

    pub fn workspace_size<C: Into<Call>>(&mut self, query: impl FnOnce(Pointer) -> C) -> CaseResult<usize> {
        let size = self.size_place("bufferSize")?;
        self.call(query(size))?;
        Ok(self.integer(size)? as usize)
    }

    /// Asks for a zero pivot, which must be `expected`, counted from `base`. `query` is given the place for it.
    pub fn expect_pivot<C: Into<Call>>(
        &mut self,
        query: impl FnOnce(Pointer) -> C,
        expected: Option<usize>,
        base: usize,
    ) -> CaseResult {
        let position = self.result("position", DataType::I32, 1)?;
        self.aside(|session| {
            session.expect(query(position), expected.map_or(Status::Success, |_| Status::ZeroPivot))?;
            session.expect_integer(position, expected.map_or(-1, |row| (row + base) as i64))
        })
    }

    /// As `expect_pivot`, where there may be none, or one in any of `rows`. Gives the one that is reported.
    pub fn allow_pivot<C: Into<Call>>(
        &mut self,
        query: impl FnOnce(Pointer) -> C,
        rows: Range<usize>,
        base: usize,
    ) -> CaseResult<Option<usize>> {
        let position = self.result("position", DataType::I32, 1)?;
        self.aside(|session| match session.call(query(position)) {
            Ok(()) => session.expect_integer(position, -1).map(|()| None),
            Err(CaseError::Refused(refusal)) if refusal.returned.is(Status::ZeroPivot) => {
                session.report.no_values = Some(NoValues::Breakdown);
                let reported = usize::try_from(session.integer(position)? - base as i64).ok();
                let row = reported.filter(|row| rows.contains(row)).unwrap_or(rows.start);
                session
                    .expect_integer(position, (row + base) as i64)
                    .map(|()| Some(row))
            }
            Err(stop) => Err(stop),
        })
    }

    pub(super) fn destroy_objects(&mut self) -> CaseResult {
        while let Some(object) = self.scope.objects().newest() {
            self.destroy(object)?;
        }
        Ok(())
    }

    /// For calls that a later wrong result or fault is not to be put down to.
    fn aside<R>(&mut self, calls: impl FnOnce(&mut Self) -> CaseResult<R>) -> CaseResult<R> {
        let before = self.report.calls.last;
        let result = calls(self)?;
        self.report.calls.last = before;
        Ok(result)
    }

    fn make_plainly(&mut self, call: &Call) -> CaseResult<Object> {
        self.aside(|session| {
            let returned = session.invoke(call, Status::Success)?;
            session.held_to(Status::Success, call, returned)
        })
    }

    /// Gives the object that the call made, if any.
    pub(super) fn make(&mut self, call: &Call, expected: Status) -> CaseResult<Object> {
        let symbol = self.scope.symbol(call, self.pass.execution.variant)?.name;
        let is_undefined = |limit: &&Limit| matches!(limit.response, Response::Undefined);
        if let Some(limit) = self.limits_on(call, symbol).into_iter().find(is_undefined) {
            return Err(CaseError::BeyondLimit(limit));
        }
        if !self.pass.instructions.is_dry
            && let Some(bug) = self
                .pass
                .bugs
                .bug_to_withhold(&self.usage(call), symbol, &self.pass.instructions.risk)
        {
            return Err(CaseError::Withheld(bug));
        }
        // Uploads wait for a call that may need them, so that the arrays of several descriptors go up together.
        let may_reach_device = self
            .pass
            .case
            .record
            .library()
            .descriptor()
            .reaches_device_without_handle
            || call
                .function()
                .params
                .iter()
                .any(|param| matches!(param.kind, Kind::Handle));
        if may_reach_device {
            self.scope.hand_over()?;
        }
        if self.pass.execution.tries_bad_arguments && expected == Status::Success {
            bad_arguments::try_each(self, call)?;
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
        self.held_to(expected, call, returned)
    }

    fn held_to(&self, expected: Status, call: &Call, returned: Returned) -> CaseResult<Object> {
        let Returned {
            reply,
            created,
            misreport,
        } = returned;
        if !reply.is(expected) {
            let symbol = self.last_symbol(call);
            return Err(CaseError::Refused(Box::new(Refusal {
                call: symbol,
                returned: reply,
                expected: Reply::new(reply.api, reply.vendor, expected),
                limits: self.limits_on(call, symbol),
                bug: self
                    .pass
                    .bugs
                    .bug_for_status(&self.usage(call), symbol, |status| status.describes(reply)),
                circumstances: String::new(),
            })));
        }
        misreport.map_or(Ok(created), |message| Err(CaseError::library(Cause::Mismatch, message)))
    }

    /// Returns the symbol of `call`, which has just been made.
    fn last_symbol(&self, call: &Call) -> &'static str {
        self.report.calls.last.map_or(call.function().name, |last| last.symbol)
    }

    /// Fails the case for what `call` has just done, unless a known bug has a status that `is_seen` accepts.
    pub(super) fn fail_by_status(
        &self,
        call: &Call,
        message: String,
        is_seen: impl Fn(WrongStatus) -> bool,
    ) -> CaseResult {
        let failure = Failure::new(Cause::Status, Phase::Library, message);
        let Some(bug) = self
            .pass
            .bugs
            .bug_for_status(&self.usage(call), self.last_symbol(call), is_seen)
        else {
            return Err(CaseError::Fault(failure));
        };
        self.pass.bugs.record_status(bug, self.mode, failure);
        Ok(())
    }

    /// A dry attempt gets the status that is `expected`, with no call made.
    pub(super) fn invoke(&mut self, call: &Call, expected: Status) -> CaseResult<Returned> {
        let (profile, variant) = (self.pass.profile, self.pass.execution.variant);
        let is_narrow = call.function().variant(variant).width == Width::Bits32;
        for (param, &arg) in call.function().params.iter().zip(call.args()) {
            match (param.kind, arg) {
                (Kind::Choice(choices), Arg::Int(key))
                    if let Some(reason) = profile.lacks(&self.pass.case, choices, key) =>
                {
                    return Err(CaseError::Unrunnable(reason));
                }
                (Kind::Int | Kind::BatchCount, Arg::Int(number)) if is_narrow && i32::try_from(number).is_err() => {
                    return Err(CaseError::too_wide(param.name));
                }
                _ => {}
            }
        }
        let symbol = self.scope.symbol(call, variant)?;
        let variant = call.function().variant(variant);
        self.report.calls.begin(self.pass, symbol.name, |text| {
            self.scope.describe(call, symbol, variant, text)
        });
        self.report.is_looped |= symbol.looped;
        if self.pass.instructions.is_dry {
            let expected = Reply::new(call.function().api, symbol.vendor, expected);
            let returned = self.scope.pretend(call, expected);
            let step = CallStep {
                call: call.clone(),
                symbol,
                variant,
                expected,
                also: None,
                created: returned.created,
            };
            self.transcribe(|transcript| transcript.steps.push(Transcribed::Call(step)));
            return Ok(returned);
        }
        let start = Instant::now();
        let returned = self
            .scope
            .invoke(call, variant, &|choices, key| profile.renumbered(choices, key));
        self.report.library_time += start.elapsed();
        CallLog::end(
            self.pass,
            symbol.name,
            returned.as_ref().ok().map(|returned| returned.reply),
        );
        Ok(returned?)
    }

    /// Returns the limits that the call is beyond.
    pub(super) fn limits_on(&self, call: &Call, symbol: &'static str) -> Vec<&'static Limit> {
        self.pass.profile.limits_on(&self.pass.case, &self.usage(call), symbol)
    }

    fn usage<'c>(&'c self, call: &'c Call) -> Usage<'c> {
        Usage {
            call,
            objects: self.scope.objects(),
            variant: call.function().variant(self.pass.execution.variant),
            mode: self.mode,
            is_captured: self.pass.execution.is_captured,
        }
    }

    /// The drills that act on the process or the device, once a session.
    pub(super) fn strike(&mut self) -> CaseResult {
        if self.pass.instructions.is_dry || std::mem::replace(&mut self.has_struck, true) {
            return Ok(());
        }
        for drill in self.pass.drills {
            match drill {
                Drill::Segfault => crate::os::store_to_unmapped_memory(),
                Drill::DeviceLost => self.scope.store_out_of_bounds()?,
                Drill::Hang => loop {
                    std::thread::park();
                },
                Drill::Guard => self.overrun()?,
                Drill::WritesInput => self.write_input()?,
                Drill::ReferenceCrash
                | Drill::SetupPanic
                | Drill::NoOp
                | Drill::WrongElement
                | Drill::LowPrecision
                | Drill::ReadsOutput => {}
            }
        }
        Ok(())
    }

    /// Changes one byte of the largest input on the device.
    fn write_input(&mut self) -> CaseResult {
        let inputs = self
            .scope
            .buffers()
            .filter(|(_, buffer)| buffer.role == Role::Input && buffer.byte_count() > 0);
        let on_device = inputs.filter(|(_, buffer)| buffer.place == PointerMode::Device);
        let largest = on_device
            .max_by_key(|(_, buffer)| buffer.byte_count())
            .map(|(id, _)| id);
        Ok(largest.map_or(Ok(()), |id| self.scope.spoil(id, self.pass.choice))?)
    }

    /// Writes one element past the end of an output, or of a spare buffer where none has a guard there.
    fn overrun(&mut self) -> CaseResult {
        let on_device = || {
            self.scope
                .buffers()
                .filter(|(_, buffer)| buffer.place == PointerMode::Device)
        };
        let has_output = on_device().any(|(_, buffer)| buffer.role == Role::Output);
        let last_written = on_device()
            .rfind(|(_, buffer)| buffer.role != Role::Input)
            .map(|(id, _)| id);
        let target = match last_written.filter(|_| has_output && self.pass.execution.placement != Placement::PageEnd) {
            Some(id) => Some(id),
            None => self.scratch("spare", 1)?.buffer(),
        };
        self.scope.hand_over()?;
        Ok(target.map_or(Ok(()), |id| self.scope.overrun(id))?)
    }
}
