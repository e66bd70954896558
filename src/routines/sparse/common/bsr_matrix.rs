//! The BSR matrix of bsrmv, bsrxmv and bsrmm.

use super::csr_matrix::{BlockFormat, CsrArrays, CsrParameters};
use crate::data::sparse::Sparse;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Inputs, PatternUnit};
use crate::suite::field::Field;

/// The parameters of a matrix in BSR.
pub struct BsrParameters {
    pub csr: CsrParameters,
    pub format: BlockFormat,
}

impl BsrParameters {
    /// Reads the parameters. `cols` is the field that holds the number of columns.
    pub fn declare(fields: &mut Fields, cols: Field) -> Self {
        Self {
            format: BlockFormat::declare(fields),
            csr: CsrParameters::declare(fields, Field::M, cols),
        }
    }
}

/// A generated BSR matrix, in the forms that the reference and the library need.
pub struct BsrMatrix {
    /// The matrix for the reference. Every element of every block is an entry.
    pub matrix: Sparse,
    pub arrays: CsrArrays,
    pub block_rows: usize,
    pub block_cols: usize,
}

impl BsrMatrix {
    pub fn new(parameters: &BsrParameters, inputs: &mut Inputs) -> CaseResult<Self> {
        let BsrParameters { csr, format } = parameters;
        let matrix = csr
            .source
            .block_matrix(inputs, csr.ty, format.shape(), PatternUnit::Elements)?;
        let arrays = format.encode(inputs, csr.ty, &matrix, csr.base)?;
        Ok(Self {
            block_rows: matrix.rows / format.dim,
            block_cols: matrix.cols / format.dim,
            matrix,
            arrays,
        })
    }
}
