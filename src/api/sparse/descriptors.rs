//! Matrix and vector descriptors, of the typed API and of the generic one.

use super::choices::{DATA_TYPES, DIAGONALS, FILLS, INDEX_TYPES, ORDERS};
use super::typed::POSITIVE;
use super::{BASE, sparse};
use crate::api::call::{Created, Object, Pointer, Reports};
use crate::api::function::Function;
use crate::api::param::{Choices, Element, Kind, Member, Param, choices};
use crate::api::table::functions;
use crate::data::options::{Base, Diagonal, Fill, Order};
use crate::data::scalar::DataType;

pub const DESCR: Param = Param::object("descr", "hipsparseMatDescr_t");
pub const FILL: Param = Param::choice("fillMode", &FILLS);
pub const DIAGONAL: Param = Param::choice("diagType", &DIAGONALS);

/// The storage format of a sparse matrix. Up to blocked ELL, the discriminants are both vendors' numbers.
#[derive(Clone, Copy, Debug, PartialEq, strum::FromRepr, strum::IntoStaticStr, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
#[repr(u8)]
pub enum Format {
    Csr = 1,
    Csc,
    Coo,
    /// COO with each entry's row and column side by side in one array.
    CooAos,
    BlockedEll,
    SlicedEll,
    Bsr,
}

/// A property of a sparse matrix descriptor: `hipsparseSpMatAttribute_t`.
#[derive(Clone, Copy, Debug, PartialEq, strum::FromRepr)]
#[repr(u8)]
pub enum Attribute {
    Fill,
    Diagonal,
}

choices!(Attribute, Format);

impl Format {
    /// Returns the format of the descriptors that `creator` makes, or `None` if they are not sparse matrices.
    pub fn created_by(creator: &Function) -> Option<Self> {
        let creators = [
            (&CREATE_CSR, Self::Csr),
            (&CREATE_CONST_CSR, Self::Csr),
            (&CREATE_CSC, Self::Csc),
            (&CREATE_CONST_CSC, Self::Csc),
            (&CREATE_COO, Self::Coo),
            (&CREATE_CONST_COO, Self::Coo),
            (&CREATE_COO_AOS, Self::CooAos),
            (&CREATE_BLOCKED_ELL, Self::BlockedEll),
            (&CREATE_CONST_BLOCKED_ELL, Self::BlockedEll),
            (&CREATE_SLICED_ELL, Self::SlicedEll),
            (&CREATE_BSR, Self::Bsr),
        ];
        creators
            .into_iter()
            .find(|(function, _)| std::ptr::eq(*function, creator))
            .map(|(_, format)| format)
    }
}

const FORMATS: Choices = Choices::new(
    ["hipsparseFormat_t", "HIPSPARSE_FORMAT_"],
    ["cusparseFormat_t", "CUSPARSE_FORMAT_"],
    &[
        Member::same("CSR", 1),
        Member::same("CSC", 2),
        Member::same("COO", 3),
        Member::amd_only("COO_AOS", 4),
        Member::same("BLOCKED_ELL", 5),
    ],
);
const ATTRIBUTES: Choices = Choices::new(
    ["hipsparseSpMatAttribute_t", "HIPSPARSE_SPMAT_"],
    ["cusparseSpMatAttribute_t", "CUSPARSE_SPMAT_"],
    &[Member::same("FILL_MODE", 0), Member::same("DIAG_TYPE", 1)],
);

pub const SP_VEC: Param = Param::object("spVec", "hipsparseSpVecDescr_t");
pub const SP_MAT: Param = Param::object("spMat", "hipsparseSpMatDescr_t");
pub const DN_VEC: Param = Param::object("dnVec", "hipsparseDnVecDescr_t");
pub const DN_MAT: Param = Param::object("dnMat", "hipsparseDnMatDescr_t");
const CONST_SP_VEC: Param = SP_VEC.of_kind(Kind::Object("hipsparseConstSpVecDescr_t"));
const CONST_SP_MAT: Param = SP_MAT.of_kind(Kind::Object("hipsparseConstSpMatDescr_t"));
const CONST_DN_VEC: Param = DN_VEC.of_kind(Kind::Object("hipsparseConstDnVecDescr_t"));
const CONST_DN_MAT: Param = DN_MAT.of_kind(Kind::Object("hipsparseConstDnMatDescr_t"));

const fn wide_size(name: &'static str) -> Param {
    Param::size(name).of_kind(Kind::Int64)
}

/// The number of rows. In BSR, `ROWS`, `COLS` and `NNZ` count blocks.
pub const ROWS: Param = wide_size("rows");
pub const COLS: Param = wide_size("cols");
pub const NNZ: Param = wide_size("nnz");
pub const SIZE: Param = wide_size("size");
pub const LEADING: Param = wide_size("ld");
pub const BLOCK_HEIGHT: Param = wide_size("blockHeight").rejecting(POSITIVE);
pub const BLOCK_WIDTH: Param = wide_size("blockWidth").rejecting(POSITIVE);
pub const ELL_COLS: Param = wide_size("ellCols");
pub const SLICE_SIZE: Param = wide_size("sliceSize");
/// The number of entries of a sliced-ELL matrix, including its padding.
pub const SLOTS: Param = wide_size("valuesSize");
/// The offsets of a compressed format, or COO's row indices.
pub const ROW_DATA: Param = Param::pointer("rowData", Element::Void);
/// The column indices, CSC's row indices, or the only index array of a format that has just one.
pub const COL_DATA: Param = Param::pointer("colData", Element::Void);
pub const VALUES: Param = Param::pointer("values", Element::Void);
/// The type of `ROW_DATA`, or of every index in a format that has only one index type.
pub const ROW_TYPE: Param = Param::choice("rowType", &INDEX_TYPES);
pub const COL_TYPE: Param = Param::choice("colType", &INDEX_TYPES);
pub const VALUE_TYPE: Param = Param::choice("valueType", &DATA_TYPES);
pub const ORDER: Param = Param::choice("order", &ORDERS);
pub const FORMAT: Param = Param::choice("format", &FORMATS);

pub const BATCH_COUNT: Param = Param::int("batchCount").rejecting(POSITIVE);
pub const BATCH_STRIDE: Param = wide_size("batchStride");
pub const OFFSETS_STRIDE: Param = wide_size("offsetsBatchStride");
pub const ATTRIBUTE: Param = Param::choice("attribute", &ATTRIBUTES);
pub const ATTRIBUTE_DATA: Param = Param::pointer("data", Element::Void);
pub const ATTRIBUTE_BYTES: Param = Param::new("dataSize", Kind::Usize);

/// Returns the out-parameter through which a getter reports `param`.
const fn reported(param: Param) -> Param {
    let element = match param.kind {
        Kind::Int => Element::Int,
        Kind::Int64 => Element::Int64,
        Kind::Choice(choices) => Element::Choice(choices),
        _ => Element::Named("void*"),
    };
    Param::pointer(param.name, element)
}

/// Returns the out-parameter through which a getter reports a read-only array.
const fn reported_const(param: Param) -> Param {
    Param::pointer(param.name, Element::Named("const void*"))
}

functions! {
    CREATE_MAT_DESCR: hipsparseCreateMatDescr { descrA: Created = DESCR.created().unchecked() } =
        sparse("hipsparseCreateMatDescr").destroyed_by(&DESTROY_MAT_DESCR);

    DESTROY_MAT_DESCR: hipsparseDestroyMatDescr { descrA: Object = DESCR } = sparse("hipsparseDestroyMatDescr");

    SET_MAT_INDEX_BASE: hipsparseSetMatIndexBase { descrA: Object = DESCR, base: Base = BASE } =
        sparse("hipsparseSetMatIndexBase");

    SET_MAT_FILL_MODE: hipsparseSetMatFillMode { descrA: Object = DESCR, fillMode: Fill = FILL } =
        sparse("hipsparseSetMatFillMode");

    SET_MAT_DIAG_TYPE: hipsparseSetMatDiagType { descrA: Object = DESCR, diagType: Diagonal = DIAGONAL } =
        sparse("hipsparseSetMatDiagType");

    CREATE_SP_VEC: hipsparseCreateSpVec {
        spVecDescr: Created = SP_VEC.created(), size: usize = SIZE, nnz: usize = NNZ, indices: Pointer = COL_DATA,
        values: Pointer = VALUES, idxType: DataType = ROW_TYPE, idxBase: Base = BASE, valueType: DataType = VALUE_TYPE,
    } = sparse("hipsparseCreateSpVec").destroyed_by(&DESTROY_SP_VEC);

    CREATE_CONST_SP_VEC: hipsparseCreateConstSpVec(hipsparseCreateSpVec, CONST_SP_VEC.created()) =
        sparse("hipsparseCreateConstSpVec").destroyed_by(&DESTROY_SP_VEC);

    DESTROY_SP_VEC: hipsparseDestroySpVec { spVecDescr: Object = SP_VEC } = sparse("hipsparseDestroySpVec");

    SP_VEC_GET: hipsparseSpVecGet {
        spVecDescr: Object = SP_VEC, size: Reports<usize> = reported(SIZE), nnz: Reports<usize> = reported(NNZ),
        indices: Reports<Pointer> = reported(COL_DATA), values: Reports<Pointer> = reported(VALUES),
        idxType: Reports<DataType> = reported(ROW_TYPE), idxBase: Reports<Base> = reported(BASE),
        valueType: Reports<DataType> = reported(VALUE_TYPE),
    } = sparse("hipsparseSpVecGet");

    CONST_SP_VEC_GET: hipsparseConstSpVecGet(
        hipsparseSpVecGet, CONST_SP_VEC, reported_const(COL_DATA), reported_const(VALUES)
    ) = sparse("hipsparseConstSpVecGet");

    SP_VEC_GET_INDEX_BASE: hipsparseSpVecGetIndexBase {
        spVecDescr: Object = SP_VEC, idxBase: Reports<Base> = reported(BASE),
    } = sparse("hipsparseSpVecGetIndexBase");

    SP_VEC_GET_VALUES: hipsparseSpVecGetValues {
        spVecDescr: Object = SP_VEC, values: Reports<Pointer> = reported(VALUES),
    } = sparse("hipsparseSpVecGetValues");

    CONST_SP_VEC_GET_VALUES: hipsparseConstSpVecGetValues(
        hipsparseSpVecGetValues, CONST_SP_VEC, reported_const(VALUES)
    ) = sparse("hipsparseConstSpVecGetValues");

    SP_VEC_SET_VALUES: hipsparseSpVecSetValues { spVecDescr: Object = SP_VEC, values: Pointer = VALUES } =
        sparse("hipsparseSpVecSetValues");

    CREATE_CSR: hipsparseCreateCsr {
        spMatDescr: Created = SP_MAT.created(), rows: usize = ROWS, cols: usize = COLS, nnz: usize = NNZ,
        csrRowOffsets: Pointer = ROW_DATA, csrColInd: Pointer = COL_DATA, csrValues: Pointer = VALUES,
        csrRowOffsetsType: DataType = ROW_TYPE, csrColIndType: DataType = COL_TYPE, idxBase: Base = BASE,
        valueType: DataType = VALUE_TYPE,
    } = sparse("hipsparseCreateCsr").destroyed_by(&DESTROY_SP_MAT);

    CREATE_CSC: hipsparseCreateCsc {
        spMatDescr: Created = SP_MAT.created(), rows: usize = ROWS, cols: usize = COLS, nnz: usize = NNZ,
        cscColOffsets: Pointer = ROW_DATA, cscRowInd: Pointer = COL_DATA, cscValues: Pointer = VALUES,
        cscColOffsetsType: DataType = ROW_TYPE, cscRowIndType: DataType = COL_TYPE, idxBase: Base = BASE,
        valueType: DataType = VALUE_TYPE,
    } = sparse("hipsparseCreateCsc").destroyed_by(&DESTROY_SP_MAT);

    CREATE_COO: hipsparseCreateCoo {
        spMatDescr: Created = SP_MAT.created(), rows: usize = ROWS, cols: usize = COLS, nnz: usize = NNZ,
        cooRowInd: Pointer = ROW_DATA, cooColInd: Pointer = COL_DATA, cooValues: Pointer = VALUES,
        cooIdxType: DataType = ROW_TYPE, idxBase: Base = BASE, valueType: DataType = VALUE_TYPE,
    } = sparse("hipsparseCreateCoo").destroyed_by(&DESTROY_SP_MAT);

    CREATE_COO_AOS: hipsparseCreateCooAoS {
        spMatDescr: Created = SP_MAT.created(), rows: usize = ROWS, cols: usize = COLS, nnz: usize = NNZ,
        cooInd: Pointer = COL_DATA, cooValues: Pointer = VALUES, cooIdxType: DataType = ROW_TYPE, idxBase: Base = BASE,
        valueType: DataType = VALUE_TYPE,
    } = sparse("hipsparseCreateCooAoS").destroyed_by(&DESTROY_SP_MAT);

    CREATE_BLOCKED_ELL: hipsparseCreateBlockedEll {
        spMatDescr: Created = SP_MAT.created(), rows: usize = ROWS, cols: usize = COLS,
        ellBlockSize: usize = BLOCK_HEIGHT, ellCols: usize = ELL_COLS, ellColInd: Pointer = COL_DATA,
        ellValue: Pointer = VALUES, ellIdxType: DataType = ROW_TYPE, idxBase: Base = BASE,
        valueType: DataType = VALUE_TYPE,
    } = sparse("hipsparseCreateBlockedEll").destroyed_by(&DESTROY_SP_MAT);

    CREATE_SLICED_ELL: hipsparseCreateSlicedEll {
        spMatDescr: Created = SP_MAT.created(), rows: usize = ROWS, cols: usize = COLS, nnz: usize = NNZ,
        sellValuesSize: usize = SLOTS, sliceSize: usize = SLICE_SIZE, sellSliceOffsets: Pointer = ROW_DATA,
        sellColInd: Pointer = COL_DATA, sellValues: Pointer = VALUES, sellSliceOffsetsType: DataType = ROW_TYPE,
        sellColIndType: DataType = COL_TYPE, idxBase: Base = BASE, valueType: DataType = VALUE_TYPE,
    } = sparse("hipsparseCreateSlicedEll").destroyed_by(&DESTROY_SP_MAT);

    CREATE_BSR: hipsparseCreateBsr {
        spMatDescr: Created = SP_MAT.created(), mb: usize = ROWS, nb: usize = COLS, nnzb: usize = NNZ,
        rowBlockDim: usize = BLOCK_HEIGHT, colBlockDim: usize = BLOCK_WIDTH, bsrRowPtr: Pointer = ROW_DATA,
        bsrColInd: Pointer = COL_DATA, bsrValues: Pointer = VALUES, bsrRowPtrType: DataType = ROW_TYPE,
        bsrColIndType: DataType = COL_TYPE, idxBase: Base = BASE, valueType: DataType = VALUE_TYPE,
        order: Order = ORDER,
    } = sparse("hipsparseCreateBsr").destroyed_by(&DESTROY_SP_MAT);

    CREATE_CONST_CSR: hipsparseCreateConstCsr(hipsparseCreateCsr, CONST_SP_MAT.created()) =
        sparse("hipsparseCreateConstCsr").destroyed_by(&DESTROY_SP_MAT);

    CREATE_CONST_CSC: hipsparseCreateConstCsc(hipsparseCreateCsc, CONST_SP_MAT.created()) =
        sparse("hipsparseCreateConstCsc").destroyed_by(&DESTROY_SP_MAT);

    CREATE_CONST_COO: hipsparseCreateConstCoo(hipsparseCreateCoo, CONST_SP_MAT.created()) =
        sparse("hipsparseCreateConstCoo").destroyed_by(&DESTROY_SP_MAT);

    CREATE_CONST_BLOCKED_ELL: hipsparseCreateConstBlockedEll(hipsparseCreateBlockedEll, CONST_SP_MAT.created()) =
        sparse("hipsparseCreateConstBlockedEll").destroyed_by(&DESTROY_SP_MAT);

    DESTROY_SP_MAT: hipsparseDestroySpMat { spMatDescr: Object = SP_MAT } = sparse("hipsparseDestroySpMat");

    CSR_GET: hipsparseCsrGet {
        spMatDescr: Object = SP_MAT, rows: Reports<usize> = reported(ROWS), cols: Reports<usize> = reported(COLS),
        nnz: Reports<usize> = reported(NNZ), csrRowOffsets: Reports<Pointer> = reported(ROW_DATA),
        csrColInd: Reports<Pointer> = reported(COL_DATA), csrValues: Reports<Pointer> = reported(VALUES),
        csrRowOffsetsType: Reports<DataType> = reported(ROW_TYPE),
        csrColIndType: Reports<DataType> = reported(COL_TYPE), idxBase: Reports<Base> = reported(BASE),
        valueType: Reports<DataType> = reported(VALUE_TYPE),
    } = sparse("hipsparseCsrGet");

    CSC_GET: hipsparseCscGet {
        spMatDescr: Object = SP_MAT, rows: Reports<usize> = reported(ROWS), cols: Reports<usize> = reported(COLS),
        nnz: Reports<usize> = reported(NNZ), cscColOffsets: Reports<Pointer> = reported(ROW_DATA),
        cscRowInd: Reports<Pointer> = reported(COL_DATA), cscValues: Reports<Pointer> = reported(VALUES),
        cscColOffsetsType: Reports<DataType> = reported(ROW_TYPE),
        cscRowIndType: Reports<DataType> = reported(COL_TYPE), idxBase: Reports<Base> = reported(BASE),
        valueType: Reports<DataType> = reported(VALUE_TYPE),
    } = sparse("hipsparseCscGet");

    COO_GET: hipsparseCooGet {
        spMatDescr: Object = SP_MAT, rows: Reports<usize> = reported(ROWS), cols: Reports<usize> = reported(COLS),
        nnz: Reports<usize> = reported(NNZ), cooRowInd: Reports<Pointer> = reported(ROW_DATA),
        cooColInd: Reports<Pointer> = reported(COL_DATA), cooValues: Reports<Pointer> = reported(VALUES),
        idxType: Reports<DataType> = reported(ROW_TYPE), idxBase: Reports<Base> = reported(BASE),
        valueType: Reports<DataType> = reported(VALUE_TYPE),
    } = sparse("hipsparseCooGet");

    COO_AOS_GET: hipsparseCooAoSGet {
        spMatDescr: Object = SP_MAT, rows: Reports<usize> = reported(ROWS), cols: Reports<usize> = reported(COLS),
        nnz: Reports<usize> = reported(NNZ), cooInd: Reports<Pointer> = reported(COL_DATA),
        cooValues: Reports<Pointer> = reported(VALUES), idxType: Reports<DataType> = reported(ROW_TYPE),
        idxBase: Reports<Base> = reported(BASE), valueType: Reports<DataType> = reported(VALUE_TYPE),
    } = sparse("hipsparseCooAoSGet");

    BLOCKED_ELL_GET: hipsparseBlockedEllGet {
        spMatDescr: Object = SP_MAT, rows: Reports<usize> = reported(ROWS), cols: Reports<usize> = reported(COLS),
        ellBlockSize: Reports<usize> = reported(BLOCK_HEIGHT), ellCols: Reports<usize> = reported(ELL_COLS),
        ellColInd: Reports<Pointer> = reported(COL_DATA), ellValue: Reports<Pointer> = reported(VALUES),
        ellIdxType: Reports<DataType> = reported(ROW_TYPE), idxBase: Reports<Base> = reported(BASE),
        valueType: Reports<DataType> = reported(VALUE_TYPE),
    } = sparse("hipsparseBlockedEllGet");

    CONST_CSR_GET: hipsparseConstCsrGet(
        hipsparseCsrGet, CONST_SP_MAT, reported_const(ROW_DATA), reported_const(COL_DATA), reported_const(VALUES)
    ) = sparse("hipsparseConstCsrGet");

    CONST_CSC_GET: hipsparseConstCscGet(
        hipsparseCscGet, CONST_SP_MAT, reported_const(ROW_DATA), reported_const(COL_DATA), reported_const(VALUES)
    ) = sparse("hipsparseConstCscGet");

    CONST_COO_GET: hipsparseConstCooGet(
        hipsparseCooGet, CONST_SP_MAT, reported_const(ROW_DATA), reported_const(COL_DATA), reported_const(VALUES)
    ) = sparse("hipsparseConstCooGet");

    CONST_BLOCKED_ELL_GET: hipsparseConstBlockedEllGet(
        hipsparseBlockedEllGet, CONST_SP_MAT, reported_const(COL_DATA), reported_const(VALUES)
    ) = sparse("hipsparseConstBlockedEllGet");

    SP_MAT_GET_SIZE: hipsparseSpMatGetSize {
        spMatDescr: Object = SP_MAT, rows: Reports<usize> = reported(ROWS), cols: Reports<usize> = reported(COLS),
        nnz: Reports<usize> = reported(NNZ),
    } = sparse("hipsparseSpMatGetSize");

    SP_MAT_GET_FORMAT: hipsparseSpMatGetFormat {
        spMatDescr: Object = SP_MAT, format: Reports<Format> = reported(FORMAT),
    } = sparse("hipsparseSpMatGetFormat");

    SP_MAT_GET_INDEX_BASE: hipsparseSpMatGetIndexBase {
        spMatDescr: Object = SP_MAT, idxBase: Reports<Base> = reported(BASE),
    } = sparse("hipsparseSpMatGetIndexBase");

    SP_MAT_GET_VALUES: hipsparseSpMatGetValues {
        spMatDescr: Object = SP_MAT, values: Reports<Pointer> = reported(VALUES),
    } = sparse("hipsparseSpMatGetValues");

    CONST_SP_MAT_GET_VALUES: hipsparseConstSpMatGetValues(
        hipsparseSpMatGetValues, CONST_SP_MAT, reported_const(VALUES)
    ) = sparse("hipsparseConstSpMatGetValues");

    SP_MAT_GET_STRIDED_BATCH: hipsparseSpMatGetStridedBatch {
        spMatDescr: Object = SP_MAT, batchCount: Reports<usize> = reported(BATCH_COUNT),
    } = sparse("hipsparseSpMatGetStridedBatch");

    SP_MAT_GET_ATTRIBUTE: hipsparseSpMatGetAttribute {
        spMatDescr: Object = SP_MAT, attribute: Attribute = ATTRIBUTE, data: Pointer = ATTRIBUTE_DATA,
        dataSize: usize = ATTRIBUTE_BYTES,
    } = sparse("hipsparseSpMatGetAttribute");

    CSR_SET_POINTERS: hipsparseCsrSetPointers {
        spMatDescr: Object = SP_MAT, csrRowOffsets: Pointer = ROW_DATA, csrColInd: Pointer = COL_DATA,
        csrValues: Pointer = VALUES,
    } = sparse("hipsparseCsrSetPointers");

    CSC_SET_POINTERS: hipsparseCscSetPointers {
        spMatDescr: Object = SP_MAT, cscColOffsets: Pointer = ROW_DATA, cscRowInd: Pointer = COL_DATA,
        cscValues: Pointer = VALUES,
    } = sparse("hipsparseCscSetPointers");

    COO_SET_POINTERS: hipsparseCooSetPointers {
        spMatDescr: Object = SP_MAT, cooRowInd: Pointer = ROW_DATA, cooColInd: Pointer = COL_DATA,
        cooValues: Pointer = VALUES,
    } = sparse("hipsparseCooSetPointers");

    BLOCKED_ELL_SET_POINTERS: hipsparseBlockedEllSetPointers {
        spMatDescr: Object = SP_MAT, ellColInd: Pointer = COL_DATA.unchecked(), ellValue: Pointer = VALUES.unchecked(),
    } = sparse("hipsparseBlockedEllSetPointers");

    SP_MAT_SET_VALUES: hipsparseSpMatSetValues { spMatDescr: Object = SP_MAT, values: Pointer = VALUES } =
        sparse("hipsparseSpMatSetValues");

    SP_MAT_SET_STRIDED_BATCH: hipsparseSpMatSetStridedBatch {
        spMatDescr: Object = SP_MAT, batchCount: usize = BATCH_COUNT,
    } = sparse("hipsparseSpMatSetStridedBatch");

    COO_SET_STRIDED_BATCH: hipsparseCooSetStridedBatch {
        spMatDescr: Object = SP_MAT, batchCount: usize = BATCH_COUNT, batchStride: usize = BATCH_STRIDE,
    } = sparse("hipsparseCooSetStridedBatch");

    CSR_SET_STRIDED_BATCH: hipsparseCsrSetStridedBatch {
        spMatDescr: Object = SP_MAT, batchCount: usize = BATCH_COUNT, offsetsBatchStride: usize = OFFSETS_STRIDE,
        columnsValuesBatchStride: usize = BATCH_STRIDE,
    } = sparse("hipsparseCsrSetStridedBatch");

    SP_MAT_SET_ATTRIBUTE: hipsparseSpMatSetAttribute(hipsparseSpMatGetAttribute) = sparse("hipsparseSpMatSetAttribute");

    CREATE_DN_VEC: hipsparseCreateDnVec {
        dnVecDescr: Created = DN_VEC.created(), size: usize = SIZE, values: Pointer = VALUES,
        valueType: DataType = VALUE_TYPE,
    } = sparse("hipsparseCreateDnVec").destroyed_by(&DESTROY_DN_VEC);

    CREATE_CONST_DN_VEC: hipsparseCreateConstDnVec(hipsparseCreateDnVec, CONST_DN_VEC.created()) =
        sparse("hipsparseCreateConstDnVec").destroyed_by(&DESTROY_DN_VEC);

    DESTROY_DN_VEC: hipsparseDestroyDnVec { dnVecDescr: Object = DN_VEC } = sparse("hipsparseDestroyDnVec");

    DN_VEC_GET: hipsparseDnVecGet {
        dnVecDescr: Object = DN_VEC, size: Reports<usize> = reported(SIZE), values: Reports<Pointer> = reported(VALUES),
        valueType: Reports<DataType> = reported(VALUE_TYPE),
    } = sparse("hipsparseDnVecGet");

    CONST_DN_VEC_GET: hipsparseConstDnVecGet(hipsparseDnVecGet, CONST_DN_VEC, reported_const(VALUES)) =
        sparse("hipsparseConstDnVecGet");

    DN_VEC_GET_VALUES: hipsparseDnVecGetValues {
        dnVecDescr: Object = DN_VEC, values: Reports<Pointer> = reported(VALUES),
    } = sparse("hipsparseDnVecGetValues");

    CONST_DN_VEC_GET_VALUES: hipsparseConstDnVecGetValues(
        hipsparseDnVecGetValues, CONST_DN_VEC, reported_const(VALUES)
    ) = sparse("hipsparseConstDnVecGetValues");

    DN_VEC_SET_VALUES: hipsparseDnVecSetValues { dnVecDescr: Object = DN_VEC, values: Pointer = VALUES } =
        sparse("hipsparseDnVecSetValues");

    CREATE_DN_MAT: hipsparseCreateDnMat {
        dnMatDescr: Created = DN_MAT.created(), rows: usize = ROWS, cols: usize = COLS, ld: usize = LEADING,
        values: Pointer = VALUES, valueType: DataType = VALUE_TYPE, order: Order = ORDER,
    } = sparse("hipsparseCreateDnMat").destroyed_by(&DESTROY_DN_MAT);

    CREATE_CONST_DN_MAT: hipsparseCreateConstDnMat(hipsparseCreateDnMat, CONST_DN_MAT.created()) =
        sparse("hipsparseCreateConstDnMat").destroyed_by(&DESTROY_DN_MAT);

    DESTROY_DN_MAT: hipsparseDestroyDnMat { dnMatDescr: Object = DN_MAT } = sparse("hipsparseDestroyDnMat");

    DN_MAT_GET: hipsparseDnMatGet {
        dnMatDescr: Object = DN_MAT, rows: Reports<usize> = reported(ROWS), cols: Reports<usize> = reported(COLS),
        ld: Reports<usize> = reported(LEADING), values: Reports<Pointer> = reported(VALUES),
        valueType: Reports<DataType> = reported(VALUE_TYPE), order: Reports<Order> = reported(ORDER),
    } = sparse("hipsparseDnMatGet");

    CONST_DN_MAT_GET: hipsparseConstDnMatGet(hipsparseDnMatGet, CONST_DN_MAT, reported_const(VALUES)) =
        sparse("hipsparseConstDnMatGet");

    DN_MAT_GET_VALUES: hipsparseDnMatGetValues {
        dnMatDescr: Object = DN_MAT, values: Reports<Pointer> = reported(VALUES),
    } = sparse("hipsparseDnMatGetValues");

    CONST_DN_MAT_GET_VALUES: hipsparseConstDnMatGetValues(
        hipsparseDnMatGetValues, CONST_DN_MAT, reported_const(VALUES)
    ) = sparse("hipsparseConstDnMatGetValues");

    DN_MAT_SET_VALUES: hipsparseDnMatSetValues { dnMatDescr: Object = DN_MAT, values: Pointer = VALUES } =
        sparse("hipsparseDnMatSetValues");

    DN_MAT_GET_STRIDED_BATCH: hipsparseDnMatGetStridedBatch {
        dnMatDescr: Object = DN_MAT, batchCount: Reports<usize> = reported(BATCH_COUNT),
        batchStride: Reports<usize> = reported(BATCH_STRIDE),
    } = sparse("hipsparseDnMatGetStridedBatch");

    DN_MAT_SET_STRIDED_BATCH: hipsparseDnMatSetStridedBatch {
        dnMatDescr: Object = DN_MAT, batchCount: usize = BATCH_COUNT, batchStride: usize = BATCH_STRIDE,
    } = sparse("hipsparseDnMatSetStridedBatch");
}
