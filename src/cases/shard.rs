//! One machine's share of a selection.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: usize,
    pub total: usize,
}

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
    pub const WHOLE: Self = Self { index: 0, total: 1 };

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

    /// The task of a Slurm job array, such as `--array=1-6`, from its variables.
    pub fn of_slurm_array(variable: impl Fn(&str) -> Option<String>) -> Result<Self, ShardError> {
        let number =
            |part: &str| variable(&format!("SLURM_ARRAY_TASK_{part}")).and_then(|text| text.parse::<usize>().ok());
        let (Some(id), Some(count)) = (number("ID"), number("COUNT")) else {
            return Err(ShardError::NoSlurmArray);
        };
        let (first, step) = (number("MIN").unwrap_or(0), number("STEP").unwrap_or(1).max(1));
        let index = id
            .checked_sub(first)
            .filter(|distance| distance % step == 0)
            .map(|distance| distance / step);
        let is_regular = number("MAX").is_none_or(|last| last.saturating_sub(first) / step + 1 == count);
        let shard = index
            .filter(|&index| is_regular && index < count)
            .map(|index| Self { index, total: count });
        shard.ok_or(ShardError::UnevenSlurmArray)
    }

    /// GoogleTest's cut: the selected cases are dealt out in turn.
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
