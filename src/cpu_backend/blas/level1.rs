//! Implements axpy, scal, copy, swap, dot, dotu, dotc, asum, nrm2, iamax and iamin, with their `_ex` forms.
//!
//! A size or a batch count below 1 is a quick return.

use half::f16;
use num_complex::{Complex32, Complex64};

use super::shape::Shape;
use crate::api::blas::level1::{
    ASUM, AXPY, AXPY_EX, COPY, DOT, DOT_EX, DOTC, DOTC_EX, DOTU, IAMAX, IAMIN, NRM2, NRM2_EX, RESULT, SCAL,
    SCAL_BY_REAL, SCAL_EX, SWAP,
};
use crate::api::blas::{Conjugation, INCX, N, X, Y};
use crate::api::status::Status;
use crate::cpu_backend::context::{CallResult, Context};
use crate::cpu_backend::element::Element;
use crate::cpu_backend::{Entry, typed};
use crate::data::scalar::{DataType, Value};

pub const TABLE: &[Entry] = &[
    (&AXPY, typed!(axpy: f32, f64, Complex32, Complex64, f16)),
    (&AXPY_EX, typed!(axpy: f32, f64, Complex32, Complex64, f16)),
    (&SCAL, typed!(scal)),
    (&SCAL_BY_REAL, typed!(scal)),
    (&SCAL_EX, typed!(scal: f32, f64, Complex32, Complex64, f16)),
    (&COPY, typed!(copy)),
    (&SWAP, typed!(swap)),
    (&DOT, |context| dispatch_dot(context, Conjugation::Plain)),
    (&DOTU, |context| dispatch_dot(context, Conjugation::Plain)),
    (&DOT_EX, |context| dispatch_dot(context, Conjugation::Plain)),
    (&DOTC, |context| dispatch_dot(context, Conjugation::Conjugate)),
    (&DOTC_EX, |context| dispatch_dot(context, Conjugation::Conjugate)),
    (&ASUM, |context| measure(context, Measure::AbsoluteSum)),
    (&NRM2, |context| measure(context, Measure::Norm)),
    (&NRM2_EX, |context| measure(context, Measure::Norm)),
    (&IAMAX, |context| measure(context, Measure::IndexOfMax)),
    (&IAMIN, |context| measure(context, Measure::IndexOfMin)),
];

/// Checks the options. Returns the shape of the vectors and the batch count, or `None` for a quick return.
pub fn checked_sizes(context: &mut Context) -> Result<Option<(Shape, usize)>, Status> {
    context.check_options()?;
    let (Ok(n @ 1..), Ok(batch_count @ 1..)) = (context.size(N), context.batch_count()) else {
        return Ok(None);
    };
    Ok(Some((Shape::vector(n), batch_count)))
}

fn axpy<T: Element>(context: &mut Context) -> CallResult {
    let Some((shape, batch_count)) = checked_sizes(context)? else {
        return Ok(());
    };
    for batch_index in 0..batch_count {
        let scalars = (context.alpha_of(batch_index)?, T::one());
        context.accumulate_one(batch_index, (Y, Y, shape), scalars, &|context, batch_index| {
            context.fetch(X, shape, batch_index)
        })?;
    }
    Ok(())
}

fn scal<T: Element>(context: &mut Context) -> CallResult {
    let Some((shape, batch_count)) = checked_sizes(context)? else {
        return Ok(());
    };
    if context.int(INCX) <= 0 {
        return Ok(());
    }
    for batch_index in 0..batch_count {
        let alpha = context.alpha_of::<T>(batch_index)?;
        let scaled: Vec<T> = context
            .fetch::<T>(X, shape, batch_index)?
            .values
            .into_iter()
            .map(|x| alpha * x)
            .collect();
        context.locate(X, batch_index)?.store(context, shape, &scaled)?;
    }
    Ok(())
}

fn copy<T: Element>(context: &mut Context) -> CallResult {
    let Some((shape, batch_count)) = checked_sizes(context)? else {
        return Ok(());
    };
    for batch_index in 0..batch_count {
        let x = context.fetch::<T>(X, shape, batch_index)?;
        context.locate(Y, batch_index)?.store(context, shape, &x.values)?;
    }
    Ok(())
}

fn swap<T: Element>(context: &mut Context) -> CallResult {
    let Some((shape, batch_count)) = checked_sizes(context)? else {
        return Ok(());
    };
    for batch_index in 0..batch_count {
        map_pairs::<T>(context, shape, batch_index, &|x, y| (y, x))?;
    }
    Ok(())
}

/// Replaces each pair `(x[i], y[i])` with the result of `map`.
pub fn map_pairs<T: Element>(
    context: &mut Context,
    shape: Shape,
    batch_index: usize,
    map: &dyn Fn(T, T) -> (T, T),
) -> CallResult {
    let x = context.fetch::<T>(X, shape, batch_index)?;
    let y = context.fetch::<T>(Y, shape, batch_index)?;
    let (x, y): (Vec<T>, Vec<T>) = x.values.into_iter().zip(y.values).map(|(x, y)| map(x, y)).unzip();
    context.locate(X, batch_index)?.store(context, shape, &x)?;
    context.locate(Y, batch_index)?.store(context, shape, &y)
}

/// Writes the result of `reduction` for each batch index, or zero if the vectors are empty.
fn reduce(
    context: &mut Context,
    reduction: &dyn Fn(&mut Context, Shape, usize) -> Result<Value, Status>,
) -> CallResult {
    let sizes = checked_sizes(context)?;
    let ty = context.type_of(RESULT);
    let batch_count = context.batch_count().unwrap_or(0);
    let mut results = vec![Value::ZERO; batch_count];
    if let Some((shape, _)) = sizes {
        for (batch_index, result) in results.iter_mut().enumerate() {
            *result = reduction(context, shape, batch_index)?;
        }
    }
    let space = context.scalar_space()?;
    let stored = context.output(space, RESULT.data, results.len() * ty.size())?;
    for (bytes, result) in stored.chunks_exact_mut(ty.size()).zip(results) {
        ty.encode(result, bytes);
    }
    Ok(())
}

fn dispatch_dot(context: &mut Context, conjugation: Conjugation) -> CallResult {
    match context.ty()? {
        DataType::F16 => dot::<f16>(context, conjugation),
        DataType::F64 => dot::<f64>(context, conjugation),
        DataType::C32 => dot::<Complex32>(context, conjugation),
        DataType::C64 => dot::<Complex64>(context, conjugation),
        _ => dot::<f32>(context, conjugation),
    }
}

fn dot<T: Element>(context: &mut Context, conjugation: Conjugation) -> CallResult {
    reduce(context, &|context, shape, batch_index| {
        let x = context.fetch::<T>(X, shape, batch_index)?;
        let y = context.fetch::<T>(Y, shape, batch_index)?;
        let terms = x
            .values
            .into_iter()
            .zip(y.values)
            .map(|(x, y)| x.conj_if(conjugation == Conjugation::Conjugate) * y);
        Ok(terms.fold(T::zero(), |sum, term| sum + term).widen())
    })
}

/// The real number that asum, nrm2, iamax or iamin computes from a vector.
#[derive(Clone, Copy)]
enum Measure {
    AbsoluteSum,
    Norm,
    IndexOfMax,
    IndexOfMin,
}

impl Measure {
    /// Computes the measure of `x` in the real type `R`. An index counts from 1.
    fn of<R: Element + num_traits::Float>(self, x: &[Value]) -> Value {
        let parts = x.iter().map(|x| [x.re, x.im].map(|part| R::narrow(part.abs().into())));
        let magnitudes = parts.clone().map(|[re, im]| re + im);
        let index_of = |wins: fn(&R, &R) -> bool| {
            let best = magnitudes
                .clone()
                .zip(1usize..)
                .reduce(|best, next| if wins(&next.0, &best.0) { next } else { best });
            Value::from(best.map_or(0.0, |(_, index)| index as f64))
        };
        match self {
            Self::AbsoluteSum => magnitudes
                .clone()
                .fold(R::zero(), |sum, magnitude| sum + magnitude)
                .widen(),
            Self::Norm => {
                // A power of two near the largest part keeps the squares in range, and changes no rounding.
                let largest = parts.clone().flatten().fold(R::zero(), R::max);
                let scale = if largest.is_normal() {
                    R::narrow(largest.widen().re.log2().floor().exp2().into())
                } else {
                    R::one()
                };
                let scaled = parts.map(|parts| parts.map(|part| part / scale));
                let squares = scaled.fold(R::zero(), |sum, [re, im]| sum + (re * re + im * im));
                (squares.sqrt() * scale).widen()
            }
            Self::IndexOfMax => index_of(R::gt),
            Self::IndexOfMin => index_of(R::lt),
        }
    }
}

fn measure(context: &mut Context, measure: Measure) -> CallResult {
    let is_double = context.ty()?.real_part() == DataType::F64;
    reduce(context, &|context, shape, batch_index| {
        let x = if context.int(INCX) > 0 {
            context.fetch(X, shape, batch_index)?.values
        } else {
            Vec::new()
        };
        Ok(if is_double {
            measure.of::<f64>(&x)
        } else {
            measure.of::<f32>(&x)
        })
    })
}
