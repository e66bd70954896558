//! Puts the builds in order. That order decides whether a history shows a regression.

use std::cmp::Reverse;
use std::fs::File;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::cases::replay::pattern;
use crate::os::text;
use crate::report::error::{ReportError, cannot_read};
use crate::report::event::RunInfo;

const MAX_ORDER_FILE_BYTES: usize = 256 << 20;
/// The length of the shortest abbreviated hash that Git accepts.
const MIN_HASH_LENGTH: usize = 4;

/// The builds that some runs tested.
pub struct Builds {
    /// The labels, oldest first.
    pub labels: Vec<String>,
    /// True if the labels are commit hashes in the order of their first runs, which a bisection makes meaningless, or
    /// if their order rests on console logs that have no times.
    pub is_order_unknown: bool,
}

impl Builds {
    /// Orders the builds of `runs` as the file `order` lists them.
    ///
    /// Without that file, labels that differ only in their numbers are sorted as versions, and any others by the time
    /// of their first run. A library's version with its commit is sorted by the version first.
    pub fn new(runs: &[RunInfo], order: Option<&Path>) -> Result<Self, ReportError> {
        let mut labels = labels_by_first_run(runs);
        if let Some(order) = order {
            return Ok(Self {
                labels: sort_as_listed(labels, order)?,
                is_order_unknown: false,
            });
        }
        let has_letters = labels
            .iter()
            .any(|label| label.contains(|c: char| c.is_ascii_alphabetic()));
        let lacks_times = runs.iter().any(|run| run.started == 0.0);
        let is_order_unknown = if has_letters && labels.iter().all(|label| is_hash(label)) {
            true
        } else if labels.iter().all(|label| release_of(label).is_some()) {
            labels.sort_by_cached_key(|label| release_of(label));
            lacks_times
                && labels
                    .windows(2)
                    .any(|pair| release_of(&pair[0]) == release_of(&pair[1]))
        } else {
            !sort_if_versions(&mut labels) && lacks_times
        };
        Ok(Self {
            labels,
            is_order_unknown,
        })
    }
}

fn labels_by_first_run(runs: &[RunInfo]) -> Vec<String> {
    let mut runs: Vec<&RunInfo> = runs
        .iter()
        .filter(|run| !run.build.is_empty() || run.backend.is_some())
        .collect();
    runs.sort_by(|a, b| a.started.total_cmp(&b.started));
    let mut labels = Vec::new();
    for run in runs {
        if !labels.contains(&run.build) {
            labels.push(run.build.clone());
        }
    }
    labels
}

/// Returns the library and the version in a label such as `rocBLAS 5.2.0.1a2b3c4d`.
fn release_of(label: &str) -> Option<(String, [u64; 3])> {
    static RELEASE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"^(rocBLAS|hipSPARSE) ([0-9]+)\.([0-9]+)\.([0-9]+)(?:[.-]\S+)?(?: \(rocSPARSE .*)?$")
    });
    let [library, major, minor, patch] = RELEASE.captures(label)?.extract().1;
    Some((
        library.into(),
        [major.parse().ok()?, minor.parse().ok()?, patch.parse().ok()?],
    ))
}

/// Sorts `labels` by the numbers in them, if they differ in nothing else. Returns whether it did.
fn sort_if_versions(labels: &mut [String]) -> bool {
    let version = pattern(r"[0-9]+(?:\.[0-9]+)*");
    let are_alike = |pair: &[String]| version.replace_all(&pair[0], "0") == version.replace_all(&pair[1], "0");
    let are_versions = labels.windows(2).all(are_alike);
    if are_versions {
        let parts = |dotted: regex::Match| -> Vec<Option<u128>> {
            dotted.as_str().split('.').map(|digits| digits.parse().ok()).collect()
        };
        labels.sort_by_cached_key(|label| version.find_iter(label).map(parts).collect::<Vec<_>>());
    }
    are_versions
}

/// Sorts `labels` oldest first, by a file that lists them newest first, as `git rev-list` does.
///
/// Each line of the file is a label, or starts with one.
fn sort_as_listed(labels: Vec<String>, order: &Path) -> Result<Vec<String>, ReportError> {
    let text = File::open(order)
        .and_then(|file| text::read(file, MAX_ORDER_FILE_BYTES))
        .map_err(|error| cannot_read(order, error))?;
    let first_word = |line| str::split_whitespace(line).next().unwrap_or_default();
    let mut numbered = Vec::new();
    for build in labels {
        let position = text
            .lines()
            .position(|line| line.trim() == build || first_word(line) == build)
            .or_else(|| text.lines().position(|line| is_same_commit(&build, first_word(line))));
        let Some(position) = position else {
            return Err(ReportError::UnlistedBuild {
                order: order.into(),
                build,
            });
        };
        numbered.push((Reverse(position), build));
    }
    numbered.sort();
    Ok(numbered.into_iter().map(|(_, build)| build).collect())
}

fn is_hash(label: &str) -> bool {
    label.len() >= MIN_HASH_LENGTH && label.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// Returns whether two labels are hashes of the same commit. Either may be abbreviated.
fn is_same_commit(a: &str, b: &str) -> bool {
    let common = a.len().min(b.len());
    is_hash(a) && is_hash(b) && a[..common].eq_ignore_ascii_case(&b[..common])
}

#[test]
fn versions_are_sorted_however_many_parts_each_has() {
    let mut labels = ["rocm-7.2.1-3", "rocm-7.10-1", "rocm-7.2-9", "rocm-7-1"].map(String::from);
    assert!(sort_if_versions(&mut labels));
    assert_eq!(labels, ["rocm-7-1", "rocm-7.2-9", "rocm-7.2.1-3", "rocm-7.10-1"]);
}
