//! Where the GPU libraries are looked for, and the signs that a machine has a GPU stack.

use std::cmp::Reverse;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{env, fs};

use regex::Regex;

use crate::api::function::Api;
use crate::api::vendor::Vendor;

/// A pattern for the library's file names, and the one name left to the system's loader.
fn names(api: Api, vendor: Vendor) -> (String, String) {
    // Each row: the stem on Linux, and on Windows.
    let [linux, windows] = match (vendor, api) {
        (Vendor::Amd, Api::Runtime | Api::Module) => ["amdhip64", "amdhip64"],
        (Vendor::Amd, Api::Compiler) => ["hiprtc", "hiprtc"],
        (Vendor::Amd, Api::Sparse) => ["hipsparse", "hipsparse"],
        (Vendor::Amd, Api::Blas) => ["rocblas", "rocblas"],
        (Vendor::Nvidia, Api::Runtime) => ["cudart", "cudart64"],
        (Vendor::Nvidia, Api::Module) => ["cuda", "nvcuda"],
        (Vendor::Nvidia, Api::Compiler) => ["nvrtc", "nvrtc64"],
        (Vendor::Nvidia, Api::Sparse) => ["cusparse", "cusparse64"],
        (Vendor::Nvidia, Api::Blas) => ["cublas", "cublas64"],
    };
    if cfg!(windows) {
        (format!(r"(?i)^{windows}[_0-9]*\.dll$"), format!("{windows}.dll"))
    } else {
        (format!(r"^lib{linux}\.so(\.[0-9]+)?$"), format!("lib{linux}.so"))
    }
}

fn variable_paths(name: &str) -> Vec<PathBuf> {
    env::var_os(name).map_or_else(Vec::new, |value| {
        env::split_paths(&value).filter(|p| *p != Path::new("")).collect()
    })
}

/// In the order of search. The tree that holds this program comes first, as it did for the old binaries,
/// and the system's directories last: on Windows they often hold a stale runtime.
fn directories(vendor: Vendor) -> Vec<PathBuf> {
    let own = env::current_exe()
        .ok()
        .and_then(|program| Some(program.parent()?.to_owned()));
    let variables = tree_variables(vendor);
    let roots = variables.iter().flat_map(|name| variable_paths(name));
    let mut directories = Vec::new();
    if cfg!(windows) {
        directories.extend(own);
        directories.extend(roots.flat_map(|root| [root.join("bin"), root.join("bin").join("x64")]));
        let system: Vec<PathBuf> = variable_paths("SystemRoot")
            .iter()
            .map(|root| root.join("System32"))
            .collect();
        let is_system = |path: &PathBuf| system.iter().any(|other| other.as_os_str().eq_ignore_ascii_case(path));
        directories.extend(variable_paths("PATH").into_iter().filter(|path| !is_system(path)));
        directories.extend(system);
    } else {
        directories.extend(variable_paths("LD_LIBRARY_PATH"));
        let usual = PathBuf::from(match vendor {
            Vendor::Amd => "/opt/rocm",
            Vendor::Nvidia => "/usr/local/cuda",
        });
        let roots = own
            .and_then(|bin| Some(bin.parent()?.to_owned()))
            .into_iter()
            .chain(roots)
            .chain([usual]);
        directories.extend(roots.flat_map(|root| [root.join("lib"), root.join("lib64")]));
    }
    directories
}

/// The file to load: in the first directory that has any, the newest version.
/// Failing that, a bare name that the system's loader knows.
pub fn find(api: Api, vendor: Vendor) -> Option<PathBuf> {
    let (pattern, plain) = names(api, vendor);
    let pattern = Regex::new(&pattern).ok()?;
    let newest = |names: &mut dyn Iterator<Item = String>| {
        // The name without a version is the one that a linker would have taken on Linux.
        let rank = |name: &String| (!cfg!(windows) && *name == plain, name.len(), name.clone());
        names
            .filter(|name| pattern.is_match(name))
            .min_by_key(|name| Reverse(rank(name)))
    };
    let in_directory = |directory: PathBuf| {
        let mut names = fs::read_dir(&directory)
            .ok()?
            .flatten()
            .filter_map(|entry| entry.file_name().into_string().ok());
        Some(directory.join(newest(&mut names)?))
    };
    directories(vendor).into_iter().find_map(in_directory).or_else(|| {
        let cache = fs::read("/etc/ld.so.cache").ok()?;
        let words = cache
            .split(|&byte| byte == 0 || byte == b'/')
            .filter(|word| word.starts_with(plain.as_bytes()));
        newest(&mut words.map(|word| String::from_utf8_lossy(word).into_owned())).map(PathBuf::from)
    })
}

/// The HIP runtimes in this process. Python's wheels add a hash to the file's name.
pub fn loaded_hip_runtimes() -> Vec<PathBuf> {
    let is_runtime = |name: &OsStr| name.to_string_lossy().to_lowercase().contains("amdhip64");
    crate::os::loaded_libraries()
        .into_iter()
        .filter(|path| path.file_name().is_some_and(is_runtime))
        .collect()
}

/// What to tell someone whose library was not found.
pub fn not_found(api: Api, vendor: Vendor) -> String {
    let hint = tree_variables(vendor)[0];
    format!(
        "{} was not found; set {hint} to the tree that holds it",
        names(api, vendor).1
    )
}

/// Something that shows `vendor`'s stack on this machine, working or not.
pub fn sign_of_stack(vendor: Vendor) -> Option<String> {
    let (node, variables): (_, &[&str]) = match vendor {
        Vendor::Amd => ("/dev/kfd", &["ROCM_PATH", "HIP_PATH", "AMDGPU_FAMILIES"]),
        Vendor::Nvidia => ("/dev/nvidiactl", &["CUDA_PATH"]),
    };
    let variable = variables
        .iter()
        .find(|name| env::var_os(name).is_some_and(|value| !value.is_empty()));
    let file = || {
        Some(PathBuf::from(node))
            .filter(|node| node.exists())
            .or_else(|| find(Api::Runtime, vendor))
    };
    variable
        .map(|name| format!("{name} is set"))
        .or_else(|| Some(format!("{} exists", file()?.display())))
}

/// The variables that name a vendor's tree, the usual one first.
fn tree_variables(vendor: Vendor) -> &'static [&'static str] {
    match vendor {
        Vendor::Amd => &["ROCM_PATH", "HIP_PATH"],
        Vendor::Nvidia => &["CUDA_PATH"],
    }
}
