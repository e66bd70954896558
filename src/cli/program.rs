//! The name under which this program was started, and the files that are installed around it.
//!
//! Under the name `hipsparse-test` or `rocblas-test`, it stands in for that program of upstream's. It then tests only
//! that library, follows that program's defaults, and looks for suites where a ROCm tree keeps them.

use std::path::{Path, PathBuf};

use super::args::SuiteArgs;
use super::environment::MATRICES_DIR_VARIABLE;
use super::error::CliError;
use crate::suite::library::{Library, OTHER_LIBRARIES};
use crate::suite::source::Input;
use crate::verdict::rules::examples::built_in_suites;

/// A test program of upstream's that this one can stand in for. Paths are relative to a ROCm tree's `bin` directory.
pub struct UpstreamProgram {
    pub library: Library,
    pub name: &'static str,
    /// The directory of its CTest entries, which is also the prefix of its own suite files.
    pub component: &'static str,
    /// The directory in which `install` puts its suites.
    pub suite_directory: &'static str,
    /// The suite that includes all the others.
    pub root_suite: &'static str,
    /// The paths at which upstream may keep its precompiled cases.
    data_files: &'static [&'static str],
    /// True if it prints a line for each pass by default.
    pub shows_passes: bool,
    /// True if it runs its stress cases only when a filter asks for them.
    pub leaves_out_stress: bool,
}

pub const UPSTREAM_PROGRAMS: [UpstreamProgram; 2] = [
    UpstreamProgram {
        library: Library::Sparse,
        name: "hipsparse-test",
        component: "hipsparse",
        suite_directory: "../share/hipsparse/test/suites",
        root_suite: "hipsparse_test.yaml",
        data_files: &["../share/hipsparse/test/hipsparse_test.data", "hipsparse_test.data"],
        shows_passes: true,
        leaves_out_stress: false,
    },
    UpstreamProgram {
        library: Library::Blas,
        name: "rocblas-test",
        component: "rocblas",
        suite_directory: "rocblas/suites",
        root_suite: "rocblas_gtest.yaml",
        data_files: &["rocblas_gtest.data"],
        shows_passes: false,
        leaves_out_stress: true,
    },
];

impl UpstreamProgram {
    /// Returns the file of precompiled cases in the tree whose programs are in `bin`, if it has one.
    pub fn data_file(&self, bin: &Path) -> Option<PathBuf> {
        self.data_files
            .iter()
            .map(|file| bin.join(file))
            .find(|path| path.exists())
    }

    /// Returns the root suite in the tree whose programs are in `bin`, if it is installed.
    pub fn installed_root_suite(&self, bin: &Path) -> Option<PathBuf> {
        let path = bin.join(self.suite_directory).join(self.root_suite);
        path.exists().then_some(path)
    }
}

/// This program, as it was started.
pub struct Program {
    /// The command, as it was typed.
    pub command: String,
    /// The program that this one stands in for, if it was started under such a name.
    pub upstream: Option<&'static UpstreamProgram>,
    /// The directory that holds the program, or the link through which it was started.
    directory: PathBuf,
}

impl Program {
    /// Identifies this process's program.
    ///
    /// The name of any other ROCm test is an error, because a green run under it would be mistaken for that test's.
    pub fn current() -> Result<Self, CliError> {
        let command = PathBuf::from(std::env::args_os().next().unwrap_or_default());
        let stem = command.file_stem().unwrap_or_default();
        let upstream = UPSTREAM_PROGRAMS
            .iter()
            .find(|upstream| stem.eq_ignore_ascii_case(upstream.name));
        if upstream.is_none() && is_rocm_program(&stem.to_string_lossy()) {
            return Err(CliError::invalid(format!(
                "this program is named {}, but it stands in only for hipsparse-test and rocblas-test; \
                 give it one of those names, or sparse-test",
                stem.display()
            )));
        }
        Ok(Self {
            command: command.to_string_lossy().into_owned(),
            upstream,
            directory: directory_of(&command).unwrap_or_default(),
        })
    }

    /// Returns the only library that is tested under this program's name, if there is one.
    pub fn library(&self) -> Option<Library> {
        self.upstream.map(|upstream| upstream.library)
    }

    /// Returns the suites to read: those of `--yaml`, or else upstream's installed ones, or else the built-in ones.
    pub fn suite_inputs(&self, args: &SuiteArgs) -> Result<Vec<Input>, CliError> {
        if !args.yaml.is_empty() || args.beside_upstream {
            let mut inputs = self.yaml_inputs(args);
            if args.embedded || args.beside_upstream {
                inputs.extend(built_in_suites().map(Input::Marked));
            }
            return Ok(inputs);
        }
        if !args.embedded
            && let Some(upstream) = self.upstream
        {
            if let Some(root_suite) = upstream.installed_root_suite(&self.directory) {
                return Ok(vec![Input::File(root_suite)]);
            }
            if let Some(data) = upstream.data_file(&self.directory) {
                return Err(CliError::invalid(format!(
                    "{} holds upstream's cases, which this program cannot read, and their suites are not installed.\n\
                     Install them with `sparse-test install --prefix DIR --suites DIR`, or pass --embedded to run \
                     the built-in suites instead.",
                    data.display()
                )));
            }
        }
        Ok(built_in_suites().map(Input::Embedded).collect())
    }

    /// Returns the suites that `--yaml` names.
    pub fn yaml_inputs(&self, args: &SuiteArgs) -> Vec<Input> {
        args.yaml.iter().map(|path| self.find_suite(path)).collect()
    }

    /// Looks for a suite in the working directory, then beside the program, and then among the installed suites.
    fn find_suite(&self, path: &Path) -> Input {
        if path.as_os_str() == "-" {
            return Input::Stdin;
        }
        let mut candidates = vec![path.to_owned(), self.directory.join(path)];
        if let Some(upstream) = self.upstream {
            candidates.push(self.directory.join(upstream.suite_directory).join(path));
        }
        let found = candidates.into_iter().find(|candidate| candidate.exists());
        Input::File(found.unwrap_or_else(|| path.to_owned()))
    }

    /// Returns the directories in which a suite's includes are looked for.
    ///
    /// After those of `-I` come the one where ROCm keeps rocBLAS's common files, and the one that `install` fills.
    pub fn include_directories(&self, args: &SuiteArgs) -> Vec<PathBuf> {
        let mut directories = args.include.clone();
        if let Some(upstream) = self.upstream {
            directories.push(self.directory.clone());
            directories.push(self.directory.join(upstream.suite_directory));
        }
        directories
    }

    /// Returns the directories that hold upstream's matrices. `given` is the value of `--matrices-dir`.
    pub fn matrix_directories(&self, given: Option<&Path>) -> Vec<PathBuf> {
        if let Some(directory) = given {
            return vec![directory.into()];
        }
        if let Some(directory) = std::env::var_os(MATRICES_DIR_VARIABLE).filter(|value| !value.is_empty()) {
            return vec![directory.into()];
        }
        vec![
            self.directory.join("../matrices"),
            self.directory.join("../clients/matrices"),
        ]
    }
}

/// Returns the directory around which the program's files are installed.
///
/// If the command was typed with a directory, that one is used, since the command may be a link into another tree.
fn directory_of(command: &Path) -> Option<PathBuf> {
    if let Some(typed) = command.parent()
        && typed != Path::new("")
        && let Ok(directory) = std::path::absolute(typed)
    {
        return Some(directory);
    }
    Some(std::env::current_exe().ok()?.parent()?.to_owned())
}

/// Returns whether `name` is that of a test or benchmark program in ROCm.
fn is_rocm_program(name: &str) -> bool {
    let name = name.to_lowercase();
    let Some((library, "test" | "tests" | "bench")) = name.rsplit_once(['-', '_']) else {
        return false;
    };
    // hipBLAS builds its programs a second time, as `hipblas_v2-test`.
    let library = library.trim_end_matches("_v2");
    OTHER_LIBRARIES
        .into_iter()
        .chain(UPSTREAM_PROGRAMS.iter().map(|upstream| upstream.component))
        .any(|known| known.eq_ignore_ascii_case(library))
}
