//! hipSPARSE on the CPU.

mod banded;
mod dense;
mod descriptors;
mod extra;
mod formats;
mod generic;
mod level1;
mod matrix;
mod multiply;
mod precond;
mod prune;
mod solve;
mod sort;

use super::Entry;
use super::context::{self, Context, Done};
use crate::api::param::{Element, Kind, Misuse, Param};
use crate::api::runtime::INT_RESULT;
use crate::api::sparse::typed::HYB;
use crate::api::sparse::{A, BUFFER, BUFFER_SIZE, C, CREATE, DESTROY, GET_VERSION, SET_POINTER_MODE, SET_STREAM, X, Y};
use crate::api::status::Status;

pub fn table() -> Vec<Entry> {
    let arithmetic = [
        level1::TABLE,
        multiply::TABLE,
        solve::TABLE,
        precond::TABLE,
        banded::TABLE,
        extra::TABLE,
    ]
    .concat();
    [
        TABLE,
        &arithmetic,
        formats::TABLE,
        sort::TABLE,
        prune::TABLE,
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

/// The checks that every function makes first. An array may be null where some size makes it empty.
pub fn check_arguments(context: &Context) -> Done {
    let params = context.call.function.params;
    let refuses = |param: &Param, misuse| param.misuses.contains(&misuse);
    let has_empty = params
        .iter()
        .any(|param| refuses(param, Misuse::Negative) && context.int(*param) == 0);
    for param in params.iter().filter(|param| !param.misuses.is_empty()) {
        let number = context.call.arg(*param).number().re;
        let may_be_null = has_empty && matches!(param.kind, Kind::Pointer(_));
        let is_bad = |misuse: &Misuse| match *misuse {
            Misuse::Null => number == 0.0 && !may_be_null && !is_checked_on_access(context, param),
            Misuse::Negative => number < 0.0,
            Misuse::Zero => number == 0.0,
            Misuse::Number(bad) => number * bad.signum() > bad.abs() - 1.0,
            Misuse::Unknown => matches!(param.kind, Kind::Choice(choices) if choices.member(number as i64).is_none()),
        };
        if param.misuses.iter().any(is_bad) {
            return Err(Status::InvalidValue);
        }
    }
    Ok(())
}

/// An array whose length is not among the arguments, so that only its load or its store can tell if it may be null.
fn is_checked_on_access(context: &Context, param: &Param) -> bool {
    let is_among = |params: [Param; 2]| params.iter().any(|other| other.is(*param));
    is_among([C.values, C.columns])
        || (is_among([A.values, A.columns]) && !context.takes(A.nnz))
        || (is_among([X, Y]) && context.takes(HYB))
}

/// What every function here asks for as its workspace.
const WORKSPACE_BYTES: usize = 40;

/// The entry of any `bufferSize` function.
fn report_workspace(context: &mut Context) -> Done {
    let size = context.call.function.params.iter().find(|param| param.is(BUFFER_SIZE));
    match size.map(|param| param.kind) {
        Some(Kind::Pointer(Element::Int)) => context.write_host(BUFFER_SIZE, WORKSPACE_BYTES as i32),
        _ => context.write_host(BUFFER_SIZE, WORKSPACE_BYTES),
    }
}

/// Writes all of the workspace, as a real library may, so that a caller who gives too little is found out.
fn use_workspace(context: &mut Context) -> Done {
    if !context.takes(BUFFER) {
        return Ok(());
    }
    context
        .machine
        .memory
        .bytes(context.address(BUFFER), WORKSPACE_BYTES)?
        .fill(0);
    Ok(())
}
