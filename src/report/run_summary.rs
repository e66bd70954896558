//! Collects what the closing summary of every report needs, in memory that does not grow with the number of passes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use xxhash_rust::xxh3::xxh3_64;

use super::by_matrix::MatrixTable;
use super::common_factors::CommonFactors;
use super::event::{CaseEvent, Event, FaultKind, RunInfo, Summary, is_in_known_bug_category, routine_of};
use super::wording::short_list;
use super::{Exit, Sink, entry_or_default};
use crate::verdict::{Cause, Excuse, Failure, Outcome, Phase, Recurrence, Speed, Timings, Verdict};

/// The warning that goes with every run on the CPU backend.
pub const NO_GPU_WARNING: &str = "no GPU was tested: this is the built-in CPU library (--backend host)";

/// The labels of the histogram of errors, each as a share of its bound.
pub const RATIO_BINS: [&str; 7] = ["exact", "≤ 0.0001", "≤ 0.001", "≤ 0.01", "≤ 0.1", "≤ 1", "over"];
/// The upper edge of each of `RATIO_BINS` but the last.
const RATIO_EDGES: [f64; 6] = [0.0, 1e-4, 1e-3, 1e-2, 0.1, 1.0];

const MAX_EXAMPLES_PER_GROUP: usize = 10;
const MAX_SAMPLED_PASSES_PER_ROUTINE: usize = 400;
const MAX_SLOWEST_PER_ROUTINE: usize = 5;

/// A problem with the run itself, and not with a case.
pub struct RunFault {
    pub kind: FaultKind,
    pub message: String,
}

/// The failures of one routine that have the same cause, the same phase, and the same known bug or none.
pub struct FailureGroup {
    pub routine: String,
    pub cause: Cause,
    pub phase: Phase,
    pub known_bug: Option<String>,
    pub count: usize,
    /// The distinct ways in which the failures that were rerun recur.
    pub recurrences: Vec<Recurrence>,
    /// The machines on which the cases failed. Only a merged journal records them.
    pub runners: BTreeSet<String>,
    examples: Vec<CaseEvent>,
    common_factors: CommonFactors,
}

impl FailureGroup {
    fn new(case: &CaseEvent, failure: &Failure) -> Self {
        Self {
            routine: routine_of(&case.name).into(),
            cause: failure.cause,
            phase: failure.phase,
            known_bug: case.verdict.known_bug.clone(),
            count: 0,
            recurrences: Vec::new(),
            runners: BTreeSet::new(),
            examples: Vec::new(),
            common_factors: CommonFactors::default(),
        }
    }

    fn add(&mut self, case: &CaseEvent, failure: &Failure) {
        self.count += 1;
        self.common_factors.add(case.fields.as_deref());
        if let Some(runner) = &case.runner {
            self.runners.insert(runner.clone());
        }
        if let Some(recurs) = failure.recurs
            && !self.recurrences.contains(&recurs)
        {
            self.recurrences.push(recurs);
        }
        if self.examples.len() < MAX_EXAMPLES_PER_GROUP {
            self.examples.push(case.clone());
        }
    }

    /// Returns the group's first few failures, which are kept in full.
    pub fn examples(&self) -> impl Iterator<Item = (&CaseEvent, &Failure)> {
        self.examples
            .iter()
            .filter_map(|case| Some((case, case.verdict.failure()?)))
    }
}

/// The speeds that `--bench` measured for one routine.
#[derive(Default)]
pub struct RoutineSpeeds {
    pub cases: usize,
    pub max_gigabytes_per_second: f64,
    pub max_gigaflops: f64,
    /// The names and speeds of the slowest cases, slowest first.
    pub slowest: Vec<(String, Speed)>,
}

impl RoutineSpeeds {
    fn add(&mut self, name: &str, speed: Speed) {
        self.cases += 1;
        self.max_gigabytes_per_second = self.max_gigabytes_per_second.max(speed.gigabytes_per_second());
        self.max_gigaflops = self.max_gigaflops.max(speed.gigaflops().unwrap_or(0.0));
        let rank = self
            .slowest
            .partition_point(|(_, other)| other.seconds >= speed.seconds);
        self.slowest.insert(rank, (name.into(), speed));
        self.slowest.truncate(MAX_SLOWEST_PER_ROUTINE);
    }
}

/// The totals of one routine's cases that passed or failed.
#[derive(Clone, Copy, Default)]
pub struct RoutineTotals {
    pub cases: usize,
    pub passes: usize,
    pub passes_with_values: usize,
    pub micros: Timings,
    /// The number of cases in each of `RATIO_BINS`.
    pub ratios: [usize; RATIO_BINS.len()],
}

impl RoutineTotals {
    fn add(&mut self, verdict: &Verdict) {
        let has_passed = verdict.outcome == Outcome::Passed;
        self.cases += 1;
        self.passes += usize::from(has_passed);
        self.micros.add(&verdict.micros);
        if verdict.values > 0 {
            self.passes_with_values += usize::from(has_passed);
            let bin = RATIO_EDGES.partition_point(|&edge| edge < verdict.error_ratio);
            self.ratios[bin] += 1;
        }
    }
}

/// The totals of the cases that meet one known bug.
#[derive(Clone, Default)]
pub struct BugTotals {
    /// The reason of the cases that were skipped for the bug, which names and describes it. Empty if none was.
    pub skip_reason: String,
    /// The number of cases that showed the bug, and were skipped because its example shows it too.
    pub excused: usize,
    /// The part of `excused` whose wrong values could not be checked.
    pub unchecked: usize,
    /// The number of cases that were not tried, because the bug may take the device down.
    pub withheld: usize,
    pub failed: usize,
    pub passed: usize,
}

impl BugTotals {
    fn add(&mut self, verdict: &Verdict) {
        match &verdict.outcome {
            Outcome::Skipped { reason } => {
                self.skip_reason.clone_from(reason);
                match verdict.excuse {
                    // The journals of the first release have no `excuse`.
                    Some(Excuse::Explained) | None => self.excused += 1,
                    Some(Excuse::Unchecked) => {
                        self.excused += 1;
                        self.unchecked += 1;
                    }
                    Some(Excuse::NotRun) => self.withheld += 1,
                }
            }
            Outcome::Failed(_) => self.failed += 1,
            Outcome::Passed => self.passed += 1,
            Outcome::NotRun { .. } => {}
        }
    }

    /// Returns the number of cases that were skipped for the bug.
    pub fn skipped(&self) -> usize {
        self.excused + self.withheld
    }
}

/// The kinds of skip that have so many reasons that a short summary only counts them.
#[derive(Clone, Copy, PartialEq)]
pub enum SkipKind {
    MissingFunction,
    Limit,
}

impl SkipKind {
    fn of(verdict: &Verdict) -> Option<Self> {
        if verdict.missing_symbol.is_some() {
            Some(Self::MissingFunction)
        } else {
            verdict.beyond_limit.then_some(Self::Limit)
        }
    }
}

/// A run's verdicts, grouped and counted for people to read. It is a sink, and is complete after the `Summary` event.
#[derive(Default)]
pub struct RunSummary {
    pub run: RunInfo,
    pub totals: Summary,
    pub faults: Vec<RunFault>,
    /// The failures that make the run fail, in the order in which the groups first appeared.
    pub groups: Vec<FailureGroup>,
    /// The names of the failed cases that `--allow-flaky` allows.
    pub flaky: Vec<String>,
    /// The number of failures that exclusions tolerate, by reason.
    pub tolerated: BTreeMap<String, usize>,
    /// The number of skips by reason. Those due to a known bug are in `known_bugs` instead.
    pub skips: BTreeMap<String, usize>,
    /// The kind of each of those reasons that has one.
    pub skip_kinds: BTreeMap<String, SkipKind>,
    /// The number of cases that were not run, by reason.
    pub not_run: BTreeMap<String, usize>,
    /// The totals of each known bug, by its id.
    pub known_bugs: BTreeMap<String, BugTotals>,
    /// The names of the cases in the category `known_bug` that passed.
    pub passing_known_bugs: Vec<String>,
    pub routines: BTreeMap<String, RoutineTotals>,
    pub speeds: BTreeMap<String, RoutineSpeeds>,
    /// The table of each `--matrix` file, by its index in `run.given_matrices`.
    pub by_matrix: BTreeMap<usize, MatrixTable>,
    /// The `fields` of some passes of each routine.
    sampled_passes: BTreeMap<String, Vec<String>>,
}

impl Sink for RunSummary {
    fn event(&mut self, event: &Event) {
        match event {
            Event::Run(run) => self.run = (**run).clone(),
            Event::Case(case) => self.add_case(case),
            Event::Fault { kind, message } => self.faults.push(RunFault {
                kind: *kind,
                message: message.clone(),
            }),
            Event::Summary(totals) => {
                self.totals = *totals;
                // Repeats that never started have no events, and so no reasons.
                let unexplained = totals.not_run.saturating_sub(self.not_run.values().sum());
                if unexplained > 0 && !self.not_run.is_empty() {
                    self.not_run.insert("they were never started".into(), unexplained);
                }
            }
            Event::Note { .. } | Event::Attempt(_) | Event::Unknown => {}
        }
    }
}

impl RunSummary {
    fn add_case(&mut self, case: &CaseEvent) {
        let routine = routine_of(&case.name);
        let verdict = &case.verdict;
        if let Some(matrix) = self.run.given_matrix_of(case) {
            self.by_matrix.entry(matrix).or_default().count(case);
        }
        if let Some(id) = &verdict.known_bug {
            entry_or_default(&mut self.known_bugs, id).add(verdict);
        }
        match &verdict.outcome {
            Outcome::Skipped { reason } => {
                if verdict.known_bug.is_none() {
                    *entry_or_default(&mut self.skips, reason) += 1;
                }
                if let Some(kind) = SkipKind::of(verdict)
                    && !self.skip_kinds.contains_key(reason)
                {
                    self.skip_kinds.insert(reason.clone(), kind);
                }
                return;
            }
            Outcome::NotRun { reason } => {
                *entry_or_default(&mut self.not_run, reason) += 1;
                return;
            }
            Outcome::Failed(failure) => self.add_failure(routine, case, failure),
            Outcome::Passed => {
                if is_in_known_bug_category(&case.name) {
                    self.passing_known_bugs.push(case.name.clone());
                }
                if let Some(fields) = &case.fields {
                    self.sample_pass(routine, fields);
                }
            }
        }
        if let Some(speed) = verdict.speed {
            entry_or_default(&mut self.speeds, routine).add(&case.name, speed);
        }
        entry_or_default(&mut self.routines, routine).add(verdict);
    }

    fn sample_pass(&mut self, routine: &str, fields: &str) {
        let passes = entry_or_default(&mut self.sampled_passes, routine);
        if passes.len() < MAX_SAMPLED_PASSES_PER_ROUTINE {
            passes.push(fields.into());
        } else {
            let replaced = xxh3_64(fields.as_bytes()) as usize % passes.len();
            passes[replaced] = fields.into();
        }
    }

    fn add_failure(&mut self, routine: &str, case: &CaseEvent, failure: &Failure) {
        if let Some(reason) = &case.tolerated {
            *entry_or_default(&mut self.tolerated, reason) += 1;
            return;
        }
        if self.run.forgives(case) {
            self.flaky.push(case.name.clone());
            return;
        }
        let existing = self.groups.iter().rposition(|group| {
            group.routine == routine
                && group.cause == failure.cause
                && group.phase == failure.phase
                && group.known_bug == case.verdict.known_bug
        });
        let group = match existing {
            Some(index) => &mut self.groups[index],
            None => self.groups.push_mut(FailureGroup::new(case, failure)),
        };
        group.add(case, failure);
    }

    /// Says how many of its routine's cases that ran are in `group`, as in `44 of 242`.
    pub fn share_of(&self, group: &FailureGroup) -> String {
        let cases = self.routines.get(&group.routine).map_or(0, |totals| totals.cases);
        format!("{} of {cases}", group.count)
    }

    /// Says what the cases of `group` have in common, and the passes of its routine do not.
    pub fn common_factors_of(&self, group: &FailureGroup) -> Option<String> {
        Some(format!("all {}", self.conditions_of(group)?))
    }

    /// Returns the common factors of `group` as an argument for `--where`.
    pub fn conditions_of(&self, group: &FailureGroup) -> Option<String> {
        let passes = self.sampled_passes.get(&group.routine)?;
        group.common_factors.describe_against(passes)
    }

    /// Describes how far a fault extends, in one line: its share, its common factors, its known bug and its machines.
    pub fn extent_of(&self, group: &FailureGroup) -> String {
        let mut line = format!("{} that ran", self.share_of(group));
        if let Some(factors) = self.common_factors_of(group) {
            line += &format!("; {factors}");
        }
        if let Some(id) = &group.known_bug {
            line += &format!("; the known bug {id}");
        }
        let runners = short_list(&group.runners);
        if !runners.is_empty() {
            line += &format!("; on {runners}");
        }
        line
    }

    /// Returns each routine whose passes all compared no values, with the number of those passes.
    pub fn routines_without_values(&self) -> impl Iterator<Item = (&str, usize)> {
        self.routines
            .iter()
            .filter(|(_, totals)| totals.passes > 0 && totals.passes_with_values == 0)
            .map(|(routine, totals)| (routine.as_str(), totals.passes))
    }

    /// Returns the routines and their totals, with the one that took longest first.
    pub fn routines_by_time(&self) -> Vec<(&str, RoutineTotals)> {
        let mut routines: Vec<_> = self
            .routines
            .iter()
            .map(|(routine, totals)| (routine.as_str(), *totals))
            .collect();
        routines.sort_by_key(|(_, totals)| Reverse(totals.micros.total()));
        routines
    }

    /// Returns whether a report could not be written.
    pub fn has_output_fault(&self) -> bool {
        self.faults.iter().any(|fault| fault.kind == FaultKind::Output)
    }

    /// Returns the run's outcome and exit status in a few words. A green run's words need no masking.
    pub fn verdict(&self) -> String {
        self.verdict_with_status(&format!("(exit {})", self.totals.exit as u8))
    }

    /// Returns the run's outcome, followed by `status` in place of its own exit status.
    pub fn verdict_with_status(&self, status: &str) -> String {
        let outcome = self.describe_outcome();
        if self.run.is_on_host() {
            format!("{outcome} {status}; {NO_GPU_WARNING}")
        } else {
            format!("{outcome} {status}")
        }
    }

    fn describe_outcome(&self) -> &'static str {
        let run = &self.run;
        let totals = &self.totals;
        match totals.exit {
            Exit::Passed if run.has_nothing_to_rerun => "nothing to rerun",
            Exit::Passed if run.selected == 0 && !run.is_open_ended => "this shard has none of the selected cases",
            Exit::Passed => "passed",
            Exit::Failed if totals.failed == totals.forgiven => "the library crashed outside any case",
            Exit::Failed => "FAILED",
            Exit::Usage if self.has_output_fault() => "a report could not be written",
            Exit::Usage => "an input file is at fault",
            Exit::Machine => "this machine is unusable",
            Exit::Incomplete if run.total == 0 && !run.given_matrices.is_empty() => {
                "nothing was checked: no selected case takes a matrix"
            }
            Exit::Incomplete if run.total == 0 && run.selected == 0 && !run.is_open_ended => {
                "nothing was checked: no case matches the selection"
            }
            Exit::Incomplete if run.selected == 0 && !run.is_open_ended => {
                "nothing was checked: this shard has none of the selected cases"
            }
            Exit::Incomplete if totals.passed + totals.not_run == 0 && totals.skipped >= run.selected => {
                "nothing was checked: every selected case was skipped"
            }
            Exit::Incomplete if totals.not_run == 0 && !self.by_matrix.values().all(MatrixTable::has_verdict) => {
                "incomplete: every case on one of the matrices was skipped"
            }
            Exit::Incomplete => "incomplete: not every selected case has exactly one verdict",
        }
    }
}
