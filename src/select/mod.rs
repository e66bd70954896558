//! Names the cases of the suites and chooses among them.

pub mod balance;
pub mod exclusions;
pub mod filter;

pub mod plan;
pub mod shard;
