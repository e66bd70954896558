//! Embeds the suites, matrices and kernels, so that the binary needs no file beside it, and hashes the HTML script.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sha2::{Digest, Sha256};

fn main() -> io::Result<()> {
    let root = path_from_cargo("CARGO_MANIFEST_DIR")?;
    let out_dir = path_from_cargo("OUT_DIR")?;
    embed(&root, "suites", "yaml", &out_dir)?;
    embed(&root, "matrices", "mtx", &out_dir)?;
    embed(&root, "kernels", "hip", &out_dir)?;
    export_script_hash(&root)
}

fn path_from_cargo(variable: &str) -> io::Result<PathBuf> {
    let value = env::var_os(variable).ok_or_else(|| io::Error::other(format!("{variable} is not set")))?;
    Ok(value.into())
}

/// Writes `DIRECTORY.rs`, which holds a slice with the path and the text of each file that has `extension`.
///
/// The paths are relative to the package's root, and use forward slashes.
fn embed(root: &Path, directory: &str, extension: &str, out_dir: &Path) -> io::Result<()> {
    println!("cargo::rerun-if-changed={directory}");
    let mut source = String::from("&[\n");
    for path in files_under(&root.join(directory))? {
        if path.extension().is_some_and(|found| found == extension) {
            let relative = path.strip_prefix(root).map_err(io::Error::other)?;
            let name = relative.to_string_lossy().replace('\\', "/");
            source += &format!("({name:?}, include_str!({path:?})),\n");
        }
    }
    fs::write(out_dir.join(format!("{directory}.rs")), source + "]")
}

/// Returns the files under `directory` at any depth, sorted by path.
fn files_under(directory: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(directory)? {
        let path = entry?.path();
        if path.is_dir() {
            files.extend(files_under(&path)?);
        } else {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

/// Sets `SEARCH_SCRIPT_HASH` to the hash by which an HTML report's Content Security Policy allows its one script.
fn export_script_hash(root: &Path) -> io::Result<()> {
    const SCRIPT: &str = "src/report/html/search.js";
    println!("cargo::rerun-if-changed={SCRIPT}");
    // A browser normalises line endings before it hashes a script.
    let script = fs::read_to_string(root.join(SCRIPT))?.replace("\r\n", "\n");
    let hash = BASE64_STANDARD.encode(Sha256::digest(script));
    println!("cargo::rustc-env=SEARCH_SCRIPT_HASH=sha256-{hash}");
    Ok(())
}
