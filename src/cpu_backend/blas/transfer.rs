//! Implements set_vector, get_vector, set_matrix and get_matrix, with their `_async` forms.

use crate::api::blas::transfer::{
    ELEMENT_SIZE, GET_MATRIX, GET_MATRIX_ASYNC, GET_VECTOR, GET_VECTOR_ASYNC, SET_MATRIX, SET_MATRIX_ASYNC, SET_VECTOR,
    SET_VECTOR_ASYNC,
};
use crate::api::blas::{A, B, D, M, N, Operand, X, Y};
use crate::api::status::Status;
use crate::cpu_backend::Entry;
use crate::cpu_backend::context::MemorySpace::{self, Device, Host};
use crate::cpu_backend::context::{CallResult, Context};

pub const TABLE: &[Entry] = &[
    (&SET_VECTOR, |context| copy(context, (X, Host), (D, Device))),
    (&SET_VECTOR_ASYNC, |context| copy(context, (X, Host), (D, Device))),
    (&GET_VECTOR, |context| download_and_wait(context, Y)),
    (&GET_VECTOR_ASYNC, |context| copy(context, (D, Device), (Y, Host))),
    (&SET_MATRIX, |context| copy(context, (A, Host), (D, Device))),
    (&SET_MATRIX_ASYNC, |context| copy(context, (A, Host), (D, Device))),
    (&GET_MATRIX, |context| download_and_wait(context, B)),
    (&GET_MATRIX_ASYNC, |context| copy(context, (D, Device), (B, Host))),
];

/// Copies from the device to `target` on the null stream, and waits for that stream, as a blocking download does.
fn download_and_wait(context: &mut Context, target: Operand) -> CallResult {
    copy(context, (D, Device), (target, Host))?;
    context.device.wait(0)
}

/// Copies a matrix. A vector is treated as a matrix of one row, with its increment as the leading dimension.
fn copy(
    context: &mut Context,
    (source, source_space): (Operand, MemorySpace),
    (target, target_space): (Operand, MemorySpace),
) -> CallResult {
    if context.int(N) == 0 || (context.takes(M) && context.int(M) == 0) {
        return Ok(());
    }
    let rows = if context.takes(M) { context.size(M)? } else { 1 };
    let cols = context.size(N)?;
    let element_size = context.size(ELEMENT_SIZE)?;
    let source_ld = context.size(source.ld_or_inc)?;
    let target_ld = context.size(target.ld_or_inc)?;
    if element_size == 0 || source_ld < rows || target_ld < rows {
        return Err(Status::InvalidSize);
    }
    context.require_non_null(source.data)?;
    context.require_non_null(target.data)?;
    let len = rows * element_size;
    for col in 0..cols {
        let from = context.address(source.data) + (col * source_ld * element_size) as u64;
        let to = context.address(target.data) + (col * target_ld * element_size) as u64;
        // SAFETY: this is one column of the source, as the arguments describe it.
        let column = unsafe { context.bytes_at(source_space, from, len) }?.to_vec();
        // SAFETY: this is one column of the target, as the arguments describe it.
        unsafe { context.bytes_at_mut(target_space, to, len) }?.copy_from_slice(&column);
    }
    Ok(())
}
