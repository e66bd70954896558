//! Changes the fields of the selected cases, for `--set`.

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_128;

use super::editing::Step;
use super::origin::Origin;
use super::{PackedCase, Plan};
use crate::cases::condition::KeyValue;
use crate::routines;
use crate::routines::FORMS;
use crate::suite::field::Field;
use crate::suite::library::Library;
use crate::suite::record::Record;
use crate::suite::suggestion;
use crate::suite::values::{BadValue, Values};

/// The most cases that `--set` may make, counted before equal ones are dropped.
const MAX_CHANGED: usize = 1_000_000;

/// The ways in which `--set` can be wrong.
#[derive(Debug, thiserror::Error)]
pub enum FieldError {
    #[error("--set {pair}: no selected case has a field `{}`{suggestion}", pair.key)]
    UnknownKey { pair: KeyValue, suggestion: String },
    #[error("--set {pair}: {cause}")]
    Value { pair: KeyValue, cause: BadValue },
    #[error("--set function={name}: {library} has no such routine{suggestion}")]
    UnknownRoutine {
        name: String,
        library: Library,
        suggestion: String,
    },
    #[error("--set would make {0:.0} cases; the limit is {MAX_CHANGED}")]
    TooMany(f64),
}

/// The values that `--set` gives one column of a schema.
struct Change {
    slot: usize,
    words: Vec<u64>,
}

impl Plan {
    /// Replaces each case with one for every combination of the values in `pairs`. Equal cases are kept only once.
    pub fn set_fields(&mut self, pairs: &[KeyValue]) -> Result<(), FieldError> {
        self.require_keys(pairs)?;
        let changes = self.changes(pairs)?;
        let combinations = |schema| {
            changes[&schema]
                .iter()
                .map(|change| change.words.len() as f64)
                .product::<f64>()
        };
        let total = self
            .cases
            .iter()
            .map(|&packed_case| combinations(self.schema_of(packed_case)))
            .sum();
        if total > MAX_CHANGED as f64 {
            return Err(FieldError::TooMany(total));
        }
        let mut seen = FxHashSet::default();
        let mut added = Vec::new();
        for original in std::mem::take(&mut self.cases) {
            let schema = self.schema_of(original);
            for combination in 0..combinations(schema) as usize {
                let (words, origin) = self.apply_changes(original, &changes[&schema], combination);
                let record = self.catalog.record(schema, words);
                let packed = self.catalog.packed(&record);
                if !seen.insert(xxh3_128(&packed)) {
                    continue;
                }
                if packed == *self.unpack(original).packed {
                    self.cases.push(original);
                    continue;
                }
                let library = record.library();
                let function = record.text(Field::Function).to_owned();
                let start = self.bytes.len() as u32;
                let target = self.target_for(library, &function) as u32;
                self.bytes.extend(packed);
                self.origins.insert(start, origin);
                added.push(PackedCase {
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

    fn schema_of(&self, packed_case: PackedCase) -> usize {
        self.catalog.schema_of(&self.bytes[packed_case.start as usize..])
    }

    /// Returns the indices of the schemas that the selected cases have.
    pub(super) fn selected_schemas(&self) -> FxHashSet<usize> {
        self.cases
            .iter()
            .map(|&packed_case| self.schema_of(packed_case))
            .collect()
    }

    fn require_keys(&self, pairs: &[KeyValue]) -> Result<(), FieldError> {
        let columns = self
            .selected_schemas()
            .into_iter()
            .flat_map(|schema| &self.catalog.schemas[schema].columns);
        let keys: Vec<_> = columns.map(|column| column.name.as_str()).collect();
        if keys.is_empty() {
            return Ok(());
        }
        match pairs.iter().find(|pair| !keys.contains(&pair.key.as_str())) {
            Some(pair) => Err(FieldError::UnknownKey {
                pair: pair.clone(),
                suggestion: suggestion(&pair.key, keys),
            }),
            None => Ok(()),
        }
    }

    /// Parses `pairs` for each schema that a selected case has. If two have the same key, the later one counts.
    fn changes(&mut self, pairs: &[KeyValue]) -> Result<FxHashMap<usize, Vec<Change>>, FieldError> {
        let schemas = self.selected_schemas();
        let mut changes: FxHashMap<usize, Vec<Change>> =
            schemas.into_iter().map(|schema| (schema, Vec::new())).collect();
        for pair in pairs {
            let bad_value = |cause| FieldError::Value {
                pair: pair.clone(),
                cause,
            };
            let values = Values::parse(&pair.text, MAX_CHANGED).map_err(bad_value)?;
            for (&schema, changes) in &mut changes {
                let schema = &self.catalog.schemas[schema];
                let strings = &mut self.catalog.strings;
                let Some(slot) = schema.slot_named(&pair.key) else {
                    continue;
                };
                let words = values
                    .words(&schema.columns[slot], schema.library, strings)
                    .map_err(bad_value)?;
                if schema.slot(Field::Function) == Some(slot) {
                    for &word in &words {
                        require_routine(schema.library, strings.get(word))?;
                    }
                }
                changes.retain(|earlier: &Change| earlier.slot != slot);
                changes.push(Change { slot, words });
            }
        }
        Ok(changes)
    }

    /// Returns the words and the origin of a case with one combination of `changes` applied.
    ///
    /// The last of `changes` varies fastest as `combination` counts up.
    fn apply_changes(&self, packed_case: PackedCase, changes: &[Change], mut combination: usize) -> (Vec<u64>, Origin) {
        let original = self.unpack(packed_case);
        let schema = self.schema_of(packed_case);
        let mut chosen = Vec::new();
        for Change { slot, words } in changes.iter().rev() {
            chosen.push((*slot, words[combination % words.len()]));
            combination /= words.len();
        }
        let with_chosen = |record: &Record| {
            let mut words = record.words().to_vec();
            for &(slot, word) in &chosen {
                words[slot] = word;
            }
            self.catalog.record(schema, words)
        };
        let mut record = with_chosen(&original.record);
        let routine = original.target.form().map(|form| form.routine);
        routines::keep_padding(routine, &original.record, &mut record);
        // The values are applied again, because `keep_padding` takes a leading dimension that was set to its old value
        // for one that was not set.
        let mut record = with_chosen(&record);
        if record.library().descriptor().drops_imaginary_parts {
            // The suites of this library do the same.
            record.drop_imaginary_parts();
        }
        let assignment =
            |&(slot, _): &(usize, u64)| format!("{}={}", record.schema.columns[slot].name, record.value_at(slot));
        let assignments = chosen.iter().rev().map(assignment).collect();
        let origin = Origin::Changed {
            original: original.name(),
            assignments,
        };
        (record.words().into(), origin)
    }
}

fn require_routine(library: Library, name: &str) -> Result<(), FieldError> {
    if routines::find(library, name).is_some() {
        return Ok(());
    }
    let known = FORMS
        .iter()
        .filter(|form| form.routine.library == library)
        .map(|form| form.name.as_str());
    Err(FieldError::UnknownRoutine {
        name: name.into(),
        library,
        suggestion: suggestion(name, known),
    })
}
