//! Tests known bugs, limits and exclusions.

mod exclusions;
#[cfg(target_os = "linux")]
mod excuses;
#[cfg(target_os = "linux")]
mod known_bugs;
#[cfg(target_os = "linux")]
mod rules_files;
