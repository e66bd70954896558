//! Tests how cases are chosen, sharded, replayed and explored.

mod both_suites;
mod explore;
mod given_matrices;
mod replay_logs;
mod replay_pasted;
#[cfg(target_os = "linux")]
mod replay_settings;
mod shards;
mod where_and_set;
