//! Implements gemv, gbmv, symv, sbmv, spmv, hemv, hbmv and hpmv; ger, geru, gerc, syr, spr, her, hpr and their rank-2
//! forms; and trmv, tbmv, tpmv, trsv, tbsv and tpsv.
//!
//! Each of those three groups has one implementation, which serves full, band and packed storage.

use super::matrix::Matrix;
use super::shape::Shape;
use crate::api::blas::Conjugation::{Conjugate, Plain};
use crate::api::blas::level2::{
    GBMV, GEMV, GEMV_IN_FLOAT, GEMV_TO_FLOAT, GER, GERC, GERU, HBMV, HEMV, HER, HER2, HPMV, HPR, HPR2, SBMV, SPMV, SPR,
    SPR2, SYMV, SYR, SYR2, TBMV, TBSV, TPMV, TPSV, TRMV, TRSV,
};
use crate::api::blas::{A, Conjugation, DIAG, K, KL, KU, M, N, Storage, TRANS_A, UPLO, X, Y};
use crate::api::status::Status;
use crate::cpu_backend::context::{CallResult, Context};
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

/// Checks the arguments. Returns the matrix's shape and its stored triangle, or `None` for a quick return.
fn checked_shape(context: &mut Context) -> Result<Option<(Shape, Option<Fill>)>, Status> {
    context.check_options()?;
    let size_or = |param, default| {
        if context.takes(param) {
            context.size(param)
        } else {
            Ok(default)
        }
    };
    let n = context.size(N)?;
    let m = size_or(M, n)?;
    let k = size_or(K, usize::MAX)?;
    let storage = Some(Storage::of(context.call().function));
    let shape = Shape {
        rows: m,
        cols: n,
        storage,
        below: size_or(KL, k)?,
        above: size_or(KU, k)?,
    };
    let fill: Option<Fill> = if context.takes(UPLO) {
        Some(context.choice(UPLO)?)
    } else {
        None
    };
    let shape = fill.map_or(shape, |fill| shape.triangle(fill));
    // The leading dimension must be at least 1, even for a matrix with no rows.
    let checked = Shape {
        rows: m.max(1),
        ..shape
    };
    context.check_spacing(&[(A, checked), (X, Shape::vector(n)), (Y, Shape::vector(n))])?;
    Ok((context.batch_count()? > 0 && m > 0 && n > 0).then_some((shape, fill)))
}

/// Computes `y = alpha * op(A) * x + beta * y`.
fn product<T: Element>(context: &mut Context, conjugation: Conjugation) -> CallResult {
    let Some((shape, fill)) = checked_shape(context)? else {
        return Ok(());
    };
    let operation = if fill.is_some() {
        Operation::None
    } else {
        context.choice(TRANS_A)?
    };
    let (rows, cols) = operation.shape(shape.rows, shape.cols);
    let sums = |context: &mut Context, batch_index| {
        let a = context.fetch::<T>(A, shape, batch_index)?;
        let a = if let Some(fill) = fill {
            a.expand_triangle(fill, conjugation)
        } else {
            a.apply(operation)
        };
        Ok(a.times(&context.fetch(X, Shape::vector(cols), batch_index)?))
    };
    for batch_index in 0..context.batch_count()? {
        let scalars = (context.alpha_of(batch_index)?, context.beta_of(batch_index)?);
        context.accumulate_one(batch_index, (Y, Y, Shape::vector(rows)), scalars, &sums)?;
    }
    Ok(())
}

/// Adds a rank-1 or rank-2 update to A.
fn update<T: Element>(context: &mut Context, conjugation: Conjugation) -> CallResult {
    let Some((shape, fill)) = checked_shape(context)? else {
        return Ok(());
    };
    let has_y = context.takes(Y.data);
    for batch_index in 0..context.batch_count()? {
        let alpha = context.alpha_of::<T>(batch_index)?;
        if alpha.is_zero() {
            continue;
        }
        let x = context.fetch(X, Shape::vector(shape.rows), batch_index)?;
        let y = context.fetch(if has_y { Y } else { X }, Shape::vector(shape.cols), batch_index)?;
        let mut a = context.fetch::<T>(A, shape, batch_index)?;
        a.update(
            T::one(),
            &Matrix::rank_update(alpha, (&x, &y), conjugation, has_y && fill.is_some()),
            T::one(),
        );
        let a = if let Some(fill) = fill {
            a.expand_triangle(fill, conjugation)
        } else {
            a
        };
        context.locate(A, batch_index)?.store(context, shape, &a.values)?;
    }
    Ok(())
}

/// Replaces x with `op(A) * x`, or with the solution of `op(A) * y = x`.
fn triangular<T: Element>(context: &mut Context, action: Action) -> CallResult {
    let Some((shape, Some(fill))) = checked_shape(context)? else {
        return Ok(());
    };
    let operation = context.choice(TRANS_A)?;
    let diagonal = context.choice(DIAG)?;
    let vector = Shape::vector(shape.rows);
    for batch_index in 0..context.batch_count()? {
        let a = context
            .fetch::<T>(A, shape, batch_index)?
            .with_diagonal(diagonal)
            .apply(operation);
        let mut x = context.fetch(X, vector, batch_index)?;
        match action {
            Action::Multiply => x = a.times(&x),
            Action::Solve => a.solve(fill.after(operation), &mut x.values),
        }
        context.locate(X, batch_index)?.store(context, vector, &x.values)?;
    }
    Ok(())
}
