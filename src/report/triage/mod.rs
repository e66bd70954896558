//! `triage`: reads the journals of many runs, and says what each failure follows.

mod diagnosis;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::PathBuf;

use diagnosis::{Follows, Observation, diagnose};
use regex::Regex;

use super::counted;
use super::error::ReportError;
use super::event::{CaseEvent, Event, RunInfo, routine_of};
use super::journal::Reader;
use crate::verdict::{Cause, Outcome, Recurrence};

/// A case that failed at least once.
struct Suspect {
    cause: Cause,
    rerun: String,
    /// A run's own reruns saw it pass.
    is_intermittent: bool,
    history: BTreeSet<Observation>,
}

struct Finding {
    names: Vec<String>,
    follows: Follows,
    evidence: Suspect,
}

pub struct Triage {
    machines: Vec<String>,
    builds: Vec<String>,
    runs: usize,
    findings: Vec<Finding>,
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

/// Labels that differ only in their numbers are versions. Others, such as hashes, go by their first run.
fn builds_in_order(runs: &[RunInfo]) -> Vec<String> {
    let mut by_start: Vec<&RunInfo> =
        runs.iter().filter(|run| !run.build.is_empty() || run.backend.is_some()).collect();
    by_start.sort_by(|a, b| a.started.total_cmp(&b.started));
    let mut seen = BTreeSet::new();
    let mut builds: Vec<String> =
        by_start.iter().map(|run| run.build.clone()).filter(|build| seen.insert(build.clone())).collect();
    let number = Regex::new("[0-9]+").expect("the pattern is valid");
    if builds.windows(2).all(|pair| number.replace_all(&pair[0], "0") == number.replace_all(&pair[1], "0")) {
        builds.sort_by_cached_key(|build| {
            number.find_iter(build).map(|digits| digits.as_str().parse::<u128>().ok()).collect::<Vec<_>>()
        });
    }
    builds
}

impl Triage {
    pub fn read(paths: &[PathBuf]) -> Result<Self, ReportError> {
        let runs = paths.iter().map(|path| Ok(Reader::open(path)?.run)).collect::<Result<Vec<_>, ReportError>>()?;
        let (builds, mut machines, mut suspects) = (builds_in_order(&runs), Vec::<String>::new(), BTreeMap::new());
        for_each_case(paths, |_, case| {
            if let Outcome::Failed(failure) = case.verdict.outcome {
                let new = Suspect {
                    cause: failure.cause,
                    rerun: failure.rerun,
                    is_intermittent: false,
                    history: BTreeSet::new(),
                };
                suspects.entry(case.name).or_insert(new).is_intermittent |=
                    failure.recurs == Some(Recurrence::Intermittent);
            }
        })?;
        for_each_case(paths, |run, case| {
            let (Some(suspect), Outcome::Passed | Outcome::Failed(_)) =
                (suspects.get_mut(&case.name), &case.verdict.outcome)
            else {
                return;
            };
            let runner = case.runner.as_ref().unwrap_or(&runs[run].runner);
            let machine = machines.iter().position(|known| known == runner).unwrap_or_else(|| {
                machines.push(runner.clone());
                machines.len() - 1
            });
            let build = builds.iter().position(|build| *build == runs[run].build).unwrap_or(0);
            suspect.history.insert(Observation { build, machine, run, failed: case.verdict.failure().is_some() });
        })?;
        Ok(Self { machines, builds, runs: runs.len(), findings: findings(suspects) })
    }

    fn settling_rerun(&self, finding: &Finding) -> String {
        let history = &finding.evidence.history;
        let last = |failed| history.iter().rfind(|seen| seen.failed == failed);
        let on = |build: usize, machine: usize| format!("build {} on {}", self.builds[build], self.machines[machine]);
        match (finding.follows, last(true), last(false)) {
            (Follows::Build { first_bad } | Follows::Both { first_bad }, Some(bad), _)
                if let Some(good) = history.iter().rfind(|seen| seen.build < first_bad) =>
            {
                format!(
                    "run {} (it should pass), then {} (it should not)",
                    on(good.build, bad.machine),
                    on(first_bad, bad.machine)
                )
            }
            (Follows::Machine, Some(bad), Some(good)) => {
                format!(
                    "run {} (it should pass) and {} (it should not)",
                    on(bad.build, good.machine),
                    on(good.build, bad.machine)
                )
            }
            (Follows::Nothing, Some(bad), _) => format!("run {} with --gtest_repeat=100", on(bad.build, bad.machine)),
            (_, Some(bad), Some(good)) if bad.machine != good.machine && bad.build != good.build => {
                format!("run {} and {}", on(bad.build, good.machine), on(good.build, bad.machine))
            }
            (_, Some(bad), _) => format!(
                "run {} again, that build on another machine, and an older build on this one",
                on(bad.build, bad.machine)
            ),
            (_, None, _) => String::new(),
        }
    }

    fn write_finding(&self, out: &mut fmt::Formatter, finding: &Finding) -> fmt::Result {
        let Finding { names, follows, evidence: Suspect { cause, rerun, history, .. } } = finding;
        let bad: BTreeSet<&str> =
            history.iter().filter(|seen| seen.failed).map(|seen| self.machines[seen.machine].as_str()).collect();
        let bad = Vec::from_iter(bad).join(", ");
        writeln!(
            out,
            "\n{}: {cause} in {}; the first is {}",
            routine_of(&names[0]),
            counted(names.len(), "case"),
            names[0]
        )?;
        match *follows {
            Follows::Machine => writeln!(out, "  follows: machine ({bad})"),
            Follows::Build { first_bad } => {
                writeln!(out, "  follows: build (the first bad one is {})", self.builds[first_bad])
            }
            Follows::Both { first_bad } => writeln!(out, "  follows: both ({bad}, from {} on)", self.builds[first_bad]),
            Follows::Nothing => writeln!(out, "  follows: nothing (flaky)"),
            Follows::NotEnoughRuns => writeln!(out, "  follows: not enough runs to tell"),
        }?;
        let mut cells = BTreeMap::<(usize, usize), [usize; 2]>::new();
        history
            .iter()
            .for_each(|seen| cells.entry((seen.build, seen.machine)).or_default()[usize::from(seen.failed)] += 1);
        let [wide, wider] = [&self.builds, &self.machines]
            .map(|labels| labels.iter().map(|label| label.chars().count()).fold(7, usize::max));
        writeln!(out, "    {:wide$}  {:wider$}  passed  failed", "build", "runner")?;
        for ((build, machine), [passed, failed]) in cells {
            writeln!(
                out,
                "    {:wide$}  {:wider$}  {passed:6}  {failed:6}",
                self.builds[build], self.machines[machine]
            )?;
        }
        writeln!(out, "  to settle it: {}\n    {rerun}", self.settling_rerun(finding))
    }
}

fn finding(names: Vec<String>, evidence: Suspect) -> Finding {
    let follows = match diagnose(&Vec::from_iter(evidence.history.iter().copied())) {
        Follows::NotEnoughRuns if evidence.is_intermittent => Follows::Nothing,
        follows => follows,
    };
    Finding { names, follows, evidence }
}

/// Cases with one routine, cause and history are one finding. So are those that make no sense one by one:
/// a fault often strikes a different case of its routine in each run.
fn findings(suspects: BTreeMap<String, Suspect>) -> Vec<Finding> {
    let mut groups = BTreeMap::<_, Vec<Finding>>::new();
    for (name, suspect) in suspects {
        let own = finding(vec![name], suspect);
        let is_explained = !matches!(own.follows, Follows::Nothing | Follows::NotEnoughRuns);
        let key = (routine_of(&own.names[0]).to_owned(), own.evidence.cause as u8, is_explained.then_some(own.follows));
        let failing: BTreeSet<usize> =
            own.evidence.history.iter().filter(|seen| is_explained && seen.failed).map(|seen| seen.machine).collect();
        groups.entry((key, failing)).or_default().push(own);
    }
    let pool = |members: Vec<Finding>| {
        let is_flaky = members.iter().any(|member| member.follows == Follows::Nothing);
        let explained =
            Some(members[0].follows).filter(|follows| !matches!(follows, Follows::Nothing | Follows::NotEnoughRuns));
        let Finding { names, mut evidence, .. } = members.into_iter().reduce(|mut all, member| {
            all.names.extend(member.names);
            all.evidence.history.extend(member.evidence.history);
            all
        })?;
        if names.len() > 1 {
            let history = evidence.history.clone();
            evidence.history.retain(|seen| seen.failed || !history.contains(&Observation { failed: true, ..*seen }));
        }
        let pooled = finding(names, Suspect { is_intermittent: is_flaky, ..evidence });
        Some(Finding { follows: explained.unwrap_or(pooled.follows), ..pooled })
    };
    groups.into_values().filter_map(pool).collect()
}

impl fmt::Display for Triage {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{}, {}", counted(self.runs, "run"), counted(self.findings.len(), "finding"))?;
        self.findings.iter().try_for_each(|finding| self.write_finding(out, finding))
    }
}
