//! Tests that a released case keeps its data. Each line of `released_data.txt` pins all the inputs of one case.
//!
//! A hash changes only when a generator is corrected on purpose.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use md5::{Digest, Md5};

use crate::support::Sandbox;

const PINS: &str = include_str!("../../fixtures/released_data.txt");

struct Pin {
    hash: &'static str,
    case: &'static str,
}

fn pins_of(suite: &str) -> Vec<Pin> {
    let pin = |line: &'static str| match Vec::from_iter(line.split(' '))[..] {
        [own, hash, case] if own == suite => Some(Pin { hash, case }),
        _ => None,
    };
    PINS.lines().filter_map(pin).collect()
}

/// Returns a hash of the set of a dumped case's arrays, whatever their names. Scalars and counts are left out.
fn hash_of_arguments(directory: &Path) -> String {
    let mut arrays = BTreeSet::new();
    for file in fs::read_dir(directory).unwrap().map(Result::unwrap) {
        if file.file_name().to_string_lossy().starts_with("argument-") {
            let text = fs::read_to_string(file.path()).unwrap();
            let sizes = text.lines().nth(1).unwrap().split(' ');
            let elements: usize = sizes.take(2).map(|size| size.parse::<usize>().unwrap()).product();
            arrays.extend((elements > 2).then_some(text));
        }
    }
    Md5::digest(String::from_iter(arrays))
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

fn check(sandbox: &Sandbox, pins: &[Pin], words: &str) {
    let filter = Vec::from_iter(pins.iter().map(|pin| pin.case)).join(":");
    let words = format!("{words} --filter {filter} --inject no-op@* --reruns 0 --dump dump");
    assert_eq!(sandbox.journal_of(&words, 1).counts(), [0, pins.len(), 0, 0]);
    let has_changed = |pin: &&Pin| {
        let mut folder = pin.case.trim_start_matches("_/").replace(['/', '.'], "-");
        if cfg!(windows) {
            folder += &format!("-{:016x}", xxhash_rust::xxh3::xxh3_64(pin.case.as_bytes()));
        }
        hash_of_arguments(&sandbox.path("dump").join(folder)) != pin.hash
    };
    let changed = Vec::from_iter(pins.iter().filter(has_changed).map(|pin| pin.case));
    assert!(
        changed.is_empty(),
        "these cases have other data than at their release: {changed:#?}"
    );
}

#[test]
#[ignore = "long"]
fn built_in_cases_keep_their_data_on_any_number_of_threads() {
    for words in ["--jobs 1", "--jobs 5"] {
        check(&Sandbox::new(), &pins_of("built-in"), words);
    }
}

#[test]
fn cases_of_suites_that_include_our_common_files_keep_their_data() {
    let sandbox = Sandbox::new();
    sandbox.write("suite.yaml", include_str!("../../fixtures/upstream_style.yaml"));
    check(&sandbox, &pins_of("upstream-style"), "--yaml suite.yaml");
}
