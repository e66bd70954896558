//! Runs the examples of known bugs. Only its example can say whether the loaded library has a bug.

use std::time::Duration;

use super::job::Job;
use super::options::Options;
use super::trials::Trials;
use crate::cases::plan::{Plan, Selection};
use crate::harness::{Instructions, Risk};
use crate::report::event::CaseId;
use crate::suite::SuiteError;
use crate::suite::field::Field;
use crate::suite::source::Input;
use crate::verdict::judge::BugStatus;
use crate::verdict::rules::examples::suite_text;
use crate::verdict::rules::{KnownBug, Symptom};
use crate::verdict::{Outcome, Tolerance, Verdict};

/// The minimum time limit for an example. A short `--timeout` is meant for the run's own cases.
const MIN_TIMEOUT: Duration = Duration::from_secs(120);
/// The time for which the example of an endless kernel is left to run.
const ENDLESS_TIMEOUT: Duration = Duration::from_secs(15);

/// The examples of some bugs, as cases.
pub struct Examples {
    pub plan: Plan,
    bugs: Vec<&'static KnownBug>,
}

/// Returns the category for the examples of the bug at `index`.
///
/// It identifies a case's bug, and keeps two bugs with the same example from being merged. A category does not change a
/// case's data.
fn category(index: usize) -> String {
    format!("example_{index}")
}

impl Examples {
    /// Builds a plan from the examples of `bugs`.
    pub fn of(bugs: Vec<&'static KnownBug>) -> Result<Self, SuiteError> {
        let suite = |(index, bug): (usize, &&KnownBug)| Input::Text {
            name: bug.examples[0].file.clone(),
            text: suite_text(bug.family, &bug.examples, &category(index)),
        };
        let inputs = bugs.iter().enumerate().map(suite).collect();
        Ok(Self {
            plan: Plan::build(&Selection::all_of(inputs))?,
            bugs,
        })
    }

    /// Returns the indices in the plan of one bug's examples.
    pub fn cases_of(&self, bug: &KnownBug) -> Vec<usize> {
        let wanted = self.bugs.iter().position(|other| other.id == bug.id).map(category);
        let is_wanted = |&index: &usize| Some(self.plan.case(index).record.text(Field::Category)) == wanted.as_deref();
        (0..self.plan.len()).filter(is_wanted).collect()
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
        let trials = Trials::new(&self.plan, &options, device);
        options.timeout = ENDLESS_TIMEOUT;
        ExampleRunner {
            examples: self,
            trials,
            endless_trials: Trials::new(&self.plan, &options, device),
        }
    }
}

/// Runs examples in a worker of their own, so that no case of the run can affect them.
pub struct ExampleRunner<'a> {
    examples: &'a Examples,
    trials: Trials<'a>,
    /// The trials for examples that are expected to run out of time.
    endless_trials: Trials<'a>,
}

impl ExampleRunner<'_> {
    /// Runs a bug's examples until one shows it. The bug counts as fixed only if they all pass.
    pub fn status(&mut self, bug: &KnownBug, risk: &Risk) -> BugStatus {
        let is_endless = bug.symptoms.iter().any(Symptom::is_endless_kernel);
        let trials = if is_endless {
            &mut self.endless_trials
        } else {
            &mut self.trials
        };
        let mut status = None;
        for index in self.examples.cases_of(bug) {
            let verdict = match self.examples.plan.case(index).example_skip_reason() {
                Some(reason) => Some(Outcome::Skipped { reason }.into()),
                None => {
                    let instructions = Instructions {
                        risk: risk.clone(),
                        ..Instructions::default()
                    };
                    trials.verdict(vec![Job::new(CaseId::first(index), instructions)])
                }
            };
            let example_status = status_from(verdict, bug);
            if matches!(example_status, BugStatus::Present) {
                return example_status;
            }
            // The first example that does not pass decides.
            if matches!(status, None | Some(BugStatus::Fixed)) {
                status = Some(example_status);
            }
        }
        status.unwrap_or_else(|| BugStatus::NotRun("its example makes no case".into()))
    }
}

fn status_from(verdict: Option<Verdict>, bug: &KnownBug) -> BugStatus {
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
