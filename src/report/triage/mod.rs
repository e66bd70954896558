//! `triage`: reads the journals of many runs, and says what each fault follows.
//!
//! A fault is a routine and a cause, since it often strikes another case of its routine in each run.

mod builds;
mod diagnosis;
mod text;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use builds::Builds;
use diagnosis::{Follows, Observation, diagnose, each_build_has_one_verdict};
use rustc_hash::FxHashMap;

use super::error::ReportError;
use super::event::{CaseEvent, Event, routine_of};
use super::journal::Reader;
use crate::verdict::{Cause, Outcome, Recurrence};

pub struct Finding {
    pub routine: String,
    pub cause: Cause,
    /// The cases that have shown it, each with the command that reruns it.
    pub cases: BTreeMap<String, String>,
    /// For each run and machine that tried any of those.
    history: Vec<Observation>,
    /// One case both failed and passed within a run.
    is_intermittent: bool,
    /// Over all runs and repeats of its cases.
    tries: Verdicts,
    follows: Follows,
}

#[derive(Clone, Copy, Default)]
pub struct Verdicts {
    pub passed: usize,
    pub failed: usize,
}

impl Verdicts {
    fn count(&mut self, failed: bool) {
        *if failed { &mut self.failed } else { &mut self.passed } += 1;
    }
}

pub struct Triage {
    pub machines: Vec<String>,
    pub builds: Vec<String>,
    pub runs: usize,
    pub findings: Vec<Finding>,
}

fn for_each_case(paths: &[PathBuf], mut visit: impl FnMut(usize, CaseEvent)) -> Result<(), ReportError> {
    for (run, path) in paths.iter().enumerate() {
        for event in Reader::open(path)? {
            if let Event::Case(case) = event? {
                visit(run, case);
            }
        }
    }
    Ok(())
}

/// With their cases, and nothing yet of their history.
fn faults_in(paths: &[PathBuf]) -> Result<Vec<Finding>, ReportError> {
    let mut findings = BTreeMap::new();
    for_each_case(paths, |_, case| {
        let Outcome::Failed(failure) = case.verdict.outcome else {
            return;
        };
        let (routine, cause) = (routine_of(&case.name).to_owned(), failure.cause);
        let finding = findings.entry((routine.clone(), cause)).or_insert_with(|| {
            let (cases, history, is_intermittent, tries) = Default::default();
            Finding {
                routine,
                cause,
                cases,
                history,
                is_intermittent,
                tries,
                follows: Follows::NotEnoughRuns,
            }
        });
        finding.is_intermittent |= failure.recurs == Some(Recurrence::Intermittent);
        finding.cases.entry(case.name).or_insert(failure.rerun);
    })?;
    Ok(findings.into_values().collect())
}

impl Triage {
    /// `order` is a file that lists the builds.
    pub fn read(paths: &[PathBuf], order: Option<&Path>) -> Result<Self, ReportError> {
        let runs = paths
            .iter()
            .map(|path| Ok(Reader::open(path)?.run))
            .collect::<Result<Vec<_>, ReportError>>()?;
        let (
            Builds {
                labels: builds,
                is_order_unknown,
            },
            mut findings,
        ) = (Builds::of(&runs, order)?, faults_in(paths)?);
        let mut suspects = FxHashMap::<String, Vec<usize>>::default();
        for (place, finding) in findings.iter().enumerate() {
            finding
                .cases
                .keys()
                .for_each(|name| suspects.entry(name.clone()).or_default().push(place));
        }
        // By the place of a finding, a run and a machine; then by the case's name.
        let (mut seen, mut machines) = (BTreeMap::<_, BTreeMap<String, Verdicts>>::new(), Vec::<String>::new());
        for_each_case(paths, |run, case| {
            for &place in suspects.get(&case.name).into_iter().flatten() {
                let failed = match &case.verdict.outcome {
                    Outcome::Passed => false,
                    Outcome::Failed(failure) if failure.cause == findings[place].cause => true,
                    // Another fault may have hidden this one.
                    Outcome::Failed(_) | Outcome::Skipped { .. } | Outcome::NotRun { .. } => continue,
                };
                let runner = case.runner.as_ref().unwrap_or(&runs[run].runner);
                let machine = machines.iter().position(|known| known == runner).unwrap_or_else(|| {
                    machines.push(runner.clone());
                    machines.len() - 1
                });
                seen.entry((place, run, machine))
                    .or_default()
                    .entry(case.name.clone())
                    .or_default()
                    .count(failed);
                findings[place].tries.count(failed);
            }
        })?;
        for ((place, run, machine), cases) in seen {
            let build = builds.iter().position(|build| *build == runs[run].build).unwrap_or(0);
            let failed = cases.values().any(|verdicts| verdicts.failed > 0);
            findings[place].history.push(Observation {
                build,
                machine,
                run,
                failed,
            });
            findings[place].is_intermittent |= cases
                .values()
                .any(|verdicts| verdicts.failed > 0 && verdicts.passed > 0);
        }
        findings
            .iter_mut()
            .for_each(|finding| finding.diagnose(is_order_unknown));
        Ok(Self {
            machines,
            builds,
            runs: runs.len(),
            findings,
        })
    }
}

impl Finding {
    fn diagnose(&mut self, is_order_unknown: bool) {
        self.history.sort();
        let may_follow_builds = is_order_unknown && each_build_has_one_verdict(&self.history);
        self.follows = match diagnose(&self.history) {
            Follows::Nothing | Follows::NotEnoughRuns if self.is_intermittent => Follows::Nothing,
            Follows::Nothing | Follows::Build { .. } if may_follow_builds && !self.is_one_span() => {
                Follows::UnknownOrder
            }
            follows => follows,
        };
    }

    fn last_bad_build(&self) -> Option<usize> {
        self.history.iter().rfind(|seen| seen.failed).map(|seen| seen.build)
    }

    /// Whether the runs that failed come last, with none between them that passed.
    fn is_one_span(&self) -> bool {
        self.history.is_sorted_by_key(|seen| seen.failed)
    }

    fn bad_machines(&self) -> BTreeSet<usize> {
        self.history
            .iter()
            .filter(|seen| seen.failed)
            .map(|seen| seen.machine)
            .collect()
    }

    /// The first build after the last bad one that was tried where the fault would show.
    fn mended_in(&self) -> Option<usize> {
        let (last_bad, bad_machines) = (self.last_bad_build()?, self.bad_machines());
        let would_show = |seen: &&Observation| match self.follows {
            Follows::Build { .. } => true,
            Follows::Both { .. } => bad_machines.contains(&seen.machine),
            Follows::Machine | Follows::Nothing | Follows::NotEnoughRuns | Follows::UnknownOrder => false,
        };
        self.history
            .iter()
            .filter(would_show)
            .map(|seen| seen.build)
            .find(|&build| build > last_bad)
    }

    /// The runs of each build and machine.
    pub fn cells(&self) -> BTreeMap<(usize, usize), Verdicts> {
        let mut cells = BTreeMap::<_, Verdicts>::new();
        self.history
            .iter()
            .for_each(|seen| cells.entry((seen.build, seen.machine)).or_default().count(seen.failed));
        cells
    }
}
