//! Lists the passes and failures of journals and of console logs in one form.

use std::collections::BTreeMap;
use std::fmt;

use super::console_log::LoggedRun;
use super::inputs::Inputs;
use crate::os::quote;
use crate::report::error::ReportError;
use crate::report::event::Event;
use crate::report::journal::Reader;
use crate::suite::library::Library;
use crate::verdict::{Cause, Outcome, Recurrence};

/// The cause of a fault, or `None` if a console log names the failed cases and no more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct FaultCause(Option<Cause>);

impl fmt::Display for FaultCause {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            Some(cause) => cause.fmt(out),
            None => out.write_str("failure"),
        }
    }
}

/// A case that passed or failed in one run.
pub struct TriedCase {
    pub name: String,
    /// The machine, if it is not the one of the whole run.
    pub runner: Option<String>,
    pub failure: Option<Failure>,
}

/// The facts about a failure that a triage needs.
pub struct Failure {
    pub cause: FaultCause,
    pub is_intermittent: bool,
    pub rerun: String,
}

/// Calls `visit` with each verdict and the index of its run. The journals come first, and then the logged runs.
///
/// A log's passes are listed only for the cases that failed in some run.
pub fn for_each(inputs: &Inputs, mut visit: impl FnMut(usize, TriedCase)) -> Result<(), ReportError> {
    // Each case that ever failed has the logged runs in which it did.
    let mut failed = BTreeMap::<String, Vec<&LoggedRun>>::new();
    for (run, path) in inputs.journals.iter().enumerate() {
        for event in Reader::open(path)? {
            let Event::Case(case) = event? else { continue };
            let failure = match case.verdict.outcome {
                Outcome::Passed => None,
                Outcome::Failed(failure) => {
                    failed.entry(case.name.clone()).or_default();
                    Some(Failure {
                        cause: FaultCause(Some(failure.cause)),
                        is_intermittent: failure.recurs == Some(Recurrence::Intermittent),
                        rerun: failure.rerun,
                    })
                }
                Outcome::Skipped { .. } | Outcome::NotRun { .. } => continue,
            };
            let (name, runner) = (case.name, case.runner);
            visit(run, TriedCase { name, runner, failure });
        }
    }

    for (_, logged) in &inputs.logged {
        for name in logged.failures.keys() {
            failed.entry(name.clone()).or_default().push(logged);
        }
    }
    for (run, (_, logged)) in (inputs.journals.len()..).zip(&inputs.logged) {
        for (name, failed_runs) in &failed {
            let failure = logged.failures.get(name).map(|&cause| Failure {
                cause: FaultCause(cause),
                is_intermittent: false,
                rerun: rerun_command(name, logged),
            });
            let is_implied = || failed_runs.iter().any(|other| logged.implies_pass(name, other));
            if failure.is_some() || logged.shows_pass(name) || is_implied() {
                let (name, runner) = (name.clone(), None);
                visit(run, TriedCase { name, runner, failure });
            }
        }
    }
    Ok(())
}

/// Returns the command by which an old program, or this one under its name, runs a logged case.
fn rerun_command(name: &str, run: &LoggedRun) -> String {
    let is_blas = match &run.banner.libraries[..] {
        [only] => only.starts_with(&Library::Blas.to_string()),
        _ => Library::Blas.could_name(name),
    };
    let program = if is_blas { "rocblas-test" } else { "hipsparse-test" };
    let suite = run.banner.yaml.as_ref();
    let suite_flag = suite.map_or(String::new(), |suite| format!(" --yaml {}", quote(suite)));
    format!("{program}{suite_flag} --gtest_filter={}", quote(name))
}
