//! hipSPARSE's incomplete factorisations, and its colouring.

use super::choices::SolvePolicy;
use super::typed::{data, indices, info};
use super::{A, BLOCK_DIM, BUFFER, BUFFER_SIZE_INT, DIRECTION, HANDLE, M, MB, POLICY, POSITION, sparse};
use crate::api::call::{Created, Object, Pointer};
use crate::api::param::{Element, Param};
use crate::api::table::functions;
use crate::data::options::Direction;

pub const ENABLE_BOOST: Param = Param::int("enable_boost");
pub const BOOST_TOLERANCE: Param = Param::pointer("tol", Element::Double);
pub const BOOST_VALUE: Param = data("boost_val");

pub const FRACTION: Param = Param::pointer("fractionToColor", Element::Real);
pub const COLOR_COUNT: Param = indices("ncolors");
pub const COLORING: Param = indices("coloring");
pub const REORDERING: Param = indices("reordering").unchecked();
const COLOR_INFO: Param = info("hipsparseColorInfo_t");

const CSRIC02_INFO: Param = info("csric02Info_t");
const CSRILU02_INFO: Param = info("csrilu02Info_t");
const BSRIC02_INFO: Param = info("bsric02Info_t");
const BSRILU02_INFO: Param = info("bsrilu02Info_t");

functions! {
    CREATE_CSRIC02_INFO: hipsparseCreateCsric02Info { info: Created = CSRIC02_INFO.created() } =
        sparse("hipsparseCreateCsric02Info").destroyed_by(&DESTROY_CSRIC02_INFO);

    DESTROY_CSRIC02_INFO: hipsparseDestroyCsric02Info { info: Object = CSRIC02_INFO } =
        sparse("hipsparseDestroyCsric02Info");

    CSRIC02_BUFFER_SIZE: hipsparseXcsric02_bufferSize {
        handle: Object = HANDLE, m: usize = M, nnz: usize = A.nnz, descrA: Object = A.descr,
        csrSortedValA: Pointer = A.values, csrSortedRowPtrA: Pointer = A.offsets, csrSortedColIndA: Pointer = A.columns,
        info: Object = CSRIC02_INFO, pBufferSizeInBytes: Pointer = BUFFER_SIZE_INT,
    } = sparse("hipsparse?csric02_bufferSize");

    CSRIC02_ANALYSIS: hipsparseXcsric02_analysis {
        handle: Object = HANDLE, m: usize = M, nnz: usize = A.nnz, descrA: Object = A.descr,
        csrSortedValA: Pointer = A.values, csrSortedRowPtrA: Pointer = A.offsets, csrSortedColIndA: Pointer = A.columns,
        info: Object = CSRIC02_INFO, policy: SolvePolicy = POLICY, pBuffer: Pointer = BUFFER,
    } = sparse("hipsparse?csric02_analysis");

    CSRIC02: hipsparseXcsric02 {
        handle: Object = HANDLE, m: usize = M, nnz: usize = A.nnz, descrA: Object = A.descr,
        csrSortedValA_valM: Pointer = A.values, csrSortedRowPtrA: Pointer = A.offsets,
        csrSortedColIndA: Pointer = A.columns, info: Object = CSRIC02_INFO, policy: SolvePolicy = POLICY,
        pBuffer: Pointer = BUFFER,
    } = sparse("hipsparse?csric02");

    CSRIC02_ZERO_PIVOT: hipsparseXcsric02_zeroPivot {
        handle: Object = HANDLE, info: Object = CSRIC02_INFO, position: Pointer = POSITION,
    } = sparse("hipsparseXcsric02_zeroPivot");

    CREATE_CSRILU02_INFO: hipsparseCreateCsrilu02Info { info: Created = CSRILU02_INFO.created() } =
        sparse("hipsparseCreateCsrilu02Info").destroyed_by(&DESTROY_CSRILU02_INFO);

    DESTROY_CSRILU02_INFO: hipsparseDestroyCsrilu02Info { info: Object = CSRILU02_INFO } =
        sparse("hipsparseDestroyCsrilu02Info");

    CSRILU02_BUFFER_SIZE: hipsparseXcsrilu02_bufferSize(hipsparseXcsric02_bufferSize, CSRILU02_INFO) =
        sparse("hipsparse?csrilu02_bufferSize");

    CSRILU02_ANALYSIS: hipsparseXcsrilu02_analysis(hipsparseXcsric02_analysis, CSRILU02_INFO) =
        sparse("hipsparse?csrilu02_analysis");

    CSRILU02: hipsparseXcsrilu02(hipsparseXcsric02, CSRILU02_INFO) = sparse("hipsparse?csrilu02");

    CSRILU02_ZERO_PIVOT: hipsparseXcsrilu02_zeroPivot(hipsparseXcsric02_zeroPivot, CSRILU02_INFO) =
        sparse("hipsparseXcsrilu02_zeroPivot");

    CSRILU02_BOOST: hipsparseXcsrilu02_numericBoost {
        handle: Object = HANDLE, info: Object = CSRILU02_INFO, enable_boost: bool = ENABLE_BOOST,
        tol: Pointer = BOOST_TOLERANCE, boost_val: Pointer = BOOST_VALUE,
    } = sparse("hipsparse?csrilu02_numericBoost");

    CREATE_BSRIC02_INFO: hipsparseCreateBsric02Info { info: Created = BSRIC02_INFO.created() } =
        sparse("hipsparseCreateBsric02Info").destroyed_by(&DESTROY_BSRIC02_INFO);

    DESTROY_BSRIC02_INFO: hipsparseDestroyBsric02Info { info: Object = BSRIC02_INFO } =
        sparse("hipsparseDestroyBsric02Info");

    BSRIC02_BUFFER_SIZE: hipsparseXbsric02_bufferSize {
        handle: Object = HANDLE, dirA: Direction = DIRECTION, mb: usize = MB, nnzb: usize = A.nnz,
        descrA: Object = A.descr, bsrValA: Pointer = A.values, bsrRowPtrA: Pointer = A.offsets,
        bsrColIndA: Pointer = A.columns, blockDim: usize = BLOCK_DIM, info: Object = BSRIC02_INFO,
        pBufferSizeInBytes: Pointer = BUFFER_SIZE_INT,
    } = sparse("hipsparse?bsric02_bufferSize");

    BSRIC02_ANALYSIS: hipsparseXbsric02_analysis(hipsparseXbsric02) = sparse("hipsparse?bsric02_analysis");

    BSRIC02: hipsparseXbsric02 {
        handle: Object = HANDLE, dirA: Direction = DIRECTION, mb: usize = MB, nnzb: usize = A.nnz,
        descrA: Object = A.descr, bsrValA: Pointer = A.values, bsrRowPtrA: Pointer = A.offsets,
        bsrColIndA: Pointer = A.columns, blockDim: usize = BLOCK_DIM, info: Object = BSRIC02_INFO,
        policy: SolvePolicy = POLICY, pBuffer: Pointer = BUFFER,
    } = sparse("hipsparse?bsric02");

    BSRIC02_ZERO_PIVOT: hipsparseXbsric02_zeroPivot(hipsparseXcsric02_zeroPivot, BSRIC02_INFO) =
        sparse("hipsparseXbsric02_zeroPivot");

    CREATE_BSRILU02_INFO: hipsparseCreateBsrilu02Info { info: Created = BSRILU02_INFO.created() } =
        sparse("hipsparseCreateBsrilu02Info").destroyed_by(&DESTROY_BSRILU02_INFO);

    DESTROY_BSRILU02_INFO: hipsparseDestroyBsrilu02Info { info: Object = BSRILU02_INFO } =
        sparse("hipsparseDestroyBsrilu02Info");

    BSRILU02_BUFFER_SIZE: hipsparseXbsrilu02_bufferSize {
        handle: Object = HANDLE, dirA: Direction = DIRECTION, mb: usize = MB, nnzb: usize = A.nnz,
        descrA: Object = A.descr, bsrSortedValA: Pointer = A.values, bsrSortedRowPtrA: Pointer = A.offsets,
        bsrSortedColIndA: Pointer = A.columns, blockDim: usize = BLOCK_DIM, info: Object = BSRILU02_INFO,
        pBufferSizeInBytes: Pointer = BUFFER_SIZE_INT,
    } = sparse("hipsparse?bsrilu02_bufferSize");

    BSRILU02_ANALYSIS: hipsparseXbsrilu02_analysis {
        handle: Object = HANDLE, dirA: Direction = DIRECTION, mb: usize = MB, nnzb: usize = A.nnz,
        descrA: Object = A.descr, bsrSortedValA: Pointer = A.values, bsrSortedRowPtrA: Pointer = A.offsets,
        bsrSortedColIndA: Pointer = A.columns, blockDim: usize = BLOCK_DIM, info: Object = BSRILU02_INFO,
        policy: SolvePolicy = POLICY, pBuffer: Pointer = BUFFER,
    } = sparse("hipsparse?bsrilu02_analysis");

    BSRILU02: hipsparseXbsrilu02 {
        handle: Object = HANDLE, dirA: Direction = DIRECTION, mb: usize = MB, nnzb: usize = A.nnz,
        descrA: Object = A.descr, bsrSortedValA_valM: Pointer = A.values, bsrSortedRowPtrA: Pointer = A.offsets,
        bsrSortedColIndA: Pointer = A.columns, blockDim: usize = BLOCK_DIM, info: Object = BSRILU02_INFO,
        policy: SolvePolicy = POLICY, pBuffer: Pointer = BUFFER,
    } = sparse("hipsparse?bsrilu02");

    BSRILU02_ZERO_PIVOT: hipsparseXbsrilu02_zeroPivot(hipsparseXcsric02_zeroPivot, BSRILU02_INFO) =
        sparse("hipsparseXbsrilu02_zeroPivot");

    BSRILU02_BOOST: hipsparseXbsrilu02_numericBoost(hipsparseXcsrilu02_numericBoost, BSRILU02_INFO) =
        sparse("hipsparse?bsrilu02_numericBoost");

    CREATE_COLOR_INFO: hipsparseCreateColorInfo { info: Created = COLOR_INFO.created() } =
        sparse("hipsparseCreateColorInfo").destroyed_by(&DESTROY_COLOR_INFO);

    DESTROY_COLOR_INFO: hipsparseDestroyColorInfo { info: Object = COLOR_INFO } = sparse("hipsparseDestroyColorInfo");

    CSRCOLOR: hipsparseXcsrcolor {
        handle: Object = HANDLE, m: usize = M, nnz: usize = A.nnz, descrA: Object = A.descr,
        csrValA: Pointer = A.values, csrRowPtrA: Pointer = A.offsets, csrColIndA: Pointer = A.columns,
        fractionToColor: Pointer = FRACTION, ncolors: Pointer = COLOR_COUNT, coloring: Pointer = COLORING,
        reordering: Pointer = REORDERING, info: Object = COLOR_INFO,
    } = sparse("hipsparse?csrcolor");
}
