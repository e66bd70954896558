//! Writes the trace and bench logs, for the plain forms of the functions that have a type letter.

use std::fs::File;
use std::io::Write;
use std::sync::LazyLock;

use num_complex::Complex64;

use crate::api::blas::COMPUTE_TYPE;
use crate::api::blas::level1::RESULT;
use crate::api::blas::log_format::{
    bench_function, bench_option, integer_word, is_logged_by_value, type_label, type_option,
};
use crate::api::blas::variables::Log;
use crate::api::function::Width;
use crate::api::param::Kind;
use crate::api::vendor::Vendor;
use crate::cpu_backend::context::Context;
use crate::data::options::Batching;

static FILES: LazyLock<[Option<File>; 2]> = LazyLock::new(|| [Log::Trace, Log::Bench].map(open));

/// Opens a log's file, if the log is on and the file is there and empty. A log of the real library is never changed.
fn open(log: Log) -> Option<File> {
    let path = std::env::var_os(log.path_variable()).filter(|_| log.is_on())?;
    let file = File::options().append(true).open(path).ok()?;
    (file.metadata().ok()?.len() == 0).then_some(file)
}

/// Adds a line for the call to each log that is on.
pub fn log_call(context: &mut Context, symbol: &str) {
    let function = context.call().function;
    let variant = context.call().variant;
    if FILES.iter().all(Option::is_none) || !function.is_typed() || variant.batching != Batching::Plain {
        return;
    }
    let mut trace = symbol.to_owned();
    let api = if variant.width == Width::Bits64 { " --api 1" } else { "" };
    let mut bench = format!(
        "./rocblas-bench{api} -f {} {} {}",
        bench_function(function),
        type_option(function),
        type_label(variant.ty)
    );
    for (_, &param) in function.params_of(Vendor::Amd, Batching::Plain) {
        if matches!(param.kind, Kind::Handle) || param.is(RESULT.data) {
            continue;
        }
        let option = bench_option(param);
        if is_logged_by_value(param) {
            let Complex64 { re, im } = context.blas_scalar(param, COMPUTE_TYPE).unwrap_or(f64::NAN.into());
            if variant.ty.is_complex() {
                trace += &format!(",({re},{im})");
                bench += &format!(" {option} {re} {option}i {im}");
            } else {
                trace += &format!(",{re}");
                bench += &format!(" {option} {re}");
            }
        } else if param.kind.is_address() {
            trace += &format!(",{:#x}", context.address(param));
        } else {
            let word = integer_word(param, context.int(param));
            trace += &format!(",{word}");
            bench += &format!(" {option} {word}");
        }
    }
    for (file, line) in FILES.iter().zip([trace, bench]) {
        if let Some(mut file) = file.as_ref() {
            // A library does not fail a call because its log is full.
            let _ = file.write_all((line + "\n").as_bytes());
        }
    }
}
