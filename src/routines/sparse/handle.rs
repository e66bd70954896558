//! The life of a handle: it is created, expands row offsets to indices, and is destroyed.

use super::prelude::{Array, Base, DataType, Field, Routine, Step, Trial, routine, typed};
use crate::device::api::sparse::conversion::CSR2COO;
use crate::device::api::sparse::{A, BASE, M, ROW_INDICES};

pub const ROUTINES: &[&Routine] =
    &[&routine("handle", "auxiliary", handle).named(|name| typed(name, &[Field::M, Field::N, Field::BaseA])).ours()];

fn handle(trial: &mut Trial) -> Step {
    let (matrix, base) = (trial.matrix(trial.ty(), Field::M, Field::N)?, trial.choice::<Base>(Field::BaseA)?);
    let offsets = Array::of_indices(DataType::I32, &matrix.offsets, base.offset());
    let runs = trial.on_device(|session| {
        session.set(M, matrix.rows).set(A.nnz, matrix.nnz()).set(BASE, base).input(A.offsets, &offsets)?;
        session.with_new_handles(|session| {
            session.output(ROW_INDICES, DataType::I32, matrix.nnz())?;
            session.compute(&CSR2COO)?;
            session.read(ROW_INDICES)
        })
    })?;
    let rows = matrix.row_indices();
    runs.iter().flatten().try_for_each(|output| trial.compare_indices(output, &rows, base.offset()))
}
