//! `--matrix`: keeps the cases that would compute on a given matrix, once each, and repeats them for every file.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{Case, Plan};
use crate::harness::declarations;
use crate::routines::split_bad_arg;
use crate::suite::field::Field;

pub struct GivenMatrix {
    /// Among the files, from 0.
    pub place: usize,
    pub path: PathBuf,
    /// Ends the names of its cases. It is empty where there is only one file.
    pub suffix: String,
}

impl Plan {
    /// Gives the number of selected cases that had no use for a matrix.
    pub fn use_matrices(&mut self, paths: &[PathBuf]) -> usize {
        let (mut kept, mut seen, mut unused) = (Vec::new(), FxHashSet::default(), 0);
        for &planned in &self.cases {
            match self.view(planned).beside_its_matrix() {
                Some(rest) => kept.extend(seen.insert((planned.target, rest)).then_some(planned)),
                None => unused += 1,
            }
        }
        let given = |(place, path): (usize, &PathBuf)| {
            let suffix = if paths.len() > 1 {
                format!("_on_{}_{}", place + 1, word_for(path))
            } else {
                String::new()
            };
            GivenMatrix {
                place,
                path: path.clone(),
                suffix,
            }
        };
        (self.cases, self.given) = (kept.repeat(paths.len()), paths.iter().enumerate().map(given).collect());
        self.recount();
        unused
    }
}

/// The file's name up to its first dot, in the letters that a case's name may have.
fn word_for(path: &Path) -> String {
    path.file_prefix()
        .unwrap_or_default()
        .to_string_lossy()
        .replace(|letter: char| !letter.is_ascii_alphanumeric(), "_")
}

impl Case<'_> {
    /// All that still tells this case from others once its matrix is given. `None` if it would not compute on that.
    fn beside_its_matrix(&self) -> Option<String> {
        let is_bad_arg = split_bad_arg(self.record.text(Field::Function)).1;
        let form = self
            .target
            .form()
            .filter(|_| !is_bad_arg && self.never_runs().is_none())?;
        let read = Vec::from_iter(
            declarations(form, &self.record, true)
                .iter()
                .map(|declaration| declaration.field),
        );
        let rest = read
            .iter()
            .filter(|field| ![Field::Filename, Field::Pattern].contains(field));
        let values = rest
            .chain(&[Field::KnownBugPlatforms])
            .map(|&field| format!("{},", self.record.value(field)));
        read.contains(&Field::Filename).then(|| values.collect())
    }
}
