//! The expected sparse result `C` of a routine of the typed API.
//!
//! Most such routines have two steps: one call counts the entries and writes the row offsets, and a second fills in the
//! entries. The reference is computed before either, because it gives the sizes of the output buffers.

use super::csr_matrix::DeviceCsr;
use crate::api::call::{Call, Pointer};
use crate::api::sparse::{C, NNZ_TOTAL};
use crate::data::array::Array;
use crate::data::dense::Dense;
use crate::data::formats::Blocks;
use crate::data::options::{Action, Base, Direction};
use crate::data::scalar::DataType;
use crate::data::sparse::Sparse;
use crate::device::buffers::Role;
use crate::harness::{CaseResult, Checks, Output, OutputDetails, Runner, Session};
use crate::reference::combine::Combination;
use crate::reference::compare::Expected;
use crate::reference::deviation::Deviations;

/// The reference's result, as compressed rows of elements or blocks. A CSC result is stored as the CSR of its
/// transpose.
pub struct ExpectedCsr {
    base: Base,
    offsets: Array,
    columns: Array,
    values: ExpectedValues,
    /// False if the matrix has no rows or no columns. A library may then return early and write no offsets.
    has_elements: bool,
    /// The part that the library writes: the pattern alone, or the values too.
    action: Action,
}

enum ExpectedValues {
    /// Values that are only copied, and so are compared exactly. They are stored in the library's type.
    Moved(Array),
    /// Values that are computed, and so have a tolerance.
    Computed(DataType, Expected),
}

/// A model of a known bug that misplaces entries. For each entry that a library with the given deviations writes, it
/// returns the correct index and the index that the library uses.
pub type EntryMoves<'a> = &'a dyn Fn(Deviations) -> Option<Vec<(usize, usize)>>;

/// The arrays that the library wrote.
pub struct CsrOutputs {
    row_ptr: Output,
    col_ind: Output,
    values: Option<Output>,
}

impl ExpectedCsr {
    pub fn new(ty: DataType, matrix: Sparse, base: Base) -> Self {
        Self::of_blocks(ty, matrix.into(), base)
    }

    pub fn of_blocks(ty: DataType, blocks: Blocks, base: Base) -> Self {
        let values = Array::from_values(ty, &blocks.values);
        Self::of_pattern(&blocks, ExpectedValues::Moved(values), base)
    }

    /// Expects the CSR matrix that has every element of the blocks of `pattern` as an entry. The blocks hold `values`.
    pub fn of_elements(
        pattern: &Blocks,
        values: &Array,
        shape: (usize, usize),
        direction: Direction,
        base: Base,
    ) -> Self {
        let [offsets, columns, values] = pattern.expand_array(values, shape, direction, base.offset());
        let has_elements = pattern.block_rows > 0 && pattern.block_cols > 0;
        Self {
            base,
            offsets,
            columns,
            values: ExpectedValues::Moved(values),
            has_elements,
            action: Action::Numeric,
        }
    }

    /// Expects a sum or a product of sparse matrices, within its tolerance.
    pub fn combination_variant(ty: DataType, Combination { pattern, sums }: Combination, base: Base) -> Self {
        Self {
            values: ExpectedValues::Computed(ty, sums.within(ty)),
            ..Self::new(ty, pattern, base)
        }
    }

    fn of_pattern(pattern: &Blocks, values: ExpectedValues, base: Base) -> Self {
        let [offsets, columns] = [&pattern.offsets, &pattern.columns]
            .map(|indices| Array::from_indices(DataType::I32, indices, base.offset()));
        let has_elements = pattern.block_rows > 0 && pattern.block_cols > 0;
        Self {
            base,
            offsets,
            columns,
            values,
            has_elements,
            action: Action::Numeric,
        }
    }

    pub fn with_action(self, action: Action) -> Self {
        Self { action, ..self }
    }

    pub fn nnz(&self) -> usize {
        self.columns.len()
    }

    /// Creates a descriptor and poisoned arrays for the library to fill.
    pub fn allocate(&self, session: &mut Session) -> CaseResult<DeviceCsr> {
        let c = self.allocate_row_ptr(session)?;
        self.allocate_entries(session, c)
    }

    /// Allocates what the counting call needs. The other arrays stay null, as in an application that does not yet know
    /// their size.
    pub fn allocate_row_ptr(&self, session: &mut Session) -> CaseResult<DeviceCsr> {
        let c = DeviceCsr::without_arrays(session, self.base)?;
        Ok(DeviceCsr {
            row_ptr: session.output(C.offsets.name, DataType::I32, self.offsets.len())?,
            ..c
        })
    }

    /// Adds the column and value arrays to the result of [`Self::allocate_row_ptr`].
    pub fn allocate_entries(&self, session: &mut Session, c: DeviceCsr) -> CaseResult<DeviceCsr> {
        let role = match self.action {
            Action::Numeric => Role::Output,
            Action::Symbolic => Role::Input,
        };
        let (ty, len) = match &self.values {
            ExpectedValues::Moved(array) => (array.ty, array.len()),
            ExpectedValues::Computed(ty, expected) => (*ty, expected.values.values.len()),
        };
        let values = session.poisoned(C.values.name, ty, len, role)?;
        let col_ind = session.output(C.columns.name, DataType::I32, self.nnz())?;
        Ok(DeviceCsr {
            nnz: self.nnz(),
            col_ind,
            values,
            ..c
        })
    }

    /// Makes the call that counts the entries, and checks the count. `count` builds the call from the pointer to its
    /// result.
    pub fn expect_nnz<Count: Into<Call>>(
        &self,
        session: &mut Session,
        count: impl FnOnce(Pointer) -> Count,
    ) -> CaseResult {
        let nnz_total = count_entries(session, count)?;
        session.expect_integer(nnz_total, self.nnz() as i64)
    }

    /// Reads the result back, or returns `None` if it has no rows or no columns.
    pub fn read(&self, session: &mut Session, c: DeviceCsr) -> CaseResult<Option<CsrOutputs>> {
        if !self.has_elements {
            return Ok(None);
        }
        let values = match self.action {
            Action::Numeric => Some(session.read(c.values)?),
            Action::Symbolic => None,
        };
        Ok(Some(CsrOutputs {
            row_ptr: session.read(c.row_ptr)?,
            col_ind: session.read(c.col_ind)?,
            values,
        }))
    }

    pub fn compare(&self, checks: &mut Checks, outputs: &Option<CsrOutputs>) -> CaseResult {
        self.compare_with(checks, outputs, &|_| None)
    }

    /// Compares like [`Self::compare`], for a routine in which a known bug may misplace entries.
    pub fn compare_with(&self, checks: &mut Checks, outputs: &Option<CsrOutputs>, moves: EntryMoves) -> CaseResult {
        let Some(CsrOutputs {
            row_ptr,
            col_ind,
            values,
        }) = outputs
        else {
            return checks.nothing_to_compare();
        };
        checks.compare_array(row_ptr, &self.offsets)?;
        compare_entries(checks, col_ind, &self.columns, moves)?;
        let Some(values) = values else {
            return Ok(());
        };
        match &self.values {
            ExpectedValues::Moved(array) => compare_entries(checks, values, array, moves),
            ExpectedValues::Computed(_, expected) => checks.compare(values, expected),
        }
    }

    /// Runs `calls` in each session, and compares the matrix that they return with this one.
    pub fn check(
        &self,
        runner: &mut Runner,
        checks: &mut Checks,
        calls: impl Fn(&mut Session) -> CaseResult<DeviceCsr> + Sync,
    ) -> CaseResult {
        let runs = runner.run(|session| {
            let c = calls(session)?;
            self.read(session, c)
        })?;
        for outputs in &runs {
            self.compare(checks, outputs)?;
        }
        Ok(())
    }
}

/// Compares an array that has one element for each entry.
fn compare_entries(checks: &mut Checks, output: &Output, expected: &Array, moves: EntryMoves) -> CaseResult {
    let variants = |deviations: Deviations| {
        let mut moved = Array::poisoned(expected.ty, expected.len());
        for (from, to) in moves(deviations)? {
            moved.set(to, expected.get(from));
        }
        Some(Expected::exactly(Dense::column(moved.values())))
    };
    let details = OutputDetails {
        variants: Some(&variants),
        ..OutputDetails::default()
    };
    checks.compare_array_with(output, expected, details)
}

/// Makes the call that counts a result's entries, and returns the pointer to the count. `count` builds the call from
/// that pointer.
pub fn count_entries<Count: Into<Call>>(
    session: &mut Session,
    count: impl FnOnce(Pointer) -> Count,
) -> CaseResult<Pointer> {
    let nnz_total = session.result(NNZ_TOTAL.name, DataType::I32, 1)?;
    session.call(count(nnz_total))?;
    Ok(nnz_total)
}
