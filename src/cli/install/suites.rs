//! Gathers one library's suite files from upstream's source tree, or from any directory that has them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::ctest::SMOKE_SUITE;
use crate::cases::plan::{Plan, Selection};
use crate::cli::program::OldName;
use crate::cli::usage::Usage;
use crate::os::text;
use crate::suite::filter::Filter;
use crate::suite::source::{Input, included_name, readings_of_include};

const MAX_DEPTH: usize = 6;
const MAX_FILE_BYTES: usize = 64 << 20;

/// The text of each suite file, by its name. They are installed side by side.
pub type Files = BTreeMap<String, String>;

fn yaml_files(directory: &Path) -> impl Iterator<Item = Result<PathBuf, walkdir::Error>> {
    let entries = walkdir::WalkDir::new(directory)
        .max_depth(MAX_DEPTH)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    // Newer trees have a set of suites for each backend, under the same names. Those for CUDA are taken only if named.
    let is_for_cuda = |entry: &walkdir::DirEntry| {
        entry.depth() > 0 && entry.file_name() == "cuda" && entry.path().with_file_name("rocm").is_dir()
    };
    let paths = entries
        .filter_entry(move |entry| !is_for_cuda(entry))
        .map(|entry| entry.map(walkdir::DirEntry::into_path));
    paths.filter(|path| {
        path.as_ref().map_or(true, |path| {
            path.extension().is_some_and(|extension| extension == "yaml")
        })
    })
}

/// A suite file as it will be installed.
struct SuiteFile {
    name: String,
    /// Its text, in which each include names a file beside it.
    text: String,
    /// The files that it includes, as indices into the list that holds it.
    includes: Vec<usize>,
}

/// Returns this library's suite files under `directories`, with all that they include. It is empty if there are none.
///
/// A file is the library's if it is named after it, as the root and smoke suites are, or if its includes lead to the
/// library's common file.
pub fn gather(old: &OldName, directories: &[PathBuf]) -> Result<Files, Usage> {
    let found = read_with_includes(directories)?;
    let prefix = format!("{}_", old.component);
    let common = format!("{prefix}common.yaml");
    let mut files = Files::new();
    let mut suites = BTreeSet::new();
    for (index, file) in found.iter().enumerate() {
        let reached = reached_from(index, &found);
        if !file.name.starts_with(&prefix) {
            // The text is searched, so that a suite whose common file is missing is refused and not passed over.
            if !reached.iter().any(|file| file.text.contains(&common)) {
                continue;
            }
            suites.insert(&file.name);
        }
        for SuiteFile { name, text, .. } in reached {
            if files.entry(name.clone()).or_insert_with(|| text.clone()) != text {
                return Err(Usage::Refused(format!(
                    "--suites holds two different files named {name}; name the directories of one version only"
                )));
            }
        }
    }
    if !files.is_empty() && !files.contains_key(old.root_suite) {
        let root = suites.iter().map(|name| format!("---\ninclude: {name}\n")).collect();
        files.insert(old.root_suite.into(), root);
    }
    Ok(files)
}

/// Reads every YAML file under `directories`, and every file that one of them includes.
fn read_with_includes(directories: &[PathBuf]) -> Result<Vec<SuiteFile>, Usage> {
    let mut paths = Vec::new();
    for path in directories.iter().flat_map(|directory| yaml_files(directory)) {
        paths.push(path.map_err(|error| format!("cannot read the suites: {error}"))?);
    }
    let mut files = Vec::new();
    while let Some(path) = paths.get(files.len()).cloned() {
        let source = fs::File::open(&path)
            .and_then(|file| text::read_yaml(file, MAX_FILE_BYTES))
            .map_err(|error| format!("cannot read {}: {error}", path.display()))?;
        let mut file = SuiteFile {
            name: file_name(&path),
            text: String::new(),
            includes: Vec::new(),
        };
        for line in source.lines() {
            if let Some(index) = included_name(line).and_then(|name| find_include(name, &path, &mut paths)) {
                file.text += &format!("include: {}\n", file_name(&paths[index]));
                file.includes.push(index);
            } else {
                file.text.extend([line, "\n"]);
            }
        }
        files.push(file);
    }
    Ok(files)
}

/// Returns the index in `paths` of the file that `includer` means by `name`, and adds that file if it is not there.
///
/// It is sought from the includer's directory, and then by its name among `paths`, which stand for upstream's `-I`.
fn find_include(name: &str, includer: &Path, paths: &mut Vec<PathBuf>) -> Option<usize> {
    for name in readings_of_include(name) {
        let beside = includer.with_file_name(name);
        if beside.is_file() {
            let is_same = |path: &PathBuf| {
                path.file_name() == beside.file_name() && same_file::is_same_file(path, &beside).unwrap_or(false)
            };
            if let Some(index) = paths.iter().position(is_same) {
                return Some(index);
            }
            paths.push(beside);
            return Some(paths.len() - 1);
        }
        if let Some(index) = paths.iter().position(|path| !name.is_empty() && path.ends_with(name)) {
            return Some(index);
        }
    }
    None
}

/// Returns the file at `start`, and all that it includes at any depth.
fn reached_from(start: usize, files: &[SuiteFile]) -> Vec<&SuiteFile> {
    let mut reached = BTreeSet::new();
    let mut pending = vec![start];
    while let Some(index) = pending.pop() {
        if reached.insert(index) {
            pending.extend(&files[index].includes);
        }
    }
    reached.into_iter().map(|index| &files[index]).collect()
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn write(files: &Files, directory: &Path) -> std::io::Result<()> {
    fs::create_dir_all(directory)?;
    files
        .iter()
        .try_for_each(|(name, text)| fs::write(directory.join(name), text))
}

/// Expands the files where they can harm nothing, so that a broken suite never replaces a working one.
pub fn count_cases(old: &OldName, files: &Files) -> Result<usize, Usage> {
    let trial = tempfile::tempdir().and_then(|trial| write(files, trial.path()).map(|()| trial));
    let trial = trial.map_err(|error| format!("cannot create a temporary directory: {error}"))?;
    let directory = format!("{}{}", trial.path().display(), std::path::MAIN_SEPARATOR);
    let count = |suite: &str| {
        let plan = Plan::build(&Selection {
            inputs: vec![Input::File(trial.path().join(suite))],
            include_directories: Vec::new(),
            filter: Filter::new("*", None),
            library: Some(old.library),
        });
        match plan.map_err(|error| error.to_string().replace(&directory, ""))?.len() {
            0 => Err(Usage::Refused(format!(
                "the suites for {} hold no case in {suite}",
                old.program
            ))),
            cases => Ok(cases),
        }
    };
    if files.contains_key(SMOKE_SUITE) {
        count(SMOKE_SUITE)?;
    }
    count(old.root_suite)
}
