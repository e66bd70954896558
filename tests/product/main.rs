//! The program as its users meet it: started as a process, and judged by its output and exit status.

mod blas_features;
mod both_suites;
mod chosen_cases;
mod compare;
mod containment;
mod contract;
#[cfg(unix)]
mod ctest;
#[cfg(target_os = "linux")]
mod docs;
mod exclusions;
#[cfg(target_os = "linux")]
mod excuses;
mod explore;
#[cfg(target_os = "linux")]
mod faulty_libraries;
mod from_logs;
mod given_matrices;
#[cfg(target_os = "linux")]
mod googletest_oracle;
#[cfg(target_os = "linux")]
mod graphs;
mod gzipped_input;
#[cfg(target_os = "linux")]
mod headers;
mod imports;
mod install;
mod kept_files;
#[cfg(target_os = "linux")]
mod known_bugs;
#[cfg(target_os = "linux")]
mod library_threads;
mod loader;
mod matrices;
mod other_libraries;
mod provenance;
mod random_cases;
mod range;
mod released_data;
#[cfg(target_os = "linux")]
mod replays;
mod report_files;
mod reports;
#[cfg(target_os = "linux")]
mod rounding;
#[cfg(target_os = "linux")]
mod routines_page;
#[cfg(target_os = "linux")]
mod rules_files;
mod shards;
#[cfg(target_os = "linux")]
mod shrink;
#[cfg(target_os = "linux")]
mod signals;
#[cfg(target_os = "linux")]
mod snapshots;
mod stored_files;
mod suite_losses;
mod suites;
mod support;
mod triage;
mod unchecked;
#[cfg(target_os = "linux")]
mod unused_memory;
#[cfg(target_os = "linux")]
mod unusual_calls;
mod upstream;
mod verdicts;
#[cfg(target_os = "linux")]
mod wrong_algorithms;
