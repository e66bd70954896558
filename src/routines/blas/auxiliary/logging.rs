//! Tests rocBLAS's trace and bench logs: each call must add one line to each, which shows its arguments.
//!
//! Upstream compares the logs with a text that changes from version to version. This test compares the values.

use std::fs::File;
use std::io::{self, Seek, SeekFrom};

use crate::api::blas::level1::{ASUM, AXPY, COPY, DOT, DOTU, IAMAX, NRM2, RESULT, SCAL, SWAP};
use crate::api::blas::level2::{GBMV, GEMV, GER, GERU, HEMV, SYMV, SYR, TRMV, TRSV};
use crate::api::blas::level3::{GEAM, GEMM, SYMM, SYRK, TRSM};
use crate::api::blas::log_format::{
    bench_function, bench_option, integer_word, is_logged_by_value, type_label, type_option,
};
use crate::api::blas::variables::{BENCH_PATH, LAYER, Log, TRACE_PATH};
use crate::api::blas::{ALPHA, DIAG, SIDE, TRANS_A, TRANS_B, UPLO};
use crate::api::call::{Arg, Call};
use crate::api::function::{Function, Variant, Width};
use crate::api::param::{Choice, Kind, Param};
use crate::api::vendor::Vendor;
use crate::data::array::Array;
use crate::data::options::{Diagonal, Fill, Operation, PointerMode, Side};
use crate::data::scalar::{DataType, ONE, Value};
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::routine::Routine;
use crate::harness::{CaseError, CaseResult, Checks, Environment, Inputs, Runner, Session, Test};
use crate::routines::blas::{has_float_or_half_type, routine};
use crate::suite::field::Field::{AType, Algo, PointerModeHost};
use crate::verdict::Cause;

pub const LOGGING: Routine = routine("logging", "auxiliary_tensile", Logging::declare)
    .unbatched()
    .unexplored()
    .accepting(has_float_or_half_type)
    .environment(|_| Environment {
        file_variables: &[TRACE_PATH, BENCH_PATH],
        ..Environment::with_variables(&[(LAYER, "3")])
    })
    .named(|name| {
        let is_on_host = name.record.flag(PointerModeHost);
        name.field(AType).word(if is_on_host { "hostptr" } else { "devptr" });
    });

/// The functions that are called, in each type that they have.
static FUNCTIONS: [&Function; 23] = [
    &ASUM, &AXPY, &COPY, &DOT, &DOTU, &IAMAX, &NRM2, &SCAL, &SWAP, &GEMV, &GBMV, &GER, &GERU, &HEMV, &SYMV, &SYR,
    &TRMV, &TRSV, &GEMM, &GEAM, &SYMM, &SYRK, &TRSM,
];

/// The elements of each operand. They are enough for any shape that `sample_integer` gives.
const OPERAND_LEN: usize = 64;

struct Logging {
    ty: DataType,
}

impl Logging {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let is_internal = fields.flag(Algo);
        fields.require(!is_internal, "out of scope: the log of rocBLAS's internal calls");
        Box::new(Self { ty: fields.ty() })
    }

    /// Returns a valid call of `function` in which no two sizes are equal, and what the logs must show of it.
    fn sample(&self, session: &mut Session, function: &'static Function) -> CaseResult<(Call, ExpectedLines)> {
        let variant = session.execution().variant;
        let mut lines = ExpectedLines::new(function, variant);
        let mut args = Vec::new();
        for &param in function.params {
            args.push(match param.kind {
                Kind::Handle => session.handle.into(),
                Kind::Stride | Kind::BatchCount => Arg::Int(1),
                Kind::Pointer(_) if is_logged_by_value(param) => {
                    let value = if param.is(ALPHA) {
                        Value::new(1.5, 0.5)
                    } else {
                        Value::new(-2.0, 0.25)
                    };
                    let value = self.ty.round(value);
                    lines.add_scalar(param, value, self.ty);
                    session.scalar(param.name, self.ty, value)?.into()
                }
                _ if param.is(RESULT.data) => {
                    let result = Array::poisoned(DataType::C64, 1);
                    session.buffer_by_mode(param.name, &result, Role::Workspace)?.into()
                }
                Kind::Pointer(_) | Kind::Operand(_) => {
                    let ones = Array::from_values(self.ty, &[ONE; OPERAND_LEN]);
                    let pointer = session.buffer(param.name, &ones, Role::Workspace, PointerMode::Device)?;
                    lines.trace.push(Word::Address(session.address_of(pointer)));
                    pointer.into()
                }
                _ => {
                    let value = sample_integer(param);
                    lines.add_argument(param, Word::Text(integer_word(param, value)));
                    Arg::Int(value)
                }
            });
        }
        Ok((Call::new(function, args), lines))
    }

    /// Calls each function, and checks the lines that it adds. Returns the number of lines.
    fn check_calls(&self, session: &mut Session) -> CaseResult<usize> {
        let mut line_count = 0;
        for function in FUNCTIONS {
            if !function.letters.iter().any(|&(ty, _)| ty == self.ty) {
                continue;
            }
            let (call, expected) = self.sample(session, function)?;
            let trace = LogTail::open(Log::Trace)?;
            let bench = LogTail::open(Log::Bench)?;
            session.call(call)?;
            trace.expect_line(&expected.symbol, |line| expected.check_trace(line))?;
            line_count += 1;
            // rocBLAS writes trsv to the bench log only in host pointer mode, and rocblas-test expects that.
            if session.mode == PointerMode::Host || !std::ptr::eq(function, &TRSV) {
                bench.expect_line(&expected.symbol, |line| expected.check_bench(line))?;
                line_count += 1;
            }
        }
        Ok(line_count)
    }
}

impl Test for Logging {
    fn run(&self, _: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        runner.execution.use_single_session();
        let runs = runner.run(|session| session.ask_library(|session| self.check_calls(session)))?;
        for line_count in runs {
            let line_count = line_count.ok_or_else(|| CaseError::unrunnable("only the library can write its logs"))?;
            checks.count_checked(line_count);
        }
        Ok(())
    }
}

fn sample_integer(param: Param) -> i64 {
    let options = [
        (TRANS_A, Operation::Transpose.key()),
        (TRANS_B, Operation::None.key()),
        (UPLO, Fill::Upper.key()),
        (SIDE, Side::Right.key()),
        (DIAG, Diagonal::NonUnit.key()),
    ];
    if let Some((_, key)) = options.into_iter().find(|(option, _)| option.is(param)) {
        return key;
    }
    let in_order = ["kl", "ku", "m", "n", "k", "lda", "ldb", "ldc", "incx", "incy"];
    let position = in_order.iter().position(|&name| name == param.name);
    1 + position.expect("the sampled functions have no other integer parameter") as i64
}

/// One value in a line of a log.
#[derive(Clone)]
enum Word {
    Text(String),
    Number(f64),
    Address(u64),
}

impl Word {
    fn matches(&self, logged: &str) -> bool {
        match self {
            Self::Text(text) => logged == text,
            Self::Number(number) => logged.parse() == Ok(*number),
            // Windows writes no `0x`.
            Self::Address(address) => u64::from_str_radix(logged.trim_start_matches("0x"), 16) == Ok(*address),
        }
    }
}

impl std::fmt::Display for Word {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Text(text) => write!(out, "{text}"),
            Self::Number(number) => write!(out, "{number}"),
            Self::Address(_) => write!(out, "the operand's address"),
        }
    }
}

/// What the two logs must show of one call.
struct ExpectedLines {
    symbol: String,
    /// The values of the trace line, in order. A complex scalar is two.
    trace: Vec<Word>,
    /// The options that the bench line must have, in any order.
    bench: Vec<(String, Word)>,
}

impl ExpectedLines {
    fn new(function: &Function, variant: Variant) -> Self {
        let symbol = function.symbols(Vendor::Amd, variant).remove(0);
        let mut bench = vec![
            ("-f".into(), Word::Text(bench_function(function))),
            (type_option(function).into(), Word::Text(type_label(variant.ty).into())),
        ];
        if variant.width == Width::Bits64 {
            bench.push(("--api".into(), Word::Number(1.0)));
        }
        Self {
            trace: vec![Word::Text(symbol.clone())],
            symbol,
            bench,
        }
    }

    fn add_argument(&mut self, param: Param, word: Word) {
        self.trace.push(word.clone());
        self.bench.push((bench_option(param), word));
    }

    fn add_scalar(&mut self, param: Param, value: Value, ty: DataType) {
        self.add_argument(param, Word::Number(value.re));
        if ty.is_complex() {
            self.trace.push(Word::Number(value.im));
            self.bench.push((bench_option(param) + "i", Word::Number(value.im)));
        }
    }

    /// Compares a line of the trace log. The error says what is wrong with it.
    fn check_trace(&self, line: &str) -> Result<(), String> {
        let mut logged = line.split(',').map(|word| word.trim_matches(['(', ')']));
        for (position, word) in self.trace.iter().enumerate() {
            if !logged.next().is_some_and(|logged| word.matches(logged)) {
                return Err(format!("value {} should be {word}", position + 1));
            }
        }
        match logged.find(|word| !word.starts_with("atomics_")) {
            Some(extra) => Err(format!("{extra} is no argument of the call")),
            None => Ok(()),
        }
    }

    /// Compares a line of the bench log. The error says what is wrong with it.
    fn check_bench(&self, line: &str) -> Result<(), String> {
        let logged: Vec<&str> = line.split_whitespace().collect();
        for (option, word) in &self.bench {
            let value = logged.windows(2).find(|pair| pair[0] == option).map(|pair| pair[1]);
            if !value.is_some_and(|value| word.matches(value)) {
                return Err(format!("it should have `{option} {word}`"));
            }
        }
        Ok(())
    }
}

/// A log's file, open at the point that it had reached.
struct LogTail {
    log: Log,
    file: File,
}

impl LogTail {
    fn open(log: Log) -> CaseResult<Self> {
        let path = std::env::var_os(log.path_variable()).unwrap_or_default();
        let mut file = File::open(path).map_err(|error| unreadable(log, &error))?;
        file.seek(SeekFrom::End(0)).map_err(|error| unreadable(log, &error))?;
        Ok(Self { log, file })
    }

    /// Checks that the call of `symbol` has added one line, which `check` accepts.
    fn expect_line(self, symbol: &str, check: impl Fn(&str) -> Result<(), String>) -> CaseResult {
        let Self { log, file } = self;
        let text = io::read_to_string(file).map_err(|error| unreadable(log, &error))?;
        let lines: Vec<&str> = text.lines().collect();
        let message = match lines[..] {
            [line] => match check(line) {
                Ok(()) => return Ok(()),
                Err(fault) => format!("{symbol} wrote a wrong line to the {log} log; {fault}:\n{line}"),
            },
            _ => format!(
                "{symbol} wrote {} lines to the {log} log, expected 1\n{text}",
                lines.len()
            ),
        };
        Err(CaseError::library(Cause::Mismatch, message.trim_end()))
    }
}

fn unreadable(log: Log, error: &io::Error) -> CaseError {
    CaseError::library(Cause::Mismatch, format!("the {log} log cannot be read: {error}"))
}
