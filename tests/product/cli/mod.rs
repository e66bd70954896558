//! Tests the command line's contract, its subcommands, and the files that it reads and writes.

mod ci_contract;
#[cfg(target_os = "linux")]
mod doctor;
mod gzipped_input;
mod install;
mod matrices;
mod notes;
mod other_libraries;
mod output_files;
