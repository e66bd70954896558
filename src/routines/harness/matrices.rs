//! A sparse case's matrix: from its file, or generated.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::{Step, Stop, Trial};
use crate::data::formats::Blocks;
use crate::data::generate::{self, Pattern};
use crate::data::options::Direction;
use crate::data::scalar::{DataType, ZERO};
use crate::data::sparse::Sparse;
use crate::data::{formats, market, matrix_file};
use crate::profile::Case;
use crate::suite::field::Field;

/// Our own small matrices, by path from the package's root.
pub const EMBEDDED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/matrices.rs"));

const FILES_KEPT: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub enum Location {
    File(PathBuf),
    Embedded(&'static str),
}

/// What a generated pattern places, in a matrix of blocks.
#[derive(Clone, Copy, PartialEq)]
pub enum Seeds {
    Elements,
    Blocks,
}

pub fn locate(name: &str, directories: &[PathBuf]) -> Option<Location> {
    let embedded = || EMBEDDED.iter().find(|(path, _)| *path == format!("matrices/{name}.mtx"));
    matrix_file::find(name, directories)
        .map(Location::File)
        .or_else(|| embedded().map(|(_, text)| Location::Embedded(text)))
}

impl Location {
    pub fn read(&self) -> Result<Sparse, String> {
        match self {
            Self::File(path) => matrix_file::read(path).map_err(|error| error.to_string()),
            Self::Embedded(text) => market::parse(text.as_bytes()).map_err(|error| error.to_string()),
        }
    }
}

type Shared = Arc<OnceLock<Result<Sparse, String>>>;

/// Suites vary the file faster than most parameters, so the last few stay in memory.
#[derive(Default)]
pub(super) struct MatrixCache(Mutex<VecDeque<(Location, Shared)>>);

impl MatrixCache {
    fn entry(&self, location: &Location) -> Shared {
        let mut files = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = files.iter().position(|(own, _)| own == location).and_then(|index| files.remove(index));
        let entry = files.push_front_mut(known.unwrap_or_else(|| (location.clone(), Shared::default()))).1.clone();
        files.truncate(FILES_KEPT);
        entry
    }
}

impl Trial<'_> {
    /// The case's file matrix, with values that `ty` holds; `None` if it names no file.
    pub fn file_matrix(&mut self, ty: DataType) -> Step<Option<Sparse>> {
        let settings = &self.workshop.settings;
        let location = match (&settings.matrix, self.case.matrix_name()) {
            (Some(path), _) if !self.is_probing => Location::File(path.clone()),
            (_, Some(name)) => locate(name, &settings.matrix_directories)
                .ok_or_else(|| Stop::Skip(format!("the matrix file {name}.bin (or {name}.mtx) was not found")))?,
            _ => return Ok(None),
        };
        let entry = self.workshop.matrices.entry(&location);
        let matrix =
            entry.get_or_init(|| location.read()).as_ref().map_err(|message| Stop::BadInput(message.clone()))?;
        self.reserve(ty, matrix.nnz(), matrix.nnz() + matrix.rows + matrix.cols)?;
        // A real matrix's values would overflow a narrow type, so there only its pattern is used.
        let is_narrow = ty.is_integer() || ty.size() < 4;
        Ok(Some(matrix.map(|(_, _, value)| if is_narrow { self.random.value(ty, self.kind) } else { ty.round(value) })))
    }

    /// A matrix of the case's pattern, whose entries are all 1.
    pub fn pattern(&mut self, ty: DataType, rows: usize, cols: usize) -> Step<Sparse> {
        let named = Pattern::from_repr(self.case.int(Field::Pattern) as u8).unwrap_or(Pattern::Scattered);
        let pattern = if self.is_probing { Pattern::HalfFull } else { named };
        let entries = pattern.entries(rows, cols);
        self.reserve(ty, entries, entries.saturating_add(rows).saturating_add(cols))?;
        Ok(pattern.generate(rows, cols, &mut self.random))
    }

    /// A generated matrix with random values.
    pub fn random_matrix(&mut self, ty: DataType, rows: usize, cols: usize) -> Step<Sparse> {
        let pattern = self.pattern(ty, rows, cols)?;
        Ok(Sparse { values: self.random.values(ty, self.kind, pattern.nnz()), ..pattern })
    }

    /// The case's matrix: its file, whose sizes then replace the case's, or else one of these sizes.
    pub fn matrix(&mut self, ty: DataType, rows: Field, cols: Field) -> Step<Sparse> {
        match self.file_matrix(ty)? {
            Some(matrix) => Ok(matrix),
            None => self.random_matrix(ty, self.size(rows)?, self.size(cols)?),
        }
    }

    /// Claims memory for every element of the blocks of `shape` that hold an entry of `matrix`.
    pub fn reserve_blocks(&mut self, ty: DataType, matrix: &Sparse, shape: (usize, usize)) -> Step {
        let entries = formats::count_blocks(matrix, shape).saturating_mul(shape.0.saturating_mul(shape.1));
        self.reserve(ty, entries, (entries / 2).saturating_add(shape.0))
    }

    /// `formats::filled`, if there is room for it.
    pub fn filled(&mut self, ty: DataType, matrix: &Sparse, shape: (usize, usize)) -> Step<Sparse> {
        self.reserve_blocks(ty, matrix, shape)?;
        Ok(formats::filled(matrix, shape))
    }

    /// As `matrix`, grown to whole blocks of `shape`. No element of a block is zero, so none can go missing unseen.
    pub fn blocks(
        &mut self,
        ty: DataType,
        [rows, cols]: [Field; 2],
        shape: (usize, usize),
        direction: Direction,
        seeds: Seeds,
    ) -> Step<Blocks> {
        let seeds = match self.file_matrix(ty)? {
            Some(file) => file,
            // A named pattern is always one of blocks: its empty rows would not survive otherwise.
            None if seeds == Seeds::Elements && !self.case.flag(Field::Pattern) => {
                generate::gathered(self.random_matrix(ty, self.size(rows)?, self.size(cols)?)?, &mut self.random)
            }
            None => {
                let Sparse { rows, cols, offsets, columns, .. } =
                    self.pattern(ty, self.size(rows)?.div_ceil(shape.0), self.size(cols)?.div_ceil(shape.1))?;
                let entries = columns.len().saturating_mul(shape.0.saturating_mul(shape.1));
                self.reserve(ty, entries, entries.saturating_add(rows * shape.0))?;
                let values = self.random.values(ty, self.kind, entries);
                return Ok(Blocks { block_rows: rows, block_cols: cols, offsets, columns, values });
            }
        };
        self.reserve_blocks(ty, &seeds, shape)?;
        let mut blocks = Blocks::of(&seeds, shape, direction);
        blocks
            .values
            .iter_mut()
            .filter(|value| **value == ZERO)
            .for_each(|value| *value = self.random.value(ty, self.kind));
        Ok(blocks)
    }

    /// As `blocks`, with every element as an entry.
    pub fn block_matrix(
        &mut self,
        ty: DataType,
        sides: [Field; 2],
        shape: (usize, usize),
        seeds: Seeds,
    ) -> Step<Sparse> {
        let blocks = self.blocks(ty, sides, shape, Direction::Row, seeds)?;
        Ok(blocks.expand(&blocks.values, shape, Direction::Row))
    }

    /// As `file_matrix`, for a routine that takes only square matrices.
    pub fn square_file_matrix(&mut self, ty: DataType) -> Step<Option<Sparse>> {
        match self.file_matrix(ty)? {
            Some(matrix) if matrix.rows != matrix.cols => Err(Stop::Skip("the routine needs a square matrix".into())),
            matrix => Ok(matrix),
        }
    }

    /// Names a matrix that the library is given, for `--dump` and for known bugs.
    pub fn keep(&mut self, name: &str, matrix: &Sparse) {
        if self
            .profile()
            .bugs_of(&Case { routine: self.routine, batching: self.variant.batching, record: &self.case })
            .next()
            .is_some()
        {
            self.matrix = Some(matrix.summary());
        }
        self.dump.keep(&format!("input-{name}"), || matrix.clone());
    }
}
