//! Level 1: vectors. A size or a batch count below 1 is a quick return.

use half::f16;
use num_complex::{Complex32, Complex64};

use super::shape::Shape;
use crate::api::blas::level1::{
    ASUM, AXPY, AXPY_EX, COPY, DOT, DOT_EX, DOTC, DOTC_EX, DOTU, IAMAX, IAMIN, NRM2, NRM2_EX, RESULT, SCAL,
    SCAL_BY_REAL, SCAL_EX, SWAP,
};
use crate::api::blas::{INCX, Mirror, N, X, Y};
use crate::api::status::Status;
use crate::cpu_backend::context::{Context, Done};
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
    (&DOT, |context| dot_in_its_type(context, Mirror::Plain)),
    (&DOTU, |context| dot_in_its_type(context, Mirror::Plain)),
    (&DOT_EX, |context| dot_in_its_type(context, Mirror::Plain)),
    (&DOTC, |context| dot_in_its_type(context, Mirror::Conjugate)),
    (&DOTC_EX, |context| dot_in_its_type(context, Mirror::Conjugate)),
    (&ASUM, |context| measure(context, Measure::AbsoluteSum)),
    (&NRM2, |context| measure(context, Measure::Norm)),
    (&NRM2_EX, |context| measure(context, Measure::Norm)),
    (&IAMAX, |context| measure(context, Measure::PlaceOfLargest)),
    (&IAMIN, |context| measure(context, Measure::PlaceOfSmallest)),
];

/// The shape of the call's vectors and the number of members, unless it has nothing to do.
pub fn work(context: &mut Context) -> Result<Option<(Shape, usize)>, Status> {
    context.check_options()?;
    let (Ok(n @ 1..), Ok(batches @ 1..)) = (context.size(N), context.batches()) else {
        return Ok(None);
    };
    Ok(Some((Shape::vector(n), batches)))
}

fn axpy<T: Element>(context: &mut Context) -> Done {
    let Some((shape, batches)) = work(context)? else {
        return Ok(());
    };
    (0..batches).try_for_each(|batch| {
        let factors = (context.alpha_of(batch)?, T::one());
        context.accumulate_member(batch, (Y, Y, shape), factors, &|context, batch| {
            context.fetch(X, shape, batch)
        })
    })
}

fn scal<T: Element>(context: &mut Context) -> Done {
    let Some((shape, batches)) = work(context)?.filter(|_| context.int(INCX) > 0) else {
        return Ok(());
    };
    (0..batches).try_for_each(|batch| {
        let alpha = context.alpha_of::<T>(batch)?;
        let scaled: Vec<T> = context
            .fetch::<T>(X, shape, batch)?
            .values
            .into_iter()
            .map(|x| alpha * x)
            .collect();
        context.member(X, batch)?.store(context, shape, &scaled)
    })
}

fn copy<T: Element>(context: &mut Context) -> Done {
    let Some((shape, batches)) = work(context)? else {
        return Ok(());
    };
    (0..batches).try_for_each(|batch| {
        let x = context.fetch::<T>(X, shape, batch)?;
        context.member(Y, batch)?.store(context, shape, &x.values)
    })
}

fn swap<T: Element>(context: &mut Context) -> Done {
    let Some((shape, batches)) = work(context)? else {
        return Ok(());
    };
    (0..batches).try_for_each(|batch| map_pairs::<T>(context, shape, batch, &|x, y| (y, x)))
}

/// Replaces each element of x and its partner in y.
pub fn map_pairs<T: Element>(context: &mut Context, shape: Shape, batch: usize, map: &dyn Fn(T, T) -> (T, T)) -> Done {
    let (x, y) = (
        context.fetch::<T>(X, shape, batch)?,
        context.fetch::<T>(Y, shape, batch)?,
    );
    let (x, y): (Vec<T>, Vec<T>) = x.values.into_iter().zip(y.values).map(|(x, y)| map(x, y)).unzip();
    context.member(X, batch)?.store(context, shape, &x)?;
    context.member(Y, batch)?.store(context, shape, &y)
}

/// Writes one result for each member: `of` it, or zero if the vectors are empty.
fn reduce(context: &mut Context, of: &dyn Fn(&mut Context, Shape, usize) -> Result<Value, Status>) -> Done {
    let (work, ty, batches) = (work(context)?, context.type_of(RESULT), context.batches().unwrap_or(0));
    let result = |batch| work.map_or(Ok(Value::ZERO), |(shape, _)| of(context, shape, batch));
    let results: Vec<Value> = (0..batches).map(result).collect::<Result<_, _>>()?;
    let stored = context.mode_bytes(RESULT.data, results.len() * ty.size())?;
    stored
        .chunks_exact_mut(ty.size())
        .zip(results)
        .for_each(|(bytes, result)| ty.encode(result, bytes));
    Ok(())
}

fn dot_in_its_type(context: &mut Context, mirror: Mirror) -> Done {
    match context.ty()? {
        DataType::F16 => dot::<f16>(context, mirror),
        DataType::F64 => dot::<f64>(context, mirror),
        DataType::C32 => dot::<Complex32>(context, mirror),
        DataType::C64 => dot::<Complex64>(context, mirror),
        _ => dot::<f32>(context, mirror),
    }
}

fn dot<T: Element>(context: &mut Context, mirror: Mirror) -> Done {
    reduce(context, &|context, shape, batch| {
        let (x, y) = (
            context.fetch::<T>(X, shape, batch)?,
            context.fetch::<T>(Y, shape, batch)?,
        );
        let terms = x
            .values
            .into_iter()
            .zip(y.values)
            .map(|(x, y)| x.conj_if(mirror == Mirror::Conjugate) * y);
        Ok(terms.fold(T::zero(), |sum, term| sum + term).widen())
    })
}

#[derive(Clone, Copy)]
enum Measure {
    AbsoluteSum,
    Norm,
    PlaceOfLargest,
    PlaceOfSmallest,
}

impl Measure {
    /// `R` is the real type to compute in.
    fn of<R: Element + num_traits::Float>(self, x: &[Value]) -> Value {
        let parts = x.iter().map(|x| [x.re, x.im].map(|part| R::narrow(part.abs().into())));
        let sizes = parts.clone().map(|[re, im]| re + im);
        let place_of = |wins: fn(&R, &R) -> bool| {
            let best = sizes
                .clone()
                .zip(1usize..)
                .reduce(|best, next| if wins(&next.0, &best.0) { next } else { best });
            Value::from(best.map_or(0.0, |(_, place)| place as f64))
        };
        match self {
            Self::AbsoluteSum => sizes.clone().fold(R::zero(), |sum, size| sum + size).widen(),
            Self::Norm => parts
                .fold(R::zero(), |sum, [re, im]| sum + (re * re + im * im))
                .sqrt()
                .widen(),
            Self::PlaceOfLargest => place_of(R::gt),
            Self::PlaceOfSmallest => place_of(R::lt),
        }
    }
}

fn measure(context: &mut Context, measure: Measure) -> Done {
    let is_double = context.ty()?.real_part() == DataType::F64;
    reduce(context, &|context, shape, batch| {
        let x = if context.int(INCX) > 0 {
            context.fetch(X, shape, batch)?.values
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
