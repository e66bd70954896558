//! Names the cases of the suites and chooses among them.

pub mod balance;
pub mod command_words;
pub mod condition;
pub mod draw;
pub mod exclusions;
pub mod from;
pub mod order;
pub mod plan;
pub mod shard;
