//! bsrsv2: solves `op(A) * y = alpha * x` for a triangular matrix of blocks.

use crate::device::api::sparse::level2::*;
use crate::routines::sparse::prelude::*;
use crate::routines::sparse::stored::describe_triangle;
use crate::routines::sparse::triangular::Triangular;

pub const ROUTINE: Routine = routine("bsrsv2", "level2", bsrsv2).named(|name| {
    use Field::*;
    typed(name, &[Field::M, BlockDim, Alpha, Alphai, TransA, DiagType, FillMode, DirA, SolvePolicy, BaseA]);
});

fn bsrsv2(trial: &mut Trial) -> Step {
    let (ty, alpha, block) = (trial.ty(), trial.alpha(), trial.positive(Field::BlockDim)?);
    let (operation, direction): (Operation, Direction) = (trial.choice(Field::TransA)?, trial.choice(Field::DirA)?);
    let (base, policy) = (trial.choice::<Base>(Field::BaseA)?, trial.case.int(Field::SolvePolicy));
    let a = Triangular::new(trial, block)?;
    let stored = Stored::bsr(trial, &a.stored, (block, block), direction, base)?;
    let right = Dense::column(trial.values(ty, a.size())?);
    let x = Array::of_values(ty, &right.values);

    let outputs = trial.on_device(|session| {
        stored.bind(session, A)?;
        describe_triangle(session, A, a.fill, a.diagonal)?;
        session.create(BSRSV2_INFO, &CREATE_BSRSV2_INFO, &DESTROY_BSRSV2_INFO)?;
        session
            .set(DIRECTION, direction)
            .set(OP_A, operation)
            .set(MB, a.size() / block)
            .set(BLOCK_DIM, block)
            .set(POLICY, policy);
        session.scalar(ALPHA, ty, alpha)?;
        session.input(X, &x)?;
        session.output(Y, ty, a.size())?;
        session.workspace(&BSRSV2_BUFFER_SIZE)?;
        session.call(&BSRSV2_ANALYSIS)?;
        session.compute(&BSRSV2_SOLVE)?;
        session.expect_pivot(&BSRSV2_ZERO_PIVOT, a.pivot, base.offset())?;
        a.pivot.is_none().then(|| session.read(Y)).transpose()
    })?;
    if a.pivot.is_some() {
        return trial.nothing_to_compare();
    }
    let solutions = outputs.iter().flatten().map(|y| (y.into(), Dense::column(y.array.values())));
    a.compare(trial, (operation, alpha, &right), solutions)
}
