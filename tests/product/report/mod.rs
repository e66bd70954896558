//! Tests the console, the report files, and the subcommands that read journals.

mod compare;
mod formats;
mod report_files;
#[cfg(target_os = "linux")]
mod snapshots;
#[cfg(target_os = "linux")]
mod terminal;
mod triage;
