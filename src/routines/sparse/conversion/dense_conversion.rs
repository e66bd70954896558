//! The code that the conversions between a dense matrix and CSR or CSC share.

use crate::data::options::Direction;
use crate::data::scalar::{DataType, ZERO};
use crate::data::sparse::Sparse;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Inputs, MatrixSource};
use crate::routines::sparse::common::csr_matrix::CsrParameters;
use crate::routines::sparse::common::dense_operand::DenseLayout;
use crate::routines::sparse::typed;
use crate::suite::field::Field::{self, BaseA, Lda};
use crate::suite::name::Name;

/// The parameters of a conversion to or from a dense matrix.
pub struct DenseConversion {
    pub sparse: CsrParameters,
    pub layout: DenseLayout,
    /// The lines that are compressed: rows in CSR, columns in CSC.
    pub direction: Direction,
}

impl DenseConversion {
    pub fn declare(fields: &mut Fields, direction: Direction) -> Self {
        let sparse = CsrParameters::declare(fields, Field::M, Field::N);
        Self {
            sparse,
            layout: DenseLayout::column_major(fields, Lda),
            direction,
        }
    }
}

pub fn dense_name(name: &mut Name) {
    typed(name, &[Field::M, Field::N, Lda, BaseA]);
}

/// Returns the case's matrix without explicit zeros. A file may store some, but a dense matrix cannot represent them.
pub fn nonzeros(source: &MatrixSource, inputs: &mut Inputs, ty: DataType) -> CaseResult<Sparse> {
    Ok(source.matrix(inputs, ty)?.filter(|(_, _, value)| value != ZERO))
}
