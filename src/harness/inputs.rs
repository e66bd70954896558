//! What makes a case's data.

use super::bug_matcher::BugMatcher;
use super::case_error::CaseResult;
use super::matrices::MatrixFiles;
use super::memory::MemoryClaim;
use super::progress::Progress;
use super::settings::Instructions;
use crate::data::random::{DataKind, Random};
use crate::data::scalar::{DataType, Value};
use crate::data::sparse::Sparse;

pub struct Inputs<'a> {
    /// Seeded by the case. Its data depend on the order of the draws, so a released routine keeps that order.
    pub random: Random,
    pub kind: DataKind,
    /// How many threads one large piece of CPU work may use.
    pub threads: usize,
    pub(super) files: &'a MatrixFiles,
    pub(super) memory: MemoryClaim<'a>,
    pub(super) progress: &'a Progress<'a>,
    pub(super) bugs: &'a BugMatcher<'a>,
    pub(super) has_read_file: bool,
    /// How many operands have been made.
    pub(super) operands: usize,
    pub(super) instructions: &'a Instructions,
}

impl Inputs<'_> {
    /// Claims memory for an array of `stored` elements of `ty`, of which `decoded` are in canonical form at
    /// once. Call it before allocating: a case that cannot fit is not run.
    pub fn reserve(&mut self, ty: DataType, stored: usize, decoded: usize) -> CaseResult {
        self.memory.grow(ty, stored, decoded, self.progress)
    }

    /// Random values of the case's kind that `ty` holds exactly.
    pub fn values(&mut self, ty: DataType, count: usize) -> CaseResult<Vec<Value>> {
        self.reserve(ty, count, count)?;
        Ok(self.random.values(ty, self.kind, count))
    }

    /// Records how the case departs from what its parameters say.
    pub fn note(&self, note: &'static str) {
        self.progress.note(note);
    }

    /// Records how the library's matrix differs from the case's file, if it has one and `is_changed`.
    pub fn note_change(&self, is_changed: bool, change: &'static str) {
        if self.has_read_file && is_changed {
            self.note(change);
        }
    }

    /// Whether `keep` has any use for a matrix.
    pub fn keeps_matrices(&self) -> bool {
        self.bugs.has_candidates() || self.instructions.dump.is_some()
    }

    /// Names a matrix that the library is given, for `--dump` and for known bugs.
    pub fn keep(&mut self, name: &str, matrix: &Sparse) {
        self.bugs.set_matrix(matrix);
        self.progress
            .dump
            .borrow_mut()
            .keep(&format!("input-{name}"), || matrix.clone());
    }
}
