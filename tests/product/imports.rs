//! Imports go one way. Tests' own code may import anything.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// A module may import only those before it.
const TOP_LEVEL: &[&str] = &[
    "os",
    "data",
    "suite",
    "reference",
    "device",
    "host",
    "verdict",
    "parameters",
    "rules",
    "profile",
    "judge",
    "reproducer",
    "routines",
    "select",
    "report",
    "run",
    "shrink",
    "cli",
    "testing",
];
const INSIDE_CLI: &[&str] = &[
    "usage",
    "output",
    "args",
    "program",
    "notes",
    "rules",
    "from",
    "replay",
    "cases",
    "setup",
    "list",
    "explain",
    "reports",
    "provenance",
    "resume",
    "shrinking",
    "exploring",
    "console_style",
    "sharding",
    "run",
    "doctor",
    "expand",
    "known_bugs",
    "install",
    "matrices",
    "parity",
    "self_check",
];

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// A file's code, without comments and what is under `#[cfg(test)]`. It relies on rustfmt's indentation.
fn product_code(file: &Path) -> String {
    let text = fs::read_to_string(file).unwrap();
    let (mut code, mut lines) = (String::new(), text.lines());
    while let Some(line) = lines.next() {
        if let Some(indent) = line.strip_suffix("#[cfg(test)]") {
            let ends_item = |line: &&str| {
                line.strip_prefix(indent).is_some_and(|rest| !rest.starts_with(' ') && rest.ends_with([';', '}']))
            };
            lines.find(ends_item);
        } else if !line.trim_start().starts_with("//") {
            code.extend([line, "\n"]);
        }
    }
    code
}

/// Whether `file`, or a directory above it, is declared by `#[cfg(test)] mod NAME;`.
fn is_test_module(file: &Path) -> bool {
    file.ancestors().take_while(|path| *path != source()).any(|path| {
        let directory = path.parent().unwrap();
        let declaration = format!("#[cfg(test)]\nmod {};", path.file_stem().unwrap().display());
        let parents = [directory.join("mod.rs"), directory.with_extension("rs")];
        parents.iter().any(|parent| fs::read_to_string(parent).is_ok_and(|text| text.contains(&declaration)))
    })
}

/// The first name of each path that follows `prefix`, in braces or not.
fn names_after(prefix: &str, code: &str) -> BTreeSet<String> {
    let mut names = BTreeSet::<String>::new();
    let first_name = |path: &str| path.trim_start().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect();
    let starts_path = |at: usize| !code[..at].ends_with(|c: char| c.is_alphanumeric() || ":_".contains(c));
    for (at, _) in code.match_indices(prefix).filter(|(at, _)| starts_path(*at)) {
        let rest = &code[at + prefix.len()..];
        if !rest.starts_with('{') {
            names.insert(first_name(rest));
            continue;
        }
        let mut depth = 0;
        for (at, sign) in rest.match_indices(['{', '}', ',']) {
            depth += i32::from(sign == "{") - i32::from(sign == "}");
            match (depth, sign) {
                (0, _) => break,
                (1, "{" | ",") => drop(names.insert(first_name(&rest[at + 1..]))),
                _ => {}
            }
        }
    }
    names.retain(|name| !["", "super"].contains(&name.as_str()));
    names
}

/// What breaks `order` among the modules in `root`, which `crate_path` names.
fn violations(root: &Path, crate_path: &str, order: &[&str]) -> Vec<String> {
    let mut found = Vec::new();
    let files = walkdir::WalkDir::new(root).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    for file in files.filter(|file| file.extension().is_some_and(|own| own == "rs") && !is_test_module(file)) {
        let relative = file.strip_prefix(root).unwrap().with_extension("");
        let modules = Vec::from_iter(relative.iter().map(|name| name.to_str().unwrap()).filter(|name| *name != "mod"));
        let ([module, ..], false) = (&modules[..], matches!(modules[..], ["lib" | "main"])) else { continue };
        let place = order.iter().position(|own| own == module).unwrap_or_else(|| panic!("`{module}` has no place"));
        let code = product_code(&file);
        for name in &names_after(crate_path, &code) | &names_after(&"super::".repeat(modules.len()), &code) {
            if !order[..=place].contains(&name.as_str()) {
                found.push(format!("{} imports `{name}`", file.display()));
            }
        }
    }
    found
}

#[test]
fn top_level_modules_import_one_way() {
    assert_eq!(violations(&source(), "crate::", TOP_LEVEL), [""; 0]);
}

#[test]
fn the_modules_of_cli_import_one_way() {
    assert_eq!(violations(&source().join("cli"), "crate::cli::", INSIDE_CLI), [""; 0]);
}

#[test]
fn the_reference_and_the_host_library_share_no_code() {
    let host_first = ["os", "data", "suite", "device", "host", "reference"];
    let order =
        Vec::from_iter(host_first.iter().chain(TOP_LEVEL.iter().filter(|own| !host_first.contains(own))).copied());
    let found = violations(&source(), "crate::", &order);
    assert!(!found.iter().any(|line| line.ends_with("`reference`")), "{found:#?}");
}

#[test]
fn an_import_against_the_order_is_found() {
    let reversed = Vec::from_iter(TOP_LEVEL.iter().rev().copied());
    assert!(violations(&source(), "crate::", &reversed).iter().any(|line| line.ends_with("imports `select`")));
    assert_eq!(Vec::from_iter(names_after("crate::", "use crate::{a::{x, y}, b}; crate::c::f()")), ["a", "b", "c"]);
}

#[test]
fn the_architecture_page_lists_the_modules_in_that_order() {
    let table = include_str!("../../docs/architecture.md").split("\n## ").next().unwrap();
    let listed = table.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next()).skip(1);
    assert_eq!(Vec::from_iter(listed), TOP_LEVEL);
}
