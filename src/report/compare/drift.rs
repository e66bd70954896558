//! Finds changes in accuracy and speed among the cases that passed in both runs.

use std::collections::BTreeMap;

use super::ChangeGroup;
use super::pairs::{Pair, State};
use crate::report::counted;
use crate::report::event::routine_of;

/// An error that has doubled counts as grown if it is now at least this share of its bound.
const MIN_DOUBLED_RATIO: f32 = 0.1;
/// Any error counts as grown if it has gained at least this share of its bound.
const MIN_RATIO_GAIN: f32 = 0.25;
/// The share by which the times of two runs differ even if the calls within each run agree.
const NOISE_BETWEEN_RUNS: f32 = 0.1;
/// The number of spreads by which a time must move, on top of that noise.
const MIN_SPREADS: f32 = 3.0;

/// The direction of a change in speed.
#[derive(Clone, Copy)]
pub enum Direction {
    Slower,
    Faster,
}

impl Direction {
    /// Returns how many times as slow, or as fast, a case has become.
    fn factor(self, pair: &Pair) -> f32 {
        let slowdown = pair.new.seconds / pair.old.seconds;
        match self {
            Self::Slower => slowdown,
            Self::Faster => 1.0 / slowdown,
        }
    }
}

/// Returns a group for each routine whose errors have grown, with the one nearest to its bound first.
pub fn grown_errors(cases: &[Pair]) -> Vec<ChangeGroup> {
    let mut groups = Vec::new();
    for (routine, grown) in passes_by_routine(cases, has_error_grown) {
        let Some(worst) = grown
            .iter()
            .max_by(|a, b| a.new.error_ratio.total_cmp(&b.new.error_ratio))
        else {
            continue;
        };
        let old = worst.old.error_ratio;
        let new = worst.new.error_ratio;
        let group = ChangeGroup {
            cases: grown.len(),
            description: format!("{routine}: at worst from {old:.3} of the bound to {new:.3}"),
            example: worst.name.to_string(),
            rerun: None,
        };
        groups.push((new, group));
    }
    highest_score_first(groups)
}

fn has_error_grown(pair: &Pair) -> bool {
    let old = pair.old.error_ratio;
    let new = pair.new.error_ratio;
    (new >= MIN_DOUBLED_RATIO && new >= 2.0 * old) || new - old >= MIN_RATIO_GAIN
}

/// Returns a group for each routine whose speed has moved in `direction`, with the largest change first.
///
/// A routine counts if most of its cases moved beyond their noise, or if far more moved this way than the other.
pub fn changed_speeds(cases: &[Pair], direction: Direction) -> Vec<ChangeGroup> {
    let factor = |pair: &Pair| direction.factor(pair);
    let mut groups = Vec::new();
    for (routine, timed) in passes_by_routine(cases, Pair::is_timed) {
        let mut moved: Vec<_> = timed.iter().filter(|pair| factor(pair) > 1.0 + noise(pair)).collect();
        let opposite = timed
            .iter()
            .filter(|pair| 1.0 / factor(pair) > 1.0 + noise(pair))
            .count();
        // This is a sign test: by chance alone, the two counts would differ by about the square root of their sum.
        let is_lopsided = moved.len() as f32 - opposite as f32 > 3.0 * ((moved.len() + opposite) as f32).sqrt();
        if !is_lopsided && 2 * moved.len() <= timed.len() {
            continue;
        }
        moved.sort_by(|a, b| factor(a).total_cmp(&factor(b)));
        let median = moved[moved.len() / 2];
        let adjective = match direction {
            Direction::Slower => "slow",
            Direction::Faster => "fast",
        };
        let description = format!(
            "{routine}: {:.2} times as {adjective}, with noise of {:.0}%, among {}",
            factor(median),
            100.0 * noise(median),
            counted(timed.len(), "timed case")
        );
        let group = ChangeGroup {
            cases: moved.len(),
            description,
            example: median.name.to_string(),
            rerun: None,
        };
        groups.push((factor(median), group));
    }
    highest_score_first(groups)
}

/// Returns the share of its time by which a case may differ between two runs by chance.
fn noise(pair: &Pair) -> f32 {
    let relative_spreads = pair.old.spread / pair.old.seconds + pair.new.spread / pair.new.seconds;
    NOISE_BETWEEN_RUNS + MIN_SPREADS * relative_spreads
}

/// Returns the wanted cases that passed in both runs, by routine.
fn passes_by_routine(cases: &[Pair], is_wanted: impl Fn(&Pair) -> bool) -> BTreeMap<&str, Vec<&Pair>> {
    let mut routines = BTreeMap::<_, Vec<_>>::new();
    for pair in cases {
        if pair.old.state == State::Passed && pair.new.state == State::Passed && is_wanted(pair) {
            routines.entry(routine_of(&pair.name)).or_default().push(pair);
        }
    }
    routines
}

fn highest_score_first(mut groups: Vec<(f32, ChangeGroup)>) -> Vec<ChangeGroup> {
    groups.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    groups.into_iter().map(|(_, group)| group).collect()
}
