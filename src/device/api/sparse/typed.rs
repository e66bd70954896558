//! What the groups of hipSPARSE's typed API share, beyond what the generic API also takes.

use super::*;
use crate::data::options::Operation;
use crate::device::backend::Vendor;
use crate::device::call::Call;
use crate::device::function::Limit;

const POSITIVE: &[Misuse] = &[Misuse::Negative, Misuse::Zero];

/// An `int` that must be at least 1.
pub const fn positive(name: &'static str) -> Param {
    Param::int(name).refusing(POSITIVE)
}

pub const fn data(name: &'static str) -> Param {
    Param::pointer(name, Element::Data)
}

pub const fn indices(name: &'static str) -> Param {
    Param::pointer(name, Element::Int)
}

/// A function has at most one info object, so all share a name.
pub const fn info(c_type: &'static str) -> Param {
    Param::object("info", c_type)
}

/// Stands for the info object of whichever function is called.
pub const INFO: Param = info("void*");

/// For a function that checks none of its arguments.
pub const fn all_unchecked<const COUNT: usize>(mut params: [Param; COUNT]) -> [Param; COUNT] {
    let mut index = 0;
    while index < COUNT {
        params[index] = params[index].unchecked();
        index += 1;
    }
    params
}

pub const K: Param = Param::size("k");
pub const NB: Param = Param::size("nb");
pub const ALGO: Param = Param::int("algo");
pub const B: Compressed = Compressed::new(["descrB", "nnzB", "valB", "rowPtrB", "colIndB"]);
pub const D: Compressed = Compressed::new(["descrD", "nnzD", "valD", "rowPtrD", "colIndD"]);
pub const HYB: Param = Param::object("hybA", "hipsparseHybMat_t");

/// A sparse vector, whose values are `X`.
pub const X_NNZ: Param = Param::size("nnz");
pub const X_INDICES: Param = indices("xInd");

/// A column-major matrix.
#[derive(Clone, Copy)]
pub struct Columns {
    pub values: Param,
    pub leading: Param,
}

/// No function takes the leading dimension of a vector.
pub const VECTOR_X: Columns = Columns { values: X, leading: positive("length of x") };
pub const VECTOR_Y: Columns = Columns { values: Y, leading: positive("length of y") };
pub const FULL_A: Columns = Columns { values: data("A"), leading: positive("lda") };
pub const FULL_B: Columns = Columns { values: data("B"), leading: positive("ldb") };
pub const FULL_C: Columns = Columns { values: data("C"), leading: positive("ldc") };
pub const FULL_X: Columns = Columns { values: data("X"), leading: positive("ldx") };

/// The functions of a triangular solve or an incomplete factorisation, in the order of their calls.
pub struct Solver {
    pub create: &'static Function,
    pub buffer_size: &'static Function,
    pub analysis: &'static Function,
    pub compute: &'static Function,
    pub zero_pivot: &'static Function,
    pub destroy: &'static Function,
}

pub const fn amd_limit(reason: &'static str, applies: fn(&Call) -> bool) -> Limit {
    Limit { vendor: Vendor::Amd, ..Limit::nvidia(reason, applies) }
}

/// Whether the call itself has 0 for one of its sizes.
pub fn is_empty(call: &Call) -> bool {
    call.function.params.iter().any(|param| param.misuses == [Misuse::Negative] && call.is(*param, 0usize))
}

fn transposes_a(call: &Call) -> bool {
    !call.is(OP_A, Operation::None)
}

pub const REFUSES_EMPTY: Limit = Limit::nvidia("cuSPARSE refuses an empty operand in this routine", is_empty);
/// cuSPARSE's pages promise no refusal of any one argument, and it goes on with some negative sizes.
pub const fn unchecked_size(is_negative: fn(&Call) -> bool) -> Limit {
    Limit::nvidia("cuSPARSE does not check this size", is_negative)
}

pub const UNCHECKED_NNZ: Limit = unchecked_size(|call| call.int(A.nnz) < 0);
pub const UNCHECKED_N: Limit = unchecked_size(|call| call.int(N) < 0);
pub const UNCHECKED_BLOCK: Limit = unchecked_size(|call| call.int(BLOCK_DIM) < 0);
pub const UNCHECKED_LEADING: Limit = unchecked_size(|call| {
    [FULL_A, FULL_B, FULL_C, FULL_X]
        .iter()
        .any(|matrix| call.function.takes(matrix.leading) && call.int(matrix.leading) < 0)
});
pub const AMD_PLAIN_A: Limit = amd_limit("rocSPARSE does not transpose A in this routine", transposes_a);
pub const NVIDIA_PLAIN_A: Limit = Limit::nvidia("cuSPARSE does not transpose A in this routine", transposes_a);
pub const NO_CONJUGATE_BLOCKS: Limit = amd_limit("rocSPARSE has no conjugate transpose for blocks", |call| {
    call.is(OP_A, Operation::ConjugateTranspose) || call.is(OP_B, Operation::ConjugateTranspose)
})
.unchecked();
