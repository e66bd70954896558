//! The comparator of every attempt that calls the library.

use super::mismatch::{Grade, GradedValues, describe, summarise};
use super::wrong_values::WrongOutput;
use super::{Accuracy, Against, Comparator, Comparison};
use crate::data::dense::Dense;
use crate::device::buffers::{BufferSide, StrayWrite};
use crate::harness::bug_matcher::BugMatcher;
use crate::harness::case_error::{CaseError, CaseResult};
use crate::harness::observer::Observer;
use crate::harness::output::Output;
use crate::reference::compare::{Expected, error_ratio};
use crate::reference::deviation::Deviation;
use crate::reference::range::{can_multiply, is_inconclusive};
use crate::reference::subnormal::Alternatives;
use crate::verdict::rules::{Holds, Symptom};
use crate::verdict::{CallPosition, Cause, Failure, Finding, Phase, Tolerance};

/// Holds outputs to the reference, and matches what is wrong with the case's known bugs.
pub struct ReferenceComparator<'a> {
    pub tolerance: Tolerance,
    pub bugs: &'a BugMatcher<'a>,
    pub observers: &'a [Box<dyn Observer + 'a>],
}

impl Comparator for ReferenceComparator<'_> {
    fn allows_shortcuts(&self) -> bool {
        true
    }

    fn choose(&self, alternatives: Alternatives, got: &Dense) -> Expected {
        alternatives.nearest_to(got)
    }

    fn compare(&self, comparison: &Comparison, accuracy: &mut Accuracy) -> CaseResult {
        if self.tolerance == Tolerance::Derived {
            let (values, expected) = comparison.bounded_values();
            let worst = expected.worst_ratio(comparison.part.output.array.ty, values);
            if worst <= 1.0 {
                accuracy.add(worst);
                return Ok(());
            }
        }
        self.compare_under_both_tolerances(comparison, accuracy)
    }

    fn reject(&self, error: CaseError) -> CaseResult {
        Err(error)
    }

    fn reject_written_gaps(&self, output: &Output, message: String) -> CaseResult {
        let write = StrayWrite {
            buffer: output.name.into(),
            side: BufferSide::Gaps,
        };
        if self.bugs.explain_stray_write(&write, output.mode, &message) {
            return Ok(());
        }
        let mut failure = Failure::of_stray_write(write, message);
        // This is found after every pointer mode has run, so the failure must say whose calls to show.
        failure.call_position = Some(CallPosition {
            mode: output.mode,
            number: 0,
        });
        Err(failure.into())
    }

    fn reject_deviation(&self, output: &Output, deviation: Deviation, message: String) -> CaseResult {
        let seen = Holds::Variant(vec![deviation]);
        let bug = self.bugs.find(|symptom, _| {
            matches!(symptom, Symptom::Values { holds, .. } if *holds == seen)
                && symptom.is_about(output.name, output.mode)
        });
        let failure = Failure::new(Cause::Mismatch, Phase::Library, message);
        let Some(bug) = bug else {
            return Err(failure.into());
        };
        let finding = Finding::new(&bug.id, seen.seen_in(output.name, output.mode));
        self.bugs.record(finding, output.mode, || failure);
        Ok(())
    }
}

impl ReferenceComparator<'_> {
    /// Grades each element by our bounds and by upstream's rule. One decides, and a failure reports the other too.
    fn compare_under_both_tolerances(&self, comparison: &Comparison, accuracy: &mut Accuracy) -> CaseResult {
        let ty = comparison.part.output.array.ty;
        let (values, expected) = comparison.bounded_values();
        let want = &expected.values;
        let derived = GradedValues {
            prefix: match comparison.against {
                Against::Values(_) => "",
                Against::Residual(_) => "the residual of ",
            },
            got: values,
            want,
            grade: &|index| {
                let bound = expected.bound(index);
                Grade {
                    ratio: error_ratio(ty, values[index], want.values[index], bound),
                    bound,
                }
            },
        };
        let reference = (comparison.direct_reference)();
        let upstream_rule = comparison.upstream.judge(ty, comparison.got, &reference);
        let upstream = GradedValues {
            prefix: "",
            got: comparison.got,
            want: &reference.values,
            grade: &|index| {
                let (ratio, bound) = upstream_rule(index);
                Grade { ratio, bound }
            },
        };
        let (in_force, other) = if self.tolerance == Tolerance::Derived {
            (&derived, &upstream)
        } else {
            (&upstream, &derived)
        };

        // A residual's bounds come from the library's own result, so only the reference can say that it does not fit.
        let is_all_out_of_range = match comparison.against {
            Against::Values(_) => false,
            Against::Residual(residual) => !residual.operands_fit || !can_multiply(&reference.values.values, ty),
        };
        let is_out_of_range = |index: usize| match comparison.against {
            Against::Values(_) => is_inconclusive(values[index], want.values[index], expected.bound(index)),
            Against::Residual(_) => is_all_out_of_range,
        };
        let in_range = GradedValues {
            grade: &|index| {
                if is_out_of_range(index) {
                    Grade::IGNORED
                } else {
                    (in_force.grade)(index)
                }
            },
            ..*in_force
        };

        let ratio = in_range.worst_ratio();
        accuracy.add(ratio);
        if ratio <= 1.0 {
            accuracy.is_out_of_range |= in_force.worst_ratio() > 1.0;
            return Ok(());
        }
        self.fail_unless_explained(comparison, &reference.values, &in_range, other)
    }

    /// Records the known bugs that explain wrong elements, and fails the case if any element is left unexplained.
    fn fail_unless_explained(
        &self,
        comparison: &Comparison,
        reference: &Dense,
        graded: &GradedValues,
        by_other_tolerance: &GradedValues,
    ) -> CaseResult {
        let Comparison { part, got, details, .. } = *comparison;
        let output = WrongOutput {
            part,
            got,
            rows: reference.rows,
            details,
        };
        let wrong: Vec<usize> = (0..got.len())
            .filter(|&index| (graded.grade)(index).is_wrong())
            .collect();
        let explanation = match comparison.against {
            Against::Values(expected) => output.explain_values(self.bugs, expected, wrong.clone()),
            Against::Residual(residual) => output.explain_residual(self.bugs, residual),
        };
        let is_explained = explanation.is_complete();
        // The report is about the elements that no known bug explains, if there are any.
        let reported = if is_explained || matches!(comparison.against, Against::Residual(_)) {
            &wrong
        } else {
            &explanation.unexplained
        };
        let failure = || {
            for observer in self.observers {
                observer.output_wrong(got, reference);
            }
            let only_reported = GradedValues {
                grade: &|index| match reported.binary_search(&index) {
                    Ok(_) => (graded.grade)(index),
                    Err(_) => Grade::IGNORED,
                },
                ..*graded
            };
            let other_passes = by_other_tolerance.worst_ratio() <= 1.0;
            let contents = output.common_contents(reported);
            let mismatch = describe(part, &only_reported, self.tolerance, other_passes, contents);
            let mut failure = Failure::new(Cause::Mismatch, Phase::Library, summarise(&mismatch));
            failure.mismatch = Some(mismatch);
            failure
        };
        for finding in explanation.findings {
            self.bugs.record(finding, part.output.mode, failure);
        }
        if is_explained { Ok(()) } else { Err(failure().into()) }
    }
}
