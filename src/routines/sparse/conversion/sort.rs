//! csrsort: shuffled rows must come back in order, with the permutation that did it.

use crate::device::api::sparse::conversion::*;
use crate::device::call::Arg;
use crate::routines::sparse::prelude::*;
use crate::routines::sparse::stored::describe;

pub const CSRSORT_ROUTINE: Routine = routine("csrsort", "conversion", csrsort)
    .named(|name| typed(name, &[Field::M, Field::N, Field::Permute, Field::BaseA]));

fn csrsort(trial: &mut Trial) -> Step {
    let (matrix, base) = (trial.matrix(trial.ty(), Field::M, Field::N)?, trial.choice::<Base>(Field::BaseA)?);
    let with_permutation = trial.case.flag(Field::Permute);
    let identity: Vec<usize> = (0..matrix.nnz()).collect();
    // Where each sorted entry is put, which is also the permutation that sorts it back.
    let mut places = identity.clone();
    (0..matrix.rows).for_each(|row| trial.random.shuffle(&mut places[matrix.span(row)]));
    let mut shuffled = vec![0; matrix.nnz()];
    places.iter().zip(&matrix.columns).for_each(|(&place, &col)| shuffled[place] = col);

    let [offsets, columns] =
        [&matrix.offsets, &shuffled].map(|indices| Array::of_indices(DataType::I32, indices, base.offset()));
    let identity = Array::of_indices(DataType::I32, &identity, 0);
    let outputs = trial.on_device(|session| {
        describe(session, A, base)?;
        session.set(M, matrix.rows).set(N, matrix.cols).set(A.nnz, matrix.nnz()).set(PERMUTATION, Arg::NULL);
        session.input(A.offsets, &offsets)?;
        session.in_out(A.columns, &columns)?;
        if with_permutation {
            session.in_out(PERMUTATION, &identity)?;
        }
        session.workspace(&CSRSORT_BUFFER_SIZE)?;
        session.compute(&CSRSORT)?;
        Ok((session.read(A.columns)?, with_permutation.then(|| session.read(PERMUTATION)).transpose()?))
    })?;
    for (columns, permutation) in &outputs {
        trial.compare_indices(columns, &matrix.columns, base.offset())?;
        permutation.iter().try_for_each(|permutation| trial.compare_indices(permutation, &places, 0))?;
    }
    Ok(())
}
