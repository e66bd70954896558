//! Compares what the library returned with what the reference expects.

use std::time::Instant;

use super::bug_matcher::BugMatcher;
use super::case_error::{CaseError, CaseResult};
use super::fast_comparison;
use super::foresight::Places;
use super::mismatch::{Judged, describe, summarise};
use super::operand::Operand;
use super::output::{Output, Part};
use super::progress::{Progress, Stage};
use super::settings::Instructions;
use super::wrong_values::{Explanation, SymptomData, WrongOutput};
use crate::data::array::Array;
use crate::data::dense::Dense;
use crate::data::scalar::{DataType, Value, real};
use crate::device::buffers::{BufferSide, StrayWrite};
use crate::reference::compare::{Expected, Residual, error_ratio};
use crate::reference::deviation::{Deviation, Deviations};
use crate::reference::range::{can_multiply, leaves_open};
use crate::reference::upstream::Rule;
use crate::verdict::rules::{Holds, Symptom};
use crate::verdict::{CallPosition, Cause, Failure, Finding, Phase, Tolerance};

pub struct Checks<'a> {
    /// The rule by which upstream judges this routine's values.
    pub upstream: Rule,
    /// `None` until something has been checked.
    pub(super) values: Option<u64>,
    pub(super) error_ratio: f64,
    /// Some value could be judged neither right nor wrong. The checks go on, since a later one may still fail.
    pub(super) is_out_of_range: bool,
    tolerance: Tolerance,
    /// No call was made, so there is nothing to hold to the reference.
    is_dry: bool,
    pub(super) progress: &'a Progress<'a>,
    bugs: &'a BugMatcher<'a>,
}

/// What an output is held to.
#[derive(Clone, Copy)]
enum Against<'a> {
    Values(&'a Expected),
    Residual(&'a Residual),
}

impl<'a> Checks<'a> {
    pub(super) fn new(
        upstream: Rule,
        tolerance: Tolerance,
        instructions: &Instructions,
        progress: &'a Progress<'a>,
        bugs: &'a BugMatcher<'a>,
    ) -> Self {
        Self {
            upstream,
            values: None,
            error_ratio: 0.0,
            is_out_of_range: false,
            tolerance,
            is_dry: instructions.is_dry,
            progress,
            bugs,
        }
    }

    /// For a reference that is needed before the library is called. After the call, everything is the reference.
    pub fn reference<R>(&self, compute: impl FnOnce() -> R) -> R {
        self.progress.during(Stage::Reference, compute)
    }

    /// For a case whose whole point is a status or a pivot, which the session has checked.
    pub fn nothing_to_compare(&mut self) -> CaseResult {
        self.count_checked(0);
        Ok(())
    }

    /// For `--bench`. A product and its addition are two real operations, or eight if complex.
    pub fn count_products(&mut self, ty: DataType, products: u64) {
        if let Some(speed) = self.progress.speed.borrow_mut().as_mut() {
            speed.operations += products as f64 * if ty.is_complex() { 8.0 } else { 2.0 };
        }
    }

    /// The whole of `output`.
    pub fn compare(&mut self, output: &Output, expected: &Expected) -> CaseResult {
        self.compare_with(output, expected, SymptomData::default())
    }

    /// As `compare`, for a routine that offers variants of its reference.
    pub fn compare_with(&mut self, output: &Output, expected: &Expected, data: SymptomData) -> CaseResult {
        self.foresee(output, || {
            (Places::of(0..expected.values.values.len()), expected.clone())
        });
        if expected.bounds.is_empty() && self.confirm(output, expected.values.values.iter().copied()) {
            return Ok(());
        }
        let before = output
            .initial
            .as_ref()
            .map(|initial| || Dense::column(initial.values()));
        let data = SymptomData {
            before: before.as_ref().map(|before| before as _),
            ..data
        };
        self.compare_values_with(output, &output.array.values(), expected, data)
    }

    /// Whether `output` is exactly `values`, as a conversion's large arrays nearly always are. It copies nothing.
    fn confirm(&mut self, output: &Output, mut values: impl ExactSizeIterator<Item = Value>) -> bool {
        let is_exact = values.len() == output.array.len()
            && output.array.ty.specialise(
                #[inline(always)]
                |ty| {
                    for element in output.array.bytes.chunks_exact(ty.size()) {
                        if Some(ty.decode(element)) != values.next() {
                            return false;
                        }
                    }
                    true
                },
            );
        if is_exact {
            self.count_checked(output.array.len());
        }
        is_exact
    }

    /// The whole of `output`, which was only moved or counted.
    pub fn compare_array(&mut self, output: &Output, expected: &Array) -> CaseResult {
        self.compare_array_with(output, expected, SymptomData::default())
    }

    /// As `compare_array`, with what the symptoms of known bugs need.
    pub fn compare_array_with(&mut self, output: &Output, expected: &Array, data: SymptomData) -> CaseResult {
        if !self.is_dry && output.array == *expected {
            self.count_checked(expected.len());
            return Ok(());
        }
        self.compare_with(output, &Expected::exactly(Dense::column(expected.values())), data)
    }

    pub fn compare_exactly(&mut self, output: &Output, values: &[Value]) -> CaseResult {
        self.compare(output, &Expected::exactly(Dense::column(values.to_vec())))
    }

    /// `indices` are zero-based.
    pub fn compare_indices(&mut self, output: &Output, indices: &[usize], base: usize) -> CaseResult {
        if !self.is_dry && self.confirm(output, indices.iter().map(|index| real((index + base) as f64))) {
            return Ok(());
        }
        self.compare(output, &Expected::indices(indices, base))
    }

    /// Values that the routine took from `part`.
    pub fn compare_values<'o>(&mut self, part: impl Into<Part<'o>>, got: &[Value], expected: &Expected) -> CaseResult {
        self.compare_values_with(part, got, expected, SymptomData::default())
    }

    /// As `compare_values`, with what the symptoms of known bugs need.
    pub fn compare_values_with<'o>(
        &mut self,
        part: impl Into<Part<'o>>,
        got: &[Value],
        expected: &Expected,
        data: SymptomData,
    ) -> CaseResult {
        self.judge(part.into(), got, Against::Values(expected), &|| expected.clone(), data)
    }

    /// The elements of `output` at `places`. All others must be as they were in `before`, bit for bit.
    pub fn compare_at(&mut self, output: &Output, before: &Array, places: &[usize], expected: &Expected) -> CaseResult {
        self.foresee_kept(output, before, |_| true);
        self.foresee(output, || (Places::of(places.iter().copied()), expected.clone()));
        let Output { name, mode, array, .. } = output;
        let mut rest = array.clone();
        for place in places.iter().map(|place| place * array.ty.size()) {
            let bytes = place..place + array.ty.size();
            rest.bytes[bytes.clone()].copy_from_slice(&before.bytes[bytes]);
        }
        let stray =
            (rest != *before).then(|| (0..rest.len()).find(|&index| rest.element(index) != before.element(index)));
        if let Some(index) = stray.flatten().filter(|_| !self.is_dry) {
            let message =
                format!("element {index} of `{name}` was written in {mode} pointer mode, but is not selected");
            self.fail_by_gaps(output, message)?;
        }
        let selected = |array: &Array| Dense::column(places.iter().map(|&place| array.get(place)).collect());
        let data = SymptomData {
            before: Some(&|| selected(before)),
            ..SymptomData::default()
        };
        self.compare_values_with(output, &selected(array).values, expected, data)
    }

    /// A solution or factor `got`, by its residual. Upstream's rules compare it with `reference` instead.
    pub fn compare_residual<'o>(
        &mut self,
        part: impl Into<Part<'o>>,
        got: &[Value],
        residual: &Residual,
        reference: impl Fn() -> Dense,
        data: SymptomData,
    ) -> CaseResult {
        let direct = || Expected {
            longest_sum: residual.expected.longest_sum,
            ..Expected::exactly(reference())
        };
        self.judge(part.into(), got, Against::Residual(residual), &direct, data)
    }

    /// Every member of `operand` in every output against `expected(member)`, and the gaps against what they were.
    pub fn compare_operand(
        &mut self,
        operand: &Operand,
        outputs: &[Output],
        expected: impl Fn(usize) -> Expected + Sync,
    ) -> CaseResult {
        self.compare_operand_with(operand, outputs, expected, |_, _| None)
    }

    /// As `compare_operand`, for a routine that offers `variants` of its reference for each member.
    pub fn compare_operand_with(
        &mut self,
        operand: &Operand,
        outputs: &[Output],
        expected: impl Fn(usize) -> Expected + Sync,
        variants: impl Fn(Deviations, usize) -> Option<Expected>,
    ) -> CaseResult {
        self.check_gaps(operand, outputs)?;
        let referenced = operand.view.referenced_count();
        // The runs of a case mostly agree to the bit, and then one verdict holds for them all.
        let are_alike = !self.is_dry && outputs.iter().skip(1).all(|output| output.array == outputs[0].array);
        let judged = if are_alike {
            &outputs[..outputs.len().min(1)]
        } else {
            outputs
        };
        let (mut got, began) = (Dense::zeros(0, 0), Instant::now());
        for member in 0..operand.count {
            // The first member has shown what one costs. Whatever is amiss in another, this loop goes on to describe.
            if member == 1
                && self.is_plain()
                && let Some(ratio) = fast_comparison::of_later_members(operand, judged, &expected, began.elapsed())
            {
                self.error_ratio = self.error_ratio.max(ratio);
                self.count_checked(referenced * outputs.len() * (operand.count - 1));
                return Ok(());
            }
            let (mut expected, start) = (expected(member), operand.start(member));
            expected.products =
                (expected.products as f64 * referenced as f64 / expected.values.values.len().max(1) as f64) as u64;
            // What the view does not reference is a gap, not a result.
            (got.rows, got.cols) = (expected.values.rows, expected.values.cols);
            got.values.clone_from(&expected.values.values);
            let data = SymptomData {
                before: Some(&|| operand.member(member)),
                variants: Some(&|deviations| variants(deviations, member)),
                ..SymptomData::default()
            };
            let explained_before = self.bugs.explained_elements();
            for (place, output) in outputs.iter().enumerate() {
                // A symptom may hold in only one pointer mode, so wrong values are judged in each.
                if place >= judged.len() && self.bugs.explained_elements() == explained_before {
                    self.count_checked(referenced);
                    continue;
                }
                self.foresee(output, || (operand.places(member), expected.clone()));
                operand.view.read_into(&output.array, start, &mut got);
                let compared = self.compare_values_with(operand.part(output, member), &got.values, &expected, data);
                self.values = self
                    .values
                    .map(|values| values - (got.values.len() - referenced) as u64);
                compared?;
            }
        }
        Ok(())
    }

    /// As `compare_operand`, but a member that equals `bare(member)` in every output needs no bounds. That must be its
    /// values, or `None` where they are unlikely to be met to the bit.
    pub fn compare_bare_first(
        &mut self,
        operand: &Operand,
        outputs: &[Output],
        bare: impl Fn(usize) -> Option<Dense> + Sync,
        expected: impl Fn(usize) -> Expected + Sync,
        variants: impl Fn(Deviations, usize) -> Option<Expected>,
    ) -> CaseResult {
        let is_plain = self.is_plain();
        let bare_or_expected = |member| {
            let is_met = |values: &Dense| {
                outputs
                    .iter()
                    .all(|output| operand.member_after(output, member) == *values)
            };
            let values = is_plain.then(|| bare(member)).flatten().filter(is_met);
            values.map_or_else(|| expected(member), Expected::exactly)
        };
        self.compare_operand_with(operand, outputs, bare_or_expected, variants)
    }

    /// Nothing is asked but whether the outputs are within our own bounds.
    fn is_plain(&self) -> bool {
        !self.is_dry && self.tolerance == Tolerance::Derived && self.progress.speed.borrow().is_none()
    }

    /// Padding, the space between strides and the other triangle must be as they were.
    pub fn check_gaps(&mut self, operand: &Operand, outputs: &[Output]) -> CaseResult {
        self.count_checked(0);
        let before = &operand.array;
        if operand.view.referenced_count() * operand.count == before.len() {
            return Ok(());
        }
        if !self.is_dry && outputs.iter().all(|output| operand.has_same_gaps(&output.array)) {
            return Ok(());
        }
        let mut is_gap = vec![true; before.len()];
        operand.for_each_offset(|offset| is_gap[offset] = false);
        for output @ Output { name, mode, array, .. } in outputs {
            self.foresee_kept(output, before, |index| is_gap[index]);
            let mut written =
                (0..before.len()).filter(|&index| is_gap[index] && before.element(index) != array.element(index));
            if let Some(first) = written.next() {
                let count = 1 + written.count();
                let message = format!(
                    "{count} elements in the gaps of `{name}` were written in {mode} pointer mode, from offset {first}"
                );
                self.fail_by_gaps(output, message)?;
            }
        }
        Ok(())
    }

    /// Fails the case for a write to the gaps of `output`, unless a known bug explains it.
    fn fail_by_gaps(&self, output: &Output, message: String) -> CaseResult {
        let write = StrayWrite {
            buffer: output.name.into(),
            side: BufferSide::Gaps,
        };
        if self.bugs.explain_stray_write(&write, output.mode, &message) {
            return Ok(());
        }
        let mut failure = Failure::of_stray_write(write, message);
        // This is found once every pointer mode has run, so the calls to show need not be the last.
        failure.call_position = Some(CallPosition {
            mode: output.mode,
            number: 0,
        });
        Err(CaseError::Fault(failure))
    }

    /// Fails the case because `output` has a deviation that a property of it shows, unless a known bug has just that.
    pub fn fail_by_deviation(&mut self, output: &Output, deviation: Deviation, message: String) -> CaseResult {
        let holds = Holds::Variant(vec![deviation]);
        let bug = self.bugs.find(|symptom, _| {
            matches!(symptom, Symptom::Values { holds: own, .. } if *own == holds)
                && symptom.is_about(output.name, output.mode)
        });
        let Some(bug) = bug.filter(|_| !self.is_dry) else {
            return self.require(false, || message);
        };
        let finding = Finding::new(&bug.id, holds.seen_in(output.name, output.mode));
        self.bugs.record(finding, output.mode, || {
            Failure::new(Cause::Mismatch, Phase::Library, message)
        });
        Ok(())
    }

    /// A property of a result that is not unique.
    pub fn require(&mut self, holds: bool, otherwise: impl FnOnce() -> String) -> CaseResult {
        if holds || self.is_dry {
            Ok(())
        } else {
            Err(CaseError::library(Cause::Mismatch, otherwise()))
        }
    }

    /// No call was made, so the outputs hold what they did before.
    pub fn is_dry(&self) -> bool {
        self.is_dry
    }

    /// Whether a value has been met that is neither right nor wrong, so that no property follows from it.
    pub fn is_out_of_range(&self) -> bool {
        self.is_out_of_range
    }

    /// Counts values that were checked through `require`.
    pub fn count_checked(&mut self, values: usize) {
        *self.values.get_or_insert(0) += values as u64;
    }

    fn judge(
        &mut self,
        part: Part,
        got: &[Value],
        against: Against,
        direct: &dyn Fn() -> Expected,
        data: SymptomData,
    ) -> CaseResult {
        let (prefix, derived, expected) = match against {
            Against::Values(expected) => ("", got, expected),
            Against::Residual(residual) => ("the residual of ", &residual.rebuilt[..], &residual.expected),
        };
        let (ty, want) = (part.output.array.ty, &expected.values);
        let lengths = || {
            format!(
                "`{}` has {} elements, expected {}",
                part.output.name,
                derived.len(),
                want.values.len()
            )
        };
        self.require(derived.len() == want.values.len(), lengths)?;
        self.count_checked(got.len());
        self.count_products(ty, expected.products);
        if self.is_dry {
            return Ok(());
        }
        let by_bound = |index: usize| {
            (
                error_ratio(ty, derived[index], want.values[index], expected.bound(index)),
                expected.bound(index),
            )
        };
        let ours = Judged {
            prefix,
            got: derived,
            want,
            judge: &by_bound,
        };
        let tolerance = self.tolerance;
        if tolerance == Tolerance::Derived {
            let worst = fast_comparison::worst_ratio(ty, derived, expected);
            if worst <= 1.0 {
                self.error_ratio = self.error_ratio.max(worst);
                return Ok(());
            }
        }

        let direct = direct();
        let by_rule = self.upstream.judge(ty, got, &direct);
        let theirs = Judged {
            prefix: "",
            got,
            want: &direct.values,
            judge: &by_rule,
        };
        let (in_force, other) = if tolerance == Tolerance::Derived {
            (&ours, &theirs)
        } else {
            (&theirs, &ours)
        };
        // A residual's bounds come from the library's own result, so only the reference can say that it does not fit.
        let all_open = matches!(against, Against::Residual(residual) if !residual.operands_fit || !can_multiply(&direct.values.values, ty));
        let is_open = |index: usize| match against {
            Against::Values(_) => leaves_open(got[index], want.values[index], expected.bound(index)),
            Against::Residual(_) => all_open,
        };
        let where_closed = |index: usize| {
            if is_open(index) {
                (0.0, 0.0)
            } else {
                (in_force.judge)(index)
            }
        };
        let closed = Judged {
            judge: &where_closed,
            ..*in_force
        };
        let (_, ratio) = closed.worst();
        self.error_ratio = self.error_ratio.max(ratio);
        if ratio <= 1.0 {
            self.is_out_of_range |= in_force.worst().1 > 1.0;
            return Ok(());
        }
        let output = WrongOutput {
            part,
            got,
            rows: direct.values.rows,
            data,
        };
        let wrong: Vec<usize> = (0..got.len()).filter(|&index| (closed.judge)(index).0 > 1.0).collect();
        let Explanation { findings, unexplained } = match against {
            Against::Values(expected) => output.explain_values(self.bugs, expected, wrong.clone()),
            Against::Residual(residual) => output.explain_residual(self.bugs, residual),
        };
        let is_explained = unexplained.is_empty() && !findings.is_empty();
        // The report is about the elements that no known bug accounts for, where there are such.
        let shown = if is_explained || matches!(against, Against::Residual(_)) {
            &wrong
        } else {
            &unexplained
        };
        let failure = || {
            let mut dump = self.progress.dump.borrow_mut();
            dump.keep_dense("output", || Dense {
                values: got.to_vec(),
                ..direct.values.clone()
            });
            dump.keep_dense("reference", || direct.values.clone());
            let where_shown = |index| {
                if shown.binary_search(&index).is_ok() {
                    (closed.judge)(index)
                } else {
                    (0.0, 0.0)
                }
            };
            let judged = Judged {
                judge: &where_shown,
                ..closed
            };
            let holds = output.common_contents(shown);
            let mismatch = describe(
                part,
                &judged,
                judged.worst().0,
                tolerance,
                other.worst().1 <= 1.0,
                holds,
            );
            let mut failure = Failure::new(Cause::Mismatch, Phase::Library, summarise(&mismatch));
            failure.mismatch = Some(mismatch);
            failure
        };
        for finding in findings {
            self.bugs.record(finding, part.output.mode, failure);
        }
        if is_explained {
            Ok(())
        } else {
            Err(CaseError::Fault(failure()))
        }
    }
}
