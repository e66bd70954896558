//! Finds the GPU libraries, and detects whether a machine has a vendor's software stack.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{env, fs};

use regex::Regex;

use crate::api::binding::Interface;
use crate::api::function::Api;
use crate::api::vendor::Vendor;

/// The usual locations and variables of ROCm or CUDA.
struct Stack {
    /// The variables that name the installation directory, with the usual one first.
    root_variables: &'static [&'static str],
    /// Further variables that are set only where the stack is meant to work.
    other_variables: &'static [&'static str],
    default_linux_root: &'static str,
    /// The device file that the kernel driver creates.
    driver_node: &'static str,
}

impl Stack {
    fn of(vendor: Vendor) -> Self {
        match vendor {
            Vendor::Amd => Self {
                root_variables: &["ROCM_PATH", "HIP_PATH"],
                other_variables: &["AMDGPU_FAMILIES"],
                default_linux_root: "/opt/rocm",
                driver_node: "/dev/kfd",
            },
            Vendor::Nvidia => Self {
                root_variables: &["CUDA_PATH"],
                other_variables: &[],
                default_linux_root: "/usr/local/cuda",
                driver_node: "/dev/nvidiactl",
            },
        }
    }

    /// Returns the installation directories that the variables name.
    fn roots(&self) -> impl Iterator<Item = PathBuf> {
        self.root_variables.iter().flat_map(|name| paths_in_variable(name))
    }
}

/// The file names that one library may have.
struct FileNames {
    unversioned: String,
    /// A pattern that matches the name with or without a version.
    pattern: Regex,
}

impl FileNames {
    fn of(api: Api, vendor: Vendor) -> Self {
        let Interface {
            linux_stem,
            windows_stem,
            ..
        } = Interface::of(api, vendor);
        let (unversioned, pattern) = if cfg!(windows) {
            (
                format!("{windows_stem}.dll"),
                format!(r"(?i)^{windows_stem}[_0-9]*\.dll$"),
            )
        } else {
            (
                format!("lib{linux_stem}.so"),
                format!(r"^lib{linux_stem}\.so(\.[0-9]+)?$"),
            )
        };
        Self {
            unversioned,
            pattern: Regex::new(&pattern).expect("a stem has only letters and digits"),
        }
    }

    /// Returns the newest version among `names`. On Linux the unversioned name wins, since a linker would take it.
    fn newest(&self, names: impl Iterator<Item = String>) -> Option<String> {
        let rank = |name: &String| (!cfg!(windows) && *name == self.unversioned, name.len(), name.clone());
        names.filter(|name| self.pattern.is_match(name)).max_by_key(rank)
    }

    fn find_in_directory(&self, directory: &Path) -> Option<PathBuf> {
        let entries = fs::read_dir(directory).ok()?.flatten();
        let name = self.newest(entries.filter_map(|entry| entry.file_name().into_string().ok()))?;
        Some(directory.join(name))
    }

    /// Returns a bare file name that is in the Linux loader's cache, and that the loader can therefore resolve.
    ///
    /// The cache is scanned as a string table. The loader itself can only be asked to load one exact name, but the
    /// version in the name is unknown, and the supervisor must be able to search without loading a GPU library.
    fn find_in_loader_cache(&self) -> Option<PathBuf> {
        let cache = fs::read("/etc/ld.so.cache").ok()?;
        let names = cache
            .split(|&byte| byte == 0 || byte == b'/')
            .filter(|word| word.starts_with(self.unversioned.as_bytes()))
            .map(|word| String::from_utf8_lossy(word).into_owned());
        self.newest(names).map(PathBuf::from)
    }
}

/// Returns the file to load: the newest version in the first directory that has any, or else a bare name that the
/// system's loader knows.
pub fn find(api: Api, vendor: Vendor) -> Option<PathBuf> {
    let names = FileNames::of(api, vendor);
    let stack = Stack::of(vendor);
    let directories = if cfg!(windows) {
        windows_directories(&stack)
    } else {
        linux_directories(&stack)
    };
    directories
        .iter()
        .find_map(|directory| names.find_in_directory(directory))
        .or_else(|| names.find_in_loader_cache())
}

/// Returns the directories to search on Linux, in order. The installation that holds this program comes before any
/// other, as it does for AMD's test programs.
fn linux_directories(stack: &Stack) -> Vec<PathBuf> {
    let mut roots = Vec::new();
    if let Some(root) = program_directory().as_deref().and_then(Path::parent) {
        roots.push(root.to_owned());
    }
    roots.extend(stack.roots());
    roots.push(stack.default_linux_root.into());

    let mut directories = paths_in_variable("LD_LIBRARY_PATH");
    directories.extend(roots.iter().flat_map(|root| [root.join("lib"), root.join("lib64")]));
    directories
}

/// Returns the directories to search on Windows, in order. `System32` is last, since it often holds a stale runtime.
fn windows_directories(stack: &Stack) -> Vec<PathBuf> {
    let system: Vec<PathBuf> = paths_in_variable("SystemRoot")
        .iter()
        .map(|root| root.join("System32"))
        .collect();
    let is_system = |path: &PathBuf| system.iter().any(|other| other.as_os_str().eq_ignore_ascii_case(path));

    let mut directories = Vec::new();
    if let Some(directory) = program_directory() {
        directories.push(directory);
    }
    directories.extend(
        stack
            .roots()
            .flat_map(|root| [root.join("bin"), root.join("bin").join("x64")]),
    );
    directories.extend(paths_in_variable("PATH").into_iter().filter(|path| !is_system(path)));
    directories.extend(system);
    directories
}

fn program_directory() -> Option<PathBuf> {
    Some(env::current_exe().ok()?.parent()?.to_owned())
}

fn paths_in_variable(name: &str) -> Vec<PathBuf> {
    let value = env::var_os(name).unwrap_or_default();
    env::split_paths(&value)
        .filter(|path| !path.as_os_str().is_empty())
        .collect()
}

/// Returns the files of the HIP runtimes that are loaded in this process.
pub fn loaded_hip_runtimes() -> Vec<PathBuf> {
    // Python's wheels add a hash to the file's name, so any name that contains the stem counts.
    let stem = Interface::of(Api::Runtime, Vendor::Amd).linux_stem;
    let is_runtime = |name: &OsStr| name.to_string_lossy().to_lowercase().contains(stem);
    crate::os::loaded_libraries()
        .into_iter()
        .filter(|path| path.file_name().is_some_and(is_runtime))
        .collect()
}

/// Returns the message for a library that `find` did not find.
pub fn not_found_message(api: Api, vendor: Vendor) -> String {
    let file = FileNames::of(api, vendor).unversioned;
    let variable = Stack::of(vendor).root_variables[0];
    format!("{file} was not found; set {variable} to the tree that holds it")
}

/// Describes a variable or a file that shows that this machine has `vendor`'s stack, whether or not it works.
pub fn detect_stack(vendor: Vendor) -> Option<String> {
    let stack = Stack::of(vendor);
    for name in stack.root_variables.iter().chain(stack.other_variables) {
        if env::var_os(name).is_some_and(|value| !value.is_empty()) {
            return Some(format!("{name} is set"));
        }
    }
    let node = PathBuf::from(stack.driver_node);
    let file = if node.exists() {
        node
    } else {
        find(Api::Runtime, vendor)?
    };
    Some(format!("{} exists", file.display()))
}
