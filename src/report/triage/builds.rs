//! The order of the builds, which decides whether a history is a regression.

use std::collections::BTreeSet;
use std::path::Path;

use regex::Regex;

use crate::os::text;
use crate::report::error::ReportError;
use crate::report::event::RunInfo;

const MAX_ORDER_BYTES: usize = 256 << 20;
/// Git's shortest.
const SHORTEST_HASH: usize = 4;

pub struct Builds {
    /// The oldest first.
    pub labels: Vec<String>,
    /// They are hashes in the order of their first runs, which a bisection makes meaningless.
    pub is_order_unknown: bool,
}

fn is_hash(label: &str) -> bool {
    label.len() >= SHORTEST_HASH && label.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// Either may be abbreviated.
fn is_same_commit(label: &str, listed: &str) -> bool {
    let common = label.len().min(listed.len());
    is_hash(label) && is_hash(listed) && label[..common].eq_ignore_ascii_case(&listed[..common])
}

impl Builds {
    /// Without a file of their `order`, labels that differ only in their numbers are versions, and others go by their first run.
    pub fn of(runs: &[RunInfo], order: Option<&Path>) -> Result<Self, ReportError> {
        let mut by_start = Vec::from_iter(runs.iter().filter(|run| !run.build.is_empty() || run.backend.is_some()));
        by_start.sort_by(|a, b| a.started.total_cmp(&b.started));
        let mut seen = BTreeSet::new();
        let mut labels = Vec::from_iter(
            by_start
                .iter()
                .map(|run| run.build.clone())
                .filter(|own| seen.insert(own.clone())),
        );
        if let Some(order) = order {
            return Ok(Self {
                labels: as_listed(labels, order)?,
                is_order_unknown: false,
            });
        }
        let has_letters = labels
            .iter()
            .any(|label| label.contains(|letter: char| letter.is_ascii_alphabetic()));
        let is_order_unknown = has_letters && labels.iter().all(|label| is_hash(label));
        let number = Regex::new("[0-9]+").expect("the pattern is valid");
        let are_alike = |pair: &[String]| number.replace_all(&pair[0], "0") == number.replace_all(&pair[1], "0");
        if !is_order_unknown && labels.windows(2).all(are_alike) {
            labels.sort_by_cached_key(|label| {
                Vec::from_iter(
                    number
                        .find_iter(label)
                        .map(|digits| digits.as_str().parse::<u128>().ok()),
                )
            });
        }
        Ok(Self {
            labels,
            is_order_unknown,
        })
    }
}

/// `order` has the newest first, as `git rev-list` prints them. A line is a label, or starts with one.
fn as_listed(labels: Vec<String>, order: &Path) -> Result<Vec<String>, ReportError> {
    let text = std::fs::File::open(order).and_then(|file| text::read(file, MAX_ORDER_BYTES));
    let text = text.map_err(|cause| ReportError::Read {
        path: order.into(),
        cause,
    })?;
    let first_word = |line| str::split_whitespace(line).next().unwrap_or_default();
    let mut placed = Vec::new();
    for build in labels {
        let exact = text
            .lines()
            .position(|line| line.trim() == build || first_word(line) == build);
        match exact.or_else(|| text.lines().position(|line| is_same_commit(&build, first_word(line)))) {
            Some(place) => placed.push((std::cmp::Reverse(place), build)),
            None => {
                return Err(ReportError::UnlistedBuild {
                    order: order.into(),
                    build,
                });
            }
        }
    }
    placed.sort();
    Ok(placed.into_iter().map(|(_, build)| build).collect())
}
