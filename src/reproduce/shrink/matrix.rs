//! A simpler sparse matrix: a generated one, a part of it, fewer entries, and plainer values.

use std::ops::Range;

use super::search::Search;
use crate::data::generate::Pattern;
use crate::data::matrix_file;
use crate::data::scalar::{ONE, Value};
use crate::data::sparse::Sparse;
use crate::harness::matrices::{self, Location};
use crate::run::delta_debugging;
use crate::suite::field::Field;

/// A generated matrix with no more entries is not worth a file.
const FEW_ENTRIES: usize = 4;
/// Entries are dropped in at most this many pieces, since a fault may need thousands of them.
const MAX_PIECES: usize = 64;

fn part(matrix: &Sparse, rows: Range<usize>, cols: Range<usize>) -> Sparse {
    let inside = matrix
        .entries()
        .filter(|(row, col, _)| rows.contains(row) && cols.contains(col));
    Sparse::of_sorted(
        rows.len(),
        cols.len(),
        inside.map(|(row, col, value)| (row - rows.start, col - cols.start, value)),
    )
}

/// Without the rows and the columns that have no entry. `keeps_diagonal` drops only those that lack both.
fn compacted(matrix: &Sparse, keeps_diagonal: bool) -> Sparse {
    let (mut rows, mut cols) = (matrix.row_indices(), matrix.columns.clone());
    if keeps_diagonal {
        rows.extend(&cols);
        cols.clone_from(&rows);
    }
    for used in [&mut rows, &mut cols] {
        used.sort_unstable();
        used.dedup();
    }
    let place = |used: &[usize], index| used.partition_point(|&other| other < index);
    let entries = matrix
        .entries()
        .map(|(row, col, value)| (place(&rows, row), place(&cols, col), value));
    Sparse::of_sorted(rows.len().max(1), cols.len().max(1), entries)
}

impl Search<'_, '_> {
    /// `None` unless the case reads a file.
    fn matrix_of_file(&self) -> Option<Sparse> {
        let case = Some(self.current()).filter(|case| case.reads(Field::Filename))?;
        let built_in = || matrices::locate(case.record.matrix_name()?, &[]);
        case.matrix.clone().map(Location::File).or_else(built_in)?.read().ok()
    }

    /// What the library is given of the case's generated matrix.
    fn generated_matrix(&mut self) -> Option<Sparse> {
        let case =
            Some(self.current()).filter(|case| case.reads(Field::Filename) && case.record.has(Field::DataSeed))?;
        let (mut job, folder) = (case.job(self.origin.plan), self.new_file("dump"));
        (job.instructions.dump, job.instructions.dumps_pass) = (Some(folder.clone()), true);
        (job.instructions.is_dry, job.instructions.drills) = (true, Vec::new());
        self.verdict(vec![job]);
        matrix_file::read(&folder.join("input-matrix.mtx")).ok()
    }

    /// Most faults do not need their file, and a generated matrix needs none.
    pub(super) fn generate_matrix(&mut self) {
        let Some(Sparse { rows, cols, .. }) = self.matrix_of_file() else {
            return;
        };
        let no_file = self.current().record.defaults().int(Field::Filename);
        let read_before = self.current().declarations();
        for (most, pattern) in [
            (4, Pattern::HalfFull),
            (64, Pattern::HalfFull),
            (usize::MAX, Pattern::Scattered),
        ] {
            let is_generated = self.attempt(|specimen| {
                specimen.matrix = None;
                specimen.record.set(Field::Filename, no_file);
                specimen.record.set(Field::Pattern, pattern as i64);
                // The fields that it reads only now are its sides.
                let sides = specimen
                    .declarations()
                    .into_iter()
                    .filter(|own| !read_before.contains(own));
                for (side, size) in sides.zip([rows, cols]) {
                    specimen.record.set(side.field, size.min(most) as i64);
                }
            });
            if is_generated {
                return self.tell("a generated matrix in place of the file".into());
            }
        }
    }

    fn attempt_matrix(&mut self, matrix: &Sparse) -> bool {
        let (path, origin) = (self.new_file("mtx"), self.origin);
        let is_kept = matrix_file::write(matrix, &path).is_ok()
            && self.attempt(|specimen| specimen.set_matrix(origin, path.clone()));
        if !is_kept {
            let _ = std::fs::remove_file(path);
        }
        is_kept
    }

    /// Whether the case now has a simpler matrix.
    pub(super) fn shrink_matrix(&mut self) -> bool {
        let (before, file) = (self.current().clone(), self.matrix_of_file());
        let is_generated = file.is_none();
        let Some(mut matrix) = file.or_else(|| self.generated_matrix().filter(|matrix| matrix.nnz() > FEW_ENTRIES))
        else {
            return false;
        };
        let entries = matrix.nnz();
        if is_generated && !self.attempt_matrix(&matrix) {
            return false;
        }
        self.crop(&mut matrix);
        let kept = delta_debugging::shortest(matrix.entries().collect(), MAX_PIECES, |rest| {
            let smaller = Sparse::of_sorted(matrix.rows, matrix.cols, rest.iter().copied());
            (!self.is_out_of_time()).then(|| self.attempt_matrix(&smaller))
        });
        matrix = Sparse::of_sorted(matrix.rows, matrix.cols, kept);
        for keeps_diagonal in [true, false] {
            self.replace(&mut matrix, |matrix| compacted(matrix, keeps_diagonal));
        }
        if is_generated && 2 * matrix.nnz() > entries {
            self.restore(before);
            return false;
        }
        let whole = |value: Value| Value::new(value.re.round(), value.im.round());
        let _ = self.replace(&mut matrix, |matrix| matrix.map(|_| ONE))
            || self.replace(&mut matrix, |matrix| {
                matrix.map(|(_, _, value)| Value::new(value.re.signum(), 0.0))
            })
            || self.replace(&mut matrix, |matrix| matrix.map(|(_, _, value)| whole(value)));
        self.tell(format!(
            "matrix: {entries} entries -> {}, in {} by {}",
            matrix.nnz(),
            matrix.rows,
            matrix.cols
        ));
        true
    }

    /// Whether `matrix` is now what `simpler` makes of it.
    fn replace(&mut self, matrix: &mut Sparse, simpler: impl FnOnce(&Sparse) -> Sparse) -> bool {
        let candidate = simpler(matrix);
        let is_kept = candidate == *matrix || !self.is_out_of_time() && self.attempt_matrix(&candidate);
        if is_kept {
            *matrix = candidate;
        }
        is_kept
    }

    /// Cuts away half of it, or a quarter, for as long as that keeps the fault.
    fn crop(&mut self, matrix: &mut Sparse) {
        loop {
            let (rows, cols) = (matrix.rows, matrix.cols);
            let ends = |size: usize| [0..size.div_ceil(2), size / 2..size, 0..size - size / 4, size / 4..size];
            let corners = ends(rows).into_iter().zip(ends(cols));
            let strips = ends(rows)
                .map(|rows| (rows, 0..cols))
                .into_iter()
                .chain(ends(cols).map(|cols| (0..rows, cols)));
            let mut smaller = corners
                .chain(strips)
                .filter(|part| (part.0.len(), part.1.len()) != (rows, cols));
            if !smaller.any(|(rows, cols)| self.replace(matrix, |matrix| part(matrix, rows, cols))) {
                return;
            }
        }
    }
}
