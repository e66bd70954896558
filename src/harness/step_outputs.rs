//! Holds the outputs of a sequence's steps, so that they are checked even if a later step cannot be made.

use std::collections::BTreeMap;

use super::output::Output;

/// The limit on a step's outputs in one pointer mode, beyond which those of a leak check's repeats are dropped. There
/// may be thousands of repeats, and a sum by atomics may give other bits in each.
const MAX_DISTINCT_OUTPUTS: usize = 8;

/// The outputs of one or more sessions, by the index of their step.
#[derive(Default)]
pub(super) struct StepOutputs(BTreeMap<usize, Vec<Output>>);

impl StepOutputs {
    pub fn push(&mut self, index: usize, output: Output) {
        self.0.entry(index).or_default().push(output);
    }

    /// Moves all outputs of `other` to the end of their steps' lists.
    pub fn append(&mut self, other: &mut Self) {
        for (index, outputs) in std::mem::take(&mut other.0) {
            self.0.entry(index).or_default().extend(outputs);
        }
    }

    /// Takes those outputs of `other` whose bits its step has not yet given in that pointer mode, up to a limit.
    pub fn append_new(&mut self, other: &mut Self) {
        for (index, outputs) in std::mem::take(&mut other.0) {
            let kept = self.0.entry(index).or_default();
            for output in outputs {
                let mut in_mode = kept.iter().filter(|kept| kept.mode == output.mode);
                if in_mode.clone().count() < MAX_DISTINCT_OUTPUTS && in_mode.all(|kept| kept.array != output.array) {
                    kept.push(output);
                }
            }
        }
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Returns each step that has outputs, in order.
    pub fn into_steps(self) -> impl Iterator<Item = (usize, Vec<Output>)> {
        self.0.into_iter()
    }
}
