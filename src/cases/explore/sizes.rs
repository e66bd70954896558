//! Generates a case's dimensions. They favour the values at which libraries change kernels, and keep within a budget.

use crate::cases::cost;
use crate::data::random::Random;
use crate::harness::parameters::DeclaredFields;
use crate::routines::Form;
use crate::suite::field::Field::{BatchCount, Incx, Incy, K, Kl, Ku, M, N, Nnz};
use crate::suite::field::{Field, Role};
use crate::suite::record::Record;

const DIMENSIONS: [Field; 6] = [M, N, K, Kl, Ku, BatchCount];
const BLOCK_SIZES: [i64; 16] = [1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 9, 16, 17, 32, 33];
const INCREMENTS: [i64; 10] = [1, 1, 1, 1, 1, -1, 2, -2, 3, -7];
/// The budgets for the estimated cost of an ordinary case.
const BUDGETS: [u64; 7] = [1 << 10, 1 << 12, 1 << 12, 1 << 14, 1 << 14, 1 << 15, 1 << 16];
/// The budget of one case in 16. It allows a batch of 65,537 problems, or a product with dimensions of 200.
const LARGE_BUDGET: u64 = 1 << 19;
/// The largest dimension. It is well past the 65,535 workgroups that a grid can have on its second and third axes.
const MAX_SIZE: i64 = (1 << 17) + 1;

/// Sets the block dimensions, the increments, the dimensions and the number of nonzeros that the routine reads.
pub fn generate(form: &Form, declared: &DeclaredFields, record: &mut Record, random: &mut Random) {
    for field in Role::BlockDimension.fields() {
        if declared.reads(field) {
            record.set(field, random.pick(&BLOCK_SIZES));
        }
    }
    for field in [Incx, Incy] {
        if declared.reads(field) {
            record.set(field, random.pick(&INCREMENTS));
        }
    }
    generate_dimensions(form, declared, record, random);
    if declared.reads(Nnz) {
        let dimensions = [M, N, K].into_iter().filter(|&field| declared.reads(field));
        let length = dimensions.map(|field| record.int(field)).min().unwrap_or(1);
        record.set(Nnz, random_nnz(length, random));
    }
}

/// Sets the dimensions in a random order, each within the part of the budget that the earlier ones have left.
///
/// The first is often as large as it can be, which gives very flat and very tall problems, and huge batches of tiny
/// ones.
fn generate_dimensions(form: &Form, declared: &DeclaredFields, record: &mut Record, random: &mut Random) {
    let mut dimensions: Vec<Field> = DIMENSIONS.into_iter().filter(|&field| declared.reads(field)).collect();
    let budget = if random.one_in(16) {
        LARGE_BUDGET
    } else {
        random.pick(&BUDGETS)
    };
    for &dimension in &dimensions {
        record.set(dimension, 1);
    }
    random.shuffle(&mut dimensions);
    for (index, &dimension) in dimensions.iter().enumerate() {
        let max = max_size_within(budget, |size| {
            record.set(dimension, size);
            cost::estimate(form, declared, record)
        });
        let size = match dimension {
            _ if index == 0 && random.one_in(3) => large_up_to(max, random),
            Kl | Ku if random.one_in(5) => 0,
            BatchCount => size_up_to(max.min(5), random),
            _ if index + 1 < dimensions.len() => size_up_to(max.min(budget.isqrt() as i64), random),
            _ if random.one_in(2) => large_up_to(max, random),
            _ => size_up_to(max, random),
        };
        record.set(dimension, size);
    }
    if !dimensions.is_empty() && random.one_in(16) {
        record.set(random.pick(&dimensions), 0);
    }
}

/// Returns a number of nonzeros for a sparse vector of `length` elements.
fn random_nnz(length: i64, random: &mut Random) -> i64 {
    match random.below(20) {
        _ if length == 0 => 0,
        0 => 0,
        1..=3 => length,
        4..=10 => large_up_to(length, random),
        _ => size_up_to(length, random),
    }
}

/// Returns a size from 1 to `max`, which is often at or next to a power of two.
fn size_up_to(max: i64, random: &mut Random) -> i64 {
    let power = 1 << random.below(max.ilog2() as usize + 1);
    let size = match random.below(8) {
        0 => 1 + random.below(3) as i64,
        1..=3 => power + random.pick(&[-1, 0, 1]),
        // These are whole wavefronts, or one and a half tiles.
        4 => power.min(64) * random.pick(&[3, 5, 7]) + random.pick(&[-1, 0, 1]),
        _ => power + random.below(power as usize) as i64,
    };
    size.clamp(1, max)
}

/// Returns a size of at least about a quarter of `max`, and at most `max`.
fn large_up_to(max: i64, random: &mut Random) -> i64 {
    let power = (1 << max.ilog2()) >> random.below(2);
    let size = if random.one_in(3) {
        power + random.below(power.max(1) as usize) as i64
    } else {
        power
    };
    (size + random.pick(&[-1, 0, 1])).clamp(1, max)
}

/// Returns the largest size whose cost is within `budget`, or 1 if there is none.
fn max_size_within(budget: u64, mut cost_of: impl FnMut(i64) -> u64) -> i64 {
    let mut within = 1;
    let mut over = MAX_SIZE + 1;
    while over - within > 1 {
        let middle = within.midpoint(over);
        if cost_of(middle) <= budget {
            within = middle;
        } else {
            over = middle;
        }
    }
    within
}
