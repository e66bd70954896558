//! Tests the project's own promises: its manual, its import rules, its release, and what earlier releases stored.

#[cfg(target_os = "linux")]
mod docs;
mod imports;
mod release;
mod released_data;
#[cfg(target_os = "linux")]
mod routines_page;
mod stored_files;
