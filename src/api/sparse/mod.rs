//! The table's entries for hipSPARSE.
//!
//! This file has the handle's functions, and the parameters that the other files share. `generic` and `descriptors`
//! hold the generic API. The other files hold the older typed API, whose function names have a type letter, grouped as
//! AMD's documentation groups it.

pub mod banded;
pub mod choices;
pub mod conversion;
pub mod descriptors;
pub mod extra;
pub mod formats;
pub mod generic;
pub mod level1;
pub mod level2;
pub mod level3;
pub mod precond;
pub mod typed;

use choices::{BASES, DIRECTIONS, OPERATIONS, POINTER_MODES, POLICIES};

use super::call::{Created, Object, Pointer};
use super::function::{Api, Function};
use super::param::{BadArgument, Element, Kind, Param};
use super::runtime::{INT_RESULT, STREAM};
use super::table::functions;
use crate::data::options::PointerMode;

/// Returns every hipSPARSE entry.
pub fn all() -> impl Iterator<Item = &'static Function> {
    let groups = [
        ALL,
        level1::ALL,
        level2::ALL,
        level3::ALL,
        precond::ALL,
        banded::ALL,
        extra::ALL,
        conversion::ALL,
        formats::ALL,
    ];
    groups.into_iter().flatten().copied().chain(generic::all())
}

/// Starts the entry of a hipSPARSE function.
pub const fn sparse(name: &'static str) -> Function {
    Function::new(Api::Sparse, name)
}

pub const HANDLE: Param = Param::new("handle", Kind::Handle);
pub const POINTER_MODE: Param = Param::choice("mode", &POINTER_MODES);

pub const M: Param = Param::size("m");
pub const N: Param = Param::size("n");
pub const MB: Param = Param::size("mb");
pub const BLOCK_DIM: Param = Param::int("blockDim").rejecting(&[BadArgument::Negative, BadArgument::Zero]);
pub const DIRECTION: Param = Param::choice("dirA", &DIRECTIONS);
pub const OP_A: Param = Param::choice("opA", &OPERATIONS);
pub const OP_B: Param = Param::choice("opB", &OPERATIONS);
pub const BASE: Param = Param::choice("idxBase", &BASES);
pub const POLICY: Param = Param::choice("policy", &POLICIES);

pub const ALPHA: Param = Param::pointer("alpha", Element::Data);
pub const BETA: Param = Param::pointer("beta", Element::Data);
pub const X: Param = Param::pointer("x", Element::Data);
pub const Y: Param = Param::pointer("y", Element::Data);
pub const POSITION: Param = Param::pointer("position", Element::Int);

pub const BUFFER: Param = Param::pointer("buffer", Element::Void);
pub const BUFFER_SIZE: Param = Param::pointer("bufferSize", Element::Usize);
pub const BUFFER_SIZE_INT: Param = BUFFER_SIZE.of_kind(Kind::Pointer(Element::Int));

/// The parameters of one CSR or BSR matrix.
#[derive(Clone, Copy)]
pub struct Compressed {
    pub descr: Param,
    pub nnz: Param,
    pub values: Param,
    pub offsets: Param,
    pub columns: Param,
}

impl Compressed {
    pub const fn new([descr, nnz, values, offsets, columns]: [&'static str; 5]) -> Self {
        Self {
            descr: Param::object(descr, "hipsparseMatDescr_t"),
            nnz: Param::size(nnz),
            values: Param::pointer(values, Element::Data),
            offsets: Param::pointer(offsets, Element::Int),
            columns: Param::pointer(columns, Element::Int),
        }
    }
}

pub const A: Compressed = Compressed::new(["descrA", "nnzA", "valA", "rowPtrA", "colIndA"]);
pub const C: Compressed = Compressed::new(["descrC", "nnzC", "valC", "rowPtrC", "colIndC"]);
/// The out-parameter for the number of entries that a result will have.
pub const NNZ_TOTAL: Param = Param::pointer("nnzTotal", Element::Int);
/// The row of each entry of a COO matrix.
pub const ROW_INDICES: Param = Param::pointer("rowInd", Element::Int);

functions! {
    CREATE: hipsparseCreate { handle: Created = Param::object("handle", "hipsparseHandle_t").created() } =
        sparse("hipsparseCreate").destroyed_by(&DESTROY);

    DESTROY: hipsparseDestroy { handle: Object = HANDLE } = sparse("hipsparseDestroy");

    GET_VERSION: hipsparseGetVersion { handle: Object = HANDLE, version: Pointer = INT_RESULT } =
        sparse("hipsparseGetVersion");

    SET_POINTER_MODE: hipsparseSetPointerMode { handle: Object = HANDLE, mode: PointerMode = POINTER_MODE } =
        sparse("hipsparseSetPointerMode");

    SET_STREAM: hipsparseSetStream { handle: Object = HANDLE, streamId: Object = STREAM } =
        sparse("hipsparseSetStream");
}
