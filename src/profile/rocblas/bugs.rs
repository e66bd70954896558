//! The promises that rocBLAS breaks. docs/findings.md describes each.

use super::{ROCM_5_5, ROCM_6_4, ROCM_7_2};
use crate::data::options::Operation;
use crate::data::random::DataKind;
use crate::data::scalar::DataType::{BF16, F16, F32, F64};
use crate::device::api::blas::choices::Semiring;
use crate::profile::known_bug::{KnownBug, Symptom};
use crate::profile::version::Versions;
use crate::suite::field::Field;

/// The largest matrix that trtri inverts without calling gemm.
const TRTRI_WITHOUT_GEMM: i64 = 32;

pub const BUGS: &[KnownBug] = &[
    KnownBug {
        name: "level1-rounds-to-16-bits",
        summary: "axpy_ex on bf16, and rot_ex on 16-bit vectors, round each product to 16 bits though told to use f32",
        versions: Versions::since(ROCM_5_5),
        architectures: &[],
        routines: &["axpy_ex", "rot_ex"],
        parameters: |case| {
            // The second type is that of a vector in both.
            let rounded: &[_] = if case.routine == "axpy_ex" { &[BF16] } else { &[F16, BF16] };
            case.has_type(Field::BType, rounded) && case.has_type(Field::ComputeType, &[F32])
        },
        matrix: None,
        symptom: Symptom::Inexact(1.0 / 32.0),
        source: "rocblas-functions.h calls execution_type the datatype of computation",
    },
    KnownBug {
        name: "gemv-rounds-to-16-bits",
        summary: "transposed batched gemv on 16-bit matrices rounds each product to 16 bits",
        versions: Versions::since(ROCM_6_4).until(ROCM_7_2),
        architectures: &[],
        routines: &["gemv"],
        parameters: |case| {
            let is_narrow = case.has_type(Field::AType, &[F16, BF16]) && case.record.data_kind() == DataKind::Full;
            is_narrow && !case.is(Field::TransA, Operation::None)
        },
        matrix: None,
        symptom: Symptom::Inexact(1.0 / 8.0),
        source: "the s in the names hsh, hss, tst and tss, which the manual explains as f32 computation",
    },
    KnownBug {
        name: "scalars-on-the-null-stream",
        summary: "scalars and results are copied on the null stream, which does not wait for the handle's own",
        versions: Versions::since(ROCM_5_5).until(ROCM_6_4),
        architectures: &[],
        routines: &[
            "asum", "nrm2", "nrm2_ex", "iamax", "iamin", "gemm", "gemm_ex", "symm", "hemm", "syrk", "herk", "syr2k",
            "her2k", "syrkx", "herkx", "trsm", "trsm_ex",
        ],
        parameters: |case| {
            [Field::OwnStream, Field::Streams, Field::GraphTest].iter().any(|&field| case.record.flag(field))
        },
        matrix: None,
        symptom: Symptom::Mismatch,
        source: "rocblas_set_stream; the sources of 2.47 call hipMemcpy there",
    },
    KnownBug {
        name: "min-plus-in-f32",
        summary: "geam_ex's min_plus takes the minima of f64 values in f32",
        versions: Versions::since(ROCM_5_5),
        architectures: &[],
        routines: &["geam_ex"],
        parameters: |case| case.is(Field::GeamOp, Semiring::MinPlus) && case.has_type(Field::ComputeType, &[F64]),
        matrix: None,
        symptom: Symptom::Inexact(f32::EPSILON as f64 * 8.0),
        source: "rocblas-functions.h lists f64 among geam_ex's compute types",
    },
    KnownBug {
        name: "trtri-device-mode",
        summary: "in device pointer mode, trtri of more than 32 rows reports success and leaves blocks unwritten",
        versions: Versions::since(ROCM_7_2),
        architectures: &[],
        routines: &["trtri"],
        parameters: |case| case.int(Field::N) > TRTRI_WITHOUT_GEMM,
        matrix: None,
        symptom: Symptom::MismatchInDeviceMode,
        source: "the manual, by which the pointer mode concerns only scalar arguments, of which trtri has none",
    },
];
