//! Describes an output that is wrong: its worst element, and a coarse picture of where the errors are.

use crate::data::dense::Dense;
use crate::data::scalar::{DataType, Value};
use crate::harness::output::Part;
use crate::verdict::{Mismatch, Tolerance, WrongContents};

/// The maximum height and width of a picture, in characters.
const MAX_PICTURE_SIZE: usize = 32;

/// The error of one element.
#[derive(Clone, Copy)]
pub(super) struct Grade {
    /// The error divided by `bound`.
    pub ratio: f64,
    pub bound: f64,
}

impl Grade {
    /// The grade of an element that is left out of a comparison.
    pub const IGNORED: Self = Self { ratio: 0.0, bound: 0.0 };

    pub fn is_wrong(self) -> bool {
        self.ratio > 1.0
    }
}

/// Values, what they should be, and the grade of each under one tolerance.
pub(super) struct GradedValues<'a> {
    /// The words that go before the output's name in a message.
    pub prefix: &'static str,
    pub got: &'a [Value],
    pub want: &'a Dense,
    pub grade: &'a dyn Fn(usize) -> Grade,
}

impl GradedValues<'_> {
    /// Returns the index and the ratio of the first element with the largest ratio.
    fn worst(&self) -> (usize, f64) {
        let mut worst = (0, 0.0);
        for index in 0..self.got.len() {
            let ratio = (self.grade)(index).ratio;
            if ratio > worst.1 {
                worst = (index, ratio);
            }
        }
        worst
    }

    pub fn worst_ratio(&self) -> f64 {
        self.worst().1
    }
}

/// The elements that one character of a picture stands for.
#[derive(Clone, Copy, Default)]
struct Cell {
    wrong: u64,
    total: u64,
}

impl Cell {
    /// Returns `.` if all elements are right, or else the share that is wrong as a digit from 1 to 9.
    fn symbol(&self) -> char {
        if self.wrong == 0 {
            '.'
        } else {
            char::from(b'0' + (9 * self.wrong).div_ceil(self.total) as u8)
        }
    }
}

/// Divides the matrix into a grid of cells, and returns its rows.
fn grid(graded: &GradedValues) -> Vec<Vec<Cell>> {
    let Dense { rows, cols, .. } = *graded.want;
    let height = rows.min(MAX_PICTURE_SIZE);
    let width = cols.min(MAX_PICTURE_SIZE);
    let mut grid = vec![vec![Cell::default(); width]; height];
    for index in 0..graded.got.len() {
        let cell = &mut grid[index % rows * height / rows][index / rows * width / cols];
        cell.wrong += u64::from((graded.grade)(index).is_wrong());
        cell.total += 1;
    }
    grid
}

/// Describes the wrong elements of `graded`. `holds` is what they all hold, if that has a name.
pub(super) fn describe(
    part: Part,
    graded: &GradedValues,
    tolerance: Tolerance,
    other_tolerance_passes: bool,
    holds: Option<WrongContents>,
) -> Mismatch {
    let output = part.output;
    let Dense { rows, cols, .. } = *graded.want;
    let (worst, _) = graded.worst();
    let grid = grid(graded);
    let batch = part
        .batch_index
        .map(|index| format!(" of batch {index}"))
        .unwrap_or_default();
    let device = output
        .device
        .map(|index| format!(" on device {index}"))
        .unwrap_or_default();
    Mismatch {
        of: format!(
            "{}`{}`{batch}{device} in {} pointer mode{}",
            graded.prefix,
            output.name,
            output.mode,
            output.qualifier()
        ),
        output: output.name.into(),
        holds,
        mode: Some(output.mode),
        rows,
        cols,
        row: worst % rows,
        col: worst / rows,
        got: format_value(output.array.ty, graded.got[worst]),
        expected: format_value(output.array.ty, graded.want.values[worst]),
        bound: format!("{:.3e}", (graded.grade)(worst).bound),
        wrong: grid.iter().flatten().map(|cell| cell.wrong).sum(),
        picture: grid.iter().map(|row| row.iter().map(Cell::symbol).collect()).collect(),
        tolerance,
        other_tolerance_passes,
    }
}

fn format_value(ty: DataType, value: Value) -> String {
    if ty.is_integer() {
        format!("{}", value.re)
    } else if ty.is_complex() {
        format!("({:?}, {:?})", value.re, value.im)
    } else {
        format!("{:?}", value.re)
    }
}

/// Returns the message of a failure with this mismatch.
pub(super) fn summarise(mismatch: &Mismatch) -> String {
    let Mismatch {
        of,
        row,
        col,
        got,
        expected,
        bound,
        wrong,
        ..
    } = mismatch;
    let total = mismatch.rows * mismatch.cols;
    let index = if mismatch.cols == 1 {
        row.to_string()
    } else {
        format!("({row}, {col})")
    };
    format!(
        "{wrong} of {total} elements are off in {of}\n\
         worst element: index {index}, got {got}, expected {expected}, bound {bound}{}",
        tolerance_remark(mismatch)
    )
}

/// Returns the line of a mismatch's message that says how the other `--tolerance` judges it, after a line break.
pub fn tolerance_remark(mismatch: &Mismatch) -> String {
    let other = if mismatch.tolerance == Tolerance::Derived {
        Tolerance::Upstream
    } else {
        Tolerance::Derived
    };
    let judgement = if mismatch.other_tolerance_passes {
        "would accept this output"
    } else {
        "rejects this output too"
    };
    format!("\n--tolerance {other} {judgement}")
}
