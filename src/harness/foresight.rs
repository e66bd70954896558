//! Tells a program that is being written of a case what each output must hold. In any other run it does nothing.

use super::checks::Checks;
use super::operand::Operand;
use super::output::Output;
use crate::data::array::Array;
use crate::data::dense::Dense;
use crate::data::scalar::{Value, real};
use crate::reference::compare::Expected;

/// For each of some values, the index in its output. It is a matrix, so that it can be turned and cut as they are. A
/// value that is stored nowhere has NaN.
pub struct Places(pub Dense);

impl Places {
    pub fn of(indices: impl IntoIterator<Item = usize>) -> Self {
        Self(Dense::column(
            indices.into_iter().map(|index| real(index as f64)).collect(),
        ))
    }
}

impl Operand {
    pub fn places(&self, member: usize) -> Places {
        let mut places = Dense::from_fn(self.view.rows, self.view.cols, |_, _| real(f64::NAN));
        self.view
            .for_each(|row, col, offset| places[(row, col)] = real((self.start(member) + offset) as f64));
        Places(places)
    }
}

impl Checks<'_> {
    /// `compare`, `compare_at` and `compare_operand` do this themselves. A routine that takes an output apart, or judges
    /// it by a residual, says here what a right one holds.
    pub fn foresee(&self, output: &Output, foreseen: impl FnOnce() -> (Places, Expected)) {
        let Some(read) = output.read else { return };
        let (Places(places), expected) = foreseen();
        let mut transcripts = self.progress.transcripts.borrow_mut();
        for (index, place) in places.values.iter().enumerate().filter(|(_, place)| !place.is_nan()) {
            transcripts[read.session].foresee(
                read,
                place.re as usize,
                expected.values.values[index],
                expected.bound(index),
            );
        }
    }

    /// The elements that `is_kept` accepts stay as they are in `before`.
    pub(super) fn foresee_kept(&self, output: &Output, before: &Array, is_kept: impl Fn(usize) -> bool) {
        self.foresee(output, || {
            let kept = || (0..before.len()).filter(|&index| is_kept(index));
            let values: Vec<Value> = kept().map(|index| before.get(index)).collect();
            (Places::of(kept()), Expected::exactly(Dense::column(values)))
        });
    }
}
