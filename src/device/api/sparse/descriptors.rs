//! Matrix and vector descriptors, of the typed API and of the generic one.

use super::choices::*;
use super::*;
use crate::device::call::choices;
use crate::device::param::{Choices, Member};

pub const DESCR: Param = Param::object("descr", "hipsparseMatDescr_t");
pub const FILL: Param = Param::choice("fillMode", &FILLS);
pub const DIAGONAL: Param = Param::choice("diagType", &DIAGONALS);

/// How a sparse matrix is stored. Up to blocked ELL, the discriminants are both vendors' numbers.
#[derive(Clone, Copy, Debug, PartialEq, strum::FromRepr)]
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

#[derive(Clone, Copy, Debug, PartialEq, strum::FromRepr)]
#[repr(u8)]
pub enum Attribute {
    Fill,
    Diagonal,
}

choices!(Attribute, Format);

impl Format {
    pub fn creator(self) -> &'static Function {
        match self {
            Self::Csr => &CREATE_CSR,
            Self::Csc => &CREATE_CSC,
            Self::Coo => &CREATE_COO,
            Self::CooAos => &CREATE_COO_AOS,
            Self::BlockedEll => &CREATE_BLOCKED_ELL,
            Self::SlicedEll => &CREATE_SLICED_ELL,
            Self::Bsr => &CREATE_BSR,
        }
    }

    /// The function that gives a descriptor other arrays, if the format has one.
    pub fn pointer_setter(self) -> Option<&'static Function> {
        match self {
            Self::Csr => Some(&CSR_SET_POINTERS),
            Self::Csc => Some(&CSC_SET_POINTERS),
            Self::Coo => Some(&COO_SET_POINTERS),
            Self::BlockedEll => Some(&BLOCKED_ELL_SET_POINTERS),
            Self::CooAos | Self::SlicedEll | Self::Bsr => None,
        }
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

const POSITIVE: &[Misuse] = &[Misuse::Negative, Misuse::Zero];

/// In BSR, these three count blocks.
pub const ROWS: Param = wide_size("rows");
pub const COLS: Param = wide_size("cols");
pub const NNZ: Param = wide_size("nnz");
pub const SIZE: Param = wide_size("size");
pub const LEADING: Param = wide_size("ld");
pub const BLOCK_HEIGHT: Param = wide_size("blockHeight").refusing(POSITIVE);
pub const BLOCK_WIDTH: Param = wide_size("blockWidth").refusing(POSITIVE);
pub const ELL_COLS: Param = wide_size("ellCols");
pub const SLICE_SIZE: Param = wide_size("sliceSize");
/// The entries of a sliced-ELL matrix, with its padding.
pub const SLOTS: Param = wide_size("valuesSize");
/// The offsets of a compressed format, or COO's row indices.
pub const ROW_DATA: Param = Param::pointer("rowData", Element::Void);
/// The indices that go with the offsets, which in CSC are rows; or a format's only indices.
pub const COL_DATA: Param = Param::pointer("colData", Element::Void);
pub const VALUES: Param = Param::pointer("values", Element::Void);
/// Also the type of every index, where a format has only one.
pub const ROW_TYPE: Param = Param::choice("rowType", &INDEX_TYPES);
pub const COL_TYPE: Param = Param::choice("colType", &INDEX_TYPES);
pub const VALUE_TYPE: Param = Param::choice("valueType", &DATA_TYPES);
pub const ORDER: Param = Param::choice("order", &ORDERS);
pub const FORMAT: Param = Param::choice("format", &FORMATS);

pub const BATCH_COUNT: Param = Param::int("batchCount").refusing(POSITIVE);
/// What cuSPARSE takes in place of `BATCH_COUNT`. An operand that all products of a batch share has one member to
/// hipSPARSE, and to cuSPARSE as many as the others, with a stride of 0.
pub const PRODUCT_COUNT: Param = Param::int("productCount").refusing(POSITIVE);
pub const BATCH_STRIDE: Param = wide_size("batchStride");
pub const OFFSETS_STRIDE: Param = wide_size("offsetsBatchStride");
pub const ATTRIBUTE: Param = Param::choice("attribute", &ATTRIBUTES);
pub const ATTRIBUTE_DATA: Param = Param::pointer("data", Element::Void);
pub const ATTRIBUTE_BYTES: Param = Param::new("dataSize", Kind::Usize);

// What describes each kind of operand. The first place is for the descriptor itself.
const SPARSE_VECTOR: [Param; 8] = [SP_VEC, SIZE, NNZ, COL_DATA, VALUES, ROW_TYPE, BASE, VALUE_TYPE];
const COMPRESSED: [Param; 11] =
    [SP_MAT, ROWS, COLS, NNZ, ROW_DATA, COL_DATA, VALUES, ROW_TYPE, COL_TYPE, BASE, VALUE_TYPE];
const COO: [Param; 10] = [SP_MAT, ROWS, COLS, NNZ, ROW_DATA, COL_DATA, VALUES, ROW_TYPE, BASE, VALUE_TYPE];
const COO_AOS: [Param; 9] = [SP_MAT, ROWS, COLS, NNZ, COL_DATA, VALUES, ROW_TYPE, BASE, VALUE_TYPE];
const BLOCKED_ELL: [Param; 10] =
    [SP_MAT, ROWS, COLS, BLOCK_HEIGHT, ELL_COLS, COL_DATA, VALUES, ROW_TYPE, BASE, VALUE_TYPE];
const DENSE_VECTOR: [Param; 4] = [DN_VEC, SIZE, VALUES, VALUE_TYPE];
const DENSE_MATRIX: [Param; 7] = [DN_MAT, ROWS, COLS, LEADING, VALUES, VALUE_TYPE, ORDER];

const fn creating<const LEN: usize>(descriptor: Param, mut params: [Param; LEN]) -> [Param; LEN] {
    params[0] = descriptor.created();
    params
}

/// A getter's parameters: for each of `params` but the first, a pointer of the same name.
const fn getting<const LEN: usize>(mut params: [Param; LEN]) -> [Param; LEN] {
    let mut index = 1;
    while index < LEN {
        let element = match params[index].kind {
            Kind::Int => Element::Int,
            Kind::Int64 => Element::Int64,
            Kind::Choice(choices) => Element::Choice(choices),
            _ => Element::Named("void*"),
        };
        params[index] = Param::pointer(params[index].name, element);
        index += 1;
    }
    params
}

/// As `getting`, from a descriptor that gives its arrays out only for reading.
const fn getting_const<const LEN: usize>(descriptor: Param, params: [Param; LEN]) -> [Param; LEN] {
    let (mut params, mut index) = (getting(params), 1);
    params[0] = descriptor;
    while index < LEN {
        if let Kind::Pointer(Element::Named(_)) = params[index].kind {
            params[index].kind = Kind::Pointer(Element::Named("const void*"));
        }
        index += 1;
    }
    params
}

functions! {
    CREATE_MAT_DESCR = sparse("hipsparseCreateMatDescr", &[DESCR.created().unchecked()]);
    DESTROY_MAT_DESCR = sparse("hipsparseDestroyMatDescr", &[DESCR]);
    SET_MAT_INDEX_BASE = sparse("hipsparseSetMatIndexBase", &[DESCR, BASE]);
    SET_MAT_FILL_MODE = sparse("hipsparseSetMatFillMode", &[DESCR, FILL]);
    SET_MAT_DIAG_TYPE = sparse("hipsparseSetMatDiagType", &[DESCR, DIAGONAL]);

    CREATE_SP_VEC = sparse("hipsparseCreateSpVec", &creating(SP_VEC, SPARSE_VECTOR));
    CREATE_CONST_SP_VEC = sparse("hipsparseCreateConstSpVec", &creating(CONST_SP_VEC, SPARSE_VECTOR));
    DESTROY_SP_VEC = sparse("hipsparseDestroySpVec", &[SP_VEC]);
    SP_VEC_GET = sparse("hipsparseSpVecGet", &getting(SPARSE_VECTOR));
    CONST_SP_VEC_GET = sparse("hipsparseConstSpVecGet", &getting_const(CONST_SP_VEC, SPARSE_VECTOR));
    SP_VEC_GET_INDEX_BASE = sparse("hipsparseSpVecGetIndexBase", &getting([SP_VEC, BASE]));
    SP_VEC_GET_VALUES = sparse("hipsparseSpVecGetValues", &getting([SP_VEC, VALUES]));
    CONST_SP_VEC_GET_VALUES = sparse("hipsparseConstSpVecGetValues", &getting_const(CONST_SP_VEC, [SP_VEC, VALUES]));
    SP_VEC_SET_VALUES = sparse("hipsparseSpVecSetValues", &[SP_VEC, VALUES]);

    CREATE_CSR = sparse("hipsparseCreateCsr", &creating(SP_MAT, COMPRESSED));
    CREATE_CSC = sparse("hipsparseCreateCsc", &creating(SP_MAT, COMPRESSED));
    CREATE_COO = sparse("hipsparseCreateCoo", &creating(SP_MAT, COO));
    CREATE_COO_AOS = sparse("hipsparseCreateCooAoS", &creating(SP_MAT, COO_AOS));
    CREATE_BLOCKED_ELL = sparse("hipsparseCreateBlockedEll", &creating(SP_MAT, BLOCKED_ELL));
    CREATE_SLICED_ELL = sparse("hipsparseCreateSlicedEll", &[SP_MAT.created(), ROWS, COLS, NNZ, SLOTS, SLICE_SIZE,
        ROW_DATA, COL_DATA, VALUES, ROW_TYPE, COL_TYPE, BASE, VALUE_TYPE]);
    CREATE_BSR = sparse("hipsparseCreateBsr", &[SP_MAT.created(), ROWS, COLS, NNZ, BLOCK_HEIGHT, BLOCK_WIDTH,
        ROW_DATA, COL_DATA, VALUES, ROW_TYPE, COL_TYPE, BASE, VALUE_TYPE, ORDER]);
    CREATE_CONST_CSR = sparse("hipsparseCreateConstCsr", &creating(CONST_SP_MAT, COMPRESSED));
    CREATE_CONST_CSC = sparse("hipsparseCreateConstCsc", &creating(CONST_SP_MAT, COMPRESSED));
    CREATE_CONST_COO = sparse("hipsparseCreateConstCoo", &creating(CONST_SP_MAT, COO));
    CREATE_CONST_BLOCKED_ELL = sparse("hipsparseCreateConstBlockedEll", &creating(CONST_SP_MAT, BLOCKED_ELL));
    DESTROY_SP_MAT = sparse("hipsparseDestroySpMat", &[SP_MAT]);

    CSR_GET = sparse("hipsparseCsrGet", &getting(COMPRESSED));
    CSC_GET = sparse("hipsparseCscGet", &getting(COMPRESSED));
    COO_GET = sparse("hipsparseCooGet", &getting(COO));
    COO_AOS_GET = sparse("hipsparseCooAoSGet", &getting(COO_AOS));
    BLOCKED_ELL_GET = sparse("hipsparseBlockedEllGet", &getting(BLOCKED_ELL));
    CONST_CSR_GET = sparse("hipsparseConstCsrGet", &getting_const(CONST_SP_MAT, COMPRESSED));
    CONST_CSC_GET = sparse("hipsparseConstCscGet", &getting_const(CONST_SP_MAT, COMPRESSED));
    CONST_COO_GET = sparse("hipsparseConstCooGet", &getting_const(CONST_SP_MAT, COO));
    CONST_BLOCKED_ELL_GET = sparse("hipsparseConstBlockedEllGet", &getting_const(CONST_SP_MAT, BLOCKED_ELL));
    SP_MAT_GET_SIZE = sparse("hipsparseSpMatGetSize", &getting([SP_MAT, ROWS, COLS, NNZ]));
    SP_MAT_GET_FORMAT = sparse("hipsparseSpMatGetFormat", &getting([SP_MAT, FORMAT]));
    SP_MAT_GET_INDEX_BASE = sparse("hipsparseSpMatGetIndexBase", &getting([SP_MAT, BASE]));
    SP_MAT_GET_VALUES = sparse("hipsparseSpMatGetValues", &getting([SP_MAT, VALUES]));
    CONST_SP_MAT_GET_VALUES = sparse("hipsparseConstSpMatGetValues", &getting_const(CONST_SP_MAT, [SP_MAT, VALUES]));
    SP_MAT_GET_STRIDED_BATCH = sparse("hipsparseSpMatGetStridedBatch", &getting([SP_MAT, BATCH_COUNT]));
    SP_MAT_GET_ATTRIBUTE = sparse("hipsparseSpMatGetAttribute", &[SP_MAT, ATTRIBUTE, ATTRIBUTE_DATA, ATTRIBUTE_BYTES]);

    CSR_SET_POINTERS = sparse("hipsparseCsrSetPointers", &[SP_MAT, ROW_DATA, COL_DATA, VALUES]);
    CSC_SET_POINTERS = sparse("hipsparseCscSetPointers", &[SP_MAT, ROW_DATA, COL_DATA, VALUES]);
    COO_SET_POINTERS = sparse("hipsparseCooSetPointers", &[SP_MAT, ROW_DATA, COL_DATA, VALUES]);
    BLOCKED_ELL_SET_POINTERS =
        sparse("hipsparseBlockedEllSetPointers", &[SP_MAT, COL_DATA.unchecked(), VALUES.unchecked()]);
    SP_MAT_SET_VALUES = sparse("hipsparseSpMatSetValues", &[SP_MAT, VALUES]);
    SP_MAT_SET_STRIDED_BATCH = sparse("hipsparseSpMatSetStridedBatch", &[SP_MAT, BATCH_COUNT]);
    COO_SET_STRIDED_BATCH = sparse("hipsparseCooSetStridedBatch", &[SP_MAT, BATCH_COUNT, BATCH_STRIDE])
        .nvidia_params(&[SP_MAT, PRODUCT_COUNT, BATCH_STRIDE]);
    CSR_SET_STRIDED_BATCH = sparse("hipsparseCsrSetStridedBatch", &[SP_MAT, BATCH_COUNT, OFFSETS_STRIDE, BATCH_STRIDE])
        .nvidia_params(&[SP_MAT, PRODUCT_COUNT, OFFSETS_STRIDE, BATCH_STRIDE]);
    SP_MAT_SET_ATTRIBUTE = sparse("hipsparseSpMatSetAttribute", &[SP_MAT, ATTRIBUTE, ATTRIBUTE_DATA, ATTRIBUTE_BYTES]);

    CREATE_DN_VEC = sparse("hipsparseCreateDnVec", &creating(DN_VEC, DENSE_VECTOR));
    CREATE_CONST_DN_VEC = sparse("hipsparseCreateConstDnVec", &creating(CONST_DN_VEC, DENSE_VECTOR));
    DESTROY_DN_VEC = sparse("hipsparseDestroyDnVec", &[DN_VEC]);
    DN_VEC_GET = sparse("hipsparseDnVecGet", &getting(DENSE_VECTOR));
    CONST_DN_VEC_GET = sparse("hipsparseConstDnVecGet", &getting_const(CONST_DN_VEC, DENSE_VECTOR));
    DN_VEC_GET_VALUES = sparse("hipsparseDnVecGetValues", &getting([DN_VEC, VALUES]));
    CONST_DN_VEC_GET_VALUES = sparse("hipsparseConstDnVecGetValues", &getting_const(CONST_DN_VEC, [DN_VEC, VALUES]));
    DN_VEC_SET_VALUES = sparse("hipsparseDnVecSetValues", &[DN_VEC, VALUES]);

    CREATE_DN_MAT = sparse("hipsparseCreateDnMat", &creating(DN_MAT, DENSE_MATRIX));
    CREATE_CONST_DN_MAT = sparse("hipsparseCreateConstDnMat", &creating(CONST_DN_MAT, DENSE_MATRIX));
    DESTROY_DN_MAT = sparse("hipsparseDestroyDnMat", &[DN_MAT]);
    DN_MAT_GET = sparse("hipsparseDnMatGet", &getting(DENSE_MATRIX));
    CONST_DN_MAT_GET = sparse("hipsparseConstDnMatGet", &getting_const(CONST_DN_MAT, DENSE_MATRIX));
    DN_MAT_GET_VALUES = sparse("hipsparseDnMatGetValues", &getting([DN_MAT, VALUES]));
    CONST_DN_MAT_GET_VALUES = sparse("hipsparseConstDnMatGetValues", &getting_const(CONST_DN_MAT, [DN_MAT, VALUES]));
    DN_MAT_SET_VALUES = sparse("hipsparseDnMatSetValues", &[DN_MAT, VALUES]);
    DN_MAT_GET_STRIDED_BATCH = sparse("hipsparseDnMatGetStridedBatch", &getting([DN_MAT, BATCH_COUNT, BATCH_STRIDE]));
    DN_MAT_SET_STRIDED_BATCH = sparse("hipsparseDnMatSetStridedBatch", &[DN_MAT, BATCH_COUNT, BATCH_STRIDE])
        .nvidia_params(&[DN_MAT, PRODUCT_COUNT, BATCH_STRIDE]);
}
