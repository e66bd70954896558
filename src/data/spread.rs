//! Lets an array store only the parts of a far operand that are touched.
//!
//! An operand is *far* if its increment, leading dimension or stride leaves gaps that are too long to store. On the
//! host, each long gap is shortened to a margin of poison at either end. The result is an ordinary operand with smaller
//! steps, which generators, references and checks use like any other. A [`Packing`] chooses those steps.
//!
//! ```text
//! stored      x0 .. .. x1 .. .. x2
//! in memory   x0 .. (hole) .. x1 .. (hole) .. x2
//! ```
//!
//! A [`Spread`] lists the *holes* that were cut out. With it, a buffer puts each stored *piece* where the library
//! expects it. An *index* counts stored elements, and an *offset* counts elements in the library's memory.

use std::ops::Range;

/// The number of elements that are kept at each end of a long gap.
const MARGIN: usize = 128;
/// The number of elements from which a gap is long. Each hole costs a transfer.
pub const MIN_LONG_GAP: usize = 4096;
/// The size from which an operand may be far. A smaller one is stored whole, so that all of its gaps are checked.
const MIN_FAR_BYTES: usize = 64 << 20;
/// An operand is far only if that divides its stored size by at least this.
const MIN_SAVING: usize = 8;
/// An offset that is cut to 32 bits is wrong by a multiple of this many bytes, whether it counts bytes or elements.
pub const WRAP_BYTES: usize = 1 << 32;

/// One direction in which an operand repeats: its rows, its columns or its batch.
#[derive(Clone, Copy)]
pub struct Axis {
    /// The distance from one repetition to the next, in elements.
    pub step: usize,
    pub count: usize,
}

/// The way to store a far operand without its long gaps.
pub struct Packing {
    /// The axes of the stored operand, in the order in which they were given.
    pub axes: [Axis; 3],
    /// The number of elements that the operand spans in the library's memory.
    pub span: usize,
    /// Each stored axis from the innermost, with the length of the hole after each of its repetitions but the last.
    levels: Vec<(Axis, usize)>,
}

impl Packing {
    /// Plans the storage of a block of `width` elements that repeats along `axes`.
    ///
    /// Returns `None` if the operand is to be stored whole: it is small or dense, or two far axes are entangled.
    pub fn of(width: usize, mut axes: [Axis; 3], element_size: usize) -> Option<Self> {
        let extend = |span: usize, axis: Axis| span.checked_add(axis.step.checked_mul(axis.count.checked_sub(1)?)?);
        if axes.into_iter().try_fold(width, extend)?.checked_mul(element_size)? < MIN_FAR_BYTES {
            return None;
        }
        let mut order = [0, 1, 2];
        order.sort_by_key(|&axis| axes[axis].step);
        let mut span = width;
        let mut stored = width;
        let mut levels = Vec::new();
        for position in order {
            let axis = axes[position];
            if axis.count == 1 {
                continue;
            }
            let (step, hole) = match axis.step.checked_sub(span) {
                Some(gap) if gap >= MIN_LONG_GAP => (stored + 2 * MARGIN, gap - 2 * MARGIN),
                Some(gap) => (stored + gap, 0),
                // The repetitions interleave or overlap, which is harmless only while there is no hole.
                None if stored == span => (axis.step, 0),
                None => return None,
            };
            axes[position].step = step;
            levels.push((axes[position], hole));
            span = extend(span, axis)?;
            stored = extend(stored, axes[position])?;
        }
        (stored <= span / MIN_SAVING).then_some(Self { axes, span, levels })
    }

    /// Lists the holes. There may be very many, so reserve memory for the stored operand first.
    pub fn spread(&self) -> Spread {
        let mut spread = Spread::default();
        for &(axis, hole) in &self.levels {
            if hole == 0 && spread.is_whole() {
                continue;
            }
            let inner = std::mem::take(&mut spread);
            for repetition in 0..axis.count {
                let start = repetition * axis.step;
                if repetition > 0 && hole > 0 {
                    spread.push_hole(start - MARGIN, hole);
                }
                spread.append(start, &inner);
            }
        }
        spread
    }
}

/// Elements that lie in the library's memory, and are not stored.
#[derive(Clone, Copy, Debug)]
struct Hole {
    /// The index of the first stored element after the hole.
    index: usize,
    /// The number of elements in this hole and all earlier ones.
    skipped: usize,
}

/// Consecutive bytes of an array that are also consecutive in the library's memory.
pub struct Piece {
    pub stored: Range<usize>,
    pub in_memory: Range<usize>,
}

/// The holes of an array, in order. An array that is stored whole has none.
#[derive(Clone, Debug, Default)]
pub struct Spread(Vec<Hole>);

impl Spread {
    /// Returns whether there is no hole, so that every index equals its offset.
    pub fn is_whole(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the number of elements in all holes together.
    pub fn skipped(&self) -> usize {
        self.0.last().map_or(0, |hole| hole.skipped)
    }

    fn push_hole(&mut self, index: usize, len: usize) {
        let skipped = self.skipped() + len;
        self.0.push(Hole { index, skipped });
    }

    /// Adds the holes of an array that is stored from index `start` of this one.
    pub fn append(&mut self, start: usize, other: &Self) {
        let earlier = self.skipped();
        self.0.extend(other.0.iter().map(|hole| Hole {
            index: start + hole.index,
            skipped: earlier + hole.skipped,
        }));
    }

    /// Returns the offset in the library's memory of the stored element at `index`.
    pub fn offset_of(&self, index: usize) -> usize {
        let earlier = &self.0[..self.0.partition_point(|hole| hole.index <= index)];
        index + earlier.last().map_or(0, |hole| hole.skipped)
    }

    /// Returns the pieces of an array of `len` elements of `size` bytes, in order.
    pub fn pieces(&self, len: usize, size: usize) -> Vec<Piece> {
        let first = Hole { index: 0, skipped: 0 };
        let starts = std::iter::once(&first).chain(&self.0);
        let ends = self.0.iter().map(|hole| hole.index).chain([len]);
        let piece = |(&Hole { index, skipped }, end): (&Hole, usize)| Piece {
            stored: index * size..end * size,
            in_memory: (index + skipped) * size..(end + skipped) * size,
        };
        starts.zip(ends).map(piece).collect()
    }
}

/// Returns the *traps* between `pieces`: the bytes that an access to a piece reaches if its offset wraps at 32 bits.
///
/// They are in order, and overlap neither a piece nor each other.
pub fn traps(pieces: &[Piece]) -> Vec<Range<usize>> {
    let mut wrapped = Vec::new();
    for Piece { in_memory, .. } in pieces {
        let start = in_memory.start % WRAP_BYTES;
        let end = start + in_memory.len().min(WRAP_BYTES);
        wrapped.push(start..end.min(WRAP_BYTES));
        if end > WRAP_BYTES {
            wrapped.push(0..end - WRAP_BYTES);
        }
    }
    wrapped.sort_by_key(|range| range.start);
    wrapped.dedup_by(|next, merged| {
        let touches = next.start <= merged.end;
        if touches {
            merged.end = merged.end.max(next.end);
        }
        touches
    });

    let mut traps = Vec::new();
    for (before, after) in pieces.iter().zip(pieces.iter().skip(1)) {
        let hole = before.in_memory.end..after.in_memory.start;
        for base in (hole.start - hole.start % WRAP_BYTES..hole.end).step_by(WRAP_BYTES) {
            let first = wrapped.partition_point(|range| base + range.end <= hole.start);
            for range in wrapped[first..]
                .iter()
                .take_while(|range| base + range.start < hole.end)
            {
                traps.push(hole.start.max(base + range.start)..hole.end.min(base + range.end));
            }
        }
    }
    traps
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{ProptestConfig, any, prop, proptest};
    use proptest::test_runner::RngSeed;

    use super::*;

    const SIZE: usize = 4;

    fn vector(count: usize, step: usize) -> Option<Packing> {
        let single = Axis { step: 0, count: 1 };
        Packing::of(1, [Axis { step, count }, single, single], SIZE)
    }

    #[test]
    fn only_a_large_operand_with_long_gaps_is_far() {
        assert!(vector(3, 1 << 20).is_none());
        assert!(vector(1 << 20, 100).is_none());
        assert!(vector(3, usize::MAX / 2).is_none());
        let far = vector(3, 1 << 31).unwrap();
        assert_eq!((far.axes[0].step, far.span), (257, (1 << 32) + 1));
    }

    #[test]
    fn a_trap_lies_where_the_last_element_wraps_to() {
        let pieces = vector(2, (1 << 30) + 1000).unwrap().spread().pieces(258, SIZE);
        let in_elements = |bytes: &Range<usize>| bytes.start / SIZE..bytes.end / SIZE;
        let traps: Vec<_> = traps(&pieces).iter().map(in_elements).collect();
        assert_eq!(traps, [872..1001, 1 << 30..(1 << 30) + 129]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn every_element_keeps_its_offset_and_every_wrapped_one_is_watched(
            shapes in prop::array::uniform3((0..34u32, any::<u8>(), 1..4usize)),
        ) {
            let axes = shapes.map(|(bits, odd, count)| Axis { step: (1 << bits) - 1 + usize::from(odd), count });
            let Some(packing) = Packing::of(1, axes, SIZE) else { return Ok(()) };
            let position = |axes: [Axis; 3], at: [usize; 3]| (0..3).map(|axis| axes[axis].step * at[axis]).sum::<usize>();
            let spread = packing.spread();
            let pieces = spread.pieces(position(packing.axes, axes.map(|axis| axis.count - 1)) + 1, SIZE);
            assert_eq!(pieces.last().unwrap().in_memory.end, packing.span * SIZE);

            let mut watched = traps(&pieces);
            watched.extend(pieces.iter().map(|piece| piece.in_memory.clone()));
            for number in 0..27 {
                let at = [0, 1, 2].map(|axis| number / 3usize.pow(axis as u32) % axes[axis].count);
                let offset = position(axes, at);
                assert_eq!(spread.offset_of(position(packing.axes, at)), offset);
                for byte in (offset * SIZE % WRAP_BYTES..packing.span * SIZE).step_by(WRAP_BYTES) {
                    assert_eq!(watched.iter().filter(|range| range.contains(&byte)).count(), 1);
                }
            }
        }
    }
}
