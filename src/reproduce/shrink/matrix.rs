//! Simplifies a case's sparse matrix. It tries a generated matrix, a submatrix, fewer entries, and simpler values.

use std::ops::Range;

use super::search::Search;
use crate::data::generate::Pattern;
use crate::data::matrix_file;
use crate::data::scalar::{ONE, Value};
use crate::data::sparse::Sparse;
use crate::harness::matrices::{self, Location};
use crate::run::delta_debugging;
use crate::suite::field::Field;

/// The number of entries up to which a generated matrix is not worth replacing with a file.
const FEW_ENTRIES: usize = 4;
/// The maximum number of pieces in which entries are dropped. A fault may need thousands of entries.
const MAX_PIECES: usize = 64;

fn submatrix(matrix: &Sparse, rows: Range<usize>, cols: Range<usize>) -> Sparse {
    let inside = matrix
        .entries()
        .filter(|(row, col, _)| rows.contains(row) && cols.contains(col));
    Sparse::from_sorted_entries(
        rows.len(),
        cols.len(),
        inside.map(|(row, col, value)| (row - rows.start, col - cols.start, value)),
    )
}

/// Returns `matrix` without its empty rows and columns. If `keeps_diagonal` is true, an index is dropped only if both
/// its row and its column are empty.
fn compacted(matrix: &Sparse, keeps_diagonal: bool) -> Sparse {
    let mut rows = matrix.row_indices();
    let mut cols = matrix.columns.clone();
    if keeps_diagonal {
        rows.extend(&cols);
        cols.clone_from(&rows);
    }
    for used in [&mut rows, &mut cols] {
        used.sort_unstable();
        used.dedup();
    }
    let new_index = |used: &[usize], index| used.partition_point(|&other| other < index);
    let entries = matrix
        .entries()
        .map(|(row, col, value)| (new_index(&rows, row), new_index(&cols, col), value));
    Sparse::from_sorted_entries(rows.len().max(1), cols.len().max(1), entries)
}

impl Search<'_, '_> {
    /// Returns the case's matrix if it comes from a file.
    fn matrix_of_file(&self) -> Option<Sparse> {
        let case = self.current();
        if !case.reads(Field::Filename) {
            return None;
        }
        let location = match &case.matrix {
            Some(path) => Location::File(path.clone()),
            None => matrices::locate(case.record.matrix_name()?, &[])?,
        };
        location.read().ok()
    }

    /// Returns the generated matrix that the library is given, by dumping a dry run.
    fn generated_matrix(&mut self) -> Option<Sparse> {
        let case = self.current();
        if !case.reads(Field::Filename) || !case.record.has(Field::DataSeed) {
            return None;
        }
        let folder = self.new_file("dump");
        let mut job = case.job(self.run.plan);
        job.instructions.dump = Some(folder.clone());
        job.instructions.dumps_pass = true;
        job.instructions.is_dry = true;
        job.instructions.faults.clear();
        self.verdict(vec![job]);
        matrix_file::read(&folder.join("input-matrix.mtx")).ok()
    }

    /// Tries to replace the case's matrix file with a generated matrix. Most faults do not need their file.
    pub(super) fn generate_matrix(&mut self) {
        let Some(Sparse { rows, cols, .. }) = self.matrix_of_file() else {
            return;
        };
        let no_file = self.current().record.defaults().int(Field::Filename);
        let read_before = self.current().declarations();
        for (max_size, pattern) in [
            (4, Pattern::HalfFull),
            (64, Pattern::HalfFull),
            (usize::MAX, Pattern::Scattered),
        ] {
            let is_generated = self.try_change(|candidate| {
                candidate.matrix = None;
                candidate.record.set(Field::Filename, no_file);
                candidate.record.set(Field::Pattern, pattern as i64);
                // The fields that it reads only now are its dimensions.
                let dimensions = candidate
                    .declarations()
                    .into_iter()
                    .filter(|declaration| !read_before.contains(declaration));
                for (dimension, size) in dimensions.zip([rows, cols]) {
                    candidate.record.set(dimension.field, size.min(max_size) as i64);
                }
            });
            if is_generated {
                return self.report_step("a generated matrix in place of the file".into());
            }
        }
    }

    /// Tries the case with `matrix` as its file, and returns whether that keeps the fault.
    fn try_matrix(&mut self, matrix: &Sparse) -> bool {
        let path = self.new_file("mtx");
        let run = self.run;
        let is_kept = matrix_file::write(matrix, &path).is_ok()
            && self.try_change(|candidate| candidate.set_matrix(run, path.clone()));
        if !is_kept {
            let _ = std::fs::remove_file(path);
        }
        is_kept
    }

    /// Tries to simplify the entries of the matrix, and returns whether the case now has a simpler one.
    pub(super) fn shrink_matrix(&mut self) -> bool {
        let before = self.current().clone();
        let file = self.matrix_of_file();
        let is_generated = file.is_none();
        let Some(mut matrix) = file.or_else(|| self.generated_matrix().filter(|matrix| matrix.nnz() > FEW_ENTRIES))
        else {
            return false;
        };
        let entries = matrix.nnz();
        if is_generated && !self.try_matrix(&matrix) {
            return false;
        }
        self.crop(&mut matrix);
        let kept = delta_debugging::shortest(matrix.entries().collect(), MAX_PIECES, |rest| {
            let smaller = Sparse::from_sorted_entries(matrix.rows, matrix.cols, rest.iter().copied());
            if self.is_out_of_time() {
                None
            } else {
                Some(self.try_matrix(&smaller))
            }
        });
        matrix = Sparse::from_sorted_entries(matrix.rows, matrix.cols, kept);
        for keeps_diagonal in [true, false] {
            self.try_replacing(&mut matrix, |matrix| compacted(matrix, keeps_diagonal));
        }
        if is_generated && 2 * matrix.nnz() > entries {
            self.restore(before);
            return false;
        }
        self.simplify_values(&mut matrix);
        self.report_step(format!(
            "matrix: {entries} entries -> {}, in {} by {}",
            matrix.nnz(),
            matrix.rows,
            matrix.cols
        ));
        true
    }

    /// Replaces `matrix` with `simpler(matrix)` if that keeps the fault, and returns whether it does.
    fn try_replacing(&mut self, matrix: &mut Sparse, simpler: impl FnOnce(&Sparse) -> Sparse) -> bool {
        let candidate = simpler(matrix);
        let is_kept = candidate == *matrix || (!self.is_out_of_time() && self.try_matrix(&candidate));
        if is_kept {
            *matrix = candidate;
        }
        is_kept
    }

    /// Tries to make every value 1, or else its sign, or else a whole number.
    fn simplify_values(&mut self, matrix: &mut Sparse) {
        let simplifications: [fn(Value) -> Value; 3] = [
            |_| ONE,
            |value| Value::new(value.re.signum(), 0.0),
            |value| Value::new(value.re.round(), value.im.round()),
        ];
        for simplify in simplifications {
            if self.try_replacing(matrix, |matrix| matrix.map(|(_, _, value)| simplify(value))) {
                return;
            }
        }
    }

    /// Cuts away a half or a quarter of the rows or the columns, for as long as that keeps the fault.
    fn crop(&mut self, matrix: &mut Sparse) {
        while self.try_cropping_once(matrix) {}
    }

    fn try_cropping_once(&mut self, matrix: &mut Sparse) -> bool {
        let Sparse { rows, cols, .. } = *matrix;
        let parts_of = |size: usize| [0..size.div_ceil(2), size / 2..size, 0..size - size / 4, size / 4..size];
        let corners = parts_of(rows).into_iter().zip(parts_of(cols));
        let row_strips = parts_of(rows).map(|kept| (kept, 0..cols));
        let column_strips = parts_of(cols).map(|kept| (0..rows, kept));
        for (kept_rows, kept_cols) in corners.chain(row_strips).chain(column_strips) {
            let is_smaller = kept_rows.len() < rows || kept_cols.len() < cols;
            if is_smaller && self.try_replacing(matrix, |matrix| submatrix(matrix, kept_rows, kept_cols)) {
                return true;
            }
        }
        false
    }
}
