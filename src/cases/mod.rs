//! Names the cases of the suites and chooses among them.

pub mod balance;
pub mod condition;
pub mod exclusions;
pub mod explore;
pub mod order;
pub mod plan;
pub mod replay;
pub mod shard;
