//! Runs the examples of known bugs. Only its example can say whether the loaded library has a bug.

use std::time::Duration;

use super::Options;
use super::job::Job;
use super::trials::Trials;
use crate::cases::plan::{Plan, Selection};
use crate::harness::{Instructions, Risk};
use crate::report::event::CaseId;
use crate::suite::SuiteError;
use crate::suite::field::Field;
use crate::suite::filter::Filter;
use crate::suite::source::Input;
use crate::verdict::judge::BugStatus;
use crate::verdict::rules::KnownBug;
use crate::verdict::rules::examples::suite_text;
use crate::verdict::{Outcome, Tolerance, Verdict};

/// A short `--timeout` is meant for the run's own cases.
const MIN_TIMEOUT: Duration = Duration::from_secs(120);

/// The examples of some bugs, as cases.
pub struct Examples {
    pub plan: Plan,
    bugs: Vec<&'static KnownBug>,
}

/// Returns the category of the examples of the bug at `place`. It tells whose a case is, and keeps two bugs with one
/// example from being merged. A category does not change a case's data.
fn category(place: usize) -> String {
    format!("example_{place}")
}

impl Examples {
    pub fn of(bugs: Vec<&'static KnownBug>) -> Result<Self, SuiteError> {
        let suite = |(place, bug): (usize, &&KnownBug)| Input::Text {
            name: bug.examples[0].file.clone(),
            text: suite_text(bug.family, &bug.examples, &category(place)),
        };
        let inputs = bugs.iter().enumerate().map(suite).collect();
        let selection = Selection {
            inputs,
            include_directories: Vec::new(),
            filter: Filter::new("*", None),
            library: None,
        };
        Ok(Self {
            plan: Plan::build(&selection)?,
            bugs,
        })
    }

    /// Returns the places in the plan of one bug's examples.
    pub fn cases_of(&self, bug: &KnownBug) -> Vec<usize> {
        let own = self.bugs.iter().position(|other| other.id == bug.id).map(category);
        let is_own = |&index: &usize| Some(self.plan.case(index).record.text(Field::Category)) == own.as_deref();
        (0..self.plan.len()).filter(is_own).collect()
    }

    /// Prepares to run the examples on a device. No worker starts until the first is run.
    pub fn runner(&self, options: &Options, device: usize) -> ExampleRunner<'_> {
        // An example is the same case in every run, whatever that run asks of its own cases.
        let mut options = options.clone();
        options.timeout = options.timeout.max(MIN_TIMEOUT);
        options.settings.seed = 0;
        options.settings.tolerance = Tolerance::Derived;
        options.settings.given_matrices.clear();
        options.settings.bench = false;
        options.settings.trace = false;
        ExampleRunner {
            examples: self,
            trials: Trials::new(&self.plan, &options, device),
        }
    }
}

/// Runs examples in a worker of their own, which has run none of the cases that they vouch for.
pub struct ExampleRunner<'a> {
    examples: &'a Examples,
    trials: Trials<'a>,
}

impl ExampleRunner<'_> {
    /// Runs a bug's examples until one shows it. It is fixed only if they all pass.
    pub fn status(&mut self, bug: &KnownBug, risk: &Risk) -> BugStatus {
        let mut status = None;
        for index in self.examples.cases_of(bug) {
            let verdict = match self.examples.plan.case(index).never_runs_as_example() {
                Some(reason) => Some(Outcome::Skipped { reason }.into()),
                None => {
                    let instructions = Instructions {
                        risk: risk.clone(),
                        ..Instructions::default()
                    };
                    self.trials.verdict(vec![Job::new(CaseId::first(index), instructions)])
                }
            };
            match status_by(verdict, bug) {
                BugStatus::Present => return BugStatus::Present,
                own if matches!(status, None | Some(BugStatus::Fixed)) => status = Some(own),
                _ => {}
            }
        }
        status.unwrap_or_else(|| BugStatus::NotRun("its example makes no case".into()))
    }
}

fn status_by(verdict: Option<Verdict>, bug: &KnownBug) -> BugStatus {
    let Some(verdict) = verdict else {
        return BugStatus::NotRun("no worker gave it a verdict".into());
    };
    let has_shown = verdict.findings.iter().any(|finding| finding.known_bug == bug.id);
    match verdict.outcome {
        Outcome::Passed => BugStatus::Fixed,
        Outcome::Failed(_) if has_shown => BugStatus::Present,
        Outcome::Failed(failure) => BugStatus::Changed(failure.message.lines().next().unwrap_or_default().into()),
        Outcome::Skipped { .. } if verdict.excuse.is_some() => {
            BugStatus::NotRun("it may take the device down, so it runs only with --known-bugs run".into())
        }
        Outcome::Skipped { reason } | Outcome::NotRun { reason } => BugStatus::NotRun(reason),
    }
}
