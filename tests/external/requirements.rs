//! Finds the tools and files that a test needs from outside the project.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Something that a test needs and that this machine lacks.
#[derive(Debug, thiserror::Error)]
pub enum Missing {
    #[error("needs {0}")]
    Tool(&'static str),
    #[error("needs the variable {0}")]
    Variable(&'static str),
    #[error("needs ../shared/{0}")]
    SharedFile(String),
}

impl Missing {
    /// Returns whether the test may be skipped. CI installs every tool, but a plain clone has no `../shared`.
    pub fn is_allowed(&self) -> bool {
        let is_ci = env::var_os("SPARSE_TEST_SKIP_NOTHING").is_some();
        !is_ci || matches!(self, Self::SharedFile(_)) && !shared_directory().exists()
    }
}

fn shared_directory() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared")
}

/// Returns the path of one of upstream's suites or of a public matrix, which are no part of this project.
pub fn shared(name: &str) -> Result<PathBuf, Missing> {
    let path = shared_directory().join(name);
    if path.exists() {
        Ok(path)
    } else {
        Err(Missing::SharedFile(name.into()))
    }
}

/// Returns the path of the program `name` on `PATH`.
pub fn tool(name: &'static str) -> Result<PathBuf, Missing> {
    let directories = env::var_os("PATH").unwrap_or_default();
    let file = format!("{name}{}", env::consts::EXE_SUFFIX);
    env::split_paths(&directories)
        .map(|directory| directory.join(&file))
        .find(|path| path.is_file())
        .ok_or(Missing::Tool(name))
}

/// Returns the value of an environment variable.
pub fn variable(name: &'static str) -> Result<OsString, Missing> {
    env::var_os(name).ok_or(Missing::Variable(name))
}
