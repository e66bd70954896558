//! Level 2: a matrix and vectors.

use crate::data::options::Fill;
use crate::device::api::blas::level2::*;
use crate::device::api::blas::*;
use crate::host::context::{Context, Done};
use crate::host::element::Element;
use crate::host::{Entry, typed};

pub const TABLE: &[Entry] = &[(&TRSV, typed!(trsv))];

fn trsv<T: Element>(context: &mut Context) -> Done {
    context.handle()?;
    let (fill, operation, diagonal) = (context.choice::<Fill>(UPLO)?, context.choice(TRANS_A)?, context.choice(DIAG)?);
    let (n, batches) = (context.size(N)?, context.batches()?);
    context.check_leading(A, n.max(1))?;
    context.check_increment(X)?;
    for batch in (0..batches).filter(|_| n > 0) {
        let a = context.member(A, batch)?.load_matrix::<T>(context, n, n)?.triangle(fill, diagonal).apply(operation);
        let x = context.member(X, batch)?;
        let mut values = x.load_vector::<T>(context, n)?;
        a.solve(fill.after(operation), &mut values);
        x.store_vector(context, &values)?;
    }
    Ok(())
}
