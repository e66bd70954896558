//! Gathers one library's suite files from upstream's source tree, or from any directory that has them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::ctest::SMOKE_SUITE;
use crate::cases::plan::{Plan, Selection};
use crate::cli::error::{CliError, Context};
use crate::cli::program::UpstreamProgram;
use crate::os::text;
use crate::suite::source::{Input, included_name, readings_of_include};

const MAX_DEPTH: usize = 6;
const MAX_FILE_BYTES: usize = 64 << 20;

/// The text of each suite file, by its name. They are installed side by side.
pub type Files = BTreeMap<String, String>;

fn find_yaml_files(directory: &Path) -> Result<Vec<PathBuf>, walkdir::Error> {
    // Newer trees have a set of suites for each backend, under the same names. Those for CUDA are taken only if named.
    let is_for_cuda = |entry: &walkdir::DirEntry| {
        entry.depth() > 0 && entry.file_name() == "cuda" && entry.path().with_file_name("rocm").is_dir()
    };
    let walk = walkdir::WalkDir::new(directory)
        .max_depth(MAX_DEPTH)
        .follow_links(true)
        .sort_by_file_name();
    let mut paths = Vec::new();
    for entry in walk.into_iter().filter_entry(|entry| !is_for_cuda(entry)) {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "yaml") {
            paths.push(path);
        }
    }
    Ok(paths)
}

/// A suite file as it will be installed.
struct SuiteFile {
    name: String,
    /// The file's text, in which each include names a file beside it.
    text: String,
    /// The files that it includes, as indices into the list that holds it.
    includes: Vec<usize>,
}

/// Returns this library's suite files under `directories`, with all that they include. It is empty if there are none.
///
/// A file is the library's if it is named after it, as the root and smoke suites are, or if its includes lead to the
/// library's common file.
pub fn gather(upstream: &UpstreamProgram, directories: &[PathBuf]) -> Result<Files, CliError> {
    let found = read_with_includes(directories)?;
    let prefix = format!("{}_", upstream.component);
    let common = format!("{prefix}common.yaml");
    let mut files = Files::new();
    let mut suites = BTreeSet::new();
    for (index, file) in found.iter().enumerate() {
        let reached = with_includes(index, &found);
        if !file.name.starts_with(&prefix) {
            // The text is searched, so that a suite whose common file is missing is rejected and not ignored.
            if !reached.iter().any(|file| file.text.contains(&common)) {
                continue;
            }
            suites.insert(&file.name);
        }
        for SuiteFile { name, text, .. } in reached {
            if files.entry(name.clone()).or_insert_with(|| text.clone()) != text {
                return Err(CliError::invalid(format!(
                    "--suites holds two different files named {name}; name the directories of one version only"
                )));
            }
        }
    }
    if !files.is_empty() && !files.contains_key(upstream.root_suite) {
        let root = suites.iter().map(|name| format!("---\ninclude: {name}\n")).collect();
        files.insert(upstream.root_suite.into(), root);
    }
    Ok(files)
}

/// Reads every YAML file under `directories`, and every file that one of them includes.
fn read_with_includes(directories: &[PathBuf]) -> Result<Vec<SuiteFile>, CliError> {
    let mut paths = Vec::new();
    for directory in directories {
        paths.extend(find_yaml_files(directory).context(|| "cannot read the suites".into())?);
    }
    // `paths` grows as includes are found, so this loop ends when every path has been read.
    let mut files = Vec::new();
    while let Some(path) = paths.get(files.len()).cloned() {
        let source = fs::File::open(&path)
            .and_then(|file| text::read_yaml(file, MAX_FILE_BYTES))
            .context(|| format!("cannot read {}", path.display()))?;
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
/// It is looked for beside the includer, and then by name among `paths`, which stand in for upstream's `-I`.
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
fn with_includes(start: usize, files: &[SuiteFile]) -> Vec<&SuiteFile> {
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

/// Writes `files` into `directory`, which must exist.
pub fn write(files: &Files, directory: &Path) -> io::Result<()> {
    for (name, text) in files {
        fs::write(directory.join(name), text)?;
    }
    Ok(())
}

/// Returns the number of cases in the root suite, and checks that it and the smoke suite each have some.
///
/// The files are expanded in a temporary directory, so that a broken suite never replaces a working one.
pub fn count_cases(upstream: &UpstreamProgram, files: &Files) -> Result<usize, CliError> {
    let temporary = tempfile::tempdir().context(|| "cannot create a temporary directory".into())?;
    write(files, temporary.path()).context(|| "cannot write into a temporary directory".into())?;
    if files.contains_key(SMOKE_SUITE) {
        count_cases_of(upstream, temporary.path(), SMOKE_SUITE)?;
    }
    count_cases_of(upstream, temporary.path(), upstream.root_suite)
}

fn count_cases_of(upstream: &UpstreamProgram, directory: &Path, suite: &str) -> Result<usize, CliError> {
    let selection = Selection {
        library: Some(upstream.library),
        ..Selection::all_of(vec![Input::File(directory.join(suite))])
    };
    let plan = Plan::build(&selection).map_err(|error| {
        // The temporary directory would mean nothing to the user, so it is left out of the message.
        let prefix = format!("{}{}", directory.display(), std::path::MAIN_SEPARATOR);
        CliError::invalid(error.to_string().replace(&prefix, ""))
    })?;
    if plan.len() == 0 {
        return Err(CliError::invalid(format!(
            "the suites for {} hold no case in {suite}",
            upstream.name
        )));
    }
    Ok(plan.len())
}
