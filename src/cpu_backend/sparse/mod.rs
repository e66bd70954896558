//! Implements hipSPARSE.
//!
//! `check_arguments` runs before every function, and rejects the bad arguments that the function table lists. A
//! function then loads its operands, as `matrix::Rows` or `dense::DenseColumns`, computes, and stores the result.
//!
//! `generic` and `descriptors` hold the generic API. The other files hold the typed functions that their first lines
//! list. This one has the handle and the workspace.

mod csrgeam_csrgemm;
mod csrmv_csrmm;
mod csrsv2_csrsm2;
mod dense;
mod descriptors;
mod formats;
mod generic;
mod gtsv_gpsv;
mod level1;
mod matrix;
mod precond;
mod prune;
mod sort;

use super::Entry;
use super::context::{self, CallResult, Context};
use crate::api::param::{BadArgument, Element, Kind, Param};
use crate::api::runtime::INT_RESULT;
use crate::api::sparse::typed::HYB;
use crate::api::sparse::{A, BUFFER, BUFFER_SIZE, C, CREATE, DESTROY, GET_VERSION, SET_POINTER_MODE, SET_STREAM, X, Y};
use crate::api::status::Status;

/// Returns the implementation of every hipSPARSE function.
pub fn table() -> Vec<Entry> {
    [
        TABLE,
        level1::TABLE,
        csrmv_csrmm::TABLE,
        csrsv2_csrsm2::TABLE,
        precond::TABLE,
        gtsv_gpsv::TABLE,
        csrgeam_csrgemm::TABLE,
        formats::TABLE,
        sort::TABLE,
        prune::TABLE,
        &descriptors::table(),
        &generic::table(),
    ]
    .concat()
}

const TABLE: &[Entry] = &[
    (&CREATE, context::create_handle),
    (&DESTROY, |context| context.destroy()),
    (&GET_VERSION, |context| context.write_host(INT_RESULT, 0i32)),
    (&SET_POINTER_MODE, context::set_pointer_mode),
    (&SET_STREAM, context::set_stream),
];

/// Rejects the bad arguments that the function table lists. An array may be null if some size is zero.
pub fn check_arguments(context: &Context) -> CallResult {
    let params = context.call().function.params;
    let rejects = |param: &Param, bad_argument| param.bad_arguments.contains(&bad_argument);
    let has_empty = params
        .iter()
        .any(|param| rejects(param, BadArgument::Negative) && context.int(*param) == 0);
    for param in params.iter().filter(|param| !param.bad_arguments.is_empty()) {
        let number = context.call().arg(*param).number().re;
        let may_be_null = has_empty && matches!(param.kind, Kind::Pointer(_));
        let is_bad = |bad_argument: &BadArgument| match *bad_argument {
            BadArgument::Null => number == 0.0 && !may_be_null && !is_checked_on_access(context, param),
            BadArgument::Negative => number < 0.0,
            BadArgument::Zero => number == 0.0,
            // The table lists the first integer beyond a limit, such as -1 or 101. Anything past the limit is bad.
            BadArgument::Number(bad) => number * bad.signum() > bad.abs() - 1.0,
            BadArgument::Unknown => {
                matches!(param.kind, Kind::Choice(choices) if choices.member(number as i64).is_none())
            }
        };
        if param.bad_arguments.iter().any(is_bad) {
            return Err(Status::InvalidValue);
        }
    }
    Ok(())
}

/// Returns whether `param` is an array whose length is not an argument. Only an access can tell if it may be null.
fn is_checked_on_access(context: &Context, param: &Param) -> bool {
    let is_among = |params: [Param; 2]| params.iter().any(|other| other.is(*param));
    is_among([C.values, C.columns])
        || (is_among([A.values, A.columns]) && !context.takes(A.nnz))
        || (is_among([X, Y]) && context.takes(HYB))
}

/// The size of the workspace that every function asks for.
const WORKSPACE_BYTES: usize = 40;

/// Implements any `bufferSize` function.
fn report_workspace(context: &mut Context) -> CallResult {
    let size = context
        .call()
        .function
        .params
        .iter()
        .find(|param| param.is(BUFFER_SIZE));
    match size.map(|param| param.kind) {
        Some(Kind::Pointer(Element::Int)) => context.write_host(BUFFER_SIZE, WORKSPACE_BYTES as i32),
        _ => context.write_host(BUFFER_SIZE, WORKSPACE_BYTES),
    }
}

/// Writes the whole workspace, as a real library may, so that one that is too small is noticed.
fn use_workspace(context: &mut Context) -> CallResult {
    if !context.takes(BUFFER) {
        return Ok(());
    }
    context
        .device
        .memory
        .bytes(context.address(BUFFER), WORKSPACE_BYTES)?
        .fill(0);
    Ok(())
}
