//! Replaces the suites in a ROCm tree, so that no suite of an earlier install is left to run.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::suites::{self, Files};
use crate::report::output_file::unused_path;
use crate::report::provenance::hash_of;

/// The file that lists each installed suite with its hash, so the next install can tell which were edited or added.
const MANIFEST: &str = "installed-files.txt";

/// Makes `files` the only suites in `directory`.
///
/// An earlier suite is deleted if it is as `install` wrote it. Any other is moved to a new directory beside this one,
/// whose path is returned.
pub fn replace(directory: &Path, files: &Files) -> io::Result<Option<PathBuf>> {
    let backup = unused_path(directory.parent().unwrap_or(directory), "earlier-suites", "");
    // A link may lead into the user's source tree, where nothing must change.
    if directory.is_symlink() {
        fs::rename(directory, &backup)?;
    }
    fs::create_dir_all(directory)?;

    let manifest = fs::read_to_string(directory.join(MANIFEST)).unwrap_or_default();
    let unchanged: BTreeSet<&str> = manifest.lines().collect();
    for entry in directory.read_dir()?.collect::<io::Result<Vec<_>>>()? {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name == MANIFEST || unchanged.contains(manifest_line(directory, &name).as_str()) {
            fs::remove_file(entry.path())?;
        } else if name.ends_with(".yaml") || files.contains_key(&name) {
            fs::create_dir_all(&backup)?;
            fs::rename(entry.path(), backup.join(entry.file_name()))?;
        }
    }

    suites::write(files, directory)?;
    let manifest: String = files.keys().map(|name| manifest_line(directory, name) + "\n").collect();
    fs::write(directory.join(MANIFEST), manifest)?;
    Ok(backup.symlink_metadata().is_ok().then_some(backup))
}

fn manifest_line(directory: &Path, name: &str) -> String {
    format!("{} {name}", hash_of(&directory.join(name)))
}
