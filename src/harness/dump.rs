//! `--dump`: a failed case's data as Matrix Market files.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use crate::data::dense::Dense;
use crate::data::market;
use crate::data::scalar::Value;
use crate::data::sparse::Sparse;

/// Does nothing, and costs nothing, unless a directory was asked for.
#[derive(Default)]
pub(super) struct Dump {
    directory: Option<PathBuf>,
    matrices: Vec<(String, Sparse)>,
}

impl Dump {
    pub fn new(directory: Option<&Path>) -> Self {
        Self {
            directory: directory.map(Into::into),
            matrices: Vec::new(),
        }
    }

    /// The first matrix kept under a name is the one written.
    pub fn keep(&mut self, name: &str, matrix: impl FnOnce() -> Sparse) {
        if self.directory.is_some() && self.matrices.iter().all(|(own, _)| own != name) {
            self.matrices.push((name.into(), matrix()));
        }
    }

    pub fn keep_dense(&mut self, name: &str, matrix: impl FnOnce() -> Dense) {
        self.keep(name, || Sparse::of_dense(&matrix()));
    }

    pub fn keep_column(&mut self, name: &str, values: impl FnOnce() -> Vec<Value>) {
        self.keep_dense(name, || Dense::column(values()));
    }

    pub fn write(&self) -> io::Result<()> {
        let Some(directory) = &self.directory else {
            return Ok(());
        };
        fs::create_dir_all(directory)?;
        let write = |(name, matrix): &(String, Sparse)| {
            market::write(
                matrix,
                BufWriter::new(File::create(directory.join(format!("{}.mtx", name.replace(' ', "-"))))?),
            )
        };
        self.matrices.iter().try_for_each(write)
    }
}
