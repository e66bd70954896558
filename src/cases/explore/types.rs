//! The combinations of element types that a routine takes, found by asking it.

use crate::data::random::Random;
use crate::data::scalar::DataType::{self, BF16, C32, C64, F16, F32, F64, I8, I32};
use crate::harness::declared_fields;
use crate::routines::Form;
use crate::suite::field::Field;
use crate::suite::record::Record;

/// The types that either library mixes in one call: a wider one for sums, or a real one for scalars.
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
const SINGLES: [DataType; 7] = [F32, F64, C32, C64, F16, BF16, I8];

/// The values of `Field::TYPES`, in its order.
type Set = [i64; Field::TYPES.len()];

pub struct TypeSets {
    uniform: Vec<Set>,
    /// By pair, so that one with many combinations does not crowd out the others.
    mixed: Vec<Vec<Set>>,
}

fn with<'a>(blank: &Record<'a>, set: Set) -> Record<'a> {
    let mut record = blank.clone();
    Field::TYPES
        .into_iter()
        .zip(set)
        .for_each(|(field, number)| record.set(field, number));
    record
}

impl TypeSets {
    pub fn of(form: &Form, blank: &Record) -> Self {
        let number = |ty| blank.number_of(ty);
        let uniform = SINGLES
            .into_iter()
            .filter_map(|ty| Some([number(ty)?; Field::TYPES.len()]));
        let mixed = PAIRS
            .into_iter()
            .filter_map(|[one, other]| Some([number(one)?, number(other)?]));
        Self {
            uniform: uniform.filter(|&set| form.accepts(&with(blank, set))).collect(),
            mixed: mixed
                .map(|pair| mixtures(form, blank, pair))
                .filter(|sets| !sets.is_empty())
                .collect(),
        }
    }

    pub fn draw(&self, record: &mut Record, random: &mut Random) {
        let is_mixed = !self.mixed.is_empty() && (self.uniform.is_empty() || random.one_in(3));
        let sets = if is_mixed {
            &self.mixed[random.below(self.mixed.len())]
        } else {
            &self.uniform
        };
        if !sets.is_empty() {
            *record = with(record, random.pick(sets));
        }
    }
}

/// Those in which the routine reads both types. A field that makes no difference has the second.
fn mixtures(form: &Form, blank: &Record, [first, second]: [i64; 2]) -> Vec<Set> {
    let places = Vec::from_iter((0..Field::TYPES.len()).filter(|&place| blank.has(Field::TYPES[place])));
    let set_of = |bits: usize| {
        let mut set = [second; Field::TYPES.len()];
        places
            .iter()
            .enumerate()
            .filter(|(bit, _)| bits >> bit & 1 == 1)
            .for_each(|(_, &place)| set[place] = first);
        set
    };
    let is_taken = |set: Set| form.accepts(&with(blank, set));
    let is_telling = |&set: &Set| {
        let read = declared_fields(form, &with(blank, set), false);
        let matters = |place: usize| {
            let mut changed = set;
            changed[place] = if set[place] == first { second } else { first };
            read.reads(Field::TYPES[place]) || !is_taken(changed)
        };
        places.iter().all(|&place| set[place] == second || matters(place))
            && places.iter().any(|&place| set[place] == second && matters(place))
    };
    (1..1 << places.len())
        .map(set_of)
        .filter(|&set| is_taken(set))
        .filter(is_telling)
        .collect()
}
