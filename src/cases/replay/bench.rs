//! A command line of `rocblas-bench`, as a person types it or as rocBLAS's bench log has it.

use super::Problem;
use super::call::{Call, Notation};
use crate::routines::least_leading;
use crate::suite::field::Field;
use crate::suite::record::Record;

/// What rocblas-bench takes for an option that is left out, where our common file has something else.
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

const TYPES: [&str; 5] = ["a_type", "b_type", "c_type", "d_type", "compute_type"];
const OPTIONS: &str = "m n k sizem sizen sizek kl ku lda ldb ldc ldd stride_a stride_b stride_c stride_d stride_x stride_y \
    incx incy alpha alphai beta betai transposeA transposeB side uplo diag batch batch_count algo solution_index flags \
    geam_ex_op api workspace math_mode initialization HMM any_stride use_hipblaslt";
/// They steer the timing or the output, and change no call.
const IDLE_OPTIONS: &str = "i iters j cold_iters v verify t test z device parallel_devices function_filter name_filter \
    flush_batch_count flush_memory_size composite_compute_type";

/// `words` follow the program's name.
pub fn parse(words: &str) -> Result<Call, Problem> {
    let command = words.split(['|', ';', '&', '>', '#', '`']).next().unwrap_or_default();
    // The 2 of `2>file`.
    let command = command
        .strip_suffix(" 2")
        .filter(|_| words[command.len()..].starts_with('>'))
        .unwrap_or(command);
    // The log of a rotation has `--api 1-f rot`.
    let command = command.replace("1-f ", "1 -f ");
    let words = command
        .split(|c: char| c.is_whitespace() || c == '=')
        .filter(|word| !word.is_empty());
    let mut words = words.map(|word| word.trim_matches(['"', '\'']));
    let (mut call, mut precision) = (Call::new(Notation::Bench), "f32_r");
    while let Some(word) = words.next() {
        let mut value = || words.next().ok_or_else(|| Problem::NoValue(word.into()));
        let option = word.trim_start_matches('-');
        let is_in = |list: &str| list.split_whitespace().any(|own| own == option);
        match option {
            // The log leaves out the dashes before some strides and counts.
            _ if option == word && !(is_in(OPTIONS) && word.contains('_')) => {
                return Err(Problem::UnknownOption(word.into()));
            }
            "f" | "function" => call.set(
                "function",
                value()?.trim_start_matches("testing_").trim_end_matches("_64"),
            ),
            "r" | "precision" => precision = value()?,
            "atomics_allowed" | "atomics_not_allowed" => call.set("atomics_mode", option),
            "outofplace" | "c_noalias_d" => call.set("outofplace", "true"),
            "fortran" => call.set_logged("api", "FORTRAN"),
            "log_function_name" | "log_datatype" => {}
            "yaml" | "data" => return Err(Problem::Unsupported("a benchmark's file of cases")),
            _ if TYPES.contains(&option) => call.set_logged(option, &type_label(value()?)),
            _ if is_in(OPTIONS) => call.set_logged(option, value()?),
            _ if is_in(IDLE_OPTIONS) => _ = value()?,
            _ => return Err(Problem::UnknownOption(word.into())),
        }
    }
    TYPES
        .iter()
        .for_each(|key| call.set_if_absent(key, &type_label(precision)));
    if call.has("function") {
        Ok(call)
    } else {
        Err(Problem::NoValue("-f".into()))
    }
}

fn type_label(word: &str) -> String {
    let word = word.to_lowercase();
    let letters = [
        ("h", "f16_r"),
        ("s", "f32_r"),
        ("d", "f64_r"),
        ("c", "f32_c"),
        ("z", "f64_c"),
    ];
    letters
        .iter()
        .find(|(letter, _)| *letter == word)
        .map_or(word, |(_, label)| (*label).into())
}

/// rocblas-bench raises what is too small for a gemm. Here a default is raised for any routine, so that a line with
/// only sizes is no test of a refusal. Gives the fields that were raised although `call` states them.
pub fn raise_layout(routine: &str, call: &Call, record: &mut Record) -> Vec<Field> {
    let (is_gemm, mut raised) = (["gemm", "gemm_ex"].contains(&routine), Vec::new());
    let mut raise = |record: &mut Record, field: Field, least: i64| {
        let is_stated = call.has(field.into());
        if record.int(field) < least && (is_gemm || !is_stated) {
            record.set(field, least);
            raised.extend(is_stated.then_some(field));
        }
    };
    for leading in [Field::Lda, Field::Ldb, Field::Ldc, Field::Ldd] {
        let least = least_leading(routine, record, leading).filter(|&least| least > 1);
        least.into_iter().for_each(|least| raise(record, leading, least));
    }
    if is_gemm
        && call
            .get("any_stride")
            .is_none_or(|value| ["0", "false"].contains(&value))
    {
        for (stride, leading) in [(Field::StrideC, Field::Ldc), (Field::StrideD, Field::Ldd)] {
            raise(record, stride, record.int(leading).saturating_mul(record.int(Field::N)));
        }
    }
    raised
}
