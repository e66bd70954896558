//! A dense vector or matrix, or a batch of them, with poison wherever the routine has no business.

use super::checks::Part;
use super::{Output, Session, Step, Stop, Trial};
use crate::data::array::Array;
use crate::data::dense::Dense;
use crate::data::options::{Operation, PointerMode};
use crate::data::parallel::in_parallel;
use crate::data::random::{DataKind, Random};
use crate::data::scalar::{DataType, Value, ZERO, real};
use crate::data::view::{Structure, View};
use crate::device::buffers::Role;
use crate::device::call::Arg;
use crate::device::function::Batching;
use crate::device::param::{Element, Param};
use crate::reference::compare::Expected;
use crate::reference::sums::Stored;
use crate::verdict::Cause;

/// Members of an array of pointers start at multiples of this many elements, with at least as many between them.
const SPACING: usize = 16;
/// A member of this many elements is worth several threads.
const LARGE: usize = 1 << 21;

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
}

pub struct Operand {
    pub param: Param,
    pub view: View,
    pub array: Array,
    pub count: usize,
    /// Elements from one member to the next.
    pub stride: i64,
    batching: Batching,
    origin: usize,
}

impl Operand {
    fn start(&self, member: usize) -> usize {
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
        Stored { array, start: self.start(member), view: self.view, operation }
    }

    /// Fills a member's columns in parallel, each from a seed of its own, so that the threads change no value.
    fn fill_columns(&mut self, member: usize, leading: usize, (random, kind): (&mut Random, DataKind), threads: usize) {
        let (ty, View { rows, cols, .. }, start) = (self.array.ty, self.view, self.start(member));
        let seeds: Vec<Random> = (0..cols).map(|_| Random::new(random.bits())).collect();
        let (bytes, share) = (&mut self.array.bytes[start * ty.size()..], cols.div_ceil(threads));
        in_parallel(
            bytes.chunks_mut(share * leading * ty.size()).zip(seeds.chunks(share)),
            threads,
            |(bytes, seeds)| {
                for (column, mut random) in bytes.chunks_mut(leading * ty.size()).zip(seeds.iter().cloned()) {
                    let elements = column.chunks_exact_mut(ty.size()).take(rows);
                    elements.for_each(|element| ty.encode(random.value(ty, kind), element));
                }
            },
        );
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
        Part { output, member: (self.count > 1).then_some(member) }
    }

    fn for_each_offset(&self, mut visit: impl FnMut(usize)) {
        (0..self.count).for_each(|member| self.view.for_each(|_, _, offset| visit(self.start(member) + offset)));
    }

    /// Whether two elements share a place.
    pub fn overlaps_itself(&self) -> bool {
        let (mut is_taken, mut overlaps) = (vec![false; self.array.len()], false);
        self.for_each_offset(|offset| overlaps |= std::mem::replace(&mut is_taken[offset], true));
        overlaps
    }
}

impl Trial<'_> {
    /// A single vector or matrix.
    pub fn dense(&mut self, param: Param, ty: DataType, view: View, content: Content) -> Step<Operand> {
        self.batch(param, ty, view, content, (Batching::Plain, 1, 0))
    }

    /// A batch, laid out as its form says from a count and, if it is strided, a stride.
    pub fn batch(
        &mut self,
        param: Param,
        ty: DataType,
        view: View,
        content: Content,
        layout: (Batching, usize, i64),
    ) -> Step<Operand> {
        let (batching, count, span) = (layout.0, layout.1, view.span());
        // Back to front, so that a library which takes the pointers for strides is found out.
        let scattered = || -((span.min(usize::MAX >> 2).next_multiple_of(SPACING) + SPACING) as i64);
        let stride = if batching == Batching::Batched { scattered() } else { layout.2 };
        let reach = count.saturating_sub(1).saturating_mul(stride.unsigned_abs() as usize);
        let len = if count == 0 || span == 0 { 0 } else { reach.saturating_add(span) };
        self.reserve(ty, len, view.rows.saturating_mul(view.cols))?;

        let (array, origin) = (Array::poisoned(ty, len), if stride < 0 { reach } else { 0 });
        let mut operand = Operand { param, view, array, count, stride, batching, origin };
        let threads = self.threads();
        let large = view.leading().filter(|_| span >= LARGE && matches!(content, Content::Random));
        let (random, kind, is_hermitian) =
            (&mut self.random, self.kind, matches!(view.structure, Structure::Hermitian(_)));
        for member in (0..count).filter(|_| len > 0 && !matches!(content, Content::Unread)) {
            if let Some(leading) = large {
                operand.fill_columns(member, leading, (random, kind), threads);
                continue;
            }
            let start = operand.start(member);
            view.for_each(|row, col, offset| {
                let value = match content {
                    Content::By(value) => value(row, col, random),
                    Content::OneIn(places) if random.below(places) > 0 => ZERO,
                    _ => random.value(ty, kind),
                };
                operand.array.set(start + offset, if is_hermitian && row == col { real(value.re) } else { value });
            });
        }
        if count > 0 {
            self.dump.keep_dense(&format!("input-{}", param.name), || operand.member(0));
        }
        Ok(operand)
    }

    /// Every member of `operand` in every output against `expected(member)`, and the gaps against what they were.
    pub fn compare_operand(
        &mut self,
        operand: &Operand,
        outputs: &[Output],
        expected: impl Fn(usize) -> Expected,
    ) -> Step {
        self.check_gaps(operand, outputs)?;
        for member in 0..operand.count {
            let (mut expected, start) = (expected(member), operand.start(member));
            let referenced = operand.view.referenced_count();
            expected.products =
                (expected.products as f64 * referenced as f64 / expected.values.values.len().max(1) as f64) as u64;
            for output in outputs {
                // What the view does not reference is a gap, not a result.
                let mut got = expected.values.clone();
                operand.view.for_each(|row, col, offset| got[(row, col)] = output.array.get(start + offset));
                let compared = self.compare_values(operand.part(output, member), &got.values, &expected);
                self.values = self.values.map(|values| values - (got.values.len() - referenced) as u64);
                compared?;
            }
        }
        Ok(())
    }

    /// Padding, the space between strides and the other triangle must be as they were.
    pub fn check_gaps(&mut self, operand: &Operand, outputs: &[Output]) -> Step {
        self.count_checked(0);
        let before = &operand.array;
        if self.order.is_dry || operand.view.referenced_count() * operand.count == before.len() {
            return Ok(());
        }
        let mut is_gap = vec![true; before.len()];
        operand.for_each_offset(|offset| is_gap[offset] = false);
        for Output { name, mode, array } in outputs {
            let mut written =
                (0..before.len()).filter(|&index| is_gap[index] && before.element(index) != array.element(index));
            if let Some(first) = written.next() {
                let count = 1 + written.count();
                let message = format!(
                    "{count} elements in the gaps of `{name}` were written in {mode} pointer mode, from offset {first}"
                );
                return Err(Stop::library(Cause::Guard, message));
            }
        }
        Ok(())
    }
}

impl Session<'_> {
    /// Binds the operand's parameter to a copy of it, by way of an array of pointers where its form has one.
    pub fn operand(&mut self, operand: &Operand, role: Role) -> Step {
        self.operand_in(operand, role, PointerMode::Device)
    }

    /// The stream that this session's work goes to.
    pub fn stream(&self) -> Arg {
        self.device.stream()
    }

    /// As `operand`, in the memory that `place` names.
    pub fn operand_in(&mut self, operand: &Operand, role: Role, place: PointerMode) -> Step {
        let address = self.buffer(operand.param, &operand.array, role, place)?;
        let size = if address == 0 { 0 } else { operand.array.ty.size() };
        let address_of = |member| address + (operand.start(member) * size) as u64;
        let (first, step) = (address_of(0), operand.stride * size as i64);
        let address = if operand.batching == Batching::Batched {
            let bytes = (0..operand.count).flat_map(|member| address_of(member).to_ne_bytes()).collect();
            let pointers = Param::pointer("array of pointers", Element::Void);
            self.buffer(pointers, &Array { ty: DataType::I64, bytes }, Role::Input, place)?
        } else {
            first
        };
        self.set(operand.param, Arg::Batch { address, first, step });
        Ok(())
    }
}
