//! The name that this program was started under, and the files that are installed around it.

use std::path::{Path, PathBuf};

use super::args::SuiteArgs;
use super::usage::Usage;
use crate::suite::library::{Library, OTHER_LIBRARIES};
use crate::suite::source::Input;
use crate::verdict::rules::examples::built_in_suites;

/// What stands for one of the old binaries in a ROCm tree. Paths are from the directory of the programs.
pub struct OldName {
    pub library: Library,
    pub program: &'static str,
    /// The directory of its CTest entries, and how the names of upstream's own suite files start.
    pub component: &'static str,
    /// Where its suites are installed, and the one that includes all the others.
    pub suites: &'static str,
    pub root_suite: &'static str,
    /// Where upstream keeps its precompiled cases.
    data_files: &'static [&'static str],
    /// Whether it prints a line for each pass, unless told otherwise.
    pub shows_passes: bool,
    /// Whether it runs its stress cases only when a filter asks for them.
    pub leaves_out_stress: bool,
}

pub const OLD_NAMES: [OldName; 2] = [
    OldName {
        library: Library::Sparse,
        program: "hipsparse-test",
        component: "hipsparse",
        suites: "../share/hipsparse/test/suites",
        root_suite: "hipsparse_test.yaml",
        data_files: &["../share/hipsparse/test/hipsparse_test.data", "hipsparse_test.data"],
        shows_passes: true,
        leaves_out_stress: false,
    },
    OldName {
        library: Library::Blas,
        program: "rocblas-test",
        component: "rocblas",
        suites: "rocblas/suites",
        root_suite: "rocblas_gtest.yaml",
        data_files: &["rocblas_gtest.data"],
        shows_passes: false,
        leaves_out_stress: true,
    },
];

impl OldName {
    pub fn data_file(&self, bin: &Path) -> Option<PathBuf> {
        self.data_files
            .iter()
            .map(|file| bin.join(file))
            .find(|path| path.exists())
    }
}

/// Whether a test or benchmark program of ROCm's has this name. A green run under it would be taken for that program's.
fn is_rocm_program(name: &str) -> bool {
    let name = name.to_lowercase();
    let Some((library, "test" | "tests" | "bench")) = name.rsplit_once(['-', '_']) else {
        return false;
    };
    // hipBLAS builds its programs a second time, as `hipblas_v2-test`.
    let library = library.trim_end_matches("_v2");
    let mut known = OTHER_LIBRARIES
        .into_iter()
        .chain(OLD_NAMES.iter().map(|old| old.component));
    known.any(|own| own.eq_ignore_ascii_case(library))
}

pub struct Program {
    /// As it was typed.
    pub command: String,
    pub old_name: Option<&'static OldName>,
    /// The directory that holds it.
    pub directory: PathBuf,
}

impl Program {
    pub fn current() -> Result<Self, Usage> {
        let command = PathBuf::from(std::env::args_os().next().unwrap_or_default());
        let stem = command.file_stem().unwrap_or_default();
        let old_name = OLD_NAMES.iter().find(|old| stem.eq_ignore_ascii_case(old.program));
        if old_name.is_none() && is_rocm_program(&stem.to_string_lossy()) {
            return Err(Usage::Refused(format!(
                "this program is named {}, but it stands in only for hipsparse-test and rocblas-test; \
                 give it one of those names, or sparse-test",
                stem.display()
            )));
        }
        // Where a link was typed with its directory, the files are around the link.
        let typed = command
            .parent()
            .filter(|parent| *parent != Path::new(""))
            .and_then(|parent| std::path::absolute(parent).ok());
        let directory = typed
            .or_else(|| Some(std::env::current_exe().ok()?.parent()?.to_owned()))
            .unwrap_or_default();
        Ok(Self {
            command: command.to_string_lossy().into_owned(),
            old_name,
            directory,
        })
    }

    pub fn library(&self) -> Option<Library> {
        self.old_name.map(|old| old.library)
    }

    /// The suites to read.
    pub fn inputs(&self, args: &SuiteArgs) -> Result<Vec<Input>, Usage> {
        let given = |path: &PathBuf| {
            let installed = self.old_name.map(|old| self.directory.join(old.suites).join(path));
            let found = [path.clone(), self.directory.join(path)]
                .into_iter()
                .chain(installed)
                .find(|path| path.exists());
            if path.as_os_str() == "-" {
                Input::Stdin
            } else {
                Input::File(found.unwrap_or_else(|| path.clone()))
            }
        };
        if !args.yaml.is_empty() || args.beside_upstream {
            let mut inputs = Vec::from_iter(args.yaml.iter().map(given));
            if args.embedded || args.beside_upstream {
                inputs.extend(built_in_suites().map(Input::Marked));
            }
            return Ok(inputs);
        }
        if let Some(old) = self.old_name.filter(|_| !args.embedded) {
            let installed = self.directory.join(old.suites).join(old.root_suite);
            if installed.exists() {
                return Ok(vec![Input::File(installed)]);
            }
            if let Some(data) = old.data_file(&self.directory) {
                return Err(Usage::Refused(format!(
                    "{} holds upstream's cases, which this program cannot read, and their suites are not installed.\n\
                     Install them with `sparse-test install --prefix DIR --suites DIR`, or pass --embedded to run \
                     the built-in suites instead.",
                    data.display()
                )));
            }
        }
        Ok(built_in_suites().map(Input::Embedded).collect())
    }

    /// After those given: where ROCm keeps rocBLAS's common and template files, and where `install` does.
    pub fn include_directories(&self, args: &SuiteArgs) -> Vec<PathBuf> {
        let installed = self
            .old_name
            .into_iter()
            .flat_map(|old| [self.directory.clone(), self.directory.join(old.suites)]);
        args.include.iter().cloned().chain(installed).collect()
    }

    /// Those of the files of `--yaml`, where a suite may have its matrices beside it.
    pub fn suite_directories(&self, args: &SuiteArgs) -> Vec<PathBuf> {
        let inputs = self
            .inputs(args)
            .into_iter()
            .flatten()
            .filter(|_| !args.yaml.is_empty());
        let directory = |input| match input {
            Input::File(path) => Some(std::path::absolute(path).ok()?.parent()?.to_owned()),
            Input::Stdin | Input::Embedded(_) | Input::Marked(_) | Input::Text { .. } => None,
        };
        let mut directories = Vec::from_iter(inputs.filter_map(directory));
        directories.dedup();
        directories
    }

    pub fn matrix_directories(&self, given: Option<&Path>) -> Vec<PathBuf> {
        let variable = std::env::var_os("HIPSPARSE_CLIENTS_MATRICES_DIR")
            .filter(|value| !value.is_empty())
            .map(PathBuf::from);
        match given.map(Path::to_owned).or(variable) {
            Some(directory) => vec![directory],
            None => ["../matrices", "../clients/matrices"]
                .map(|relative| self.directory.join(relative))
                .into(),
        }
    }
}
