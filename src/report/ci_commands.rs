//! Keeps printed text from being run as a command by the CI system that reads the log.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

/// Breaks up each logging command of GitHub Actions, Azure Pipelines or TeamCity in `text`.
///
/// Names, labels and reasons come from the user's files, and so may hold such a command.
pub fn escape_ci_commands(text: &str) -> Cow<'_, str> {
    static COMMAND: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?mR)(^[^\S\r\n]*:):|(#)#+((?:vso|teamcity)?\[)").expect("the pattern is valid"));
    // A plain search comes first, because it is much faster on a million lines of passes.
    if text.contains("::") || text.contains("##") {
        COMMAND.replace_all(text, "$1$2 $3")
    } else {
        text.into()
    }
}

#[test]
fn no_ci_command_is_left() {
    let text = "::warning::a\n  ::error::b\r::notice::c ##[error]d ###vso[task.complete] std::vector";
    assert_eq!(
        escape_ci_commands(text),
        ": warning::a\n  : error::b\r: notice::c # [error]d # vso[task.complete] std::vector"
    );
}
