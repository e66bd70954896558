//! Decides which cases a run has, what they are called, and in which order and on which machine they run.
//!
//! The central type is [`plan::Plan`], the list of selected cases. A plan comes from one of three sources:
//!
//! | Module | Source |
//! |---|---|
//! | [`plan`] | The suites, narrowed by the filter |
//! | [`replay`] | A log that names cases or records calls (`--from`) |
//! | [`explore`] | Random cases of the selected routines, generated from a seed |
//!
//! `--where`, `--set` and `--matrix` then edit the plan; [`condition`] parses and evaluates their `KEY=VALUE`. The
//! other modules only read it:
//!
//! | Module | Job |
//! |---|---|
//! | [`shard`], [`balance`] | Cut the plan into shards, in turn or by recorded time |
//! | [`order`] | Moves the longest cases to the front, as `cost` estimates them |
//! | [`exclusions`] | Matches the user's exclusions against a case |
//! | [`call_finder`] | Finds the C functions that a case calls, for `--function` |
//!
//! Nothing here runs a case on a GPU, or knows a routine by name. What differs between routines is in their registry
//! entries.

pub mod balance;
pub mod call_finder;
pub mod condition;
mod cost;
pub mod exclusions;
pub mod explore;
pub mod order;
pub mod plan;
pub mod replay;
pub mod shard;
