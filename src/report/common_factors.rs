//! What a fault's cases share, and passing cases of their routine do not: "all f64_c, transposed".
//!
//! What is said holds for every case of the fault. Which of the true things are worth saying is judged on a sample of passes.

use std::collections::{BTreeMap, BTreeSet};

/// A field with more values than this among the failures has only a range.
const MAX_VALUES: usize = 4;
const MAX_TRAITS: usize = 4;
/// A trait is named if at most this share of the passes that are not yet told apart have it too.
const MAX_SHARED: f64 = 0.7;
/// A bound on a number is chosen to fit the failures, so it must tell more apart than an option to be preferred.
const RANGE_HANDICAP: f64 = 0.8;
const SIZES: [&str; 9] = [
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

fn pairs(fields: &str) -> impl Iterator<Item = (&str, &str)> {
    fields.split(' ').filter_map(|word| word.split_once('='))
}

struct Seen {
    cases: usize,
    /// One more than `MAX_VALUES` at the most.
    values: BTreeSet<String>,
    range: Option<(f64, f64)>,
    has_zero: bool,
}

/// The `fields` of one fault's cases.
#[derive(Default)]
pub struct Shared {
    cases: usize,
    fields: BTreeMap<String, Seen>,
}

enum Claim<'a> {
    Is(&'a str),
    Complex,
    Real,
    Transposed,
    NotZero,
    AtLeast(f64),
    AtMost(f64),
}

struct Trait<'a> {
    key: &'a str,
    claim: Claim<'a>,
}

impl Trait<'_> {
    fn holds_for(&self, value: &str) -> bool {
        let number = value.parse::<f64>();
        match self.claim {
            Claim::Is(own) => value == own,
            Claim::Complex => value.contains("_c"),
            Claim::Real => !value.contains("_c"),
            Claim::Transposed => ["T", "C", "CT"].contains(&value),
            Claim::NotZero => number != Ok(0.0),
            Claim::AtLeast(least) => number.is_ok_and(|number| number >= least),
            Claim::AtMost(most) => number.is_ok_and(|number| number <= most),
        }
    }

    fn is_in(&self, fields: &str) -> bool {
        pairs(fields).any(|(key, value)| key == self.key && self.holds_for(value))
    }

    fn words(&self) -> String {
        let (key, operand) = (self.key, if self.key == "transB" { "B " } else { "" });
        match self.claim {
            Claim::Is(value) if ["types", "pattern"].contains(&key) => value.into(),
            Claim::Is("N" | "NT") if key.starts_with("trans") => format!("{operand}not transposed"),
            Claim::Is("C" | "CT") if key.starts_with("trans") => format!("{operand}conjugate-transposed"),
            Claim::Is("T") | Claim::Transposed => format!("{operand}transposed"),
            Claim::Is("true") => key.into(),
            Claim::Is(value) => format!("{key} = {value}"),
            Claim::Complex => "complex".into(),
            Claim::Real => "real".into(),
            Claim::NotZero => format!("{key} not 0"),
            Claim::AtLeast(least) => format!("{key} >= {least}"),
            Claim::AtMost(most) => format!("{key} <= {most}"),
        }
    }
}

impl Shared {
    pub fn add(&mut self, fields: Option<&str>) {
        self.cases += 1;
        for (key, value) in pairs(fields.unwrap_or_default()) {
            let number = value.parse::<f64>().ok().filter(|number| number.is_finite());
            let first = || Seen {
                cases: 0,
                values: BTreeSet::new(),
                range: number.zip(number),
                has_zero: false,
            };
            let seen = self.fields.entry(key.into()).or_insert_with(first);
            seen.cases += 1;
            seen.values
                .extend((seen.values.len() <= MAX_VALUES).then(|| value.into()));
            seen.range = seen
                .range
                .zip(number)
                .map(|((least, most), number)| (least.min(number), most.max(number)));
            seen.has_zero |= number == Some(0.0);
        }
    }

    /// Those of every case. Of two that tell as much, the earlier reads better.
    fn traits(&self) -> Vec<Trait<'_>> {
        let mut traits = Vec::new();
        for (key, seen) in self.fields.iter().filter(|(_, seen)| seen.cases == self.cases) {
            let mut claims = match key.as_str() {
                "types" => vec![Claim::Complex, Claim::Real],
                "transA" | "transB" => vec![Claim::Transposed],
                _ => Vec::new(),
            };
            claims.extend(seen.values.first().map(|value| Claim::Is(value)));
            let listed = claims.into_iter().map(|claim| Trait { key, claim });
            let is_shared = |own: &Trait| seen.values.iter().all(|value| own.holds_for(value));
            traits.extend(listed.filter(|own| seen.values.len() <= MAX_VALUES && is_shared(own)));
            let Some((least, most)) = seen.range else { continue };
            traits.extend((!seen.has_zero).then_some(Trait {
                key,
                claim: Claim::NotZero,
            }));
            if SIZES.contains(&key.as_str()) {
                traits.extend([Claim::AtLeast(least), Claim::AtMost(most)].map(|claim| Trait { key, claim }));
            }
        }
        traits.sort_by_key(|own| own.key != "types");
        traits
    }

    /// `passes` are the `fields` of passing cases of the same routine.
    pub fn against(&self, passes: &[String]) -> Option<String> {
        if self.cases < 2 {
            return None;
        }
        let (mut traits, mut alike, mut chosen) = (self.traits(), Vec::from_iter(passes), Vec::new());
        while chosen.len() < MAX_TRAITS && !alike.is_empty() {
            let worth = |own: &Trait| {
                let told_apart = alike.iter().filter(|fields| !own.is_in(fields)).count() as f64 / alike.len() as f64;
                told_apart
                    * if matches!(own.claim, Claim::AtLeast(_) | Claim::AtMost(_)) {
                        RANGE_HANDICAP
                    } else {
                        1.0
                    }
            };
            let best = traits
                .iter()
                .map(worth)
                .enumerate()
                .rev()
                .max_by(|a, b| a.1.total_cmp(&b.1));
            let Some((place, _)) = best.filter(|(_, worth)| *worth >= 1.0 - MAX_SHARED) else {
                break;
            };
            let best = chosen.push_mut(traits.remove(place));
            alike.retain(|fields| best.is_in(fields));
        }
        chosen.sort_by_key(|own| own.key != "types");
        (!chosen.is_empty()).then(|| format!("all {}", Vec::from_iter(chosen.iter().map(Trait::words)).join(", ")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contrast(fails: impl Fn(&str, &str, i32) -> bool) -> Option<String> {
        let (mut shared, mut passes) = (Shared::default(), Vec::new());
        for ty in ["f32_r", "f64_r", "f32_c", "f64_c"] {
            for (operation, size) in ["NT", "T", "CT"]
                .into_iter()
                .flat_map(|op| [1, 8, 33, 64].map(|size| (op, size)))
            {
                let fields = format!("types={ty} N={size} transA={operation} beta=2");
                if fails(ty, operation, size) {
                    shared.add(Some(&fields))
                } else {
                    passes.push(fields)
                }
            }
        }
        shared.against(&passes)
    }

    #[test]
    fn only_what_tells_the_failures_from_the_passes_is_said() {
        assert_eq!(
            contrast(|ty, op, _| ty == "f64_c" && op != "NT").unwrap(),
            "all f64_c, transposed"
        );
        assert_eq!(
            contrast(|ty, _, size| ty.ends_with('c') && size > 32).unwrap(),
            "all complex, N >= 33"
        );
        assert_eq!(
            contrast(|ty, op, size| (ty, op, size) == ("f32_r", "NT", 1) || (ty, op, size) == ("f64_c", "T", 64)),
            None
        );
        assert_eq!(contrast(|_, _, _| true), None);
    }
}
