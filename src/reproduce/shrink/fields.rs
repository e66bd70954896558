//! Simplifies a case's fields: first its sizes and batch counts, then its options.

use super::candidate::Candidate;
use super::search::Search;
use crate::api::param::Choice;
use crate::data::generate::Pattern;
use crate::data::random::DataKind;
use crate::routines::{keep_padding, min_leading_dimension};
use crate::suite::field::Field::{
    self, Alpha, Alphai, Beta, Betai, Diag, Filename, Initialization, Side, TransA, TransB, Uplo,
};
use crate::suite::field::Role;
use crate::suite::record::FieldValue;
use crate::verdict::Cause;

/// The other seeds to try. A small case may hide a wrong value by the luck of its data.
const SHORT_SEEDS: [u64; 3] = [1, 2, 3];

/// Returns 1, 2, 3, 4, 8, 16 and so on, below `limit`. It never returns 0, since an empty problem has faults of its
/// own.
fn steps_below(limit: i64) -> impl Iterator<Item = i64> {
    [1, 2, 3]
        .into_iter()
        .chain((2..62).map(|exponent| 1 << exponent))
        .take_while(move |&step| step < limit)
}

impl<'a> Search<'a, '_> {
    /// Returns the fields that the current case reads and that have one of `roles`.
    fn fields_with_roles(&self, roles: &[Role]) -> Vec<Field> {
        let declared = self
            .current()
            .declarations()
            .into_iter()
            .map(|declaration| declaration.field);
        declared.filter(|field| roles.contains(&field.role())).collect()
    }

    /// Tries a change like `try_change`, and then with other data, in case the smaller case's data hide the fault.
    pub(super) fn try_change_with_any_data(&mut self, change: impl Fn(&mut Candidate<'a>)) -> bool {
        // `None` keeps what the case has. Upstream's density leaves a small matrix with no entries.
        let mut patterns = vec![None];
        if self.current().reads(Field::Pattern) && self.current().record.matrix_name().is_none() {
            patterns.push(Some(Pattern::HalfFull));
        }
        let mut seeds = vec![None];
        if self
            .original
            .failure()
            .is_some_and(|failure| failure.cause == Cause::Mismatch)
        {
            seeds.extend(SHORT_SEEDS.map(Some));
        }
        for &seed in &seeds {
            for &pattern in &patterns {
                let is_kept = self.try_change(|candidate| {
                    change(candidate);
                    if let Some(seed) = seed {
                        candidate.set_seed(seed);
                    }
                    if let Some(pattern) = pattern {
                        candidate.record.set(Field::Pattern, pattern.key());
                    }
                });
                if is_kept {
                    return true;
                }
            }
        }
        false
    }

    /// Tries the case with each of `fields` capped at `max`.
    fn try_max_size(&mut self, fields: &[Field], max: i64) -> bool {
        self.try_change_with_any_data(|candidate| {
            let before = candidate.record.clone();
            for &field in fields {
                candidate.record.set(field, before.int(field).min(max));
            }
            keep_padding(Some(candidate.form.routine), &before, &mut candidate.record);
        })
    }

    /// Finds the smallest cap on `fields` that keeps the fault. Small values are the cheapest to try, so the search
    /// goes up until the fault shows, and then bisects.
    fn shrink_together(&mut self, fields: &[Field]) {
        let largest = fields
            .iter()
            .map(|&field| self.current().record.int(field))
            .max()
            .unwrap_or(0);
        let mut largest_passing = 0;
        let mut smallest_failing = largest;
        for step in steps_below(largest) {
            if self.try_max_size(fields, step) {
                smallest_failing = step;
                break;
            }
            largest_passing = step;
        }
        // A size that is only just enough is common, and one trial proves it.
        let mut next = smallest_failing - 1;
        while smallest_failing > largest_passing + 1 && !self.is_out_of_time() {
            if self.try_max_size(fields, next) {
                smallest_failing = next;
            } else {
                largest_passing = next;
            }
            next = largest_passing + (smallest_failing - largest_passing) / 2;
        }
    }

    /// Shrinks all dimensions together, and then each size by itself.
    pub(super) fn shrink_sizes(&mut self) {
        let dimensions = self.fields_with_roles(&[Role::Dimension]);
        self.shrink_together(&dimensions);
        for field in
            dimensions
                .into_iter()
                .chain(self.fields_with_roles(&[Role::BlockDimension, Role::Count, Role::Stride]))
        {
            self.shrink_together(&[field]);
        }
    }

    /// Removes what steps it can from a sequence, and moves the rest to the front.
    ///
    /// Two steps may undo each other, so that neither can go alone. Runs of every length are therefore tried.
    pub(super) fn shrink_steps(&mut self) {
        let fields = self.fields_with_roles(&[Role::Step]);
        for length in (0..fields.len())
            .rev()
            .filter(|&length| length < 3 || length.is_power_of_two())
        {
            for start in (0..fields.len()).rev() {
                self.try_change(|candidate| {
                    let record = &mut candidate.record;
                    let mut steps: Vec<i64> = fields.iter().map(|&field| record.int(field)).collect();
                    steps.retain(|&step| step != 0);
                    if start + length <= steps.len() {
                        steps.drain(start..start + length);
                    }
                    steps.resize(fields.len(), 0);
                    for (&field, step) in fields.iter().zip(steps) {
                        record.set(field, step);
                    }
                });
            }
        }
    }

    /// Tries the default types, the simplest value of each option, and integer data.
    pub(super) fn simplify_options(&mut self) {
        let defaults = self.current().record.defaults();
        self.try_change(|candidate| {
            for &field in Field::TYPES.iter() {
                candidate.record.set(field, defaults.int(field));
            }
        });
        for declaration in self.current().declarations() {
            self.simplify_option(declaration.field);
        }
        if self.current().record.has(Field::DataSeed) && self.current().record.data_kind() != DataKind::Integers {
            self.try_change_with_any_data(|candidate| candidate.record.set_data_kind(DataKind::Integers));
        }
    }

    /// Gives `field` the simplest value that keeps the fault, if that is simpler than the value it has.
    fn simplify_option(&mut self, field: Field) {
        let current = self.current().record.float(field);
        for value in simple_values(self.current(), field) {
            if value == current {
                return;
            }
            let is_kept = self.try_change(|candidate| {
                let before = candidate.record.clone();
                candidate.record.set_float(field, value);
                keep_padding(Some(candidate.form.routine), &before, &mut candidate.record);
            });
            if is_kept {
                return;
            }
        }
    }

    /// Tries to replace the seed with one that is short to write.
    pub(super) fn shorten_seed(&mut self) {
        if SHORT_SEEDS.contains(&self.current().seed) {
            return;
        }
        for seed in SHORT_SEEDS {
            if self.try_change(|candidate| candidate.set_seed(seed)) {
                return;
            }
        }
    }
}

/// Returns the values to try for `field`, simplest first.
fn simple_values(candidate: &Candidate, field: Field) -> Vec<f64> {
    let record = &candidate.record;
    let letters = |letters: &[u8]| letters.iter().map(|&letter| letter.into()).collect();
    match (field, field.role()) {
        (_, Role::Dimension | Role::BlockDimension | Role::ElementType | Role::Step) => Vec::new(),
        (Filename | Initialization | Field::Turns, _) => Vec::new(),
        (TransA | TransB, _) if matches!(record.value(field), FieldValue::Letter(_)) => letters(b"NT"),
        (Uplo | Side, _) => letters(b"L"),
        (Diag, _) => letters(b"N"),
        (_, Role::LeadingDimension) if let Some(min) = min_leading_dimension(candidate.form.routine, record, field) => {
            if min <= record.int(field) {
                vec![min as f64, min as f64 + 1.0]
            } else {
                Vec::new()
            }
        }
        // The routine raises a value that is too small.
        (_, Role::LeadingDimension) => [record.defaults().int(field)]
            .into_iter()
            .chain(steps_below(record.int(field)))
            .map(|ld| ld as f64)
            .collect(),
        (_, Role::Increment) => vec![1.0, -1.0, 2.0],
        (Alpha, _) => vec![1.0, 2.0],
        (Beta, _) => vec![0.0, 1.0, 2.0],
        (Alphai | Betai, _) => vec![0.0, 1.0],
        (Field::Pattern, _) if record.matrix_name().is_none() => vec![Pattern::HalfFull.key() as f64],
        _ => vec![record.defaults().float(field)],
    }
}
