//! Conversions that touch only indices, and the identity permutation.

use crate::device::api::sparse::conversion::*;
use crate::routines::sparse::typed_prelude::*;

pub const ROUTINES: &[&Routine] = &[
    &routine("coo2csr", "conversion", coo2csr).named(|name| typed(name, &[Field::M, Field::N, BaseA, GraphTest])),
    &routine("csr2coo", "conversion", csr2coo).named(|name| typed(name, &[Field::M, Field::N, BaseA, GraphTest])),
    &routine("identity", "conversion", identity).named(|name| typed(name, &[Field::N])),
];

fn csr2coo(trial: &mut Trial) -> Step {
    let (matrix, base) = (trial.matrix(trial.ty(), Field::M, Field::N)?, trial.choice::<Base>(BaseA)?);
    let offsets = Array::of_indices(DataType::I32, &matrix.offsets, base.offset());
    let outputs = trial.on_device(|session| {
        session.set(M, matrix.rows).set(A.nnz, matrix.nnz()).set(BASE, base).input(A.offsets, &offsets)?;
        session.output(ROW_INDICES, DataType::I32, matrix.nnz())?;
        session.compute(&CSR2COO)?;
        session.read(ROW_INDICES)
    })?;
    outputs.iter().try_for_each(|output| trial.compare_indices(output, &matrix.row_indices(), base.offset()))
}

fn coo2csr(trial: &mut Trial) -> Step {
    let (matrix, base) = (trial.matrix(trial.ty(), Field::M, Field::N)?, trial.choice::<Base>(BaseA)?);
    let rows = Array::of_indices(DataType::I32, &matrix.row_indices(), base.offset());
    // With no rows there are no offsets to write: the array may be null.
    let offsets = if matrix.rows == 0 { &[] } else { &matrix.offsets[..] };
    let outputs = trial.on_device(|session| {
        session.set(M, matrix.rows).set(A.nnz, matrix.nnz()).set(BASE, base).input(ROW_INDICES, &rows)?;
        session.output(A.offsets, DataType::I32, offsets.len())?;
        session.compute(&COO2CSR)?;
        session.read(A.offsets)
    })?;
    outputs.iter().try_for_each(|output| trial.compare_indices(output, offsets, base.offset()))
}

fn identity(trial: &mut Trial) -> Step {
    let len = trial.size(Field::N)?;
    trial.reserve(DataType::I32, len, len)?;
    let outputs = trial.on_device(|session| {
        session.set(N, len).output(PERMUTATION, DataType::I32, len)?;
        session.compute(&IDENTITY)?;
        session.read(PERMUTATION)
    })?;
    outputs.iter().try_for_each(|output| trial.compare_indices(output, &(0..len).collect::<Vec<_>>(), 0))
}
