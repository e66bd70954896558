//! A sparse case's matrix: from its file, or generated.

use super::case_error::{CaseError, CaseResult};
use super::inputs::Inputs;
use super::matrices::Location;
use super::parameters::Fields;
use crate::data::array::{Array, Stretch};
use crate::data::formats::{self, Blocks};
use crate::data::generate::{self, Pattern};
use crate::data::options::Direction;
use crate::data::scalar::{DataType, Value, ZERO};
use crate::data::sparse::Sparse;
use crate::suite::field::Field;

const GROWN: &str = "it was grown to whole blocks";

#[derive(Clone)]
enum Origin {
    Generated {
        rows: usize,
        cols: usize,
    },
    /// Its sizes replace the case's.
    File(String),
    /// By `--matrix`.
    Given,
}

/// What a generated pattern places, in a matrix of blocks.
#[derive(Clone, Copy, PartialEq)]
pub enum Seeds {
    Elements,
    Blocks,
}

#[derive(Clone)]
pub struct MatrixSource {
    origin: Origin,
    pattern: Pattern,
    /// The suite names a pattern.
    is_patterned: bool,
}

impl MatrixSource {
    /// `rows` and `cols` are read only where the case has no file.
    pub fn declare(fields: &mut Fields, rows: Field, cols: Field) -> Self {
        let file = if fields.circumstances.is_bad_arg {
            None
        } else {
            fields.matrix_name()
        };
        let origin = match file {
            _ if fields.circumstances.has_given_matrix => Origin::Given,
            Some(name) => Origin::File(name.into()),
            None => {
                let (rows, cols) = fields.sparse_shape(rows, cols);
                Origin::Generated { rows, cols }
            }
        };
        let named: Pattern = fields.choice(Field::Pattern);
        let pattern = if fields.circumstances.is_bad_arg {
            Pattern::HalfFull
        } else {
            named
        };
        Self {
            origin,
            pattern,
            is_patterned: named != Pattern::Scattered,
        }
    }

    /// Its rows and columns, unless it is a file.
    pub fn generated_shape(&self) -> Option<(usize, usize)> {
        match self.origin {
            Origin::Generated { rows, cols } => Some((rows, cols)),
            Origin::File(_) | Origin::Given => None,
        }
    }

    /// The case's matrix, with values that `ty` holds.
    pub fn matrix(&self, inputs: &mut Inputs, ty: DataType) -> CaseResult<Sparse> {
        let location = match &self.origin {
            Origin::Generated { rows, cols } => return self.random(inputs, ty, *rows, *cols),
            Origin::File(_) if let Some(path) = &inputs.instructions.matrix_file => Location::File(path.clone()),
            Origin::File(name) => inputs.files.named(name)?,
            Origin::Given => inputs.files.given(inputs.instructions.given_matrix),
        };
        inputs.has_read_file = true;
        inputs.files.with(&location, |file| {
            inputs.reserve(ty, file.nnz(), file.nnz() + file.rows + file.cols)?;
            // A real matrix's values would overflow a narrow type.
            if ty.is_integer() || ty.size() < 4 {
                inputs.note("in types under 32 bits, only the pattern was used");
                return Ok(file.map(|_| inputs.random.value(ty, inputs.kind)));
            }
            let matrix = file.map(|(_, _, value)| ty.round(value));
            let any = |holds: fn(Value, Value) -> bool| {
                file.values
                    .iter()
                    .zip(&matrix.values)
                    .any(|(&own, &rounded)| holds(own, rounded))
            };
            if any(|own, rounded| own.is_finite() && !rounded.is_finite()) {
                return Err(CaseError::unrunnable("the matrix's values do not fit the type"));
            }
            inputs.note_change(
                !ty.is_complex() && any(|own, _| own.im != 0.0),
                "in real types, imaginary parts were dropped",
            );
            inputs.note_change(
                any(|own, rounded| own.re != 0.0 && rounded == ZERO),
                "entries too small for the type became 0",
            );
            Ok(matrix)
        })
    }

    /// As `matrix`, for a routine that takes only square ones.
    pub fn square(&self, inputs: &mut Inputs, ty: DataType) -> CaseResult<Sparse> {
        let matrix = self.matrix(inputs, ty)?;
        if matrix.rows == matrix.cols {
            Ok(matrix)
        } else {
            Err(CaseError::unrunnable("the routine needs a square matrix"))
        }
    }

    /// As `square`, grown to whole blocks of `dim`, and with a 1 wherever the diagonal had no entry.
    pub fn square_with_diagonal(&self, inputs: &mut Inputs, ty: DataType, dim: usize) -> CaseResult<Sparse> {
        let matrix = self.square(inputs, ty)?;
        let size = matrix.rows.next_multiple_of(dim);
        inputs.reserve(ty, size, size)?;
        inputs.note_change(size > matrix.rows, GROWN);
        let has_gaps = (0..matrix.rows).any(|row| matrix.position(row, row).is_none());
        inputs.note_change(has_gaps, "missing diagonal entries were filled in with 1");
        Ok(generate::with_full_diagonal(&matrix, size))
    }

    /// A matrix of the case's pattern, whose entries are all 1.
    pub fn pattern(&self, inputs: &mut Inputs, ty: DataType, rows: usize, cols: usize) -> CaseResult<Sparse> {
        let entries = self.pattern.entries(rows, cols);
        inputs.reserve(ty, entries, entries.saturating_add(rows).saturating_add(cols))?;
        Ok(self.pattern.generate(rows, cols, &mut inputs.random))
    }

    /// A matrix of the case's pattern, with random values.
    pub fn random(&self, inputs: &mut Inputs, ty: DataType, rows: usize, cols: usize) -> CaseResult<Sparse> {
        let pattern = self.pattern(inputs, ty, rows, cols)?;
        Ok(Sparse {
            values: inputs.random.values(ty, inputs.kind, pattern.nnz()),
            ..pattern
        })
    }

    /// As `matrix`, grown to whole blocks of `shape`. No element of a block is zero, so none can go missing unseen.
    pub fn blocks(
        &self,
        inputs: &mut Inputs,
        ty: DataType,
        shape: (usize, usize),
        direction: Direction,
        seeds: Seeds,
    ) -> CaseResult<Blocks> {
        let (pattern, values) = self.typed_blocks(inputs, ty, shape, direction, seeds)?;
        Ok(Blocks {
            values: values.values(),
            ..pattern
        })
    }

    /// As `blocks`, with the values apart and in their own type.
    pub fn typed_blocks(
        &self,
        inputs: &mut Inputs,
        ty: DataType,
        shape: (usize, usize),
        direction: Direction,
        seeds: Seeds,
    ) -> CaseResult<(Blocks, Array)> {
        if let Some(pattern) = self.block_pattern(inputs, ty, shape, seeds)? {
            let values = Array::random(
                ty,
                inputs.kind,
                pattern.columns.len() * shape.0 * shape.1,
                &mut inputs.random,
            );
            return Ok((pattern, values));
        }
        let seeds = match self.generated_shape() {
            None => self.matrix(inputs, ty)?,
            Some(_) => generate::gathered(self.matrix(inputs, ty)?, &mut inputs.random),
        };
        let (pattern, places) = Blocks::pattern_of(&seeds, shape, direction);
        let len = reserve_whole_blocks(inputs, ty, pattern.columns.len(), shape)?;
        let (mut values, mut is_given) = (Array::to_overwrite(ty, len), vec![0u64; len / 64 + 1]);
        for (place, &value) in places
            .into_iter()
            .zip(&seeds.values)
            .filter(|(_, value)| **value != ZERO)
        {
            values.set(place, value);
            is_given[place / 64] |= 1 << (place % 64);
        }
        let given: usize = is_given.iter().map(|word| word.count_ones() as usize).sum();
        inputs.random.fill(
            ty,
            inputs.kind,
            &mut values.bytes,
            &mut stretches_between(is_given, len),
        );
        inputs.note_change(seeds.rows % shape.0 != 0 || seeds.cols % shape.1 != 0, GROWN);
        inputs.note_change(given < len, "the zeros within its blocks were given random values");
        Ok((pattern, values))
    }

    /// Blocks with no values yet, where the case's pattern is one of blocks. A named one always is: its empty rows would
    /// not survive otherwise.
    fn block_pattern(
        &self,
        inputs: &mut Inputs,
        ty: DataType,
        shape: (usize, usize),
        seeds: Seeds,
    ) -> CaseResult<Option<Blocks>> {
        let Some((rows, cols)) = self
            .generated_shape()
            .filter(|_| seeds == Seeds::Blocks || self.is_patterned)
        else {
            return Ok(None);
        };
        let Sparse {
            rows,
            cols,
            offsets,
            columns,
            ..
        } = self.pattern(inputs, ty, rows.div_ceil(shape.0), cols.div_ceil(shape.1))?;
        let entries = columns.len().saturating_mul(shape.0.saturating_mul(shape.1));
        inputs.reserve(ty, entries, entries.saturating_add(rows * shape.0))?;
        Ok(Some(Blocks {
            block_rows: rows,
            block_cols: cols,
            offsets,
            columns,
            values: Vec::new(),
        }))
    }

    /// As `blocks`, with every element as an entry.
    pub fn block_matrix(
        &self,
        inputs: &mut Inputs,
        ty: DataType,
        shape: (usize, usize),
        seeds: Seeds,
    ) -> CaseResult<Sparse> {
        let blocks = self.blocks(inputs, ty, shape, Direction::Row, seeds)?;
        Ok(blocks.expand(&blocks.values, shape, Direction::Row))
    }
}

/// Claims memory for every element of the blocks of `shape` that hold an entry of `matrix`.
pub fn reserve_blocks(inputs: &mut Inputs, ty: DataType, matrix: &Sparse, shape: (usize, usize)) -> CaseResult {
    reserve_whole_blocks(inputs, ty, formats::count_blocks(matrix, shape), shape).map(drop)
}

/// Gives the number of their elements.
fn reserve_whole_blocks(inputs: &mut Inputs, ty: DataType, blocks: usize, shape: (usize, usize)) -> CaseResult<usize> {
    let entries = blocks.saturating_mul(shape.0.saturating_mul(shape.1));
    inputs
        .reserve(ty, entries, (entries / 2).saturating_add(shape.0))
        .map(|()| entries)
}

/// The elements below `len` whose bits are clear, in order. `bits` reaches beyond `len`.
fn stretches_between(mut bits: Vec<u64>, len: usize) -> impl Iterator<Item = Stretch> {
    bits[len / 64] |= 1 << (len % 64);
    let (mut word, mut first) = (0, 0);
    std::iter::from_fn(move || {
        word += bits[word..].iter().position(|&bits| bits != 0)?;
        let end = word * 64 + bits[word].trailing_zeros() as usize;
        bits[word] &= bits[word] - 1;
        Some(Stretch::of(std::mem::replace(&mut first, end + 1)..end))
    })
}
