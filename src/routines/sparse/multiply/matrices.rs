//! The products of level 3.

use super::{Blocked, Product};
use crate::device::api::sparse::level3::*;
use crate::routines::sparse::typed_prelude::*;

/// `bind` binds `matrix`.
fn times_matrix(
    trial: &mut Trial,
    matrix: &Sparse,
    function: &'static Function,
    bind: &(dyn Fn(&mut Session) -> Step + Sync),
) -> Step {
    let (op_a, op_x, count) = (trial.choice(TransA)?, trial.choice::<Operation>(TransB)?, trial.size(Field::N)?);
    let a = matrix.apply(op_a);
    let x = Full::matrix(trial, FULL_B, op_x.shape(a.cols, count), Ldb, Content::Random)?;
    let y = Full::matrix(trial, FULL_C, (a.rows, count), Ldc, Content::unless_zero(trial.beta()))?;
    Product { a, x, op_x, y }
        .check(trial, function, &|session| bind(session.set(OP_A, op_a).set(OP_B, op_x).set(N, count)))
}

/// The first csrmm lacks an operation on B. It takes the cases that transpose nothing, and csrmm2 the rest.
pub fn csrmm(trial: &mut Trial) -> Step {
    let matrix = trial.matrix(trial.ty(), Field::M, Field::K)?;
    let stored = Stored::csr(trial, &matrix, trial.choice(BaseA)?);
    let is_plain = [trial.choice::<Operation>(TransA)?, trial.choice(TransB)?] == [Operation::None; 2];
    times_matrix(trial, &matrix, if is_plain { &CSRMM } else { &CSRMM2 }, &|session| {
        stored.bind(session.set(M, matrix.rows).set(K, matrix.cols), A)
    })
}

pub fn bsrmm(trial: &mut Trial) -> Step {
    let a = Blocked::new(trial, Field::K)?;
    times_matrix(trial, &a.matrix, &BSRMM, &|session| a.bind(session, KB))
}

/// `C = alpha * A * B + beta * C` for a dense A and a B in compressed columns. Transposed, it is like the others.
pub fn gemmi(trial: &mut Trial) -> Step {
    let (b, count) = (trial.matrix(trial.ty(), Field::K, Field::N)?.apply(Operation::Transpose), trial.size(Field::M)?);
    let (stored, n, k) = (Stored::csr(trial, &b, Base::Zero), b.rows, b.cols);
    let x = Full::new(trial, FULL_A, (k, count), (Order::Row, trial.size(Lda)?), Content::Random)?;
    let y = Full::new(trial, FULL_C, (n, count), (Order::Row, trial.size(Ldc)?), Content::unless_zero(trial.beta()))?;
    Product { a: b, x, op_x: Operation::None, y }
        .check(trial, &GEMMI, &|session| stored.bind(session.set(M, count).set(N, n).set(K, k), B))
}
