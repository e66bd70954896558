//! A case's sizes: at the edges where kernels change, and together within a budget.

use super::cost;
use crate::data::random::Random;
use crate::harness::parameters::DeclaredFields;
use crate::routines::Form;
use crate::suite::field::Field::{self, BatchCount, Incx, Incy, K, Kl, Ku, M, N, Nnz};
use crate::suite::field::Role;
use crate::suite::record::Record;

const SIDES: [Field; 6] = [M, N, K, Kl, Ku, BatchCount];
const BLOCK_SIZES: [i64; 16] = [1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 9, 16, 17, 32, 33];
const INCREMENTS: [i64; 10] = [1, 1, 1, 1, 1, -1, 2, -2, 3, -7];
/// What `cost::of` may come to.
const BUDGETS: [u64; 7] = [1 << 10, 1 << 12, 1 << 12, 1 << 14, 1 << 14, 1 << 15, 1 << 16];
/// One case in 16 has this. It holds 65,537 members of a batch, or a product with sides of 200.
const LARGE_BUDGET: u64 = 1 << 19;
/// Past the 65,535 workgroups that a grid has on its second and third axis.
const LONGEST: i64 = (1 << 17) + 1;

/// From 1 to `most`.
fn size_up_to(most: i64, random: &mut Random) -> i64 {
    let power = 1 << random.below(most.ilog2() as usize + 1);
    let size = match random.below(8) {
        0 => 1 + random.below(3) as i64,
        1..=3 => power + random.pick(&[-1, 0, 1]),
        // Whole waves, and one and a half tiles.
        4 => power.min(64) * random.pick(&[3, 5, 7]) + random.pick(&[-1, 0, 1]),
        _ => power + random.below(power as usize) as i64,
    };
    size.clamp(1, most)
}

/// Over a quarter of `most`.
fn large_up_to(most: i64, random: &mut Random) -> i64 {
    let power = (1 << most.ilog2()) >> random.below(2);
    let size = if random.one_in(3) {
        power + random.below(power.max(1) as usize) as i64
    } else {
        power
    };
    (size + random.pick(&[-1, 0, 1])).clamp(1, most)
}

pub fn draw(form: &Form, read: &DeclaredFields, record: &mut Record, random: &mut Random) {
    let among = |fields: &[Field]| Vec::from_iter(fields.iter().copied().filter(|&field| read.reads(field)));
    among(&Vec::from_iter(Role::BlockDimension.fields()))
        .into_iter()
        .for_each(|field| record.set(field, random.pick(&BLOCK_SIZES)));
    among(&[Incx, Incy])
        .into_iter()
        .for_each(|field| record.set(field, random.pick(&INCREMENTS)));

    // Each side in turn takes its part of what the earlier ones have left. The first is often as long as it can be, which
    // gives very flat and very tall problems, and huge batches of tiny ones.
    let (mut sides, budget) = (
        among(&SIDES),
        if random.one_in(16) {
            LARGE_BUDGET
        } else {
            random.pick(&BUDGETS)
        },
    );
    sides.iter().for_each(|&side| record.set(side, 1));
    random.shuffle(&mut sides);
    for (place, &side) in sides.iter().enumerate() {
        let most = most_within(budget, |size| {
            record.set(side, size);
            cost::of(form, read, record)
        });
        let size = match side {
            _ if place == 0 && random.one_in(3) => large_up_to(most, random),
            Kl | Ku if random.one_in(5) => 0,
            BatchCount => size_up_to(most.min(5), random),
            _ if place + 1 < sides.len() => size_up_to(most.min(budget.isqrt() as i64), random),
            _ if random.one_in(2) => large_up_to(most, random),
            _ => size_up_to(most, random),
        };
        record.set(side, size);
    }
    if !sides.is_empty() && random.one_in(16) {
        record.set(random.pick(&sides), 0);
    }
    if read.reads(Nnz) {
        let length = among(&[M, N, K])
            .into_iter()
            .map(|side| record.int(side))
            .min()
            .unwrap_or(1);
        let entries = match random.below(20) {
            _ if length == 0 => 0,
            0 => 0,
            1..=3 => length,
            4..=10 => large_up_to(length, random),
            _ => size_up_to(length, random),
        };
        record.set(Nnz, entries);
    }
}

/// The largest size whose cost is within `budget`, and at least 1.
fn most_within(budget: u64, mut cost_of: impl FnMut(i64) -> u64) -> i64 {
    let (mut fits, mut is_over) = (1, LONGEST + 1);
    while is_over - fits > 1 {
        let middle = fits.midpoint(is_over);
        if cost_of(middle) <= budget {
            fits = middle
        } else {
            is_over = middle
        }
    }
    fits
}
