//! What a run tested, so that only runs of the same thing are joined.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

pub const UNRECORDED: &str =
    "a journal does not record what it tested, so only its cases' names, its seed and its versions could be compared";

/// Hashes are XXH3, in hexadecimal.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Provenance {
    pub os: String,
    /// The hash of each library under test and of those that do its work, by file name. Empty if none was loaded.
    pub libraries: BTreeMap<String, String>,
    /// The hash of the suites' lines, includes spliced in.
    pub suites: String,
    /// The hash of each matrix that this shard's cases name, or `absent`.
    pub matrices: BTreeMap<String, String>,
    pub exclusions: String,
    /// Those that steer a GPU library. One that names a file or a directory has the hash of that.
    pub variables: BTreeMap<String, String>,
}

impl Provenance {
    pub fn difference(&self, other: &Self) -> Option<String> {
        let differing = |own: &BTreeMap<String, String>, other: &BTreeMap<String, String>| {
            own.keys()
                .chain(other.keys())
                .find(|key| own.get(*key) != other.get(*key))
                .cloned()
        };
        let both_loaded = !self.libraries.is_empty() && !other.libraries.is_empty();
        // Shards need different matrices.
        let matrix = self
            .matrices
            .iter()
            .find(|(name, own)| other.matrices.get(*name).is_some_and(|hash| hash != *own));
        let differences = [
            (self.os != other.os).then(|| "operating system".into()),
            differing(&self.libraries, &other.libraries)
                .filter(|_| both_loaded)
                .map(|file| format!("library file {file}")),
            (self.suites != other.suites).then(|| "text of the suites".into()),
            matrix.map(|(name, _)| format!("matrix {name}")),
            (self.exclusions != other.exclusions).then(|| "list of exclusions".into()),
            differing(&self.variables, &other.variables).map(|name| format!("value of {name}")),
        ];
        differences.into_iter().flatten().next()
    }
}

pub fn hexadecimal(hash: u64) -> String {
    format!("{hash:016x}")
}

/// Of a file's contents. A directory of kernels has gigabytes, so there it is of the names and sizes in it.
pub fn hash_of(path: &Path) -> String {
    let mut hasher = Xxh3::new();
    let mut hash = || {
        if path.is_file() {
            return io::copy(
                &mut io::BufReader::with_capacity(1 << 18, File::open(path)?),
                &mut hasher,
            )
            .map(drop);
        }
        let entries = path
            .read_dir()?
            .map(|entry| entry.and_then(|entry| Ok((entry.file_name(), entry.path().metadata()?.len()))));
        for (name, len) in entries.collect::<io::Result<BTreeMap<_, _>>>()? {
            hasher.update(name.as_encoded_bytes());
            hasher.update(&len.to_le_bytes());
        }
        Ok(())
    };
    hash().map_or_else(|_| "absent".into(), |()| hexadecimal(hasher.digest()))
}
