//! hipSPARSE's incomplete factorisations, and its colouring.

use super::typed::*;
use super::*;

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

const fn csr_query(info: Param) -> [Param; 9] {
    [HANDLE, M, A.nnz, A.descr, A.values, A.offsets, A.columns, info, BUFFER_SIZE_INT]
}

const fn csr_step(info: Param) -> [Param; 10] {
    [HANDLE, M, A.nnz, A.descr, A.values, A.offsets, A.columns, info, POLICY, BUFFER]
}

const fn bsr_query(info: Param) -> [Param; 11] {
    [HANDLE, DIRECTION, MB, A.nnz, A.descr, A.values, A.offsets, A.columns, BLOCK_DIM, info, BUFFER_SIZE_INT]
}

const fn bsr_step(info: Param) -> [Param; 12] {
    [HANDLE, DIRECTION, MB, A.nnz, A.descr, A.values, A.offsets, A.columns, BLOCK_DIM, info, POLICY, BUFFER]
}

functions! {
    CREATE_CSRIC02_INFO = sparse("hipsparseCreateCsric02Info", &[CSRIC02_INFO.created()]);
    DESTROY_CSRIC02_INFO = sparse("hipsparseDestroyCsric02Info", &[CSRIC02_INFO]);
    CSRIC02_BUFFER_SIZE = sparse("hipsparse?csric02_bufferSize", &csr_query(CSRIC02_INFO));
    CSRIC02_ANALYSIS = sparse("hipsparse?csric02_analysis", &csr_step(CSRIC02_INFO));
    CSRIC02 = sparse("hipsparse?csric02", &csr_step(CSRIC02_INFO));
    CSRIC02_ZERO_PIVOT = sparse("hipsparseXcsric02_zeroPivot", &[HANDLE, CSRIC02_INFO, POSITION]);

    CREATE_CSRILU02_INFO = sparse("hipsparseCreateCsrilu02Info", &[CSRILU02_INFO.created()]);
    DESTROY_CSRILU02_INFO = sparse("hipsparseDestroyCsrilu02Info", &[CSRILU02_INFO]);
    CSRILU02_BUFFER_SIZE = sparse("hipsparse?csrilu02_bufferSize", &csr_query(CSRILU02_INFO));
    CSRILU02_ANALYSIS = sparse("hipsparse?csrilu02_analysis", &csr_step(CSRILU02_INFO));
    CSRILU02 = sparse("hipsparse?csrilu02", &csr_step(CSRILU02_INFO));
    CSRILU02_ZERO_PIVOT = sparse("hipsparseXcsrilu02_zeroPivot", &[HANDLE, CSRILU02_INFO, POSITION]);
    CSRILU02_BOOST = sparse("hipsparse?csrilu02_numericBoost",
        &[HANDLE, CSRILU02_INFO, ENABLE_BOOST, BOOST_TOLERANCE, BOOST_VALUE]);

    CREATE_BSRIC02_INFO = sparse("hipsparseCreateBsric02Info", &[BSRIC02_INFO.created()]);
    DESTROY_BSRIC02_INFO = sparse("hipsparseDestroyBsric02Info", &[BSRIC02_INFO]);
    BSRIC02_BUFFER_SIZE = sparse("hipsparse?bsric02_bufferSize", &bsr_query(BSRIC02_INFO));
    BSRIC02_ANALYSIS = sparse("hipsparse?bsric02_analysis", &bsr_step(BSRIC02_INFO));
    BSRIC02 = sparse("hipsparse?bsric02", &bsr_step(BSRIC02_INFO));
    BSRIC02_ZERO_PIVOT = sparse("hipsparseXbsric02_zeroPivot", &[HANDLE, BSRIC02_INFO, POSITION]);

    CREATE_BSRILU02_INFO = sparse("hipsparseCreateBsrilu02Info", &[BSRILU02_INFO.created()]);
    DESTROY_BSRILU02_INFO = sparse("hipsparseDestroyBsrilu02Info", &[BSRILU02_INFO]);
    BSRILU02_BUFFER_SIZE = sparse("hipsparse?bsrilu02_bufferSize", &bsr_query(BSRILU02_INFO));
    BSRILU02_ANALYSIS = sparse("hipsparse?bsrilu02_analysis", &bsr_step(BSRILU02_INFO));
    BSRILU02 = sparse("hipsparse?bsrilu02", &bsr_step(BSRILU02_INFO));
    BSRILU02_ZERO_PIVOT = sparse("hipsparseXbsrilu02_zeroPivot", &[HANDLE, BSRILU02_INFO, POSITION]);
    BSRILU02_BOOST = sparse("hipsparse?bsrilu02_numericBoost",
        &[HANDLE, BSRILU02_INFO, ENABLE_BOOST, BOOST_TOLERANCE, BOOST_VALUE]);

    CREATE_COLOR_INFO = sparse("hipsparseCreateColorInfo", &[COLOR_INFO.created()]);
    DESTROY_COLOR_INFO = sparse("hipsparseDestroyColorInfo", &[COLOR_INFO]);
    CSRCOLOR = sparse("hipsparse?csrcolor", &[HANDLE, M, A.nnz, A.descr, A.values, A.offsets, A.columns,
        FRACTION, COLOR_COUNT, COLORING, REORDERING, COLOR_INFO]);
}

pub static CSRIC02_STEPS: Solver = Solver {
    create: &CREATE_CSRIC02_INFO,
    buffer_size: &CSRIC02_BUFFER_SIZE,
    analysis: &CSRIC02_ANALYSIS,
    compute: &CSRIC02,
    zero_pivot: &CSRIC02_ZERO_PIVOT,
    destroy: &DESTROY_CSRIC02_INFO,
};
pub static CSRILU02_STEPS: Solver = Solver {
    create: &CREATE_CSRILU02_INFO,
    buffer_size: &CSRILU02_BUFFER_SIZE,
    analysis: &CSRILU02_ANALYSIS,
    compute: &CSRILU02,
    zero_pivot: &CSRILU02_ZERO_PIVOT,
    destroy: &DESTROY_CSRILU02_INFO,
};
pub static BSRIC02_STEPS: Solver = Solver {
    create: &CREATE_BSRIC02_INFO,
    buffer_size: &BSRIC02_BUFFER_SIZE,
    analysis: &BSRIC02_ANALYSIS,
    compute: &BSRIC02,
    zero_pivot: &BSRIC02_ZERO_PIVOT,
    destroy: &DESTROY_BSRIC02_INFO,
};
pub static BSRILU02_STEPS: Solver = Solver {
    create: &CREATE_BSRILU02_INFO,
    buffer_size: &BSRILU02_BUFFER_SIZE,
    analysis: &BSRILU02_ANALYSIS,
    compute: &BSRILU02,
    zero_pivot: &BSRILU02_ZERO_PIVOT,
    destroy: &DESTROY_BSRILU02_INFO,
};
