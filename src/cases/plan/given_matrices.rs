//! Runs the selected cases on the files of `--matrix`.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::Plan;
use super::case::Case;
use super::origin::GivenMatrix;
use crate::harness::declared_fields;
use crate::routines::split_bad_arg;
use crate::suite::field::Field;

impl Plan {
    /// Keeps the cases that would compute on a given matrix, and repeats them for each of `paths`.
    ///
    /// Cases that differ only in their own matrix are kept once. Returns the number of cases that take no matrix.
    pub fn use_matrices(&mut self, paths: &[PathBuf]) -> usize {
        let mut kept = Vec::new();
        let mut seen = FxHashSet::default();
        let mut unused = 0;
        for &packed_case in &self.cases {
            let Some(parameters) = self.unpack(packed_case).parameters_without_matrix() else {
                unused += 1;
                continue;
            };
            if seen.insert((packed_case.target, parameters)) {
                kept.push(packed_case);
            }
        }
        let given = |(index, path): (usize, &PathBuf)| {
            let suffix = if paths.len() > 1 {
                format!("_on_{}_{}", index + 1, word_for(path))
            } else {
                String::new()
            };
            GivenMatrix {
                index,
                path: path.clone(),
                suffix,
            }
        };
        self.cases = kept.repeat(paths.len());
        self.given = paths.iter().enumerate().map(given).collect();
        self.recount();
        unused
    }
}

/// Returns the file's name up to its first dot, with `_` for each character that a case's name may not have.
fn word_for(path: &Path) -> String {
    path.file_prefix()
        .unwrap_or_default()
        .to_string_lossy()
        .replace(|letter: char| !letter.is_ascii_alphanumeric(), "_")
}

impl Case<'_> {
    /// Returns the values that still tell this case from others once its matrix is replaced.
    ///
    /// Returns `None` if the case would not compute on a given matrix.
    fn parameters_without_matrix(&self) -> Option<String> {
        let (_, is_bad_arg) = split_bad_arg(self.record.text(Field::Function));
        if is_bad_arg || self.unconditional_skip_reason().is_some() {
            return None;
        }
        let declared = declared_fields(self.target.form()?, &self.record, true);
        if !declared.reads(Field::Filename) {
            return None;
        }
        let fields = declared.declared.iter().map(|declaration| declaration.field);
        let values = fields
            .filter(|field| ![Field::Filename, Field::Pattern].contains(field))
            .chain([Field::KnownBugPlatforms])
            .map(|field| format!("{},", self.record.value(field)));
        Some(values.collect())
    }
}
