//! Generates the options and the scalars of a case: every field that is not a type, a dimension or part of the layout.

use crate::data::generate::Pattern;
use crate::data::random::Random;
use crate::harness::parameters::{Declaration, Domain};
use crate::suite::field::{Field, Role};
use crate::suite::record::{FieldValue, Record};

/// The patterns of a sparse matrix, each with its relative frequency.
const PATTERNS: [(Pattern, usize); 6] = [
    (Pattern::HalfFull, 7),
    (Pattern::LongRow, 4),
    (Pattern::Band, 3),
    (Pattern::Scattered, 3),
    (Pattern::EmptyRows, 2),
    (Pattern::NoEntries, 1),
];

/// Returns the n for which one case in n has `field` changed from its default.
///
/// The rare changes are those that often end a case before it computes.
fn odds_of(field: Field) -> usize {
    match (field, field.role()) {
        (Field::Threads | Field::Streams | Field::UserAllocatedWorkspace | Field::AlphaBetaStride, _) => 32,
        (_, Role::Execution | Role::UnusualCall) => 16,
        (Field::Pivot, _) => 6,
        _ => 3,
    }
}

/// Gives the declared field a random value, or leaves it as it is if another step of generation sets it.
pub fn generate(declaration: Declaration, record: &mut Record, random: &mut Random) {
    let Declaration { field, domain } = declaration;
    let value = match (field, domain) {
        _ if matches!(field.role(), Role::Setting | Role::Measurement | Role::ElementType) => return,
        (_, Domain::Real) => return record.set_float(field, random_real(field, record, random)),
        (Field::Pattern, _) => random_pattern(random) as i64,
        (Field::Pivot | Field::Placement, _) | (_, Domain::Flag) if !random.one_in(odds_of(field)) => return,
        (_, Domain::Flag) => (!record.flag(field)).into(),
        (_, Domain::Subset(_)) if let Some(step) = repeated_step(field, record, random) => step,
        (_, Domain::Subset(bits)) => {
            let allowed: Vec<i64> = (0..64).filter(|number| bits >> number & 1 == 1).collect();
            random.pick(&allowed)
        }
        (_, Domain::Choice | Domain::Type) => random_choice(field, record, random),
        (Field::Threads | Field::Streams, _) if random.one_in(odds_of(field)) => 2,
        (Field::UserAllocatedWorkspace, _) if random.one_in(odds_of(field)) => 1 << (10 + random.below(13)),
        (Field::EllWidth, _) => random.pick(&[0, 1, 1, 2]),
        (_, Domain::Size | Domain::Positive | Domain::Integer | Domain::File) => return,
    };
    record.set(field, value);
}

/// Returns one of a sequence's earlier steps for `field`, or `None` if it should get any step.
///
/// Each sequence thus keeps to a few kinds of step. One that had every kind would soon end in a known bug.
fn repeated_step(field: Field, record: &Record, random: &mut Random) -> Option<i64> {
    const FREE_STEPS: usize = 3;
    let earlier: Vec<Field> = Role::Step.fields().take_while(|&step| step != field).collect();
    (earlier.len() >= FREE_STEPS && !random.one_in(8)).then(|| record.int(random.pick(&earlier)))
}

fn random_pattern(random: &mut Random) -> Pattern {
    let tickets: Vec<_> = PATTERNS
        .iter()
        .flat_map(|&(pattern, weight)| std::iter::repeat_n(pattern, weight))
        .collect();
    random.pick(&tickets)
}

/// Returns one of the values that an option can have.
fn random_choice(field: Field, record: &Record, random: &mut Random) -> i64 {
    match record.value(field) {
        FieldValue::Letter(_) => {
            let mut trial = record.clone();
            let is_valid = |&letter: &i64| {
                trial.set(field, letter);
                trial.choice_key(field).is_some()
            };
            let letters: Vec<i64> = b"NTCLUR".map(i64::from).into_iter().filter(is_valid).collect();
            random.pick(&letters)
        }
        FieldValue::Enum(..) => record.labels(field)[random.below(record.labels(field).len())].number,
        _ => random.below(4) as i64,
    }
}

fn random_real(field: Field, record: &Record, random: &mut Random) -> f64 {
    // The binary fractions keep integer data exact, and the other values have full significands.
    const ORDINARY: [f64; 8] = [-1.0, 2.0, -1.5, 0.5, 3.0, -0.25, 0.3, -1.7];
    // Libraries have shortcuts for 0 and 1, which an imaginary part would hide.
    let is_special = |real_part| [0.0, 1.0].contains(&record.float(real_part));
    match field {
        Field::Percentage => random.pick(&[0.0, 1.0, 10.0, 33.3, 50.0, 99.0, 100.0]),
        Field::Threshold | Field::Boosttol => random.pick(&[0.0, 0.1, 0.25, 0.5, 1.0, 2.0]),
        Field::Alphai if is_special(Field::Alpha) && !random.one_in(4) => 0.0,
        Field::Betai if is_special(Field::Beta) && !random.one_in(4) => 0.0,
        _ if random.one_in(if field == Field::Beta { 3 } else { 10 }) => 0.0,
        _ if random.one_in(4) => 1.0,
        _ => random.pick(&ORDINARY),
    }
}
