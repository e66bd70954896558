//! `--where` and `--set`: choosing and changing cases by their fields.

use rustc_hash::{FxHashMap, FxHashSet};

use super::derived::{Origin, Step};
use super::{Plan, Planned};
use crate::cases::condition::{Condition, Pair};
use crate::routines::{self, FORMS};
use crate::suite::field::Field;
use crate::suite::library::Library;
use crate::suite::record::Record;
use crate::suite::suggestion;
use crate::suite::values::{BadValue, Values};

/// Before equal ones are dropped.
const MAX_CHANGED: usize = 1_000_000;

#[derive(Debug, thiserror::Error)]
pub enum FieldError {
    #[error("{step} {pair}: no selected case has a field `{}`{suggestion}", pair.key)]
    UnknownKey { step: Step, pair: Pair, suggestion: String },
    #[error("--set {pair}: {cause}")]
    Value { pair: Pair, cause: BadValue },
    #[error("--set function={name}: {library} has no such routine{suggestion}")]
    UnknownRoutine {
        name: String,
        library: Library,
        suggestion: String,
    },
    #[error("--set would make {0:.0} cases; the limit is {MAX_CHANGED}")]
    TooMany(f64),
}

/// The values that `--set` gives one column.
struct Change {
    slot: usize,
    words: Vec<u64>,
}

impl Plan {
    pub fn keep_where(&mut self, pairs: &[Pair]) -> Result<(), FieldError> {
        self.require_keys(Step::Where, pairs)?;
        let conditions = Vec::from_iter(pairs.iter().map(Condition::new));
        self.keep_cases(|case| conditions.iter().all(|condition| condition.holds_for(&case.record)));
        self.steps.push(Step::Where);
        Ok(())
    }

    pub fn set_fields(&mut self, pairs: &[Pair]) -> Result<(), FieldError> {
        self.require_keys(Step::Set, pairs)?;
        let changes = self.changes(pairs)?;
        let combinations = |schema| {
            changes[&schema]
                .iter()
                .map(|own| own.words.len() as f64)
                .product::<f64>()
        };
        let total = self
            .cases
            .iter()
            .map(|&planned| combinations(self.schema_of(planned)))
            .sum();
        if total > MAX_CHANGED as f64 {
            return Err(FieldError::TooMany(total));
        }
        let (mut seen, mut added) = (FxHashSet::default(), Vec::new());
        for original in std::mem::take(&mut self.cases) {
            let schema = self.schema_of(original);
            for combination in 0..combinations(schema) as usize {
                let (words, origin) = self.changed(original, &changes[&schema], combination);
                let record = self.catalog.record(schema, words);
                let packed = self.catalog.packed(&record);
                if !seen.insert(xxhash_rust::xxh3::xxh3_128(&packed)) {
                    continue;
                }
                if packed == *self.view(original).packed {
                    self.cases.push(original);
                    continue;
                }
                let (library, function) = (record.library(), record.text(Field::Function).to_owned());
                let (start, target) = (self.bytes.len() as u32, self.target_for(library, &function) as u32);
                self.bytes.extend(packed);
                self.origins.insert(start, origin);
                added.push(Planned {
                    start,
                    target,
                    ..original
                });
            }
        }
        self.add_cases(added);
        self.steps.push(Step::Set);
        Ok(())
    }

    fn schema_of(&self, planned: Planned) -> usize {
        self.catalog.schema_of(&self.bytes[planned.start as usize..])
    }

    fn selected_schemas(&self) -> FxHashSet<usize> {
        self.cases.iter().map(|&planned| self.schema_of(planned)).collect()
    }

    fn require_keys(&self, step: Step, pairs: &[Pair]) -> Result<(), FieldError> {
        let columns = self
            .selected_schemas()
            .into_iter()
            .flat_map(|schema| &self.catalog.schemas[schema].columns);
        let keys = Vec::from_iter(columns.map(|column| column.name.as_str()));
        match pairs
            .iter()
            .find(|pair| !keys.is_empty() && !keys.contains(&pair.key.as_str()))
        {
            Some(pair) => Err(FieldError::UnknownKey {
                step,
                pair: pair.clone(),
                suggestion: suggestion(&pair.key, keys),
            }),
            None => Ok(()),
        }
    }

    /// By schema. Of two for one key, the later counts.
    fn changes(&mut self, pairs: &[Pair]) -> Result<FxHashMap<usize, Vec<Change>>, FieldError> {
        let mut changes = FxHashMap::from_iter(self.selected_schemas().into_iter().map(|schema| (schema, Vec::new())));
        for pair in pairs {
            let refusal = |cause| FieldError::Value {
                pair: pair.clone(),
                cause,
            };
            let values = Values::parse(&pair.text, MAX_CHANGED).map_err(refusal)?;
            for (&schema, changes) in &mut changes {
                let (schema, strings) = (&self.catalog.schemas[schema], &mut self.catalog.strings);
                let Some(slot) = schema.slot_named(&pair.key) else {
                    continue;
                };
                let words = values
                    .words(&schema.columns[slot], schema.library, strings)
                    .map_err(refusal)?;
                if schema.slot(Field::Function) == Some(slot) {
                    words
                        .iter()
                        .try_for_each(|&word| require_routine(schema.library, strings.get(word)))?;
                }
                changes.retain(|earlier: &Change| earlier.slot != slot);
                changes.push(Change { slot, words });
            }
        }
        Ok(changes)
    }

    /// The last of `changes` varies fastest with `combination`.
    fn changed(&self, planned: Planned, changes: &[Change], mut combination: usize) -> (Vec<u64>, Origin) {
        let (original, schema) = (self.view(planned), self.schema_of(planned));
        let mut chosen = Vec::new();
        for Change { slot, words } in changes.iter().rev() {
            chosen.push((*slot, words[combination % words.len()]));
            combination /= words.len();
        }
        let with_chosen = |record: &Record| {
            let mut words = record.words().to_vec();
            chosen.iter().for_each(|&(slot, word)| words[slot] = word);
            self.catalog.record(schema, words)
        };
        let mut record = with_chosen(&original.record);
        let routine = original.target.form().map_or("", |form| form.routine.name);
        routines::keep_padding(routine, &original.record, &mut record);
        // A leading dimension that is set to what it was must stay so.
        let mut record = with_chosen(&record);
        if record.library().descriptor().drops_imaginary_parts {
            // As its suites do.
            record.drop_imaginary_parts();
        }
        let assignment =
            |&(slot, _): &(usize, u64)| format!("{}={}", record.schema.columns[slot].name, record.value_at(slot));
        let assignments = chosen.iter().rev().map(assignment).collect();
        (
            record.words().into(),
            Origin::Changed {
                original: original.name(),
                assignments,
            },
        )
    }
}

fn require_routine(library: Library, name: &str) -> Result<(), FieldError> {
    routines::find(library, name).map(drop).ok_or_else(|| {
        let known = FORMS
            .iter()
            .filter(|form| form.routine.library == library)
            .map(|form| form.name.as_str());
        FieldError::UnknownRoutine {
            name: name.into(),
            library,
            suggestion: suggestion(name, known),
        }
    })
}
