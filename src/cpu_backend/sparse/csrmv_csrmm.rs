//! Implements csrmv, bsrmv, hybmv, bsrxmv, gemvi, csrmm, csrmm2, bsrmm and gemmi.

use super::dense::DenseColumns;
use super::formats::Hyb;
use super::matrix::{Rows, base_of};
use super::{report_workspace, use_workspace};
use crate::api::sparse::level2::{BSRMV, BSRXMV, CSRMV, GEMVI, GEMVI_BUFFER_SIZE, HYBMV, MASK, MASK_SIZE, ROW_ENDS};
use crate::api::sparse::level3::{BSRMM, CSRMM, CSRMM2, GEMMI, KB};
use crate::api::sparse::typed::{
    B, DENSE_A, DENSE_B, DENSE_C, DenseParams, HYB, K, NB, VECTOR_X, VECTOR_Y, X_INDICES, X_NNZ,
};
use crate::api::sparse::{A, ALPHA, BASE, BETA, BLOCK_DIM, M, MB, N, OP_A, OP_B, X, Y};
use crate::api::status::Status;
use crate::cpu_backend::context::{CallResult, Context};
use crate::cpu_backend::element::Element;
use crate::cpu_backend::{Entry, typed};
use crate::data::options::{Base, Operation};

pub const TABLE: &[Entry] = &[
    (&CSRMV, typed!(times_vector)),
    (&BSRMV, typed!(times_vector)),
    (&HYBMV, typed!(times_vector)),
    (&BSRXMV, typed!(bsrxmv)),
    (&GEMVI_BUFFER_SIZE, report_workspace),
    (&GEMVI, typed!(gemvi)),
    (&CSRMM, typed!(times_matrix)),
    (&CSRMM2, typed!(times_matrix)),
    (&BSRMM, typed!(times_matrix)),
    (&GEMMI, typed!(gemmi)),
];

/// Computes `op(output) = alpha * a * op(input) + beta * op(output)`, where the dense operands have `count` columns.
fn multiply<T: Element>(
    context: &mut Context,
    a: &Rows<T>,
    count: usize,
    [input, output]: [(DenseParams, Operation); 2],
) -> CallResult {
    let alpha = context.scalar::<T>(ALPHA)?;
    let beta = context.scalar::<T>(BETA)?;
    let x = DenseColumns::<T>::load(context, input.0, input.1, (a.cols, count))?;
    let mut y = DenseColumns::<T>::load(context, output.0, output.1, (a.rows.len(), count))?;
    for (x, y) in x.columns.iter().zip(&mut y.columns) {
        for (row, element) in y.iter_mut().enumerate() {
            *element = element.updated(alpha, a.dot(row, |col| x[col]), beta);
        }
    }
    y.store(context, output.0, output.1)
}

fn times_vector<T: Element>(context: &mut Context) -> CallResult {
    let a = if context.takes(HYB) {
        context.object::<Hyb>(HYB)?.cast::<T>()
    } else {
        Rows::load_a(context, if context.takes(NB) { NB } else { N })?
    };
    multiply(
        context,
        &a.apply(context.choice(OP_A)?),
        1,
        [VECTOR_X, VECTOR_Y].map(|vector| (vector, Operation::None)),
    )
}

fn times_matrix<T: Element>(context: &mut Context) -> CallResult {
    let a = Rows::<T>::load_a(context, if context.takes(KB) { KB } else { K })?.apply(context.choice(OP_A)?);
    let op_b = if context.takes(OP_B) {
        context.choice(OP_B)?
    } else {
        Operation::None
    };
    multiply(
        context,
        &a,
        context.size(N)?,
        [(DENSE_B, op_b), (DENSE_C, Operation::None)],
    )
}

/// Implements gemmi as its transpose, which is the product of a CSR matrix and a dense one.
fn gemmi<T: Element>(context: &mut Context) -> CallResult {
    let b = Rows::<T>::load_csr(context, B, context.size(N)?, context.size(K)?)?;
    multiply(
        context,
        &b,
        context.size(M)?,
        [DENSE_A, DENSE_C].map(|matrix| (matrix, Operation::Transpose)),
    )
}

fn bsrxmv<T: Element>(context: &mut Context) -> CallResult {
    if context.choice::<Operation>(OP_A)? != Operation::None {
        return Err(Status::NotSupported);
    }
    let alpha = context.scalar::<T>(ALPHA)?;
    let beta = context.scalar::<T>(BETA)?;
    let blocks = context.size(MB)?;
    let dim = context.size(BLOCK_DIM)?;
    let base = base_of(context, A)?;
    let starts = context.load_indices(A.offsets, blocks, base)?;
    let ends = context.load_indices(ROW_ENDS, blocks, base)?;
    let mut a = Rows::<T>::load_a(context, NB)?;
    let x = context.load::<T>(X, a.cols)?;
    let mut y = context.load::<T>(Y, a.rows.len())?;
    for block in context.load_indices(MASK, context.size(MASK_SIZE)?, base)? {
        let length = ends
            .get(block)
            .and_then(|end| end.checked_sub(starts[block]))
            .ok_or(Status::IllegalAddress)?;
        for (row, element) in y.iter_mut().enumerate().skip(block * dim).take(dim) {
            a.rows[row].truncate(length * dim);
            *element = element.updated(alpha, a.dot(row, |col| x[col]), beta);
        }
    }
    context.store(Y, &y)
}

fn gemvi<T: Element>(context: &mut Context) -> CallResult {
    use_workspace(context)?;
    let operation = context.choice::<Operation>(OP_A)?;
    let nnz = context.size(X_NNZ)?;
    let (rows, cols) = operation.shape(context.size(M)?, context.size(N)?);
    let dense = DenseColumns::<T>::load(context, DENSE_A, operation, (rows, cols))?;
    let indices = context.load_indices(X_INDICES, nnz, context.choice::<Base>(BASE)?.offset())?;

    // Keep only the columns for which x has an entry. The product is then with the values of x.
    let mut a = Rows {
        cols: nnz,
        rows: vec![Vec::new(); rows],
    };
    for (entry, &col) in indices.iter().enumerate() {
        let column = dense.columns.get(col).ok_or(Status::IllegalAddress)?;
        for (row, &value) in a.rows.iter_mut().zip(column) {
            row.push((entry, value));
        }
    }
    multiply(
        context,
        &a,
        1,
        [VECTOR_X, VECTOR_Y].map(|vector| (vector, Operation::None)),
    )
}
