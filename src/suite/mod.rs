//! YAML suites to records: includes, parsing, expansion, known bugs and de-duplication.

mod document;
pub mod embedded;
pub mod expand;
pub mod field;
pub mod filter;
mod finish;
mod item;
mod known_bugs;
pub mod library;
pub mod name;
pub mod portable;
pub mod record;
pub mod schema;
pub mod source;
mod spelling;
pub mod strides;
pub mod values;
pub mod yaml;

use source::Mark;

/// A suite that cannot be used. The text names the file and the line.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SuiteError(String);

/// A fault at a place in the spliced text, which `Source::explain` turns into a `SuiteError`.
#[derive(Clone, Debug)]
pub struct Mistake {
    pub at: Mark,
    pub message: String,
}

impl Mistake {
    fn new(at: Mark, message: impl Into<String>) -> Self {
        Self {
            at,
            message: message.into(),
        }
    }
}

/// "; did you mean ...?" for the candidate nearest to `word`, if any is near.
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
