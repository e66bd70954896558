//! Implements rocBLAS.
//!
//! Each function checks its arguments in rocBLAS's order: the handle, enums, sizes, the quick return, and only then
//! pointers. It then loads its operands as a dense `Matrix`, computes, and stores the result.
//!
//! `shape` says which elements of an operand are stored, `operands` loads and stores them, and `matrix` has the
//! arithmetic. The other files hold the functions that their first lines list. This one has the handle's modes.

mod gemm_grouped;
mod handle;
mod level1;
mod level2;
mod level3;
mod logs;
mod matrix;
mod operands;
mod rotations;
mod shape;
mod solutions;
mod transfer;
mod trmm_trsm_trtri;

pub use logs::log_call;

use super::Entry;
use super::context::{self, CallResult, Context, MemorySpace};
use crate::api::blas::{
    ATOMICS_MODE, GET_ATOMICS_MODE, GET_POINTER_MODE, GET_VERSION_STRING, MODE_FOUND, SET_ATOMICS_MODE, SET_MATH_MODE,
    SET_POINTER_MODE, SET_STREAM,
};
use crate::api::runtime::{BYTES, TEXT};
use crate::api::status::Status;

/// Returns the implementation of every rocBLAS function.
pub fn table() -> Vec<Entry> {
    [
        TABLE,
        handle::TABLE,
        transfer::TABLE,
        level1::TABLE,
        rotations::TABLE,
        level2::TABLE,
        level3::TABLE,
        trmm_trsm_trtri::TABLE,
        gemm_grouped::TABLE,
        solutions::TABLE,
    ]
    .concat()
}

const TABLE: &[Entry] = &[
    (&SET_POINTER_MODE, context::set_pointer_mode),
    (&SET_STREAM, context::set_stream),
    (&SET_ATOMICS_MODE, |context| {
        context.handle()?.atomics_mode = context.int(ATOMICS_MODE);
        Ok(())
    }),
    (&GET_POINTER_MODE, |context| {
        let mode = context.handle()?.mode;
        context.write_host(MODE_FOUND, mode as i32)
    }),
    (&GET_ATOMICS_MODE, |context| {
        let mode = context.handle()?.atomics_mode;
        context.write_host(MODE_FOUND, mode as i32)
    }),
    // A math mode only permits lower precision, so full precision is correct in every mode.
    (&SET_MATH_MODE, |context| context.handle().map(drop)),
    (&GET_VERSION_STRING, version),
];

fn version(context: &mut Context) -> CallResult {
    const VERSION: &[u8] = b"0.0.0\0";
    let text = context.output(MemorySpace::Host, TEXT, context.size(BYTES)?)?;
    text.get_mut(..VERSION.len())
        .ok_or(Status::InvalidSize)?
        .copy_from_slice(VERSION);
    Ok(())
}
