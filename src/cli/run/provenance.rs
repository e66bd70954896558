//! Hashes the inputs of a run for its journal. The supervisor adds the libraries once they are loaded.

use std::collections::BTreeMap;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use crate::cases::plan::Plan;
use crate::harness::Settings;
use crate::harness::matrices::{self, Location};
use crate::os::parallel::parallel_map;
use crate::report::provenance::{ABSENT, Provenance, hash_of, hexadecimal};
use crate::run::Options;
use crate::run::variables::{holds_a_path, steering_variables};

/// Returns the provenance of a run of `cases`, without its libraries.
pub fn of_run(plan: &Plan, cases: &[u32], options: &Options) -> Provenance {
    Provenance {
        os: std::env::consts::OS.into(),
        libraries: BTreeMap::new(),
        suites: hexadecimal(plan.suites_hash ^ plan.records_hash),
        matrices: matrix_hashes(plan, cases, &options.settings),
        exclusions: hexadecimal(options.rules.hash),
        variables: recorded_variables(),
    }
}

fn matrix_hashes(plan: &Plan, cases: &[u32], settings: &Settings) -> BTreeMap<String, String> {
    let named = parallel_map(plan.matrix_names(cases), settings.threads, |name| {
        let hash = match matrices::locate(name, &settings.matrix_directories) {
            Some(Location::File(path)) => hash_of(&path),
            Some(Location::Embedded(text)) => hexadecimal(xxh3_64(text.as_bytes())),
            None => ABSENT.into(),
        };
        (name.to_owned(), hash)
    });
    let mut hashes: BTreeMap<String, String> = named.into_iter().collect();
    // Only the keys that two runs share are compared, so this one is present even if there is no --matrix.
    let given: Vec<String> = settings.given_matrices.iter().map(|path| hash_of(path)).collect();
    hashes.insert("given by --matrix".into(), given.join(" "));
    hashes
}

fn recorded_variables() -> BTreeMap<String, String> {
    let mut variables = steering_variables();
    for (name, value) in &mut variables {
        // Two machines may keep the same kernels under different paths.
        if holds_a_path(name) {
            *value = hash_of(Path::new(value));
        }
    }
    variables
}
