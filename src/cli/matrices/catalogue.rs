//! Reads a catalogue of matrices in the SuiteSparse collection, which has one `GROUP/NAME MD5` line for each.

use crate::cli::error::CliError;

/// The catalogue of the matrices that upstream's suites use.
pub const BUILT_IN: &str = include_str!("../../../matrices/catalogue.txt");

/// One matrix of a catalogue. Its group and name are safe to use in a path and in a URL.
pub struct Entry<'a> {
    pub group: &'a str,
    pub name: &'a str,
    /// The checksum of its archive.
    pub md5: &'a str,
}

/// Parses a catalogue. Blank lines, and lines that start with `#`, are ignored.
pub fn parse(text: &str) -> Result<Vec<Entry<'_>>, CliError> {
    let mut entries = Vec::new();
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let words: Vec<&str> = line.split(['/', ' ', '\t']).filter(|word| !word.is_empty()).collect();
        match words[..] {
            [group, name, md5] if is_plain(group) && is_plain(name) => entries.push(Entry { group, name, md5 }),
            _ => {
                return Err(CliError::invalid(format!(
                    "line {number} of the catalogue is not `GROUP/NAME MD5`"
                )));
            }
        }
    }
    Ok(entries)
}

fn is_plain(word: &str) -> bool {
    word.chars()
        .all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'))
}
