//! The environment variables that a worker gets beside those of its supervisor.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::Command;

use tempfile::TempPath;

use super::sanitizer;
use crate::harness::Environment;
use crate::os;

/// One worker's variables. Dropping this deletes the files that they name.
pub struct WorkerVariables {
    values: Vec<(&'static str, OsString)>,
    files: Vec<(&'static str, TempPath)>,
}

impl WorkerVariables {
    /// Returns the variables for a worker in `environment`, and creates their files.
    pub fn new(environment: Environment, sanitizer_runtime: Option<&Path>) -> io::Result<Self> {
        let mut values = Vec::new();
        for &(name, value) in environment.variables {
            values.push((name, value.into()));
        }
        if os::address_space_limit().is_some() {
            // The allocator would reserve a gibibyte at a time, and leave no room for the threads' stacks.
            values.push(("MIMALLOC_ARENA_RESERVE", "32MiB".into()));
        }
        if let Some(runtime) = sanitizer_runtime {
            values.extend(sanitizer::variables(runtime));
        }
        let mut files = Vec::new();
        for &name in environment.file_variables {
            let file = tempfile::Builder::new().prefix("sparse-test-").tempfile()?;
            files.push((name, file.into_temp_path()));
        }
        Ok(Self { values, files })
    }

    pub fn add_to(&self, command: &mut Command) {
        for (name, value) in &self.values {
            command.env(name, value);
        }
        for (name, path) in &self.files {
            command.env(name, path.as_os_str());
        }
    }
}
