//! Decides what a fault follows, from the machines and builds that have shown it and those that have not.

use std::collections::{BTreeMap, BTreeSet};

/// If machines and builds explain a history equally well, the builds are blamed only if the chance that bad machines
/// fell into that order is at most this.
const MAX_COINCIDENCE: f64 = 0.1;

/// The verdict of one run on one machine. Builds, machines and runs are indices, and the oldest build is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Observation {
    pub build: usize,
    pub machine: usize,
    pub run: usize,
    pub failed: bool,
}

/// The factor that predicts whether a fault shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Follows {
    /// The fault shows on some machines, in every build.
    Machine,
    /// The fault shows on every machine, from one build on.
    Build { first_bad: usize },
    /// The fault shows on some machines, from one build on.
    Both { first_bad: usize },
    /// The fault is flaky.
    Nothing,
    /// Several explanations fit the history.
    NotEnoughRuns,
    /// Each build has one verdict, so some other order of the builds would explain the history.
    UnknownOrder,
}

/// The numbers of passes and failures.
#[derive(Clone, Copy, Default)]
pub struct PassFailCounts {
    pub passed: usize,
    pub failed: usize,
}

impl PassFailCounts {
    pub fn count(&mut self, failed: bool) {
        if failed {
            self.failed += 1;
        } else {
            self.passed += 1;
        }
    }

    pub fn total(self) -> usize {
        self.passed + self.failed
    }

    /// Returns whether there are both passes and failures.
    pub fn is_mixed(self) -> bool {
        self.passed > 0 && self.failed > 0
    }
}

/// Counts the passes and failures for each value of `key`.
pub fn count_by<K: Ord>(history: &[Observation], key: impl Fn(&Observation) -> K) -> BTreeMap<K, PassFailCounts> {
    let mut counts = BTreeMap::<K, PassFailCounts>::new();
    for run in history {
        counts.entry(key(run)).or_default().count(run.failed);
    }
    counts
}

/// Returns whether the key alone predicts every verdict.
fn predicts_verdicts<K>(counts: &BTreeMap<K, PassFailCounts>) -> bool {
    counts.values().all(|counts| !counts.is_mixed())
}

fn any_failed_twice(counts: &BTreeMap<usize, PassFailCounts>) -> bool {
    counts.values().any(|counts| counts.failed > 1)
}

/// Returns whether no build has both passed and failed.
pub fn each_build_has_one_verdict(history: &[Observation]) -> bool {
    predicts_verdicts(&count_by(history, |run| run.build))
}

/// Decides what a fault follows. `history` must have at least one failure.
pub fn diagnose(history: &[Observation]) -> Follows {
    if !predicts_verdicts(&count_by(history, |run| (run.machine, run.build))) {
        return Follows::Nothing;
    }
    let evidence = Evidence::new(history);
    if evidence.failures == history.len() {
        return Follows::NotEnoughRuns;
    }
    match (
        predicts_verdicts(&evidence.machines),
        predicts_verdicts(&evidence.builds),
    ) {
        (true, true) if evidence.whole_bad_range_failed() => evidence.when_either_explains(),
        (true, _) => evidence.when_machines_explain(),
        (false, true) => evidence.when_builds_explain(),
        (false, false) => evidence.when_neither_explains(),
    }
}

/// The facts about a history on which a diagnosis rests.
struct Evidence {
    machines: BTreeMap<usize, PassFailCounts>,
    builds: BTreeMap<usize, PassFailCounts>,
    failures: usize,
    bad_machines: BTreeSet<usize>,
    first_bad: usize,
    /// The runs of the builds from the first bad one to the last bad one.
    bad_range: Vec<Observation>,
    /// True if a build after the last bad one was run.
    was_fixed: bool,
}

impl Evidence {
    fn new(history: &[Observation]) -> Self {
        let failures: Vec<&Observation> = history.iter().filter(|run| run.failed).collect();
        let first_bad = failures.iter().map(|run| run.build).min().unwrap_or(0);
        let last_bad = failures.iter().map(|run| run.build).max().unwrap_or(0);
        let bad_range = history.iter().filter(|run| (first_bad..=last_bad).contains(&run.build));
        Self {
            machines: count_by(history, |run| run.machine),
            builds: count_by(history, |run| run.build),
            failures: failures.len(),
            bad_machines: failures.iter().map(|run| run.machine).collect(),
            first_bad,
            bad_range: bad_range.copied().collect(),
            was_fixed: history.iter().any(|run| run.build > last_bad),
        }
    }

    fn whole_bad_range_failed(&self) -> bool {
        self.bad_range.iter().all(|run| run.failed)
    }

    /// Blames the builds only if bad machines were unlikely to be given exactly the consecutive bad builds.
    fn when_either_explains(&self) -> Follows {
        let machines = self.machines.len();
        let bad = self.bad_machines.len();
        // This is the binomial coefficient "machines choose bad".
        let arrangements: f64 = (0..bad)
            .map(|taken| (machines - taken) as f64 / (taken + 1) as f64)
            .product();
        let consecutive_arrangements = if self.was_fixed { machines - bad + 1 } else { 1 };
        if bad > 1 && consecutive_arrangements as f64 / arrangements <= MAX_COINCIDENCE {
            Follows::Build {
                first_bad: self.first_bad,
            }
        } else {
            Follows::NotEnoughRuns
        }
    }

    fn when_machines_explain(&self) -> Follows {
        let machines_run_twice = self.machines.values().filter(|counts| counts.total() > 1).count();
        if any_failed_twice(&self.machines) || (machines_run_twice > 1 && self.failures > 1) {
            Follows::Machine
        } else {
            Follows::NotEnoughRuns
        }
    }

    fn when_builds_explain(&self) -> Follows {
        let is_consecutive = self.whole_bad_range_failed();
        let min_failures = if self.was_fixed { 3 } else { 2 };
        if any_failed_twice(&self.builds) || (is_consecutive && self.failures >= min_failures) {
            Follows::Build {
                first_bad: self.first_bad,
            }
        } else if is_consecutive && !self.was_fixed {
            Follows::NotEnoughRuns
        } else {
            Follows::Nothing
        }
    }

    fn when_neither_explains(&self) -> Follows {
        let machines_explain_bad_range = self
            .bad_range
            .iter()
            .all(|run| run.failed == self.bad_machines.contains(&run.machine));
        if self.failures == 1 {
            Follows::NotEnoughRuns
        } else if !machines_explain_bad_range {
            Follows::Nothing
        } else if any_failed_twice(&self.machines) {
            Follows::Both {
                first_bad: self.first_bad,
            }
        } else {
            Follows::NotEnoughRuns
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Diagnoses a history in which each word is a build, and each letter a run on that machine. Capitals failed.
    fn follows(history: &str) -> Follows {
        let mut runs = Vec::new();
        for (build, word) in history.split(' ').enumerate() {
            for letter in word.bytes() {
                runs.push(Observation {
                    build,
                    machine: letter.to_ascii_lowercase().into(),
                    run: runs.len(),
                    failed: letter.is_ascii_uppercase(),
                });
            }
        }
        diagnose(&runs)
    }

    #[test]
    fn verdicts_that_alternate_over_builds_but_repeat_on_machines_follow_the_machine() {
        assert_eq!(follows("a B c D e F a G h B i J k L c"), Follows::Machine);
        assert_eq!(follows("aBc aBc"), Follows::Machine);
    }

    #[test]
    fn every_machine_failing_from_one_build_on_follows_the_build() {
        assert_eq!(follows("ab ab AB AB"), Follows::Build { first_bad: 2 });
        assert_eq!(follows("a b c d E F G H"), Follows::Build { first_bad: 4 });
        assert_eq!(follows("a a A A"), Follows::Build { first_bad: 2 });
    }

    #[test]
    fn one_machine_failing_from_one_build_on_follows_both() {
        assert_eq!(follows("ab ab aB aB"), Follows::Both { first_bad: 2 });
    }

    #[test]
    fn a_verdict_that_nothing_predicts_is_flaky() {
        for history in ["aA", "a A a A a", "aB Ab aB"] {
            assert_eq!(follows(history), Follows::Nothing, "{history}");
        }
    }

    #[test]
    fn a_history_that_fits_two_explanations_settles_nothing() {
        for history in ["A", "A B", "a B", "aB", "a A", "a a B B", "a B c D e F", "ab aB"] {
            assert_eq!(follows(history), Follows::NotEnoughRuns, "{history}");
        }
    }
}
