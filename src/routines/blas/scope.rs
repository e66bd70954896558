//! What rocblas-test has and this program leaves out. Such cases keep their names, and are counted and skipped.

use super::level3::name_mixed_product;
use super::{API_FORTRAN, API_INTERNAL, with_body};
use crate::data::options::Batching;
use crate::harness::routine::INTERNAL_MARK;
use crate::routines::{Body, Routine};
use crate::suite::field::Field::{
    AType, Alpha, Api, BType, BatchCount, Beta, CType, CompositeComputeType, DType, Devices, Function, Hmm, Incx, K,
    Lda, Ldb, Ldc, Ldd, M, N, PointerModeHost, StrideA, StrideB, StrideC, StrideD, TransA, TransB, Uplo,
};
use crate::suite::record::Record;

const INTERNALS: &str = "out of scope: a test of rocBLAS's own C++ internals";

const fn skipped(name: &'static str, group: &'static str, reason: &'static str) -> Routine {
    with_body(name, group, Body::OutOfScope(reason)).accepting(|_| true)
}

const fn internal(name: &'static str, group: &'static str) -> Routine {
    skipped(name, group, INTERNALS).unbatched()
}

pub const ROUTINES: &[&Routine] = &[
    &skipped("gemm_ex3", "blas3_tensile", "out of scope: gemm_ex3").named(|name| {
        name.typed()
            .omit_separator()
            .concatenated(&[BType, CType, DType, CompositeComputeType])
            .concatenated(&[TransA, TransB]);
        name.listed(&[
            M, N, K, Alpha, Lda, StrideA, Ldb, StrideB, Beta, Ldc, StrideC, Ldd, StrideD, BatchCount,
        ])
        .close();
    }),
    &skipped("gemm_ex_get_solutions", "blas3_tensile", INTERNALS)
        .named(|name| name_mixed_product(name).without_width()),
    &internal("f8_operators", "auxiliary"),
    &internal("half_operators", "auxiliary"),
    &internal("complex_operators", "auxiliary"),
    &internal("helper_utilities", "auxiliary"),
    &internal("check_numerics_vector", "auxiliary").named(|name| _ = name.fields(&[AType, N, Incx, BatchCount])),
    &Routine {
        forms: &[Batching::Plain, Batching::Batched],
        ..internal("check_numerics_matrix", "auxiliary")
    }
    .named(|name| _ = name.fields(&[AType, Uplo, TransA, M, N, BatchCount])),
    &internal("logging", "auxiliary_tensile").named(|name| {
        let mode = if name.record.flag(PointerModeHost) {
            "hostptr"
        } else {
            "devptr"
        };
        name.field(AType).word(mode);
    }),
    &internal("ostream_threadsafety", "auxiliary_tensile").named(|_| ()),
    &skipped("multiheaded", "auxiliary_tensile", SEVERAL_DEVICES)
        .unbatched()
        .named(|name| _ = name.clear().word("1")),
];

const SEVERAL_DEVICES: &str = "out of scope: several devices in one case";

pub fn out_of_scope(case: &Record) -> Option<&'static str> {
    match case.int(Api) {
        api if api & API_FORTRAN != 0 => Some("out of scope: the Fortran interface"),
        api if api & API_INTERNAL != 0 || case.text(Function).ends_with(INTERNAL_MARK) => {
            Some("out of scope: rocBLAS's internal interface")
        }
        _ if case.flag(Hmm) => Some("out of scope: managed memory"),
        _ if case.int(Devices) > 1 => Some(SEVERAL_DEVICES),
        _ => None,
    }
}
