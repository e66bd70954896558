//! The sparse result `C` of a typed routine, by the reference. It is known before the calls, as it sizes their outputs.

use super::csr::DeviceCsr;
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

/// Compressed rows of elements or of blocks. CSC is the CSR of the transpose.
pub struct ExpectedCsr {
    base: Base,
    offsets: Array,
    columns: Array,
    values: Values,
    /// A library may return at once from a matrix with no rows or no columns, and write no offsets.
    has_elements: bool,
    /// Whether the values are written too.
    action: Action,
}

enum Values {
    /// In the library's own type.
    Moved(Array),
    Computed(DataType, Expected),
}

/// Gives, for each entry that a library with these deviations writes, its right index and the index where it is put.
pub type EntryMoves<'a> = &'a dyn Fn(Deviations) -> Option<Vec<(usize, usize)>>;

/// What the library wrote.
pub struct CsrOutputs {
    row_ptr: Output,
    col_ind: Output,
    values: Option<Output>,
}

impl ExpectedCsr {
    pub fn new(ty: DataType, matrix: Sparse, base: Base) -> Self {
        let Sparse {
            rows,
            cols,
            offsets,
            columns,
            values,
        } = matrix;
        Self::of_blocks(
            ty,
            Blocks {
                block_rows: rows,
                block_cols: cols,
                offsets,
                columns,
                values,
            },
            base,
        )
    }

    pub fn of_blocks(ty: DataType, blocks: Blocks, base: Base) -> Self {
        let values = Array::from_values(ty, &blocks.values);
        Self::of_pattern(&blocks, Values::Moved(values), base)
    }

    /// Every element of the blocks of `pattern`, whose `values` are given apart from it.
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
            values: Values::Moved(values),
            has_elements,
            action: Action::Numeric,
        }
    }

    /// For values that are computed, not moved, and so have a tolerance.
    pub fn combination_variant(ty: DataType, Combination { pattern, sums }: Combination, base: Base) -> Self {
        Self {
            values: Values::Computed(ty, sums.within(ty)),
            ..Self::new(ty, pattern, base)
        }
    }

    fn of_pattern(pattern: &Blocks, values: Values, base: Base) -> Self {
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

    /// A descriptor and poisoned arrays, for the library to fill.
    pub fn allocate(&self, session: &mut Session) -> CaseResult<DeviceCsr> {
        let c = self.allocate_row_ptr(session)?;
        self.allocate_entries(session, c)
    }

    /// The first half of `allocate`. The entries are null, as an application has yet to learn their number.
    pub fn allocate_row_ptr(&self, session: &mut Session) -> CaseResult<DeviceCsr> {
        let c = DeviceCsr::without_arrays(session, self.base)?;
        Ok(DeviceCsr {
            row_ptr: session.output(C.offsets.name, DataType::I32, self.offsets.len())?,
            ..c
        })
    }

    pub fn allocate_entries(&self, session: &mut Session, c: DeviceCsr) -> CaseResult<DeviceCsr> {
        let role = match self.action {
            Action::Numeric => Role::Output,
            Action::Symbolic => Role::Input,
        };
        let (ty, len) = match &self.values {
            Values::Moved(array) => (array.ty, array.len()),
            Values::Computed(ty, expected) => (*ty, expected.values.values.len()),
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

    /// Makes the call that counts the entries, and checks its count. `count` is given the place for it.
    pub fn expect_nnz<Count: Into<Call>>(
        &self,
        session: &mut Session,
        count: impl FnOnce(Pointer) -> Count,
    ) -> CaseResult {
        let nnz_total = count_entries(session, count)?;
        session.expect_integer(nnz_total, self.nnz() as i64)
    }

    pub fn read(&self, session: &mut Session, c: DeviceCsr) -> CaseResult<Option<CsrOutputs>> {
        if !self.has_elements {
            return Ok(None);
        }
        let values = (self.action == Action::Numeric)
            .then(|| session.read(c.values))
            .transpose()?;
        Ok(Some(CsrOutputs {
            row_ptr: session.read(c.row_ptr)?,
            col_ind: session.read(c.col_ind)?,
            values,
        }))
    }

    pub fn compare(&self, checks: &mut Checks, outputs: &Option<CsrOutputs>) -> CaseResult {
        self.compare_with(checks, outputs, &|_| None)
    }

    /// As `compare`, for a routine in which a known bug may move entries.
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
        values.iter().try_for_each(|values| match &self.values {
            Values::Moved(array) => compare_entries(checks, values, array, moves),
            Values::Computed(_, expected) => checks.compare(values, expected),
        })
    }

    /// Runs `calls`, which give the arrays that they filled, and compares those.
    pub fn check(
        &self,
        device: &mut Runner,
        checks: &mut Checks,
        calls: impl Fn(&mut Session) -> CaseResult<DeviceCsr> + Sync,
    ) -> CaseResult {
        let outputs = device.run(|session| {
            let c = calls(session)?;
            self.read(session, c)
        })?;
        outputs.iter().try_for_each(|outputs| self.compare(checks, outputs))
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
    checks.compare_array_with(
        output,
        expected,
        OutputDetails {
            variants: Some(&variants),
            ..OutputDetails::default()
        },
    )
}

/// Makes the call that counts a result's entries. `count` is given the place for their number, which is returned.
pub fn count_entries<Count: Into<Call>>(
    session: &mut Session,
    count: impl FnOnce(Pointer) -> Count,
) -> CaseResult<Pointer> {
    let nnz_total = session.result(NNZ_TOTAL.name, DataType::I32, 1)?;
    session.call(count(nnz_total))?;
    Ok(nnz_total)
}
