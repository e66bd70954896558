//! Keeps text as text in XML and HTML.

use std::fmt::{self, Write};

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
