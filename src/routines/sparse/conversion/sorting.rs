//! The code that the sorts share. Each is given shuffled entries, and must return them in order, with the permutation
//! that it applied.

use super::compressed_by;
use crate::api::call::Pointer;
use crate::data::array::Array;
use crate::data::options::Direction;
use crate::data::scalar::DataType;
use crate::data::sparse::Sparse;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Output, Session};
use crate::routines::sparse::common::csr_matrix::CsrParameters;
use crate::suite::field::Field::{self, Permute};

/// The parameters of csrsort, cscsort and coosort.
pub struct SortParameters {
    pub a: CsrParameters,
    /// The primary sort key: the row or the column.
    pub direction: Direction,
    has_permutation: bool,
}

impl SortParameters {
    pub fn declare(fields: &mut Fields, direction: Direction) -> Self {
        let a = CsrParameters::declare(fields, Field::M, Field::N);
        Self {
            a,
            direction,
            has_permutation: fields.flag(Permute) || fields.context.is_bad_arg,
        }
    }

    /// Returns the identity permutation to pass to the library, or `None` if the case passes null.
    pub fn identity(&self, nnz: usize) -> Option<Array> {
        if !self.has_permutation {
            return None;
        }
        let identity: Vec<usize> = (0..nnz).collect();
        Some(Array::from_indices(DataType::I32, &identity, 0))
    }
}

/// A sorted matrix, and the permutation that shuffles its entries.
pub struct ShuffledMatrix {
    /// The sorted matrix. It is transposed for a sort by column, so that its rows are always the lines being sorted.
    pub lines: Sparse,
    pub m: usize,
    pub n: usize,
    pub base: usize,
    /// The index to which each sorted entry is moved. This is also the permutation that the library must return.
    pub permutation: Vec<usize>,
}

impl ShuffledMatrix {
    /// Generates the matrix, and a permutation that keeps each entry in its row or column.
    pub fn new(a: &CsrParameters, inputs: &mut Inputs, direction: Direction) -> CaseResult<Self> {
        let matrix = a.matrix(inputs)?;
        inputs.register_matrix("matrix", &matrix);
        let lines = compressed_by(&matrix, direction);
        let mut permutation: Vec<usize> = (0..matrix.nnz()).collect();
        for line in 0..lines.rows {
            inputs.random.shuffle(&mut permutation[lines.span(line)]);
        }
        Ok(Self {
            lines,
            m: matrix.rows,
            n: matrix.cols,
            base: a.base.offset(),
            permutation,
        })
    }

    /// Applies the permutation to an array that has one element for each entry.
    pub fn shuffle<T: Copy>(&self, sorted: &[T]) -> Vec<T> {
        let mut shuffled = sorted.to_vec();
        for (&index, &item) in self.permutation.iter().zip(sorted) {
            shuffled[index] = item;
        }
        shuffled
    }

    pub fn shuffled_indices(&self, sorted: &[usize]) -> Array {
        Array::from_indices(DataType::I32, &self.shuffle(sorted), self.base)
    }

    pub fn offsets(&self) -> Array {
        Array::from_indices(DataType::I32, &self.lines.offsets, self.base)
    }

    pub fn compare_permutation(&self, checks: &mut Checks, permutation: &Option<Output>) -> CaseResult {
        if let Some(permutation) = permutation {
            checks.compare_indices(permutation, &self.permutation, 0)?;
        }
        Ok(())
    }
}

/// Uploads the permutation array, if the case has one.
pub fn upload_permutation(session: &mut Session, identity: &Option<Array>) -> CaseResult<Option<Pointer>> {
    match identity {
        Some(identity) => Ok(Some(session.in_out("P", identity)?)),
        None => Ok(None),
    }
}

/// Reads the permutation array back, if the case has one.
pub fn read_permutation(session: &mut Session, permutation: Option<Pointer>) -> CaseResult<Option<Output>> {
    match permutation {
        Some(permutation) => Ok(Some(session.read(permutation)?)),
        None => Ok(None),
    }
}
