//! From compressed rows to compressed columns, of elements or of blocks.

use crate::data::formats::Blocks;
use crate::device::api::sparse::formats::*;
use crate::device::api::sparse::generic::COMPUTE_TYPE;
use crate::routines::sparse::typed_prelude::*;
use crate::suite::field::Field::{ColBlockDimA, Csr2cscAlg, RowBlockDimA};

pub const ROUTINES: &[&Routine] = &[
    &routine("csr2csc", "conversion", |trial| of_elements(trial, None, &CSR2CSC))
        .named(|name| typed(name, &[Field::M, Field::N, Field::Action, BaseA])),
    &routine("csr2csc_ex2", "conversion", |trial| of_elements(trial, Some(&CSR2CSC_EX2_BUFFER_SIZE), &CSR2CSC_EX2))
        .named(|name| {
            typed(name, &[Field::M, Field::N, Field::Action, BaseA]);
            name.number(name.record.float(Csr2cscAlg));
        }),
    &routine("gebsr2gebsc", "conversion", of_blocks)
        .named(|name| typed(name, &[Field::M, Field::N, RowBlockDimA, ColBlockDimA, Field::Action, BaseA])),
];

fn of_elements(trial: &mut Trial, buffer_size: Option<&'static Function>, convert: &'static Function) -> Step {
    let matrix = trial.matrix(trial.ty(), Field::M, Field::N)?;
    transpose(trial, &matrix, (1, 1), buffer_size, convert)
}

fn of_blocks(trial: &mut Trial) -> Step {
    let shape = (trial.positive(RowBlockDimA)?, trial.positive(ColBlockDimA)?);
    let matrix = trial.block_matrix(trial.ty(), [Field::M, Field::N], shape, Seeds::Blocks)?;
    transpose(trial, &matrix, shape, Some(&GEBSR2GEBSC_BUFFER_SIZE), &GEBSR2GEBSC)
}

fn transpose(
    trial: &mut Trial,
    matrix: &Sparse,
    shape: (usize, usize),
    buffer_size: Option<&'static Function>,
    convert: &'static Function,
) -> Step {
    let (ty, base, algorithm) = (trial.ty(), trial.choice::<Base>(BaseA)?, trial.case.int(Csr2cscAlg));
    let stored = Stored::bsr(trial, matrix, shape, Direction::Row, base)?;
    let mut c = Wanted::blocks(trial.reference(|| Blocks::of(matrix, shape, Direction::Row).by_columns()), base);
    c.action = trial.choice(Field::Action)?;
    c.check(trial, convert, &|session| {
        session.set(M, matrix.rows).set(N, matrix.cols).set(MB, matrix.rows / shape.0).set(NB, matrix.cols / shape.1);
        session.set(SHAPE_A[0], shape.0).set(SHAPE_A[1], shape.1).set(BASE, base).set(ACTION, c.action);
        stored.bind(session.set(COMPUTE_TYPE, ty).set(CSR2CSC_ALG, algorithm), A)?;
        c.bind_entries(session)?;
        buffer_size.into_iter().try_for_each(|query| session.workspace(query))
    })
}
