//! The name under which this program was started, and the files that are installed around it.
//!
//! Under the name `hipsparse-test` or `rocblas-test`, it stands in for that program of upstream's. It then tests only
//! that library, follows that program's defaults, and looks for suites where `layout` says.

use std::path::{Path, PathBuf};

use super::args::SuiteArgs;
use super::environment::MATRICES_DIR_VARIABLE;
use super::error::CliError;
use crate::suite::library::{Library, OTHER_LIBRARIES};
use crate::suite::source::Input;
use crate::verdict::rules::examples::built_in_suites;

/// The name of this program when it stands in for no other.
pub const OWN_NAME: &str = "sparse-test";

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
    /// The name of the file that holds its precompiled cases.
    pub data_file_name: &'static str,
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
        data_file_name: "hipsparse_test.data",
        shows_passes: true,
        leaves_out_stress: false,
    },
    UpstreamProgram {
        library: Library::Blas,
        name: "rocblas-test",
        component: "rocblas",
        suite_directory: "rocblas/suites",
        root_suite: "rocblas_gtest.yaml",
        data_file_name: "rocblas_gtest.data",
        shows_passes: false,
        leaves_out_stress: true,
    },
];

/// This program, as it was started.
pub struct Program {
    /// The command, as it was typed.
    pub command: String,
    /// The program that this one stands in for, if it was started under such a name.
    pub upstream: Option<&'static UpstreamProgram>,
    /// The directory of the link through which the program was started, if there is one, and then the program's own.
    directories: Vec<PathBuf>,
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
            directories: directories_of(&command),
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
            for directory in &self.directories {
                if let Some(root_suite) = upstream.installed_root_suite(directory) {
                    return Ok(vec![Input::File(root_suite)]);
                }
                if let Some(data) = upstream.data_file(directory) {
                    return Err(CliError::invalid(format!(
                        "{} holds upstream's cases, which this program cannot read, and their suites are not \
                         installed.\nInstall them with `sparse-test install --prefix DIR --suites DIR`, or pass \
                         --embedded to run the built-in suites instead.",
                        data.display()
                    )));
                }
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
        let installed = self
            .installed_directories()
            .into_iter()
            .map(|directory| directory.join(path));
        let found = [path.to_owned()]
            .into_iter()
            .chain(installed)
            .find(|candidate| candidate.exists());
        Input::File(found.unwrap_or_else(|| path.to_owned()))
    }

    /// Returns the directories beside the program, and those that may hold installed suites of the tested libraries.
    fn installed_directories(&self) -> Vec<PathBuf> {
        let mut installed = Vec::new();
        for directory in &self.directories {
            installed.push(directory.clone());
            for upstream in &UPSTREAM_PROGRAMS {
                if self.library().is_none_or(|library| library == upstream.library) {
                    installed.extend(upstream.suite_directories(directory));
                }
            }
        }
        installed
    }

    /// Returns the directories in which a suite's includes are looked for.
    ///
    /// After those of `-I` come the one where ROCm keeps rocBLAS's common files, and the one that `install` fills.
    pub fn include_directories(&self, args: &SuiteArgs) -> Vec<PathBuf> {
        let mut directories = args.include.clone();
        if self.upstream.is_some() {
            directories.extend(self.installed_directories());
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
        let around = |directory: &PathBuf| [directory.join("../matrices"), directory.join("../clients/matrices")];
        self.directories.iter().flat_map(around).collect()
    }
}

/// Returns the directories around which the program's files may be installed. There is at least one.
///
/// The directory of the command comes first, since the command may be a link into another tree.
fn directories_of(command: &Path) -> Vec<PathBuf> {
    let program = std::env::current_exe().unwrap_or_default();
    let own = program.parent().unwrap_or(Path::new("")).to_owned();
    let is_same = |first: &Path, second: &Path| same_file::is_same_file(first, second).unwrap_or(false);
    let started_in = match command.parent().filter(|typed| *typed != Path::new("")) {
        Some(typed) => Some(typed.to_owned()),
        None => std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
            .find(|directory| is_same(&directory.join(command), &program)),
    };
    match started_in.and_then(|directory| std::path::absolute(directory).ok()) {
        Some(directory) if is_same(&directory, &own) => vec![directory],
        Some(directory) => vec![directory, own],
        None => vec![own],
    }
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
