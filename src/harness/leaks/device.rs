//! Judges the device's memory by how its free bytes change in each repeat.
//!
//! The runtime counts every process's allocations. So once the count has moved, each repeat is followed by an idle
//! interval that is just as long. Another process moves it in those intervals too, and a leak does not.

use super::{Growth, LEAK_BYTES, LEAK_REPEATS, STEADY_REPEATS};

/// The number of repeats that must each lose memory. Another process misses as many idle intervals once in 2^24 tries.
const MIN_LOSSES: u64 = 24;
/// The number of times that the measurement starts again after a change that is not the library's.
const MAX_DISTURBANCES: u64 = 32;

/// The samples of the device's memory so far.
#[derive(Default)]
pub struct DeviceGrowth {
    pub conclusion: Option<Growth>,
    disturbances: u64,
    /// The number of the latest repeats that changed nothing.
    steady_repeats: u64,
    undisturbed: Losses,
}

/// The losses since the first one that no disturbance has followed.
#[derive(Default)]
struct Losses {
    repeats: u64,
    count: u64,
    bytes: u64,
}

impl DeviceGrowth {
    /// Adds a repeat in which the free memory fell by `lost` bytes.
    pub fn add_repeat(&mut self, lost: i64) {
        if self.conclusion.is_some() {
            return;
        }
        let losses = &mut self.undisturbed;
        if losses.count > 0 {
            losses.repeats += 1;
            losses.bytes += lost.max(0) as u64;
        }
        losses.count += u64::from(lost > 0);
        self.steady_repeats = if lost == 0 { self.steady_repeats + 1 } else { 0 };
        if lost < 0 {
            self.start_again();
        } else if self.steady_repeats == STEADY_REPEATS {
            self.conclusion = Some(Growth::Steady);
        } else if losses.count > MIN_LOSSES && (losses.repeats >= LEAK_REPEATS || losses.bytes >= LEAK_BYTES) {
            self.conclusion = Some(Growth::Leaks(losses.bytes.div_ceil(losses.repeats)));
        }
    }

    pub fn wants_idle_sample(&self) -> bool {
        self.conclusion.is_none() && self.undisturbed.count > 0
    }

    /// Adds an idle interval in which the free memory fell by `lost` bytes.
    pub fn add_idle(&mut self, lost: i64) {
        if lost != 0 {
            self.start_again();
        }
    }

    fn start_again(&mut self) {
        self.undisturbed = Losses::default();
        self.disturbances += 1;
        if self.disturbances == MAX_DISTURBANCES {
            self.conclusion = Some(Growth::Disturbed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the conclusion if repeat `n`, and the idle interval after it, lose what these functions say.
    fn conclusion(in_repeat: impl Fn(i64) -> i64, in_idle: impl Fn(i64) -> i64) -> Growth {
        let mut growth = DeviceGrowth::default();
        for number in 0.. {
            growth.add_repeat(in_repeat(number));
            if growth.wants_idle_sample() {
                growth.add_idle(in_idle(number));
            }
            if growth.conclusion.is_some() {
                break;
            }
        }
        growth.conclusion.unwrap()
    }

    #[test]
    fn a_leak_is_measured_even_in_whole_pages() {
        assert_eq!(conclusion(|_| 252, |_| 0), Growth::Leaks(252));
        let page = |number| i64::from(number % 8 == 0) << 21;
        assert_eq!(conclusion(page, |_| 0), Growth::Leaks(1 << 18));
    }

    #[test]
    fn a_cache_that_fills_is_no_leak() {
        assert_eq!(
            conclusion(|number| i64::from(number < 2000) << 12, |_| 0),
            Growth::Steady
        );
    }

    #[test]
    fn another_process_is_no_leak_and_hides_none() {
        assert_eq!(conclusion(|_| 4096, |_| 4096), Growth::Disturbed);
        let returns_memory = |number| if number % 3 == 0 { -8192 } else { 4096 };
        assert_eq!(conclusion(returns_memory, |_| 0), Growth::Disturbed);
        assert_eq!(
            conclusion(|_| 252, |number| i64::from(number == 100)),
            Growth::Leaks(252)
        );
    }
}
