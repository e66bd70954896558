//! Implements axpyi, doti, dotci, gthr, gthrz, roti and sctr.

use crate::api::sparse::level1::{AXPYI, COSINE, DOTCI, DOTI, GTHR, GTHRZ, RESULT, ROTI, SCTR, SINE};
use crate::api::sparse::typed::{X_INDICES, X_NNZ};
use crate::api::sparse::{ALPHA, BASE, X, Y};
use crate::api::status::Status;
use crate::cpu_backend::context::{CallResult, Context};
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

/// Returns the address of each element of y for which x has an entry.
fn y_addresses<T>(context: &mut Context) -> Result<Vec<u64>, Status> {
    let indices = context.load_indices(X_INDICES, context.size(X_NNZ)?, context.choice::<Base>(BASE)?.offset())?;
    Ok(indices
        .into_iter()
        .map(|index| context.address(Y) + (index * size_of::<T>()) as u64)
        .collect())
}

fn load_y<T: Element>(context: &mut Context) -> Result<Vec<T>, Status> {
    let addresses = y_addresses::<T>(context)?.into_iter();
    addresses
        .map(|address| {
            Ok(bytemuck::pod_read_unaligned(
                context.device.memory.bytes(address, size_of::<T>())?,
            ))
        })
        .collect()
}

fn store_y<T: Element>(context: &mut Context, values: impl IntoIterator<Item = T>) -> CallResult {
    let pairs = y_addresses::<T>(context)?.into_iter().zip(values);
    for (address, value) in pairs {
        context.device.memory.store_as(address, T::TYPE, &[value])?;
    }
    Ok(())
}

fn load_pairs<T: Element>(context: &mut Context) -> Result<Vec<(T, T)>, Status> {
    Ok(context
        .load::<T>(X, context.size(X_NNZ)?)?
        .into_iter()
        .zip(load_y(context)?)
        .collect())
}

fn axpyi<T: Element>(context: &mut Context) -> CallResult {
    let alpha = context.scalar::<T>(ALPHA)?;
    let pairs = load_pairs::<T>(context)?;
    store_y(context, pairs.into_iter().map(|(x, y)| alpha * x + y))
}

fn dot<T: Element>(context: &mut Context) -> CallResult {
    let conjugate = context.is(&DOTCI);
    let sum = load_pairs::<T>(context)?
        .into_iter()
        .fold(T::zero(), |sum, (x, y)| sum + x.conj_if(conjugate) * y);
    context.write_result(RESULT, sum)
}

fn gather<T: Element>(context: &mut Context) -> CallResult {
    let y = load_y::<T>(context)?;
    context.store(X, &y)?;
    if context.is(&GTHRZ) {
        store_y(context, std::iter::repeat(T::zero()))
    } else {
        Ok(())
    }
}

fn scatter<T: Element>(context: &mut Context) -> CallResult {
    let x = context.load::<T>(X, context.size(X_NNZ)?)?;
    store_y(context, x)
}

fn roti<T: Element>(context: &mut Context) -> CallResult {
    let c = context.scalar::<T>(COSINE)?;
    let s = context.scalar::<T>(SINE)?;
    let (x, y): (Vec<T>, Vec<T>) = load_pairs::<T>(context)?
        .into_iter()
        .map(|(x, y)| (c * x + s * y, c * y - s * x))
        .unzip();
    context.store(X, &x)?;
    store_y(context, y)
}
