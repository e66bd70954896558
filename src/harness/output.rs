//! The arrays that a library returned, and what a routine can say about them.

use std::ops::Range;

use super::session::Launch;
use crate::data::array::Array;
use crate::data::dense::Dense;
use crate::data::options::{Operation, PointerMode};
use crate::data::scalar::real;
use crate::reference::compare::{Expected, Residual};
use crate::reference::deviation::Deviations;

/// An array as the library left it.
pub struct Output {
    pub name: &'static str,
    /// The pointer mode of the session that read it.
    pub mode: PointerMode,
    /// The index of that session's device, if the case uses several.
    pub(super) device: Option<usize>,
    pub(super) launch: Launch,
    /// The power of two by which the library's values were divided, to undo the case's `data_exponent`.
    pub exponent: i32,
    pub array: Array,
    /// The contents before the call. They are kept only if an observer or a known bug needs them.
    pub(super) initial: Option<Array>,
    /// The tag that an observer gave this output when it was read, to recognise it when it is compared.
    pub read_id: Option<ReadId>,
}

/// Identifies one read of a buffer, among all the sessions of an attempt.
#[derive(Clone, Copy)]
pub struct ReadId {
    pub session: usize,
    pub step: usize,
    /// The index in the buffer of the output's first element.
    pub first: usize,
}

impl Output {
    /// Returns a range of bytes as an output of its own, for a buffer that holds several operands.
    pub fn slice(&self, bytes: Range<usize>) -> Self {
        let read_id = self.read_id.map(|id| ReadId {
            first: id.first + bytes.start / self.array.ty.size(),
            ..id
        });
        let slice = |array: &Array| Array {
            ty: array.ty,
            bytes: array.bytes[bytes.clone()].into(),
        };
        Self {
            array: slice(&self.array),
            initial: self.initial.as_ref().map(slice),
            read_id,
            ..*self
        }
    }

    /// Returns the words that say, after the output's name and pointer mode, what else a message is about.
    pub(super) fn qualifier(&self) -> String {
        let launch = self.launch.qualifier();
        match self.exponent {
            0 => launch.into(),
            exponent => format!("{launch}, in units of 2^{exponent},"),
        }
    }

    /// Returns whether the library is known to have left the whole array as it was.
    pub(super) fn is_unchanged(&self) -> bool {
        self.initial.as_ref() == Some(&self.array)
    }
}

/// The part of an output that is being compared.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub output: &'a Output,
    /// The index of the matrix, if the output is a batch of several.
    pub batch_index: Option<usize>,
}

impl<'a> From<&'a Output> for Part<'a> {
    fn from(output: &'a Output) -> Self {
        Self {
            output,
            batch_index: None,
        }
    }
}

/// Maps each compared value to its index in the output buffer.
///
/// The indices are stored as a matrix, so that they can be transposed and sliced with the values. NaN stands for a
/// value that has no fixed position.
pub struct Positions(pub Dense);

impl Positions {
    /// Returns the positions of a column of values.
    pub fn of(indices: impl IntoIterator<Item = usize>) -> Self {
        Self(Dense::column(
            indices.into_iter().map(|index| real(index as f64)).collect(),
        ))
    }

    /// Returns the positions of the values after `operation` is applied to them.
    pub fn apply(self, operation: Operation) -> Self {
        Self(self.0.apply(operation))
    }

    /// Keeps only the positions whose row and column `is_kept` accepts.
    pub fn filter(self, is_kept: impl Fn(usize, usize) -> bool) -> Self {
        let Self(all) = self;
        Self(Dense::from_fn(all.rows, all.cols, |row, col| {
            if is_kept(row, col) {
                all[(row, col)]
            } else {
                real(f64::NAN)
            }
        }))
    }

    /// Returns the index of each value that has a position, with that position.
    pub fn iter(&self) -> impl Iterator<Item = (usize, usize)> {
        let positions = self.0.values.iter().enumerate();
        positions
            .filter(|(_, position)| !position.is_nan())
            .map(|(index, position)| (index, position.re as usize))
    }
}

/// Computes the variant of a reference that has some deviations. It returns `None` if the routine offers no such
/// variant.
pub type Variants<'a, T> = &'a dyn Fn(Deviations) -> Option<T>;

/// Extra facts about compared values that a routine can supply. None of it is computed for an ordinary pass.
#[derive(Clone, Copy, Default)]
pub struct OutputDetails<'a> {
    /// The positions of the values in their output, if the routine took that output apart.
    pub positions: Option<&'a dyn Fn() -> Positions>,
    /// The values as they were before the call.
    pub before: Option<&'a dyn Fn() -> Dense>,
    /// The variants of the reference that known bugs compute, for a comparison of values.
    pub variants: Option<Variants<'a, Expected>>,
    /// The variants of the residual that known bugs satisfy, for a comparison by residual.
    pub residual_variants: Option<Variants<'a, Residual>>,
    /// The right values of a solve, with bounds. Without them it is not known which elements are wrong, so the symptom
    /// of a known bug has to describe them all.
    pub solution: Option<&'a dyn Fn() -> Expected>,
    /// The right values of a factorisation, with bounds, or `None` if the reference broke down. Unlike `solution`, they
    /// play no part in matching known bugs.
    pub factors: Option<&'a dyn Fn() -> Option<Expected>>,
}
