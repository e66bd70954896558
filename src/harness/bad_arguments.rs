//! Makes a call once with each bad argument that its parameters declare, and requires the refusal that is promised.

use super::case_error::{CaseError, CaseResult};
use super::session::Session;
use crate::api::call::{Arg, Call, Object, Pointer};
use crate::api::param::{Choices, Kind, Misuse, Param};
use crate::api::sparse::BUFFER_SIZE;
use crate::api::status::{Reply, Status, refusal};
use crate::data::options::PointerMode;
use crate::data::scalar::real;
use crate::verdict::NoValues;

pub(super) fn try_each(session: &mut Session, call: &Call) -> CaseResult {
    let (function, conventions, variant) = (
        call.function(),
        session.pass.profile.conventions,
        session.pass.execution.variant,
    );
    if !conventions.checks_size_queries && function.takes(BUFFER_SIZE) {
        return Ok(());
    }
    let is_zero = |(param, arg): (&Param, &Arg)| param.misuses.contains(&Misuse::Negative) && *arg == Arg::Int(0);
    let library = session.pass.case.record.library().descriptor();
    // A sparse result is described before it has entries.
    let has_empty = library.allows_null_when_empty && function.params.iter().zip(call.args()).any(is_zero);
    let hides_operands = library.checks_operands_only_in_host_mode && session.mode == PointerMode::Device;

    let symbol = session.scope.symbol(call, variant)?;
    for (position, param) in function.params_of(symbol.vendor, function.variant(variant).batching) {
        for &misuse in param.misuses {
            let (status, sound, bad) = (
                refusal(param, misuse),
                call.args()[position],
                bad_argument(param, misuse),
            );
            let is_unseen = hides_operands && status == Status::InvalidPointer;
            let is_harmless = sound == bad || sound.is_null() || (has_empty && matches!(param.kind, Kind::Pointer(_)));
            let bad_call = call.with(position, bad);
            if !(conventions.refuses)(misuse, status)
                || is_unseen
                || is_harmless
                || !session.limits_on(&bad_call, symbol.name).is_empty()
            {
                continue;
            }
            let reply = match session.invoke(&bad_call, status) {
                Ok(returned) => returned.reply,
                Err(CaseError::Unrunnable(_)) => continue,
                Err(stop) => return Err(stop),
            };
            session.report.bad_calls += 1;
            session.report.no_values = Some(NoValues::Refusal);
            if !reply.is(status) {
                let (name, expected) = (
                    function.header_names[position],
                    Reply::new(function.api, symbol.vendor, status),
                );
                let message = format!(
                    "with `{name}` {misuse}, {} returned {reply}, expected {expected}",
                    symbol.name
                );
                session.fail_by_status(&bad_call, message, |known| known.describes(reply))?;
            }
        }
    }
    Ok(())
}

fn bad_argument(param: &Param, misuse: Misuse) -> Arg {
    match misuse {
        Misuse::Null if matches!(param.kind, Kind::Handle | Kind::Object(_)) => Object::NULL.into(),
        Misuse::Null => Pointer::NULL.into(),
        Misuse::Negative => Arg::Int(-1),
        Misuse::Zero => Arg::Int(0),
        Misuse::Unknown => Arg::Int(Choices::UNKNOWN),
        Misuse::Number(number) => Arg::Number(real(number)),
    }
}
