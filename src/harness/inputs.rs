//! The source of a case's data, and the memory that it may use.

use super::attempt::Attempt;
use super::case_error::CaseResult;
use super::matrices::MatrixFiles;
use super::memory::MemoryClaim;
use super::progress::Progress;
use crate::data::random::{DataKind, Random};
use crate::data::scalar::{DataType, Value};
use crate::data::sparse::Sparse;

/// Generates a case's data from its seed, within the worker's memory budget.
pub struct Inputs<'a> {
    /// The case's random number generator. The data depend on the order in which values are requested, so a released
    /// routine must keep that order.
    pub random: Random,
    /// The kind of random values that the suite asks for.
    pub kind: DataKind,
    /// True if the library rejects NaN, infinite and subnormal values even where it does not use them. An operand's
    /// poison is then finite.
    pub forbids_abnormal_values: bool,
    pub(super) files: &'a MatrixFiles,
    pub(super) memory: MemoryClaim<'a>,
    pub(super) progress: &'a Progress<'a>,
    pub(super) attempt: &'a Attempt<'a>,
    pub(super) has_read_file: bool,
    /// The number of operands so far. Each gets a different poison in its gaps.
    pub(super) operand_count: usize,
}

impl Inputs<'_> {
    /// Reserves memory for an array of `stored` elements of `ty`, of which `decoded` are held as `Value`s at one time.
    ///
    /// Call it before allocating. A case that cannot fit is skipped.
    pub fn reserve(&mut self, ty: DataType, stored: usize, decoded: usize) -> CaseResult {
        self.memory.grow(ty, stored, decoded, self.progress)
    }

    /// Generates random values of the case's kind that `ty` holds exactly.
    pub fn values(&mut self, ty: DataType, count: usize) -> CaseResult<Vec<Value>> {
        self.reserve(ty, count, count)?;
        Ok(self.random.values(ty, self.kind, count))
    }

    /// Records how the case departs from what its parameters say.
    pub fn note(&self, note: &'static str) {
        self.progress.note(note);
    }

    /// Records how the library's matrix differs from the case's file, if the case has a file and `is_changed` is true.
    pub fn note_change(&self, is_changed: bool, change: &'static str) {
        if self.has_read_file && is_changed {
            self.note(change);
        }
    }

    /// Returns whether `register_matrix` has any use for a matrix, so that building one for it is worthwhile.
    pub fn wants_matrices(&self) -> bool {
        self.attempt.bugs.has_candidates() || self.attempt.observers.iter().any(|observer| observer.wants_matrices())
    }

    /// Registers a sparse matrix that the library is given. Known bugs may depend on it, and `--dump` writes it.
    pub fn register_matrix(&mut self, name: &str, matrix: &Sparse) {
        self.attempt.bugs.set_matrix(matrix);
        self.notify_generated(name, &|| matrix.clone());
    }

    pub(super) fn notify_generated(&self, name: &str, matrix: &dyn Fn() -> Sparse) {
        for observer in self.attempt.observers {
            observer.input_generated(name, matrix);
        }
    }
}
