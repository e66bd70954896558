//! `--balance`: shards cut by recorded time. Only names and whole numbers enter, so every machine cuts alike.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::shard::Shard;

/// What a case costs beyond its own recorded time, so that skips are spread too.
const OVERHEAD_MICROS: u64 = 20;

/// Microseconds, by the hash of a case's name.
#[derive(Default)]
pub struct Costs(FxHashMap<u64, u64>);

/// One shard's part of a selection.
pub struct Share {
    /// Ascending.
    pub positions: Vec<u32>,
    /// How many cases of the whole selection had no recorded time.
    pub untimed: usize,
}

impl Costs {
    pub fn record(&mut self, name: &str, micros: u64) {
        let cost = self.0.entry(xxh3_64(name.as_bytes())).or_default();
        *cost = micros.max(*cost);
    }

    /// The longest case goes first, each to the shard with the least so far; a new case counts as an average one.
    pub fn share(&self, names: impl Iterator<Item = String>, shard: Shard) -> Share {
        let known: Vec<Option<u64>> = names
            .map(|name| self.0.get(&xxh3_64(name.as_bytes())).copied())
            .collect();
        let (sum, count) = known
            .iter()
            .flatten()
            .fold((0u128, 0), |(sum, count), &cost| (sum + u128::from(cost), count + 1));
        let average = (sum / count.max(1)) as u64;
        let mut order: Vec<(Reverse<u64>, u32)> = known
            .iter()
            .map(|cost| Reverse(cost.unwrap_or(average)))
            .zip(0..)
            .collect();
        order.sort_unstable();
        let mut loads: BinaryHeap<Reverse<(u128, usize)>> = (0..shard.total.min(order.len()))
            .map(|index| Reverse((0, index)))
            .collect();
        let is_ours = |&(Reverse(cost), _): &(Reverse<u64>, u32)| {
            loads.peek_mut().is_some_and(|mut least| {
                least.0.0 += u128::from(cost) + u128::from(OVERHEAD_MICROS);
                least.0.1 == shard.index
            })
        };
        let mut share: Vec<u32> = order
            .into_iter()
            .filter(is_ours)
            .map(|(_, position)| position)
            .collect();
        share.sort_unstable();
        Share {
            positions: share,
            untimed: known.len() - count as usize,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_long_case_gets_a_shard_to_itself() {
        let mut costs = Costs::default();
        [("a", 100), ("b", 900), ("c", 200), ("d", 300)]
            .into_iter()
            .for_each(|(name, micros)| costs.record(name, micros));
        let share = |index| {
            costs
                .share(
                    ["a", "b", "c", "d"].into_iter().map(String::from),
                    Shard { index, total: 2 },
                )
                .positions
        };
        assert_eq!([share(0), share(1)], [vec![1], vec![0, 2, 3]]);
    }
}
