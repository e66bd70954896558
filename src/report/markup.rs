//! Keeps text as text in XML, in HTML and in a CI job's log.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::sync::LazyLock;

use regex::Regex;

/// Safe in an element and in a quoted attribute.
#[derive(Clone, Copy)]
pub struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let is_special = |c: char| c < ' ' || matches!(c, '<' | '>' | '&' | '"' | '\'' | '\u{fffe}' | '\u{ffff}');
        let mut rest = self.0;
        while let Some((at, special)) = rest.char_indices().find(|(_, c)| is_special(*c)) {
            out.write_str(&rest[..at])?;
            match special {
                '<' | '>' | '&' | '"' | '\'' | '\t' | '\n' | '\r' => write!(out, "&#{};", u32::from(special)),
                // XML has no way to write the others.
                _ => out.write_char(char::REPLACEMENT_CHARACTER),
            }?;
            rest = &rest[at + special.len_utf8()..];
        }
        out.write_str(rest)
    }
}

/// `text` with nothing in it that a CI engine would take for a command, since names, labels and reasons are the user's.
pub fn inert(text: &str) -> Cow<'_, str> {
    static COMMAND: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?mR)(^[^\S\r\n]*:):|(#)#+((?:vso|teamcity)?\[)").expect("the pattern is valid"));
    // Searching for the signs first keeps a million green lines fast.
    if text.contains("::") || text.contains("##") {
        COMMAND.replace_all(text, "$1$2 $3")
    } else {
        text.into()
    }
}

#[test]
fn no_command_of_a_ci_engine_is_left() {
    let text = "::warning::a\n  ::error::b\r::notice::c ##[error]d ###vso[task.complete] std::vector";
    assert_eq!(
        inert(text),
        ": warning::a\n  : error::b\r: notice::c # [error]d # vso[task.complete] std::vector"
    );
}
