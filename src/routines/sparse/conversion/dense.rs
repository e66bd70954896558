//! Conversions between a dense matrix and compressed rows or columns.

use crate::device::api::sparse::conversion::NNZ_PER_ROW;
use crate::device::api::sparse::formats::*;
use crate::routines::sparse::typed_prelude::*;
use crate::suite::name::Name;

pub const ROUTINES: &[&Routine] = &[
    &routine("nnz", "conversion", nnz).named(|name| typed(name, &[Field::M, Field::N, Lda, DirA])),
    &routine("dense2csr", "conversion", |trial| compress(trial, Operation::None, &DENSE2CSR)).named(dense_name),
    &routine("dense2csc", "conversion", |trial| compress(trial, Operation::Transpose, &DENSE2CSC)).named(dense_name),
    &routine("csr2dense", "conversion", |trial| expand(trial, Operation::None, &CSR2DENSE)).named(dense_name),
    &routine("csc2dense", "conversion", |trial| expand(trial, Operation::Transpose, &CSC2DENSE)).named(dense_name),
];

fn dense_name(name: &mut Name) {
    typed(name, &[Field::M, Field::N, Lda, BaseA]);
}

/// A file may store zeros, which a dense matrix cannot tell from its others.
fn nonzeros(trial: &mut Trial) -> Step<Sparse> {
    Ok(trial.matrix(trial.ty(), Field::M, Field::N)?.filter(|entry| entry.2 != ZERO))
}

fn nnz(trial: &mut Trial) -> Step {
    let (matrix, direction) = (nonzeros(trial)?, trial.choice::<Direction>(DirA)?);
    let dense = Full::of_sparse(trial, &matrix)?;
    let counts =
        matrix.apply(if direction == Direction::Row { Operation::None } else { Operation::Transpose }).row_lengths();
    let outputs = trial.on_device(|session| {
        describe(session.set(M, matrix.rows).set(N, matrix.cols).set(DIRECTION, direction), C, Base::Zero)?;
        dense.bind(session, Role::Input)?;
        session.output(NNZ_PER_ROW, DataType::I32, counts.len())?;
        session.result(NNZ_TOTAL, DataType::I32, 1)?;
        session.compute(&COUNT_NONZEROS)?;
        // A library may return at once from a matrix with no elements, and write only the total.
        let per_line = (matrix.rows > 0 && matrix.cols > 0).then(|| session.read(NNZ_PER_ROW)).transpose()?;
        Ok((session.read(NNZ_TOTAL)?, per_line))
    })?;
    outputs.iter().try_for_each(|(total, per_line)| {
        trial.compare_indices(total, &[matrix.nnz()], 0)?;
        per_line.iter().try_for_each(|per_line| trial.compare_indices(per_line, &counts, 0))
    })
}

/// `operation` turns the lines that are compressed into rows.
fn compress(trial: &mut Trial, operation: Operation, convert: &'static Function) -> Step {
    let matrix = nonzeros(trial)?;
    let (dense, lines) = (Full::of_sparse(trial, &matrix)?, matrix.apply(operation));
    let counts = Array::of_indices(DataType::I32, &lines.row_lengths(), 0);
    Wanted::csr(lines, trial.choice(BaseA)?).never_null().check(trial, convert, &|session| {
        session.set(M, matrix.rows).set(N, matrix.cols).input(NNZ_PER_ROW, &counts)?;
        dense.bind(session, Role::Input)
    })
}

fn expand(trial: &mut Trial, operation: Operation, convert: &'static Function) -> Step {
    let matrix = trial.matrix(trial.ty(), Field::M, Field::N)?;
    let stored = Stored::csr(trial, &matrix.apply(operation), trial.choice(BaseA)?);
    let dense = Full::matrix(trial, FULL_A, (matrix.rows, matrix.cols), Lda, Content::Unread)?;
    let outputs = trial.on_device(|session| {
        stored.bind(session.set(M, matrix.rows).set(N, matrix.cols), A)?;
        dense.bind(session, Role::Output)?;
        session.compute(convert)?;
        dense.read(session)
    })?;
    trial.compare_operand(&dense.operand, &outputs, |_| Expected::exactly(matrix.to_dense()))
}
