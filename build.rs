//! Embeds the suites, matrices and kernels, so that the binary needs no file beside it.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn files_under(directory: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(directory)? {
        let path = entry?.path();
        if path.is_dir() {
            files.extend(files_under(&path)?)
        } else {
            files.push(path)
        }
    }
    files.sort();
    Ok(files)
}

/// Writes `DIRECTORY.rs`: a slice of (path from the package's root, text).
fn embed(root: &Path, directory: &str, extension: &str, out: &Path) -> io::Result<()> {
    println!("cargo::rerun-if-changed={directory}");
    let mut table = String::from("&[\n");
    for path in files_under(&root.join(directory))? {
        if path.extension().is_some_and(|found| found == extension) {
            let name = path
                .strip_prefix(root)
                .map_err(io::Error::other)?
                .to_string_lossy()
                .replace('\\', "/");
            writeln!(table, "({name:?}, include_str!({path:?})),").map_err(io::Error::other)?;
        }
    }
    fs::write(out.join(format!("{directory}.rs")), table + "]")
}

fn main() -> io::Result<()> {
    let variable = |name| env::var_os(name).map(PathBuf::from).ok_or(io::ErrorKind::NotFound);
    let (root, out) = (variable("CARGO_MANIFEST_DIR")?, variable("OUT_DIR")?);
    embed(&root, "suites", "yaml", &out)?;
    embed(&root, "matrices", "mtx", &out)?;
    embed(&root, "kernels", "hip", &out)
}
