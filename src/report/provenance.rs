//! Records exactly what a run tested, so that only runs of the same thing are merged or resumed.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

/// The note for a merge or a resumed run in which a journal has no provenance.
pub const MISSING_PROVENANCE_NOTE: &str =
    "a journal does not record what it tested, so only its cases' names, its seed and its versions could be compared";

/// The placeholder for the hash of a file that cannot be read.
pub const ABSENT: &str = "absent";

/// The hashes of a run's inputs. Each is XXH3, in hexadecimal.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Provenance {
    pub os: String,
    /// The hash of each library under test and of those that do its work, by file name. Empty if none was loaded.
    pub libraries: BTreeMap<String, String>,
    /// The hash of the suites' lines, with their includes expanded.
    pub suites: String,
    /// The hash of each matrix that this shard's cases name, or `absent`.
    pub matrices: BTreeMap<String, String>,
    /// The hash of the rules files.
    pub exclusions: String,
    /// The environment variables that affect a GPU library. A path is replaced by the hash of what it names.
    pub variables: BTreeMap<String, String>,
}

impl Provenance {
    /// Names the first input in which the two runs differ.
    pub fn difference(&self, other: &Self) -> Option<String> {
        if self.os != other.os {
            return Some("operating system".into());
        }
        let both_loaded_libraries = !self.libraries.is_empty() && !other.libraries.is_empty();
        if both_loaded_libraries && let Some(file) = first_differing_key(&self.libraries, &other.libraries) {
            return Some(format!("library file {file}"));
        }
        if self.suites != other.suites {
            return Some("text of the suites".into());
        }
        // Shards need different matrices, so only those that both runs used are compared.
        for (name, hash) in &self.matrices {
            if other.matrices.get(name).is_some_and(|other_hash| other_hash != hash) {
                return Some(format!("matrix {name}"));
            }
        }
        if self.exclusions != other.exclusions {
            return Some("list of exclusions".into());
        }
        first_differing_key(&self.variables, &other.variables).map(|name| format!("value of {name}"))
    }
}

/// Returns a key that only one of the maps has, or for which their values differ.
fn first_differing_key<'a>(a: &'a BTreeMap<String, String>, b: &'a BTreeMap<String, String>) -> Option<&'a String> {
    a.keys().chain(b.keys()).find(|key| a.get(*key) != b.get(*key))
}

/// Formats a hash as a journal stores it.
pub fn hexadecimal(hash: u64) -> String {
    format!("{hash:016x}")
}

/// Returns the hash of a file or a directory, or [`ABSENT`] if it cannot be read.
pub fn hash_of(path: &Path) -> String {
    let hash = if path.is_file() {
        hash_file(path)
    } else {
        hash_directory(path)
    };
    hash.map_or_else(|_| ABSENT.into(), hexadecimal)
}

fn hash_file(path: &Path) -> io::Result<u64> {
    let mut hasher = Xxh3::new();
    let mut file = io::BufReader::with_capacity(1 << 18, File::open(path)?);
    io::copy(&mut file, &mut hasher)?;
    Ok(hasher.digest())
}

/// Hashes only the names and sizes of a directory's entries, because a directory of kernels holds gigabytes.
fn hash_directory(path: &Path) -> io::Result<u64> {
    let mut sizes = BTreeMap::new();
    for entry in path.read_dir()? {
        let entry = entry?;
        sizes.insert(entry.file_name(), entry.path().metadata()?.len());
    }
    let mut hasher = Xxh3::new();
    for (name, size) in sizes {
        hasher.update(name.as_encoded_bytes());
        hasher.update(&size.to_le_bytes());
    }
    Ok(hasher.digest())
}
