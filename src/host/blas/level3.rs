//! Level 3: matrices.

use half::f16;
use num_complex::{Complex32, Complex64};

use super::matrix::Matrix;
use crate::data::options::{Operation, Side};
use crate::device::api::blas::level3::*;
use crate::device::api::blas::*;
use crate::device::status::Status;
use crate::host::context::{Context, Done};
use crate::host::element::Element;
use crate::host::{Entry, typed};

pub const TABLE: &[Entry] = &[(&GEMM, typed!(gemm: f32, f64, Complex32, Complex64, f16)), (&TRMM, typed!(trmm))];

fn gemm<T: Element>(context: &mut Context) -> Done {
    context.handle()?;
    let (op_a, op_b): (Operation, Operation) = (context.choice(TRANS_A)?, context.choice(TRANS_B)?);
    let (m, n, k, batches) = (context.size(M)?, context.size(N)?, context.size(K)?, context.batches()?);
    let ((a_rows, a_cols), (b_rows, b_cols)) = (op_a.shape(m, k), op_b.shape(k, n));
    [(A, a_rows), (B, b_rows), (C, m)]
        .into_iter()
        .try_for_each(|(operand, rows)| context.check_leading(operand, rows))?;
    if m == 0 || n == 0 || batches == 0 {
        return Ok(());
    }
    let beta = context.scalar::<T>(BETA)?;
    let alpha = if k == 0 { T::zero() } else { context.scalar::<T>(ALPHA)? };
    for batch in (0..batches).filter(|_| !(alpha.is_zero() && beta.is_one())) {
        let product = if alpha.is_zero() {
            Matrix::zeros(m, n)
        } else {
            let a = context.member(A, batch)?.load_matrix::<T>(context, a_rows, a_cols)?.apply(op_a);
            a.times(&context.member(B, batch)?.load_matrix(context, b_rows, b_cols)?.apply(op_b))
        };
        let c = context.member(C, batch)?;
        let mut values = c.load_matrix(context, m, n)?;
        values.update(alpha, &product, beta);
        c.store_matrix(context, &values)?;
    }
    Ok(())
}

fn trmm<T: Element>(context: &mut Context) -> Done {
    context.handle()?;
    let (side, fill) = (context.choice::<Side>(SIDE)?, context.choice(UPLO)?);
    let (operation, diagonal) = (context.choice(TRANS_A)?, context.choice(DIAG)?);
    let (m, n, batches) = (context.size(M)?, context.size(N)?, context.batches()?);
    let order = if side == Side::Left { m } else { n };
    [(A, order), (B, m), (C, m)].into_iter().try_for_each(|(operand, rows)| context.check_leading(operand, rows))?;
    if m == 0 || n == 0 || batches == 0 {
        return Ok(());
    }
    let alpha = context.scalar::<T>(ALPHA)?;
    if context.address(B.data) == context.address(C.data) && context.int(B.step) != context.int(C.step) {
        return Err(Status::InvalidValue);
    }
    for batch in 0..batches {
        let mut result = Matrix::zeros(m, n);
        if !alpha.is_zero() {
            let a = context
                .member(A, batch)?
                .load_matrix::<T>(context, order, order)?
                .triangle(fill, diagonal)
                .apply(operation);
            let b = context.member(B, batch)?.load_matrix(context, m, n)?;
            result.update(alpha, &if side == Side::Left { a.times(&b) } else { b.times(&a) }, T::zero());
        }
        context.member(C, batch)?.store_matrix(context, &result)?;
    }
    Ok(())
}
