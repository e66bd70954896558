//! Decides the part of a verdict that depends on known bugs.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::skipped;
use crate::verdict::expectations::Expectations;
use crate::verdict::rules::{Case, Holds, KnownBug, Symptom};
use crate::verdict::{Cause, Excuse, Failure, Finding, Outcome, Phase, Verdict};

/// The value of `--known-bugs`, which says what becomes of a case that meets a known bug.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
pub enum KnownBugs {
    /// Count it as a skip, unless it is in the category known_bug
    Skip,
    /// Treat it as an ordinary case, even if it may take the device down
    #[default]
    Run,
}

/// The state of a known bug in the loaded library, as the bug's example shows it.
#[derive(Clone, Debug, PartialEq)]
pub enum BugStatus {
    Present,
    Fixed,
    /// The example fails, but not with the bug's symptoms. This holds the first line of that failure.
    Changed(String),
    /// The example could not be run, for this reason.
    NotRun(String),
}

/// The evidence about known bugs from one attempt at a case.
#[derive(Default)]
pub struct BugEvidence {
    /// The bugs whose conditions the case meets, whether or not they showed.
    pub applicable: Vec<&'static KnownBug>,
    /// The faults that matched a symptom.
    pub findings: Vec<Finding>,
    /// The first of those faults, as it is reported if it is not excused.
    pub first_failure: Option<Box<Failure>>,
    /// A bug that may take the device down, whose call was made all the same.
    pub risked: Option<&'static KnownBug>,
}

impl BugEvidence {
    /// Returns what can be said of a case whose worker has died in `call`, and so cannot tell what it saw.
    pub fn after_death(
        expectations: &Expectations,
        case: &Case,
        call: Option<&str>,
        is_risk_allowed: impl Fn(&KnownBug) -> bool,
    ) -> Self {
        let names_call = |symptom: &Symptom| match (symptom, call) {
            (Symptom::DeviceFault { calls, .. }, Some(call)) => calls.matches_symbol(call),
            _ => false,
        };
        Self {
            applicable: expectations
                .bugs_of(case)
                .filter(|bug| bug.scope.when.holds(&expectations.facts(case)))
                .collect(),
            risked: expectations
                .bugs_of(case)
                .find(|bug| is_risk_allowed(bug) && bug.symptoms.iter().any(names_call)),
            ..Self::default()
        }
    }

    /// Adds a finding. The matrices of a batch, and repeated calls, add up to one.
    pub fn add(&mut self, finding: Finding) {
        let is_same =
            |earlier: &&mut Finding| earlier.known_bug == finding.known_bug && earlier.symptom == finding.symptom;
        match self.findings.iter_mut().find(is_same) {
            Some(earlier) => earlier.elements += finding.elements,
            None => self.findings.push(finding),
        }
    }

    /// Completes a verdict that was reached without regard to known bugs.
    pub(super) fn apply_to(mut self, verdict: &mut Verdict, last_call: Option<&str>) {
        let name_call = |failure: &mut Failure| {
            if failure.phase == Phase::Library && failure.call.is_none() {
                failure.call = last_call.map(String::from);
            }
        };
        if let Outcome::Failed(failure) = &mut verdict.outcome {
            name_call(failure);
            let Some(finding) = self.explain_last(failure) else {
                let mut named = BTreeSet::new();
                for Finding { known_bug, symptom, .. } in
                    self.findings.iter().filter(|finding| named.insert(&finding.known_bug))
                {
                    failure.message += &format!("\nbeside this, the known bug {known_bug} showed: {symptom}");
                }
                return;
            };
            self.add(finding);
        } else if let Some(mut failure) = self.first_failure.take() {
            name_call(&mut failure);
            *verdict = Outcome::Failed(failure).into();
        }
        match &mut verdict.outcome {
            Outcome::Failed(failure) => {
                let has_shown = |bug: &&KnownBug| self.findings.iter().any(|finding| finding.known_bug == bug.id);
                let others = self
                    .applicable
                    .iter()
                    .copied()
                    .filter(|bug| self.risked.is_none_or(|risked| risked.id != bug.id));
                let shown: Vec<&KnownBug> = self.risked.into_iter().chain(others).filter(has_shown).collect();
                for bug in &shown {
                    failure.message += &format!("\nthis matches the known bug {}: {}", bug.id, bug.reason);
                }
                verdict.name_bugs(shown.iter().map(|bug| bug.id.clone()));
                verdict.findings = self.findings;
            }
            Outcome::Passed => verdict.name_bugs(self.applicable.iter().map(|bug| bug.id.clone())),
            Outcome::Skipped { .. } | Outcome::NotRun { .. } => {}
        }
    }

    /// Matches the failure that ended a case with the symptoms after which no case can go on.
    fn explain_last(&self, failure: &Failure) -> Option<Finding> {
        if failure.phase != Phase::Library {
            return None;
        }
        let call = failure.call.as_deref().unwrap_or_default();
        let first_line = failure.message.lines().next().unwrap_or_default();
        for bug in &self.applicable {
            for symptom in &bug.symptoms {
                match (symptom, failure.cause, &failure.signal) {
                    (Symptom::Crash { calls, signals }, Cause::Crash, Some(signal))
                        if calls.matches_symbol(call) && signals.iter().any(|pattern| pattern.matches(signal)) =>
                    {
                        return Some(Finding::new(&bug.id, format!("{call} died of {signal}")));
                    }
                    // A wrong count, or a property that a result lacks, is no element of any one output.
                    (
                        Symptom::Values {
                            outputs,
                            mode: None,
                            holds: Holds::Anything,
                            ..
                        },
                        Cause::Mismatch,
                        _,
                    ) if failure.mismatch.is_none() && outputs.iter().any(|output| output.text == "*") => {
                        let finding = Finding::new(&bug.id, "a result is wrong".into());
                        return Some(Finding {
                            details: first_line.into(),
                            is_unchecked: true,
                            ..finding
                        });
                    }
                    _ => {}
                }
            }
        }
        let is_overrun = matches!(
            failure.cause,
            Cause::Mismatch | Cause::NotRepeatable | Cause::Guard | Cause::DeviceLost | Cause::Crash
        );
        let bug = self.risked?;
        if bug.symptoms.iter().any(Symptom::is_endless_kernel) {
            return (failure.cause == Cause::Timeout).then(|| Finding::new(&bug.id, "a kernel did not end".into()));
        }
        if !is_overrun {
            return None;
        }
        let finding = Finding::new(&bug.id, "a kernel went outside its memory".into());
        Some(Finding {
            details: first_line.into(),
            is_unchecked: true,
            ..finding
        })
    }
}

fn set_aside(bug: &KnownBug, excuse: Excuse) -> Verdict {
    let verdict = skipped(format!("known bug {}: {}", bug.id, bug.reason));
    Verdict {
        known_bug: Some(bug.id.clone()),
        excuse: Some(excuse),
        ..verdict
    }
}

/// Returns the verdict of a case whose call was not made because `bug` may take the device down.
pub(super) fn withheld(bug: &KnownBug) -> Verdict {
    Verdict {
        note: "not run, since this bug may take the device down".into(),
        ..set_aside(bug, Excuse::NotRun)
    }
}

/// Returns the final verdict of a failure that known bugs explain. `bugs` has each of them, with its example's status.
pub fn excuse(mut verdict: Verdict, bugs: &[(&KnownBug, &BugStatus)]) -> Verdict {
    let Outcome::Failed(failure) = &mut verdict.outcome else {
        return verdict;
    };
    let mut is_disproved = false;
    for (bug, status) in bugs {
        let objection = match status {
            BugStatus::Fixed => "passes, so this build does not have that bug".into(),
            BugStatus::Changed(how) => format!("goes wrong in another way ({how})"),
            BugStatus::Present | BugStatus::NotRun(_) => continue,
        };
        failure.message += &format!("\nbut the example of {} {objection}", bug.id);
        is_disproved = true;
    }
    if is_disproved {
        verdict.name_bugs([]);
        return verdict;
    }
    for (bug, status) in bugs {
        if let BugStatus::NotRun(why) = status {
            let reason = format!(
                "it needs the example of the known bug {}, which did not run: {why}",
                bug.id
            );
            return Outcome::NotRun { reason }.into();
        }
    }
    let Some((first, _)) = bugs.first() else { return verdict };
    let is_unchecked = verdict.findings.iter().any(|finding| finding.is_unchecked);
    let Verdict { outcome, excuse, .. } = set_aside(
        first,
        if is_unchecked {
            Excuse::Unchecked
        } else {
            Excuse::Explained
        },
    );
    Verdict {
        outcome,
        excuse,
        error_ratio: 0.0,
        ..verdict
    }
}
