//! Parses a command line of `rocblas-bench`, as a person types it or as rocBLAS's bench log has it.

use std::sync::LazyLock;

use regex::Regex;

use super::call::{LoggedCall, Notation};
use super::{UnusableReason, pattern};
use crate::routines::{Routine, min_leading_dimension};
use crate::suite::field::Field;
use crate::suite::record::Record;

/// The values that rocblas-bench uses for options that are left out, where they differ from our common suite's.
pub const DEFAULTS: [(&[&str], &str); 6] = [
    (&["M", "N", "K", "lda", "ldb", "ldc", "ldd"], "128"),
    (&["KL", "KU"], "32"),
    (
        &["stride_a", "stride_b", "stride_c", "stride_d", "stride_x", "stride_y"],
        "16384",
    ),
    (&["transA", "transB", "diag"], "N"),
    (&["side"], "L"),
    (&["uplo"], "U"),
];

const TYPE_OPTIONS: [&str; 5] = ["a_type", "b_type", "c_type", "d_type", "compute_type"];
/// The options that take a value and set a field.
const OPTIONS: &str = "m n k sizem sizen sizek kl ku lda ldb ldc ldd stride_a stride_b stride_c stride_d stride_x \
    stride_y incx incy alpha alphai beta betai transposeA transposeB side uplo diag batch batch_count algo \
    solution_index flags geam_ex_op api workspace math_mode initialization HMM any_stride use_hipblaslt";
/// The options that take a value and control only the timing or the output.
const IGNORED_OPTIONS: &str = "i iters j cold_iters v verify t test z device parallel_devices function_filter \
    name_filter flush_batch_count flush_memory_size composite_compute_type";

/// Returns the text that follows the program's name, if `line` has a command of rocblas-bench.
pub fn find(line: &str) -> Option<&str> {
    // The log of a rotation has no space before its `-f`.
    static COMMAND: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(?:rocblas-bench(?:\.exe)?["']?|ROCBLAS_API_BENCH)(\s+[-\\].*|-f .*)"#));
    Some(COMMAND.captures(line)?.get(1)?.as_str())
}

/// Parses the text that follows the program's name.
pub fn parse(text: &str) -> Result<LoggedCall, UnusableReason> {
    // The log of a rotation lacks a space: `--api 1-f rot`.
    let command = without_shell_syntax(text).replace("1-f ", "1 -f ");
    let words = command
        .split(|c: char| c.is_whitespace() || c == '=')
        .filter(|word| !word.is_empty());
    let mut words = words.map(|word| word.trim_matches(['"', '\'']));
    let mut call = LoggedCall::new(Notation::Bench);
    let mut precision = "f32_r";
    while let Some(word) = words.next() {
        let mut value = || words.next().ok_or_else(|| UnusableReason::NoValue(word.into()));
        let option = word.trim_start_matches('-');
        let is_in = |list: &str| list.split_whitespace().any(|listed| listed == option);
        match option {
            // The log leaves out the dashes before some strides and counts.
            _ if option == word && !(is_in(OPTIONS) && word.contains('_')) => {
                return Err(UnusableReason::UnknownOption(word.into()));
            }
            "f" | "function" => call.set_logged("function", value()?.trim_end_matches("_64")),
            "r" | "precision" => precision = value()?,
            "atomics_allowed" | "atomics_not_allowed" => call.set("atomics_mode", option),
            "outofplace" | "c_noalias_d" => call.set("outofplace", "true"),
            "fortran" => call.set_logged("api", "FORTRAN"),
            "log_function_name" | "log_datatype" => {}
            "yaml" | "data" => return Err(UnusableReason::Unsupported("a benchmark's file of cases")),
            _ if TYPE_OPTIONS.contains(&option) => call.set_logged(option, &type_label(value()?)),
            _ if is_in(OPTIONS) => call.set_logged(option, value()?),
            _ if is_in(IGNORED_OPTIONS) => {
                value()?;
            }
            _ => return Err(UnusableReason::UnknownOption(word.into())),
        }
    }
    for key in TYPE_OPTIONS {
        call.set_if_absent(key, &type_label(precision));
    }
    if call.has("function") {
        Ok(call)
    } else {
        Err(UnusableReason::NoValue("-f".into()))
    }
}

/// Returns `text` up to its first pipe, redirection, comment or other shell syntax.
fn without_shell_syntax(text: &str) -> &str {
    let command = text.split(['|', ';', '&', '>', '#', '`']).next().unwrap_or_default();
    match command.strip_suffix(" 2") {
        // The 2 belongs to `2>file`.
        Some(without_descriptor) if text[command.len()..].starts_with('>') => without_descriptor,
        _ => command,
    }
}

/// Returns the label for a type that is given by its letter or by its label.
fn type_label(word: &str) -> String {
    let word = word.to_lowercase();
    match word.as_str() {
        "h" => "f16_r".into(),
        "s" => "f32_r".into(),
        "d" => "f64_r".into(),
        "c" => "f32_c".into(),
        "z" => "f64_c".into(),
        _ => word,
    }
}

/// Raises the leading dimensions and strides of `record` that are too small. Returns those that `call` had stated.
///
/// rocblas-bench does this for some routines, whatever the command says. Here a value that the command leaves out is
/// also raised for every other routine, so that a command with only dimensions is not a test of an invalid size.
pub fn raise_layout(routine: &Routine, call: &LoggedCall, record: &mut Record) -> Vec<Field> {
    let raises_stated = routine.log.bench_raises_layout;
    let mut raised = Vec::new();
    let mut raise = |record: &mut Record, field: Field, min: i64| {
        let is_stated = call.has(field.into());
        if record.int(field) < min && (raises_stated || !is_stated) {
            record.set(field, min);
            if is_stated {
                raised.push(field);
            }
        }
    };
    for ld_field in [Field::Lda, Field::Ldb, Field::Ldc, Field::Ldd] {
        if let Some(min) = min_leading_dimension(routine, record, ld_field)
            && min > 1
        {
            raise(record, ld_field, min);
        }
    }
    if raises_stated && !call.is_on("any_stride") {
        for (stride, ld_field) in [(Field::StrideC, Field::Ldc), (Field::StrideD, Field::Ldd)] {
            raise(
                record,
                stride,
                record.int(ld_field).saturating_mul(record.int(Field::N)),
            );
        }
    }
    raised
}
