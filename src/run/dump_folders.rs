//! Chooses the folder that `--dump` writes each case into.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use regex::Regex;
use xxhash_rust::xxh3::xxh3_64;

use crate::report::output_file::first_free_name;

/// The maximum number of bytes of a case's name that its folder's name keeps. File systems allow 255.
const MAX_NAME_BYTES: usize = 220;

/// The options of `--dump`, which say what to write and where.
#[derive(Clone)]
pub struct DumpOptions {
    pub directory: PathBuf,
    /// True if the cases that pass are written too.
    pub includes_passes: bool,
    /// The names that `directory` held before this run, in lower case. None of them is written to.
    earlier_names: Arc<BTreeSet<String>>,
}

impl DumpOptions {
    /// Records what `directory` already holds. It need not exist yet.
    pub fn new(directory: &Path, includes_passes: bool) -> io::Result<Self> {
        let mut earlier_names = BTreeSet::new();
        if directory.exists() {
            for entry in directory.read_dir()? {
                earlier_names.insert(entry?.file_name().to_string_lossy().to_lowercase());
            }
        }
        Ok(Self {
            directory: directory.into(),
            includes_passes,
            earlier_names: Arc::new(earlier_names),
        })
    }

    /// Returns the folder of the case with this name. It is the same throughout a run, and no other case has it.
    pub fn folder_of(&self, case: &str) -> PathBuf {
        let is_taken = |name: &str| self.earlier_names.contains(&name.to_lowercase());
        self.directory.join(first_free_name(&folder_name(case), is_taken))
    }
}

/// Turns a case's name into a portable file name. A hash of the name is appended if that loses any of it.
fn folder_name(case: &str) -> String {
    static PLAIN_NAME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)^\w+/\w+\.\w+/\w+$").expect("the pattern is valid"));
    let name = case
        .trim_start_matches("_/")
        .replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
    // Windows does not tell upper case from lower case.
    if PLAIN_NAME.is_match(case) && name.len() <= MAX_NAME_BYTES && !cfg!(windows) {
        return name;
    }
    let end = &name[name.len().saturating_sub(MAX_NAME_BYTES)..];
    format!("{end}-{:016x}", xxh3_64(case.as_bytes()))
}

#[test]
fn names_that_differ_only_in_what_a_file_name_cannot_hold_get_different_folders() {
    let long = "9".repeat(300);
    let names = [
        "größe",
        "grüße",
        "a b",
        "a+b",
        "a/b",
        &format!("a{long}"),
        &format!("b{long}"),
    ];
    let folders: BTreeSet<String> = names
        .iter()
        .map(|name| folder_name(&format!("_/axpy.blas1/quick_{name}")))
        .collect();
    assert_eq!(folders.len(), names.len());
    assert!(folders.iter().all(|folder| folder.len() < 250));
}
