//! trmm: `C = alpha * op(A) * B` or `alpha * B * op(A)`, for a triangular matrix. In place, C is B.

use crate::device::api::blas::level3::TRMM;
use crate::reference::upstream::Rule;
use crate::routines::blas::binding::call_with;
use crate::routines::blas::prelude::*;

pub const ROUTINE: Routine = routine("trmm", "blas3_tensile", trmm)
    .strides(|strides| super::solve_strides(strides.product(Field::StrideC, Field::N, Field::Ldc)))
    .named(|name| {
        use Field::{AType, Alpha, Alphai, Diag, Lda, Ldb, Ldc, Outofplace, StrideA, StrideB, StrideC, TransA, Uplo};
        name.field(AType).or_bad_arg().joined(&[Field::Side, Uplo, TransA, Diag]).fields(&[Field::M, Field::N]);
        name.typed_scalar(Alpha, Alphai)
            .field(Lda)
            .stride(StrideA)
            .field(Ldb)
            .stride(StrideB)
            .field(Ldc)
            .stride(StrideC);
        let placement = if name.record.flag(Outofplace) { "outofplace" } else { "inplace" };
        name.batch_count().always().word(placement);
    });

fn trmm(trial: &mut Trial) -> Step {
    let [m, n, lda, ldb, ldc] = trial.case.ints([Field::M, Field::N, Field::Lda, Field::Ldb, Field::Ldc]);
    let (side, operation): (Side, Operation) = (trial.choice(Field::Side)?, trial.choice(Field::TransA)?);
    let structure = Structure::Triangular(trial.choice(Field::Uplo)?, trial.choice(Field::Diag)?);
    let order = if side == Side::Left { m } else { n };
    if let Some(early) = trial.early(&[m, n], lda < order || ldb < m || ldc < m) {
        return trial.returns_early(&TRMM, early);
    }
    trial.upstream = Rule::Ulps;
    let (ty, alpha) = (trial.ty(), trial.alpha());
    let a = trial.input(A, ty, trial.matrix_view(A, (order, order)).with(structure), Content::unless_zero(alpha))?;
    let b = trial.distinct(B, ty, trial.matrix_view(B, (m, n)), Content::unless_zero(alpha))?;
    let is_apart = trial.case.flag(Field::Outofplace);
    let c = is_apart.then(|| trial.distinct(C, ty, trial.matrix_view(C, (m, n)), Content::Unread)).transpose()?;

    let outputs = match &c {
        Some(c) => call(trial, &TRMM, &[&a, &b], c)?,
        None => call_with(trial, &TRMM, &[&a], &b, |session| {
            session.alias(C.data, B.data).alias(C.step, B.step).alias(C.stride, B.stride);
            Ok(())
        })?,
    };
    trial.compare_operand(c.as_ref().unwrap_or(&b), &outputs, |batch| {
        let (a, b) = (a.member(batch).apply(operation), b.member(batch));
        if side == Side::Left { Sums::product(&a, &b) } else { Sums::product(&b, &a) }.scaled(alpha).within(ty)
    })
}
