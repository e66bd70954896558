//! The sparse vector x and the dense vector y of a level 1 routine.

use crate::data::array::Array;
use crate::data::dense::Dense;
use crate::data::options::Base;
use crate::data::scalar::{DataType, Value};
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Output};
use crate::reference::compare::Expected;
use crate::reference::sums::Sums;
use crate::routines::sparse::common::sparse_indices::SparseIndices;
use crate::suite::field::Field;

/// The parameters of a sparse vector.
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

/// A sparse vector x and a dense vector y, in the forms that the reference and the library need.
pub struct VectorPair {
    pub ty: DataType,
    pub nnz: usize,
    pub base: Base,
    pub indices: SparseIndices,
    /// The entries of x.
    pub x: Dense,
    pub x_array: Array,
    /// The elements of y at the indices of x.
    pub y: Dense,
    /// The whole of y. It holds poison wherever x has no entry, so that a stray read shows in the result.
    pub y_array: Array,
}

impl VectorPair {
    pub fn new(parameters: &SparseVectorParameters, inputs: &mut Inputs) -> CaseResult<Self> {
        let SparseVectorParameters { ty, len, nnz, base } = *parameters;
        inputs.reserve(ty, len, 0)?;
        let indices = SparseIndices::new(inputs, len, nnz, base)?;
        let nnz = indices.positions.len();
        let x = inputs.values(ty, nnz)?;
        let y = inputs.values(ty, nnz)?;
        let x_array = Array::from_values(ty, &x);
        let mut y_array = Array::poisoned(ty, len);
        for (&position, &value) in indices.positions.iter().zip(&y) {
            y_array.set(position, value);
        }
        Ok(Self {
            ty,
            nnz,
            base,
            indices,
            x: Dense::column(x),
            x_array,
            y: Dense::column(y),
            y_array,
        })
    }

    /// Returns the reference for `a * x + b * y` at the indices of x.
    pub fn combined(&self, a: Value, b: Value) -> Expected {
        Sums::of(self.x.clone()).update(a, b, self.y.clone()).within(self.ty)
    }

    /// Checks that `y` equals `expected` at the indices of x, and is unchanged elsewhere.
    pub fn compare_y(&self, checks: &mut Checks, y: &Output, expected: &Expected) -> CaseResult {
        checks.compare_at(y, &self.y_array, &self.indices.positions, expected)
    }
}
