//! trsv: solves `op(A) * x = b` in place, for a triangular matrix.

use crate::data::generate::SolvableTriangle;
use crate::data::scalar::ONE;
use crate::data::sparse::Sparse;
use crate::device::api::blas::level2::TRSV;
use crate::reference::solve::TriangularSystem;
use crate::reference::upstream::Rule;
use crate::routines::blas::prelude::*;

// Upstream's name has M, although the size is N.
pub const ROUTINE: Routine = routine("trsv", "blas2_tensile", trsv).strides(super::triangular_strides).named(|name| {
    name.field(Field::AType).joined(&[Field::Uplo, Field::TransA, Field::Diag]).field(Field::M);
    name.field(Field::Lda).stride(Field::StrideA).field(Field::Incx).stride(Field::StrideX).batch_count();
});

fn trsv(trial: &mut Trial) -> Step {
    let (ty, [n, lda, incx]) = (trial.ty(), trial.case.ints([Field::N, Field::Lda, Field::Incx]));
    let (fill, diagonal): (Fill, Diagonal) = (trial.choice(Field::Uplo)?, trial.choice(Field::Diag)?);
    let operation = trial.choice(Field::TransA)?;
    if let Some(early) = trial.early(&[n], lda < n.max(1) || incx == 0) {
        return trial.returns_early(&TRSV, early);
    }
    trial.upstream = Rule::Norm;
    let x = trial.distinct(X, ty, trial.vector_view(X, n), Content::Random)?;
    let values = SolvableTriangle::new(n as usize, n as usize, ty, trial.kind, diagonal, &mut trial.random);
    let view = trial.matrix_view(A, (n, n)).with(Structure::Triangular(fill, diagonal));
    let a = trial.distinct(A, ty, view, Content::By(&|row, col, random| values.value(row, col, random)))?;

    let outputs = call(trial, &TRSV, &[&a], &x)?;
    trial.check_gaps(&x, &outputs)?;
    for batch in 0..x.count {
        let (matrix, right) = (&Sparse::of_dense(&a.member(batch).apply(operation)), &x.member(batch));
        let system = TriangularSystem { matrix, fill: fill.after(operation), block: n as usize, alpha: ONE, right };
        for output in &outputs {
            let solution = x.member_after(output, batch);
            trial.compare_residual(x.part(output, batch), &solution.values, &system.residual(&solution, ty), || {
                system.solution()
            })?;
        }
    }
    Ok(())
}
