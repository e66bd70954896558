//! The parameters that only hipSPARSE's typed API uses.

use super::{Compressed, X, Y};
use crate::api::param::{BadArgument, Element, Param};

/// The invalid values of a parameter that must be at least 1.
pub(super) const POSITIVE: &[BadArgument] = &[BadArgument::Negative, BadArgument::Zero];

/// Declares an `int` that must be at least 1.
pub const fn positive(name: &'static str) -> Param {
    Param::int(name).rejecting(POSITIVE)
}

/// Declares an array of the function's element type.
pub const fn data(name: &'static str) -> Param {
    Param::pointer(name, Element::Data)
}

/// Declares an array of `int`.
pub const fn indices(name: &'static str) -> Param {
    Param::pointer(name, Element::Int)
}

/// Declares an info object. A function has at most one, so they all have the same name.
pub const fn info(c_type: &'static str) -> Param {
    Param::object("info", c_type)
}

/// The info object of any function, for looking up its argument.
pub const INFO: Param = info("void*");
pub const K: Param = Param::size("k");
pub const NB: Param = Param::size("nb");
pub const ALGO: Param = Param::int("algo");
pub const B: Compressed = Compressed::new(["descrB", "nnzB", "valB", "rowPtrB", "colIndB"]);
pub const D: Compressed = Compressed::new(["descrD", "nnzD", "valD", "rowPtrD", "colIndD"]);
pub const HYB: Param = Param::object("hybA", "hipsparseHybMat_t");

/// The number of entries of the sparse vector whose values are `X`.
pub const X_NNZ: Param = Param::size("nnz");
pub const X_INDICES: Param = indices("xInd");

/// The parameters of a column-major matrix.
#[derive(Clone, Copy)]
pub struct DenseParams {
    pub values: Param,
    pub leading: Param,
}

pub const DENSE_A: DenseParams = DenseParams {
    values: data("A"),
    leading: positive("lda"),
};
pub const DENSE_B: DenseParams = DenseParams {
    values: data("B"),
    leading: positive("ldb"),
};
pub const DENSE_C: DenseParams = DenseParams {
    values: data("C"),
    leading: positive("ldc"),
};
pub const DENSE_X: DenseParams = DenseParams {
    values: data("X"),
    leading: positive("ldx"),
};
/// The vector x, seen as a matrix of one column.
pub const VECTOR_X: DenseParams = DenseParams {
    values: X,
    leading: positive("length of x"),
};
pub const VECTOR_Y: DenseParams = DenseParams {
    values: Y,
    leading: positive("length of y"),
};
