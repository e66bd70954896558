//! The suite reader's errors, and the positions that they point to.

/// A position in a suite's text after its includes are spliced in. Both parts count from 0.
#[derive(Clone, Copy, Debug, Default)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// The reason why a suite cannot be used. The text names the file and the line.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SuiteError(pub(super) String);

/// An error or a warning at a position in the spliced text. `Source::explain` turns it into a [`SuiteError`].
#[derive(Clone, Debug)]
pub struct ParseError {
    pub at: Position,
    pub message: String,
}

impl ParseError {
    pub(super) fn new(at: Position, message: impl Into<String>) -> Self {
        Self {
            at,
            message: message.into(),
        }
    }
}

/// Returns "; did you mean ...?" with the candidate that is nearest to `word`, or an empty string if none is near.
pub fn suggestion<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let word = word.to_lowercase();
    let scored = candidates
        .into_iter()
        .map(|other| (strsim::damerau_levenshtein(&word, &other.to_lowercase()), other));
    match scored.min() {
        Some((distance, nearest)) if distance <= word.len().div_ceil(3) => format!("; did you mean `{nearest}`?"),
        _ => String::new(),
    }
}
