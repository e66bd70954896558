//! hipSPARSE's preconditioners: incomplete factorisations and banded solvers.

use super::*;

pub const CSRIC02_INFO: Param = Param::object("info", "csric02Info_t");

functions! {
    CREATE_CSRIC02_INFO = sparse("hipsparseCreateCsric02Info", &[CSRIC02_INFO.created()]);
    DESTROY_CSRIC02_INFO = sparse("hipsparseDestroyCsric02Info", &[CSRIC02_INFO]);
    CSRIC02_BUFFER_SIZE = sparse("hipsparse?csric02_bufferSize",
        &[HANDLE, M, A.nnz, A.descr, A.values, A.offsets, A.columns, CSRIC02_INFO, BUFFER_SIZE_INT]);
    CSRIC02_ANALYSIS = sparse("hipsparse?csric02_analysis",
        &[HANDLE, M, A.nnz, A.descr, A.values, A.offsets, A.columns, CSRIC02_INFO, POLICY, BUFFER]);
    CSRIC02 = sparse("hipsparse?csric02",
        &[HANDLE, M, A.nnz, A.descr, A.values, A.offsets, A.columns, CSRIC02_INFO, POLICY, BUFFER]);
    CSRIC02_ZERO_PIVOT = sparse("hipsparseXcsric02_zeroPivot", &[HANDLE, CSRIC02_INFO, POSITION]);
}
