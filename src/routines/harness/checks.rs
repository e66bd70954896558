//! Compares what the library returned with what the reference expects, and describes a difference.

use super::{Step, Stop, Trial};
use crate::data::array::Array;
use crate::data::dense::Dense;
use crate::data::options::PointerMode;
use crate::data::scalar::{DataType, Value, real};
use crate::reference::compare::{Expected, Residual, error_ratio};
use crate::verdict::{Cause, Failure, Mismatch, Phase, Tolerance};

const PICTURE_CELLS: usize = 32;

/// An array as the library left it.
pub struct Output {
    pub name: &'static str,
    pub mode: PointerMode,
    pub array: Array,
}

/// The part of an output that is being judged.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub output: &'a Output,
    /// Its place in a batch of several.
    pub member: Option<usize>,
}

impl<'a> From<&'a Output> for Part<'a> {
    fn from(output: &'a Output) -> Self {
        Self { output, member: None }
    }
}

/// Values, what they should be, and for each index the error over its allowance and that allowance.
struct Judged<'a> {
    prefix: &'static str,
    got: &'a [Value],
    want: &'a Dense,
    judge: &'a dyn Fn(usize) -> (f64, f64),
}

impl Judged<'_> {
    fn worst(&self) -> (usize, f64) {
        (0..self.got.len())
            .map(|index| (index, (self.judge)(index).0))
            .fold((0, 0.0), |a, b| if b.1 > a.1 { b } else { a })
    }
}

impl Trial<'_> {
    /// The whole of `output`.
    pub fn compare(&mut self, output: &Output, expected: &Expected) -> Step {
        if expected.bounds.is_empty() && self.confirm(output, expected.values.values.iter().copied()) {
            return Ok(());
        }
        self.compare_values(output, &output.array.values(), expected)
    }

    /// Whether `output` is exactly `values`, as a conversion's large arrays nearly always are. It copies nothing.
    fn confirm(&mut self, output: &Output, values: impl ExactSizeIterator<Item = Value>) -> bool {
        let (ty, elements) = (output.array.ty, output.array.bytes.chunks_exact(output.array.ty.size()));
        let is_exact = values.len() == elements.len() && elements.zip(values).all(|(got, want)| ty.decode(got) == want);
        if is_exact {
            self.count_checked(output.array.len());
        }
        is_exact
    }

    pub fn compare_exactly(&mut self, output: &Output, values: &[Value]) -> Step {
        self.compare(output, &Expected::exactly(Dense::column(values.to_vec())))
    }

    /// `indices` are zero-based.
    pub fn compare_indices(&mut self, output: &Output, indices: &[usize], base: usize) -> Step {
        if self.confirm(output, indices.iter().map(|index| real((index + base) as f64))) {
            return Ok(());
        }
        self.compare(output, &Expected::indices(indices, base))
    }

    /// Values that the routine took from `part`.
    pub fn compare_values<'o>(&mut self, part: impl Into<Part<'o>>, got: &[Value], expected: &Expected) -> Step {
        self.judge(part.into(), got, None, got, expected, &|| expected.clone())
    }

    /// The elements of `output` at `places`. All others must be as they were in `before`, bit for bit.
    pub fn compare_at(&mut self, output: &Output, before: &Array, places: &[usize], expected: &Expected) -> Step {
        let Output { name, mode, array } = output;
        let mut rest = array.clone();
        for place in places.iter().map(|place| place * array.ty.size()) {
            let bytes = place..place + array.ty.size();
            rest.bytes[bytes.clone()].copy_from_slice(&before.bytes[bytes]);
        }
        let stray =
            (rest != *before).then(|| (0..rest.len()).find(|&index| rest.element(index) != before.element(index)));
        if let Some(index) = stray.flatten() {
            let message =
                format!("element {index} of `{name}` was written in {mode} pointer mode, but is not selected");
            return Err(Stop::library(Cause::Guard, message));
        }
        self.compare_values(output, &places.iter().map(|&place| array.get(place)).collect::<Vec<_>>(), expected)
    }

    /// A solution or factor `got`, by its residual. Upstream's rules compare it with `reference` instead.
    pub fn compare_residual<'o>(
        &mut self,
        part: impl Into<Part<'o>>,
        got: &[Value],
        residual: &Residual,
        reference: impl Fn() -> Dense,
    ) -> Step {
        let direct = || Expected { longest_sum: residual.expected.longest_sum, ..Expected::exactly(reference()) };
        self.judge(part.into(), got, Some("the residual of "), &residual.rebuilt, &residual.expected, &direct)
    }

    /// A property of a result that is not unique.
    pub fn require(&mut self, holds: bool, otherwise: impl FnOnce() -> String) -> Step {
        if holds || self.order.is_dry { Ok(()) } else { Err(Stop::library(Cause::Mismatch, otherwise())) }
    }

    /// Counts values that were checked through `require`.
    pub fn count_checked(&mut self, values: usize) {
        *self.values.get_or_insert(0) += values as u64;
    }

    fn judge(
        &mut self,
        part: Part,
        got: &[Value],
        prefix: Option<&'static str>,
        derived: &[Value],
        expected: &Expected,
        direct: &dyn Fn() -> Expected,
    ) -> Step {
        let (ty, want) = (part.output.array.ty, &expected.values);
        let lengths =
            || format!("`{}` has {} elements, expected {}", part.output.name, derived.len(), want.values.len());
        self.require(derived.len() == want.values.len(), lengths)?;
        self.count_checked(got.len());
        self.count_products(ty, expected.products);
        if self.order.is_dry {
            return Ok(());
        }
        let by_bound = |index: usize| {
            (error_ratio(ty, derived[index], want.values[index], expected.bound(index)), expected.bound(index))
        };
        let ours = Judged { prefix: prefix.unwrap_or(""), got: derived, want, judge: &by_bound };
        let tolerance = self.workshop.settings.tolerance;
        if tolerance == Tolerance::Derived {
            // The common case, in a loop that the compiler can see through.
            let worst = (0..derived.len()).map(|index| by_bound(index).0).fold(0.0, f64::max);
            if worst <= 1.0 {
                self.error_ratio = self.error_ratio.max(worst);
                return Ok(());
            }
        }

        let direct = direct();
        let by_rule = self.upstream.judge(ty, got, &direct);
        let theirs = Judged { prefix: "", got, want: &direct.values, judge: &by_rule };
        let (in_force, other) = if tolerance == Tolerance::Derived { (&ours, &theirs) } else { (&theirs, &ours) };
        let (index, ratio) = in_force.worst();
        self.error_ratio = self.error_ratio.max(ratio);
        if ratio <= 1.0 {
            return Ok(());
        }
        self.dump.keep_dense("output", || Dense { values: got.to_vec(), ..direct.values.clone() });
        self.dump.keep_dense("reference", || direct.values.clone());
        let mismatch = describe(part, in_force, index, tolerance, other.worst().1 <= 1.0);
        let mut failure = Failure::new(Cause::Mismatch, Phase::Library, summarise(&mismatch));
        failure.mismatch = Some(mismatch);
        Err(Stop::Fail(failure))
    }
}

fn describe(
    Part { output, member }: Part,
    judged: &Judged,
    worst: usize,
    tolerance: Tolerance,
    other_tolerance_passes: bool,
) -> Mismatch {
    let (rows, cols) = (judged.want.rows, judged.want.cols);
    let (high, wide) = (rows.min(PICTURE_CELLS), cols.min(PICTURE_CELLS));
    let mut cells = vec![(0u64, 0u64); high * wide];
    for index in 0..judged.got.len() {
        let (wrong, all) = &mut cells[index % rows * high / rows * wide + index / rows * wide / cols];
        (*wrong, *all) = (*wrong + u64::from((judged.judge)(index).0 > 1.0), *all + 1);
    }
    let shade =
        |&(wrong, all): &(u64, u64)| if wrong == 0 { '.' } else { char::from(b'0' + (9 * wrong).div_ceil(all) as u8) };
    let batch = member.map(|member| format!(" of batch {member}")).unwrap_or_default();
    Mismatch {
        of: format!("{}`{}`{batch} in {} pointer mode", judged.prefix, output.name, output.mode),
        mode: Some(output.mode),
        rows,
        cols,
        row: worst % rows,
        col: worst / rows,
        got: show(output.array.ty, judged.got[worst]),
        expected: show(output.array.ty, judged.want.values[worst]),
        bound: format!("{:.3e}", (judged.judge)(worst).1),
        wrong: cells.iter().map(|cell| cell.0).sum(),
        picture: cells.chunks(wide).map(|row| row.iter().map(shade).collect()).collect(),
        tolerance,
        other_tolerance_passes,
    }
}

fn show(ty: DataType, value: Value) -> String {
    match ty {
        _ if ty.is_integer() => format!("{}", value.re),
        _ if ty.is_complex() => format!("({:?}, {:?})", value.re, value.im),
        _ => format!("{:?}", value.re),
    }
}

fn summarise(mismatch: &Mismatch) -> String {
    let Mismatch { of, rows, cols, row, col, got, expected, bound, wrong, .. } = mismatch;
    let index = if *cols == 1 { row.to_string() } else { format!("({row}, {col})") };
    let other = if mismatch.tolerance == Tolerance::Derived { Tolerance::Upstream } else { Tolerance::Derived };
    let verdict = if mismatch.other_tolerance_passes { "would accept this output" } else { "rejects this output too" };
    format!(
        "{wrong} of {} elements are off in {of}\nworst element: index {index}, got {got}, expected {expected}, bound {bound}\n\
         --tolerance {other} {verdict}",
        rows * cols
    )
}
