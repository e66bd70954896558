//! A dense vector or matrix, or a batch of them, with poison wherever the routine has no business.

use super::case_error::CaseResult;
use super::content::Content;
use super::inputs::Inputs;
use super::output::{Output, Part};
use super::session::Session;
use crate::api::call::Pointer;
use crate::data::array::Array;
use crate::data::dense::Dense;
use crate::data::options::{Batching, Operation, PointerMode};
use crate::data::scalar::{DataType, Value};
use crate::data::view::View;
use crate::device::buffers::Role;
use crate::reference::sums::Stored;

/// Members of an array of pointers start at multiples of this many elements, with at least as many between them.
const SPACING: usize = 16;

/// How the members of a batch lie.
#[derive(Clone, Copy)]
pub struct Batch {
    pub batching: Batching,
    pub count: usize,
    /// Elements from one member to the next. An array of pointers has a spacing of its own.
    pub stride: i64,
}

pub struct Operand {
    pub name: &'static str,
    pub view: View,
    pub array: Array,
    pub count: usize,
    /// Elements from one member to the next.
    pub stride: i64,
    /// It holds only poison.
    pub is_unread: bool,
    batching: Batching,
    origin: usize,
}

impl Operand {
    pub(super) fn start(&self, member: usize) -> usize {
        self.origin.wrapping_add_signed(member as isize * self.stride as isize)
    }

    /// What the library is given.
    pub fn member(&self, member: usize) -> Dense {
        self.view.decode(&self.array, self.start(member))
    }

    /// What the library left in `output`.
    pub fn member_after(&self, output: &Output, member: usize) -> Dense {
        self.view.decode(&output.array, self.start(member))
    }

    /// `op(member)` where it lies in `array`, which is this operand's own or an output's.
    pub fn stored<'a>(&self, array: &'a Array, member: usize, operation: Operation) -> Stored<'a> {
        Stored {
            array,
            start: self.start(member),
            view: self.view,
            operation,
        }
    }

    /// Whether the library left the very bits of one element as they were.
    pub fn is_untouched(&self, output: &Output, member: usize, (row, col): (usize, usize)) -> bool {
        let offset = self.start(member) + self.view.offset(row, col);
        self.array.element(offset) == output.array.element(offset)
    }

    /// Replaces one element of a member.
    pub fn set(&mut self, member: usize, (row, col): (usize, usize), value: Value) {
        self.array.set(self.start(member) + self.view.offset(row, col), value);
    }

    pub fn part<'o>(&self, output: &'o Output, member: usize) -> Part<'o> {
        Part {
            output,
            member: (self.count > 1).then_some(member),
        }
    }

    pub(super) fn for_each_offset(&self, mut visit: impl FnMut(usize)) {
        (0..self.count).for_each(|member| self.view.for_each(|_, _, offset| visit(self.start(member) + offset)));
    }

    /// Whether `after` differs from this operand only in its members' referenced elements.
    pub(super) fn has_same_gaps(&self, after: &Array) -> bool {
        let (mut restored, before, size) = (after.bytes.clone(), &self.array.bytes[..], self.array.ty.size());
        let bytes = &mut restored[..];
        for stretch in (0..self.count).flat_map(|member| self.view.stretches(self.start(member))) {
            if let Some(range) = stretch.side_by_side(size) {
                bytes[range.clone()].copy_from_slice(&before[range]);
                continue;
            }
            after.ty.specialise(
                #[inline(always)]
                |ty| {
                    for first in stretch.offsets().map(|offset| offset * ty.size()) {
                        bytes[first..][..ty.size()].copy_from_slice(&before[first..][..ty.size()]);
                    }
                },
            );
        }
        bytes == before
    }

    /// Whether two elements share a place.
    pub fn overlaps_itself(&self) -> bool {
        let (mut is_taken, mut overlaps) = (vec![false; self.array.len()], false);
        self.for_each_offset(|offset| overlaps |= std::mem::replace(&mut is_taken[offset], true));
        overlaps
    }

    /// A single vector or matrix.
    pub fn new(
        inputs: &mut Inputs,
        name: &'static str,
        ty: DataType,
        view: View,
        content: Content,
    ) -> CaseResult<Self> {
        Self::batch(
            inputs,
            name,
            ty,
            view,
            content,
            Batch {
                batching: Batching::Plain,
                count: 1,
                stride: 0,
            },
        )
    }

    pub fn batch(
        inputs: &mut Inputs,
        name: &'static str,
        ty: DataType,
        view: View,
        content: Content,
        batch: Batch,
    ) -> CaseResult<Self> {
        let (Batch { batching, count, .. }, span) = (batch, view.span());
        // Back to front, so that a library which takes the pointers for strides is found out.
        let scattered = || -((span.min(usize::MAX >> 2).next_multiple_of(SPACING) + SPACING) as i64);
        let stride = if batching == Batching::Batched {
            scattered()
        } else {
            batch.stride
        };
        let reach = count.saturating_sub(1).saturating_mul(stride.unsigned_abs() as usize);
        let len = if count == 0 || span == 0 {
            0
        } else {
            reach.saturating_add(span)
        };
        // Members that share their elements, or have none, still have a pointer and a result each.
        inputs.reserve(ty, len, view.rows.saturating_mul(view.cols).saturating_add(count))?;

        inputs.operands += 1;
        let (array, origin) = (Array::to_overwrite(ty, len), if stride < 0 { reach } else { 0 });
        let is_unread = matches!(content, Content::Unread);
        let mut operand = Operand {
            name,
            view,
            array,
            count,
            stride,
            is_unread,
            batching,
            origin,
        };
        if len > 0 {
            content.write_to(&mut operand, inputs);
        }
        if count > 0 {
            inputs
                .progress
                .dump
                .borrow_mut()
                .keep_dense(&format!("input-{name}"), || operand.member(0));
        }
        Ok(operand)
    }

    /// A copy on the device, passed by way of an array of pointers where its form has one.
    pub fn upload(&self, session: &mut Session, role: Role) -> CaseResult<Pointer> {
        self.upload_to(session, role, PointerMode::Device)
    }

    /// As `upload`, in the memory that `place` names.
    pub fn upload_to(&self, session: &mut Session, role: Role, place: PointerMode) -> CaseResult<Pointer> {
        let (whole, size) = (
            session.buffer(self.name, &self.array, role, place)?,
            self.array.ty.size(),
        );
        let member = |member| whole.plus(self.start(member) * size);
        let pointers = match self.batching {
            Batching::Batched => Some(session.pointers(&Vec::from_iter((0..self.count).map(member)), place)?),
            Batching::Plain | Batching::Strided => None,
        };
        Ok(session.scope.batch(member(0), self.stride * size as i64, pointers))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::array::Mark;
    use crate::data::options::{Diagonal, Fill, Order};
    use crate::data::random::{DataKind, Random};
    use crate::data::scalar::ZERO;
    use crate::data::view::Structure;
    use crate::harness::content::draw_members;

    #[test]
    fn threads_change_no_member_of_a_batch_no_gap_and_no_later_draw() {
        const APART: usize = 550_000;
        for stride in [APART as i64, -(APART as i64)] {
            let drawn_on = |threads| {
                let (view, reach, mut random) = (View::matrix(7, 5, 9), 6 * APART, Random::new(3));
                let (array, origin) = (
                    Array::poisoned(DataType::F32, reach + view.span()),
                    reach * usize::from(stride < 0),
                );
                let batching = Batching::Strided;
                let mut operand = Operand {
                    name: "A",
                    view,
                    array,
                    count: 7,
                    stride,
                    is_unread: false,
                    batching,
                    origin,
                };
                draw_members(&mut operand, (&mut random, DataKind::Full), Mark::of_gaps(1), threads);
                (operand.array, random.bits())
            };
            assert!(drawn_on(1) == drawn_on(3), "stride {stride}");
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
            let reach = stride.unsigned_abs() as usize;
            let (array, origin) = (
                Array::poisoned(DataType::F32, reach + view.span()),
                reach * usize::from(stride < 0),
            );
            let batching = Batching::Strided;
            let operand = Operand {
                name: "A",
                view,
                array,
                count: 2,
                stride,
                is_unread: false,
                batching,
                origin,
            };
            let mut referenced = Vec::new();
            operand.for_each_offset(|offset| referenced.push(offset));
            for index in 0..operand.array.len() {
                let mut after = operand.array.clone();
                after.set(index, ZERO);
                assert_eq!(
                    operand.has_same_gaps(&after),
                    referenced.contains(&index),
                    "{view:?} {stride} {index}"
                );
            }
        }
    }
}
