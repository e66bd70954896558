//! Reads the journals and console logs of many runs, and finds whether each fault follows a machine, a build, both or
//! nothing.
//!
//! A fault is identified by its routine and its cause, because it often hits a different case in each run. The runs are
//! read twice: first to find the cases that ever failed, and then to collect every verdict of those cases.
//!
//! | Step | Modules |
//! |---|---|
//! | Find the runs | `inputs`; `console_log` reads a log, with `banner` and `symptoms` |
//! | List their verdicts | `verdicts` |
//! | Judge each fault's history | `builds` puts the builds in order, and `diagnosis` decides |
//! | Put the result into words | `text` |

mod banner;
mod builds;
mod console_log;
mod diagnosis;
mod inputs;
mod symptoms;
mod text;
mod verdicts;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use builds::Builds;
pub use diagnosis::PassFailCounts;
use diagnosis::{Follows, Observation, diagnose, each_build_has_one_verdict};
pub use inputs::{Inputs, LabelPatterns};
use rustc_hash::FxHashMap;
use verdicts::FaultCause;

use super::error::ReportError;
use super::event::{RunInfo, routine_of};
use super::journal;

/// The faults of many runs.
pub struct Triage {
    /// The labels of the machines.
    pub machines: Vec<String>,
    /// The labels of the builds, oldest first.
    pub builds: Vec<String>,
    pub runs: usize,
    pub faults: Vec<FaultHistory>,
}

impl Triage {
    /// Reads the journals at `paths`. `order` is a file that lists the builds, newest first.
    pub fn read(paths: &[PathBuf], order: Option<&Path>) -> Result<Self, ReportError> {
        let inputs = Inputs {
            journals: paths.to_vec(),
            ..Inputs::default()
        };
        Self::of(&inputs, order)
    }

    /// Works like [`Self::read`], on journals and console logs.
    pub fn of(inputs: &Inputs, order: Option<&Path>) -> Result<Self, ReportError> {
        let mut runs = journal::read_run_lines(&inputs.journals)?;
        runs.extend(inputs.logged.iter().map(|(run, _)| run.clone()));
        let builds = Builds::new(&runs, order)?;
        let mut triage = Self {
            machines: Vec::new(),
            builds: builds.labels,
            runs: runs.len(),
            faults: find_faults(inputs)?,
        };
        triage.collect_histories(inputs, &runs)?;
        for fault in &mut triage.faults {
            fault.diagnose(builds.is_order_unknown);
        }
        Ok(triage)
    }

    /// Adds an observation to each fault for every run and machine that tried one of its cases.
    fn collect_histories(&mut self, inputs: &Inputs, runs: &[RunInfo]) -> Result<(), ReportError> {
        let mut faults_of_case = FxHashMap::<String, Vec<usize>>::default();
        for (index, fault) in self.faults.iter().enumerate() {
            for name in fault.cases.keys() {
                faults_of_case.entry(name.clone()).or_default().push(index);
            }
        }

        // The outer key holds the indices of a fault, a run and a machine. The inner key is a case's name.
        let mut verdicts = BTreeMap::<(usize, usize, usize), BTreeMap<String, PassFailCounts>>::new();
        verdicts::for_each(inputs, |run, case| {
            let Some(faults) = faults_of_case.get(&case.name) else {
                return;
            };
            for &fault in faults {
                let failed = match &case.failure {
                    None => false,
                    Some(failure) if failure.cause == self.faults[fault].cause => true,
                    // Another fault may have hidden this one.
                    Some(_) => continue,
                };
                let machine = self.index_of_machine(case.runner.as_ref().unwrap_or(&runs[run].runner));
                let cases = verdicts.entry((fault, run, machine)).or_default();
                cases.entry(case.name.clone()).or_default().count(failed);
                self.faults[fault].tries.count(failed);
            }
        })?;

        for ((fault, run, machine), cases) in verdicts {
            let fault = &mut self.faults[fault];
            fault.history.push(Observation {
                build: self
                    .builds
                    .iter()
                    .position(|build| *build == runs[run].build)
                    .unwrap_or(0),
                machine,
                run,
                failed: cases.values().any(|counts| counts.failed > 0),
            });
            fault.is_intermittent |= cases.values().any(|counts| counts.is_mixed());
        }
        Ok(())
    }

    /// Returns the index of a machine, which is added if it is new.
    fn index_of_machine(&mut self, label: &str) -> usize {
        if let Some(index) = self.machines.iter().position(|known| known == label) {
            return index;
        }
        self.machines.push(label.into());
        self.machines.len() - 1
    }
}

/// Returns each fault of the runs, with its cases but no history yet.
fn find_faults(inputs: &Inputs) -> Result<Vec<FaultHistory>, ReportError> {
    let mut faults = BTreeMap::new();
    verdicts::for_each(inputs, |_, case| {
        let Some(failure) = case.failure else {
            return;
        };
        let routine = routine_of(&case.name);
        let fault = faults
            .entry((routine.to_owned(), failure.cause))
            .or_insert_with(|| FaultHistory::new(routine, failure.cause));
        fault.is_intermittent |= failure.is_intermittent;
        fault.cases.entry(case.name).or_insert(failure.rerun);
    })?;
    Ok(faults.into_values().collect())
}

/// One fault, with the runs that showed it and those that did not.
pub struct FaultHistory {
    pub routine: String,
    pub cause: FaultCause,
    /// The rerun command of each case that has shown the fault, by the case's name.
    pub cases: BTreeMap<String, String>,
    /// An observation for each run and machine that tried any of those cases.
    history: Vec<Observation>,
    /// True if one case both failed and passed within a single run.
    is_intermittent: bool,
    /// The verdicts of the fault's cases, over all runs and repeats.
    tries: PassFailCounts,
    follows: Follows,
}

impl FaultHistory {
    fn new(routine: &str, cause: FaultCause) -> Self {
        Self {
            routine: routine.into(),
            cause,
            cases: BTreeMap::new(),
            history: Vec::new(),
            is_intermittent: false,
            tries: PassFailCounts::default(),
            follows: Follows::NotEnoughRuns,
        }
    }

    fn diagnose(&mut self, is_order_unknown: bool) {
        self.history.sort();
        let could_be_misordered =
            is_order_unknown && each_build_has_one_verdict(&self.history) && !self.failures_come_last();
        self.follows = match diagnose(&self.history) {
            Follows::Nothing | Follows::NotEnoughRuns if self.is_intermittent => Follows::Nothing,
            Follows::Nothing | Follows::Build { .. } if could_be_misordered => Follows::UnknownOrder,
            follows => follows,
        };
    }

    fn failed_runs(&self) -> impl DoubleEndedIterator<Item = &Observation> {
        self.history.iter().filter(|run| run.failed)
    }

    /// Returns whether every run after the first failed one failed too.
    fn failures_come_last(&self) -> bool {
        self.history.is_sorted_by_key(|run| run.failed)
    }

    fn bad_machines(&self) -> BTreeSet<usize> {
        self.failed_runs().map(|run| run.machine).collect()
    }

    /// Returns the first build after the last bad one that was run where the fault would have shown.
    fn fixed_in(&self) -> Option<usize> {
        let last_bad = self.failed_runs().next_back()?.build;
        let bad_machines = self.bad_machines();
        let would_show = |run: &Observation| match self.follows {
            Follows::Build { .. } => true,
            Follows::Both { .. } => bad_machines.contains(&run.machine),
            Follows::Machine | Follows::Nothing | Follows::NotEnoughRuns | Follows::UnknownOrder => false,
        };
        let first_good = self
            .history
            .iter()
            .find(|run| run.build > last_bad && would_show(run))?;
        Some(first_good.build)
    }

    /// Counts the runs for each pair of a build's index and a machine's index.
    pub fn runs_by_build_and_machine(&self) -> BTreeMap<(usize, usize), PassFailCounts> {
        diagnosis::count_by(&self.history, |run| (run.build, run.machine))
    }
}
