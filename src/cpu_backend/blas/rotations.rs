//! Making and applying plane rotations.

use num_traits::Float;

use super::level1::{map_pairs, work};
use super::operands::Member;
use super::shape::Shape;
use crate::api::blas::level1::{COSINE, D1, D2, ROT, ROT_BY_REAL, ROT_EX, ROTATION, ROTG, ROTM, ROTMG, SINE};
use crate::api::blas::{A, B, Operand, X, Y};
use crate::api::status::Status;
use crate::cpu_backend::context::{Context, Done};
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

fn rot<T: Element>(context: &mut Context) -> Done {
    let Some((shape, batches)) = work(context)? else {
        return Ok(());
    };
    let c = T::narrow(context.factor::<T>(COSINE.data, COSINE.ty)?.widen().re.into());
    let s = context.factor::<T>(SINE.data, SINE.ty)?;
    (0..batches)
        .try_for_each(|batch| map_pairs::<T>(context, shape, batch, &|x, y| (c * x + s * y, c * y - s.conj() * x)))
}

/// Members of operands that are where the pointer mode says.
fn members<const N: usize>(context: &mut Context, operands: [Operand; N], batch: usize) -> Result<[Member; N], Status> {
    let place = context.handle()?.mode;
    let members: Vec<Member> = operands
        .iter()
        .map(|&operand| context.member_in(place, operand, batch))
        .collect::<Result<_, _>>()?;
    Ok(std::array::from_fn(|index| members[index]))
}

impl Member {
    fn get<T: Element>(self, context: &mut Context, index: usize) -> Result<T, Status> {
        Ok(self.moved(index, 1).load(context, Shape::vector(1))?.values[0])
    }

    fn set<T: Element>(self, context: &mut Context, index: usize, value: T) -> Done {
        self.moved(index, 1).store(context, Shape::vector(1), &[value])
    }
}

fn rotm<T: Element>(context: &mut Context) -> Done {
    let Some((shape, batches)) = work(context)? else {
        return Ok(());
    };
    if context.call.variant.batching != Batching::Plain && context.handle()?.mode == PointerMode::Host {
        return Err(Status::NotSupported);
    }
    for batch in 0..batches {
        let [param] = members(context, [ROTATION], batch)?;
        let h = param.load::<T>(context, Shape::vector(5))?.values;
        match h[0].widen().re {
            -2.0 => Ok(()),
            0.0 => map_pairs::<T>(context, shape, batch, &|x, y| (x + h[3] * y, h[2] * x + y)),
            1.0 => map_pairs::<T>(context, shape, batch, &|x, y| (h[1] * x + y, h[4] * y - x)),
            _ => map_pairs::<T>(context, shape, batch, &|x, y| {
                (h[1] * x + h[3] * y, h[2] * x + h[4] * y)
            }),
        }?;
    }
    Ok(())
}

fn rotg<T: Element>(context: &mut Context) -> Done {
    context.check_options()?;
    for batch in 0..context.batches().unwrap_or(0) {
        let [a_out, b_out, c_out, s_out] = members(context, [A, B, COSINE, SINE], batch)?;
        let (a, b): (T, T) = (a_out.get(context, 0)?, b_out.get(context, 0)?);
        let (size_a, size_b) = (a.magnitude(), b.magnitude());
        let leader = if size_a > size_b || (T::TYPE.is_complex() && size_a > 0.0) {
            a
        } else {
            b
        };
        let (r, c, s) = if leader.is_zero() {
            (T::zero(), T::one(), T::zero())
        } else {
            let r = leader.over(T::narrow(leader.magnitude().into())) * T::narrow(size_a.hypot(size_b).into());
            (r, a.over(r), b.over(r).conj())
        };
        if !T::TYPE.is_complex() {
            let z = match () {
                () if size_a > size_b || r.is_zero() => s,
                () if c.is_zero() => T::one(),
                () => T::one() / c,
            };
            b_out.set(context, 0, z)?;
        }
        [(a_out, r), (c_out, c), (s_out, s)]
            .into_iter()
            .try_for_each(|(out, value)| out.set(context, 0, value))?;
    }
    Ok(())
}

fn rotmg<T: Element + Float>(context: &mut Context) -> Done {
    context.check_options()?;
    for batch in 0..context.batches().unwrap_or(0) {
        let [d1, d2, x, y, param] = members(context, [D1, D2, X, Y, ROTATION], batch)?;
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
        stored
            .iter()
            .try_for_each(|&index| param.set(context, index + 1, h[index]))?;
        [d1, d2, x]
            .into_iter()
            .zip(new)
            .try_for_each(|(out, value)| out.set(context, 0, value))?;
    }
    Ok(())
}

/// The flag, H column by column, and the new d1, d2 and x.
fn modified_rotation<T: Element + Float>([d1, d2, x, y]: [T; 4]) -> (i8, [T; 4], [T; 3]) {
    let (zero, one, p1, p2) = (T::zero(), T::one(), d1 * x, d2 * y);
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
            (flag, h[row], h[row + 2]) = (-1, h[row] * factor, h[row + 2] * factor);
            new[row] /= factor * factor;
            new[2] *= if row == 0 { factor } else { one };
        }
    }
    (flag, h, new)
}
