//! A sparse result, whose size the library works out before it is given arrays for it.

use super::descriptors::{Access, matrix_getter};
use super::sparse_matrix::{SparseMatrix, SparsePointers};
use super::storage::Sizes;
use crate::api::call::{Object, Pointer, Reports};
use crate::api::sparse::descriptors::{Format, hipsparseSpMatGetSize};
use crate::data::array::Array;
use crate::harness::{CaseResult, Checks, Output, Session};
use crate::reference::compare::Expected;

/// When the descriptor of a compressed result is given the array for its offsets.
#[derive(Clone, Copy, PartialEq)]
pub enum Offsets {
    FromTheStart,
    /// Until then, they are null.
    WithTheEntries,
}

/// A result that must come out as `expected`, and has no entries yet.
pub struct EmptyResult<'a> {
    pub descr: Object,
    expected: &'a SparseMatrix,
    /// Those that it has had from the start.
    offsets: Option<Pointer>,
}

impl<'a> EmptyResult<'a> {
    pub fn describe(session: &mut Session, expected: &'a SparseMatrix, when: Offsets) -> CaseResult<Self> {
        let has_offsets = matches!(expected.storage.format, Format::Csr | Format::Csc) && when == Offsets::FromTheStart;
        let row_data = &expected.row_data;
        let offsets = has_offsets
            .then(|| session.output("rowData", row_data.ty, row_data.len()))
            .transpose()?;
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
            descr: session.create(expected.creation(sizes, arrays, Access::Mutable))?,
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
        // Only its own getter tells the width of blocked ELL.
        if expected.storage.format == Format::BlockedEll {
            session.call(matrix_getter(
                expected,
                descr,
                SparsePointers::all(Pointer::NULL),
                Access::Mutable,
            )?)?;
        } else {
            session.call(hipsparseSpMatGetSize {
                spMatDescr: descr,
                rows: Reports(rows),
                cols: Reports(cols),
                nnz: Reports(nnz),
            })?;
        }
        // rocSPARSE's setter for COO refuses a null pointer even for an empty array.
        let mut output = |name, array: &Array| match array.len() {
            0 => session.scratch(name, 0),
            len => session.output(name, array.ty, len),
        };
        let arrays = SparsePointers {
            row_data: offsets.map_or_else(|| output("rowData", &expected.row_data), Ok)?,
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
    /// `None` for a result without rows or columns, of which a library need not write even the offsets.
    pub fn read(session: &mut Session, expected: &SparseMatrix, arrays: SparsePointers) -> CaseResult<Option<Self>> {
        if expected.members[0].rows == 0 || expected.members[0].cols == 0 {
            return Ok(None);
        }
        Ok(Some(Self {
            row_data: session.read(arrays.row_data)?,
            col_data: session.read(arrays.col_data)?,
            values: session.read(arrays.values)?,
        }))
    }

    /// Orders the entries of each row, or in CSC of each column, of a result that need not be ordered.
    pub fn sort_lines(&mut self, expected: &SparseMatrix) {
        let matrix = &expected.members[0];
        let mut lines = if expected.storage.format == Format::Csc {
            matrix.columns.clone()
        } else {
            matrix.row_indices()
        };
        lines.sort_unstable();
        let mut order: Vec<usize> = (0..lines.len()).collect();
        order.sort_by_key(|&entry| (lines[entry], self.col_data.array.get(entry).re as i64));
        for Output { array, .. } in [&mut self.col_data, &mut self.values] {
            array.bytes = Vec::from_iter(order.iter().flat_map(|&entry| array.element(entry)).copied()).into();
        }
    }
}

/// Each result must have the indices of `pattern`, and `values`.
pub fn compare_sparse(
    checks: &mut Checks,
    results: &[Option<SparseOutput>],
    pattern: &SparseMatrix,
    values: &Expected,
) -> CaseResult {
    checks.count_checked(0);
    results.iter().flatten().try_for_each(|result| {
        checks.compare_exactly(&result.row_data, &pattern.row_data.values())?;
        checks.compare_exactly(&result.col_data, &pattern.col_data.values())?;
        checks.compare(&result.values, values)
    })
}
