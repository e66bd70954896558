//! The indices of a sparse vector of the typed API.

use crate::data::array::Array;
use crate::data::generate::distinct_below;
use crate::data::options::Base;
use crate::data::scalar::DataType;
use crate::harness::{CaseResult, Inputs};

/// The indices at which a sparse vector has entries.
pub struct SparseIndices {
    /// The zero-based indices, in ascending order.
    pub positions: Vec<usize>,
    /// The indices as the library takes them, with the index base added.
    pub array: Array,
}

impl SparseIndices {
    /// Generates `nnz` distinct indices below `len`, or `len` indices if that is fewer.
    pub fn new(inputs: &mut Inputs, len: usize, nnz: usize, base: Base) -> CaseResult<Self> {
        let nnz = nnz.min(len);
        inputs.reserve(DataType::I32, nnz, nnz)?;
        let positions = distinct_below(len, nnz, &mut inputs.random);
        let array = Array::from_indices(DataType::I32, &positions, base.offset());
        Ok(Self { positions, array })
    }
}
