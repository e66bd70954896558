//! Records where a case's time went, and how fast its call was.

use serde::{Deserialize, Serialize};

use super::failure::Phase;

/// The microseconds that a case spent in each phase. `transfer` is its time on the device outside library calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timings {
    pub setup: u64,
    pub transfer: u64,
    pub library: u64,
    pub reference: u64,
}

impl Timings {
    pub const PHASES: [&str; 4] = ["setup", "transfer", "library", "reference"];

    /// Charges all of `time` to `phase`. Only the total is known of a case whose worker died.
    pub fn all_in(phase: Phase, time: std::time::Duration) -> Self {
        let micros = time.as_micros() as u64;
        let mut timings = Self::default();
        match phase {
            Phase::Setup => timings.setup = micros,
            Phase::Library => timings.library = micros,
            Phase::Reference => timings.reference = micros,
        }
        timings
    }

    fn parts(&self) -> [u64; 4] {
        [self.setup, self.transfer, self.library, self.reference]
    }

    /// Returns the seconds of each phase, in the order of [`Self::PHASES`].
    pub fn seconds(&self) -> [f64; 4] {
        self.parts().map(|micros| micros as f64 / 1e6)
    }

    pub fn total(&self) -> u64 {
        self.parts().into_iter().fold(0, u64::saturating_add)
    }

    pub fn add(&mut self, other: &Self) {
        self.setup = self.setup.saturating_add(other.setup);
        self.transfer = self.transfer.saturating_add(other.transfer);
        self.library = self.library.saturating_add(other.library);
        self.reference = self.reference.saturating_add(other.reference);
    }
}

/// The speed of a case's call, as `--bench` measured it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Speed {
    /// The median time of a call, by the device's clock.
    pub seconds: f64,
    /// Half the distance between the quartiles of those times.
    #[serde(default)]
    pub spread: f64,
    /// The total size of the operands, each counted once.
    pub bytes: u64,
    /// The number of real operations in the sums that define the result. It is 0 for a routine that only moves data.
    pub operations: f64,
}

impl Speed {
    pub fn gigabytes_per_second(&self) -> f64 {
        self.bytes as f64 / self.seconds / 1e9
    }

    pub fn gigaflops(&self) -> Option<f64> {
        (self.operations > 0.0).then(|| self.operations / self.seconds / 1e9)
    }
}

impl std::fmt::Display for Speed {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            out,
            "{:.1} us, {:.3} GB/s",
            self.seconds * 1e6,
            self.gigabytes_per_second()
        )?;
        if let Some(rate) = self.gigaflops() {
            write!(out, ", {rate:.3} GFLOP/s")?;
        }
        Ok(())
    }
}
