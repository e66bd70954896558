//! Compares what goes wrong in a case with the symptoms of the known bugs that it may meet.
//!
//! A fault that matches a symptom is recorded here as a finding, and the case goes on to its other checks. A fault that
//! matches none ends the case as usual. So a case has only findings if its known bugs explain everything that it
//! showed.
//! `comparison::wrong_values` does the same for the elements of an output.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::settings::Risk;
use crate::data::options::PointerMode;
use crate::data::sparse::{Sparse, Summary};
use crate::device::buffers::StrayWrite;
use crate::verdict::expectations::Expectations;
use crate::verdict::judge::BugEvidence;
use crate::verdict::rules::{Case, Facts, Holds, KnownBug, Symptom, Usage, WrongStatus};
use crate::verdict::{CallPosition, Failure, Finding, Leak, WrongContents};

/// The known bugs of one attempt at a case. Its sessions may share this between threads.
pub(super) struct BugMatcher<'a> {
    expectations: &'a Expectations,
    case: Case<'a>,
    /// The bugs that the case's parameters do not rule out. Nearly all cases have none.
    candidates: Vec<&'static KnownBug>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    matrix: Option<Arc<Summary>>,
    evidence: BugEvidence,
}

impl<'a> BugMatcher<'a> {
    pub fn new(expectations: &'a Expectations, case: Case<'a>) -> Self {
        Self {
            expectations,
            case,
            candidates: expectations.bugs_of(&case).collect(),
            state: Mutex::default(),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns whether any known bug may apply to the case.
    pub fn has_candidates(&self) -> bool {
        !self.candidates.is_empty()
    }

    /// Returns whether a symptom has to know what an output held before the call.
    pub fn needs_old_contents(&self) -> bool {
        let needs_them = |symptom: &Symptom| {
            matches!(
                symptom,
                Symptom::Values {
                    holds: Holds::Contents(WrongContents::OldContents),
                    ..
                }
            )
        };
        self.candidates.iter().flat_map(|bug| &bug.symptoms).any(needs_them)
    }

    /// Records the case's sparse matrix, on which some bugs depend.
    pub fn set_matrix(&self, matrix: &Sparse) {
        if self.has_candidates() {
            self.state().matrix = Some(Arc::new(matrix.summary()));
        }
    }

    /// Calls `visit` with the facts of the case, and the bugs whose conditions they meet.
    pub fn with_bugs<R>(&self, visit: impl FnOnce(Facts, &[&'static KnownBug]) -> R) -> R {
        let matrix = self.state().matrix.clone();
        let facts = Facts {
            matrix: matrix.as_deref(),
            ..self.expectations.facts(&self.case)
        };
        let bugs: Vec<_> = self
            .candidates
            .iter()
            .copied()
            .filter(|bug| bug.scope.when.holds(&facts))
            .collect();
        visit(facts, &bugs)
    }

    /// Returns the first bug that applies to the case and has a symptom that `matches`.
    pub fn find(&self, matches: impl Fn(&Symptom, Facts) -> bool) -> Option<&'static KnownBug> {
        if !self.has_candidates() {
            return None;
        }
        self.with_bugs(|facts, bugs| {
            bugs.iter()
                .copied()
                .find(|bug| bug.symptoms.iter().any(|symptom| matches(symptom, facts)))
        })
    }

    /// Returns the bug that explains a call's status. `is_seen` says whether the call gave a bug's status.
    pub fn bug_for_status(
        &self,
        usage: &Usage,
        symbol: &str,
        is_seen: impl Fn(WrongStatus) -> bool,
    ) -> Option<&'static KnownBug> {
        self.find(|symptom, facts| {
            let Symptom::Status { calls, statuses, when } = symptom else {
                return false;
            };
            statuses.iter().copied().any(&is_seen)
                && calls.matches(&usage.call.function().names_in_rules(symbol))
                && when.holds(&Facts {
                    call: Some(usage),
                    ..facts
                })
        })
    }

    /// Returns the bug for which a call must not be made, because it may take the device down. If `risk` allows that
    /// bug, the call is made, and a later fault is attributed to it.
    pub fn bug_to_withhold(&self, usage: &Usage, symbol: &str, risk: &Risk) -> Option<&'static KnownBug> {
        let bug = self.find(|symptom, facts| {
            let Symptom::DeviceFault { calls, when, .. } = symptom else {
                return false;
            };
            calls.matches(&usage.call.function().names_in_rules(symbol))
                && when.holds(&Facts {
                    call: Some(usage),
                    ..facts
                })
        })?;
        if !risk.allows(bug) {
            return Some(bug);
        }
        self.state().evidence.risked = Some(bug);
        None
    }

    /// Records a stray write if a bug explains it, and returns whether one does.
    pub fn explain_stray_write(&self, write: &StrayWrite, mode: PointerMode, message: &str) -> bool {
        let bug = self.find(|symptom, _| {
            let Symptom::StrayWrite { buffers, sides } = symptom else {
                return false;
            };
            sides.contains(&write.side) && buffers.iter().any(|buffer| buffer.matches(&write.buffer))
        });
        let Some(bug) = bug else { return false };
        let symptom = format!(
            "a stray write to `{}` ({}) in {mode} pointer mode",
            write.buffer, write.side
        );
        let finding = Finding {
            details: message.into(),
            ..Finding::new(&bug.id, symptom)
        };
        self.record(finding, mode, || Failure::of_stray_write(write.clone(), message));
        true
    }

    /// Records `failure`, of results that differ between repeats, if a bug explains it. Otherwise returns it.
    pub fn explain_different_bits(&self, mode: PointerMode, failure: Box<Failure>) -> Result<(), Box<Failure>> {
        let Some(bug) = self.find(|symptom, _| matches!(symptom, Symptom::NotRepeatable)) else {
            return Err(failure);
        };
        self.record(Finding::new(&bug.id, failure.message.clone()), mode, || failure);
        Ok(())
    }

    /// Records `failure`, which reports `leak`, if bugs explain the loss in each memory. Otherwise returns it.
    pub fn explain_leak(&self, leak: Leak, mode: PointerMode, failure: Box<Failure>) -> Result<(), Box<Failure>> {
        let mut findings = Vec::new();
        for (memory, bytes) in leak.losses() {
            let Some(bug) = self.find(|symptom, _| {
                matches!(symptom, Symptom::Leak { memories, max_bytes } if memories.contains(&memory) && bytes <= *max_bytes)
            }) else {
                return Err(failure);
            };
            findings.push(Finding {
                details: failure.message.clone(),
                ..Finding::new(&bug.id, format!("the calls leak {memory} memory"))
            });
        }
        for finding in findings {
            self.record(finding, mode, || failure.clone());
        }
        Ok(())
    }

    /// Records a wrong status that `bug` explains. `failure` describes it.
    pub fn record_status(&self, bug: &KnownBug, mode: PointerMode, failure: Box<Failure>) {
        self.record(Finding::new(&bug.id, failure.message.clone()), mode, || failure);
    }

    /// Records a fault that a bug explains. `failure` describes it, in case the bug turns out to excuse nothing.
    pub fn record(&self, finding: Finding, mode: PointerMode, failure: impl FnOnce() -> Box<Failure>) {
        let evidence = &mut self.state().evidence;
        if evidence.first_failure.is_none() {
            let mut failure = failure();
            failure.call_position = Some(CallPosition { mode, number: 0 });
            evidence.first_failure = Some(failure);
        }
        evidence.add(finding);
    }

    /// Returns whether a known bug has explained anything so far.
    pub fn has_findings(&self) -> bool {
        self.has_candidates() && !self.state().evidence.findings.is_empty()
    }

    /// Returns what the judge needs to know about the case's known bugs.
    pub fn take_evidence(&self) -> BugEvidence {
        if !self.has_candidates() {
            return BugEvidence::default();
        }
        let applicable = self.with_bugs(|_, bugs| bugs.to_vec());
        BugEvidence {
            applicable,
            ..std::mem::take(&mut self.state().evidence)
        }
    }
}
