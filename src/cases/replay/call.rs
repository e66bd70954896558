//! A call or a record as a log gives it, with its keys renamed to our fields.

use crate::suite::field::Field::{
    self, Alpha, BatchCount, Beta, Diag, Incx, Incy, K, Kl, Ku, Lda, Ldb, Ldc, Ldd, M, N, Side, StrideA, StrideB,
    StrideC, StrideD, StrideX, StrideY, TransA, TransB, Uplo,
};

/// The leading dimensions and strides, which a suite computes if a test leaves them out.
pub const LAYOUT: [Field; 10] = [Lda, Ldb, Ldc, Ldd, StrideA, StrideB, StrideC, StrideD, StrideX, StrideY];
/// The fields that are arguments of a call. A log that lacks one gets a remark.
pub const ARGUMENTS: [Field; 25] = [
    M, N, K, Kl, Ku, Lda, Ldb, Ldc, Ldd, StrideA, StrideB, StrideC, StrideD, StrideX, StrideY, Incx, Incy, BatchCount,
    Alpha, Beta, TransA, TransB, Side, Uplo, Diag,
];

/// The format in which a call was logged.
#[derive(Clone, Debug, PartialEq)]
pub enum Notation {
    /// A line of rocBLAS's trace log.
    Trace,
    /// A command line of rocblas-bench.
    Bench,
    /// A line of rocBLAS's profile log.
    Profile,
    /// The product in one of rocBLAS's messages about Tensile.
    TensileProblem,
    /// A test's `GetParam()` record, with its text.
    Record(String),
}

/// The keys and values of one logged call, all as text.
#[derive(Clone, Debug)]
pub struct LoggedCall {
    pub notation: Notation,
    /// The keys and their values, in the log's order and without quotes.
    pub fields: Vec<(String, String)>,
}

impl LoggedCall {
    pub fn new(notation: Notation) -> Self {
        Self {
            notation,
            fields: Vec::new(),
        }
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.fields
            .iter()
            .find(|(name, _)| name == key)
            .map(|(_, value)| value.as_str())
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// Returns whether the call has `key` with a value other than `0` or `false`.
    pub fn is_on(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| !["0", "false"].contains(&value))
    }

    pub fn function(&self) -> &str {
        self.get("function").unwrap_or_default()
    }

    /// Removes `key`, and returns its value.
    pub fn take(&mut self, key: &str) -> Option<String> {
        let index = self.fields.iter().position(|(name, _)| name == key)?;
        Some(self.fields.remove(index).1)
    }

    pub fn set(&mut self, key: &str, value: &str) {
        self.take(key);
        self.fields.push((key.into(), value.into()));
    }

    pub fn set_if_absent(&mut self, key: &str, value: &str) {
        if !self.has(key) {
            self.set(key, value);
        }
    }

    /// Sets `alpha` or `beta` to a real number, or to a complex one that is written as `(1,2)`.
    pub fn set_scalar(&mut self, key: &str, value: &str) {
        if let Some((real, imaginary)) = value.trim_matches(['(', ')']).split_once(',') {
            self.set(key, real);
            self.set(&format!("{key}i"), imaginary);
        } else {
            self.set(key, value);
        }
    }

    /// Returns whether the call has both keys, with different values.
    pub fn has_different(&self, first: &str, second: &str) -> bool {
        self.get(first)
            .zip(self.get(second))
            .is_some_and(|(first, second)| first != second)
    }

    /// Sets a key and a value that may have any of the spellings of rocBLAS and of AMD's test programs.
    pub fn set_logged(&mut self, key: &str, value: &str) {
        let key = match key.trim_start_matches('-') {
            "m" | "sizem" => "M",
            "n" | "sizen" => "N",
            "k" | "sizek" => "K",
            "kl" => "KL",
            "ku" => "KU",
            "trans" | "transa" | "transposeA" => "transA",
            "transb" | "transposeB" => "transB",
            "batch" => "batch_count",
            "stride_A" | "bsa" | "stride_d1" => "stride_a",
            "stride_B" | "stride_d2" => "stride_b",
            "stride_C" | "stride_cosine" | "stride_param" => "stride_c",
            "stride_sine" => "stride_d",
            "bsinvA" => "stride_invA",
            "computeType" => "compute_type",
            "geam_ex_op" => "geam_op",
            "workspace" => "user_allocated_workspace",
            "numeric_boost" => "numericboost",
            "c_noalias_d" => "outofplace",
            other => other,
        };
        let value = match (key, value) {
            // rocBLAS logs `invalid` for a type of -1, and for several flags at once.
            ("compute_type" | "flags", "invalid") => return,
            ("function", _) => value.trim_start_matches("testing_"),
            // rocBLAS 5.2 misspells this type.
            (_, "i_r32") => "i32_r",
            ("flags", "none") | ("math_mode", "default_math" | "rocblas_default_math") => "0",
            ("math_mode", "xf32_xdl_math_op" | "rocblas_xf32_xdl_math_op") => "1",
            ("flags", "pack_int8x4") => "1",
            ("flags", "use_cu_efficiency") | ("api", "FORTRAN") => "2",
            ("api", "FORTRAN_64") => "3",
            ("flags", "fp16_alt_impl") | ("api", "INTERNAL") => "4",
            ("api", "INTERNAL_64") => "5",
            ("flags", "check_solution_index") => "8",
            ("flags", "fp16_alt_impl_round" | "fp16_alt_impl_rnz") => "16",
            ("flags", "stochastic_rounding") => "32",
            _ => value,
        };
        self.set(key, value);
    }
}
