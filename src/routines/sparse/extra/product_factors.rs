//! The two sparse matrices that csrgemm and csrgemm2 multiply.

use crate::data::options::{Base, Operation};
use crate::data::sparse::Sparse;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Inputs, MatrixSource};
use crate::reference::combine::{Combination, product_terms};
use crate::routines::sparse::common::csr_matrix::{CsrArrays, CsrParameters};
use crate::suite::field::Field::{self, BaseB};

/// The parameters of the factors A and B.
pub struct ProductParameters {
    pub a: CsrParameters,
    b: MatrixSource,
    base_b: Base,
    pub trans_a: Operation,
    pub trans_b: Operation,
}

impl ProductParameters {
    pub fn declare(fields: &mut Fields, trans_a: Operation, trans_b: Operation) -> Self {
        let a = CsrParameters::declare(fields, Field::M, Field::K);
        Self {
            a,
            b: MatrixSource::declare(fields, Field::K, Field::N),
            base_b: fields.choice(BaseB),
            trans_a,
            trans_b,
        }
    }
}

/// The factors, with their operations applied for the reference, and as stored for the library.
pub struct ProductFactors {
    pub op_a: Sparse,
    pub op_b: Sparse,
    pub csr_a: CsrArrays,
    pub csr_b: CsrArrays,
}

impl ProductFactors {
    /// Generates both factors. If the case names a file, `op(B)` is the transpose of `op(A)`.
    pub fn new(parameters: &ProductParameters, inputs: &mut Inputs) -> CaseResult<Self> {
        let ty = parameters.a.ty;
        let op_a = parameters.a.matrix(inputs)?;
        let op_b = match parameters.b.generated_shape() {
            Some(_) => parameters.b.matrix(inputs, ty)?,
            None => op_a.apply(Operation::Transpose),
        };
        let entries = product_terms(&op_a, &op_b).min(op_a.rows.saturating_mul(op_b.cols));
        inputs.reserve(ty, entries, entries.saturating_mul(2))?;
        let csr_a = parameters.a.encode(inputs, &op_a.apply(parameters.trans_a));
        let csr_b = CsrArrays::new(inputs, ty, &op_b.apply(parameters.trans_b), parameters.base_b);
        Ok(Self {
            op_a,
            op_b,
            csr_a,
            csr_b,
        })
    }

    /// Computes the reference for `op(A) * op(B)`.
    pub fn product(&self) -> Combination {
        Combination::product(&self.op_a, &self.op_b)
    }
}
