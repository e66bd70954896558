//! hipSPARSE's conversions between formats.
//!
//! The result is always `C`. In CSC, its `offsets` are column offsets and its `columns` are row indices.

use super::conversion::NNZ_PER_ROW;
use super::generic::COMPUTE_TYPE;
use super::typed::{DENSE_A, HYB, NB, positive};
use super::{
    A, BASE, BLOCK_DIM, BUFFER, BUFFER_SIZE, BUFFER_SIZE_INT, C, Compressed, DIRECTION, HANDLE, M, MB, N, NNZ_TOTAL,
    sparse,
};
use crate::api::call::{Algorithm, Created, Object, Pointer};
use crate::api::param::{Choices, Element, Kind, Member, Param};
use crate::api::table::functions;
use crate::data::options::{Action, Base, Direction, Partition};
use crate::data::scalar::DataType;

pub const ACTIONS: Choices = Choices::new(
    ["hipsparseAction_t", "HIPSPARSE_ACTION_"],
    ["cusparseAction_t", "CUSPARSE_ACTION_"],
    &[Member::same("SYMBOLIC", 0), Member::same("NUMERIC", 1)],
);
pub const PARTITIONS: Choices = Choices::new(
    ["hipsparseHybPartition_t", "HIPSPARSE_HYB_PARTITION_"],
    ["int", ""],
    &[
        Member::amd_only("AUTO", 0),
        Member::amd_only("USER", 1),
        Member::amd_only("MAX", 2),
    ],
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

/// The result in a workspace query that accepts null for all of its arrays.
const UNCHECKED_C: Compressed = Compressed {
    values: C.values.unchecked(),
    offsets: C.offsets.unchecked(),
    columns: C.columns.unchecked(),
    ..C
};

functions! {
    CSR2CSC: hipsparseXcsr2csc {
        handle: Object = HANDLE, m: usize = M, n: usize = N, nnz: usize = A.nnz, csrSortedVal: Pointer = A.values,
        csrSortedRowPtr: Pointer = A.offsets, csrSortedColInd: Pointer = A.columns, cscSortedVal: Pointer = C.values,
        cscSortedRowInd: Pointer = C.columns, cscSortedColPtr: Pointer = C.offsets, copyValues: Action = ACTION,
        idxBase: Base = BASE,
    } = sparse("hipsparse?csr2csc");

    CSR2CSC_EX2_BUFFER_SIZE: hipsparseCsr2cscEx2_bufferSize {
        handle: Object = HANDLE, m: usize = M, n: usize = N, nnz: usize = A.nnz,
        csrVal: Pointer = untyped(A.values.unchecked()), csrRowPtr: Pointer = A.offsets, csrColInd: Pointer = A.columns,
        cscVal: Pointer = untyped(UNCHECKED_C.values), cscColPtr: Pointer = UNCHECKED_C.offsets,
        cscRowInd: Pointer = UNCHECKED_C.columns, valType: DataType = COMPUTE_TYPE, copyValues: Action = ACTION,
        idxBase: Base = BASE, alg: Algorithm = CSR2CSC_ALG, pBufferSizeInBytes: Pointer = BUFFER_SIZE,
    } = sparse("hipsparseCsr2cscEx2_bufferSize");

    CSR2CSC_EX2: hipsparseCsr2cscEx2 {
        handle: Object = HANDLE, m: usize = M, n: usize = N, nnz: usize = A.nnz, csrVal: Pointer = untyped(A.values),
        csrRowPtr: Pointer = A.offsets, csrColInd: Pointer = A.columns, cscVal: Pointer = untyped(C.values),
        cscColPtr: Pointer = C.offsets, cscRowInd: Pointer = C.columns, valType: DataType = COMPUTE_TYPE,
        copyValues: Action = ACTION, idxBase: Base = BASE, alg: Algorithm = CSR2CSC_ALG, buffer: Pointer = BUFFER,
    } = sparse("hipsparseCsr2cscEx2");

    // cuSPARSE reports the next two sizes as an `int`.
    GEBSR2GEBSC_BUFFER_SIZE: hipsparseXgebsr2gebsc_bufferSize {
        handle: Object = HANDLE, mb: usize = MB, nb: usize = NB, nnzb: usize = A.nnz, bsrVal: Pointer = A.values,
        bsrRowPtr: Pointer = A.offsets, bsrColInd: Pointer = A.columns, rowBlockDim: usize = SHAPE_A[0],
        colBlockDim: usize = SHAPE_A[1], pBufferSizeInBytes: Pointer = BUFFER_SIZE,
    } = sparse("hipsparse?gebsr2gebsc_bufferSize").nvidia_kinds(&[BUFFER_SIZE_INT]);

    CSR2GEBSR_BUFFER_SIZE: hipsparseXcsr2gebsr_bufferSize {
        handle: Object = HANDLE, dir: Direction = DIRECTION, m: usize = M, n: usize = N, csr_descr: Object = A.descr,
        csrVal: Pointer = A.values, csrRowPtr: Pointer = A.offsets, csrColInd: Pointer = A.columns,
        rowBlockDim: usize = SHAPE_C[0], colBlockDim: usize = SHAPE_C[1], pBufferSizeInBytes: Pointer = BUFFER_SIZE,
    } = sparse("hipsparse?csr2gebsr_bufferSize").nvidia_kinds(&[BUFFER_SIZE_INT]);

    GEBSR2GEBSC: hipsparseXgebsr2gebsc {
        handle: Object = HANDLE, mb: usize = MB, nb: usize = NB, nnzb: usize = A.nnz, bsrVal: Pointer = A.values,
        bsrRowPtr: Pointer = A.offsets, bsrColInd: Pointer = A.columns, rowBlockDim: usize = SHAPE_A[0],
        colBlockDim: usize = SHAPE_A[1], bscVal: Pointer = C.values, bscRowInd: Pointer = C.columns,
        bscColPtr: Pointer = C.offsets, copyValues: Action = ACTION, idxBase: Base = BASE,
        temp_buffer: Pointer = BUFFER,
    } = sparse("hipsparse?gebsr2gebsc");

    CSR2BSR_NNZ: hipsparseXcsr2bsrNnz {
        handle: Object = HANDLE, dirA: Direction = DIRECTION, m: usize = M, n: usize = N, descrA: Object = A.descr,
        csrRowPtrA: Pointer = A.offsets, csrColIndA: Pointer = A.columns, blockDim: usize = BLOCK_DIM,
        descrC: Object = C.descr, bsrRowPtrC: Pointer = C.offsets, bsrNnzb: Pointer = NNZ_TOTAL,
    } = sparse("hipsparseXcsr2bsrNnz");

    CSR2BSR: hipsparseXcsr2bsr {
        handle: Object = HANDLE, dirA: Direction = DIRECTION, m: usize = M, n: usize = N, descrA: Object = A.descr,
        csrValA: Pointer = A.values, csrRowPtrA: Pointer = A.offsets, csrColIndA: Pointer = A.columns,
        blockDim: usize = BLOCK_DIM, descrC: Object = C.descr, bsrValC: Pointer = C.values,
        bsrRowPtrC: Pointer = C.offsets, bsrColIndC: Pointer = C.columns,
    } = sparse("hipsparse?csr2bsr");

    CSR2GEBSR_NNZ: hipsparseXcsr2gebsrNnz {
        handle: Object = HANDLE, dir: Direction = DIRECTION, m: usize = M, n: usize = N, csr_descr: Object = A.descr,
        csrRowPtr: Pointer = A.offsets, csrColInd: Pointer = A.columns, bsr_descr: Object = C.descr,
        bsrRowPtr: Pointer = C.offsets, rowBlockDim: usize = SHAPE_C[0], colBlockDim: usize = SHAPE_C[1],
        bsrNnzDevhost: Pointer = NNZ_TOTAL, pbuffer: Pointer = BUFFER.unchecked(),
    } = sparse("hipsparseXcsr2gebsrNnz");

    CSR2GEBSR: hipsparseXcsr2gebsr {
        handle: Object = HANDLE, dir: Direction = DIRECTION, m: usize = M, n: usize = N, csr_descr: Object = A.descr,
        csrVal: Pointer = A.values, csrRowPtr: Pointer = A.offsets, csrColInd: Pointer = A.columns,
        bsr_descr: Object = C.descr, bsrVal: Pointer = C.values, bsrRowPtr: Pointer = C.offsets,
        bsrColInd: Pointer = C.columns, rowBlockDim: usize = SHAPE_C[0], colBlockDim: usize = SHAPE_C[1],
        pbuffer: Pointer = BUFFER.unchecked(),
    } = sparse("hipsparse?csr2gebsr");

    BSR2CSR: hipsparseXbsr2csr {
        handle: Object = HANDLE, dirA: Direction = DIRECTION, mb: usize = MB, nb: usize = NB, descrA: Object = A.descr,
        bsrValA: Pointer = A.values, bsrRowPtrA: Pointer = A.offsets, bsrColIndA: Pointer = A.columns,
        blockDim: usize = BLOCK_DIM, descrC: Object = C.descr, csrValC: Pointer = C.values,
        csrRowPtrC: Pointer = C.offsets, csrColIndC: Pointer = C.columns,
    } = sparse("hipsparse?bsr2csr");

    GEBSR2CSR: hipsparseXgebsr2csr {
        handle: Object = HANDLE, dirA: Direction = DIRECTION, mb: usize = MB, nb: usize = NB, descrA: Object = A.descr,
        bsrValA: Pointer = A.values, bsrRowPtrA: Pointer = A.offsets, bsrColIndA: Pointer = A.columns,
        rowBlockDim: usize = SHAPE_A[0], colBlockDim: usize = SHAPE_A[1], descrC: Object = C.descr,
        csrValC: Pointer = C.values, csrRowPtrC: Pointer = C.offsets, csrColIndC: Pointer = C.columns,
    } = sparse("hipsparse?gebsr2csr");

    GEBSR2GEBSR_BUFFER_SIZE: hipsparseXgebsr2gebsr_bufferSize {
        handle: Object = HANDLE, dirA: Direction = DIRECTION, mb: usize = MB, nb: usize = NB, nnzb: usize = A.nnz,
        descrA: Object = A.descr, bsrValA: Pointer = A.values, bsrRowPtrA: Pointer = A.offsets,
        bsrColIndA: Pointer = A.columns, rowBlockDimA: usize = SHAPE_A[0], colBlockDimA: usize = SHAPE_A[1],
        rowBlockDimC: usize = SHAPE_C[0], colBlockDimC: usize = SHAPE_C[1],
        pBufferSizeInBytes: Pointer = BUFFER_SIZE_INT,
    } = sparse("hipsparse?gebsr2gebsr_bufferSize");

    GEBSR2GEBSR_NNZ: hipsparseXgebsr2gebsrNnz {
        handle: Object = HANDLE, dirA: Direction = DIRECTION, mb: usize = MB, nb: usize = NB, nnzb: usize = A.nnz,
        descrA: Object = A.descr, bsrRowPtrA: Pointer = A.offsets, bsrColIndA: Pointer = A.columns,
        rowBlockDimA: usize = SHAPE_A[0], colBlockDimA: usize = SHAPE_A[1], descrC: Object = C.descr,
        bsrRowPtrC: Pointer = C.offsets, rowBlockDimC: usize = SHAPE_C[0], colBlockDimC: usize = SHAPE_C[1],
        nnzTotalDevHostPtr: Pointer = NNZ_TOTAL, buffer: Pointer = BUFFER.unchecked(),
    } = sparse("hipsparseXgebsr2gebsrNnz");

    GEBSR2GEBSR: hipsparseXgebsr2gebsr {
        handle: Object = HANDLE, dirA: Direction = DIRECTION, mb: usize = MB, nb: usize = NB, nnzb: usize = A.nnz,
        descrA: Object = A.descr, bsrValA: Pointer = A.values, bsrRowPtrA: Pointer = A.offsets,
        bsrColIndA: Pointer = A.columns, rowBlockDimA: usize = SHAPE_A[0], colBlockDimA: usize = SHAPE_A[1],
        descrC: Object = C.descr, bsrValC: Pointer = C.values, bsrRowPtrC: Pointer = C.offsets,
        bsrColIndC: Pointer = C.columns, rowBlockDimC: usize = SHAPE_C[0], colBlockDimC: usize = SHAPE_C[1],
        buffer: Pointer = BUFFER.unchecked(),
    } = sparse("hipsparse?gebsr2gebsr");

    COUNT_NONZEROS: hipsparseXnnz {
        handle: Object = HANDLE, dirA: Direction = DIRECTION, m: usize = M, n: usize = N, descrA: Object = C.descr,
        A: Pointer = DENSE_A.values, lda: usize = DENSE_A.leading, nnzPerRowColumn: Pointer = NNZ_PER_ROW,
        nnzTotalDevHostPtr: Pointer = NNZ_TOTAL,
    } = sparse("hipsparse?nnz");

    DENSE2CSR: hipsparseXdense2csr {
        handle: Object = HANDLE, m: usize = M, n: usize = N, descr: Object = C.descr, A: Pointer = DENSE_A.values,
        ld: usize = DENSE_A.leading, nnzPerRow: Pointer = NNZ_PER_ROW, csrVal: Pointer = C.values,
        csrRowPtr: Pointer = C.offsets, csrColInd: Pointer = C.columns,
    } = sparse("hipsparse?dense2csr");

    DENSE2CSC: hipsparseXdense2csc {
        handle: Object = HANDLE, m: usize = M, n: usize = N, descr: Object = C.descr, A: Pointer = DENSE_A.values,
        ld: usize = DENSE_A.leading, nnzPerColumn: Pointer = NNZ_PER_ROW, cscVal: Pointer = C.values,
        cscRowInd: Pointer = C.columns, cscColPtr: Pointer = C.offsets,
    } = sparse("hipsparse?dense2csc");

    CSR2DENSE: hipsparseXcsr2dense {
        handle: Object = HANDLE, m: usize = M, n: usize = N, descr: Object = A.descr, csrVal: Pointer = A.values,
        csrRowPtr: Pointer = A.offsets, csrColInd: Pointer = A.columns, A: Pointer = DENSE_A.values,
        ld: usize = DENSE_A.leading,
    } = sparse("hipsparse?csr2dense");

    CSC2DENSE: hipsparseXcsc2dense {
        handle: Object = HANDLE, m: usize = M, n: usize = N, descr: Object = A.descr, cscVal: Pointer = A.values,
        cscRowInd: Pointer = A.columns, cscColPtr: Pointer = A.offsets, A: Pointer = DENSE_A.values,
        ld: usize = DENSE_A.leading,
    } = sparse("hipsparse?csc2dense");

    CREATE_HYB: hipsparseCreateHybMat { hybA: Created = HYB.created() } = sparse("hipsparseCreateHybMat")
        .destroyed_by(&DESTROY_HYB);

    DESTROY_HYB: hipsparseDestroyHybMat { hybA: Object = HYB } = sparse("hipsparseDestroyHybMat");

    CSR2HYB: hipsparseXcsr2hyb {
        handle: Object = HANDLE, m: usize = M, n: usize = N, descrA: Object = A.descr,
        csrSortedValA: Pointer = A.values, csrSortedRowPtrA: Pointer = A.offsets, csrSortedColIndA: Pointer = A.columns,
        hybA: Object = HYB, userEllWidth: i64 = ELL_WIDTH, partitionType: Partition = PARTITION,
    } = sparse("hipsparse?csr2hyb");

    HYB2CSR: hipsparseXhyb2csr {
        handle: Object = HANDLE, descrA: Object = C.descr, hybA: Object = HYB, csrSortedValA: Pointer = C.values,
        csrSortedRowPtrA: Pointer = C.offsets, csrSortedColIndA: Pointer = C.columns,
    } = sparse("hipsparse?hyb2csr");
}
