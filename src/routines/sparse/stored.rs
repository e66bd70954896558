//! A sparse matrix as the arrays of the typed API, going in and coming out.

use super::prelude::*;
use crate::data::formats::Blocks;
use crate::device::api::sparse::descriptors::*;

/// Compressed rows with `int` indices, encoded before the device is taken.
pub struct Stored {
    pub base: Base,
    pub offsets: Array,
    pub columns: Array,
    pub values: Array,
}

impl Stored {
    fn of(ty: DataType, base: Base, offsets: &[usize], columns: &[usize], values: &[Value]) -> Self {
        let indices = |indices| Array::of_indices(DataType::I32, indices, base.offset());
        Self { base, offsets: indices(offsets), columns: indices(columns), values: Array::of_values(ty, values) }
    }

    pub fn csr(trial: &mut Trial, matrix: &Sparse, base: Base) -> Self {
        trial.keep("matrix", matrix);
        Self::of(trial.ty(), base, &matrix.offsets, &matrix.columns, &matrix.values)
    }

    /// Blocks of `shape`: their height and width.
    pub fn bsr(
        trial: &mut Trial,
        matrix: &Sparse,
        shape: (usize, usize),
        direction: Direction,
        base: Base,
    ) -> Step<Self> {
        let most_blocks = matrix.nnz().min(matrix.rows.div_ceil(shape.0) * matrix.cols.div_ceil(shape.1));
        let most_values = most_blocks.saturating_mul(shape.0 * shape.1);
        trial.reserve(trial.ty(), most_values, most_values / 4)?;
        trial.keep("matrix", matrix);
        let blocks = Blocks::of(matrix, shape, direction);
        Ok(Self::of(trial.ty(), base, &blocks.offsets, &blocks.columns, &blocks.values))
    }

    /// Binds the descriptor, the count and the indices.
    pub fn bind_pattern(&self, session: &mut Session, params: Compressed) -> Step {
        describe(session, params, self.base)?;
        session.set(params.nnz, self.columns.len());
        session.input(params.offsets, &self.offsets)?;
        session.input(params.columns, &self.columns)
    }

    pub fn bind(&self, session: &mut Session, params: Compressed) -> Step {
        self.bind_pattern(session, params)?;
        session.input(params.values, &self.values)
    }
}

/// Binds a new descriptor of a general matrix.
pub fn describe(session: &mut Session, params: Compressed, base: Base) -> Step {
    session.create(params.descr, &CREATE_MAT_DESCR, &DESTROY_MAT_DESCR)?;
    session.alias(DESCR, params.descr).set(BASE, base).call(&SET_MAT_INDEX_BASE)
}

pub fn describe_triangle(session: &mut Session, params: Compressed, fill: Fill, diagonal: Diagonal) -> Step {
    session.alias(DESCR, params.descr).set(FILL, fill).call(&SET_MAT_FILL_MODE)?;
    session.set(DIAGONAL, diagonal).call(&SET_MAT_DIAG_TYPE)
}

/// A result in compressed rows.
pub struct Returned {
    pub offsets: Output,
    pub columns: Output,
    pub values: Output,
}

impl Returned {
    /// Binds poisoned columns and values for `nnz` entries.
    pub fn make_room(session: &mut Session, params: Compressed, nnz: usize) -> Step {
        session.set(params.nnz, nnz).output(params.columns, DataType::I32, nnz)?;
        session.output(params.values, session.variant.ty, nnz)
    }

    pub fn read(session: &mut Session, params: Compressed) -> Step<Self> {
        Ok(Self {
            offsets: session.read(params.offsets)?,
            columns: session.read(params.columns)?,
            values: session.read(params.values)?,
        })
    }

    pub fn compare_pattern(&self, trial: &mut Trial, expected: &Sparse, base: Base) -> Step {
        trial.compare_indices(&self.offsets, &expected.offsets, base.offset())?;
        trial.compare_indices(&self.columns, &expected.columns, base.offset())
    }

    pub fn compare_exactly(&self, trial: &mut Trial, expected: &Sparse, base: Base) -> Step {
        self.compare_pattern(trial, expected, base)?;
        trial.compare_exactly(&self.values, &expected.values)
    }
}
