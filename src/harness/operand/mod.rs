//! A dense vector or matrix, or a batch of them. Every element that the routine must not touch holds poison.
//!
//! A far operand is stored without its long gaps, as `data::spread` describes. Only its upload knows the difference.

mod content;

use std::ops::Range;

pub use content::Content;

use super::case_error::{CaseError, CaseResult};
use super::inputs::Inputs;
use super::output::{Output, Part, Positions};
use super::session::Session;
use crate::api::call::Pointer;
use crate::data::array::Array;
use crate::data::bytes::are_equal;
use crate::data::dense::Dense;
use crate::data::options::{Batching, PointerMode};
use crate::data::scalar::{DataType, Value, real};
use crate::data::spread::{Axis, Packing, Spread};
use crate::data::view::View;
use crate::device::buffers::Role;
use crate::reference::matrix_ref::MatrixRef;

/// The matrices behind an array of pointers start at multiples of this many elements, with at least as many between.
const SPACING: usize = 16;

/// The layout of the matrices of a batch.
#[derive(Clone, Copy)]
pub struct Batch {
    pub batching: Batching,
    pub count: usize,
    /// The number of elements from one matrix to the next. It is ignored for an array of pointers.
    pub stride: i64,
}

/// A dense argument of a routine, as it is stored before the call. A vector is a matrix of one column.
pub struct Operand {
    pub name: &'static str,
    /// The shape of one matrix, and its layout in `array`.
    pub view: View,
    /// The storage of the whole batch, with its gaps.
    pub array: Array,
    /// The places in the library's memory of the elements of `array`.
    pub spread: Spread,
    /// The number of matrices in the batch.
    pub count: usize,
    /// The number of elements from one matrix to the next, in the library's memory.
    pub stride: i64,
    /// The same distance in `array`.
    stored_stride: i64,
    /// True if the operand holds only poison, because the library must not read it.
    pub is_unread: bool,
    batching: Batching,
    /// The index of the first matrix's first element. With a negative stride, that matrix is the last in memory.
    origin: usize,
}

impl Operand {
    /// Returns the index in the array at which one matrix starts.
    pub(super) fn start(&self, batch_index: usize) -> usize {
        self.origin
            .wrapping_add_signed(batch_index as isize * self.stored_stride as isize)
    }

    /// Returns the offset in the library's memory at which one matrix starts.
    fn offset_in_memory(&self, batch_index: usize) -> usize {
        self.spread.offset_of(self.start(batch_index))
    }

    /// Returns one matrix of the batch, as the library is given it, without decoding it.
    pub fn at(&self, batch_index: usize) -> MatrixRef<'_> {
        self.stored_in(&self.array, batch_index)
    }

    /// Returns one matrix of the batch as `array` holds it, which is this operand's own or an output's.
    pub fn stored_in<'a>(&self, array: &'a Array, batch_index: usize) -> MatrixRef<'a> {
        MatrixRef::new(array, self.start(batch_index), self.view)
    }

    /// Decodes one matrix of the batch, as the library is given it.
    pub fn values_at(&self, batch_index: usize) -> Dense {
        self.at(batch_index).to_dense()
    }

    /// Returns one scalar of a batch of scalars, as the library is given it.
    pub fn value_at(&self, batch_index: usize) -> Value {
        self.element_of(&self.array, batch_index, 0)
    }

    /// Returns one element of one vector of the batch, as `array` holds it.
    pub fn element_of(&self, array: &Array, batch_index: usize, row: usize) -> Value {
        array.get(self.start(batch_index) + self.view.offset(row, 0))
    }

    /// Decodes one matrix of the batch, as the library left it in `output`.
    pub fn values_after(&self, output: &Output, batch_index: usize) -> Dense {
        self.stored_in(&output.array, batch_index).to_dense()
    }

    /// Decodes one matrix of `array`. Elements that are not referenced get their value from `background`.
    pub(super) fn read_over(&self, array: &Array, batch_index: usize, background: &Dense) -> Vec<Value> {
        let mut matrix = background.clone();
        self.view
            .read_into(array, self.start(batch_index), &self.view.whole(), &mut matrix);
        matrix.values
    }

    /// Returns whether one element is unchanged in `after`, bit for bit.
    pub fn is_untouched(&self, after: &Array, batch_index: usize, (row, col): (usize, usize)) -> bool {
        let offset = self.start(batch_index) + self.view.offset(row, col);
        self.array.element(offset) == after.element(offset)
    }

    /// Replaces one element of one matrix.
    pub fn set(&mut self, batch_index: usize, (row, col): (usize, usize), value: Value) {
        self.array
            .set(self.start(batch_index) + self.view.offset(row, col), value);
    }

    /// Returns the part of `output` that holds one matrix.
    pub fn part<'o>(&self, output: &'o Output, batch_index: usize) -> Part<'o> {
        Part {
            output,
            batch_index: (self.count > 1).then_some(batch_index),
        }
    }

    /// Returns the index in the array of each element of one matrix.
    pub fn positions(&self, batch_index: usize) -> Positions {
        let start = self.start(batch_index);
        let mut positions = Dense::from_fn(self.view.rows, self.view.cols, |_, _| real(f64::NAN));
        self.view
            .for_each(|row, col, offset| positions[(row, col)] = real((start + offset) as f64));
        Positions(positions)
    }

    /// Calls `visit` with the index in the array of each referenced element, in every matrix of the batch.
    pub(super) fn for_each_offset(&self, mut visit: impl FnMut(usize)) {
        for batch_index in 0..self.count {
            let start = self.start(batch_index);
            self.view.for_each(|_, _, offset| visit(start + offset));
        }
    }

    /// Returns whether a quick test shows that `after` differs from this operand only in referenced elements.
    ///
    /// It walks through the array from front to back, and so gives up if the matrices or their columns are interleaved.
    pub(super) fn has_same_gaps(&self, after: &Array) -> bool {
        let view = self.view.transposed_if_row_major().unwrap_or(self.view);
        let (before, after) = (&self.array.bytes[..], &after.bytes[..]);
        let in_memory_order = (0..self.count).map(|index| {
            if self.stored_stride < 0 {
                self.count - 1 - index
            } else {
                index
            }
        });
        let mut ranges = in_memory_order.flat_map(|batch_index| view.referenced_ranges(self.start(batch_index)));
        self.array.ty.specialise(
            #[inline(always)]
            |ty| {
                let size = ty.size();
                let is_same = |gap: Range<usize>| are_equal(&before[gap.clone()], &after[gap]);
                // The offset of the first byte that has not been passed yet.
                let mut next = 0;
                let are_inner_gaps_same = ranges.all(|range| {
                    let step = range.step.unsigned_abs() * size;
                    let last = range.first.wrapping_add_signed((range.len as isize - 1) * range.step);
                    let (low, high) = (range.first.min(last) * size, range.first.max(last) * size);
                    let gap = std::mem::replace(&mut next, high + size)..low;
                    if gap.start > gap.end || !is_same(gap) {
                        return false;
                    }
                    // Comparing one element at a time needs no call, which would take longer than a short gap does.
                    let is_same_at = |at: usize| before[at..at + size] == after[at..at + size];
                    step <= size
                        || (low..high)
                            .step_by(step)
                            .all(|at| (at + size..at + step).step_by(size).all(is_same_at))
                });
                are_inner_gaps_same && is_same(next..before.len())
            },
        )
    }

    /// Returns whether two elements share their storage.
    pub fn overlaps_itself(&self) -> bool {
        let mut is_taken = vec![false; self.array.len()];
        let mut overlaps = false;
        self.for_each_offset(|offset| overlaps |= std::mem::replace(&mut is_taken[offset], true));
        overlaps
    }

    /// Generates a single vector or matrix.
    pub fn new(
        inputs: &mut Inputs,
        name: &'static str,
        ty: DataType,
        view: View,
        content: Content,
    ) -> CaseResult<Self> {
        let single = Batch {
            batching: Batching::Plain,
            count: 1,
            stride: 0,
        };
        Self::batch(inputs, name, ty, view, content, single)
    }

    /// Generates a batch of vectors or matrices.
    pub fn batch(
        inputs: &mut Inputs,
        name: &'static str,
        ty: DataType,
        view: View,
        content: Content,
        batch: Batch,
    ) -> CaseResult<Self> {
        let Batch { batching, count, .. } = batch;
        let span = view.span();
        let stride = if batching == Batching::Batched {
            // The matrices lie back to front, to catch a library that assumes a stride and ignores the pointers.
            -((span.min(usize::MAX >> 2).next_multiple_of(SPACING) + SPACING) as i64)
        } else {
            batch.stride
        };
        let is_empty = count == 0 || span == 0;
        let packed = if is_empty { None } else { pack(ty, view, count, stride) };
        let (view, stored_stride) = packed
            .as_ref()
            .map_or((view, stride), |packed| (packed.view, packed.stride));
        let reach = count
            .saturating_sub(1)
            .saturating_mul(stored_stride.unsigned_abs() as usize);
        let len = if is_empty { 0 } else { reach.saturating_add(view.span()) };
        if let Some(packed) = &packed {
            inputs.memory.add_holes(ty, len, packed.packing.span)?;
        }
        // Matrices that share their elements, or have none, still have a pointer and a result each.
        inputs.reserve(ty, len, view.rows.saturating_mul(view.cols).saturating_add(count))?;

        inputs.operand_count += 1;
        let mut operand = Operand {
            name,
            view,
            array: Array::to_overwrite(ty, len),
            spread: packed.map(|packed| packed.packing.spread()).unwrap_or_default(),
            count,
            stride,
            stored_stride,
            is_unread: matches!(content, Content::Unread),
            batching,
            origin: if stride < 0 { reach } else { 0 },
        };
        if len > 0 {
            content.write_to(&mut operand, span, inputs);
        }
        if inputs.forbids_abnormal_values && operand.array.has_abnormal_value() {
            return Err(CaseError::unrunnable(CaseError::ABNORMAL_DATA));
        }
        if count > 0 {
            inputs.notify_generated(name, &|| operand.at(0).to_sparse());
        }
        Ok(operand)
    }

    /// Turns a batch of one matrix into a batch in which all `count` problems use that matrix.
    pub fn shared_by(self, count: usize) -> Self {
        assert_eq!(self.count, 1, "only a single matrix can be shared");
        Self {
            count,
            stride: 0,
            stored_stride: 0,
            ..self
        }
    }

    /// Adds a copy on the device to `session`. Returns what the library is passed, which may be an array of pointers.
    pub fn upload(&self, session: &mut Session, role: Role) -> CaseResult<Pointer> {
        self.upload_to(session, role, PointerMode::Device)
    }

    /// Uploads the operand like `upload`, but to host or device memory as `location` says.
    pub fn upload_to(&self, session: &mut Session, role: Role, location: PointerMode) -> CaseResult<Pointer> {
        let whole = session.spread_buffer(self.name, &self.array, &self.spread, role, location)?;
        let size = self.array.ty.size();
        let pointer_to = |batch_index| whole.plus(self.offset_in_memory(batch_index) * size);
        let pointers = match self.batching {
            Batching::Batched => {
                let targets: Vec<Pointer> = (0..self.count).map(pointer_to).collect();
                Some(session.pointers(&targets, location)?)
            }
            Batching::Plain | Batching::Strided => None,
        };
        Ok(session.batch(pointer_to(0), self.stride * size as i64, pointers))
    }
}

/// The layout in which a far operand is stored.
struct PackedLayout {
    view: View,
    stride: i64,
    packing: Packing,
}

/// Returns the layout in which to store a batch that is not empty, or `None` if it is stored as the library sees it.
fn pack(ty: DataType, view: View, count: usize, stride: i64) -> Option<PackedLayout> {
    let (width, [rows, cols]) = view.axes();
    let step = stride.unsigned_abs() as usize;
    let packing = Packing::of(width, [rows, cols, Axis { step, count }], ty.size())?;
    let [rows, cols, batch] = packing.axes;
    Some(PackedLayout {
        view: view.with_axes([rows, cols]),
        stride: stride.signum().wrapping_mul(batch.step as i64),
        packing,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::array::PoisonMark;
    use crate::data::options::{Diagonal, Fill, Order};
    use crate::data::random::{DataKind, Random};
    use crate::data::scalar::ZERO;
    use crate::data::view::Structure;
    use crate::os::parallel::MAX_THREADS;
    use content::generate_batch;

    fn poisoned_batch(view: View, count: usize, stride: i64) -> Operand {
        let reach = (count - 1) * stride.unsigned_abs() as usize;
        Operand {
            name: "A",
            view,
            array: Array::poisoned(DataType::F32, reach + view.span()),
            spread: Spread::default(),
            count,
            stride,
            stored_stride: stride,
            is_unread: false,
            batching: Batching::Strided,
            origin: if stride < 0 { reach } else { 0 },
        }
    }

    #[test]
    fn the_number_of_threads_changes_no_value_no_gap_and_no_later_random_number() {
        for stride in [550_000, -550_000] {
            let generated_on = |threads| {
                let mut operand = poisoned_batch(View::matrix(7, 5, 9), 7, stride);
                let mut random = Random::new(3);
                MAX_THREADS.set(threads);
                generate_batch(&mut operand, &mut random, DataKind::Full, PoisonMark::for_gaps(1), None);
                (operand.array, random.bits())
            };
            assert!(generated_on(1) == generated_on(3), "stride {stride}");
        }
    }

    #[test]
    fn each_element_of_a_far_operand_is_placed_where_its_layout_says() {
        const FAR: usize = (1 << 31) + 5;
        let views = [
            View::vector(3, FAR as i64),
            View::vector(3, -(FAR as i64)),
            View::matrix(3, 2, FAR),
            View::matrix(3, 3, FAR).with(Structure::Triangular(Fill::Upper, Diagonal::Unit)),
            View::ordered(2, 3, FAR, Order::Row),
            View::band(4, 3, 1, 2, FAR),
            View::band(1, 5, 0, 1, FAR),
        ];
        let strides = |view: View| [0, 7, -7, view.span() as i64, -(view.span() as i64) - 16, 1 << 35];
        let layouts = views
            .into_iter()
            .flat_map(|view| strides(view).map(|stride| (view, stride)));
        let near = [View::vector(3, -2), View::packed(3, Structure::Symmetric(Fill::Lower))];
        for (view, stride) in layouts.chain(near.map(|view| (view, FAR as i64))) {
            let packed = pack(DataType::F32, view, 3, stride).unwrap();
            let spread = packed.packing.spread();
            let stored = poisoned_batch(packed.view, 3, packed.stride);
            assert!(stored.array.len() < 5000, "{view:?} {stride}");
            for batch_index in 0..3 {
                let start = (batch_index as i64 * stride - 2 * stride.min(0)) as usize;
                assert_eq!(spread.offset_of(stored.start(batch_index)), start);
                view.for_each(|row, col, offset| {
                    let index = stored.start(batch_index) + stored.view.offset(row, col);
                    assert_eq!(spread.offset_of(index), start + offset, "{view:?} {stride}");
                });
            }
        }
    }

    #[test]
    fn a_change_of_one_element_is_found_exactly_where_it_lies_in_a_gap() {
        let unit_triangle = View::matrix(3, 3, 4).with(Structure::Triangular(Fill::Lower, Diagonal::Unit));
        let views = [
            View::vector(3, 2),
            View::vector(3, -2),
            View::ordered(2, 3, 4, Order::Row),
            unit_triangle,
        ];
        for (view, stride) in views
            .into_iter()
            .flat_map(|view| [13i64, -13, 1].map(|stride| (view, stride)))
        {
            let operand = poisoned_batch(view, 2, stride);
            let mut referenced = Vec::new();
            operand.for_each_offset(|offset| referenced.push(offset));
            for index in 0..operand.array.len() {
                let mut after = operand.array.clone();
                after.set(index, ZERO);
                // With a stride of 1 the matrices are interleaved, and the quick test must pass nothing.
                assert_eq!(
                    operand.has_same_gaps(&after),
                    referenced.contains(&index) && stride != 1,
                    "{view:?} {stride} {index}"
                );
            }
        }
    }
}
