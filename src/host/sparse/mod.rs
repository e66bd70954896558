//! hipSPARSE on the CPU.

mod conversion;
mod descriptors;
mod generic;
mod level2;
mod matrix;
mod precond;

use super::Entry;
use super::context::{self, Context, Done};
use crate::device::api::runtime::INT_RESULT;
use crate::device::api::sparse::*;
use crate::device::param::{Element, Kind, Misuse, Param};
use crate::device::status::Status;

pub fn table() -> Vec<Entry> {
    [TABLE, conversion::TABLE, level2::TABLE, precond::TABLE, &generic::table()].concat()
}

const TABLE: &[Entry] = &[
    (&CREATE, context::create_handle),
    (&GET_VERSION, |context| context.write_host(INT_RESULT, 0i32)),
    (&SET_POINTER_MODE, context::set_pointer_mode),
    (&SET_STREAM, context::set_stream),
];

/// The checks that every function makes first. An array may be null where some size makes it empty.
pub fn check_arguments(context: &Context) -> Done {
    let params = context.call.function.params;
    let refuses = |param: &Param, misuse| param.misuses.contains(&misuse);
    let has_empty = params.iter().any(|param| refuses(param, Misuse::Negative) && context.int(*param) == 0);
    for param in params {
        let number = context.call.arg(*param).number().re;
        let may_be_null = has_empty && matches!(param.kind, Kind::Pointer(_));
        let is_bad = |misuse: &Misuse| match *misuse {
            Misuse::Null => context.int(*param) == 0 && !may_be_null && !is_result_array(param),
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

/// Its length is known only once the result is, so the store checks it.
fn is_result_array(param: &Param) -> bool {
    param.id == C.values.id || param.id == C.columns.id
}

/// What every function here asks for as its workspace.
const WORKSPACE_BYTES: usize = 40;

/// The entry of any `bufferSize` function.
fn report_workspace(context: &mut Context) -> Done {
    let size = context.call.function.params.iter().find(|param| param.id == BUFFER_SIZE.id);
    match size.map(|param| param.kind) {
        Some(Kind::Pointer(Element::Int)) => context.write_host(BUFFER_SIZE, WORKSPACE_BYTES as i32),
        _ => context.write_host(BUFFER_SIZE, WORKSPACE_BYTES),
    }
}

/// Writes all of the workspace, as a real library may, so that a caller who gives too little is found out.
fn use_workspace(context: &mut Context) -> Done {
    context.machine.memory.bytes(context.address(BUFFER), WORKSPACE_BYTES)?.fill(0);
    Ok(())
}

/// What a solver's or a factorisation's info object remembers.
#[derive(Default)]
struct SolverInfo {
    is_analysed: bool,
    /// With the matrix's base added.
    zero_pivot: Option<usize>,
}

impl SolverInfo {
    fn create(context: &mut Context) -> Done {
        context.create(Self::default())
    }

    /// The info object of a function that comes after the analysis.
    fn analysed<'a>(context: &'a mut Context, info: Param) -> Result<&'a mut Self, Status> {
        Some(context.object::<Self>(info)?).filter(|info| info.is_analysed).ok_or(Status::InvalidValue)
    }

    /// The entry of any `zeroPivot` function.
    fn report_pivot(context: &mut Context) -> Done {
        let pivot = context.object::<Self>(context.call.function.params[1])?.zero_pivot;
        context.write_result(POSITION, pivot.map_or(-1, |row| row as i32))?;
        pivot.map_or(Ok(()), |_| Err(Status::ZeroPivot))
    }
}
