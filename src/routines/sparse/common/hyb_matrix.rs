//! A matrix in HYB format, which has an ELL part and a COO part. The format is opaque, so only csr2hyb can make one.

use super::csr_matrix::{CsrArrays, CsrParameters};
use crate::api::call::{Created, Object};
use crate::api::sparse::A;
use crate::api::sparse::formats::{hipsparseCreateHybMat, hipsparseXcsr2hyb};
use crate::api::status::Status;
use crate::data::options::Partition;
use crate::data::sparse::Sparse;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Inputs, Session};
use crate::suite::field::Field;

/// The parameters of a matrix in HYB.
pub struct HybParameters {
    pub csr: CsrParameters,
    partition: Partition,
    pub ell_width: i64,
}

impl HybParameters {
    pub fn declare(fields: &mut Fields) -> Self {
        let csr = CsrParameters::declare(fields, Field::M, Field::N);
        Self {
            csr,
            partition: fields.choice(Field::Part),
            ell_width: fields.integer(Field::EllWidth),
        }
    }
}

/// The arguments from which csr2hyb makes a HYB matrix.
pub struct HybMatrix {
    arrays: CsrArrays,
    m: usize,
    n: usize,
    partition: Partition,
    width: i64,
    /// True if the library must reject the ELL width, because it is negative or over twice the mean row length.
    pub has_invalid_width: bool,
}

/// A converted matrix and its descriptor.
pub struct DeviceHyb {
    pub descr: Object,
    pub hyb: Object,
}

impl HybMatrix {
    /// Encodes `matrix`. `width` is the width of the ELL part, and matters only with `Partition::User`.
    pub fn new(parameters: &HybParameters, inputs: &mut Inputs, matrix: &Sparse, width: i64) -> Self {
        let partition = parameters.partition;
        let arrays = parameters.csr.encode(inputs, matrix);
        let ell_width = match partition {
            Partition::Auto => 0,
            Partition::User => width,
            Partition::Max => matrix.row_lengths().into_iter().max().unwrap_or(0) as i64,
        };
        let is_empty = matrix.rows == 0 || matrix.cols == 0;
        let has_invalid_width = !is_empty && !(0..=max_ell_width(matrix)).contains(&ell_width);
        Self {
            arrays,
            m: matrix.rows,
            n: matrix.cols,
            partition,
            width,
            has_invalid_width,
        }
    }

    /// Lets the library choose the ELL width if the case's width is invalid.
    pub fn with_valid_width(self, inputs: &Inputs) -> Self {
        if !self.has_invalid_width {
            return self;
        }
        inputs.note("the width of the ELL part is out of range, so the library chose one");
        Self {
            partition: Partition::Auto,
            has_invalid_width: false,
            ..self
        }
    }

    /// Calls csr2hyb, which must return an error status if and only if the width is invalid.
    pub fn convert(&self, session: &mut Session) -> CaseResult<DeviceHyb> {
        let hyb = session.create(hipsparseCreateHybMat { hybA: Created })?;
        let a = self.arrays.upload(session, A)?.with_non_null_arrays(session, A)?;
        let call = hipsparseXcsr2hyb {
            handle: session.handle,
            m: self.m,
            n: self.n,
            descrA: a.descr,
            csrSortedValA: a.values,
            csrSortedRowPtrA: a.row_ptr,
            csrSortedColIndA: a.col_ind,
            hybA: hyb,
            userEllWidth: self.width,
            partitionType: self.partition,
        };
        let status = if self.has_invalid_width {
            Status::InvalidValue
        } else {
            Status::Success
        };
        session.expect(call, status)?;
        Ok(DeviceHyb { descr: a.descr, hyb })
    }
}

/// Returns the largest ELL width that csr2hyb accepts for a matrix that has rows: about twice the mean row length.
fn max_ell_width(matrix: &Sparse) -> i64 {
    (2 * (matrix.nnz() as i64 - 1) / matrix.rows as i64 + 1).max(0)
}
