//! axpy: `y = alpha * x + y`.

use crate::device::api::blas::level1::AXPY;
use crate::reference::upstream::Rule;
use crate::routines::blas::prelude::*;

pub const ROUTINE: Routine =
    routine("axpy", "blas1", axpy).accepting(takes_floats_and_half).strides(super::vector_strides).named(|name| {
        name.field(Field::AType).or_bad_arg().fields(&[Field::N, Field::Alpha, Field::Alphai]);
        name.field(Field::Incx).stride(Field::StrideX).field(Field::Incy).stride(Field::StrideY).batch_count();
    });

fn axpy(trial: &mut Trial) -> Step {
    let (ty, n, alpha) = (trial.ty(), trial.case.int(Field::N), trial.alpha());
    if n <= 0 || trial.batch_count() <= 0 {
        return trial.returns_early(&AXPY, Early::QuickReturn);
    }
    trial.upstream = Rule::Ulps;
    let x = trial.input(X, ty, trial.vector_view(X, n), Content::unless_zero(alpha))?;
    let y = trial.distinct(Y, ty, trial.vector_view(Y, n), Content::Random)?;
    let outputs = call(trial, &AXPY, &[&x], &y)?;
    trial.compare_operand(&y, &outputs, |batch| {
        Sums::of(x.member(batch)).scaled(alpha).plus(Sums::of(y.member(batch))).within(ty)
    })
}
