//! Copies of vectors and matrices between the host and the device.

use crate::api::blas::transfer::{
    ELEMENT_SIZE, GET_MATRIX, GET_MATRIX_ASYNC, GET_VECTOR, GET_VECTOR_ASYNC, SET_MATRIX, SET_MATRIX_ASYNC, SET_VECTOR,
    SET_VECTOR_ASYNC,
};
use crate::api::blas::{A, B, D, M, N, Operand, X, Y};
use crate::api::status::Status;
use crate::cpu_backend::Entry;
use crate::cpu_backend::context::{Context, Done};
use crate::data::options::PointerMode::{self, Device, Host};

pub const TABLE: &[Entry] = &[
    (&SET_VECTOR, |context| copy(context, (X, Host), (D, Device))),
    (&SET_VECTOR_ASYNC, |context| copy(context, (X, Host), (D, Device))),
    (&GET_VECTOR, |context| copy(context, (D, Device), (Y, Host))),
    (&GET_VECTOR_ASYNC, |context| copy(context, (D, Device), (Y, Host))),
    (&SET_MATRIX, |context| copy(context, (A, Host), (D, Device))),
    (&SET_MATRIX_ASYNC, |context| copy(context, (A, Host), (D, Device))),
    (&GET_MATRIX, |context| copy(context, (D, Device), (B, Host))),
    (&GET_MATRIX_ASYNC, |context| copy(context, (D, Device), (B, Host))),
];

/// A vector is copied as a matrix of one row, with its increment for the leading dimension.
fn copy(context: &mut Context, from: (Operand, PointerMode), to: (Operand, PointerMode)) -> Done {
    if context.int(N) == 0 || (context.takes(M) && context.int(M) == 0) {
        return Ok(());
    }
    let (rows, cols) = (if context.takes(M) { context.size(M)? } else { 1 }, context.size(N)?);
    let (size, lds) = (
        context.size(ELEMENT_SIZE)?,
        [context.size(from.0.ld_or_inc)?, context.size(to.0.ld_or_inc)?],
    );
    if size == 0 || lds.iter().any(|&ld| ld < rows) {
        return Err(Status::InvalidSize);
    }
    let starts = [from.0, to.0].map(|operand| context.address(operand.data));
    if starts.contains(&0) {
        return Err(Status::InvalidPointer);
    }
    for col in 0..cols {
        let [source, target] = [0, 1].map(|side| starts[side] + (col * lds[side] * size) as u64);
        let column = context.bytes_in(from.1, source, rows * size)?.to_vec();
        context.bytes_in(to.1, target, rows * size)?.copy_from_slice(&column);
    }
    Ok(())
}
