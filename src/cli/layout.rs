//! Says where an upstream program's suites and precompiled cases are, in a ROCm tree or in a distribution's packages.
//!
//! | Layout | The program | Its files |
//! |---|---|---|
//! | A ROCm tree | `PREFIX/bin` | Where [`UpstreamProgram`] says |
//! | A distribution | `PREFIX/bin`, or under `PREFIX/libexec` or `PREFIX/lib` | `PREFIX/share/LIBRARY/test` |
//! | Debian | `PREFIX/libexec/rocm/PACKAGE` | Also `PREFIX/share/PACKAGE/data` |

use std::path::{Path, PathBuf};

use super::program::UpstreamProgram;

/// The directories of a prefix that hold programs.
const PROGRAM_DIRECTORIES: [&str; 4] = ["bin", "libexec", "lib", "lib64"];
/// The most levels by which a program may be below one of those, as it is in `lib/x86_64-linux-gnu/rocm/PACKAGE`.
const MAX_DEPTH: usize = 3;

impl UpstreamProgram {
    /// Returns the directories that may hold the suites of a program in `directory`, the likeliest first.
    pub fn suite_directories(&self, directory: &Path) -> Vec<PathBuf> {
        let mut directories = vec![directory.join(self.suite_directory)];
        if let Some(prefix) = prefix_of(directory) {
            directories.push(self.shared_directory(prefix).join("suites"));
            directories.push(package_directory(prefix, directory));
            directories.push(prefix.join("bin").join(self.suite_directory));
        }
        directories
    }

    /// Returns the root suite of a program in `directory`, if it is installed.
    pub fn installed_root_suite(&self, directory: &Path) -> Option<PathBuf> {
        find_in(self.suite_directories(directory), self.root_suite)
    }

    /// Returns upstream's file of precompiled cases for a program in `directory`, if there is one.
    pub fn data_file(&self, directory: &Path) -> Option<PathBuf> {
        let mut directories = vec![self.shared_directory(&directory.join("..")), directory.into()];
        if let Some(prefix) = prefix_of(directory) {
            directories.push(self.shared_directory(prefix));
            directories.push(package_directory(prefix, directory));
        }
        find_in(directories, self.data_file_name)
    }

    fn shared_directory(&self, prefix: &Path) -> PathBuf {
        prefix.join("share").join(self.component).join("test")
    }
}

/// Returns the prefix, such as `/usr`, under which the program in `directory` is installed.
fn prefix_of(directory: &Path) -> Option<&Path> {
    let holds_programs = |ancestor: &&Path| PROGRAM_DIRECTORIES.iter().any(|name| ancestor.ends_with(name));
    directory.ancestors().take(MAX_DEPTH + 1).find(holds_programs)?.parent()
}

/// Returns the data directory of the Debian package whose programs are in `directory`.
fn package_directory(prefix: &Path, directory: &Path) -> PathBuf {
    let package = directory.file_name().unwrap_or_default();
    prefix.join("share").join(package).join("data")
}

fn find_in(directories: Vec<PathBuf>, name: &str) -> Option<PathBuf> {
    let mut paths = directories.into_iter().map(|directory| directory.join(name));
    paths.find(|path| path.exists())
}
