//! Our own suites, as `build.rs` embedded them.

/// Path from the package's root, and text.
pub type File = (&'static str, &'static str);

pub const FILES: &[File] = include!(concat!(env!("OUT_DIR"), "/suites.rs"));

/// The files that hold tests. The common files are only included.
pub fn suites() -> impl Iterator<Item = File> {
    FILES.iter().copied().filter(|(path, _)| !path.ends_with("_common.yaml"))
}

pub fn find(name: &str) -> Option<File> {
    FILES.iter().copied().find(|(path, _)| path.strip_suffix(name).is_some_and(|rest| rest.ends_with('/')))
}
