//! hipSPARSE's conversions between formats. A result is always `C`; in compressed columns, its offsets run over
//! columns and its `columns` are rows.

use super::conversion::NNZ_PER_ROW;
use super::generic::COMPUTE_TYPE;
use super::typed::*;
use super::*;
use crate::data::options::{Action, Partition};
use crate::device::param::{Choices, Member};

crate::device::call::choices!(Action, Partition);

pub const ACTIONS: Choices = Choices::new(
    ["hipsparseAction_t", "HIPSPARSE_ACTION_"],
    ["cusparseAction_t", "CUSPARSE_ACTION_"],
    &[Member::same("SYMBOLIC", 0), Member::same("NUMERIC", 1)],
);
pub const PARTITIONS: Choices = Choices::new(
    ["hipsparseHybPartition_t", "HIPSPARSE_HYB_PARTITION_"],
    ["int", ""],
    &[Member::amd_only("AUTO", 0), Member::amd_only("USER", 1), Member::amd_only("MAX", 2)],
);
pub const CSR2CSC_ALGORITHMS: Choices = Choices::new(
    ["hipsparseCsr2CscAlg_t", "HIPSPARSE_CSR2CSC_"],
    ["cusparseCsr2CscAlg_t", "CUSPARSE_CSR2CSC_"],
    &[
        Member::differing(0, ("ALG_DEFAULT", 0), ("ALG_DEFAULT", 1)),
        Member::same("ALG1", 1),
        Member::amd_only("ALG2", 2),
    ],
);

pub const ACTION: Param = Param::choice("copyValues", &ACTIONS);
pub const PARTITION: Param = Param::choice("partitionType", &PARTITIONS);
pub const ELL_WIDTH: Param = Param::int("userEllWidth");
pub const CSR2CSC_ALG: Param = Param::choice("alg", &CSR2CSC_ALGORITHMS);
/// The height and the width of a block of A, and of C.
pub const SHAPE_A: [Param; 2] = [positive("rowBlockDimA"), positive("colBlockDimA")];
pub const SHAPE_C: [Param; 2] = [positive("rowBlockDimC"), positive("colBlockDimC")];

const fn untyped(values: Param) -> Param {
    values.of_kind(Kind::Pointer(Element::Void))
}

const fn csr2csc_ex2(values: Param, c: Compressed, last: Param) -> [Param; 15] {
    [
        HANDLE,
        M,
        N,
        A.nnz,
        untyped(values),
        A.offsets,
        A.columns,
        untyped(c.values),
        c.offsets,
        c.columns,
        COMPUTE_TYPE,
        ACTION,
        BASE,
        CSR2CSC_ALG,
        last,
    ]
}

const UNSEEN_C: Compressed =
    Compressed { values: C.values.unchecked(), offsets: C.offsets.unchecked(), columns: C.columns.unchecked(), ..C };

const fn gebsr2gebsc_query(size: Param) -> [Param; 10] {
    [HANDLE, MB, NB, A.nnz, A.values, A.offsets, A.columns, SHAPE_A[0], SHAPE_A[1], size]
}

const fn csr2gebsr_query(size: Param) -> [Param; 11] {
    [HANDLE, DIRECTION, M, N, A.descr, A.values, A.offsets, A.columns, SHAPE_C[0], SHAPE_C[1], size]
}

functions! {
    CSR2CSC = sparse("hipsparse?csr2csc",
        &[HANDLE, M, N, A.nnz, A.values, A.offsets, A.columns, C.values, C.columns, C.offsets, ACTION, BASE]);
    CSR2CSC_EX2_BUFFER_SIZE =
        sparse("hipsparseCsr2cscEx2_bufferSize", &csr2csc_ex2(A.values.unchecked(), UNSEEN_C, BUFFER_SIZE));
    CSR2CSC_EX2 = sparse("hipsparseCsr2cscEx2", &csr2csc_ex2(A.values, C, BUFFER));
    // cuSPARSE reports the next two sizes as an `int`.
    GEBSR2GEBSC_BUFFER_SIZE = sparse("hipsparse?gebsr2gebsc_bufferSize", &gebsr2gebsc_query(BUFFER_SIZE))
        .nvidia_params(&gebsr2gebsc_query(BUFFER_SIZE_INT));
    CSR2GEBSR_BUFFER_SIZE = sparse("hipsparse?csr2gebsr_bufferSize", &csr2gebsr_query(BUFFER_SIZE))
        .nvidia_params(&csr2gebsr_query(BUFFER_SIZE_INT));
    GEBSR2GEBSC = sparse("hipsparse?gebsr2gebsc", &[HANDLE, MB, NB, A.nnz, A.values, A.offsets, A.columns,
        SHAPE_A[0], SHAPE_A[1], C.values, C.columns, C.offsets, ACTION, BASE, BUFFER]);

    CSR2BSR_NNZ = sparse("hipsparseXcsr2bsrNnz",
        &[HANDLE, DIRECTION, M, N, A.descr, A.offsets, A.columns, BLOCK_DIM, C.descr, C.offsets, NNZ_TOTAL]);
    CSR2BSR = sparse("hipsparse?csr2bsr", &[HANDLE, DIRECTION, M, N, A.descr, A.values, A.offsets, A.columns,
        BLOCK_DIM, C.descr, C.values, C.offsets, C.columns]);
    CSR2GEBSR_NNZ = sparse("hipsparseXcsr2gebsrNnz", &[HANDLE, DIRECTION, M, N, A.descr, A.offsets, A.columns,
        C.descr, C.offsets, SHAPE_C[0], SHAPE_C[1], NNZ_TOTAL, BUFFER.unchecked()]);
    CSR2GEBSR = sparse("hipsparse?csr2gebsr", &[HANDLE, DIRECTION, M, N, A.descr, A.values, A.offsets, A.columns,
        C.descr, C.values, C.offsets, C.columns, SHAPE_C[0], SHAPE_C[1], BUFFER.unchecked()]);
    BSR2CSR = sparse("hipsparse?bsr2csr", &[HANDLE, DIRECTION, MB, NB, A.descr, A.values, A.offsets, A.columns,
        BLOCK_DIM, C.descr, C.values, C.offsets, C.columns]);
    GEBSR2CSR = sparse("hipsparse?gebsr2csr", &[HANDLE, DIRECTION, MB, NB, A.descr, A.values, A.offsets, A.columns,
        SHAPE_A[0], SHAPE_A[1], C.descr, C.values, C.offsets, C.columns]);
    GEBSR2GEBSR_BUFFER_SIZE = sparse("hipsparse?gebsr2gebsr_bufferSize", &[HANDLE, DIRECTION, MB, NB, A.nnz,
        A.descr, A.values, A.offsets, A.columns, SHAPE_A[0], SHAPE_A[1], SHAPE_C[0], SHAPE_C[1], BUFFER_SIZE_INT]);
    GEBSR2GEBSR_NNZ = sparse("hipsparseXgebsr2gebsrNnz", &[HANDLE, DIRECTION, MB, NB, A.nnz, A.descr, A.offsets,
        A.columns, SHAPE_A[0], SHAPE_A[1], C.descr, C.offsets, SHAPE_C[0], SHAPE_C[1], NNZ_TOTAL, BUFFER.unchecked()]);
    GEBSR2GEBSR = sparse("hipsparse?gebsr2gebsr", &[HANDLE, DIRECTION, MB, NB, A.nnz, A.descr, A.values, A.offsets,
        A.columns, SHAPE_A[0], SHAPE_A[1], C.descr, C.values, C.offsets, C.columns, SHAPE_C[0], SHAPE_C[1],
        BUFFER.unchecked()]);

    COUNT_NONZEROS = sparse("hipsparse?nnz",
        &[HANDLE, DIRECTION, M, N, C.descr, FULL_A.values, FULL_A.leading, NNZ_PER_ROW, NNZ_TOTAL]);
    DENSE2CSR = sparse("hipsparse?dense2csr",
        &[HANDLE, M, N, C.descr, FULL_A.values, FULL_A.leading, NNZ_PER_ROW, C.values, C.offsets, C.columns]);
    DENSE2CSC = sparse("hipsparse?dense2csc",
        &[HANDLE, M, N, C.descr, FULL_A.values, FULL_A.leading, NNZ_PER_ROW, C.values, C.columns, C.offsets]);
    CSR2DENSE = sparse("hipsparse?csr2dense",
        &[HANDLE, M, N, A.descr, A.values, A.offsets, A.columns, FULL_A.values, FULL_A.leading]);
    CSC2DENSE = sparse("hipsparse?csc2dense",
        &[HANDLE, M, N, A.descr, A.values, A.columns, A.offsets, FULL_A.values, FULL_A.leading]);

    CREATE_HYB = sparse("hipsparseCreateHybMat", &[HYB.created()]);
    DESTROY_HYB = sparse("hipsparseDestroyHybMat", &[HYB]);
    CSR2HYB = sparse("hipsparse?csr2hyb",
        &[HANDLE, M, N, A.descr, A.values, A.offsets, A.columns, HYB, ELL_WIDTH, PARTITION]);
    HYB2CSR = sparse("hipsparse?hyb2csr", &[HANDLE, C.descr, HYB, C.values, C.offsets, C.columns]);
}
