//! A sparse vector of the typed API.

use crate::data::array::Array;
use crate::data::generate::distinct_below;
use crate::data::options::Base;
use crate::data::scalar::DataType;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Inputs};
use crate::suite::field::Field;

#[derive(Clone, Copy)]
pub struct SparseVectorParameters {
    pub ty: DataType,
    pub len: usize,
    pub nnz: usize,
    pub base: Base,
}

impl SparseVectorParameters {
    pub fn declare(fields: &mut Fields) -> Self {
        Self {
            ty: fields.ty(),
            len: fields.size(Field::N),
            nnz: fields.size(Field::Nnz),
            base: fields.choice(Field::BaseA),
        }
    }
}

/// Where a sparse vector has its entries.
pub struct Places {
    /// From 0.
    pub places: Vec<usize>,
    /// As the library is given them.
    pub indices: Array,
}

impl Places {
    /// `nnz` of them, if the vector is that long.
    pub fn new(inputs: &mut Inputs, len: usize, nnz: usize, base: Base) -> CaseResult<Self> {
        let nnz = nnz.min(len);
        inputs.reserve(DataType::I32, nnz, nnz)?;
        let places = distinct_below(len, nnz, &mut inputs.random);
        Ok(Self {
            indices: Array::from_indices(DataType::I32, &places, base.offset()),
            places,
        })
    }
}
