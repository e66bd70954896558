//! Level 1: a sparse vector and a dense one.

use crate::api::sparse::level1::{AXPYI, COSINE, DOTCI, DOTI, GTHR, GTHRZ, RESULT, ROTI, SCTR, SINE};
use crate::api::sparse::typed::{X_INDICES, X_NNZ};
use crate::api::sparse::{ALPHA, BASE, X, Y};
use crate::api::status::Status;
use crate::cpu_backend::context::{Context, Done};
use crate::cpu_backend::element::Element;
use crate::cpu_backend::{Entry, typed};
use crate::data::options::Base;

pub const TABLE: &[Entry] = &[
    (&AXPYI, typed!(axpyi)),
    (&DOTI, typed!(dot)),
    (&DOTCI, typed!(dot)),
    (&GTHR, typed!(gather)),
    (&GTHRZ, typed!(gather)),
    (&ROTI, typed!(roti: f32, f64)),
    (&SCTR, typed!(scatter)),
];

/// Where the elements of y are that x has entries for.
fn addresses<T>(context: &mut Context) -> Result<Vec<u64>, Status> {
    let indices = context.load_indices(X_INDICES, context.size(X_NNZ)?, context.choice::<Base>(BASE)?.offset())?;
    Ok(indices
        .into_iter()
        .map(|index| context.address(Y) + (index * size_of::<T>()) as u64)
        .collect())
}

fn load_y<T: Element>(context: &mut Context) -> Result<Vec<T>, Status> {
    let addresses = addresses::<T>(context)?.into_iter();
    addresses
        .map(|address| {
            Ok(bytemuck::pod_read_unaligned(
                context.machine.memory.bytes(address, size_of::<T>())?,
            ))
        })
        .collect()
}

fn store_y<T: Element>(context: &mut Context, values: impl IntoIterator<Item = T>) -> Done {
    let mut pairs = addresses::<T>(context)?.into_iter().zip(values);
    pairs.try_for_each(|(address, value)| context.machine.memory.store_as(address, T::TYPE, &[value]))
}

fn load_pairs<T: Element>(context: &mut Context) -> Result<Vec<(T, T)>, Status> {
    Ok(context
        .load::<T>(X, context.size(X_NNZ)?)?
        .into_iter()
        .zip(load_y(context)?)
        .collect())
}

fn axpyi<T: Element>(context: &mut Context) -> Done {
    let (alpha, pairs) = (context.scalar::<T>(ALPHA)?, load_pairs::<T>(context)?);
    store_y(context, pairs.into_iter().map(|(x, y)| alpha * x + y))
}

fn dot<T: Element>(context: &mut Context) -> Done {
    let conjugate = context.is(&DOTCI);
    let sum = load_pairs::<T>(context)?
        .into_iter()
        .fold(T::zero(), |sum, (x, y)| sum + x.conj_if(conjugate) * y);
    context.write_result(RESULT, sum)
}

fn gather<T: Element>(context: &mut Context) -> Done {
    let y = load_y::<T>(context)?;
    context.store(X, &y)?;
    if context.is(&GTHRZ) {
        store_y(context, std::iter::repeat(T::zero()))
    } else {
        Ok(())
    }
}

fn scatter<T: Element>(context: &mut Context) -> Done {
    let x = context.load::<T>(X, context.size(X_NNZ)?)?;
    store_y(context, x)
}

fn roti<T: Element>(context: &mut Context) -> Done {
    let (c, s) = (context.scalar::<T>(COSINE)?, context.scalar::<T>(SINE)?);
    let (x, y): (Vec<T>, Vec<T>) = load_pairs::<T>(context)?
        .into_iter()
        .map(|(x, y)| (c * x + s * y, c * y - s * x))
        .unzip();
    context.store(X, &x)?;
    store_y(context, y)
}
