//! Provides the matrix of a sparse case, by reading its file or by generating it.

use super::case_error::{CaseError, CaseResult};
use super::inputs::Inputs;
use super::matrices::Location;
use super::parameters::Fields;
use crate::data::array::{Array, StridedRange};
use crate::data::formats::{self, Blocks};
use crate::data::generate::{self, Pattern};
use crate::data::options::Direction;
use crate::data::scalar::{DataType, ZERO};
use crate::data::sparse::Sparse;
use crate::suite::field::Field;

const GROWN_NOTE: &str = "it was grown to whole blocks";

#[derive(Clone)]
enum MatrixOrigin {
    Generated {
        rows: usize,
        cols: usize,
    },
    /// The matrix that the suite names. Its dimensions replace the case's.
    File(String),
    /// One of the files of `--matrix`.
    Given,
}

/// The unit that each entry of a generated pattern stands for, in a block matrix.
#[derive(Clone, Copy, PartialEq)]
pub enum PatternUnit {
    Elements,
    Blocks,
}

/// The parameters that say which sparse matrix a case uses.
#[derive(Clone)]
pub struct MatrixSource {
    origin: MatrixOrigin,
    pattern: Pattern,
    /// True if the suite names a pattern.
    has_named_pattern: bool,
}

impl MatrixSource {
    /// Reads the matrix's parameters. The fields `rows` and `cols` are read only if the case has no file.
    pub fn declare(fields: &mut Fields, rows: Field, cols: Field) -> Self {
        let file = if fields.context.is_bad_arg {
            None
        } else {
            fields.matrix_name()
        };
        let origin = if fields.context.has_given_matrix {
            MatrixOrigin::Given
        } else if let Some(name) = file {
            MatrixOrigin::File(name.into())
        } else {
            let (rows, cols) = fields.sparse_shape(rows, cols);
            MatrixOrigin::Generated { rows, cols }
        };
        let named: Pattern = fields.choice(Field::Pattern);
        let pattern = if fields.context.is_bad_arg {
            Pattern::HalfFull
        } else {
            named
        };
        Self {
            origin,
            pattern,
            has_named_pattern: named != Pattern::Scattered,
        }
    }

    /// Returns the numbers of rows and columns, or `None` if the matrix comes from a file.
    pub fn generated_shape(&self) -> Option<(usize, usize)> {
        match self.origin {
            MatrixOrigin::Generated { rows, cols } => Some((rows, cols)),
            MatrixOrigin::File(_) | MatrixOrigin::Given => None,
        }
    }

    /// Returns the case's matrix, with values that `ty` holds.
    pub fn matrix(&self, inputs: &mut Inputs, ty: DataType) -> CaseResult<Sparse> {
        let location = match &self.origin {
            MatrixOrigin::Generated { rows, cols } => return self.random(inputs, ty, *rows, *cols),
            MatrixOrigin::File(_) if let Some(path) = &inputs.attempt.instructions.matrix_file => {
                Location::File(path.clone())
            }
            MatrixOrigin::File(name) => inputs.files.named(name)?,
            MatrixOrigin::Given => inputs.files.given(inputs.attempt.instructions.given_matrix),
        };
        inputs.has_read_file = true;
        inputs
            .files
            .with_matrix(&location, |file| convert_to_type(file, inputs, ty))
    }

    /// Returns the case's matrix, and skips the case unless it is square.
    pub fn square(&self, inputs: &mut Inputs, ty: DataType) -> CaseResult<Sparse> {
        let matrix = self.matrix(inputs, ty)?;
        if matrix.rows == matrix.cols {
            Ok(matrix)
        } else {
            Err(CaseError::unrunnable("the routine needs a square matrix"))
        }
    }

    /// Returns the case's square matrix, grown to whole blocks of `dim`, with a 1 wherever the diagonal had no entry.
    pub fn square_with_diagonal(&self, inputs: &mut Inputs, ty: DataType, dim: usize) -> CaseResult<Sparse> {
        let matrix = self.square(inputs, ty)?;
        let size = matrix.rows.next_multiple_of(dim);
        inputs.reserve(ty, size, size)?;
        inputs.note_change(size > matrix.rows, GROWN_NOTE);
        let lacks_diagonal_entry = (0..matrix.rows).any(|row| matrix.position(row, row).is_none());
        inputs.note_change(lacks_diagonal_entry, "missing diagonal entries were filled in with 1");
        Ok(generate::with_full_diagonal(&matrix, size))
    }

    /// Generates a matrix of the case's pattern whose entries are all 1.
    pub fn pattern(&self, inputs: &mut Inputs, ty: DataType, rows: usize, cols: usize) -> CaseResult<Sparse> {
        let entries = self.pattern.entries(rows, cols);
        inputs.reserve(ty, entries, entries.saturating_add(rows).saturating_add(cols))?;
        Ok(self.pattern.generate(rows, cols, &mut inputs.random))
    }

    /// Generates a matrix of the case's pattern with random values.
    pub fn random(&self, inputs: &mut Inputs, ty: DataType, rows: usize, cols: usize) -> CaseResult<Sparse> {
        let mut matrix = self.pattern(inputs, ty, rows, cols)?;
        inputs.random.fill_values(ty, inputs.kind, &mut matrix.values);
        Ok(matrix)
    }

    /// Returns the case's matrix, grown to whole blocks of `shape`. No element of a block is zero, so a library cannot
    /// lose one unnoticed.
    pub fn blocks(
        &self,
        inputs: &mut Inputs,
        ty: DataType,
        shape: (usize, usize),
        direction: Direction,
        unit: PatternUnit,
    ) -> CaseResult<Blocks> {
        let (pattern, values) = self.typed_blocks(inputs, ty, shape, direction, unit)?;
        Ok(Blocks {
            values: values.values(),
            ..pattern
        })
    }

    /// Returns the same matrix as `blocks`, as its pattern and a separate array of values of type `ty`.
    pub fn typed_blocks(
        &self,
        inputs: &mut Inputs,
        ty: DataType,
        shape: (usize, usize),
        direction: Direction,
        unit: PatternUnit,
    ) -> CaseResult<(Blocks, Array)> {
        if let Some(pattern) = self.block_pattern(inputs, ty, shape, unit)? {
            let values = Array::random(
                ty,
                inputs.kind,
                pattern.columns.len() * shape.0 * shape.1,
                &mut inputs.random,
            );
            return Ok((pattern, values));
        }
        let entries = match self.generated_shape() {
            None => self.matrix(inputs, ty)?,
            Some(_) => generate::clustered_near_diagonal(self.matrix(inputs, ty)?, &mut inputs.random),
        };
        let (pattern, positions) = Blocks::pattern_of(&entries, shape, direction);
        let len = reserve_whole_blocks(inputs, ty, pattern.columns.len(), shape)?;
        let mut values = Array::to_overwrite(ty, len);
        // This bit set marks the elements that `entries` gives a value. The others get random values.
        let mut is_given = vec![0u64; len / 64 + 1];
        for (position, &value) in positions.into_iter().zip(&entries.values) {
            if value != ZERO {
                values.set(position, value);
                is_given[position / 64] |= 1 << (position % 64);
            }
        }
        let given: usize = is_given.iter().map(|word| word.count_ones() as usize).sum();
        inputs
            .random
            .fill(ty, inputs.kind, &mut values.bytes, &mut clear_ranges(is_given, len));
        inputs.note_change(entries.rows % shape.0 != 0 || entries.cols % shape.1 != 0, GROWN_NOTE);
        inputs.note_change(given < len, "the zeros within its blocks were given random values");
        Ok((pattern, values))
    }

    /// Generates blocks with no values, or returns `None` if the case's pattern is one of elements.
    ///
    /// A named pattern always places whole blocks, since its empty rows would not survive otherwise.
    fn block_pattern(
        &self,
        inputs: &mut Inputs,
        ty: DataType,
        shape: (usize, usize),
        unit: PatternUnit,
    ) -> CaseResult<Option<Blocks>> {
        let Some((rows, cols)) = self.generated_shape() else {
            return Ok(None);
        };
        if unit == PatternUnit::Elements && !self.has_named_pattern {
            return Ok(None);
        }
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

    /// Returns the same matrix as `blocks`, with every element of each block as an entry.
    pub fn block_matrix(
        &self,
        inputs: &mut Inputs,
        ty: DataType,
        shape: (usize, usize),
        unit: PatternUnit,
    ) -> CaseResult<Sparse> {
        let blocks = self.blocks(inputs, ty, shape, Direction::Row, unit)?;
        Ok(blocks.expand(&blocks.values, shape, Direction::Row))
    }
}

/// Returns the matrix of a file with values that `ty` holds, and notes how that changed it.
fn convert_to_type(file: &Sparse, inputs: &mut Inputs, ty: DataType) -> CaseResult<Sparse> {
    inputs.reserve(ty, file.nnz(), file.nnz() + file.rows + file.cols)?;
    // The values of a real-world matrix would overflow a narrow type.
    if ty.is_integer() || ty.size() < 4 {
        inputs.note("in types under 32 bits, only the pattern was used");
        return Ok(file.map(|_| inputs.random.value(ty, inputs.kind)));
    }
    let matrix = file.map(|(_, _, value)| ty.round(value));
    let pairs = || file.values.iter().zip(&matrix.values);
    if pairs().any(|(original, rounded)| original.is_finite() && !rounded.is_finite()) {
        return Err(CaseError::unrunnable("the matrix's values do not fit the type"));
    }
    let drops_imaginary = !ty.is_complex() && file.values.iter().any(|value| value.im != 0.0);
    inputs.note_change(drops_imaginary, "in real types, imaginary parts were dropped");
    let underflows = pairs().any(|(original, rounded)| original.re != 0.0 && *rounded == ZERO);
    inputs.note_change(underflows, "entries too small for the type became 0");
    Ok(matrix)
}

/// Reserves memory for every element of the blocks of `shape` that hold an entry of `matrix`, and returns their number.
pub fn reserve_blocks(inputs: &mut Inputs, ty: DataType, matrix: &Sparse, shape: (usize, usize)) -> CaseResult<usize> {
    reserve_whole_blocks(inputs, ty, formats::count_blocks(matrix, shape), shape)
}

/// Reserves memory for `blocks` blocks of `shape`, and returns the number of their elements.
pub fn reserve_whole_blocks(
    inputs: &mut Inputs,
    ty: DataType,
    blocks: usize,
    shape: (usize, usize),
) -> CaseResult<usize> {
    let entries = blocks.saturating_mul(shape.0.saturating_mul(shape.1));
    inputs.reserve(ty, entries, (entries / 2).saturating_add(shape.0))?;
    Ok(entries)
}

/// Returns the ranges of indices below `len` whose bits are clear, in order. `bits` must have more than `len` bits.
fn clear_ranges(mut bits: Vec<u64>, len: usize) -> impl Iterator<Item = StridedRange> {
    bits[len / 64] |= 1 << (len % 64);
    let mut word = 0;
    let mut first = 0;
    std::iter::from_fn(move || {
        word += bits[word..].iter().position(|&bits| bits != 0)?;
        let end = word * 64 + bits[word].trailing_zeros() as usize;
        bits[word] &= bits[word] - 1;
        Some(StridedRange::of(std::mem::replace(&mut first, end + 1)..end))
    })
}
