//! A sparse matrix of the generic API: its parameters, its arrays and their upload.

use super::formats::index_fields;
use super::sparse_layout::{Sizes, SparseLayout, StoredMatrix};
use crate::api::call::Pointer;
use crate::api::sparse::descriptors::Format;
use crate::data::array::Array;
use crate::data::options::{Base, Direction};
use crate::data::scalar::DataType;
use crate::data::sparse::Sparse;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Inputs, MatrixSource, PatternUnit, Runner, Session};
use crate::suite::field::Field;

/// The format and the types in which a case stores a sparse matrix.
#[derive(Clone, Copy)]
pub struct Encoding {
    pub layout: SparseLayout,
    /// The type of the offsets, or of every index if the format has only one index type.
    pub row_type: DataType,
    pub col_type: DataType,
    pub value_type: DataType,
    /// The name of the matrix in a dump of the case.
    pub name: &'static str,
}

impl Encoding {
    /// Reads the encoding, with the index base from the field `base`.
    pub fn declare(fields: &mut Fields, format: Format, value_type: DataType, base: Field) -> Self {
        let base = fields.choice(base);
        Self::declare_with_base(fields, format, value_type, base)
    }

    pub fn declare_with_base(fields: &mut Fields, format: Format, value_type: DataType, base: Base) -> Self {
        let group_size = match format {
            Format::Bsr | Format::BlockedEll => fields.positive(Field::BlockDim),
            Format::SlicedEll => fields.positive(Field::SliceSize),
            Format::Csr | Format::Csc | Format::Coo | Format::CooAos => 1,
        };
        let direction = if format == Format::Bsr {
            fields.choice(Field::DirA)
        } else {
            Direction::Row
        };
        let types = index_fields(format);
        let row_type = fields.data_type(types[0]);
        let col_type = fields.data_type(types[types.len() - 1]);
        fields.require(
            row_type.size() >= col_type.size(),
            "offsets may not be narrower than indices",
        );
        let layout = SparseLayout {
            format,
            group_size,
            direction,
            base,
            is_unsorted: false,
        };
        Self {
            layout,
            row_type,
            col_type,
            value_type,
            name: "matrix",
        }
    }

    /// Reads the field `unsorted`. Use it only for an input whose entries a library must accept in any order.
    pub fn declare_unsorted(mut self, fields: &mut Fields) -> Self {
        let can_be_unsorted = matches!(self.layout.format, Format::Csr | Format::Csc | Format::Coo);
        self.layout.is_unsorted = can_be_unsorted && fields.flag(Field::Unsorted);
        self
    }

    /// Generates the case's matrix. In a blocked format, it is padded to whole blocks.
    pub fn matrix(&self, source: &MatrixSource, inputs: &mut Inputs) -> CaseResult<Sparse> {
        let SparseLayout { format, group_size, .. } = self.layout;
        if matches!(format, Format::Bsr | Format::BlockedEll) {
            source.block_matrix(inputs, self.value_type, (group_size, group_size), PatternUnit::Elements)
        } else {
            source.matrix(inputs, self.value_type)
        }
    }
}

/// The device pointers to a sparse matrix's arrays.
#[derive(Clone, Copy)]
pub struct SparsePointers {
    /// The offsets of a compressed format, or COO's row indices.
    pub row_data: Pointer,
    /// The column indices, or in CSC the row indices. A format with a single index array keeps it here.
    pub col_data: Pointer,
    pub values: Pointer,
}

impl SparsePointers {
    pub const fn all(pointer: Pointer) -> Self {
        Self {
            row_data: pointer,
            col_data: pointer,
            values: pointer,
        }
    }
}

/// A sparse matrix or a strided batch of them, encoded on the host.
pub struct SparseMatrix {
    /// Each matrix of the batch, as the reference takes it.
    pub matrices: Vec<Sparse>,
    pub layout: SparseLayout,
    /// The sizes of one matrix.
    pub sizes: Sizes,
    pub row_data: Array,
    pub col_data: Array,
    pub values: Array,
}

impl SparseMatrix {
    pub fn new(inputs: &mut Inputs, runner: &Runner, encoding: &Encoding, matrix: Sparse) -> CaseResult<Self> {
        Self::batch(inputs, runner, encoding, matrix, 1, false)
    }

    /// Encodes a batch of `count` matrices.
    ///
    /// All must have the same number of entries, so each is a rotation of the one before. Their offsets are equal too,
    /// unless `permutes` is set.
    pub fn batch(
        inputs: &mut Inputs,
        runner: &Runner,
        encoding: &Encoding,
        first: Sparse,
        count: usize,
        permutes: bool,
    ) -> CaseResult<Self> {
        let &Encoding {
            layout,
            row_type,
            col_type,
            value_type,
            name,
        } = encoding;
        inputs.register_matrix(name, &first);
        let max_values = layout.max_values(&first).saturating_mul(count);
        inputs.reserve(value_type, max_values, max_values / 2)?;
        let mut matrices = vec![first];
        let across = usize::from(permutes);
        let (down, right) = if layout.format == Format::Csc {
            (1, across)
        } else {
            (across, 1)
        };
        for batch_index in 1..count {
            matrices.push(rotated(&matrices[batch_index - 1], down, right));
        }

        let store = |matrix| layout.store(matrix, runner.conventions().blocked_ell);
        let StoredMatrix {
            sizes,
            mut row_data,
            mut col_data,
            mut values,
        } = store(&matrices[0]);
        for stored in matrices[1..].iter().map(store) {
            row_data.extend(stored.row_data);
            col_data.extend(stored.col_data);
            values.extend(stored.values);
        }
        Ok(Self {
            matrices,
            layout,
            sizes,
            row_data: index_array(row_type, row_data),
            col_data: index_array(col_type, col_data),
            values: Array::from_values(value_type, &values),
        })
    }

    /// Uploads the arrays as inputs, which the library must not change.
    pub fn upload(&self, session: &mut Session) -> CaseResult<SparsePointers> {
        Ok(SparsePointers {
            row_data: session.input("rowData", &self.row_data)?,
            col_data: session.input("colData", &self.col_data)?,
            values: session.input("values", &self.values)?,
        })
    }
}

/// Returns `matrix` with each entry negated and moved down and right, wrapping around at the edges.
fn rotated(matrix: &Sparse, down: usize, right: usize) -> Sparse {
    let moved = matrix
        .entries()
        .map(|(row, col, value)| ((row + down) % matrix.rows, (col + right) % matrix.cols, -value));
    Sparse::from_entries(matrix.rows, matrix.cols, moved.collect())
}

fn index_array(ty: DataType, indices: Vec<i64>) -> Array {
    Array::from_integers(ty, indices.into_iter())
}
