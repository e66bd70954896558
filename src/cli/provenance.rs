//! Finds out what a run is about to test. The libraries are added once they are loaded.

use std::collections::BTreeMap;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use crate::cases::plan::Plan;
use crate::harness::Settings;
use crate::harness::matrices::{self, Location};
use crate::os::parallel::in_parallel;
use crate::report::provenance::{Provenance, hash_of, hexadecimal};
use crate::run::variables::{holds_a_path, steering_variables};
use crate::verdict::rules::Rules;

pub fn of_run(plan: &Plan, cases: &[u32], settings: &Settings, rules: &Rules) -> Provenance {
    Provenance {
        os: std::env::consts::OS.into(),
        libraries: BTreeMap::new(),
        suites: hexadecimal(plan.suites_hash ^ plan.records_hash),
        matrices: matrix_hashes(plan, cases, settings),
        exclusions: hexadecimal(rules.hash),
        variables: recorded_variables(),
    }
}

fn matrix_hashes(plan: &Plan, cases: &[u32], settings: &Settings) -> BTreeMap<String, String> {
    // Present even where none is given, or a run with `--matrix` would have no key in common with one without.
    let given = Vec::from_iter(settings.given_matrices.iter().map(|path| hash_of(path))).join(" ");
    let hashed = in_parallel(plan.matrix_names(cases), settings.threads, |name| {
        let hash = match matrices::locate(name, &settings.matrix_directories) {
            Some(Location::File(path)) => hash_of(&path),
            Some(Location::Embedded(text)) => hexadecimal(xxh3_64(text.as_bytes())),
            None => "absent".into(),
        };
        (name.to_owned(), hash)
    });
    hashed
        .into_iter()
        .chain([("given by --matrix".into(), given)])
        .collect()
}

fn recorded_variables() -> BTreeMap<String, String> {
    let mut variables = steering_variables();
    for (name, value) in &mut variables {
        // Where a machine keeps its kernels is its own affair.
        if holds_a_path(name) {
            *value = hash_of(Path::new(value));
        }
    }
    variables
}
