//! Finds matrix files, and caches the ones that were read most recently.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::case_error::{BadMatrixFile, CaseError, CaseResult};
use super::settings::Settings;
use crate::data::sparse::Sparse;
use crate::data::{market, matrix_file};

/// The small matrices that are built into the program, each with its path from the package's root.
pub const EMBEDDED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/matrices.rs"));

/// The cache may use the worker's memory divided by this.
const CACHE_MEMORY_DIVISOR: u64 = 8;

/// The source that a matrix is read from.
#[derive(Clone, Debug, PartialEq)]
pub enum Location {
    File(PathBuf),
    /// The Matrix Market text of a built-in matrix.
    Embedded(&'static str),
}

/// Returns the names of the built-in matrices.
pub fn built_in_names() -> impl Iterator<Item = &'static str> {
    EMBEDDED
        .iter()
        .filter_map(|(path, _)| path.strip_prefix("matrices/")?.strip_suffix(".mtx"))
}

/// Finds the matrix called `name` in `directories`, or else among the built-in ones.
pub fn locate(name: &str, directories: &[PathBuf]) -> Option<Location> {
    if let Some(path) = matrix_file::find(name, directories) {
        return Some(Location::File(path));
    }
    let wanted = format!("matrices/{name}.mtx");
    let (_, text) = EMBEDDED.iter().find(|(path, _)| *path == wanted)?;
    Some(Location::Embedded(text))
}

impl Location {
    pub fn read(&self) -> Result<Sparse, BadMatrixFile> {
        match self {
            Self::File(path) => matrix_file::read(path).map_err(|error| BadMatrixFile(error.to_string())),
            Self::Embedded(text) => market::parse(text.as_bytes()).map_err(|error| BadMatrixFile(error.to_string())),
        }
    }
}

/// A cached file. The first thread that needs it reads it, and others wait for that one.
struct CachedFile {
    location: Location,
    matrix: OnceLock<Result<Sparse, BadMatrixFile>>,
}

impl CachedFile {
    /// Returns the memory that the matrix takes, or 0 if it has not been read.
    fn bytes(&self) -> u64 {
        let Some(Ok(matrix)) = self.matrix.get() else { return 0 };
        (size_of_val(&matrix.offsets[..]) + size_of_val(&matrix.columns[..]) + size_of_val(&matrix.values[..])) as u64
    }
}

/// Finds and reads a worker's matrix files. Suites vary the file faster than most parameters, so recent ones are
/// cached.
pub(super) struct MatrixFiles {
    directories: Vec<PathBuf>,
    /// The files of `--matrix`.
    given: Vec<PathBuf>,
    /// The cached files, most recently used first.
    cache: Mutex<VecDeque<Arc<CachedFile>>>,
    max_cache_bytes: u64,
}

impl MatrixFiles {
    pub fn new(settings: &Settings) -> Self {
        Self {
            directories: settings.matrix_directories.clone(),
            given: settings.given_matrices.clone(),
            cache: Mutex::default(),
            max_cache_bytes: settings.memory / CACHE_MEMORY_DIVISOR,
        }
    }

    /// Returns the location of the matrix that a suite names. The case is skipped if there is none.
    pub fn named(&self, name: &str) -> CaseResult<Location> {
        locate(name, &self.directories)
            .ok_or_else(|| CaseError::unrunnable(format!("the matrix file {name}.bin (or {name}.mtx) was not found")))
    }

    /// Returns the location of one of the files of `--matrix`.
    pub fn given(&self, index: usize) -> Location {
        Location::File(self.given[index].clone())
    }

    /// Calls `convert` with the matrix at `location`, which is read unless it is cached.
    pub fn with_matrix<R>(&self, location: &Location, convert: impl FnOnce(&Sparse) -> CaseResult<R>) -> CaseResult<R> {
        let file = self.touch(location);
        let is_new = file.matrix.get().is_none();
        let matrix = file.matrix.get_or_init(|| location.read());
        if is_new {
            self.evict();
        }
        match matrix {
            Ok(matrix) => convert(matrix),
            Err(error) => Err(CaseError::BadInput(error.clone())),
        }
    }

    /// Returns the cache's entry for `location`, which becomes the most recently used.
    fn touch(&self, location: &Location) -> Arc<CachedFile> {
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        let index = cache.iter().position(|file| file.location == *location);
        let file = match index.and_then(|index| cache.remove(index)) {
            Some(file) => file,
            None => Arc::new(CachedFile {
                location: location.clone(),
                matrix: OnceLock::new(),
            }),
        };
        cache.push_front(Arc::clone(&file));
        file
    }

    /// Drops the least recently used files until the rest fit. The most recent one stays, however large it is.
    fn evict(&self) {
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        let mut bytes = 0;
        let mut fitting = 0;
        for file in cache.iter() {
            bytes += file.bytes();
            if bytes > self.max_cache_bytes {
                break;
            }
            fitting += 1;
        }
        cache.truncate(fitting.max(1));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const A: Location = Location::Embedded("%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 1\n");
    const B: Location = Location::Embedded("%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 2\n");
    const C: Location = Location::Embedded("%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 3\n");
    /// Each of them has two offsets, one column and one complex value.
    const MATRIX_BYTES: u64 = 40;

    fn cached_after(max_cache_bytes: u64, uses: &[Location]) -> Vec<Location> {
        let files = MatrixFiles {
            max_cache_bytes,
            ..MatrixFiles::new(&Settings::default())
        };
        for location in uses {
            assert!(files.with_matrix(location, |_| Ok(())).is_ok());
        }
        let cache = files.cache.into_inner().unwrap();
        cache.iter().map(|file| file.location.clone()).collect()
    }

    #[test]
    fn the_least_recently_used_file_makes_room() {
        assert_eq!(cached_after(3 * MATRIX_BYTES, &[A, B, A, C]), [C, A, B]);
        assert_eq!(cached_after(2 * MATRIX_BYTES, &[A, B, A, C]), [C, A]);
    }

    #[test]
    fn the_last_file_stays_even_if_it_is_too_large() {
        assert_eq!(cached_after(1, &[A, B]), [B]);
    }
}
