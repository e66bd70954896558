//! What a failure follows, from which machines and builds have shown it and which have not.

use std::collections::{BTreeMap, BTreeSet};

/// One run's verdict. Machines and builds are numbered, builds from the oldest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Observation {
    pub build: usize,
    pub machine: usize,
    pub run: usize,
    pub failed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Follows {
    Machine,
    Build {
        first_bad: usize,
    },
    /// Some machines, from one build on.
    Both {
        first_bad: usize,
    },
    Nothing,
    NotEnoughRuns,
    /// Each build has one verdict, so some order of the builds would explain them.
    UnknownOrder,
}

/// Where machines and builds explain a history equally well, the builds are blamed only if
/// bad machines would have fallen into that order less often than this.
const COINCIDENCE: f64 = 0.1;

/// For each value of `key` in order, how many runs passed and how many failed.
fn tally<K: Ord>(history: &[Observation], key: impl Fn(&Observation) -> K) -> Vec<[usize; 2]> {
    let mut counts = BTreeMap::<K, [usize; 2]>::new();
    history
        .iter()
        .for_each(|seen| counts.entry(key(seen)).or_default()[usize::from(seen.failed)] += 1);
    counts.into_values().collect()
}

fn decides(counts: &[[usize; 2]]) -> bool {
    counts.iter().all(|counts| counts.contains(&0))
}

fn fails_twice(counts: &[[usize; 2]]) -> bool {
    counts.iter().any(|[_, failed]| *failed > 1)
}

pub fn each_build_has_one_verdict(history: &[Observation]) -> bool {
    decides(&tally(history, |seen| seen.build))
}

/// `history` has at least one failure.
pub fn diagnose(history: &[Observation]) -> Follows {
    let failures: Vec<&Observation> = history.iter().filter(|seen| seen.failed).collect();
    let (first_bad, last_bad) = failures.iter().fold((usize::MAX, 0), |(first, last), seen| {
        (first.min(seen.build), last.max(seen.build))
    });
    let (machines, builds) = (tally(history, |seen| seen.machine), tally(history, |seen| seen.build));
    let is_in_bad_span = |seen: &&Observation| (first_bad..=last_bad).contains(&seen.build);
    let is_one_span = history.iter().filter(is_in_bad_span).all(|seen| seen.failed);
    let was_fixed = history.iter().any(|seen| seen.build > last_bad);
    let repeats = machines.iter().filter(|[passed, failed]| passed + failed > 1).count();
    match (decides(&machines), decides(&builds)) {
        _ if !decides(&tally(history, |seen| (seen.machine, seen.build))) => Follows::Nothing,
        _ if failures.len() == history.len() => Follows::NotEnoughRuns,
        (false, false) if failures.len() == 1 => Follows::NotEnoughRuns,
        (true, true) if is_one_span => {
            let bad = machines.iter().filter(|[_, failed]| *failed > 0).count();
            let orders: f64 = (0..bad)
                .map(|taken| (machines.len() - taken) as f64 / (taken + 1) as f64)
                .product();
            let spans = if was_fixed { machines.len() - bad + 1 } else { 1 };
            if bad > 1 && spans as f64 / orders <= COINCIDENCE {
                Follows::Build { first_bad }
            } else {
                Follows::NotEnoughRuns
            }
        }
        (true, _) if fails_twice(&machines) || (repeats > 1 && failures.len() > 1) => Follows::Machine,
        (true, _) => Follows::NotEnoughRuns,
        (false, true) if fails_twice(&builds) || (is_one_span && failures.len() > 1 + usize::from(was_fixed)) => {
            Follows::Build { first_bad }
        }
        (false, true) if is_one_span && !was_fixed => Follows::NotEnoughRuns,
        (false, true) => Follows::Nothing,
        (false, false) => {
            let bad: BTreeSet<usize> = failures.iter().map(|seen| seen.machine).collect();
            let is_block = history
                .iter()
                .filter(is_in_bad_span)
                .all(|seen| seen.failed == bad.contains(&seen.machine));
            match (is_block, fails_twice(&machines)) {
                (true, true) => Follows::Both { first_bad },
                (true, false) => Follows::NotEnoughRuns,
                (false, _) => Follows::Nothing,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A word is a build, and a letter in it a run on that machine: a capital one failed.
    fn of(history: &str) -> Follows {
        let runs = history
            .split(' ')
            .enumerate()
            .flat_map(|(build, word)| word.bytes().map(move |letter| (build, letter)));
        let observe = |(run, (build, letter)): (usize, (usize, u8))| Observation {
            build,
            machine: letter.to_ascii_lowercase().into(),
            run,
            failed: letter.is_ascii_uppercase(),
        };
        diagnose(&runs.enumerate().map(observe).collect::<Vec<_>>())
    }

    #[test]
    fn verdicts_that_alternate_over_builds_but_repeat_on_machines_follow_the_machine() {
        assert_eq!(of("a B c D e F a G h B i J k L c"), Follows::Machine);
        assert_eq!(of("aBc aBc"), Follows::Machine);
    }

    #[test]
    fn every_machine_failing_from_one_build_on_follows_the_build() {
        assert_eq!(of("ab ab AB AB"), Follows::Build { first_bad: 2 });
        assert_eq!(of("a b c d E F G H"), Follows::Build { first_bad: 4 });
        assert_eq!(of("a a A A"), Follows::Build { first_bad: 2 });
    }

    #[test]
    fn one_machine_failing_from_one_build_on_follows_both() {
        assert_eq!(of("ab ab aB aB"), Follows::Both { first_bad: 2 });
    }

    #[test]
    fn a_verdict_that_nothing_predicts_is_flaky() {
        for history in ["aA", "a A a A a", "aB Ab aB"] {
            assert_eq!(of(history), Follows::Nothing, "{history}");
        }
    }

    #[test]
    fn a_history_that_fits_two_explanations_settles_nothing() {
        for history in ["A", "A B", "a B", "aB", "a A", "a a B B", "a B c D e F", "ab aB"] {
            assert_eq!(of(history), Follows::NotEnoughRuns, "{history}");
        }
    }
}
