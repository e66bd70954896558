//! The files under `suites/`, as `build.rs` embedded them.

/// An embedded file: its path from the package's root, and its text.
pub type File = (&'static str, &'static str);

const FILES: &[File] = include!(concat!(env!("OUT_DIR"), "/suites.rs"));
const RULES_DIRECTORY: &str = "suites/rules/";

/// Returns the files that hold tests. That leaves out the common files, which are only included.
pub fn suites() -> impl Iterator<Item = File> {
    includable().filter(|(path, _)| !path.ends_with("_common.yaml"))
}

/// Returns the built-in rules, one file for each library.
pub fn rules() -> impl Iterator<Item = File> {
    FILES
        .iter()
        .copied()
        .filter(|(path, _)| path.starts_with(RULES_DIRECTORY))
}

/// Finds the file that an `include:` line names.
pub fn find(name: &str) -> Option<File> {
    includable().find(|(path, _)| path.strip_suffix(name).is_some_and(|rest| rest.ends_with('/')))
}

fn includable() -> impl Iterator<Item = File> {
    FILES
        .iter()
        .copied()
        .filter(|(path, _)| !path.starts_with(RULES_DIRECTORY))
}
