//! Recognises the calls of other ROCm libraries in an application's log, so that none is dropped in silence.

use std::sync::LazyLock;

use regex::Regex;

use super::pattern;
use super::symbols::is_housekeeping;
use crate::suite::library::OTHER_LIBRARIES;

/// Returns the library whose call is logged on `line`, unless that is rocBLAS or there is no call.
pub fn library_called_on(line: &str) -> Option<&'static str> {
    // The forms are a benchmark's command, MIOpen's driver, a trace of the roc libraries, and one of the Lt libraries.
    static CALL: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r#"(?-u:\b)([A-Za-z]+)-bench(?:\.exe)?["']? +-"#,
            r"|(MIOpen)Driver(?:\.exe)? +[a-z0-9]+ +-",
            r"|(?-u:\b)(roc[a-z]+)_([a-z0-9]+)[a-z0-9_]*,[^\s,]",
            r"|\[([A-Z]+LT)\]\[",
        ))
    });
    // This is the group that holds the first word of a traced function.
    const VERB: usize = 4;
    let call = CALL.captures(line)?;
    if call.get(VERB).is_some_and(|verb| is_housekeeping(verb.as_str())) {
        return None;
    }
    let name = call.iter().skip(1).flatten().next()?.as_str();
    let mut libraries = OTHER_LIBRARIES.into_iter().chain(["hipSPARSE"]);
    libraries.find(|library| library.eq_ignore_ascii_case(name))
}
