//! What a dense operand holds, and how it is drawn. No number of threads changes a value.

use super::inputs::Inputs;
use super::operand::Operand;
use crate::data::array::{Mark, Stretch, fill_with_poison};
use crate::data::random::{DataKind, Random};
use crate::data::scalar::{Value, ZERO, real};
use crate::data::view::{Structure, View};
use crate::os::parallel::in_parallel;

/// A general matrix of this many elements has a seed for each column.
const SEEDED_BY_COLUMN: usize = 1 << 21;
/// Drawing this many elements takes several times as long as starting a thread.
const WORTH_A_THREAD: usize = 1 << 20;

#[derive(Clone, Copy)]
pub enum Content<'a> {
    Random,
    /// Poison: the routine must not read it.
    Unread,
    /// Random in about one place of this many, and zero elsewhere.
    OneIn(usize),
    /// From row and column.
    By(&'a dyn Fn(usize, usize, &mut Random) -> Value),
}

impl Content<'_> {
    /// For an operand that only `factor` multiplies.
    pub fn unless_zero(factor: Value) -> Self {
        if factor == ZERO { Self::Unread } else { Self::Random }
    }

    /// Writes the whole of `operand`'s array, which is not empty: the gaps get poison.
    pub(super) fn write_to(self, operand: &mut Operand, inputs: &mut Inputs) {
        let (view, ty, kind, threads) = (operand.view, operand.array.ty, inputs.kind, inputs.threads);
        let (random, mark) = (&mut inputs.random, Mark::of_gaps(inputs.operands));
        let is_hermitian = matches!(view.structure, Structure::Hermitian(_));
        let is_plain = matches!(self, Self::Random) && !is_hermitian;
        let seeded_leading = view.leading().filter(|_| is_plain && view.span() >= SEEDED_BY_COLUMN);
        if is_plain && seeded_leading.is_none() {
            return draw_members(operand, (random, kind), mark, threads);
        }
        if matches!(self, Self::Unread) || has_gaps(operand) {
            fill_with_poison(&mut operand.array.bytes, ty, mark);
        }
        for member in (0..operand.count).filter(|_| !matches!(self, Self::Unread)) {
            let start = operand.start(member);
            if let Some(leading) = seeded_leading {
                draw_columns(operand, (start, leading), (random, kind), threads);
                continue;
            }
            view.write_each(&mut operand.array, start, |row, col| {
                let value = match self {
                    Self::By(value) => value(row, col, random),
                    Self::OneIn(places) if random.below(places) > 0 => ZERO,
                    _ => random.value(ty, kind),
                };
                if is_hermitian && row == col {
                    real(value.re)
                } else {
                    value
                }
            });
        }
    }
}

/// Or may have: the columns of any other view can overlap, and then a count shows nothing.
fn has_gaps(
    &Operand {
        view, count, stride, ..
    }: &Operand,
) -> bool {
    view.leading().is_none() && view.cols > 1
        || view.referenced_count() != view.span()
        || count > 1 && stride.unsigned_abs() as usize > view.span()
}

/// All members come from one stream of draws. Where they lie apart, each thread jumps to its own part of it.
pub(super) fn draw_members(operand: &mut Operand, (random, kind): (&mut Random, DataKind), mark: Mark, threads: usize) {
    let Operand {
        view, count, stride, ..
    } = *operand;
    let (ty, has_gaps) = (operand.array.ty, has_gaps(operand));
    let spacing = stride.unsigned_abs() as usize;
    // `members` lie in `bytes`, and no other does.
    let draw = |random: &mut Random, bytes: &mut [u8], members: usize| {
        if has_gaps {
            fill_with_poison(bytes, ty, mark);
        }
        let start = |member| spacing * if stride < 0 { members - 1 - member } else { member };
        random.fill(
            ty,
            kind,
            bytes,
            &mut (0..members).flat_map(|member| view.stretches(start(member))),
        );
    };
    let threads = threads.min(count).min(operand.array.len() / WORTH_A_THREAD);
    if threads < 2 || spacing < view.span() {
        return draw(random, &mut operand.array.bytes, count);
    }
    let (share, draws) = (count.div_ceil(threads), view.referenced_count());
    let pieces = operand
        .array
        .bytes
        .chunks_mut(share * spacing * ty.size())
        .zip((0..count).step_by(share));
    in_parallel(pieces, threads, |(bytes, lowest)| {
        let members = share.min(count - lowest);
        let earlier = if stride < 0 { count - lowest - members } else { lowest };
        draw(&mut random.after(earlier * draws, ty), bytes, members);
    });
    *random = random.after(count * draws, ty);
}

fn draw_columns(
    operand: &mut Operand,
    (start, leading): (usize, usize),
    (random, kind): (&mut Random, DataKind),
    threads: usize,
) {
    let (ty, View { rows, cols, .. }) = (operand.array.ty, operand.view);
    let seeds: Vec<Random> = (0..cols).map(|_| Random::new(random.bits())).collect();
    let (bytes, share) = (&mut operand.array.bytes[start * ty.size()..], cols.div_ceil(threads));
    in_parallel(
        bytes.chunks_mut(share * leading * ty.size()).zip(seeds.chunks(share)),
        threads,
        |(bytes, seeds)| {
            for (column, mut random) in bytes.chunks_mut(leading * ty.size()).zip(seeds.iter().cloned()) {
                random.fill(ty, kind, column, &mut std::iter::once(Stretch::of(0..rows)));
            }
        },
    );
}
