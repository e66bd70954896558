//! Finds the combinations of element types that a routine accepts, by asking it, and picks among them.

use crate::data::random::Random;
use crate::data::scalar::DataType;
use crate::data::scalar::DataType::{BF16, C32, C64, F16, F32, F64, I8, I32};
use crate::harness::declared_fields;
use crate::routines::Form;
use crate::suite::field::Field;
use crate::suite::record::Record;

/// The pairs of types that either library mixes in one call: with a wider type for sums, or a real one for scalars.
const PAIRS: [[DataType; 2]; 8] = [
    [F16, F32],
    [BF16, F32],
    [I8, I32],
    [I8, F32],
    [F32, F64],
    [C32, C64],
    [C32, F32],
    [C64, F64],
];
/// The types that a call may have throughout.
const SINGLES: [DataType; 7] = [F32, F64, C32, C64, F16, BF16, I8];

/// A value for each of `Field::TYPES`, in that order.
type TypeSet = [i64; Field::TYPES.len()];

/// The combinations of types that one form accepts.
pub struct TypeSets {
    uniform: Vec<TypeSet>,
    /// The mixed combinations, grouped by pair so that a pair with many of them does not crowd out the others.
    mixed: Vec<Vec<TypeSet>>,
}

impl TypeSets {
    /// Finds the combinations that `form` accepts. `blank` is a record of that form with default values.
    pub fn accepted_by(form: &Form, blank: &Record) -> Self {
        let number = |ty| blank.number_of(ty);
        let uniform = SINGLES
            .into_iter()
            .filter_map(|ty| Some([number(ty)?; Field::TYPES.len()]));
        let mixed = PAIRS
            .into_iter()
            .filter_map(|[one, other]| Some([number(one)?, number(other)?]));
        Self {
            uniform: uniform.filter(|&set| form.accepts(&with_types(blank, set))).collect(),
            mixed: mixed
                .map(|pair| mixtures(form, blank, pair))
                .filter(|sets| !sets.is_empty())
                .collect(),
        }
    }

    /// Gives `record` a random one of the combinations.
    pub fn generate(&self, record: &mut Record, random: &mut Random) {
        let is_mixed = !self.mixed.is_empty() && (self.uniform.is_empty() || random.one_in(3));
        let sets = if is_mixed {
            &self.mixed[random.below(self.mixed.len())]
        } else {
            &self.uniform
        };
        if !sets.is_empty() {
            *record = with_types(record, random.pick(sets));
        }
    }
}

fn with_types<'a>(record: &Record<'a>, set: TypeSet) -> Record<'a> {
    let mut record = record.clone();
    for (field, number) in Field::TYPES.into_iter().zip(set) {
        record.set(field, number);
    }
    record
}

/// Returns the accepted combinations of two types in which the routine uses both.
///
/// A field that makes no difference always has the second type, so that no combination is listed twice.
fn mixtures(form: &Form, blank: &Record, [first, second]: [i64; 2]) -> Vec<TypeSet> {
    let indices: Vec<usize> = (0..Field::TYPES.len())
        .filter(|&index| blank.has(Field::TYPES[index]))
        .collect();
    // Each bit of `bits` gives one of the record's type fields the first type.
    let set_of = |bits: usize| {
        let mut set = [second; Field::TYPES.len()];
        for (bit, &index) in indices.iter().enumerate() {
            if bits >> bit & 1 == 1 {
                set[index] = first;
            }
        }
        set
    };
    let is_accepted = |set: TypeSet| form.accepts(&with_types(blank, set));
    let uses_both = |&set: &TypeSet| {
        let declared = declared_fields(form, &with_types(blank, set), false);
        let matters = |index: usize| {
            let mut changed = set;
            changed[index] = if set[index] == first { second } else { first };
            declared.reads(Field::TYPES[index]) || !is_accepted(changed)
        };
        indices.iter().all(|&index| set[index] == second || matters(index))
            && indices.iter().any(|&index| set[index] == second && matters(index))
    };
    (1..1 << indices.len())
        .map(set_of)
        .filter(|&set| is_accepted(set))
        .filter(uses_both)
        .collect()
}
