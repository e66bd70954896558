//! Judges the host's memory by the bytes that C's `malloc` has handed out.
//!
//! That count is this process's own, but a runtime's threads allocate and release in batches. So the repeats are grouped
//! in windows, and only the lowest count of each window is compared.

use super::{Growth, LEAK_BYTES, LEAK_REPEATS, STEADY_REPEATS};

/// The least growth in a repeat that counts. A lost allocation takes at least twice as much.
const MIN_BYTES: i64 = 16;
/// The number of windows that even a large leak must last.
const MIN_WINDOWS: usize = 4;

/// The samples of the host's memory so far.
#[derive(Default)]
pub struct HostGrowth {
    pub conclusion: Option<Growth>,
    repeats: u64,
    last_count: Option<u32>,
    /// The growth since the first sample.
    used: i64,
    /// The lowest value of `used` in each window, the unfinished one included.
    floors: Vec<i64>,
}

impl HostGrowth {
    /// Adds the heap's count after a repeat, which wraps around. It is `None` if the system keeps no count.
    pub fn add_repeat(&mut self, count: Option<u32>) {
        let (Some(count), None) = (count, self.conclusion) else {
            self.conclusion.get_or_insert(Growth::Steady);
            return;
        };
        let last_count = self.last_count.replace(count).unwrap_or(count);
        self.used += i64::from(count.wrapping_sub(last_count) as i32);
        match self.floors.last_mut() {
            Some(floor) if !self.repeats.is_multiple_of(STEADY_REPEATS) => *floor = self.used.min(*floor),
            _ => self.floors.push(self.used),
        }
        self.repeats += 1;
        if self.repeats.is_multiple_of(STEADY_REPEATS) {
            self.conclusion = self.judge();
        }
    }

    /// Returns the conclusion, if there is one yet. The check goes on for as long as most windows grow, so neither a
    /// cache that has filled nor a rare release decides it.
    fn judge(&self) -> Option<Growth> {
        let mut growths: Vec<i64> = self.floors.windows(2).map(|pair| pair[1] - pair[0]).collect();
        growths.sort_unstable();
        let per_repeat = growths.get(growths.len().checked_sub(1)? / 2)? / STEADY_REPEATS as i64;
        if per_repeat < MIN_BYTES {
            return Some(Growth::Steady);
        }
        let has_lasted = self.repeats >= LEAK_REPEATS || self.used >= LEAK_BYTES as i64;
        if !has_lasted || self.floors.len() < MIN_WINDOWS {
            return None;
        }
        let lasting = self.lasting_growth();
        Some(if lasting < MIN_BYTES {
            Growth::Steady
        } else {
            Growth::Leaks(lasting as u64)
        })
    }

    /// Returns the growth in a repeat that no later release undoes, from the second quarter of the windows to the last.
    fn lasting_growth(&self) -> i64 {
        let quarter = self.floors.len() / 4;
        let lowest = |number: usize| {
            self.floors[number * quarter..][..quarter]
                .iter()
                .copied()
                .fold(i64::MAX, i64::min)
        };
        (lowest(3) - lowest(1)) / (2 * quarter as i64 * STEADY_REPEATS as i64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn conclusion(count_after_repeat: impl Fn(u32) -> u32) -> Growth {
        let mut growth = HostGrowth::default();
        let mut conclusions = (0..).filter_map(|number| {
            growth.add_repeat(Some(count_after_repeat(number)));
            growth.conclusion
        });
        conclusions.next().unwrap()
    }

    #[test]
    fn a_leak_is_measured_through_batches_and_a_count_that_wraps() {
        let count = |number: u32| (u32::MAX - 5000).wrapping_add(48 * number + number % 8 * 1000);
        assert_eq!(conclusion(count), Growth::Leaks(48));
    }

    #[test]
    fn a_cache_that_fills_is_no_leak() {
        assert_eq!(conclusion(|number| number.min(1000) * 4096), Growth::Steady);
        assert_eq!(conclusion(|number| number % 100 * 64), Growth::Steady);
    }
}
