//! Parses the matrix product that rocBLAS prints when Tensile has no kernel for it, or fails to launch one.
//!
//! The message does not name the function. Every such product can be made by a form of `gemm_ex`, so that is replayed.

use super::UnusableReason;
use super::call::{LoggedCall, Notation};

/// A key that only such a problem has.
pub const SIGNATURE_KEY: &str = "col_stride_a";

/// Turns the keys of a problem into those of a call.
pub fn into_call(mut call: LoggedCall) -> Result<LoggedCall, UnusableReason> {
    call.notation = Notation::TensileProblem;
    // Only some versions print the operands' addresses.
    if call.has("c") && call.has("d") && call.get("strided_batch") != Some("false") {
        let is_out_of_place = call.has_different("c", "d");
        call.set("outofplace", &is_out_of_place.to_string());
    }
    let is_strided = call.take("strided_batch").is_none_or(|flag| flag != "false");
    let function = match call.get("batch_count") {
        _ if !is_strided => "gemm_batched_ex",
        Some("1") | None => "gemm_ex",
        Some(_) => "gemm_strided_batched_ex",
    };
    call.set("function", function);
    for operand in ["a", "b", "c", "d"] {
        call.take(operand);
        if call
            .take(&format!("row_stride_{operand}"))
            .is_some_and(|step| step != "1")
        {
            return Err(UnusableReason::Unsupported("a matrix whose columns are not contiguous"));
        }
        if let Some(leading_dimension) = call.take(&format!("col_stride_{operand}")) {
            call.set(&format!("ld{operand}"), &leading_dimension);
        }
        if function != "gemm_strided_batched_ex" {
            call.take(&format!("stride_{operand}"));
        }
    }
    for scalar in ["alpha", "beta"] {
        if let Some(value) = call.take(scalar) {
            call.set_scalar(scalar, &value);
        }
    }
    Ok(call)
}
