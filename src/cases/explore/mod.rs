//! `explore`'s cases: random, valid, and each decided by the seed and its number alone.
//!
//! A case starts as the defaults of our common file. Its routine then says which fields it reads, and each of those gets a
//! value, until the routine asks for no more. So there is no list of a routine's parameters here to fall out of date.

pub(super) mod cost;
mod layout;
mod options;
mod sizes;
mod types;

use std::sync::OnceLock;

use crate::data::random::Random;
use crate::harness::declared_fields;
use crate::harness::matrices;
use crate::harness::parameters::{DeclaredFields, Domain};
use crate::routines::Form;
use crate::suite::field::Field;
use crate::suite::portable::BuiltIn;
use crate::suite::record::{Catalog, Record};
use types::TypeSets;

/// So many cases in a row are of one routine. They meet on one handle and stream, and in one workspace.
pub const SEQUENCE_LENGTH: usize = 3;
/// Most draws are valid. A routine that takes none of so many keeps the last, and is skipped or refused.
const MAX_TRIES: usize = 200;
const CATEGORY: &str = "stress";

struct Subject {
    form: &'static Form,
    /// The number of its name among the catalog's strings.
    function: i64,
    types: OnceLock<TypeSets>,
}

pub struct Drawer {
    seed: u64,
    subjects: Vec<Subject>,
    built_in: BuiltIn,
    category: i64,
    /// The names of the built-in matrices, as the catalog numbers them.
    matrices: Vec<i64>,
}

impl Random {
    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    fn pick<T: Copy>(&mut self, values: &[T]) -> T {
        values[self.below(values.len())]
    }
}

impl Drawer {
    /// `forms` is not empty.
    pub fn new(forms: &[&'static Form], seed: u64, catalog: &mut Catalog) -> Self {
        let built_in = catalog.add_built_in();
        let mut intern = |text: &str| catalog.strings.intern(text) as i64;
        let subjects = forms.iter().map(|&form| Subject {
            form,
            function: intern(&form.name),
            types: OnceLock::new(),
        });
        let subjects = subjects.collect();
        let matrices = matrices::built_in_names().map(&mut intern).collect();
        Self {
            seed,
            subjects,
            built_in,
            category: intern(CATEGORY),
            matrices,
        }
    }

    fn random(&self, purpose: &str, number: usize) -> Random {
        let bytes = [purpose.as_bytes(), &(number as u64).to_le_bytes()].concat();
        Random::new(xxhash_rust::xxh3::xxh3_64_with_seed(&bytes, self.seed))
    }

    /// The place among the forms of the routine of case `number`. Each round has every routine once, in an order of its own.
    pub fn routine_of(&self, number: usize) -> usize {
        let (sequence, count) = (number / SEQUENCE_LENGTH, self.subjects.len());
        let mut random = self.random("round", sequence / count);
        let is_coprime =
            |step: &usize| (2..=*step).all(|factor| !(step.is_multiple_of(factor) && count.is_multiple_of(factor)));
        let (start, step) = (
            random.below(count),
            (1 + random.below(count)..).find(is_coprime).unwrap_or(1),
        );
        (start + sequence % count * step) % count
    }

    pub fn record<'a>(&self, catalog: &'a Catalog, number: usize) -> Record<'a> {
        let Subject { form, function, types } = &self.subjects[self.routine_of(number)];
        let mut blank = self.built_in.record(catalog, form.routine.library);
        blank.set(Field::Function, *function);
        blank.set(Field::Category, self.category);
        let types = types.get_or_init(|| TypeSets::of(form, &blank));
        let has_own_stream = self.random("sequence", number / SEQUENCE_LENGTH).one_in(4);
        blank.set(Field::OwnStream, has_own_stream.into());
        let (mut random, mut tries) = (self.random("case", number), 0);
        loop {
            let mut record = blank.clone();
            types.draw(&mut record, &mut random);
            self.fill(form, &mut record, &mut random);
            tries += 1;
            if tries == MAX_TRIES || form.accepts(&record) && declared_fields(form, &record, false).is_valid {
                return record;
            }
        }
    }

    fn fill(&self, form: &Form, record: &mut Record, random: &mut Random) {
        let read = self.draw_options(form, record, random);
        record.drop_imaginary_parts();
        sizes::draw(form, &read, record, random);
        layout::draw(form, &read, record, random);
    }

    /// An option can make a routine read more fields.
    fn draw_options(&self, form: &Form, record: &mut Record, random: &mut Random) -> DeclaredFields {
        let mut drawn = Vec::new();
        loop {
            let (read, before) = (declared_fields(form, record, false), drawn.len());
            for &declaration in &read.declared {
                if drawn.contains(&declaration.field) || !record.has(declaration.field) {
                    continue;
                }
                drawn.push(declaration.field);
                match declaration.domain {
                    Domain::File if random.one_in(12) => record.set(declaration.field, random.pick(&self.matrices)),
                    _ => options::draw(declaration, record, random),
                }
            }
            if drawn.len() == before {
                return read;
            }
        }
    }
}
