//! Parses `{ key: value, ... }` on one line: a `GetParam()` record, a line of rocBLAS's profile log, or a problem
//! of Tensile's.
//!
//! The text is not read as YAML, because the order of the keys and the kind of quotes tell which program wrote it.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::call::{LoggedCall, Notation};
use super::symbols::Symbol;
use super::{UnusableReason, pattern, tensile_problem};

/// Parses `text`, which starts at the opening brace and may go on after the closing one.
pub fn parse(text: &str) -> Result<LoggedCall, UnusableReason> {
    // The groups are the key, the value in double quotes, in single quotes or bare, and the delimiter after it.
    static PAIR: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"^\s*"?([-\w]+)"?\s*:\s*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|([^,{}\[\]"']*?))\s*(,\s*\}|[,}])"#)
    });
    let mut rest = text.strip_prefix('{').ok_or(UnusableReason::Malformed)?;
    let mut call = LoggedCall::new(Notation::Profile);
    loop {
        let pair = PAIR.captures(rest).ok_or(UnusableReason::Malformed)?;
        let value = match pair.get(2) {
            Some(double_quoted) => unescaped(double_quoted.as_str()),
            None => pair.get(3).or(pair.get(4)).map_or("", |value| value.as_str()).into(),
        };
        call.set_logged(&pair[1], &value);
        rest = &rest[pair[0].len()..];
        if pair[5].ends_with('}') {
            break;
        }
    }
    call.take("call_count");
    match call.take("rocblas_function") {
        Some(name) => Symbol::find(&name)?.describe(&mut call),
        None if call.has("function") => call.notation = Notation::Record(text[..text.len() - rest.len()].into()),
        None if call.has(tensile_problem::SIGNATURE_KEY) => return tensile_problem::into_call(call),
        None => return Err(UnusableReason::NoValue("function".into())),
    }
    Ok(call)
}

/// Undoes the escapes of a double-quoted value: a quote, a backslash, or a character that is given by its number.
fn unescaped(text: &str) -> String {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\\(["\\]|u[[:xdigit:]]{4}|U[[:xdigit:]]{8})"#));
    let unescape = |escape: &Captures| {
        let code = u32::from_str_radix(&escape[1][1..], 16).ok();
        code.and_then(char::from_u32)
            .map_or_else(|| escape[1].to_owned(), String::from)
    };
    ESCAPE.replace_all(text, unescape).into_owned()
}
