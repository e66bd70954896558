//! Splits a selection of cases between several machines.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// One of `total` parts of a selection. `index` counts from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: usize,
    pub total: usize,
}

/// The ways in which a shard can be given wrongly.
#[derive(Debug, thiserror::Error)]
pub enum ShardError {
    #[error("expected INDEX/TOTAL, such as 0/3")]
    NoSlash,
    #[error("`{0}` is not a whole number")]
    NotANumber(String),
    #[error("there is no shard {index} of {total}: shards are counted from 0")]
    OutOfRange { index: usize, total: usize },
    #[error("--shard slurm needs SLURM_ARRAY_TASK_ID and SLURM_ARRAY_TASK_COUNT: run it in a job array")]
    NoSlurmArray,
    #[error("--shard slurm needs an evenly spaced array, such as --array=0-5")]
    UnevenSlurmArray,
}

impl Shard {
    /// The only shard of a run that is not split.
    pub const WHOLE: Self = Self { index: 0, total: 1 };

    /// Parses a shard from its two numbers.
    pub fn new(index: &str, total: &str) -> Result<Self, ShardError> {
        let number = |text: &str| {
            text.trim()
                .parse::<usize>()
                .map_err(|_| ShardError::NotANumber(text.into()))
        };
        match (number(index)?, number(total)?) {
            (index, total) if index < total => Ok(Self { index, total }),
            (index, total) => Err(ShardError::OutOfRange { index, total }),
        }
    }

    /// Returns the shard of this task of a Slurm job array, such as `--array=1-6`.
    ///
    /// `variable` looks up an environment variable.
    pub fn from_slurm_array(variable: impl Fn(&str) -> Option<String>) -> Result<Self, ShardError> {
        let number =
            |part: &str| variable(&format!("SLURM_ARRAY_TASK_{part}")).and_then(|text| text.parse::<usize>().ok());
        let (Some(id), Some(count)) = (number("ID"), number("COUNT")) else {
            return Err(ShardError::NoSlurmArray);
        };
        let first = number("MIN").unwrap_or(0);
        let step = number("STEP").unwrap_or(1).max(1);
        let is_evenly_spaced = number("MAX").is_none_or(|last| last.saturating_sub(first) / step + 1 == count);
        match id.checked_sub(first) {
            Some(distance) if is_evenly_spaced && distance % step == 0 && distance / step < count => Ok(Self {
                index: distance / step,
                total: count,
            }),
            _ => Err(ShardError::UnevenSlurmArray),
        }
    }

    /// Returns whether the case at `position` belongs to this shard. As in GoogleTest, the shards take cases in turn.
    pub fn holds(self, position: usize) -> bool {
        position % self.total == self.index
    }
}

impl Default for Shard {
    fn default() -> Self {
        Self::WHOLE
    }
}

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Self, ShardError> {
        let (index, total) = text.split_once('/').ok_or(ShardError::NoSlash)?;
        Self::new(index, total)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}/{}", self.index, self.total)
    }
}
