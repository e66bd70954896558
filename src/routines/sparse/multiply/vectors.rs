//! The products of level 2.

use super::{Blocked, Product};
use crate::device::api::sparse::level2::*;
use crate::routines::sparse::conversion::hyb::Hyb;
use crate::routines::sparse::level1::Places;
use crate::routines::sparse::typed_prelude::*;

fn times_vector(trial: &mut Trial, a: Sparse) -> Step<Product> {
    let x = Full::vector(trial, VECTOR_X, a.cols, Content::Random)?;
    let y = Full::vector(trial, VECTOR_Y, a.rows, Content::unless_zero(trial.beta()))?;
    Ok(Product { a, x, op_x: Operation::None, y })
}

pub fn csrmv(trial: &mut Trial) -> Step {
    let (matrix, operation) = (trial.matrix(trial.ty(), Field::M, Field::N)?, trial.choice(TransA)?);
    let stored = Stored::csr(trial, &matrix, trial.choice(BaseA)?);
    times_vector(trial, matrix.apply(operation))?.check(trial, &CSRMV, &|session| {
        stored.bind(session.set(OP_A, operation).set(M, matrix.rows).set(N, matrix.cols), A)
    })
}

pub fn bsrmv(trial: &mut Trial) -> Step {
    let (a, operation) = (Blocked::new(trial, Field::N)?, trial.choice(TransA)?);
    times_vector(trial, a.matrix.apply(operation))?
        .check(trial, &BSRMV, &|session| a.bind(session.set(OP_A, operation), NB))
}

/// The case's `ell_width` counts in mean row lengths.
pub fn hybmv(trial: &mut Trial) -> Step {
    let (matrix, operation) = (trial.matrix(trial.ty(), Field::M, Field::N)?, trial.choice(TransA)?);
    let width = (trial.case.int(Field::EllWidth) * matrix.nnz() as i64).checked_div(matrix.rows as i64).unwrap_or(0);
    let hyb = Hyb::new(trial, &matrix, width)?.made_acceptable(trial);
    times_vector(trial, matrix.apply(operation))?
        .check(trial, &HYBMV, &|session| hyb.bind(session.set(OP_A, operation)))
}

/// Every third row of blocks is masked out, and every other one that is left ends a block early.
pub fn bsrxmv(trial: &mut Trial) -> Step {
    let a = Blocked::new(trial, Field::N)?;
    let (dim, base) = (a.dim, a.stored.base.offset());
    let block_rows = a.matrix.rows / dim;
    let mask: Vec<usize> = (0..block_rows).filter(|block| block % 3 != 2).collect();
    let dropped = |block: usize| usize::from(block % 2 == 1 && !a.matrix.span(block * dim).is_empty());
    let ends: Vec<usize> =
        (0..block_rows).map(|block| a.matrix.offsets[(block + 1) * dim] / (dim * dim) - dropped(block)).collect();
    let seen = a
        .matrix
        .filter(|(row, col, _)| dropped(row / dim) == 0 || col < a.matrix.columns[a.matrix.span(row).end - dim]);

    let product = times_vector(trial, seen)?;
    let [mask_array, ends] = [&mask, &ends].map(|indices| Array::of_indices(DataType::I32, indices, base));
    let outputs = product.run(trial, &BSRXMV, &|session| {
        session.set(OP_A, Operation::None).set(MASK_SIZE, mask.len()).input(MASK, &mask_array)?;
        session.input(ROW_ENDS, &ends)?;
        a.bind(session, NB)
    })?;

    let (rows, all): (Vec<usize>, _) =
        (mask.iter().flat_map(|block| block * dim..(block + 1) * dim).collect(), product.expected(trial));
    let values = Dense::column(rows.iter().map(|&row| all.values.values[row]).collect());
    let expected = Expected { values, bounds: rows.iter().map(|&row| all.bound(row)).collect(), ..all };
    outputs.iter().try_for_each(|output| trial.compare_at(output, &product.y.operand.array, &rows, &expected))
}

/// Here the matrix is dense and x is sparse. What no entry of x multiplies is NaN.
pub fn gemvi(trial: &mut Trial) -> Step {
    let (ty, kind, operation) = (trial.ty(), trial.kind, trial.choice::<Operation>(TransA)?);
    let shape = (trial.size(Field::M)?, trial.size(Field::N)?);
    let (rows, cols) = operation.shape(shape.0, shape.1);
    let x = Places::new(trial, cols)?;
    let is_read = |row, col| x.places.binary_search(&operation.shape(row, col).1).is_ok();
    let content =
        Content::By(&|row, col, random| if is_read(row, col) { random.value(ty, kind) } else { f64::NAN.into() });
    let dense = Full::matrix(trial, FULL_A, shape, Lda, content)?;

    let applied = dense.given().apply(operation);
    let read = Sparse::of_dense(&Dense::from_fn(rows, x.places.len(), |row, entry| applied[(row, x.places[entry])]));
    times_vector(trial, read)?.check(trial, &GEMVI, &|session| {
        x.bind(session.set(OP_A, operation).set(M, shape.0).set(N, shape.1))?;
        dense.bind(session, Role::Input)?;
        session.workspace(&GEMVI_BUFFER_SIZE)
    })
}
