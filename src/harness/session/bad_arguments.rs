//! Makes a call once with each bad argument that its parameters declare, and checks the error status.

use super::Session;
use crate::api::call::{Arg, Call, Object, Pointer};
use crate::api::param::{BadArgument, Choices, Kind, Param};
use crate::api::sparse::BUFFER_SIZE;
use crate::api::status::{Status, StatusCode, expected_error_status};
use crate::data::options::PointerMode;
use crate::data::scalar::real;
use crate::harness::case_error::{CaseError, CaseResult};
use crate::verdict::Cause;
use crate::verdict::NoValues;
use crate::verdict::judge::Ending;

impl Session<'_> {
    /// Tries each bad argument of `call` for which the library promises an error status.
    pub(super) fn try_each_bad_argument(&mut self, call: &Call) -> CaseResult {
        let function = call.function();
        let conventions = self.conventions();
        if !conventions.checks_size_queries && function.takes(BUFFER_SIZE) {
            return Ok(());
        }
        let library = self.attempt.library().descriptor();
        // An array may be null if a size is 0, since a sparse result is described before it has entries.
        let allows_null = library.allows_null_when_empty && has_zero_size(call);
        let skips_pointer_checks = library.checks_operands_only_in_host_mode && self.mode == PointerMode::Device;

        let variant = self.plan.execution.variant;
        let symbol = self.scope.symbol(call, variant)?;
        for (position, param) in function.params_of(symbol.vendor, function.variant(variant).batching) {
            let valid = call.args()[position];
            if valid.is_null() || (allows_null && matches!(param.kind, Kind::Pointer(_))) {
                continue;
            }
            for &misuse in param.bad_arguments {
                let expected = expected_error_status(param, misuse);
                let is_checked = (conventions.refuses)(misuse, expected)
                    && !(skips_pointer_checks && expected == Status::InvalidPointer);
                let bad = bad_value(param, misuse);
                let bad_call = call.with(position, bad);
                if !is_checked || bad == valid || !self.exceeded_limits(&bad_call, symbol.name).is_empty() {
                    continue;
                }
                let status = match self.invoke(&bad_call, expected) {
                    Ok(returned) => returned.status_code,
                    Err(CaseError::Ended(Ending::Unrunnable(_))) => continue,
                    Err(error) => return Err(error),
                };
                self.report.bad_calls += 1;
                self.report.no_values = Some(NoValues::Refusal);
                if !status.is(expected) {
                    let message = format!(
                        "with `{}` {misuse}, {} returned {status}, expected {}",
                        function.header_names[position],
                        symbol.name,
                        StatusCode::new(function.api, symbol.vendor, expected)
                    );
                    self.fail_unless_known_status(&bad_call, Cause::Status, message, |known| known.describes(status))?;
                }
            }
        }
        Ok(())
    }
}

/// Returns whether one of the sizes in `call` is 0. A size is a parameter that must not be negative.
fn has_zero_size(call: &Call) -> bool {
    let mut arguments = call.function().params.iter().zip(call.args());
    arguments.any(|(param, arg)| param.bad_arguments.contains(&BadArgument::Negative) && *arg == Arg::Int(0))
}

fn bad_value(param: &Param, misuse: BadArgument) -> Arg {
    match misuse {
        BadArgument::Null if matches!(param.kind, Kind::Handle | Kind::Object(_)) => Object::NULL.into(),
        BadArgument::Null => Pointer::NULL.into(),
        BadArgument::Negative => Arg::Int(-1),
        BadArgument::Zero => Arg::Int(0),
        BadArgument::Unknown => Arg::Int(Choices::UNKNOWN),
        BadArgument::Number(number) => Arg::Number(real(number)),
    }
}
