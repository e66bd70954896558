//! Formats counts, lists and times for messages.

use std::time::{Duration, UNIX_EPOCH};

/// Returns a count with its noun, as in `1 test` or `2 tests`.
pub fn counted(count: usize, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{plural}")
}

/// Joins the first `max` names with commas, and says how many more there are.
pub fn abbreviated_list(names: impl IntoIterator<Item = impl AsRef<str>>, max: usize) -> String {
    let names: Vec<_> = names.into_iter().collect();
    let shown: Vec<&str> = names.iter().take(max).map(AsRef::as_ref).collect();
    let shown = shown.join(", ");
    if names.len() > max {
        format!("{shown} and {} more", names.len() - max)
    } else {
        shown
    }
}

/// Joins a few names, such as those of routines or machines, so that they fit in part of a line.
pub fn short_list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    abbreviated_list(names, 6)
}

/// Joins the counts that are not 0 with their labels, as in `3 fixed, 1 slower`. Returns `None` if all are 0.
pub fn nonzero_counts(counts: &[(usize, &str)]) -> Option<String> {
    let parts: Vec<String> = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, label)| format!("{count} {label}"))
        .collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

/// Replaces line breaks and other control characters with spaces.
pub fn on_one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Formats seconds since 1970 as `2026-01-31T23:59:59Z`.
pub fn timestamp(seconds: f64) -> String {
    const YEAR_9999: u64 = 253_370_764_800;
    let since_epoch = Duration::from_secs((seconds as u64).min(YEAR_9999));
    humantime::format_rfc3339_seconds(UNIX_EPOCH + since_epoch).to_string()
}
