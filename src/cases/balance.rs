//! Cuts shards of equal recorded time, for `--balance`.
//!
//! The cut depends only on names and integers, so every machine computes the same one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::shard::Shard;

/// The time that a case is assumed to take beyond its recorded time, so that skipped cases are spread out too.
const OVERHEAD_MICROS: u64 = 20;

/// The recorded time of each case in microseconds, by the hash of its name.
#[derive(Default)]
pub struct RecordedTimes(FxHashMap<u64, u64>);

/// One shard's part of a selection.
pub struct Share {
    /// The positions of the shard's cases in the selection, in ascending order.
    pub positions: Vec<u32>,
    /// The number of cases in the whole selection that have no recorded time.
    pub untimed: usize,
}

impl RecordedTimes {
    /// Records a time for a case. Of several, the longest counts.
    pub fn record(&mut self, name: &str, micros: u64) {
        let cost = self.0.entry(xxh3_64(name.as_bytes())).or_default();
        *cost = micros.max(*cost);
    }

    /// Returns the part of the cases called `names` that belongs to `shard`.
    ///
    /// The cases are taken longest first, and each goes to the shard with the smallest load so far. A case without a
    /// recorded time counts as an average one.
    pub fn share(&self, names: impl Iterator<Item = String>, shard: Shard) -> Share {
        let known: Vec<Option<u64>> = names
            .map(|name| self.0.get(&xxh3_64(name.as_bytes())).copied())
            .collect();
        let timed = known.iter().flatten().count();
        let total: u128 = known.iter().flatten().map(|&cost| u128::from(cost)).sum();
        let average = (total / timed.max(1) as u128) as u64;
        let mut order: Vec<(Reverse<u64>, u32)> = known
            .iter()
            .map(|cost| Reverse(cost.unwrap_or(average)))
            .zip(0..)
            .collect();
        order.sort_unstable();

        let mut loads: BinaryHeap<Reverse<(u128, usize)>> = (0..shard.total.min(order.len()))
            .map(|index| Reverse((0, index)))
            .collect();
        let mut positions = Vec::new();
        for (Reverse(cost), position) in order {
            if let Some(mut lightest) = loads.peek_mut() {
                let Reverse((load, index)) = &mut *lightest;
                *load += u128::from(cost) + u128::from(OVERHEAD_MICROS);
                if *index == shard.index {
                    positions.push(position);
                }
            }
        }
        positions.sort_unstable();
        Share {
            positions,
            untimed: known.len() - timed,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_long_case_gets_a_shard_to_itself() {
        let mut costs = RecordedTimes::default();
        for (name, micros) in [("a", 100), ("b", 900), ("c", 200), ("d", 300)] {
            costs.record(name, micros);
        }
        let share = |index| {
            let names = ["a", "b", "c", "d"].into_iter().map(String::from);
            costs.share(names, Shard { index, total: 2 }).positions
        };
        assert_eq!([share(0), share(1)], [vec![1], vec![0, 2, 3]]);
    }
}
