//! The algorithm enums of the generic API.

use crate::api::call::Algorithm;
use crate::api::param::{Choices, Member, Param};

pub const SPMV_ALGORITHMS: Choices = Choices::new(
    ["hipsparseSpMVAlg_t", "HIPSPARSE_SPMV_"],
    ["cusparseSpMVAlg_t", "CUSPARSE_SPMV_"],
    &[
        Member::same("ALG_DEFAULT", 0),
        Member::same("COO_ALG1", 1),
        Member::same("CSR_ALG1", 2),
        Member::same("CSR_ALG2", 3),
        Member::same("COO_ALG2", 4),
        Member::same("SELL_ALG1", 5),
        Member::same("BSR_ALG1", 6),
        Member::amd_only("CSR_ALG3", 7),
    ],
);
pub const SPMM_ALGORITHMS: Choices = Choices::new(
    ["hipsparseSpMMAlg_t", "HIPSPARSE_SPMM_"],
    ["cusparseSpMMAlg_t", "CUSPARSE_SPMM_"],
    &[
        Member::same("ALG_DEFAULT", 0),
        Member::same("COO_ALG1", 1),
        Member::same("COO_ALG2", 2),
        Member::same("COO_ALG3", 3),
        Member::same("CSR_ALG1", 4),
        Member::same("COO_ALG4", 5),
        Member::same("CSR_ALG2", 6),
        Member::same("CSR_ALG3", 12),
        Member::same("BLOCKED_ELL_ALG1", 13),
        Member::same("BSR_ALG1", 14),
    ],
);
pub const SPGEMM_ALGORITHMS: Choices = Choices::new(
    ["hipsparseSpGEMMAlg_t", "HIPSPARSE_SPGEMM_"],
    ["cusparseSpGEMMAlg_t", "CUSPARSE_SPGEMM_"],
    &[
        Member::same("DEFAULT", 0),
        // NVIDIA's header misspells these two.
        Member::differing(1, ("CSR_ALG_DETERMINISTIC", 1), ("CSR_ALG_DETERMINITIC", 1)),
        Member::differing(2, ("CSR_ALG_NONDETERMINISTIC", 2), ("CSR_ALG_NONDETERMINITIC", 2)),
        Member::same("ALG1", 3),
        Member::same("ALG2", 4),
        Member::same("ALG3", 5),
    ],
);
const SPGEAM_ALGORITHMS: Choices = Choices::new(
    ["hipsparseSpGEAMAlg_t", "HIPSPARSE_SPGEAM_"],
    ["cusparseSpGEAMAlg_t", "CUSPARSE_SPGEAM_"],
    &[Member::differing(0, ("ALG1", 0), ("ALG1", 1))],
);

const ONLY_DEFAULT: &[Member] = &[Member::same("ALG_DEFAULT", 0)];
const SDDMM_ALGORITHMS: Choices = Choices::new(
    ["hipsparseSDDMMAlg_t", "HIPSPARSE_SDDMM_"],
    ["cusparseSDDMMAlg_t", "CUSPARSE_SDDMM_"],
    ONLY_DEFAULT,
);
const SPSV_ALGORITHMS: Choices = Choices::new(
    ["hipsparseSpSVAlg_t", "HIPSPARSE_SPSV_"],
    ["cusparseSpSVAlg_t", "CUSPARSE_SPSV_"],
    ONLY_DEFAULT,
);
const SPSM_ALGORITHMS: Choices = Choices::new(
    ["hipsparseSpSMAlg_t", "HIPSPARSE_SPSM_"],
    ["cusparseSpSMAlg_t", "CUSPARSE_SPSM_"],
    ONLY_DEFAULT,
);
const TO_DENSE_ALGORITHMS: Choices = Choices::new(
    ["hipsparseSparseToDenseAlg_t", "HIPSPARSE_SPARSETODENSE_"],
    ["cusparseSparseToDenseAlg_t", "CUSPARSE_SPARSETODENSE_"],
    ONLY_DEFAULT,
);
const TO_SPARSE_ALGORITHMS: Choices = Choices::new(
    ["hipsparseDenseToSparseAlg_t", "HIPSPARSE_DENSETOSPARSE_"],
    ["cusparseDenseToSparseAlg_t", "CUSPARSE_DENSETOSPARSE_"],
    ONLY_DEFAULT,
);

pub const SPMV_ALG: Param = Param::choice("alg", &SPMV_ALGORITHMS);
pub const SPMM_ALG: Param = Param::choice("alg", &SPMM_ALGORITHMS);
pub const SPGEMM_ALG: Param = Param::choice("alg", &SPGEMM_ALGORITHMS);
pub const SPGEAM_ALG: Param = Param::choice("alg", &SPGEAM_ALGORITHMS);
pub const SDDMM_ALG: Param = Param::choice("alg", &SDDMM_ALGORITHMS);
pub const SPSV_ALG: Param = Param::choice("alg", &SPSV_ALGORITHMS);
pub const SPSM_ALG: Param = Param::choice("alg", &SPSM_ALGORITHMS);
pub const TO_DENSE_ALG: Param = Param::choice("alg", &TO_DENSE_ALGORITHMS);
pub const TO_SPARSE_ALG: Param = Param::choice("alg", &TO_SPARSE_ALGORITHMS);

/// The algorithms that accept a CSR matrix with any operation: the default, `CSR_ALG1` and `CSR_ALG2`.
pub const SPMV_ALGORITHMS_FOR_CSR: [Algorithm; 3] = [Algorithm(0), Algorithm(2), Algorithm(3)];
pub const SPMM_ALGORITHMS_FOR_CSR: [Algorithm; 3] = [Algorithm(0), Algorithm(4), Algorithm(6)];
pub const ONLY_SPGEAM_ALGORITHM: Algorithm = Algorithm(0);
