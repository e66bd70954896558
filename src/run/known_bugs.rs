//! What a library's known bugs make of a case: before it runs, and after.

use crate::profile::{Case, KnownBug, Profile};
use crate::verdict::{Outcome, Verdict};

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Policy {
    /// Count them as skips, where the filter leaves known bugs out
    #[default]
    Skip,
    /// Treat their cases as ordinary ones, whatever the filter
    Run,
}

/// The verdict of a case that is not run, because its bug would take the device down.
pub fn withheld(profile: &Profile, case: &Case, policy: impl FnOnce() -> Policy) -> Option<Verdict> {
    let bug = profile.bugs_of(case).find(|bug| bug.symptom.endangers_device())?;
    let note = "not run, since this bug loses the device".into();
    (policy() == Policy::Skip).then(|| Verdict { known_bug: Some(bug.name.into()), note, ..skipped(bug).into() })
}

/// A failure with a bug's own symptom is named after it, and is a skip if `policy` says so. Any other stays a failure.
pub fn judged(profile: &Profile, case: &Case, policy: impl FnOnce() -> Policy, mut verdict: Verdict) -> Verdict {
    let matrix = verdict.matrix.take();
    let mut bugs = profile.bugs_of(case).filter(|bug| bug.fits(matrix.as_ref()));
    let bug = match &verdict.outcome {
        Outcome::Failed(failure) => bugs.find(|bug| bug.symptom.describes(failure)),
        Outcome::Passed => bugs.next(),
        Outcome::Skipped { .. } | Outcome::NotRun { .. } => None,
    };
    let Some(bug) = bug else { return verdict };
    verdict.known_bug = Some(bug.name.into());
    if verdict.outcome == Outcome::Passed {
        let separator = if verdict.note.is_empty() { "" } else { "; " };
        verdict.note += &format!("{separator}it passed in spite of the known bug {}", bug.name);
    } else if policy() == Policy::Skip {
        // What the library printed belongs to the failure, and would only be noise beside a skip.
        verdict = Verdict { outcome: skipped(bug), values: 0, error_ratio: 0.0, output: String::new(), ..verdict };
    }
    verdict
}

fn skipped(bug: &KnownBug) -> Outcome {
    Outcome::Skipped { reason: format!("known bug {}: {}", bug.name, bug.summary) }
}
