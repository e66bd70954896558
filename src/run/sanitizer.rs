//! Supports libraries that were built with AddressSanitizer.
//!
//! The sanitizer's runtime must be the first library in a process. This program is not linked with it, so a worker has
//! to be started with it in `LD_PRELOAD`.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::machine::MachineRequest;
use crate::api::function::Api;
use crate::api::vendor::Vendor;
use crate::device::libraries;

/// The starts of the file names of GCC's and Clang's runtimes.
const RUNTIME_PREFIXES: [&str; 2] = ["libasan.", "libclang_rt.asan"];

/// Returns the runtime that one of the requested libraries, or one that they depend on, is linked with.
pub fn needed_runtime(request: &MachineRequest) -> Option<PathBuf> {
    let given = request.paths.iter().map(|(_, path)| path.clone());
    let apis = request.needed.iter().map(|library| library.api()).chain([Api::Runtime]);
    let installed = apis.filter_map(|api| libraries::find(api, Vendor::Amd));
    given.chain(installed).find_map(|library| runtime_of(&library))
}

/// Asks the system's loader which runtime it would load with `library`.
fn runtime_of(library: &Path) -> Option<PathBuf> {
    let listing = Command::new("ldd")
        .arg(std::path::absolute(library).ok()?)
        .output()
        .ok()?;
    // A line is `name => path (address)`.
    for line in String::from_utf8_lossy(&listing.stdout).lines() {
        if let Some((name, resolved)) = line.trim_start().split_once(" => ")
            && RUNTIME_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
            && let Some((path, _)) = resolved.rsplit_once(" (")
        {
            return Some(path.into());
        }
    }
    None
}

/// Returns the variables with which a worker loads `runtime` first. What the user has set in them stays in force.
pub fn variables(runtime: &Path) -> [(&'static str, OsString); 2] {
    // A worker never frees its handles, and the leak checker would report them all.
    [
        prepend("LD_PRELOAD", runtime.into()),
        prepend("ASAN_OPTIONS", "detect_leaks=0".into()),
    ]
}

fn prepend(name: &'static str, mut value: OsString) -> (&'static str, OsString) {
    if let Some(inherited) = env::var_os(name) {
        value.push(":");
        value.push(inherited);
    }
    (name, value)
}
