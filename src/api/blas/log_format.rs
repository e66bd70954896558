//! The words by which rocBLAS's trace and bench logs show a call's arguments.

use super::level1::SCAL;
use super::{ALPHA, BETA, DIAG, SIDE, TRANS_A, TRANS_B, UPLO};
use crate::api::function::Function;
use crate::api::param::{Kind, Param};
use crate::api::vendor::Vendor;
use crate::data::scalar::DataType;

/// Returns whether the logs show the value that `param` points at, and not its address.
pub fn is_logged_by_value(param: Param) -> bool {
    param.is(ALPHA) || param.is(BETA)
}

/// Returns the word for an integer argument. An option, such as a transposition, is the first letter of its name.
pub fn integer_word(param: Param, value: i64) -> String {
    if [SIDE, UPLO, TRANS_A, TRANS_B, DIAG]
        .iter()
        .any(|&option| param.is(option))
        && let Kind::Choice(choices) = param.kind
        && let Some((name, _)) = choices.member(value).and_then(|member| member.of(Vendor::Amd))
    {
        return name[..1].to_uppercase();
    }
    value.to_string()
}

/// Returns the name by which rocblas-bench knows the plain form of `function`.
pub fn bench_function(function: &Function) -> String {
    let name = function.name.trim_start_matches("rocblas_").replace('?', "");
    if name == "dotu" { "dot".into() } else { name }
}

/// Returns the option of rocblas-bench that gives the type of `function`.
pub fn type_option(function: &Function) -> &'static str {
    // scal has two types, since a complex vector may have a real alpha.
    if std::ptr::eq(function, &SCAL) {
        "--a_type"
    } else {
        "-r"
    }
}

/// Returns the option of rocblas-bench that sets `param`.
pub fn bench_option(param: Param) -> String {
    match param.name {
        "m" | "n" | "k" => format!("-{}", param.name),
        "transA" => "--transposeA".into(),
        "transB" => "--transposeB".into(),
        name => format!("--{name}"),
    }
}

/// Returns the label by which the logs and the suites name a floating-point type.
pub fn type_label(ty: DataType) -> &'static str {
    match ty {
        DataType::F16 => "f16_r",
        DataType::BF16 => "bf16_r",
        DataType::F64 => "f64_r",
        DataType::C32 => "f32_c",
        DataType::C64 => "f64_c",
        _ => "f32_r",
    }
}
