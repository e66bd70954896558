//! Describes an output that is wrong.

use super::output::Part;
use crate::data::dense::Dense;
use crate::data::scalar::{DataType, Value};
use crate::verdict::{Mismatch, Tolerance, WrongContents};

const PICTURE_CELLS: usize = 32;

/// Values, what they should be, and for each index the error over its allowance and that allowance.
pub(super) struct Judged<'a> {
    pub prefix: &'static str,
    pub got: &'a [Value],
    pub want: &'a Dense,
    pub judge: &'a dyn Fn(usize) -> (f64, f64),
}

impl Judged<'_> {
    pub fn worst(&self) -> (usize, f64) {
        (0..self.got.len())
            .map(|index| (index, (self.judge)(index).0))
            .fold((0, 0.0), |a, b| if b.1 > a.1 { b } else { a })
    }
}

pub(super) fn describe(
    Part { output, member }: Part,
    judged: &Judged,
    worst: usize,
    tolerance: Tolerance,
    other_tolerance_passes: bool,
    holds: Option<WrongContents>,
) -> Mismatch {
    let (rows, cols) = (judged.want.rows, judged.want.cols);
    let (high, wide) = (rows.min(PICTURE_CELLS), cols.min(PICTURE_CELLS));
    let mut cells = vec![(0u64, 0u64); high * wide];
    for index in 0..judged.got.len() {
        let (wrong, all) = &mut cells[index % rows * high / rows * wide + index / rows * wide / cols];
        (*wrong, *all) = (*wrong + u64::from((judged.judge)(index).0 > 1.0), *all + 1);
    }
    let shade = |&(wrong, all): &(u64, u64)| {
        if wrong == 0 {
            '.'
        } else {
            char::from(b'0' + (9 * wrong).div_ceil(all) as u8)
        }
    };
    let batch = member.map(|member| format!(" of batch {member}")).unwrap_or_default();
    Mismatch {
        of: format!(
            "{}`{}`{batch} in {} pointer mode",
            judged.prefix, output.name, output.mode
        ),
        output: output.name.into(),
        holds,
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

pub(super) fn summarise(mismatch: &Mismatch) -> String {
    let Mismatch {
        of,
        rows,
        cols,
        row,
        col,
        got,
        expected,
        bound,
        wrong,
        ..
    } = mismatch;
    let index = if *cols == 1 {
        row.to_string()
    } else {
        format!("({row}, {col})")
    };
    let other = if mismatch.tolerance == Tolerance::Derived {
        Tolerance::Upstream
    } else {
        Tolerance::Derived
    };
    let verdict = if mismatch.other_tolerance_passes {
        "would accept this output"
    } else {
        "rejects this output too"
    };
    format!(
        "{wrong} of {} elements are off in {of}\nworst element: index {index}, got {got}, expected {expected}, bound {bound}\n\
         --tolerance {other} {verdict}",
        rows * cols
    )
}
