//! Implements `--gtest_flagfile`, which reads more arguments from a file.

use std::ffi::OsString;
use std::fs::File;

use crate::cli::error::{CliError, Context};
use crate::os::text;

const MAX_FLAG_FILE_BYTES: usize = 16 << 20;

/// Replaces each `--gtest_flagfile=FILE` among `words` with that file's lines.
pub fn expand_flag_files(words: impl Iterator<Item = OsString>) -> Result<Vec<OsString>, CliError> {
    let mut expanded = Vec::new();
    for word in words {
        let Some(path) = word.to_str().and_then(|word| word.strip_prefix("--gtest_flagfile=")) else {
            expanded.push(word);
            continue;
        };
        let text = File::open(path)
            .and_then(|file| text::read(file, MAX_FLAG_FILE_BYTES))
            .context(|| format!("cannot read {path}"))?;
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        expanded.extend(lines.map(OsString::from));
    }
    Ok(expanded)
}
