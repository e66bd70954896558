//! The promises that hipSPARSE of ROCm 5.7 breaks, and 6.4 keeps. docs/findings.md describes each.

use super::{ROCM_5_7, ROCM_6_4};
use crate::data::options::Operation;
use crate::data::scalar::{DataType, ONE};
use crate::profile::case::Case;
use crate::profile::known_bug::{KnownBug, Symptom};
use crate::profile::version::Versions;
use crate::suite::field::Field;

const OLD: Versions = Versions::since(ROCM_5_7).until(ROCM_6_4);

/// Whether the output is scaled by a kernel of its own, before the products are added to it.
fn scales_separately(case: &Case) -> bool {
    let is_plain = case.is(Field::TransA, Operation::None);
    match case.routine {
        "gemvi" | "axpby" | "spmv_csr_reuse_descr" | "spmm_csr_reuse_descr" => true,
        "spmm_csc" | "spmm_batched_csc" => is_plain,
        _ => !is_plain,
    }
}

pub const BUGS: &[KnownBug] = &[
    KnownBug {
        name: "beta-zero-keeps-nan",
        summary: "with beta = 0, transposed products, gemvi and Axpby keep a NaN of the output",
        versions: OLD,
        architectures: &[],
        routines: &[
            "csrmv",
            "hybmv",
            "gemvi",
            "csrmm",
            "axpby",
            "spmv_csr",
            "spmv_csr_reuse_descr",
            "spmv_csr_both_ways",
            "spmv_csr_jax",
            "spmm_csr",
            "spmm_csc",
            "spmm_batched_csr",
            "spmm_batched_csc",
            "spmm_csr_reuse_descr",
            "spmm_csr_jax",
        ],
        parameters: |case| {
            let is_jax = ["spmv_csr_jax", "spmm_csr_jax"].contains(&case.routine);
            (is_jax || case.beta_is_zero()) && scales_separately(case)
        },
        matrix: None,
        symptom: Symptom::NotANumber,
        source: "BLAS's rule that beta = 0 needs no output, which the plain products keep",
    },
    KnownBug {
        name: "empty-product-ignores-beta",
        summary: "a product with a matrix that has no entries leaves the output unscaled, or keeps its NaN",
        versions: OLD,
        architectures: &[],
        routines: &[
            "bsrmv",
            "bsrxmv",
            "csrmm",
            "bsrmm",
            "spmv_csr",
            "spmv_coo",
            "spmv_coo_aos",
            "spmm_csr",
            "spmm_csc",
            "spmm_coo",
        ],
        parameters: |case| case.beta() != ONE,
        matrix: Some(|matrix| matrix.entries == 0),
        symptom: Symptom::Mismatch,
        source: "the formulas in hipsparse.h",
    },
    KnownBug {
        name: "empty-dot-unwritten",
        summary: "the dot product with a vector that has no entries is not written",
        versions: OLD,
        architectures: &[],
        routines: &["doti", "dotci", "spvv"],
        parameters: |case| case.int(Field::Nnz) == 0,
        matrix: None,
        symptom: Symptom::NotANumber,
        source: "the formulas in hipsparse.h",
    },
    KnownBug {
        name: "csrsm2-conjugates-solution",
        summary: "told to conjugate B, csrsm2 also conjugates the unknowns that it has found",
        versions: OLD,
        architectures: &[],
        routines: &["csrsm2"],
        parameters: |case| {
            case.is(Field::TransB, Operation::ConjugateTranspose)
                && case.has_type(Field::ComputeType, DataType::COMPLEX_FLOATS)
        },
        matrix: None,
        symptom: Symptom::Mismatch,
        source: "op(B) in rocSPARSE's description of csrsm",
    },
    KnownBug {
        name: "unused-pivot-not-boosted",
        summary: "ILU(0) boosts a small pivot only if a later row divides by it",
        versions: OLD,
        architectures: &[],
        routines: &["csrilu02"],
        parameters: |case| case.record.flag(Field::Numericboost),
        matrix: None,
        symptom: Symptom::Mismatch,
        source: "the description of csrilu02_numericBoost in hipsparse.h",
    },
];
