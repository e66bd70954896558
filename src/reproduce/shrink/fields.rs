//! The simpler values of a case's fields: sizes and batches first, then options.

use super::search::Search;
use super::specimen::Specimen;
use crate::api::param::Choice;
use crate::data::generate::Pattern;
use crate::data::random::DataKind;
use crate::routines::{keep_padding, least_leading};
use crate::suite::field::Field::{
    self, Alpha, Alphai, Beta, Betai, Diag, Filename, Initialization, Side, TransA, TransB, Uplo,
};
use crate::suite::field::Role;
use crate::suite::record::FieldValue;
use crate::verdict::Cause;

/// A small case may hide a wrong value by the luck of its data, so it is tried with these too.
const SHORT_SEEDS: [u64; 3] = [1, 2, 3];

/// 1, 2, 3, 4, 8, 16 and so on, below `limit`. No size is made 0: an empty problem has faults of its own.
fn steps_below(limit: i64) -> impl Iterator<Item = i64> {
    [1, 2, 3]
        .into_iter()
        .chain((2..62).map(|exponent| 1 << exponent))
        .take_while(move |&step| step < limit)
}

impl<'a> Search<'a, '_> {
    fn read_of(&self, roles: &[Role]) -> Vec<Field> {
        let declared = self
            .current()
            .declarations()
            .into_iter()
            .map(|declaration| declaration.field);
        declared.filter(|field| roles.contains(&field.role())).collect()
    }

    /// As `attempt`, and then with other data. Upstream's density leaves a small matrix no entries.
    pub(super) fn attempt_with_any_data(&mut self, change: impl Fn(&mut Specimen<'a>)) -> bool {
        let is_generated = self.current().reads(Field::Pattern) && self.current().record.matrix_name().is_none();
        let patterns = [None, Some(Pattern::HalfFull)]
            .into_iter()
            .take(1 + usize::from(is_generated));
        let depends_on_data = self
            .original
            .failure()
            .is_some_and(|failure| failure.cause == Cause::Mismatch);
        let seeds = [None]
            .into_iter()
            .chain(SHORT_SEEDS.map(Some).into_iter().filter(|_| depends_on_data));
        Vec::from_iter(seeds.flat_map(|seed| patterns.clone().map(move |pattern| (seed, pattern))))
            .into_iter()
            .any(|(seed, pattern)| {
                self.attempt(|specimen| {
                    change(specimen);
                    seed.into_iter().for_each(|seed| specimen.set_seed(seed));
                    pattern
                        .into_iter()
                        .for_each(|pattern| specimen.record.set(Field::Pattern, pattern.key()));
                })
            })
    }

    /// Makes none of `fields` more than `most`.
    fn attempt_size(&mut self, fields: &[Field], most: i64) -> bool {
        self.attempt_with_any_data(|specimen| {
            let before = specimen.record.clone();
            fields
                .iter()
                .for_each(|&field| specimen.record.set(field, before.int(field).min(most)));
            keep_padding(specimen.form.routine.name, &before, &mut specimen.record);
        })
    }

    /// Small values are the cheapest to try, so the search goes up until the fault shows, and then back by halves.
    fn shrink_together(&mut self, fields: &[Field]) {
        let largest = fields
            .iter()
            .map(|&field| self.current().record.int(field))
            .max()
            .unwrap_or(0);
        let (mut passes, mut fails) = (0, largest);
        for step in steps_below(largest) {
            if self.attempt_size(fields, step) {
                fails = step;
                break;
            }
            passes = step;
        }
        // A size that is only just enough is common, and one trial proves it.
        let mut next = fails - 1;
        while fails > passes + 1 && !self.is_out_of_time() {
            if self.attempt_size(fields, next) {
                fails = next
            } else {
                passes = next
            }
            next = passes + (fails - passes) / 2;
        }
    }

    pub(super) fn shrink_sizes(&mut self) {
        let sides = self.read_of(&[Role::Dimension]);
        self.shrink_together(&sides);
        for field in sides
            .into_iter()
            .chain(self.read_of(&[Role::BlockDimension, Role::Count, Role::Stride]))
        {
            self.shrink_together(&[field]);
        }
    }

    pub(super) fn simplify_options(&mut self) {
        let defaults = self.current().record.defaults();
        self.attempt(|specimen| {
            Field::TYPES
                .iter()
                .for_each(|&field| specimen.record.set(field, defaults.int(field)))
        });
        for declaration in self.current().declarations() {
            let (field, current) = (declaration.field, self.current().record.float(declaration.field));
            let simpler = simple_values(self.current(), field)
                .into_iter()
                .take_while(|&value| value != current);
            Vec::from_iter(simpler).into_iter().any(|value| {
                self.attempt(|specimen| {
                    let before = specimen.record.clone();
                    specimen.record.set_float(field, value);
                    keep_padding(specimen.form.routine.name, &before, &mut specimen.record);
                })
            });
        }
        if self.current().record.has(Field::DataSeed) && self.current().record.data_kind() != DataKind::Integers {
            self.attempt_with_any_data(|specimen| specimen.record.set_data_kind(DataKind::Integers));
        }
    }

    pub(super) fn shorten_seed(&mut self) {
        if !SHORT_SEEDS.contains(&self.current().seed) {
            SHORT_SEEDS
                .into_iter()
                .any(|seed| self.attempt(|specimen| specimen.set_seed(seed)));
        }
    }
}

/// The simplest first. A case keeps its own value once that is reached.
fn simple_values(specimen: &Specimen, field: Field) -> Vec<f64> {
    let record = &specimen.record;
    let letters = |letters: &[u8]| letters.iter().map(|&letter| letter.into()).collect();
    match (field, field.role()) {
        (_, Role::Dimension | Role::BlockDimension | Role::ElementType) => Vec::new(),
        (Filename | Initialization | Field::Turns, _) => Vec::new(),
        (TransA | TransB, _) if matches!(record.value(field), FieldValue::Letter(_)) => letters(b"NT"),
        (Uplo | Side, _) => letters(b"L"),
        (Diag, _) => letters(b"N"),
        (_, Role::LeadingDimension) if let Some(least) = least_leading(specimen.form.routine.name, record, field) => {
            if least <= record.int(field) {
                vec![least as f64, least as f64 + 1.0]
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
