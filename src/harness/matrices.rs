//! Matrix files: where they are, and the last few that were read.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::case_error::{BadMatrixFile, CaseError, CaseResult};
use super::settings::Settings;
use crate::data::sparse::Sparse;
use crate::data::{market, matrix_file};

/// Our own small matrices, by path from the package's root.
pub const EMBEDDED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/matrices.rs"));

const FILES_KEPT: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub enum Location {
    File(PathBuf),
    Embedded(&'static str),
}

pub fn built_in_names() -> impl Iterator<Item = &'static str> {
    EMBEDDED
        .iter()
        .filter_map(|(path, _)| path.strip_prefix("matrices/")?.strip_suffix(".mtx"))
}

pub fn locate(name: &str, directories: &[PathBuf]) -> Option<Location> {
    let embedded = || {
        EMBEDDED
            .iter()
            .find(|(path, _)| *path == format!("matrices/{name}.mtx"))
    };
    matrix_file::find(name, directories)
        .map(Location::File)
        .or_else(|| embedded().map(|(_, text)| Location::Embedded(text)))
}

impl Location {
    pub fn read(&self) -> Result<Sparse, BadMatrixFile> {
        match self {
            Self::File(path) => matrix_file::read(path).map_err(|error| BadMatrixFile(error.to_string())),
            Self::Embedded(text) => market::parse(text.as_bytes()).map_err(|error| BadMatrixFile(error.to_string())),
        }
    }
}

type Shared = Arc<OnceLock<Result<Sparse, BadMatrixFile>>>;

/// Finds and reads matrix files. Suites vary the file faster than most parameters, so the last few stay in memory.
pub(super) struct MatrixFiles {
    directories: Vec<PathBuf>,
    given: Vec<PathBuf>,
    recent: Mutex<VecDeque<(Location, Shared)>>,
}

impl MatrixFiles {
    pub fn new(settings: &Settings) -> Self {
        Self {
            directories: settings.matrix_directories.clone(),
            given: settings.given_matrices.clone(),
            recent: Mutex::default(),
        }
    }

    fn entry(&self, location: &Location) -> Shared {
        let mut files = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        let known = files
            .iter()
            .position(|(own, _)| own == location)
            .and_then(|index| files.remove(index));
        let entry = files
            .push_front_mut(known.unwrap_or_else(|| (location.clone(), Shared::default())))
            .1
            .clone();
        files.truncate(FILES_KEPT);
        entry
    }

    pub fn named(&self, name: &str) -> CaseResult<Location> {
        locate(name, &self.directories)
            .ok_or_else(|| CaseError::Unrunnable(format!("the matrix file {name}.bin (or {name}.mtx) was not found")))
    }

    /// `place` counts the files of `--matrix`.
    pub fn given(&self, place: usize) -> Location {
        Location::File(self.given[place].clone())
    }

    /// The file's matrix, with `convert` applied.
    pub fn with<R>(&self, location: &Location, convert: impl FnOnce(&Sparse) -> CaseResult<R>) -> CaseResult<R> {
        let entry = self.entry(location);
        convert(
            entry
                .get_or_init(|| location.read())
                .as_ref()
                .map_err(|file| CaseError::BadInput(file.clone()))?,
        )
    }
}
