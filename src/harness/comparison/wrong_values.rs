//! Decides which of an output's wrong elements are explained by a known bug.
//!
//! Each wrong element must match a symptom by itself: it lies where the symptom's `elements` says, and holds what the
//! symptom's `holds` says. One element that matches no symptom fails the case.

use std::cell::LazyCell;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::data::scalar::Value;
use crate::harness::bug_matcher::BugMatcher;
use crate::harness::output::{OutputDetails, Part};
use crate::reference::compare::{Expected, Residual, error_ratio};
use crate::reference::deviation::Deviations;
use crate::verdict::rules::{Condition, Element, Facts, Holds, KnownBug, Symptom};
use crate::verdict::{Finding, WrongContents};

/// An output that has failed its comparison.
pub(super) struct WrongOutput<'a> {
    pub part: Part<'a>,
    pub got: &'a [Value],
    /// The number of rows that `got` has.
    pub rows: usize,
    pub details: OutputDetails<'a>,
}

/// The result of matching an output with the symptoms.
#[derive(Default)]
pub(super) struct Explanation {
    pub findings: Vec<Finding>,
    /// The indices of the wrong elements that no symptom describes, in order.
    pub unexplained: Vec<usize>,
}

impl Explanation {
    /// Returns whether known bugs explain every wrong element.
    pub fn is_complete(&self) -> bool {
        self.unexplained.is_empty() && !self.findings.is_empty()
    }
}

/// A test of whether the element at an index holds what a symptom describes.
type ElementTest<'a> = Box<dyn Fn(usize) -> bool + 'a>;

impl WrongOutput<'_> {
    /// Explains an output that is compared by its values. `wrong` holds the indices of the elements that failed.
    pub fn explain_values(&self, bugs: &BugMatcher, expected: &Expected, wrong: Vec<usize>) -> Explanation {
        self.explain(bugs, wrong, &|holds| match holds {
            Holds::Variant(deviations) => {
                let deviations = Deviations(deviations);
                let offered = self.details.variants.and_then(|variants| variants(deviations));
                let variant = offered.or_else(|| deviations.generic_variant(expected, self.got))?;
                // An element that only `--tolerance upstream` rejects is near the variant too, but shows no bug.
                Some(Box::new(move |index| {
                    self.is_within(self.got, &variant, index) && !self.is_within(self.got, expected, index)
                }))
            }
            _ => self.contents_test(holds),
        })
    }

    /// Explains an output that is judged by its residual: either each equation that fails holds in a variant, or each
    /// element that differs from the solution holds what a symptom describes.
    pub fn explain_residual(&self, bugs: &BugMatcher, residual: &Residual) -> Explanation {
        let equations = 0..residual.rebuilt.len();
        let unsolved = equations.filter(|&index| !self.is_within(&residual.rebuilt, &residual.expected, index));
        let by_variant = self.explain(bugs, unsolved.collect(), &|holds| {
            let Holds::Variant(deviations) = holds else { return None };
            let variant = (self.details.residual_variants?)(Deviations(deviations))?;
            Some(Box::new(move |index| {
                self.is_within(&variant.rebuilt, &variant.expected, index)
            }))
        });
        if by_variant.is_complete() {
            return by_variant;
        }
        let solution = self.details.solution.map(|solution| solution());
        let is_wrong = |&index: &usize| {
            solution
                .as_ref()
                .is_none_or(|right| !self.is_within(self.got, right, index))
        };
        let wrong = (0..self.got.len()).filter(is_wrong).collect();
        let by_contents = self.explain(bugs, wrong, &|holds| self.contents_test(holds));
        if by_contents.is_complete() {
            by_contents
        } else {
            by_variant
        }
    }

    /// Returns what the elements at `wrong` all hold, if that has a name.
    pub fn common_contents(&self, wrong: &[usize]) -> Option<WrongContents> {
        let holds_everywhere = |contents: &WrongContents| {
            self.contents_test(&Holds::Contents(*contents))
                .is_some_and(|test| wrong.iter().copied().all(test))
        };
        [WrongContents::Nan, WrongContents::OldContents, WrongContents::Zero]
            .into_iter()
            .find(holds_everywhere)
    }

    fn is_within(&self, values: &[Value], expected: &Expected, index: usize) -> bool {
        let ty = self.part.output.array.ty;
        error_ratio(ty, values[index], expected.values.values[index], expected.bound(index)) <= 1.0
    }

    /// Returns the test for `holds`, or `None` if it needs more than the output's old and new contents.
    fn contents_test(&self, holds: &Holds) -> Option<ElementTest<'_>> {
        let got = self.got;
        Some(match holds {
            Holds::Anything => Box::new(|_| true),
            Holds::Contents(WrongContents::Nan) => Box::new(|index| got[index].is_nan()),
            Holds::Contents(WrongContents::Zero) => Box::new(|index| got[index].l1_norm() == 0.0),
            Holds::Contents(WrongContents::OldContents) => match self.details.before {
                Some(before) => {
                    let before = LazyCell::new(before);
                    Box::new(move |index| bits(got[index]) == bits(before.values[index]))
                }
                None if self.part.output.is_unchanged() => Box::new(|_| true),
                None => return None,
            },
            Holds::Variant(_) => return None,
        })
    }

    /// Explains as many of the `wrong` elements as the symptoms describe. Symptoms that accept anything are tried last.
    fn explain<'t>(
        &self,
        bugs: &BugMatcher,
        wrong: Vec<usize>,
        test_for: &dyn Fn(&Holds) -> Option<ElementTest<'t>>,
    ) -> Explanation {
        let mut explanation = Explanation {
            findings: Vec::new(),
            unexplained: wrong,
        };
        bugs.with_bugs(|facts, bugs| {
            let mut symptoms = self.symptoms_of(bugs);
            symptoms.sort_by_key(|(_, _, holds)| **holds == Holds::Anything);
            for (bug, elements, holds) in symptoms {
                let is_selected = |&index: &usize| {
                    elements.holds(&Facts {
                        element: Some(self.element(index)),
                        ..facts
                    })
                };
                if !explanation.unexplained.iter().any(is_selected) {
                    continue;
                }
                let Some(test) = test_for(holds) else { continue };
                let is_described = |index: &usize| is_selected(index) && test(*index);
                let (described, rest): (Vec<usize>, _) =
                    explanation.unexplained.iter().copied().partition(is_described);
                explanation.unexplained = rest;
                if !described.is_empty() {
                    explanation.findings.push(self.finding(bug, holds, &described));
                }
            }
        });
        explanation
    }

    /// Returns the symptoms of `bugs` that are about this output in its pointer mode.
    fn symptoms_of(&self, bugs: &[&'static KnownBug]) -> Vec<(&'static KnownBug, &'static Condition, &'static Holds)> {
        let mut found = Vec::new();
        for &bug in bugs {
            for symptom in &bug.symptoms {
                if let Symptom::Values { elements, holds, .. } = symptom
                    && symptom.is_about(self.part.output.name, self.part.output.mode)
                {
                    found.push((bug, elements, holds));
                }
            }
        }
        found
    }

    fn element(&self, index: usize) -> Element {
        let rows = self.rows.max(1);
        Element {
            row: index % rows,
            col: index / rows,
            batch_index: self.part.batch_index.unwrap_or(0),
        }
    }

    fn finding(&self, bug: &KnownBug, holds: &Holds, indices: &[usize]) -> Finding {
        let output = self.part.output;
        let symptom = holds.seen_in(output.name, output.mode);
        let mut finding = Finding {
            elements: indices.len() as u64,
            ..Finding::new(&bug.id, symptom)
        };
        if *holds == Holds::Anything {
            let hash = |hash, &index: &usize| xxh3_64_with_seed(bytemuck::bytes_of(&self.got[index]), hash);
            finding.details = format!("values with the hash {:016x}", indices.iter().fold(0, hash));
            finding.is_unchecked = true;
        }
        finding
    }
}

/// Returns the bits of `value`. Poison is a NaN with a payload, and only its bits tell it from a computed NaN.
fn bits(value: Value) -> [u64; 2] {
    [value.re, value.im].map(f64::to_bits)
}
