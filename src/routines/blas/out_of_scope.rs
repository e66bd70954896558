//! Lists what rocblas-test covers and this program leaves out. Such cases keep their names, and are counted skips.

use super::API_INTERNAL;
use super::case_names::type_only;
use crate::data::options::Batching;
use crate::harness::routine::{Body, INTERNAL_SUFFIX, Routine};
use crate::suite::field::Field::{
    self, Alpha, Api, BType, BatchCount, Beta, CType, CompositeComputeType, DType, K, Lda, Ldb, Ldc, Ldd, M, N,
    StrideA, StrideB, StrideC, StrideD, TransA, TransB,
};
use crate::suite::library::Library;
use crate::suite::name::Name;
use crate::suite::record::Record;

const INTERNALS: &str = "out of scope: a test of rocBLAS's own C++ internals";

/// Returns the entry of a routine that has only a plain form, and whose cases are skipped for `reason`.
const fn skipped(name: &'static str, group: &'static str, reason: &'static str) -> Routine {
    Routine::new(Library::Blas, name, group, Body::OutOfScope(reason)).named(type_only)
}

pub const GEMM_EX3: Routine = skipped("gemm_ex3", "blas3_tensile", "out of scope: gemm_ex3")
    .forms(Batching::ALL)
    .named(name_gemm_ex3);

/// The tests of inline C++ in rocBLAS's headers, which never enter the library.
pub const OPERATORS: &[&Routine] = &[
    &skipped("f8_operators", "auxiliary", INTERNALS),
    &skipped("half_operators", "auxiliary", INTERNALS),
    &skipped("complex_operators", "auxiliary", INTERNALS),
    &skipped("helper_utilities", "auxiliary", INTERNALS),
];

pub const OSTREAM_THREADSAFETY: Routine = skipped("ostream_threadsafety", "auxiliary_tensile", INTERNALS).named(|_| ());

fn name_gemm_ex3(name: &mut Name) {
    name.main_type()
        .omit_separator()
        .concatenated(&[BType, CType, DType, CompositeComputeType])
        .concatenated(&[TransA, TransB]);
    name.form_fields(&[
        M, N, K, Alpha, Lda, StrideA, Ldb, StrideB, Beta, Ldc, StrideC, Ldd, StrideD, BatchCount,
    ])
    .close();
}

/// Returns why a case is out of scope although its routine is not, if it is.
pub fn out_of_scope_reason(record: &Record) -> Option<&'static str> {
    let is_internal = record.int(Api) & API_INTERNAL != 0 || record.text(Field::Function).ends_with(INTERNAL_SUFFIX);
    is_internal.then_some("out of scope: rocBLAS's internal interface")
}
