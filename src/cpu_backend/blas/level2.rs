//! Level 2: a matrix and vectors. Each function serves full, band and packed storage.

use super::matrix::Matrix;
use super::shape::Shape;
use crate::api::blas::Mirror::{Conjugate, Plain};
use crate::api::blas::level2::{
    GBMV, GEMV, GEMV_IN_FLOAT, GEMV_TO_FLOAT, GER, GERC, GERU, HBMV, HEMV, HER, HER2, HPMV, HPR, HPR2, SBMV, SPMV, SPR,
    SPR2, SYMV, SYR, SYR2, TBMV, TBSV, TPMV, TPSV, TRMV, TRSV,
};
use crate::api::blas::{A, DIAG, K, KL, KU, M, Mirror, N, Storage, TRANS_A, UPLO, X, Y};
use crate::api::status::Status;
use crate::cpu_backend::context::{Context, Done};
use crate::cpu_backend::element::Element;
use crate::cpu_backend::{Entry, typed};
use crate::data::options::{Fill, Operation};

pub const TABLE: &[Entry] = &[
    (&GEMV, typed!(product(Plain))),
    (&GEMV_IN_FLOAT, |context| product::<f32>(context, Plain)),
    (&GEMV_TO_FLOAT, |context| product::<f32>(context, Plain)),
    (&GBMV, typed!(product(Plain))),
    (&SYMV, typed!(product(Plain))),
    (&SBMV, typed!(product(Plain))),
    (&SPMV, typed!(product(Plain))),
    (&HEMV, typed!(product(Conjugate))),
    (&HBMV, typed!(product(Conjugate))),
    (&HPMV, typed!(product(Conjugate))),
    (&GER, typed!(update(Plain))),
    (&GERU, typed!(update(Plain))),
    (&GERC, typed!(update(Conjugate))),
    (&SYR, typed!(update(Plain))),
    (&SPR, typed!(update(Plain))),
    (&SYR2, typed!(update(Plain))),
    (&SPR2, typed!(update(Plain))),
    (&HER, typed!(update(Conjugate))),
    (&HPR, typed!(update(Conjugate))),
    (&HER2, typed!(update(Conjugate))),
    (&HPR2, typed!(update(Conjugate))),
    (&TRMV, typed!(triangular(Action::Multiply))),
    (&TBMV, typed!(triangular(Action::Multiply))),
    (&TPMV, typed!(triangular(Action::Multiply))),
    (&TRSV, typed!(triangular(Action::Solve))),
    (&TBSV, typed!(triangular(Action::Solve))),
    (&TPSV, typed!(triangular(Action::Solve))),
];

#[derive(Clone, Copy)]
enum Action {
    Multiply,
    Solve,
}

/// Checks the arguments, and gives the matrix's shape and its stored triangle unless there is nothing to do.
fn work(context: &mut Context) -> Result<Option<(Shape, Option<Fill>)>, Status> {
    context.check_options()?;
    let size = |param, other| {
        if context.takes(param) {
            context.size(param)
        } else {
            Ok(other)
        }
    };
    let n = context.size(N)?;
    let (m, k) = (size(M, n)?, size(K, usize::MAX)?);
    let storage = Some(Storage::of(context.call.function));
    let shape = Shape {
        rows: m,
        cols: n,
        storage,
        below: size(KL, k)?,
        above: size(KU, k)?,
    };
    let fill: Option<Fill> = context.takes(UPLO).then(|| context.choice(UPLO)).transpose()?;
    let shape = fill.map_or(shape, |fill| shape.triangle(fill));
    context.check_spacing(&[
        (
            A,
            Shape {
                rows: m.max(1),
                ..shape
            },
        ),
        (X, Shape::vector(n)),
        (Y, Shape::vector(n)),
    ])?;
    Ok((context.batches()? > 0 && m > 0 && n > 0).then_some((shape, fill)))
}

fn product<T: Element>(context: &mut Context, mirror: Mirror) -> Done {
    let Some((shape, fill)) = work(context)? else {
        return Ok(());
    };
    let operation = if fill.is_some() {
        Operation::None
    } else {
        context.choice(TRANS_A)?
    };
    let (rows, cols) = operation.shape(shape.rows, shape.cols);
    let sums = |context: &mut Context, batch| {
        let a = context.fetch::<T>(A, shape, batch)?;
        let a = if let Some(fill) = fill {
            a.mirrored(fill, mirror)
        } else {
            a.apply(operation)
        };
        Ok(a.times(&context.fetch(X, Shape::vector(cols), batch)?))
    };
    (0..context.batches()?).try_for_each(|batch| {
        let factors = (context.alpha_of(batch)?, context.beta_of(batch)?);
        context.accumulate_member(batch, (Y, Y, Shape::vector(rows)), factors, &sums)
    })
}

fn update<T: Element>(context: &mut Context, mirror: Mirror) -> Done {
    let Some((shape, fill)) = work(context)? else {
        return Ok(());
    };
    let has_y = context.takes(Y.data);
    for batch in 0..context.batches()? {
        let alpha = context.alpha_of::<T>(batch)?;
        if alpha.is_zero() {
            continue;
        }
        let x = context.fetch(X, Shape::vector(shape.rows), batch)?;
        let y = context.fetch(if has_y { Y } else { X }, Shape::vector(shape.cols), batch)?;
        let mut a = context.fetch::<T>(A, shape, batch)?;
        a.update(
            T::one(),
            &Matrix::rank_update(alpha, (&x, &y), mirror, has_y && fill.is_some()),
            T::one(),
        );
        let a = if let Some(fill) = fill {
            a.mirrored(fill, mirror)
        } else {
            a
        };
        context.member(A, batch)?.store(context, shape, &a.values)?;
    }
    Ok(())
}

fn triangular<T: Element>(context: &mut Context, action: Action) -> Done {
    let Some((shape, Some(fill))) = work(context)? else {
        return Ok(());
    };
    let (operation, diagonal, vector) = (
        context.choice(TRANS_A)?,
        context.choice(DIAG)?,
        Shape::vector(shape.rows),
    );
    for batch in 0..context.batches()? {
        let a = context
            .fetch::<T>(A, shape, batch)?
            .with_diagonal(diagonal)
            .apply(operation);
        let mut x = context.fetch(X, vector, batch)?;
        match action {
            Action::Multiply => x = a.times(&x),
            Action::Solve => a.solve(fill.after(operation), &mut x.values),
        }
        context.member(X, batch)?.store(context, vector, &x.values)?;
    }
    Ok(())
}
