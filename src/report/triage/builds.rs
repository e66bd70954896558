//! Puts the builds in order. That order decides whether a history shows a regression.

use std::cmp::Reverse;
use std::fs::File;
use std::path::Path;

use regex::Regex;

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
    /// True if the labels are commit hashes in the order of their first runs, which a bisection makes meaningless.
    pub is_order_unknown: bool,
}

impl Builds {
    /// Orders the builds of `runs` as the file `order` lists them.
    ///
    /// Without that file, labels that differ only in their numbers are sorted as versions, and any others by the time
    /// of their first run.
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
        let is_order_unknown = has_letters && labels.iter().all(|label| is_hash(label));
        if !is_order_unknown {
            sort_if_versions(&mut labels);
        }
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

/// Sorts `labels` by the numbers in them, if they differ in nothing else.
fn sort_if_versions(labels: &mut [String]) {
    let number = Regex::new("[0-9]+").expect("the pattern is valid");
    let are_alike = |pair: &[String]| number.replace_all(&pair[0], "0") == number.replace_all(&pair[1], "0");
    if labels.windows(2).all(are_alike) {
        labels.sort_by_cached_key(|label| {
            let numbers = number
                .find_iter(label)
                .map(|digits| digits.as_str().parse::<u128>().ok());
            numbers.collect::<Vec<_>>()
        });
    }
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
