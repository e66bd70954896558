//! Checks the three import rules on which the design depends.

use std::fs;
use std::path::Path;

/// Returns the files under `src/FOLDER` that name the top-level module `module`.
fn importers(folder: &str, module: &str) -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(folder);
    let import = regex::Regex::new(&format!(r"\bcrate::(\{{[^;]*)?\b{module}\b")).unwrap();
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(root) {
        let path = entry.unwrap().into_path();
        if path.is_file() && import.is_match(&fs::read_to_string(&path).unwrap()) {
            files.push(path.display().to_string());
        }
    }
    files
}

#[track_caller]
fn assert_does_not_import(folder: &str, module: &str) {
    assert_eq!(
        importers(folder, module),
        Vec::<String>::new(),
        "{folder} must not import {module}"
    );
}

// If they shared arithmetic, their comparison could not fail.
#[test]
fn the_references_and_the_cpu_backend_do_not_import_each_other() {
    assert_does_not_import("reference", "cpu_backend");
    assert_does_not_import("cpu_backend", "reference");
}

#[test]
fn the_suite_reader_knows_no_routine() {
    assert_does_not_import("suite", "routines");
    assert_does_not_import("suite", "harness");
}

// Reports read the stream of events, so they work on a stored journal too.
#[test]
fn reports_do_not_import_the_runner() {
    assert_does_not_import("report", "run");
}

#[test]
fn an_import_is_found() {
    assert!(!importers("routines", "reference").is_empty());
}
