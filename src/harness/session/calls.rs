//! The ways in which a routine calls the library under test.

use std::ops::Range;

use super::Session;
use crate::api::call::{Call, Object, Pointer};
use crate::api::status::Status;
use crate::data::scalar::DataType;
use crate::device::handles;
use crate::harness::case_error::{CaseError, CaseResult};
use crate::harness::observer::SessionEvent;
use crate::verdict::NoValues;
use crate::verdict::judge::{Ending, UnexpectedStatus};

impl Session<'_> {
    /// Makes a call that must succeed.
    pub fn call(&mut self, call: impl Into<Call>) -> CaseResult {
        self.expect(call, Status::Success)
    }

    /// Makes a call that must return `status`.
    pub fn expect(&mut self, call: impl Into<Call>, status: Status) -> CaseResult {
        self.call_checked(&call.into(), status)?;
        Ok(())
    }

    /// Returns whether the library's rules make no exception for `call`. An optional step can then rely on it.
    pub fn is_promised(&mut self, call: &Call) -> CaseResult<bool> {
        let symbol = self.scope.symbol(call, self.plan.execution.variant)?;
        Ok(self.exceeded_limits(call, symbol.name).is_empty())
    }

    /// Makes the call that does the routine's work. `--bench` times it, and `graph_test` runs it from a graph.
    ///
    /// A session may do this more than once. Each call then gets its own graph, and `--bench` adds up their times.
    pub fn compute(&mut self, call: impl Into<Call>) -> CaseResult {
        let call = call.into();
        if self.attempt.instructions.is_timed {
            self.call_timed(&call)?;
        } else if self.plan.execution.is_captured {
            self.call_captured(&call)?;
        } else {
            self.call_checked(&call, Status::Success)?;
        }
        self.notify_work_submitted()
    }

    /// Makes a call like `compute`, but returns an unexpected status for the routine to judge. `tolerated` is the
    /// status that it may accept in place of success.
    pub fn try_compute(
        &mut self,
        call: impl Into<Call>,
        tolerated: Status,
    ) -> CaseResult<Option<Box<UnexpectedStatus>>> {
        match self.compute(call) {
            Ok(()) => {
                self.notify(SessionEvent::StatusTolerated(tolerated));
                Ok(None)
            }
            Err(CaseError::Ended(Ending::Refused(unexpected))) => Ok(Some(unexpected)),
            Err(error) => Err(error),
        }
    }

    /// Makes a setup call that must succeed. A bad-argument case does not try it, and it is not blamed for a wrong
    /// result.
    pub fn configure(&mut self, call: impl Into<Call>) -> CaseResult {
        self.call_setup(&call.into())?;
        Ok(())
    }

    /// Runs `query`, which learns something from the library that the case can do without. Returns `None` if there is
    /// no library to answer.
    pub fn ask_library<R>(&mut self, query: impl FnOnce(&mut Self) -> CaseResult<R>) -> CaseResult<Option<R>> {
        if self.attempt.caller.reaches_library() {
            query(self).map(Some)
        } else {
            Ok(None)
        }
    }

    /// Returns the object that `call` creates. It is destroyed when the session ends, if not before.
    pub fn create(&mut self, call: impl Into<Call>) -> CaseResult<Object> {
        let call = call.into();
        let objects = self.scope.objects();
        let is_alike = |&object: &Object| {
            objects
                .get(object)
                .is_some_and(|live| std::ptr::eq(live.creator(), call.function()))
        };
        if let Some(index) = self.objects_to_reuse.iter().position(is_alike) {
            return Ok(self.objects_to_reuse.remove(index));
        }
        self.without_blame(|session| session.call_checked(&call, Status::Success))
    }

    /// Makes `create` hand out the session's info objects once more, if the case asks for that. Returns whether it does.
    pub(in crate::harness) fn start_reusing_objects(&mut self) -> bool {
        if self.plan.execution.reuses_objects {
            self.objects_to_reuse = self.scope.objects().created_empty().collect();
        }
        self.plan.execution.reuses_objects
    }

    /// Destroys an object that `create` returned.
    pub fn destroy(&mut self, object: Object) -> CaseResult {
        match self.scope.objects().destruction(object) {
            Some(destruction) => self.configure(destruction),
            None => Ok(()),
        }
    }

    pub(super) fn destroy_objects(&mut self) -> CaseResult {
        while let Some(object) = self.scope.objects().newest() {
            self.destroy(object)?;
        }
        Ok(())
    }

    /// Does `work` with several new handles in turn, and destroys each after use. It then does `work` with the
    /// session's own handle, to show that this has come to no harm.
    pub fn with_new_handles<R>(&mut self, work: impl Fn(&mut Self, Object) -> CaseResult<R>) -> CaseResult<Vec<R>> {
        const NEW_HANDLES: usize = 2;
        let library = self.attempt.library();
        let mut results = Vec::new();
        for _ in 0..NEW_HANDLES {
            // Neither library's header says what creating a handle through a null pointer returns, so that is not
            // tried.
            let handle = self.call_setup(&handles::create(library))?;
            self.configure(handles::set_pointer_mode(library, handle, self.mode))?;
            self.configure(handles::set_stream(library, handle, self.stream()))?;
            results.push(work(self, handle)?);
            if library.descriptor().rejects_destroying_null_handle
                && let Some(destruction) = self.scope.objects().destruction(handle)
            {
                self.try_bad_arguments(destruction)?;
            }
            self.destroy(handle)?;
        }
        results.push(work(self, self.handle)?);
        Ok(results)
    }

    /// Tries `call` with each of its bad arguments, if this is a bad-argument case. The valid call is never made.
    pub fn try_bad_arguments(&mut self, call: impl Into<Call>) -> CaseResult {
        if self.plan.execution.tries_bad_arguments {
            self.try_each_bad_argument(&call.into())?;
        }
        Ok(())
    }

    /// Makes `call` with each bad argument that the library must refuse, so that later calls follow an error.
    pub fn provoke_refusals(&mut self, call: &Call) -> CaseResult {
        self.flush_uploads()?;
        self.try_each_bad_argument(call)
    }

    /// Adds a workspace of exactly the size that the library asks for. `query` builds the call that writes that size.
    pub fn workspace<C: Into<Call>>(&mut self, query: impl FnOnce(Pointer) -> C) -> CaseResult<Pointer> {
        let bytes = self.workspace_size(query)?;
        self.scratch("buffer", bytes)
    }

    /// Returns the size of workspace that the library asks for. `query` builds the call that writes that size.
    pub fn workspace_size<C: Into<Call>>(&mut self, query: impl FnOnce(Pointer) -> C) -> CaseResult<usize> {
        let size = self.size_result("bufferSize")?;
        self.call(query(size))?;
        Ok(self.integer(size)? as usize)
    }

    /// Checks that the library reports a zero pivot in row `expected`, or none if that is `None`.
    ///
    /// `query` builds the call that writes the position, which the library counts from `base`.
    pub fn expect_pivot<C: Into<Call>>(
        &mut self,
        query: impl FnOnce(Pointer) -> C,
        expected: Option<usize>,
        base: usize,
    ) -> CaseResult {
        let position = self.result("position", DataType::I32, 1)?;
        let (status, reported) = match expected {
            Some(row) => (Status::ZeroPivot, (row + base) as i64),
            None => (Status::Success, -1),
        };
        self.without_blame(|session| {
            session.expect(query(position), status)?;
            session.expect_integer(position, reported)
        })
    }

    /// Checks that the library reports either no zero pivot or one in `rows`, and returns the row that it reports. The
    /// other arguments are those of `expect_pivot`.
    pub fn allow_pivot<C: Into<Call>>(
        &mut self,
        query: impl FnOnce(Pointer) -> C,
        rows: Range<usize>,
        base: usize,
    ) -> CaseResult<Option<usize>> {
        let position = self.result("position", DataType::I32, 1)?;
        self.without_blame(|session| match session.call(query(position)) {
            Ok(()) => {
                session.expect_integer(position, -1)?;
                Ok(None)
            }
            Err(CaseError::Ended(Ending::Refused(unexpected))) if unexpected.returned.is(Status::ZeroPivot) => {
                session.report.no_values = Some(NoValues::Breakdown);
                let reported = usize::try_from(session.integer(position)? - base as i64).ok();
                let row = reported.filter(|row| rows.contains(row)).unwrap_or(rows.start);
                session.expect_integer(position, (row + base) as i64)?;
                Ok(Some(row))
            }
            Err(error) => Err(error),
        })
    }
}
