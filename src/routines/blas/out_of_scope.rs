//! Lists what rocblas-test covers and this program leaves out. Such cases keep their names, and are counted skips.

use super::case_names::type_only;
use super::level3::name_gemm_ex;
use super::{API_FORTRAN, API_INTERNAL};
use crate::data::options::Batching;
use crate::harness::routine::{Body, INTERNAL_SUFFIX, Routine};
use crate::suite::field::Field::{
    self, AType, Alpha, Api, BType, BatchCount, Beta, CType, CompositeComputeType, DType, Devices, Hmm, Incx, K, Lda,
    Ldb, Ldc, Ldd, M, N, PointerModeHost, StrideA, StrideB, StrideC, StrideD, TransA, TransB, Uplo,
};
use crate::suite::library::Library;
use crate::suite::name::Name;
use crate::suite::record::Record;

const INTERNALS: &str = "out of scope: a test of rocBLAS's own C++ internals";
const SEVERAL_DEVICES: &str = "out of scope: several devices in one case";

/// Returns the entry of a routine that has only a plain form, and whose cases are skipped for `reason`.
const fn skipped(name: &'static str, group: &'static str, reason: &'static str) -> Routine {
    Routine::new(Library::Blas, name, group, Body::OutOfScope(reason)).named(type_only)
}

pub const ROUTINES: &[&Routine] = &[
    &skipped("gemm_ex3", "blas3_tensile", "out of scope: gemm_ex3")
        .forms(Batching::ALL)
        .named(name_gemm_ex3),
    &skipped("gemm_ex_get_solutions", "blas3_tensile", INTERNALS)
        .forms(Batching::ALL)
        .named(|name| name_gemm_ex(name).end_without_i64()),
    &skipped("f8_operators", "auxiliary", INTERNALS),
    &skipped("half_operators", "auxiliary", INTERNALS),
    &skipped("complex_operators", "auxiliary", INTERNALS),
    &skipped("helper_utilities", "auxiliary", INTERNALS),
    &skipped("check_numerics_vector", "auxiliary", INTERNALS).named(|name| {
        name.fields(&[AType, N, Incx, BatchCount]);
    }),
    &skipped("check_numerics_matrix", "auxiliary", INTERNALS)
        .forms(&[Batching::Plain, Batching::Batched])
        .named(|name| {
            name.fields(&[AType, Uplo, TransA, M, N, BatchCount]);
        }),
    &skipped("logging", "auxiliary_tensile", INTERNALS).named(name_logging),
    &skipped("ostream_threadsafety", "auxiliary_tensile", INTERNALS).named(|_| ()),
    &skipped("multiheaded", "auxiliary_tensile", SEVERAL_DEVICES).named(|name| {
        name.clear().word("1");
    }),
];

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

fn name_logging(name: &mut Name) {
    let mode = if name.record.flag(PointerModeHost) {
        "hostptr"
    } else {
        "devptr"
    };
    name.field(AType).word(mode);
}

/// Returns why a case is out of scope although its routine is not, if it is.
pub fn out_of_scope_reason(record: &Record) -> Option<&'static str> {
    let api = record.int(Api);
    if api & API_FORTRAN != 0 {
        Some("out of scope: the Fortran interface")
    } else if api & API_INTERNAL != 0 || record.text(Field::Function).ends_with(INTERNAL_SUFFIX) {
        Some("out of scope: rocBLAS's internal interface")
    } else if record.flag(Hmm) {
        Some("out of scope: managed memory")
    } else if record.int(Devices) > 1 {
        Some(SEVERAL_DEVICES)
    } else {
        None
    }
}
