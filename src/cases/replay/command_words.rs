//! Splits a recorded command line back into its words. It undoes `os::quote`, for Unix and for Windows.

use std::sync::LazyLock;

use regex::Regex;

use super::pattern;

/// Returns the words of `command`, without their quotes.
pub fn split(command: &str) -> Vec<String> {
    static PIECE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"'([^']*)'|"((?:[^"]|"")*)"|\\(')|\^(%)|(\s+)|(.)"#));
    // These are the numbers of two of the pattern's groups.
    const DOUBLE_QUOTED: usize = 2;
    const SPACE: usize = 5;

    let mut words = Vec::new();
    let mut word: Option<String> = None;
    for piece in PIECE.captures_iter(command) {
        if piece.get(SPACE).is_some() {
            if let Some(word) = word.take() {
                words.push(word);
            }
        } else if let Some(quoted) = piece.get(DOUBLE_QUOTED) {
            word.get_or_insert_default()
                .push_str(&quoted.as_str().replace("\"\"", "\""));
        } else if let Some(text) = piece.iter().skip(1).flatten().next() {
            word.get_or_insert_default().push_str(text.as_str());
        }
    }
    if let Some(word) = word {
        words.push(word);
    }
    words
}

#[test]
fn quoted_words_come_back_as_they_were() {
    let words = [
        "plain",
        "two words",
        "it's",
        "",
        r#"{ function: "axpy" }"#,
        "100%",
        r"C:\rocm\bin",
        "*",
    ];
    assert_eq!(split(&words.map(crate::os::quote).join(" ")), words);
    assert_eq!(
        split(r#"C:\bin\a.exe "say ""hi""" "5"^%"""#),
        [r"C:\bin\a.exe", r#"say "hi""#, "5%"]
    );
}
