//! Level 3 with a triangular matrix: products, solves and the inverse.

use super::matrix::Matrix;
use super::shape::Shape;
use crate::api::blas::level3::{INVERSE, INVERSE_SIZE, INVERTED_BLOCK, TRMM, TRSM, TRSM_EX, TRTRI};
use crate::api::blas::{A, B, C, DIAG, LDB, LDC, N, TRANS_A, UPLO};
use crate::api::status::Status;
use crate::cpu_backend::context::{Context, Done};
use crate::cpu_backend::element::Element;
use crate::cpu_backend::{Entry, typed};
use crate::data::options::{Diagonal, Fill, Operation, Side};

pub const TABLE: &[Entry] = &[
    (&TRMM, typed!(trmm)),
    (&TRSM, typed!(trsm)),
    (&TRSM_EX, typed!(trsm)),
    (&TRTRI, typed!(trtri)),
];

fn triangle<T: Element>(context: &mut Context, square: Shape, batch: usize) -> Result<Matrix<T>, Status> {
    let (fill, diagonal): (Fill, Diagonal) = (context.choice(UPLO)?, context.choice(DIAG)?);
    Ok(context
        .fetch::<T>(A, square.triangle(fill), batch)?
        .with_diagonal(diagonal))
}

fn trmm<T: Element>(context: &mut Context) -> Done {
    context.check_options()?;
    let ((side, shape, square), operation) = (context.sided_shapes()?, context.choice(TRANS_A)?);
    if !context.has_work(&[(A, square), (B, shape), (C, shape)])? {
        return Ok(());
    }
    let alpha = context.alpha::<T>()?;
    if context.address(B.data) == context.address(C.data) && context.int(LDB) != context.int(LDC) {
        return Err(Status::InvalidValue);
    }
    context.accumulate((C, C, shape), (alpha, T::zero()), &|context, batch| {
        let (a, b) = (
            triangle::<T>(context, square, batch)?.apply(operation),
            context.fetch(B, shape, batch)?,
        );
        Ok(if side == Side::Left { a.times(&b) } else { b.times(&a) })
    })
}

fn trsm<T: Element>(context: &mut Context) -> Done {
    context.check_options()?;
    let ((side, shape, square), operation) = (context.sided_shapes()?, context.choice(TRANS_A)?);
    if !context.has_work(&[(A, square), (B, shape)])? {
        return Ok(());
    }
    context.use_workspace()?;
    // A system on the right is solved as its transpose.
    let turn = if side == Side::Left {
        Operation::None
    } else {
        Operation::Transpose
    };
    let (alpha, fill) = (
        context.alpha::<T>()?,
        context.choice::<Fill>(UPLO)?.after(operation).after(turn),
    );
    let has_inverses = context.takes(INVERSE.data)
        && context.address(INVERSE.data) != 0
        && context
            .size(INVERSE_SIZE)
            .is_ok_and(|size| size >= INVERTED_BLOCK * square.rows);
    context.accumulate((B, B, shape), (alpha, T::zero()), &|context, batch| {
        let a = triangle::<T>(context, square, batch)?.apply(operation).apply(turn);
        let mut x = context.fetch::<T>(B, shape, batch)?.apply(turn);
        if has_inverses {
            let given = inverses::<T>(context, a.rows, batch)?;
            let inverses: Vec<_> = given
                .into_iter()
                .map(|block| block.apply(operation).apply(turn))
                .collect();
            x.values
                .chunks_mut(a.rows)
                .for_each(|column| solve_by_blocks(&a, &inverses, fill, column));
        } else {
            x.values.chunks_mut(a.rows).for_each(|column| a.solve(fill, column));
        }
        Ok(x.apply(turn))
    })
}

/// The caller's inverses of the diagonal blocks.
fn inverses<T: Element>(context: &mut Context, order: usize, batch: usize) -> Result<Vec<Matrix<T>>, Status> {
    let all = context.member(INVERSE, batch)?;
    let block = |first: usize| {
        let size = INVERTED_BLOCK.min(order - first);
        all.moved(first * INVERTED_BLOCK, INVERTED_BLOCK as i64)
            .load(context, Shape::full((size, size)))
    };
    (0..order).step_by(INVERTED_BLOCK).map(block).collect()
}

fn solve_by_blocks<T: Element>(a: &Matrix<T>, inverses: &[Matrix<T>], fill: Fill, x: &mut [T]) {
    for step in 0..inverses.len() {
        let block = if fill == Fill::Lower {
            step
        } else {
            inverses.len() - 1 - step
        };
        let own = block * INVERTED_BLOCK..block * INVERTED_BLOCK + inverses[block].rows;
        let solved = inverses[block].times(&Matrix {
            rows: own.len(),
            cols: 1,
            values: x[own.clone()].to_vec(),
        });
        let rest = if fill == Fill::Lower {
            own.end..x.len()
        } else {
            0..own.start
        };
        for (col, solved) in own.zip(solved.values) {
            x[col] = solved;
            x[rest.clone()]
                .iter_mut()
                .zip(&a.column(col)[rest.clone()])
                .for_each(|(x, &value)| *x -= value * solved);
        }
    }
}

fn trtri<T: Element>(context: &mut Context) -> Done {
    context.check_options()?;
    let (fill, n) = (context.choice(UPLO)?, context.size(N)?);
    let square = Shape::full((n, n));
    if !context.has_work(&[(A, square), (INVERSE, square)])? {
        return Ok(());
    }
    for batch in 0..context.batches()? {
        let (a, mut inverse) = (
            triangle::<T>(context, square, batch)?,
            Matrix::zeros(n, n).with_diagonal(Diagonal::Unit),
        );
        inverse.values.chunks_mut(n).for_each(|column| a.solve(fill, column));
        context
            .member(INVERSE, batch)?
            .store(context, square, &inverse.values)?;
    }
    Ok(())
}
