//! Finds what a fault's cases have in common and their routine's passing cases do not, as in "all f64_c, transposed".
//!
//! Each factor that is reported holds for every case of the fault. A sample of the passes decides which of those
//! factors are worth reporting. `--where` takes the same words, so a new phrase must also go into `cases::condition`.

use std::collections::{BTreeMap, BTreeSet};

/// A field with more distinct values than this among the failures is described only by its range.
const MAX_VALUES: usize = 4;
const MAX_FACTORS: usize = 4;
/// A factor is reported only if at most this share of the passes that are not yet ruled out have it too.
const MAX_SHARE_OF_PASSES: f64 = 0.7;
/// The weight of a bound on a size. A bound is fitted to the failures, so it must rule out more than an option does.
const BOUND_WEIGHT: f64 = 0.8;
const SIZE_FIELDS: [&str; 9] = [
    "M",
    "N",
    "K",
    "KL",
    "KU",
    "nnz",
    "batch_count",
    "block_dim",
    "slice_size",
];

/// Splits the `fields` of a case event into keys and values.
fn key_value_pairs(fields: &str) -> impl Iterator<Item = (&str, &str)> {
    fields.split(' ').filter_map(|word| word.split_once('='))
}

/// The values that one field has among the cases of a fault.
struct FieldValues {
    cases: usize,
    /// The distinct values, of which at most `MAX_VALUES + 1` are kept.
    values: BTreeSet<String>,
    /// The minimum and the maximum, if all values are finite numbers.
    range: Option<(f64, f64)>,
    has_zero: bool,
}

impl FieldValues {
    /// Returns the predicates that hold for every value of the field `key`.
    fn predicates(&self, key: &str) -> Vec<Predicate<'_>> {
        let mut predicates = Vec::new();
        if self.values.len() <= MAX_VALUES {
            match key {
                "types" => predicates.extend([Predicate::Complex, Predicate::Real]),
                "transA" | "transB" => predicates.push(Predicate::Transposed),
                _ => {}
            }
            if let Some(first) = self.values.first() {
                predicates.push(Predicate::Equals(first));
            }
            predicates.retain(|predicate| self.values.iter().all(|value| predicate.holds_for(value)));
        }
        if let Some((min, max)) = self.range {
            if !self.has_zero {
                predicates.push(Predicate::NotZero);
            }
            if SIZE_FIELDS.contains(&key) {
                predicates.extend([Predicate::AtLeast(min), Predicate::AtMost(max)]);
            }
        }
        predicates
    }
}

enum Predicate<'a> {
    Equals(&'a str),
    Complex,
    Real,
    Transposed,
    NotZero,
    AtLeast(f64),
    AtMost(f64),
}

impl Predicate<'_> {
    fn holds_for(&self, value: &str) -> bool {
        let number = value.parse::<f64>();
        match *self {
            Self::Equals(expected) => value == expected,
            Self::Complex => value.contains("_c"),
            Self::Real => !value.contains("_c"),
            Self::Transposed => ["T", "C", "CT"].contains(&value),
            Self::NotZero => number != Ok(0.0),
            Self::AtLeast(min) => number.is_ok_and(|number| number >= min),
            Self::AtMost(max) => number.is_ok_and(|number| number <= max),
        }
    }
}

/// A statement about one field of a case.
struct Factor<'a> {
    key: &'a str,
    predicate: Predicate<'a>,
}

impl Factor<'_> {
    fn holds_for(&self, fields: &str) -> bool {
        key_value_pairs(fields).any(|(key, value)| key == self.key && self.predicate.holds_for(value))
    }

    /// Returns the weighted share of `passes` that this factor rules out.
    fn score(&self, passes: &[&String]) -> f64 {
        let ruled_out = passes.iter().filter(|fields| !self.holds_for(fields)).count();
        let share = ruled_out as f64 / passes.len() as f64;
        match self.predicate {
            Predicate::AtLeast(_) | Predicate::AtMost(_) => share * BOUND_WEIGHT,
            _ => share,
        }
    }

    fn describe(&self) -> String {
        let key = self.key;
        let operand = if key == "transB" { "B " } else { "" };
        match self.predicate {
            Predicate::Equals(value) if ["types", "pattern"].contains(&key) => value.into(),
            Predicate::Equals("N" | "NT") if key.starts_with("trans") => format!("{operand}not transposed"),
            Predicate::Equals("C" | "CT") if key.starts_with("trans") => format!("{operand}conjugate-transposed"),
            Predicate::Transposed => format!("{operand}transposed"),
            Predicate::Equals("true") => key.into(),
            Predicate::Equals(value) => format!("{key} = {value}"),
            Predicate::Complex => "complex".into(),
            Predicate::Real => "real".into(),
            Predicate::NotZero => format!("{key} not 0"),
            Predicate::AtLeast(min) => format!("{key} >= {min}"),
            Predicate::AtMost(max) => format!("{key} <= {max}"),
        }
    }
}

/// The values of each field among the cases of one fault.
#[derive(Default)]
pub struct CommonFactors {
    cases: usize,
    fields: BTreeMap<String, FieldValues>,
}

impl CommonFactors {
    /// Adds a failed case, given the `fields` of its event.
    pub fn add(&mut self, fields: Option<&str>) {
        self.cases += 1;
        for (key, value) in key_value_pairs(fields.unwrap_or_default()) {
            let number = value.parse::<f64>().ok().filter(|number| number.is_finite());
            let field = self.fields.entry(key.into()).or_insert_with(|| FieldValues {
                cases: 0,
                values: BTreeSet::new(),
                range: number.zip(number),
                has_zero: false,
            });
            field.cases += 1;
            if field.values.len() <= MAX_VALUES {
                field.values.insert(value.into());
            }
            field.range = match (field.range, number) {
                (Some((min, max)), Some(number)) => Some((min.min(number), max.max(number))),
                _ => None,
            };
            field.has_zero |= number == Some(0.0);
        }
    }

    /// Returns the factors that hold for every case, in order of preference.
    fn factors(&self) -> Vec<Factor<'_>> {
        let mut factors = Vec::new();
        for (key, field) in &self.fields {
            if field.cases == self.cases {
                factors.extend(
                    field
                        .predicates(key)
                        .into_iter()
                        .map(|predicate| Factor { key, predicate }),
                );
            }
        }
        factors.sort_by_key(|factor| factor.key != "types");
        factors
    }

    /// Describes what sets the failures apart from `passes`, the `fields` of passing cases of the same routine.
    ///
    /// The choice is greedy: each step takes the factor that rules out most of the remaining passes.
    pub fn describe_against(&self, passes: &[String]) -> Option<String> {
        if self.cases < 2 {
            return None;
        }
        let mut candidates = self.factors();
        let mut remaining: Vec<&String> = passes.iter().collect();
        let mut chosen = Vec::new();
        while chosen.len() < MAX_FACTORS && !remaining.is_empty() {
            let scores = candidates.iter().map(|factor| factor.score(&remaining)).enumerate();
            // `max_by` keeps the last of equal scores, and the first is the preferred one.
            let Some((index, score)) = scores.rev().max_by(|(_, a), (_, b)| a.total_cmp(b)) else {
                break;
            };
            if score < 1.0 - MAX_SHARE_OF_PASSES {
                break;
            }
            let best = candidates.remove(index);
            remaining.retain(|fields| best.holds_for(fields));
            chosen.push(best);
        }
        if chosen.is_empty() {
            return None;
        }
        chosen.sort_by_key(|factor| factor.key != "types");
        let descriptions: Vec<String> = chosen.iter().map(Factor::describe).collect();
        Some(descriptions.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Describes the failures in a grid of types, operations and sizes.
    fn describe(fails: impl Fn(&str, &str, i32) -> bool) -> Option<String> {
        let mut failures = CommonFactors::default();
        let mut passes = Vec::new();
        for ty in ["f32_r", "f64_r", "f32_c", "f64_c"] {
            for operation in ["NT", "T", "CT"] {
                for size in [1, 8, 33, 64] {
                    let fields = format!("types={ty} N={size} transA={operation} beta=2");
                    if fails(ty, operation, size) {
                        failures.add(Some(&fields));
                    } else {
                        passes.push(fields);
                    }
                }
            }
        }
        failures.describe_against(&passes)
    }

    #[test]
    fn only_factors_that_separate_failures_from_passes_are_reported() {
        assert_eq!(
            describe(|ty, op, _| ty == "f64_c" && op != "NT").unwrap(),
            "f64_c, transposed"
        );
        assert_eq!(
            describe(|ty, _, size| ty.ends_with('c') && size > 32).unwrap(),
            "complex, N >= 33"
        );
        assert_eq!(
            describe(|ty, op, size| (ty, op, size) == ("f32_r", "NT", 1) || (ty, op, size) == ("f64_c", "T", 64)),
            None
        );
        assert_eq!(describe(|_, _, _| true), None);
    }
}
