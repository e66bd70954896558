//! Generates the values of a dense operand. They do not depend on the number of threads.

use super::Operand;
use crate::data::array::{PoisonMark, StridedRange, fill_with_poison};
use crate::data::random::{DataKind, Random};
use crate::data::scalar::{DataType, Value, ZERO, real};
use crate::data::sparse::Sparse;
use crate::data::tile::pieces;
use crate::data::view::{Structure, View};
use crate::harness::inputs::Inputs;
use crate::os::parallel::{MAX_THREADS, parallel_map};

/// The size from which a general matrix has a seed for each column, so that columns can be generated in parallel.
const MIN_ELEMENTS_TO_SEED_BY_COLUMN: usize = 1 << 21;
/// The number of elements that justifies a thread. Generating them takes several times as long as starting one.
const MIN_ELEMENTS_PER_THREAD: usize = 1 << 20;
/// The number of elements of any type that fit a core's own cache.
const CACHED_ELEMENTS: usize = 1 << 14;

/// A function that changes some consecutive values of a column. It is given the column and the row of the first.
type Adjustment<'a> = &'a (dyn Fn(usize, usize, &mut [Value]) + Sync);

/// The contents of an operand's referenced elements.
#[derive(Clone, Copy)]
pub enum Content<'a> {
    Random,
    /// Poison, because the library must not read the operand.
    Unread,
    /// Random values in about one element of this many, and zero elsewhere.
    OneIn(usize),
    /// The entries of a sparse matrix, and zero elsewhere.
    Entries(&'a Sparse),
    /// Random values, which a function then changes.
    Adjusted(Adjustment<'a>),
    /// The values of a function of the row and the column.
    FromFn(&'a dyn Fn(usize, usize, &mut Random) -> Value),
}

impl Content<'_> {
    /// Returns the content for an operand that is multiplied by `factor`. If that is 0, the operand must not be read.
    pub fn unless_zero(factor: Value) -> Self {
        if factor == ZERO { Self::Unread } else { Self::Random }
    }

    /// Fills the whole of `operand`'s array, which must not be empty. The gaps get poison.
    ///
    /// `span` is that of one matrix in the library's memory, so that the values do not depend on how they are stored.
    pub(super) fn write_to(self, operand: &mut Operand, span: usize, inputs: &mut Inputs) {
        let kind = inputs.kind;
        let view = operand.view;
        let ty = operand.array.ty;
        let gap_poison = PoisonMark::for_gaps(inputs.operand_count).finite_if(inputs.forbids_abnormal_values);
        let random = &mut inputs.random;
        if matches!(self, Self::Unread) {
            return fill_with_poison(&mut operand.array.bytes, ty, gap_poison);
        }

        let is_hermitian = matches!(view.structure, Structure::Hermitian(_));
        let is_large = span >= MIN_ELEMENTS_TO_SEED_BY_COLUMN;
        let leading_if_by_column = view.leading().filter(|_| matches!(self, Self::Random) && is_large);
        match self {
            Self::Adjusted(adjust) => return generate_batch(operand, random, kind, gap_poison, Some(adjust)),
            Self::Random if leading_if_by_column.is_none() => {
                generate_batch(operand, random, kind, gap_poison, None);
                if is_hermitian {
                    make_diagonal_real(operand);
                }
                return;
            }
            _ => {}
        }
        if may_have_gaps(operand) {
            fill_with_poison(&mut operand.array.bytes, ty, gap_poison);
        }
        for batch_index in 0..operand.count {
            let start = operand.start(batch_index);
            if let Some(leading) = leading_if_by_column {
                generate_by_column(operand, start, leading, random, kind);
                continue;
            }
            if let Self::Entries(matrix) = self {
                view.write_each(&mut operand.array, start, |_, _| ZERO);
                for (row, col, value) in matrix.entries() {
                    operand.set(batch_index, (row, col), value);
                }
                continue;
            }
            view.write_each(&mut operand.array, start, |row, col| {
                let value = match self {
                    Self::FromFn(value) => value(row, col, random),
                    Self::OneIn(count) if random.below(count) > 0 => ZERO,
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

fn make_diagonal_real(operand: &mut Operand) {
    for batch_index in 0..operand.count {
        for index in 0..operand.view.rows {
            let offset = operand.start(batch_index) + operand.view.offset(index, index);
            operand.array.set(offset, real(operand.array.get(offset).re));
        }
    }
}

/// Fills the matrix at `start` of `bytes` with random values that `adjust` has changed.
fn generate_adjusted(
    view: View,
    start: usize,
    (ty, kind): (DataType, DataKind),
    random: &mut Random,
    bytes: &mut [u8],
    adjust: Adjustment,
) {
    /// The number of values that are generated at a time, so that they stay in the cache.
    const PIECE_LEN: usize = 1024;
    let mut values = vec![ZERO; view.rows.min(PIECE_LEN)];
    for col in 0..view.cols {
        for rows in pieces(view.referenced(col), PIECE_LEN) {
            let values = &mut values[..rows.len()];
            random.fill_values(ty, kind, values);
            adjust(col, rows.start, values);
            let range = StridedRange {
                first: start + view.offset(rows.start, col),
                len: rows.len(),
                step: view.row_step(),
            };
            range.encode(ty, values, bytes);
        }
    }
}

/// Returns whether the array may contain gaps. It is conservative for views whose columns can overlap, since counting
/// their elements proves nothing.
fn may_have_gaps(operand: &Operand) -> bool {
    let view = operand.view;
    let columns_may_overlap = view.leading().is_none() && view.cols > 1;
    let has_gaps_within = view.referenced_count() != view.span();
    let has_gaps_between = operand.count > 1 && operand.stored_stride.unsigned_abs() as usize > view.span();
    columns_may_overlap || has_gaps_within || has_gaps_between
}

/// Generates all matrices of a batch from one stream of random numbers. If they do not overlap, each thread jumps ahead
/// to its own part of that stream.
pub(super) fn generate_batch(
    operand: &mut Operand,
    random: &mut Random,
    kind: DataKind,
    gap_poison: PoisonMark,
    adjust: Option<Adjustment>,
) {
    let Operand {
        view,
        count,
        stored_stride: stride,
        ..
    } = *operand;
    let ty = operand.array.ty;
    let has_gaps = may_have_gaps(operand);
    let spacing = stride.unsigned_abs() as usize;
    // Fills `bytes`, which holds exactly `matrices` matrices.
    let generate = |random: &mut Random, bytes: &mut [u8], matrices: usize| {
        if has_gaps {
            fill_with_poison(bytes, ty, gap_poison);
        }
        let start = |index| spacing * if stride < 0 { matrices - 1 - index } else { index };
        if let Some(adjust) = adjust {
            for index in 0..matrices {
                generate_adjusted(view, start(index), (ty, kind), random, bytes, adjust);
            }
            return;
        }
        let mut ranges = (0..matrices).flat_map(|index| view.referenced_ranges(start(index)));
        random.fill(ty, kind, bytes, &mut ranges);
    };
    if spacing < view.span() {
        return generate(random, &mut operand.array.bytes, count);
    }
    // Poisoning a few matrices at a time leaves them in the cache for their values.
    let group_len = (CACHED_ELEMENTS / spacing).max(1);
    let generate = |random: &mut Random, bytes: &mut [u8], matrices: usize| {
        let mut groups: Vec<_> = bytes
            .chunks_mut(group_len * spacing * ty.size())
            .zip(pieces(0..matrices, group_len))
            .collect();
        if stride < 0 {
            groups.reverse();
        }
        for (bytes, matrices) in groups {
            generate(random, bytes, matrices.len());
        }
    };
    let threads = MAX_THREADS
        .get()
        .min(count)
        .min(operand.array.len() / MIN_ELEMENTS_PER_THREAD);
    if threads < 2 {
        return generate(random, &mut operand.array.bytes, count);
    }
    let per_thread = count.div_ceil(threads);
    let values_per_matrix = view.referenced_count();
    let chunks = operand.array.bytes.chunks_mut(per_thread * spacing * ty.size());
    parallel_map(
        chunks.zip((0..count).step_by(per_thread)),
        threads,
        |(bytes, lowest)| {
            let matrices = per_thread.min(count - lowest);
            let earlier = if stride < 0 { count - lowest - matrices } else { lowest };
            generate(&mut random.after(earlier * values_per_matrix, ty), bytes, matrices);
        },
    );
    *random = random.after(count * values_per_matrix, ty);
}

/// Generates the matrix at `start` on several threads, with a seed for each column.
fn generate_by_column(operand: &mut Operand, start: usize, leading: usize, random: &mut Random, kind: DataKind) {
    let threads = MAX_THREADS.get();
    let ty = operand.array.ty;
    let View { rows, cols, .. } = operand.view;
    let generators: Vec<Random> = (0..cols).map(|_| Random::new(random.bits())).collect();
    let per_thread = cols.div_ceil(threads);
    let chunks = operand.array.bytes[start * ty.size()..].chunks_mut(per_thread * leading * ty.size());
    parallel_map(
        chunks.zip(generators.chunks(per_thread)),
        threads,
        |(bytes, generators)| {
            for (column, mut random) in bytes.chunks_mut(leading * ty.size()).zip(generators.iter().cloned()) {
                random.fill(ty, kind, column, &mut std::iter::once(StridedRange::of(0..rows)));
            }
        },
    );
}
