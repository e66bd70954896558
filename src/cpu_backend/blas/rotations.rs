//! Implements rot, rotm, rotg and rotmg, which apply and construct plane rotations.

use num_traits::Float;

use super::level1::{checked_sizes, map_pairs};
use super::operands::StoredOperand;
use super::shape::Shape;
use crate::api::blas::level1::{COSINE, D1, D2, ROT, ROT_BY_REAL, ROT_EX, ROTATION, ROTG, ROTM, ROTMG, SINE};
use crate::api::blas::{A, B, Operand, X, Y};
use crate::api::status::Status;
use crate::cpu_backend::context::{CallResult, Context};
use crate::cpu_backend::element::Element;
use crate::cpu_backend::{Entry, typed};
use crate::data::options::{Batching, PointerMode};

pub const TABLE: &[Entry] = &[
    (&ROT, typed!(rot)),
    (&ROT_BY_REAL, typed!(rot)),
    (&ROT_EX, typed!(rot)),
    (&ROTM, typed!(rotm: f32, f64)),
    (&ROTG, typed!(rotg)),
    (&ROTMG, typed!(rotmg: f32, f64)),
];

fn rot<T: Element>(context: &mut Context) -> CallResult {
    let Some((shape, batch_count)) = checked_sizes(context)? else {
        return Ok(());
    };
    let c = T::narrow(context.blas_scalar::<T>(COSINE.data, COSINE.ty)?.widen().re.into());
    let s = context.blas_scalar::<T>(SINE.data, SINE.ty)?;
    for batch_index in 0..batch_count {
        map_pairs::<T>(context, shape, batch_index, &|x, y| {
            (c * x + s * y, c * y - s.conj() * x)
        })?;
    }
    Ok(())
}

/// Locates operands that are on the host or on the device, according to the pointer mode.
fn scalar_operands<const N: usize>(
    context: &mut Context,
    operands: [Operand; N],
    batch_index: usize,
) -> Result<[StoredOperand; N], Status> {
    let space = context.scalar_space()?;
    let scalar_operands: Vec<StoredOperand> = operands
        .iter()
        .map(|&operand| context.locate_in(space, operand, batch_index))
        .collect::<Result<_, _>>()?;
    Ok(std::array::from_fn(|index| scalar_operands[index]))
}

fn rotm<T: Element>(context: &mut Context) -> CallResult {
    let Some((shape, batch_count)) = checked_sizes(context)? else {
        return Ok(());
    };
    if context.call().variant.batching != Batching::Plain && context.handle()?.mode == PointerMode::Host {
        return Err(Status::NotSupported);
    }
    for batch_index in 0..batch_count {
        let [param] = scalar_operands(context, [ROTATION], batch_index)?;
        let h = param.load::<T>(context, Shape::vector(5))?.values;
        // The first element is a flag, which says which elements of H are implied.
        match h[0].widen().re {
            -2.0 => Ok(()),
            0.0 => map_pairs::<T>(context, shape, batch_index, &|x, y| (x + h[3] * y, h[2] * x + y)),
            1.0 => map_pairs::<T>(context, shape, batch_index, &|x, y| (h[1] * x + y, h[4] * y - x)),
            _ => map_pairs::<T>(context, shape, batch_index, &|x, y| {
                (h[1] * x + h[3] * y, h[2] * x + h[4] * y)
            }),
        }?;
    }
    Ok(())
}

fn rotg<T: Element>(context: &mut Context) -> CallResult {
    context.check_options()?;
    for batch_index in 0..context.batch_count().unwrap_or(0) {
        let [a_out, b_out, c_out, s_out] = scalar_operands(context, [A, B, COSINE, SINE], batch_index)?;
        let a: T = a_out.get(context, 0)?;
        let b: T = b_out.get(context, 0)?;
        let abs_a = a.magnitude();
        let abs_b = b.magnitude();
        let dominant = if abs_a > abs_b || (T::TYPE.is_complex() && abs_a > 0.0) {
            a
        } else {
            b
        };
        let (r, c, s) = if dominant.is_zero() {
            (T::zero(), T::one(), T::zero())
        } else {
            let r = dominant.divided_by(T::narrow(dominant.magnitude().into())) * T::narrow(abs_a.hypot(abs_b).into());
            (r, a.divided_by(r), b.divided_by(r).conj())
        };
        if !T::TYPE.is_complex() {
            // In the real case, b receives one number from which c and s can be recovered.
            let z = if abs_a > abs_b || r.is_zero() {
                s
            } else if c.is_zero() {
                T::one()
            } else {
                T::one() / c
            };
            b_out.set(context, 0, z)?;
        }
        for (out, value) in [(a_out, r), (c_out, c), (s_out, s)] {
            out.set(context, 0, value)?;
        }
    }
    Ok(())
}

fn rotmg<T: Element + Float>(context: &mut Context) -> CallResult {
    context.check_options()?;
    for batch_index in 0..context.batch_count().unwrap_or(0) {
        let [d1, d2, x, y, param] = scalar_operands(context, [D1, D2, X, Y, ROTATION], batch_index)?;
        let given = [
            d1.get::<T>(context, 0)?,
            d2.get(context, 0)?,
            x.get(context, 0)?,
            y.get(context, 0)?,
        ];
        let (flag, h, new) = modified_rotation(given);
        param.set(context, 0, T::narrow(f64::from(flag).into()))?;
        let stored: &[usize] = match flag {
            -2 => &[],
            0 => &[1, 2],
            1 => &[0, 3],
            _ => &[0, 1, 2, 3],
        };
        for &index in stored.iter() {
            param.set(context, index + 1, h[index])?;
        }
        for (out, value) in [d1, d2, x].into_iter().zip(new) {
            out.set(context, 0, value)?;
        }
    }
    Ok(())
}

/// Constructs a modified Givens rotation. Returns the flag, H in column-major order, and the new d1, d2 and x.
fn modified_rotation<T: Element + Float>([d1, d2, x, y]: [T; 4]) -> (i8, [T; 4], [T; 3]) {
    let zero = T::zero();
    let one = T::one();
    let p1 = d1 * x;
    let p2 = d2 * y;
    let keeps_order = (p1 * x).abs() > (p2 * y).abs();
    let (mut flag, mut h, mut new) = if d1 < zero || (!keeps_order && p2 * y < zero) {
        return (-1, [zero; 4], [zero; 3]);
    } else if p2.is_zero() {
        return (-2, [zero; 4], [d1, d2, x]);
    } else if keeps_order {
        let growth = one + p2 / p1 * (y / x);
        (0, [one, -y / x, p2 / p1, one], [d1 / growth, d2 / growth, x * growth])
    } else {
        let growth = one + p1 / p2 * (x / y);
        (1, [p1 / p2, -one, one, x / y], [d2 / growth, d1 / growth, y * growth])
    };
    // BLAS keeps each weight between 2^-24 and 2^24, by moving powers of 4096 into its row of H.
    let step = T::narrow(4096.0.into());
    for row in 0..2 {
        while new[row].is_normal() && (new[row].abs() >= step * step || new[row].abs() * step * step <= one) {
            let factor = if new[row].abs() > one { step } else { step.recip() };
            flag = -1;
            h[row] *= factor;
            h[row + 2] *= factor;
            new[row] /= factor * factor;
            new[2] *= if row == 0 { factor } else { one };
        }
    }
    (flag, h, new)
}
