//! Matrix and vector descriptors, of the typed API and of the generic one.

use super::choices::*;
use super::*;

pub const DESCR: Param = Param::object("descr", "hipsparseMatDescr_t");
pub const FILL: Param = Param::choice("fillMode", &FILLS);
pub const DIAGONAL: Param = Param::choice("diagType", &DIAGONALS);

pub const SP_MAT: Param = Param::object("spMat", "hipsparseSpMatDescr_t");
pub const DN_VEC: Param = Param::object("dnVec", "hipsparseDnVecDescr_t");
pub const DN_MAT: Param = Param::object("dnMat", "hipsparseDnMatDescr_t");

pub const ROWS: Param = Param::size("rows").of_kind(Kind::Int64);
pub const COLS: Param = Param::size("cols").of_kind(Kind::Int64);
pub const NNZ: Param = Param::size("nnz").of_kind(Kind::Int64);
pub const SIZE: Param = Param::size("size").of_kind(Kind::Int64);
pub const LEADING: Param = Param::size("ld").of_kind(Kind::Int64);
/// Row offsets in CSR, row indices in COO.
pub const ROW_DATA: Param = Param::pointer("rowData", Element::Void);
pub const COL_DATA: Param = Param::pointer("colData", Element::Void);
pub const VALUES: Param = Param::pointer("values", Element::Void);
pub const ROW_TYPE: Param = Param::choice("rowType", &INDEX_TYPES);
pub const COL_TYPE: Param = Param::choice("colType", &INDEX_TYPES);
pub const VALUE_TYPE: Param = Param::choice("valueType", &DATA_TYPES);
pub const ORDER: Param = Param::choice("order", &ORDERS);

functions! {
    CREATE_MAT_DESCR = sparse("hipsparseCreateMatDescr", &[DESCR.created().unchecked()]);
    DESTROY_MAT_DESCR = sparse("hipsparseDestroyMatDescr", &[DESCR]);
    SET_MAT_INDEX_BASE = sparse("hipsparseSetMatIndexBase", &[DESCR, BASE]);
    SET_MAT_FILL_MODE = sparse("hipsparseSetMatFillMode", &[DESCR, FILL]);
    SET_MAT_DIAG_TYPE = sparse("hipsparseSetMatDiagType", &[DESCR, DIAGONAL]);

    CREATE_CSR = sparse("hipsparseCreateCsr",
        &[SP_MAT.created(), ROWS, COLS, NNZ, ROW_DATA, COL_DATA, VALUES, ROW_TYPE, COL_TYPE, BASE, VALUE_TYPE]);
    CREATE_COO = sparse("hipsparseCreateCoo",
        &[SP_MAT.created(), ROWS, COLS, NNZ, ROW_DATA, COL_DATA, VALUES, ROW_TYPE, BASE, VALUE_TYPE]);
    DESTROY_SP_MAT = sparse("hipsparseDestroySpMat", &[SP_MAT]);
    CREATE_DN_VEC = sparse("hipsparseCreateDnVec", &[DN_VEC.created(), SIZE, VALUES, VALUE_TYPE]);
    DESTROY_DN_VEC = sparse("hipsparseDestroyDnVec", &[DN_VEC]);
    CREATE_DN_MAT = sparse("hipsparseCreateDnMat", &[DN_MAT.created(), ROWS, COLS, LEADING, VALUES, VALUE_TYPE, ORDER]);
    DESTROY_DN_MAT = sparse("hipsparseDestroyDnMat", &[DN_MAT]);
}
