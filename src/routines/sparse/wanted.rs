//! The result in compressed rows or columns that a typed routine must leave in `C`.

use super::typed_prelude::*;
use crate::data::formats::Blocks;
use crate::device::call::Arg;

pub struct Wanted {
    offsets: Vec<usize>,
    columns: Vec<usize>,
    values: Expected,
    base: Base,
    /// A library may return at once from a matrix with no rows or no columns, and write no offsets.
    has_elements: bool,
    /// Whether the values are written too.
    pub action: Action,
    /// rocSPARSE refuses null arrays in some functions before it learns that there are no entries.
    needs_addresses: bool,
}

pub struct Returned {
    offsets: Output,
    columns: Output,
    values: Option<Output>,
}

impl Wanted {
    pub fn blocks(blocks: Blocks, base: Base) -> Self {
        let Blocks { block_rows, block_cols, offsets, columns, values } = blocks;
        let values = Expected::exactly(Dense::column(values));
        Self {
            offsets,
            columns,
            values,
            base,
            has_elements: block_rows > 0 && block_cols > 0,
            action: Action::Numeric,
            needs_addresses: false,
        }
    }

    pub fn csr(matrix: Sparse, base: Base) -> Self {
        let Sparse { rows, cols, offsets, columns, values } = matrix;
        Self::blocks(Blocks { block_rows: rows, block_cols: cols, offsets, columns, values }, base)
    }

    /// For values that are computed, not moved.
    pub fn within(self, values: Expected) -> Self {
        Self { values, ..self }
    }

    /// For a function that takes no null array, not even an empty one.
    pub fn never_null(self) -> Self {
        Self { needs_addresses: true, ..self }
    }

    pub fn nnz(&self) -> usize {
        self.columns.len()
    }

    /// Binds the descriptor and poisoned offsets. The entries are null, as their number is not known yet.
    pub fn bind_offsets(&self, session: &mut Session) -> Step {
        describe(session, C, self.base)?;
        session.set(C.columns, Arg::NULL).set(C.values, Arg::NULL).output(C.offsets, DataType::I32, self.offsets.len())
    }

    pub fn bind_entries(&self, session: &mut Session) -> Step {
        if self.needs_addresses && self.nnz() == 0 {
            return [C.values, C.columns].into_iter().try_for_each(|param| session.scratch(param, 0));
        }
        let role = if self.action == Action::Numeric { Role::Output } else { Role::Input };
        session.poisoned(C.values, session.variant.ty, self.values.values.values.len(), role)?;
        session.output(C.columns, DataType::I32, self.nnz())
    }

    /// Calls the function that counts the entries, and checks its count.
    pub fn count(&self, session: &mut Session, function: &'static Function) -> Step {
        session.result(NNZ_TOTAL, DataType::I32, 1)?;
        session.call(function)?;
        session.expect_integer(NNZ_TOTAL, self.nnz() as i64)
    }

    /// Makes room for the entries if there is none yet, and calls the function that writes them.
    pub fn fill(&self, session: &mut Session, function: &'static Function) -> Step<Option<Returned>> {
        if session.get(C.columns) == Arg::NULL {
            self.bind_entries(session)?;
        }
        session.compute(function)?;
        if !self.has_elements {
            return Ok(None);
        }
        let values = (self.action == Action::Numeric).then(|| session.read(C.values)).transpose()?;
        Ok(Some(Returned { offsets: session.read(C.offsets)?, columns: session.read(C.columns)?, values }))
    }

    pub fn compare(&self, trial: &mut Trial, returned: &Option<Returned>) -> Step {
        let Some(Returned { offsets, columns, values }) = returned else { return trial.nothing_to_compare() };
        trial.compare_indices(offsets, &self.offsets, self.base.offset())?;
        trial.compare_indices(columns, &self.columns, self.base.offset())?;
        values.iter().try_for_each(|values| trial.compare(values, &self.values))
    }

    /// The whole of a routine whose `preparation` makes every call before `function`.
    pub fn check(
        &self,
        trial: &mut Trial,
        function: &'static Function,
        preparation: &(dyn Fn(&mut Session) -> Step + Sync),
    ) -> Step {
        let outputs = trial.on_device(|session| {
            self.bind_offsets(session)?;
            preparation(session)?;
            self.fill(session, function)
        })?;
        outputs.iter().try_for_each(|returned| self.compare(trial, returned))
    }
}
