//! Writes a case's data as Matrix Market files, for `--dump`.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::data::array::Array;
use crate::data::dense::Dense;
use crate::data::market;
use crate::data::scalar::Value;
use crate::data::sparse::Sparse;
use crate::data::spread::Spread;
use crate::device::buffers::{Contents, Role};
use crate::device::scope::Scope;
use crate::harness::observer::{Observer, OpenedSession, SessionEvent, SessionInfo, SessionObserver};
use crate::harness::{Execution, Instructions};
use crate::verdict::judge::KnownBugs;
use crate::verdict::{Outcome, Verdict};

/// Collects a case's inputs, arguments and first wrong output, and writes them if the case fails.
pub struct DumpWriter<'a> {
    directory: &'a Path,
    instructions: &'a Instructions,
    /// The matrices to write, each with the stem of its file's name.
    matrices: Mutex<Vec<(String, Sparse)>>,
}

impl<'a> DumpWriter<'a> {
    pub fn new(directory: &'a Path, instructions: &'a Instructions) -> Self {
        Self {
            directory,
            instructions,
            matrices: Mutex::default(),
        }
    }

    fn matrices(&self) -> MutexGuard<'_, Vec<(String, Sparse)>> {
        self.matrices.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Keeps a matrix to be written, unless one with this name is kept already.
    fn keep(&self, name: &str, matrix: impl FnOnce() -> Sparse) {
        let mut matrices = self.matrices();
        if matrices.iter().all(|(kept, _)| kept != name) {
            matrices.push((name.into(), matrix()));
        }
    }

    fn write(&self) -> io::Result<()> {
        fs::create_dir_all(self.directory)?;
        for (name, matrix) in self.matrices().iter() {
            let path = self.directory.join(format!("{}.mtx", name.replace(' ', "-")));
            market::write(matrix, BufWriter::new(File::create(path)?))?;
        }
        Ok(())
    }

    fn is_wanted(&self, verdict: &Verdict) -> bool {
        match verdict.outcome {
            // A failure that known bugs explain is going to be excused.
            Outcome::Failed(_) => self.instructions.known_bugs != KnownBugs::Skip || verdict.findings.is_empty(),
            Outcome::Passed => self.instructions.dumps_pass,
            Outcome::Skipped { .. } | Outcome::NotRun { .. } => false,
        }
    }
}

impl Observer for DumpWriter<'_> {
    fn wants_matrices(&self) -> bool {
        true
    }

    fn input_generated(&self, name: &str, matrix: &dyn Fn() -> Sparse) {
        self.keep(&format!("input-{name}"), matrix);
    }

    fn before_device(&self, _: &mut Execution) {
        // The case has failed before and may crash, so its inputs are written now. `finish` reports any error.
        if self.instructions.is_rerun && !self.instructions.is_dry {
            let _ = self.write();
        }
    }

    fn open_session(&self, _: &mut Scope, _: SessionInfo) -> OpenedSession<'_> {
        Ok(Some(Box::new(ArgumentCollector(self))))
    }

    fn output_wrong(&self, got: &[Value], reference: &Dense) {
        self.keep("output", || {
            Sparse::from_dense(&Dense {
                values: got.to_vec(),
                ..*reference
            })
        });
        self.keep("reference", || Sparse::from_dense(reference));
    }

    fn finish(&self, verdict: &mut Verdict) {
        if !self.is_wanted(verdict) {
            return;
        }
        let Err(error) = self.write() else { return };
        let remark = format!("the case could not be dumped: {error}");
        match &mut verdict.outcome {
            Outcome::Failed(failure) => failure.message += &format!("\n{remark}"),
            _ if verdict.note.is_empty() => verdict.note = remark,
            _ => verdict.note += &format!("; {remark}"),
        }
    }
}

/// Keeps each array of a session, exactly as the library is given it.
struct ArgumentCollector<'a>(&'a DumpWriter<'a>);

impl SessionObserver for ArgumentCollector<'_> {
    fn event(&mut self, event: SessionEvent) {
        if let SessionEvent::BufferAdded {
            name, contents, role, ..
        } = event
            && role != Role::Workspace
        {
            self.0.keep(&format!("argument-{name}"), || match contents {
                Contents::Far(array, spread) => far_row(array, spread),
                Contents::Given(_) | Contents::Poison(..) => {
                    Sparse::from_dense(&Dense::column(contents.to_array().values()))
                }
            });
        }
    }
}

/// Returns the stored elements of a far array, each at its offset in one row. A reader of a column that long would
/// allocate gigabytes for its row offsets.
fn far_row(array: &Array, spread: &Spread) -> Sparse {
    let mut row = Sparse::with_capacity(1, array.len() + spread.skipped(), array.len());
    for index in 0..array.len() {
        row.push(spread.offset_of(index), array.get(index));
    }
    row.end_row();
    row
}
