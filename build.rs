//! Embeds the suites, matrices and kernels, so that the binary needs no file beside it. It also hashes the HTML
//! script, and records the commit and the target for `--version`.

use std::path::{Path, PathBuf};
use std::process::Command;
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
    export_build_description(&root)?;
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
            // An absolute path would go stale if the sources move, or if another copy shares the target directory.
            source += &format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {name:?}))),\n");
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

/// Sets `BUILD_COMMIT` and `BUILD_TARGET`.
fn export_build_description(root: &Path) -> io::Result<()> {
    const SHORT_HASH_LENGTH: usize = 9;
    let commit = archived_commit()
        .or_else(|| packaged_commit(root))
        .or_else(|| checked_out_commit(root));
    let short = commit.as_deref().and_then(|commit| commit.get(..SHORT_HASH_LENGTH));
    println!("cargo::rustc-env=BUILD_COMMIT={}", short.unwrap_or("unknown"));
    let target = env::var("TARGET").map_err(io::Error::other)?;
    println!("cargo::rustc-env=BUILD_TARGET={target}");
    Ok(())
}

/// Returns the commit that `git archive` has written into this file, as `.gitattributes` asks.
fn archived_commit() -> Option<String> {
    const COMMIT: &str = "$Format:%H$";
    (!COMMIT.starts_with('$')).then(|| COMMIT.into())
}

/// Returns the commit that `cargo package` has recorded.
fn packaged_commit(root: &Path) -> Option<String> {
    let record = fs::read_to_string(root.join(".cargo_vcs_info.json")).ok()?;
    let (_, rest) = record.split_once("\"sha1\"")?;
    rest.split('"').nth(1).map(String::from)
}

/// Returns the commit of a checkout, and has cargo run this script again when it changes.
fn checked_out_commit(root: &Path) -> Option<String> {
    // Sources that were unpacked inside another project's checkout must not take its commit.
    if !root.join(".git").exists() {
        return None;
    }
    let git = |arguments: &[&str]| {
        let output = Command::new("git").args(arguments).current_dir(root).output().ok()?;
        let text = String::from_utf8(output.stdout).ok()?;
        output.status.success().then(|| text.trim().to_owned())
    };
    let path_of = |name: &str| Some(root.join(git(&["rev-parse", "--git-path", name])?));
    let mut watched = vec![path_of("HEAD")?, path_of("reftable")?];
    if let Some(branch) = git(&["symbolic-ref", "--quiet", "HEAD"]) {
        // A packed branch has no file until its next commit, so the directory in which that will appear stands for it.
        let file = path_of(&branch)?;
        watched.push(file.ancestors().find(|path| path.exists())?.into());
    }
    // Cargo takes a missing path for a changed one, and would rebuild every time.
    for path in watched.iter().filter(|path| path.exists()) {
        println!("cargo::rerun-if-changed={}", path.display());
    }
    git(&["rev-parse", "HEAD"])
}
