//! Implements trmm, trsm, trsm_ex and trtri.

use super::matrix::Matrix;
use super::shape::Shape;
use crate::api::blas::level3::{INVERSE, INVERSE_SIZE, INVERTED_BLOCK, TRMM, TRSM, TRSM_EX, TRTRI};
use crate::api::blas::{A, B, C, DIAG, LDB, LDC, N, TRANS_A, UPLO};
use crate::api::status::Status;
use crate::cpu_backend::context::{CallResult, Context};
use crate::cpu_backend::element::Element;
use crate::cpu_backend::{Entry, typed};
use crate::data::options::{Diagonal, Fill, Operation, Side};

pub const TABLE: &[Entry] = &[
    (&TRMM, typed!(trmm)),
    (&TRSM, typed!(trsm)),
    (&TRSM_EX, typed!(trsm)),
    (&TRTRI, typed!(trtri)),
];

fn load_triangle<T: Element>(context: &mut Context, square: Shape, batch_index: usize) -> Result<Matrix<T>, Status> {
    let fill: Fill = context.choice(UPLO)?;
    let diagonal: Diagonal = context.choice(DIAG)?;
    Ok(context
        .fetch::<T>(A, square.triangle(fill), batch_index)?
        .with_diagonal(diagonal))
}

fn trmm<T: Element>(context: &mut Context) -> CallResult {
    context.check_options()?;
    let (side, shape, square) = context.sided_shapes()?;
    let operation = context.choice(TRANS_A)?;
    if !context.has_work(&[(A, square), (B, shape), (C, shape)])? {
        return Ok(());
    }
    let alpha = context.alpha::<T>()?;
    if context.address(B.data) == context.address(C.data) && context.int(LDB) != context.int(LDC) {
        return Err(Status::InvalidValue);
    }
    context.accumulate((C, C, shape), (alpha, T::zero()), &|context, batch_index| {
        let a = load_triangle::<T>(context, square, batch_index)?.apply(operation);
        let b = context.fetch(B, shape, batch_index)?;
        Ok(if side == Side::Left { a.times(&b) } else { b.times(&a) })
    })
}

fn trsm<T: Element>(context: &mut Context) -> CallResult {
    context.check_options()?;
    let (side, shape, square) = context.sided_shapes()?;
    let operation = context.choice(TRANS_A)?;
    if !context.has_work(&[(A, square), (B, shape)])? {
        return Ok(());
    }
    context.use_workspace()?;
    // A system on the right is solved as its transpose.
    let side_transpose = if side == Side::Left {
        Operation::None
    } else {
        Operation::Transpose
    };
    let alpha = context.alpha::<T>()?;
    let fill = context.choice::<Fill>(UPLO)?.after(operation).after(side_transpose);
    let has_inverses = context.takes(INVERSE.data)
        && context.address(INVERSE.data) != 0
        && context
            .size(INVERSE_SIZE)
            .is_ok_and(|size| size >= INVERTED_BLOCK * square.rows);
    context.accumulate((B, B, shape), (alpha, T::zero()), &|context, batch_index| {
        let a = load_triangle::<T>(context, square, batch_index)?
            .apply(operation)
            .apply(side_transpose);
        let mut x = context.fetch::<T>(B, shape, batch_index)?.apply(side_transpose);
        if has_inverses {
            let given = load_inverses::<T>(context, a.rows, batch_index)?;
            let inverses: Vec<_> = given
                .into_iter()
                .map(|block| block.apply(operation).apply(side_transpose))
                .collect();
            for column in x.values.chunks_mut(a.rows) {
                solve_by_blocks(&a, &inverses, fill, column);
            }
        } else {
            for column in x.values.chunks_mut(a.rows) {
                a.solve(fill, column);
            }
        }
        Ok(x.apply(side_transpose))
    })
}

/// Loads the inverses of the diagonal blocks, which the caller gave to trsm_ex.
fn load_inverses<T: Element>(
    context: &mut Context,
    order: usize,
    batch_index: usize,
) -> Result<Vec<Matrix<T>>, Status> {
    let all = context.locate(INVERSE, batch_index)?;
    let block = |first: usize| {
        let size = INVERTED_BLOCK.min(order - first);
        all.offset_by(first * INVERTED_BLOCK, INVERTED_BLOCK as i64)
            .load(context, Shape::full((size, size)))
    };
    (0..order).step_by(INVERTED_BLOCK).map(block).collect()
}

/// Solves by block substitution with the given inverses, overwriting `x`.
fn solve_by_blocks<T: Element>(a: &Matrix<T>, inverses: &[Matrix<T>], fill: Fill, x: &mut [T]) {
    for step in 0..inverses.len() {
        let block = if fill == Fill::Lower {
            step
        } else {
            inverses.len() - 1 - step
        };
        let block_rows = block * INVERTED_BLOCK..block * INVERTED_BLOCK + inverses[block].rows;
        let solved = inverses[block].times(&Matrix {
            rows: block_rows.len(),
            cols: 1,
            values: x[block_rows.clone()].to_vec(),
        });
        let rest = if fill == Fill::Lower {
            block_rows.end..x.len()
        } else {
            0..block_rows.start
        };
        for (col, solved) in block_rows.zip(solved.values) {
            x[col] = solved;
            for (x, &value) in x[rest.clone()].iter_mut().zip(&a.column(col)[rest.clone()]) {
                *x -= value * solved;
            }
        }
    }
}

fn trtri<T: Element>(context: &mut Context) -> CallResult {
    context.check_options()?;
    let fill = context.choice(UPLO)?;
    let n = context.size(N)?;
    let square = Shape::full((n, n));
    if !context.has_work(&[(A, square), (INVERSE, square)])? {
        return Ok(());
    }
    for batch_index in 0..context.batch_count()? {
        let a = load_triangle::<T>(context, square, batch_index)?;
        let mut inverse = Matrix::zeros(n, n).with_diagonal(Diagonal::Unit);
        for column in inverse.values.chunks_mut(n) {
            a.solve(fill, column);
        }
        context
            .locate(INVERSE, batch_index)?
            .store(context, square, &inverse.values)?;
    }
    Ok(())
}
