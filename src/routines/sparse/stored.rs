//! A sparse matrix as the arrays of the typed API, on its way in.

use super::prelude::*;
use crate::data::formats::Blocks;
use crate::device::api::sparse::descriptors::*;
use crate::device::function::Function;

/// Compressed rows with `int` indices, encoded before the device is taken.
pub struct Stored {
    pub base: Base,
    pub offsets: Array,
    pub columns: Array,
    pub values: Array,
}

impl Stored {
    pub fn of(ty: DataType, base: Base, offsets: &[usize], columns: &[usize], values: &[Value]) -> Self {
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
        trial.reserve_blocks(trial.ty(), matrix, shape)?;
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

/// Binds a new info object, of the type that `destroy` takes.
pub fn bind_info(session: &mut Session, create: &'static Function, destroy: &'static Function) -> Step {
    session.create(destroy.params[0], create, destroy)
}

pub fn describe_triangle(session: &mut Session, params: Compressed, fill: Fill, diagonal: Diagonal) -> Step {
    session.alias(DESCR, params.descr).set(FILL, fill).call(&SET_MAT_FILL_MODE)?;
    session.set(DIAGONAL, diagonal).call(&SET_MAT_DIAG_TYPE)
}
