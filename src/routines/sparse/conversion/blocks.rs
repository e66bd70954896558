//! Conversions between CSR, BSR and GEBSR. Each changes the shape of the blocks, which in CSR are single elements.

use crate::data::formats::Blocks;
use crate::device::api::sparse::formats::*;
use crate::routines::sparse::typed_prelude::*;
use crate::suite::field::Field::{ColBlockDimA, ColBlockDimB, RowBlockDimA, RowBlockDimB};
use crate::suite::name::Name;

const SQUARE: Option<[Field; 2]> = Some([BlockDim; 2]);
const FIRST: Option<[Field; 2]> = Some([RowBlockDimA, ColBlockDimA]);
const SECOND: Option<[Field; 2]> = Some([RowBlockDimB, ColBlockDimB]);

pub const ROUTINES: &[&Routine] = &[
    &routine("csr2bsr", "conversion", |trial| convert(trial, [None, SQUARE], [None, Some(&CSR2BSR_NNZ)], &CSR2BSR))
        .named(|name| block_name(name, &[BlockDim])),
    &routine("bsr2csr", "conversion", |trial| convert(trial, [SQUARE, None], [None; 2], &BSR2CSR))
        .named(|name| block_name(name, &[BlockDim])),
    &routine("csr2gebsr", "conversion", |trial| {
        convert(trial, [None, FIRST], [Some(&CSR2GEBSR_BUFFER_SIZE), Some(&CSR2GEBSR_NNZ)], &CSR2GEBSR)
    })
    .named(|name| block_name(name, &[RowBlockDimA, ColBlockDimA])),
    &routine("gebsr2csr", "conversion", |trial| convert(trial, [FIRST, None], [None; 2], &GEBSR2CSR))
        .named(|name| block_name(name, &[RowBlockDimA, ColBlockDimA])),
    &routine("gebsr2gebsr", "conversion", |trial| {
        convert(trial, [FIRST, SECOND], [Some(&GEBSR2GEBSR_BUFFER_SIZE), Some(&GEBSR2GEBSR_NNZ)], &GEBSR2GEBSR)
    })
    .named(|name| block_name(name, &[RowBlockDimA, ColBlockDimA, RowBlockDimB, ColBlockDimB])),
];

fn block_name(name: &mut Name, sides: &[Field]) {
    typed(name, &[Field::M, Field::N]);
    name.fields(sides).fields(&[BaseA, BaseB, DirA]);
}

/// `shapes` has the fields that give the blocks of the source and of the result, or `None` for CSR.
fn convert(
    trial: &mut Trial,
    shapes: [Option<[Field; 2]>; 2],
    [buffer_size, count]: [Option<&'static Function>; 2],
    fill: &'static Function,
) -> Step {
    let shape = |fields: Option<[Field; 2]>| -> Step<_> {
        fields.map_or(Ok((1, 1)), |[height, width]| Ok((trial.positive(height)?, trial.positive(width)?)))
    };
    let (ty, from, to, direction) =
        (trial.ty(), shape(shapes[0])?, shape(shapes[1])?, trial.choice::<Direction>(DirA)?);
    let (matrix, stored) = if shapes[0].is_none() {
        let matrix = trial.matrix(ty, Field::M, Field::N)?;
        let stored = Stored::csr(trial, &matrix, trial.choice(BaseA)?);
        (matrix, stored)
    } else {
        let seeds = if shapes[0] == SQUARE { Seeds::Elements } else { Seeds::Blocks };
        let blocks = trial.blocks(ty, [Field::M, Field::N], from, direction, seeds)?;
        let matrix = blocks.expand(&blocks.values, from, direction);
        trial.keep("matrix", &matrix);
        (matrix, Stored::of(ty, trial.choice(BaseA)?, &blocks.offsets, &blocks.columns, &blocks.values))
    };
    if shapes[1].is_some() {
        trial.reserve_blocks(ty, &matrix, to)?;
    }
    let (rows, cols, base) = (matrix.rows, matrix.cols, trial.choice(BaseB)?);
    let c = trial.reference(|| {
        if to == (1, 1) { Wanted::csr(matrix, base) } else { Wanted::blocks(Blocks::of(&matrix, to, direction), base) }
    });

    let c = if std::ptr::eq(fill, &BSR2CSR) { c.never_null() } else { c };
    c.check(trial, fill, &|session| {
        session.set(M, rows).set(N, cols).set(MB, rows / from.0).set(NB, cols / from.1);
        session.set(SHAPE_A[0], from.0).set(SHAPE_A[1], from.1).set(SHAPE_C[0], to.0).set(SHAPE_C[1], to.1);
        stored.bind(session.set(BLOCK_DIM, from.0.max(to.0)).set(DIRECTION, direction), A)?;
        if std::ptr::eq(fill, &BSR2CSR) && stored.columns.bytes.is_empty() {
            [A.columns, A.values].into_iter().try_for_each(|param| session.scratch(param, 0))?;
        }
        buffer_size.into_iter().try_for_each(|query| session.workspace(query))?;
        count.into_iter().try_for_each(|count| c.count(session, count))
    })
}
