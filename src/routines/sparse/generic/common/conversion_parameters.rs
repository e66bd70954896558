//! The code that SparseToDense and DenseToSparse share.

use super::formats::{FixedFormat, matrix_routine, takes_indices};
use super::generic_dense::{DenseShape, GenericDense};
use super::sparse_matrix::Encoding;
use super::value_types::takes_any_values;
use crate::api::call::Algorithm;
use crate::api::sparse::descriptors::Format;
use crate::data::sparse::Sparse;
use crate::harness::parameters::Fields;
use crate::harness::routine::Declare;
use crate::harness::{CaseResult, Content, Inputs, MatrixSource};
use crate::routines::Routine;
use crate::routines::sparse::common::dense_operand::DenseLayout;
use crate::suite::field::Field::{self, BaseA, OrderA};

/// Returns a registry entry that accepts the format's index types, and narrow value types too.
pub const fn conversion_routine<F: FixedFormat>(name: &'static str, declare: Declare) -> Routine {
    matrix_routine::<F>(name, declare).accepting(|case| takes_indices(case, F::FORMAT) && takes_any_values(case))
}

/// The parameters of a conversion between a sparse and a dense matrix.
pub struct ConversionParameters {
    pub source: MatrixSource,
    pub encoding: Encoding,
    pub layout: DenseLayout,
    pub algorithm: Algorithm,
}

impl ConversionParameters {
    /// Reads the parameters. `algorithm` is the field that holds the algorithm.
    pub fn declare(fields: &mut Fields, format: Format, algorithm: Field) -> Self {
        let ty = fields.ty();
        Self {
            source: MatrixSource::declare(fields, Field::M, Field::N),
            encoding: Encoding::declare(fields, format, ty, BaseA),
            layout: DenseLayout::declare(fields, OrderA, Field::Lda),
            algorithm: fields.algorithm(algorithm),
        }
    }

    /// Creates a dense operand that has the dimensions of `matrix`.
    pub fn dense_like(&self, inputs: &mut Inputs, matrix: &Sparse, content: Content) -> CaseResult<GenericDense> {
        let shape = DenseShape::matrices(self.layout, (matrix.rows, matrix.cols), 1);
        GenericDense::new(inputs, "y", self.encoding.value_type, shape, content)
    }
}
