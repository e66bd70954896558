//! Level 1: vectors.

use half::f16;
use num_complex::{Complex32, Complex64};

use crate::device::api::blas::level1::*;
use crate::device::api::blas::*;
use crate::host::context::{Context, Done};
use crate::host::element::Element;
use crate::host::{Entry, typed};

pub const TABLE: &[Entry] = &[(&AXPY, typed!(axpy: f32, f64, Complex32, Complex64, f16))];

fn axpy<T: Element>(context: &mut Context) -> Done {
    context.handle()?;
    let (Ok(n @ 1..), Ok(batches @ 1..)) = (context.size(N), context.batches()) else { return Ok(()) };
    let alpha = context.scalar::<T>(ALPHA)?;
    if alpha.is_zero() {
        return Ok(());
    }
    for batch in 0..batches {
        let (x, y) = (context.member(X, batch)?.load_vector::<T>(context, n)?, context.member(Y, batch)?);
        let sums: Vec<T> = y.load_vector::<T>(context, n)?.into_iter().zip(x).map(|(y, x)| y + alpha * x).collect();
        y.store_vector(context, &sums)?;
    }
    Ok(())
}
