//! Generates the cases of `explore`: random, valid, and each decided by the seed and its number alone.
//!
//! [`Plan::explore`] replaces a plan's cases with a generator for the routines that were selected. Cases come in
//! *sequences* of one routine, and a *round* has one sequence of every routine.
//!
//! A case starts as the defaults of our common suite, and is filled in four steps:
//!
//! 1. `types` picks a combination of element types that the routine accepts.
//! 2. `options` gives a value to each option and scalar that the routine reads. An option can make the routine read
//!    more fields, so this repeats until it asks for no more.
//! 3. `sizes` picks dimensions, within a budget of estimated cost.
//! 4. `layout` picks leading dimensions and strides to fit them.
//!
//! If the routine finds the result invalid, the steps are repeated. They get a routine's parameters from its
//! `declare` function, so no list of them here can fall out of date.
//!
//! A failure is rerun by its seed and its number, so the order in which random values are taken must not change.

mod layout;
mod options;
mod sizes;
mod types;

use std::collections::BTreeSet;
use std::sync::OnceLock;

use types::TypeSets;
use xxhash_rust::xxh3::xxh3_64;

use super::plan::{GeneratedCases, Plan, RecordGenerator, Step};
use crate::data::random::Random;
use crate::harness::parameters::{DeclaredFields, Domain};
use crate::harness::{declared_fields, matrices};
use crate::routines::{Body, Form};
use crate::suite::field::Field;
use crate::suite::portable::BuiltIn;
use crate::suite::record::{Catalog, Record};

/// The number of consecutive cases that are of one routine. They share a handle, a stream and a workspace.
const SEQUENCE_LENGTH: usize = 3;
/// The most attempts at a valid case. Most attempts succeed; if none does, the last one is kept.
const MAX_TRIES: usize = 200;
const CATEGORY: &str = "stress";

impl Plan {
    /// Replaces the selected cases with `count` random cases of the same routines.
    ///
    /// Without a `count`, the plan reports one round as its length, but can generate cases beyond it.
    pub fn explore(&mut self, seed: u64, count: Option<usize>) {
        let targets = self.runnable_targets();
        let forms: Vec<&Form> = targets
            .iter()
            .filter_map(|&target| self.targets[target].form())
            .collect();
        let names: String = forms
            .iter()
            .map(|form| format!("{} {},", form.routine.library, form.name))
            .collect();
        self.fingerprint = xxh3_64(names.as_bytes());
        self.steps.push(Step::Explore);
        if forms.is_empty() {
            self.replace_cases(None);
            return;
        }
        let generator = CaseGenerator::new(&forms, seed, &mut self.catalog);
        self.replace_cases(Some(GeneratedCases {
            generator: Box::new(generator),
            targets,
            count: count.unwrap_or(forms.len() * SEQUENCE_LENGTH),
            sequence_length: SEQUENCE_LENGTH,
        }));
    }

    /// Returns one target for each form that has a selected case and can be explored, in the registry's order.
    fn runnable_targets(&self) -> Vec<usize> {
        let can_run = |&target: &usize| {
            let form = self.targets[target].form();
            form.is_some_and(|form| matches!(form.routine.body, Body::Run(_)) && form.routine.is_explored)
        };
        let selected: BTreeSet<usize> = self.cases.iter().map(|case| case.target as usize).collect();
        let mut targets: Vec<usize> = selected.into_iter().filter(can_run).collect();
        targets.sort_by_key(|&target| self.targets[target].form);
        targets.dedup_by_key(|target| self.targets[*target].form);
        targets
    }
}

/// A form for which cases are generated.
struct ExploredForm {
    form: &'static Form,
    /// The form's name, as its number among the catalog's strings.
    function: i64,
    /// The types that the form accepts. They are found when its first case is generated.
    types: OnceLock<TypeSets>,
}

struct CaseGenerator {
    seed: u64,
    forms: Vec<ExploredForm>,
    built_in: BuiltIn,
    /// The category of every case, as its number among the catalog's strings.
    category: i64,
    /// The names of the built-in matrices, as their numbers among the catalog's strings.
    matrices: Vec<i64>,
}

impl Random {
    /// Returns true with a probability of `1 / odds`.
    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    fn pick<T: Copy>(&mut self, values: &[T]) -> T {
        values[self.below(values.len())]
    }
}

impl CaseGenerator {
    /// Returns a generator for `forms`, which must not be empty.
    fn new(forms: &[&'static Form], seed: u64, catalog: &mut Catalog) -> Self {
        let built_in = catalog.add_built_in();
        let mut intern = |text: &str| catalog.strings.intern(text) as i64;
        let forms = forms.iter().map(|&form| ExploredForm {
            form,
            function: intern(&form.name),
            types: OnceLock::new(),
        });
        let forms = forms.collect();
        let matrices = matrices::built_in_names().map(&mut intern).collect();
        Self {
            seed,
            forms,
            built_in,
            category: intern(CATEGORY),
            matrices,
        }
    }

    /// Returns an independent stream of random values for each `purpose` and `number`.
    fn random(&self, purpose: &str, number: usize) -> Random {
        let bytes = [purpose.as_bytes(), &(number as u64).to_le_bytes()].concat();
        Random::new(xxhash_rust::xxh3::xxh3_64_with_seed(&bytes, self.seed))
    }

    /// Gives a value to each field that the routine reads, other than the types.
    fn fill(&self, form: &Form, record: &mut Record, random: &mut Random) {
        let declared = self.generate_options(form, record, random);
        record.drop_imaginary_parts();
        sizes::generate(form, &declared, record, random);
        layout::generate(form, &declared, record, random);
    }

    /// Gives values to options until the routine reads no new field. Returns the fields that it then reads.
    fn generate_options(&self, form: &Form, record: &mut Record, random: &mut Random) -> DeclaredFields {
        let mut done = Vec::new();
        loop {
            let declared = declared_fields(form, record, false);
            let done_before = done.len();
            for &declaration in &declared.declared {
                if done.contains(&declaration.field) || !record.has(declaration.field) {
                    continue;
                }
                done.push(declaration.field);
                match declaration.domain {
                    Domain::File if random.one_in(12) => record.set(declaration.field, random.pick(&self.matrices)),
                    _ => options::generate(declaration, record, random),
                }
            }
            if done.len() == done_before {
                return declared;
            }
        }
    }
}

impl RecordGenerator for CaseGenerator {
    fn routine_of(&self, number: usize) -> usize {
        let sequence = number / SEQUENCE_LENGTH;
        let count = self.forms.len();
        // Each round visits every routine once, from a random start and with a random step that is coprime to their
        // count.
        let mut random = self.random("round", sequence / count);
        let is_coprime =
            |step: &usize| (2..=*step).all(|factor| !(step.is_multiple_of(factor) && count.is_multiple_of(factor)));
        let start = random.below(count);
        let step = (1 + random.below(count)..).find(is_coprime).unwrap_or(1);
        (start + sequence % count * step) % count
    }

    fn record<'a>(&self, catalog: &'a Catalog, number: usize) -> Record<'a> {
        let ExploredForm { form, function, types } = &self.forms[self.routine_of(number)];
        let mut blank = self.built_in.record(catalog, form.routine.library);
        blank.set(Field::Function, *function);
        blank.set(Field::Category, self.category);
        let types = types.get_or_init(|| TypeSets::accepted_by(form, &blank));
        let has_own_stream = self.random("sequence", number / SEQUENCE_LENGTH).one_in(4);
        blank.set(Field::OwnStream, has_own_stream.into());
        let mut random = self.random("case", number);
        let mut tries = 0;
        loop {
            let mut record = blank.clone();
            types.generate(&mut record, &mut random);
            self.fill(form, &mut record, &mut random);
            tries += 1;
            if tries == MAX_TRIES || (form.accepts(&record) && declared_fields(form, &record, false).is_valid) {
                return record;
            }
        }
    }
}
