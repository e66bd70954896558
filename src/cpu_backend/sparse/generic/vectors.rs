//! Implements Axpby, Rot, Gather, Scatter and SpVV.

use num_complex::{Complex32, Complex64};

use super::require_matching_sizes;
use crate::api::sparse::descriptors::VALUE_TYPE;
use crate::api::sparse::generic::{
    AXPBY, COSINE, GATHER, RESULT, ROT, SCATTER, SINE, SPARSE_X, SPVV, SPVV_BUFFER_SIZE, VEC_Y,
};
use crate::api::sparse::{ALPHA, BETA, OP_A};
use crate::api::status::Status;
use crate::cpu_backend::context::{CallResult, Context};
use crate::cpu_backend::element::Element;
use crate::cpu_backend::sparse::descriptors::{Descriptor, DnMat, SpMat};
use crate::cpu_backend::sparse::{report_workspace, use_workspace};
use crate::cpu_backend::{Entry, typed};
use crate::data::options::Operation;
use crate::data::scalar::DataType;

pub const TABLE: &[Entry] = &[
    (&AXPBY, |context| dispatch_update(context, Update::Axpby)),
    (&ROT, |context| dispatch_update(context, Update::Rot)),
    (&GATHER, |context| dispatch_update(context, Update::Gather)),
    (&SCATTER, |context| dispatch_update(context, Update::Scatter)),
    (&SPVV_BUFFER_SIZE, report_workspace),
    (&SPVV, typed!(spvv: f32, f64, Complex32, Complex64, i32)),
];

#[derive(Clone, Copy, PartialEq)]
enum Update {
    Axpby,
    Rot,
    Gather,
    Scatter,
}

/// Runs `update` in the type of y, since these functions have no compute type. Narrow types are computed in `f32`.
fn dispatch_update(context: &mut Context, kind: Update) -> CallResult {
    match Descriptor::of(context, VEC_Y)?.choice(VALUE_TYPE)? {
        DataType::F64 => update::<f64>(context, kind),
        DataType::C32 => update::<Complex32>(context, kind),
        DataType::C64 => update::<Complex64>(context, kind),
        _ => update::<f32>(context, kind),
    }
}

fn operands<T: Element>(context: &mut Context) -> Result<(SpMat, DnMat<T>), Status> {
    let x = SpMat::of(context, SPARSE_X, 0)?;
    let y = DnMat::load(context, VEC_Y, 0)?;
    require_matching_sizes(x.rows == y.rows)?;
    Ok((x, y))
}

fn update<T: Element>(context: &mut Context, kind: Update) -> CallResult {
    let (x, mut y) = operands::<T>(context)?;
    let (indices, mut values): (Vec<usize>, Vec<T>) = x
        .entries::<T>(context)?
        .into_iter()
        .map(|(index, _, value)| (index, value))
        .unzip();
    let pairs = indices.iter().copied().zip(&mut values);
    match kind {
        Update::Axpby => {
            let alpha = context.scalar::<T>(ALPHA)?;
            let beta = context.scalar::<T>(BETA)?;
            for old in &mut y.values {
                *old = old.updated(T::zero(), T::zero(), beta);
            }
            for (index, x) in pairs {
                y.values[index] += alpha * *x;
            }
        }
        Update::Rot => {
            let c = context.scalar::<T>(COSINE)?;
            let s = context.scalar::<T>(SINE)?;
            for (index, x) in pairs {
                (*x, y.values[index]) = (c * *x + s * y.values[index], c * y.values[index] - s * *x);
            }
        }
        Update::Gather => {
            for (index, x) in pairs {
                *x = y.values[index];
            }
        }
        Update::Scatter => {
            for (index, x) in pairs {
                y.values[index] = *x;
            }
        }
    }
    if matches!(kind, Update::Rot | Update::Gather) {
        x.store_values(context, &values)?;
    }
    match kind {
        Update::Axpby => y.store(context),
        Update::Rot | Update::Scatter => y.store_at(context, &indices),
        Update::Gather => Ok(()),
    }
}

fn spvv<T: Element>(context: &mut Context) -> CallResult {
    use_workspace(context)?;
    let (x, y) = operands::<T>(context)?;
    let operation = context.choice::<Operation>(OP_A)?;
    let term =
        |(index, _, x): (usize, usize, T)| x.conj_if(operation == Operation::ConjugateTranspose) * y.values[index];
    let sum = x.entries(context)?.into_iter().map(term).fold(T::zero(), T::add);
    context.write_result(RESULT, sum)
}
