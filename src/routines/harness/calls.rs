//! A session's calls into the library under test.

use std::time::Instant;

use super::drill::Drill;
use super::{Session, Step, Stop};
use crate::data::options::PointerMode;
use crate::data::scalar::{DataType, real};
use crate::device::api::sparse::BUFFER_SIZE;
use crate::device::backend::{Symbol, Unavailable};
use crate::device::buffers::{Placement, Role};
use crate::device::call::{Arg, Bindings, Call};
use crate::device::function::{Api, Function};
use crate::device::param::{CREATED, Choices, Element, Kind, Misuse, Param};
use crate::device::status::{Reply, Status, refusal};
use crate::profile::{Limit, Response, Usage};
use crate::verdict::{Cause, Failure, Phase};

impl Session<'_> {
    /// A call that must succeed.
    pub fn call(&mut self, function: &'static Function) -> Step {
        self.expect(function, Status::Success)
    }

    /// The call that does the routine's work. Under `graph_test` it is captured and then launched.
    pub fn compute(&mut self, function: &'static Function) -> Step {
        if let Some(repetitions) = self.pass.repetitions {
            return self.time(function, repetitions);
        }
        if !self.pass.is_captured {
            self.call(function)?;
            return self.strike();
        }
        self.buffers.hand_over(self.device)?;
        self.device.begin_capture()?;
        let (called, graph) = (self.call(function), self.device.end_capture());
        let launched = called.and(Ok(graph.and_then(|graph| self.device.launch_graph(graph))))?;
        launched.map_err(|error| Stop::library(Cause::Status, format!("the call cannot run from a graph: {error}")))?;
        self.strike()
    }

    /// A call that must return `status`.
    pub fn expect(&mut self, function: &'static Function, status: Status) -> Step {
        if self.pass.order.is_dry {
            return Ok(self.buffers.hand_over(self.device)?);
        }
        let symbol = self.device.symbol(function, function.variant(self.variant))?;
        if let Some(limit) = self.limit(function, |response| response == Response::Undefined) {
            return Err(Stop::Skip(limit.reason.into()));
        }
        // hipSPARSE cannot reach the device without its handle, so the arrays of several descriptors go up together.
        if function.api != Api::Sparse || function.params.iter().any(|param| matches!(param.kind, Kind::Handle)) {
            self.buffers.hand_over(self.device)?;
        }
        if self.pass.is_probing && status == Status::Success {
            self.probe(function, symbol)?;
        }
        let reply = self.invoke(function, symbol)?;
        if reply.is(status) {
            return Ok(());
        }
        let is_foreseen = |response| matches!(response, Response::Returns(status) if reply.is(status));
        if let Some(limit) = self.limit(function, is_foreseen) {
            return Err(Stop::Skip(limit.reason.into()));
        }
        if self.pass.layout.placement == Placement::Offset
            && (reply.is(Status::InvalidValue) || reply.is(Status::NotSupported))
        {
            return Err(Stop::Skip("the library cleanly refuses an output that is not aligned".into()));
        }
        let cause = if reply.is(Status::OutOfMemory) { Cause::OutOfMemory } else { Cause::Status };
        let expected = Reply::new(function.api, symbol.vendor, status);
        let mut failure =
            Failure::new(cause, Phase::Library, format!("{} returned {reply}, expected {expected}", symbol.name));
        failure.status = reply.status();
        Err(Stop::Fail(failure))
    }

    /// Makes an object with `create` and binds it to `param`. `destroy` gets it when the session ends.
    pub fn create(&mut self, param: Param, create: &'static Function, destroy: &'static Function) -> Step {
        let (mut address, before) = (0u64, self.report.last_call);
        let created = self.set(CREATED, Arg::to_mut(&raw mut address)).call(create);
        self.set(CREATED, Arg::NULL).set(param, Arg::Pointer(address));
        created?;
        self.objects.push((destroy, Arg::Pointer(address)));
        // A wrong result is not the constructor's doing.
        self.report.last_call = before;
        Ok(())
    }

    /// Destroys now what `create` bound to `param`.
    pub fn destroy(&mut self, param: Param) -> Step {
        let object = self.get(param);
        let found = self.objects.iter().rposition(|(_, own)| *own == object).map(|index| self.objects.remove(index));
        found.map_or(Ok(()), |(destroy, object)| self.destroy_with(destroy, object))
    }

    pub(super) fn destroy_objects(&mut self) -> Step {
        std::mem::take(&mut self.objects)
            .into_iter()
            .rev()
            .try_for_each(|(destroy, object)| self.destroy_with(destroy, object))
    }

    fn destroy_with(&mut self, destroy: &'static Function, object: Arg) -> Step {
        let before = self.report.last_call;
        self.set(destroy.params[0], object).call_plainly(destroy)?;
        // A wrong result or a late fault is not the destructor's doing.
        self.report.last_call = before;
        Ok(())
    }

    /// A call that must succeed, and that a bad-argument case does not try with bad arguments.
    pub fn call_plainly(&mut self, function: &'static Function) -> Step {
        if self.pass.order.is_dry {
            return Ok(());
        }
        let symbol = self.device.symbol(function, function.variant(self.variant))?;
        match self.invoke(function, symbol)? {
            reply if reply.is(Status::Success) => Ok(()),
            reply => Err(Stop::library(Cause::Status, format!("{} returned {reply}", symbol.name))),
        }
    }

    /// Asks `query` for a zero pivot, which must be `expected`, counted from `base`.
    pub fn expect_pivot(&mut self, query: &'static Function, expected: Option<usize>, base: usize) -> Step {
        let position = query.params[query.params.len() - 1];
        self.result(position, DataType::I32, 1)?;
        let before = self.report.last_call;
        self.expect(query, expected.map_or(Status::Success, |_| Status::ZeroPivot))?;
        self.expect_integer(position, expected.map_or(-1, |row| (row + base) as i64))?;
        self.report.last_call = before;
        Ok(())
    }

    /// Calls a getter. Each of its out-parameters must receive what is bound to the same name now.
    pub fn expect_reported(&mut self, getter: &'static Function) -> Step {
        let expected: Vec<(Param, Arg)> = getter.params[1..].iter().map(|&param| (param, self.get(param))).collect();
        for &(param, _) in &expected {
            let is_int = matches!(param.kind, Kind::Pointer(Element::Int | Element::Choice(_)));
            self.host_result(param, if is_int { DataType::I32 } else { DataType::I64 }, 1)?;
        }
        self.call(getter)?;
        for (param, bound) in expected {
            let mut wanted = bound.word() as i64;
            if let Kind::Pointer(Element::Choice(choices)) = param.kind {
                let vendor = self.device.backend().library(getter.api)?.0;
                let number =
                    choices.member(wanted).and_then(|member| member.of(vendor)).map(|(_, number)| number.into());
                wanted = self.pass.profile.renumbered(choices, wanted).or(number).unwrap_or(wanted);
            }
            // An address has more bits than a decoded value keeps.
            let array = self.set(param, bound).peek(param)?;
            let found = array.bytes[..].try_into().map_or(array.get(0).re as i64, i64::from_ne_bytes);
            if found != wanted && !self.pass.order.is_dry {
                return Err(Stop::library(Cause::Mismatch, format!("`{}` is {found}, expected {wanted}", param.name)));
            }
        }
        Ok(())
    }

    /// In a bad-argument case, tries `function` with its bad arguments, but never makes the sound call.
    pub fn probe_only(&mut self, function: &'static Function) -> Step {
        if self.pass.order.is_dry || !self.pass.is_probing {
            return Ok(());
        }
        let symbol = self.device.symbol(function, function.variant(self.variant))?;
        self.probe(function, symbol)
    }

    fn invoke(&mut self, function: &'static Function, symbol: Symbol) -> Result<Reply, Unavailable> {
        let renumbered = self.in_this_version(function)?;
        self.pass.monitor.calling(symbol.name);
        self.report.last_call = Some(symbol.name);
        self.report.is_looped |= symbol.looped;
        let call =
            Call { function, variant: function.variant(self.variant), args: renumbered.as_ref().unwrap_or(&self.args) };
        let start = Instant::now();
        // SAFETY: the symbol is this function's, and host pointers are bound only to this session's guarded
        // buffers or to a local that outlives the call. What the library does beyond that is what is under test.
        let reply = unsafe { self.device.backend().invoke(symbol, &call) };
        self.report.library_time += start.elapsed();
        reply
    }

    /// The arguments, if this version of the library numbers some enum's member differently.
    fn in_this_version(&self, function: &'static Function) -> Result<Option<Bindings>, Unavailable> {
        let mut renumbered = None;
        for param in function.params {
            let (Kind::Choice(choices), Some(Arg::Int(key))) = (param.kind, self.args.get(*param)) else { continue };
            if let Some(reason) = self.pass.profile.lacks(choices, key) {
                return Err(Unavailable(reason));
            }
            if let Some(number) = self.pass.profile.renumbered(choices, key) {
                renumbered.get_or_insert_with(|| self.args.clone()).set(*param, number);
            }
        }
        Ok(renumbered)
    }

    /// A limit that the call is beyond, and to which the library has such a response.
    fn limit(&self, function: &'static Function, is_wanted: impl Fn(Response) -> bool) -> Option<&'static Limit> {
        let call = Call { function, variant: function.variant(self.variant), args: &self.args };
        let usage = Usage { call: &call, case: self.pass.case, mode: self.mode, is_captured: self.pass.is_captured };
        self.pass.profile.limits_on(&usage).find(|limit| is_wanted(limit.response))
    }

    /// Makes the call once with each bad argument that its parameters declare.
    fn probe(&mut self, function: &'static Function, symbol: Symbol) -> Step {
        if !self.pass.profile.conventions.checks_size_queries
            && function.params.iter().any(|param| param.id == BUFFER_SIZE.id)
        {
            return Ok(());
        }

        // A result is described before it has entries, and an empty array may be null.
        let is_zero = |param: &Param| param.misuses.contains(&Misuse::Negative) && self.get(*param) == Arg::Int(0);
        let has_empty = function.api == Api::Sparse && function.params.iter().any(is_zero);

        for param in function.params_of(symbol.vendor, function.variant(self.variant).batching) {
            for &misuse in param.misuses {
                let status = refusal(param, misuse);
                if !(self.pass.profile.conventions.refuses)(misuse, status) {
                    continue;
                }
                // rocBLAS can check operands only where it can read the scalars that say if they are needed.
                if function.api == Api::Blas && self.mode == PointerMode::Device && status == Status::InvalidPointer {
                    continue;
                }
                let (sound, bad) = (self.get(*param), bad_argument(misuse));
                if sound == bad
                    || (has_empty && matches!(param.kind, Kind::Pointer(_)))
                    || (misuse == Misuse::Null && matches!(param.kind, Kind::Operand(_)) && sound.word() == 0)
                {
                    continue;
                }
                let is_limited = self.set(*param, bad).limit(function, |_| true).is_some();
                let reply = (!is_limited).then(|| self.invoke(function, symbol));
                self.set(*param, sound);
                let Some(Ok(reply)) = reply else { continue };
                self.report.probes += 1;
                if !reply.is(status) {
                    let expected = Reply::new(function.api, symbol.vendor, status);
                    let message = format!(
                        "with `{}` {misuse}, {} returned {reply}, expected {expected}",
                        param.name, symbol.name
                    );
                    return Err(Stop::library(Cause::Status, message));
                }
            }
        }
        Ok(())
    }

    /// The drills that act on the process or the device, once a session.
    pub(super) fn strike(&mut self) -> Step {
        if self.pass.order.is_dry || std::mem::replace(&mut self.has_struck, true) {
            return Ok(());
        }
        for drill in self.pass.drills {
            match drill {
                Drill::Segfault => crate::os::store_to_unmapped_memory(),
                Drill::DeviceLost => self.device.store_out_of_bounds()?,
                Drill::Hang => loop {
                    std::thread::park();
                },
                Drill::Guard => self.overrun()?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Writes one element past the end of an output.
    fn overrun(&mut self) -> Step {
        let is_target = |role, place| role == Role::Output && place == PointerMode::Device;
        if self.pass.layout.placement == Placement::PageEnd
            || !self.buffers.list.iter().any(|b| is_target(b.role, b.place))
        {
            self.scratch(Param::pointer("spare", Element::Void), 1)?;
            self.buffers.hand_over(self.device)?;
        }
        let has_guard = |role, place| role == Role::Workspace && place == PointerMode::Device || is_target(role, place);
        let Some(target) = self.buffers.list.iter().rfind(|buffer| has_guard(buffer.role, buffer.place)) else {
            return Ok(());
        };
        Ok(self.device.fill(target.address + target.byte_count() as u64, 0, target.ty.size())?)
    }
}

fn bad_argument(misuse: Misuse) -> Arg {
    match misuse {
        Misuse::Null => Arg::NULL,
        Misuse::Negative => Arg::Int(-1),
        Misuse::Zero => Arg::Int(0),
        Misuse::Unknown => Arg::Int(Choices::UNKNOWN),
        Misuse::Number(number) => Arg::Number(real(number)),
    }
}
