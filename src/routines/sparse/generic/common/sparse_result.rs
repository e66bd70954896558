//! A sparse result of the generic API.
//!
//! The library is first given an empty descriptor and works out the number of entries. Only then are the arrays
//! allocated.

use super::access::Access;
use super::sparse_descriptor::matrix_getter;
use super::sparse_layout::Sizes;
use super::sparse_matrix::{SparseMatrix, SparsePointers};
use crate::api::call::{Object, Pointer, Reports};
use crate::api::sparse::descriptors::{Format, hipsparseSpMatGetSize};
use crate::data::array::Array;
use crate::harness::{CaseResult, Checks, Output, Session};
use crate::reference::compare::Expected;

/// The moment at which the descriptor of a CSR or CSC result is given its offsets array.
#[derive(Clone, Copy, PartialEq)]
pub enum OffsetsTiming {
    AtCreation,
    /// The offsets are null until the other arrays are allocated.
    WithEntries,
}

/// The descriptor of a result that has no entries yet, and the matrix that it must become.
pub struct EmptyResult<'a> {
    pub descr: Object,
    expected: &'a SparseMatrix,
    /// The offsets array, if the descriptor was created with one.
    offsets: Option<Pointer>,
}

impl<'a> EmptyResult<'a> {
    pub fn describe(session: &mut Session, expected: &'a SparseMatrix, when: OffsetsTiming) -> CaseResult<Self> {
        let has_offsets =
            matches!(expected.layout.format, Format::Csr | Format::Csc) && when == OffsetsTiming::AtCreation;
        let row_data = &expected.row_data;
        let offsets = if has_offsets {
            Some(session.output("rowData", row_data.ty, row_data.len())?)
        } else {
            None
        };
        let sizes = Sizes {
            nnz: 0,
            ell_cols: 0,
            ..expected.sizes
        };
        let arrays = SparsePointers {
            row_data: offsets.unwrap_or(Pointer::NULL),
            ..SparsePointers::all(Pointer::NULL)
        };
        Ok(Self {
            descr: session.create(expected.create_call(sizes, arrays, Access::Mutable))?,
            expected,
            offsets,
        })
    }

    /// Checks the size that the library has found, and gives the descriptor poisoned arrays of that size.
    pub fn allocate(&self, session: &mut Session) -> CaseResult<SparsePointers> {
        let &Self {
            descr,
            expected,
            offsets,
        } = self;
        let Sizes { rows, cols, nnz, .. } = expected.sizes;
        // Only the format's own getter reports the width of blocked ELL.
        if expected.layout.format == Format::BlockedEll {
            let no_arrays = SparsePointers::all(Pointer::NULL);
            session.call(matrix_getter(expected, descr, no_arrays, Access::Mutable)?)?;
        } else {
            session.call(hipsparseSpMatGetSize {
                spMatDescr: descr,
                rows: Reports(rows),
                cols: Reports(cols),
                nnz: Reports(nnz),
            })?;
        }
        // rocSPARSE's setter for COO rejects a null pointer, even for an empty array.
        let mut output = |name, array: &Array| match array.len() {
            0 => session.scratch(name, 0),
            len => session.output(name, array.ty, len),
        };
        let arrays = SparsePointers {
            row_data: match offsets {
                Some(offsets) => offsets,
                None => output("rowData", &expected.row_data)?,
            },
            col_data: output("colData", &expected.col_data)?,
            values: output("values", &expected.values)?,
        };
        if let Some(setter) = expected.pointer_setter(descr, arrays) {
            session.call(setter)?;
        }
        Ok(arrays)
    }
}

/// The arrays of a result, as the library left them.
pub struct SparseOutput {
    row_data: Output,
    col_data: Output,
    values: Output,
}

impl SparseOutput {
    /// Reads the arrays back. Returns `None` if the result has no rows or no columns, as a library may then write
    /// nothing.
    pub fn read(session: &mut Session, expected: &SparseMatrix, arrays: SparsePointers) -> CaseResult<Option<Self>> {
        if expected.matrices[0].rows == 0 || expected.matrices[0].cols == 0 {
            return Ok(None);
        }
        Ok(Some(Self {
            row_data: session.read(arrays.row_data)?,
            col_data: session.read(arrays.col_data)?,
            values: session.read(arrays.values)?,
        }))
    }

    /// Sorts the entries of each row, or in CSC of each column, for a library that may return them in any order.
    pub fn sort_lines(&mut self, expected: &SparseMatrix) {
        let matrix = &expected.matrices[0];
        let mut lines = if expected.layout.format == Format::Csc {
            matrix.columns.clone()
        } else {
            matrix.row_indices()
        };
        lines.sort_unstable();
        let mut order: Vec<usize> = (0..lines.len()).collect();
        order.sort_by_key(|&entry| (lines[entry], self.col_data.array.get(entry).re as i64));
        for Output { array, .. } in [&mut self.col_data, &mut self.values] {
            let sorted: Vec<u8> = order.iter().flat_map(|&entry| array.element(entry)).copied().collect();
            array.bytes = sorted.into();
        }
    }
}

/// Checks that each result has exactly the indices of `pattern`, and `values` within their bounds.
pub fn compare_sparse(
    checks: &mut Checks,
    results: &[Option<SparseOutput>],
    pattern: &SparseMatrix,
    values: &Expected,
) -> CaseResult {
    // A result with no rows or no columns has nothing to compare, and still counts as checked.
    checks.count_checked(0);
    for result in results.iter().flatten() {
        checks.compare_exactly(&result.row_data, &pattern.row_data.values())?;
        checks.compare_exactly(&result.col_data, &pattern.col_data.values())?;
        checks.compare(&result.values, values)?;
    }
    Ok(())
}
