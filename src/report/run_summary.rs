//! What every summary of a run needs, in memory that does not grow with its cases.

use std::collections::{BTreeMap, BTreeSet};

use xxhash_rust::xxh3::xxh3_64;

use super::by_matrix::MatrixTable;
use super::common_factors::Shared;
use super::event::{CaseEvent, Event, FaultKind, RunInfo, routine_of};
use super::tally::{Exit, Summary};
use super::{Sink, listed};
use crate::verdict::{Cause, Excuse, Failure, Outcome, Phase, Recurrence, Speed, Timings};

/// Something wrong with the run itself.
pub struct Fault {
    pub kind: FaultKind,
    pub message: String,
}

/// How many failures of one group are kept whole.
const KEPT: usize = 10;
/// Error-to-bound ratios are counted by decade: exact, up to 1e-4, ... up to 1, and beyond the bound.
pub const RATIO_BINS: [&str; 7] = ["exact", "≤ 0.0001", "≤ 0.001", "≤ 0.01", "≤ 0.1", "≤ 1", "over"];

/// The `fields` of at most so many passes of a routine are kept.
const SAMPLED_PASSES: usize = 400;
/// So many of a routine's timed cases are kept.
const SLOWEST: usize = 5;

/// The failures of one routine that share a cause, a phase, and a known bug or the lack of one.
pub struct Group {
    pub routine: String,
    pub cause: Cause,
    pub phase: Phase,
    pub known_bug: Option<String>,
    pub count: usize,
    pub first: Vec<CaseEvent>,
    /// How those that were rerun recur.
    pub recurrences: Vec<Recurrence>,
    /// In a merged journal.
    pub runners: BTreeSet<String>,
    shared: Shared,
}

impl Group {
    pub fn failures(&self) -> impl Iterator<Item = (&CaseEvent, &Failure)> {
        self.first
            .iter()
            .filter_map(|case| Some((case, case.verdict.failure()?)))
    }
}

/// What `--bench` measured of one routine.
#[derive(Default)]
pub struct Bench {
    pub cases: usize,
    pub most_gigabytes: f64,
    pub most_gigaflops: f64,
    /// By name, the slowest first.
    pub slowest: Vec<(String, Speed)>,
}

impl Bench {
    fn add(&mut self, name: &str, speed: Speed) {
        self.cases += 1;
        self.most_gigabytes = self.most_gigabytes.max(speed.gigabytes_per_second());
        self.most_gigaflops = self.most_gigaflops.max(speed.gigaflops().unwrap_or(0.0));
        self.slowest.insert(
            self.slowest
                .partition_point(|(_, other)| other.seconds >= speed.seconds),
            (name.into(), speed),
        );
        self.slowest.truncate(SLOWEST);
    }
}

#[derive(Clone, Copy, Default)]
pub struct RoutineTotals {
    pub cases: usize,
    pub passes: usize,
    pub passes_with_values: usize,
    pub micros: Timings,
    pub ratios: [usize; RATIO_BINS.len()],
}

/// The cases of one known bug.
#[derive(Clone, Default)]
pub struct BugTotals {
    /// Empty unless a case was skipped for it.
    pub reason: String,
    /// The cases that showed it, and were skipped because its example shows it too.
    pub excused: usize,
    /// A part of `excused`.
    pub unchecked: usize,
    /// The cases that were skipped because it may take the device down.
    pub withheld: usize,
    pub failed: usize,
    pub passed: usize,
}

#[derive(Default)]
pub struct Digest {
    pub run: RunInfo,
    pub summary: Summary,
    pub faults: Vec<Fault>,
    /// First fault first.
    pub groups: Vec<Group>,
    /// The failures that `--allow-flaky` lets pass.
    pub flaky: Vec<String>,
    /// How many failures each exclusion tolerates, by its reason.
    pub tolerated: BTreeMap<String, usize>,
    pub skips: BTreeMap<String, usize>,
    pub not_run: BTreeMap<String, usize>,
    pub known_bugs: BTreeMap<String, BugTotals>,
    pub routines: BTreeMap<String, RoutineTotals>,
    pub benches: BTreeMap<String, Bench>,
    sampled_passes: BTreeMap<String, Vec<String>>,
    /// By the place of a file among those of `--matrix`.
    pub by_matrix: BTreeMap<usize, MatrixTable>,
}

/// `entry`, without a copy of the key for every case.
pub fn slot<'a, T: Default>(map: &'a mut BTreeMap<String, T>, key: &str) -> &'a mut T {
    if !map.contains_key(key) {
        map.insert(key.into(), T::default());
    }
    map.get_mut(key)
        .unwrap_or_else(|| unreachable!("the key was just inserted"))
}

impl Sink for Digest {
    fn event(&mut self, event: &Event) {
        match event {
            Event::Run(run) => self.run = (**run).clone(),
            Event::Case(case) => self.case(case),
            Event::Fault { kind, message } => self.faults.push(Fault {
                kind: *kind,
                message: message.clone(),
            }),
            Event::Summary(summary) => {
                self.summary = *summary;
                // Repeats that never began have no lines, and so no reasons.
                let unexplained = summary.not_run.saturating_sub(self.not_run.values().sum());
                if unexplained > 0 && !self.not_run.is_empty() {
                    self.not_run.insert("they were never begun".into(), unexplained);
                }
            }
            Event::Note { .. } | Event::Attempt(_) | Event::Unknown => {}
        }
    }
}

impl Digest {
    fn case(&mut self, case: &CaseEvent) {
        let (routine, verdict) = (routine_of(&case.name), &case.verdict);
        if let Some(place) = self.run.given_matrix_of(case) {
            self.by_matrix.entry(place).or_default().count(case);
        }
        if let Some(name) = &verdict.known_bug {
            let totals = slot(&mut self.known_bugs, name);
            match &verdict.outcome {
                Outcome::Skipped { reason } => {
                    totals.reason.clone_from(reason);
                    totals.unchecked += usize::from(verdict.excuse == Some(Excuse::Unchecked));
                    if verdict.excuse == Some(Excuse::NotRun) {
                        totals.withheld += 1;
                    } else {
                        totals.excused += 1;
                    }
                }
                Outcome::Failed(_) => totals.failed += 1,
                Outcome::Passed => totals.passed += 1,
                Outcome::NotRun { .. } => {}
            }
        }
        match &verdict.outcome {
            Outcome::Skipped { reason } => return *slot(&mut self.skips, reason) += 1,
            Outcome::NotRun { reason } => return *slot(&mut self.not_run, reason) += 1,
            Outcome::Failed(_) if let Some(reason) = &case.tolerated => *slot(&mut self.tolerated, reason) += 1,
            Outcome::Failed(_) if self.run.forgives(case) => self.flaky.push(case.name.clone()),
            Outcome::Failed(failure) => self.failure(routine, case, failure),
            Outcome::Passed => case.fields.iter().for_each(|fields| self.sample(routine, fields)),
        }
        verdict
            .speed
            .into_iter()
            .for_each(|speed| slot(&mut self.benches, routine).add(&case.name, speed));
        let totals = slot(&mut self.routines, routine);
        totals.cases += 1;
        totals.passes += usize::from(verdict.outcome == Outcome::Passed);
        totals.micros.add(&verdict.micros);
        if verdict.values > 0 {
            totals.passes_with_values += usize::from(verdict.outcome == Outcome::Passed);
            totals.ratios[[0.0, 1e-4, 1e-3, 1e-2, 0.1, 1.0].partition_point(|&edge| edge < verdict.error_ratio)] += 1;
        }
    }

    fn sample(&mut self, routine: &str, fields: &str) {
        let passes = slot(&mut self.sampled_passes, routine);
        if passes.len() < SAMPLED_PASSES {
            passes.push(fields.into());
        } else {
            passes[xxh3_64(fields.as_bytes()) as usize % SAMPLED_PASSES] = fields.into();
        }
    }

    fn failure(&mut self, routine: &str, case: &CaseEvent, failure: &Failure) {
        let (
            &Failure {
                cause, phase, recurs, ..
            },
            known_bug,
        ) = (failure, &case.verdict.known_bug);
        let is_its =
            |own: &Group| (&*own.routine, own.cause, own.phase, &own.known_bug) == (routine, cause, phase, known_bug);
        let group = match self.groups.iter().rposition(is_its) {
            Some(known) => &mut self.groups[known],
            None => {
                let (count, first, recurrences, runners, shared) = Default::default();
                let (routine, known_bug) = (routine.into(), known_bug.clone());
                self.groups.push_mut(Group {
                    routine,
                    cause,
                    phase,
                    known_bug,
                    count,
                    first,
                    recurrences,
                    runners,
                    shared,
                })
            }
        };
        group.count += 1;
        group.shared.add(case.fields.as_deref());
        group.runners.extend(case.runner.clone());
        group
            .recurrences
            .extend(recurs.filter(|recurs| !group.recurrences.contains(recurs)));
        if group.count <= KEPT {
            group.first.push(case.clone());
        }
    }

    /// How many of its routine's cases that ran are in `group`, as `44 of 242`.
    pub fn share_of(&self, group: &Group) -> String {
        format!(
            "{} of {}",
            group.count,
            self.routines.get(&group.routine).map_or(0, |totals| totals.cases)
        )
    }

    /// What the cases of `group` share, and the passes of its routine do not.
    pub fn contrast_of(&self, group: &Group) -> Option<String> {
        group.shared.against(self.sampled_passes.get(&group.routine)?)
    }

    /// Those two, and where the failures ran, in one line.
    pub fn extent_of(&self, group: &Group) -> String {
        let runners = Some(listed(&group.runners)).filter(|runners| !runners.is_empty());
        let known_bug = group.known_bug.as_ref().map(|name| format!("the known bug {name}"));
        let parts = [
            self.contrast_of(group),
            known_bug,
            runners.map(|runners| format!("on {runners}")),
        ];
        parts
            .into_iter()
            .flatten()
            .fold(format!("{} that ran", self.share_of(group)), |line, part| {
                line + "; " + &part
            })
    }

    /// Each routine that has passes, none of which compared a value, and how many.
    pub fn routines_without_values(&self) -> impl Iterator<Item = (&str, usize)> {
        let unchecked = self
            .routines
            .iter()
            .filter(|(_, totals)| totals.passes > 0 && totals.passes_with_values == 0);
        unchecked.map(|(routine, totals)| (routine.as_str(), totals.passes))
    }

    /// The slowest first.
    pub fn by_time(&self) -> Vec<(&str, RoutineTotals)> {
        let mut rows: Vec<_> = self
            .routines
            .iter()
            .map(|(name, totals)| (name.as_str(), *totals))
            .collect();
        rows.sort_by_key(|(_, totals)| std::cmp::Reverse(totals.micros.total()));
        rows
    }

    /// The run's outcome in a few words. Those of a green run are safe to print.
    pub fn verdict(&self) -> String {
        self.verdict_with(&format!("(exit {})", self.summary.exit as u8))
    }

    pub fn verdict_with(&self, status: &str) -> String {
        let (run, summary) = (&self.run, &self.summary);
        let words = match summary.exit {
            Exit::Passed if run.has_nothing_to_rerun => "nothing to rerun",
            Exit::Passed if run.selected == 0 && !run.is_open_ended => "this shard has none of the selected cases",
            Exit::Passed => "passed",
            Exit::Failed if summary.failed == summary.flaky => "the library crashed outside any case",
            Exit::Failed => "FAILED",
            Exit::Usage if self.faults.iter().any(|fault| fault.kind == FaultKind::Output) => {
                "a report could not be written"
            }
            Exit::Usage => "an input file is at fault",
            Exit::Machine => "this machine is unusable",
            Exit::Incomplete if run.total == 0 && !run.given_matrices.is_empty() => {
                "nothing was checked: no selected case takes a matrix"
            }
            Exit::Incomplete if run.total == 0 && run.selected == 0 && !run.is_open_ended => {
                "nothing was checked: no case matches the selection"
            }
            Exit::Incomplete if summary.passed + summary.not_run == 0 && summary.skipped >= run.selected => {
                "nothing was checked: every selected case was skipped"
            }
            Exit::Incomplete if summary.not_run == 0 && !self.by_matrix.values().all(MatrixTable::has_verdict) => {
                "incomplete: every case on one of the matrices was skipped"
            }
            Exit::Incomplete => "incomplete: not every selected case has exactly one verdict",
        };
        let caveat = if run.is_on_host() {
            format!("; {NO_GPU}")
        } else {
            String::new()
        };
        format!("{words} {status}{caveat}")
    }
}

pub const NO_GPU: &str = "no GPU was tested: this is the built-in CPU library (--backend host)";
