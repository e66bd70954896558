//! gemm: `C = alpha * op(A) * op(B) + beta * C`.

use crate::device::api::blas::level3::GEMM;
use crate::routines::blas::prelude::*;

pub const ROUTINE: Routine = routine("gemm", "blas3_tensile", gemm).accepting(takes_floats_and_half).named(|name| {
    use Field::{AType, Alpha, Beta, Lda, Ldb, Ldc, StrideA, StrideB, StrideC, TransA, TransB};
    name.field(AType).or_bad_arg().joined(&[TransA, TransB]).fields(&[
        Field::M,
        Field::N,
        Field::K,
        Alpha,
        Lda,
        Ldb,
        Beta,
        Ldc,
    ]);
    name.batch_count().stride(StrideA).stride(StrideB).stride(StrideC);
    name.word_if(name.record.int(Field::MathMode) == 1, "xf32");
});

fn gemm(trial: &mut Trial) -> Step {
    let [m, n, k, lda, ldb, ldc] = trial.case.ints([Field::M, Field::N, Field::K, Field::Lda, Field::Ldb, Field::Ldc]);
    let (op_a, op_b): (Operation, Operation) = (trial.choice(Field::TransA)?, trial.choice(Field::TransB)?);
    let (a_shape, b_shape) = (op_a.shape(m, k), op_b.shape(k, n));
    if let Some(early) = trial.early(&[m, n], k < 0 || lda < a_shape.0 || ldb < b_shape.0 || ldc < m) {
        return trial.returns_early(&GEMM, early);
    }
    let (ty, alpha, beta) = (trial.ty(), trial.alpha(), trial.beta());
    let a = trial.input(A, ty, trial.matrix_view(A, a_shape), Content::unless_zero(alpha))?;
    let b = trial.input(B, ty, trial.matrix_view(B, b_shape), Content::unless_zero(alpha))?;
    let c = trial.distinct(C, ty, trial.matrix_view(C, (m, n)), Content::unless_zero(beta))?;

    let outputs = call(trial, &GEMM, &[&a, &b], &c)?;
    trial.compare_operand(&c, &outputs, |batch| {
        let product = Sums::product(&a.member(batch).apply(op_a), &b.member(batch).apply(op_b));
        product.update(alpha, beta, c.member(batch)).within(ty)
    })
}
