//! What changed among the cases that passed both times: their errors and their speed.

use std::collections::BTreeMap;

use super::Row;
use super::pairs::{Brief, Pair, State};
use crate::report::counted;
use crate::report::event::routine_of;

/// An error has grown if it has doubled and is now a tenth of its bound, or if it has gained a quarter of its bound.
const NOTABLE_RATIO: f32 = 0.1;
const NOTABLE_GAIN: f32 = 0.25;
/// Two runs differ by this much although the calls within each agree.
const NOISE_BETWEEN_RUNS: f32 = 0.1;
/// How many spreads a time must move.
const SPREADS: f32 = 3.0;

fn by_routine(cases: &[Pair], is_wanted: impl Fn(&Pair) -> bool) -> BTreeMap<&str, Vec<&Pair>> {
    let mut routines = BTreeMap::<_, Vec<_>>::new();
    let passes = cases
        .iter()
        .filter(|pair| pair.old.state == State::Passed && pair.new.state == State::Passed);
    passes
        .filter(|pair| is_wanted(pair))
        .for_each(|pair| routines.entry(routine_of(&pair.name)).or_default().push(pair));
    routines
}

/// The rows with the highest rank first.
fn ranked(mut rows: Vec<(f32, Row)>) -> Vec<Row> {
    rows.sort_by(|a, b| b.0.total_cmp(&a.0));
    rows.into_iter().map(|(_, row)| row).collect()
}

pub fn grown_errors(cases: &[Pair]) -> Vec<Row> {
    let has_grown = |Pair { old, new, .. }: &Pair| {
        let (old, new) = (old.error_ratio, new.error_ratio);
        new >= NOTABLE_RATIO && new >= 2.0 * old || new - old >= NOTABLE_GAIN
    };
    let row = |(routine, grown): (&str, Vec<&Pair>)| {
        let worst = grown
            .iter()
            .max_by(|a, b| a.new.error_ratio.total_cmp(&b.new.error_ratio))?;
        let (old, new) = (worst.old.error_ratio, worst.new.error_ratio);
        let what = format!("{routine}: at worst from {old:.3} of the bound to {new:.3}");
        Some((
            new,
            Row {
                cases: grown.len(),
                what,
                example: worst.name.to_string(),
                rerun: None,
            },
        ))
    };
    ranked(by_routine(cases, has_grown).into_iter().filter_map(row).collect())
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    Slower,
    Faster,
}

pub fn is_timed(pair: &Pair) -> bool {
    pair.old.seconds > 0.0 && pair.new.seconds > 0.0
}

/// As a share of the time.
fn noise(Pair { old, new, .. }: &Pair) -> f32 {
    let share = |brief: &Brief| brief.spread / brief.seconds;
    NOISE_BETWEEN_RUNS + SPREADS * (share(old) + share(new))
}

/// A routine is named if most of its cases moved beyond their noise, or far more of them moved this way than the other.
pub fn changed_speeds(cases: &[Pair], pace: Pace) -> Vec<Row> {
    let slowdown = |pair: &Pair| pair.new.seconds / pair.old.seconds;
    let factor = |pair: &Pair| {
        if pace == Pace::Slower {
            slowdown(pair)
        } else {
            1.0 / slowdown(pair)
        }
    };
    let row = |(routine, timed): (&str, Vec<&Pair>)| {
        let mut moved = Vec::from_iter(timed.iter().filter(|pair| factor(pair) > 1.0 + noise(pair)));
        let opposite = timed
            .iter()
            .filter(|pair| 1.0 / factor(pair) > 1.0 + noise(pair))
            .count();
        // A sign test: chance alone would leave the two counts within about the root of their sum.
        let is_lopsided = moved.len() as f32 - opposite as f32 > 3.0 * ((moved.len() + opposite) as f32).sqrt();
        if !is_lopsided && 2 * moved.len() <= timed.len() {
            return None;
        }
        moved.sort_by(|a, b| factor(a).total_cmp(&factor(b)));
        let (median, word) = (
            moved[moved.len() / 2],
            if pace == Pace::Slower { "slow" } else { "fast" },
        );
        let (of, noise) = (counted(timed.len(), "timed case"), 100.0 * noise(median));
        let what = format!(
            "{routine}: {:.2} times as {word}, with noise of {noise:.0}%, among {of}",
            factor(median)
        );
        Some((
            factor(median),
            Row {
                cases: moved.len(),
                what,
                example: median.name.to_string(),
                rerun: None,
            },
        ))
    };
    ranked(by_routine(cases, is_timed).into_iter().filter_map(row).collect())
}
