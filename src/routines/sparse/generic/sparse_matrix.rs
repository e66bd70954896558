//! Sparse matrices of the generic API, and the descriptors that present them to the library.

use super::descriptors::Access;
use super::format::index_fields;
use super::storage::{Sizes, Storage, StoredMatrix};
use crate::api::call::{Call, Created, Object, Pointer};
use crate::api::sparse::descriptors::{
    Format, hipsparseCreateBlockedEll, hipsparseCreateBsr, hipsparseCreateConstBlockedEll, hipsparseCreateConstCoo,
    hipsparseCreateConstCsc, hipsparseCreateConstCsr, hipsparseCreateCoo, hipsparseCreateCooAoS, hipsparseCreateCsc,
    hipsparseCreateCsr, hipsparseCreateSlicedEll,
};
use crate::data::array::Array;
use crate::data::options::{Base, Direction, Order};
use crate::data::scalar::{DataType, Value, real};
use crate::data::sparse::Sparse;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Inputs, MatrixSource, PatternUnit, Runner, Session};
use crate::suite::field::Field;

/// How a case stores a sparse matrix.
#[derive(Clone, Copy)]
pub struct Encoding {
    pub storage: Storage,
    /// Of the offsets; or of every index, where the format has only one type.
    pub row_type: DataType,
    pub col_type: DataType,
    pub value_type: DataType,
    /// In a dump.
    pub name: &'static str,
}

impl Encoding {
    /// With the index base that the field `base` gives.
    pub fn declare(fields: &mut Fields, format: Format, value_type: DataType, base: Field) -> Self {
        let base = fields.choice(base);
        Self::declare_with_base(fields, format, value_type, base)
    }

    pub fn declare_with_base(fields: &mut Fields, format: Format, value_type: DataType, base: Base) -> Self {
        let group = match format {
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
        let (row_type, col_type) = (fields.data_type(types[0]), fields.data_type(types[types.len() - 1]));
        fields.require(
            row_type.size() >= col_type.size(),
            "offsets may not be narrower than indices",
        );
        let storage = Storage {
            format,
            group,
            direction,
            base,
            is_unsorted: false,
        };
        Self {
            storage,
            row_type,
            col_type,
            value_type,
            name: "matrix",
        }
    }

    /// For a matrix that the routine only reads, and of which a library may take the entries in any order.
    pub fn in_declared_order(mut self, fields: &mut Fields) -> Self {
        let can_be_unsorted = matches!(self.storage.format, Format::Csr | Format::Csc | Format::Coo);
        self.storage.is_unsorted = can_be_unsorted && fields.flag(Field::Unsorted);
        self
    }

    /// The case's matrix. In a format of blocks, it is grown to whole ones.
    pub fn matrix(&self, source: &MatrixSource, inputs: &mut Inputs) -> CaseResult<Sparse> {
        let Storage { format, group, .. } = self.storage;
        if matches!(format, Format::Bsr | Format::BlockedEll) {
            source.block_matrix(inputs, self.value_type, (group, group), PatternUnit::Elements)
        } else {
            source.matrix(inputs, self.value_type)
        }
    }
}

/// Where a sparse matrix's arrays are.
#[derive(Clone, Copy)]
pub struct SparsePointers {
    /// The offsets of a compressed format, or COO's row indices.
    pub row_data: Pointer,
    /// The indices that go with the offsets, which in CSC are rows; or a format's only indices.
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

/// A sparse matrix or a strided batch of them, encoded before the device is taken.
pub struct SparseMatrix {
    pub members: Vec<Sparse>,
    pub storage: Storage,
    /// Of one member.
    pub sizes: Sizes,
    pub row_data: Array,
    pub col_data: Array,
    pub values: Array,
}

impl SparseMatrix {
    pub fn new(inputs: &mut Inputs, device: &Runner, encoding: &Encoding, matrix: Sparse) -> CaseResult<Self> {
        Self::batch(inputs, device, encoding, matrix, 1, false)
    }

    /// The members of a batch must have equally many entries, so each is the one before, rotated. Their
    /// offsets are equal too, unless it `permutes`.
    pub fn batch(
        inputs: &mut Inputs,
        device: &Runner,
        encoding: &Encoding,
        first: Sparse,
        count: usize,
        permutes: bool,
    ) -> CaseResult<Self> {
        let &Encoding {
            storage,
            row_type,
            col_type,
            value_type,
            name,
        } = encoding;
        inputs.register_matrix(name, &first);
        let most = storage.most_values(&first).saturating_mul(count);
        inputs.reserve(value_type, most, most / 2)?;
        let (mut members, across) = (vec![first], usize::from(permutes));
        let (down, right) = if storage.format == Format::Csc {
            (1, across)
        } else {
            (across, 1)
        };
        (1..count).for_each(|member| members.push(rotated(&members[member - 1], down, right)));

        let store = |member| storage.store(member, device.conventions().blocked_ell);
        let StoredMatrix {
            sizes,
            mut row_data,
            mut col_data,
            mut values,
        } = store(&members[0]);
        for stored in members[1..].iter().map(store) {
            row_data.extend(stored.row_data);
            col_data.extend(stored.col_data);
            values.extend(stored.values);
        }
        let encode = |ty, indices: Vec<i64>| {
            Array::from_values(
                ty,
                &indices
                    .into_iter()
                    .map(|index| real(index as f64))
                    .collect::<Vec<Value>>(),
            )
        };
        let (row_data, col_data) = (encode(row_type, row_data), encode(col_type, col_data));
        Ok(Self {
            members,
            storage,
            sizes,
            row_data,
            col_data,
            values: Array::from_values(value_type, &values),
        })
    }

    /// A matrix that is no batch serves every member.
    pub fn values_at(&self, member: usize) -> &Sparse {
        &self.members[member % self.members.len()]
    }

    /// As inputs.
    pub fn upload(&self, session: &mut Session) -> CaseResult<SparsePointers> {
        Ok(SparsePointers {
            row_data: session.input("rowData", &self.row_data)?,
            col_data: session.input("colData", &self.col_data)?,
            values: session.input("values", &self.values)?,
        })
    }

    pub fn upload_and_describe(&self, session: &mut Session) -> CaseResult<Object> {
        let arrays = self.upload(session)?;
        self.describe(session, arrays)
    }

    pub fn describe(&self, session: &mut Session, arrays: SparsePointers) -> CaseResult<Object> {
        session.create(self.creation(self.sizes, arrays, Access::Mutable))
    }

    /// The call that makes a descriptor. A format with no constant descriptor gets a mutable one.
    pub fn creation(&self, sizes: Sizes, arrays: SparsePointers, access: Access) -> Call {
        let Sizes {
            rows,
            cols,
            nnz,
            ell_cols,
            slots,
        } = sizes;
        let SparsePointers {
            row_data,
            col_data,
            values,
        } = arrays;
        let Storage {
            format,
            group,
            direction,
            base,
            ..
        } = self.storage;
        let (row_type, col_type, value_type) = (self.row_data.ty, self.col_data.ty, self.values.ty);
        match format {
            Format::Csr => access.choose(hipsparseCreateCsr, hipsparseCreateConstCsr)(hipsparseCreateCsr {
                spMatDescr: Created,
                rows,
                cols,
                nnz,
                csrRowOffsets: row_data,
                csrColInd: col_data,
                csrValues: values,
                csrRowOffsetsType: row_type,
                csrColIndType: col_type,
                idxBase: base,
                valueType: value_type,
            }),
            Format::Csc => access.choose(hipsparseCreateCsc, hipsparseCreateConstCsc)(hipsparseCreateCsc {
                spMatDescr: Created,
                rows,
                cols,
                nnz,
                cscColOffsets: row_data,
                cscRowInd: col_data,
                cscValues: values,
                cscColOffsetsType: row_type,
                cscRowIndType: col_type,
                idxBase: base,
                valueType: value_type,
            }),
            Format::Coo => access.choose(hipsparseCreateCoo, hipsparseCreateConstCoo)(hipsparseCreateCoo {
                spMatDescr: Created,
                rows,
                cols,
                nnz,
                cooRowInd: row_data,
                cooColInd: col_data,
                cooValues: values,
                cooIdxType: row_type,
                idxBase: base,
                valueType: value_type,
            }),
            Format::CooAos => Call::from(hipsparseCreateCooAoS {
                spMatDescr: Created,
                rows,
                cols,
                nnz,
                cooInd: col_data,
                cooValues: values,
                cooIdxType: row_type,
                idxBase: base,
                valueType: value_type,
            }),
            Format::BlockedEll => {
                access.choose(hipsparseCreateBlockedEll, hipsparseCreateConstBlockedEll)(hipsparseCreateBlockedEll {
                    spMatDescr: Created,
                    rows,
                    cols,
                    ellBlockSize: group,
                    ellCols: ell_cols,
                    ellColInd: col_data,
                    ellValue: values,
                    ellIdxType: row_type,
                    idxBase: base,
                    valueType: value_type,
                })
            }
            Format::SlicedEll => Call::from(hipsparseCreateSlicedEll {
                spMatDescr: Created,
                rows,
                cols,
                nnz,
                sellValuesSize: slots,
                sliceSize: group,
                sellSliceOffsets: row_data,
                sellColInd: col_data,
                sellValues: values,
                sellSliceOffsetsType: row_type,
                sellColIndType: col_type,
                idxBase: base,
                valueType: value_type,
            }),
            Format::Bsr => Call::from(hipsparseCreateBsr {
                spMatDescr: Created,
                mb: rows,
                nb: cols,
                nnzb: nnz,
                rowBlockDim: group,
                colBlockDim: group,
                bsrRowPtr: row_data,
                bsrColInd: col_data,
                bsrValues: values,
                bsrRowPtrType: row_type,
                bsrColIndType: col_type,
                idxBase: base,
                valueType: value_type,
                order: match direction {
                    Direction::Row => Order::Row,
                    Direction::Column => Order::Column,
                },
            }),
        }
    }
}

/// Each entry moved down and right, and negated.
fn rotated(matrix: &Sparse, down: usize, right: usize) -> Sparse {
    let moved = matrix
        .entries()
        .map(|(row, col, value)| ((row + down) % matrix.rows, (col + right) % matrix.cols, -value));
    Sparse::from_entries(matrix.rows, matrix.cols, moved.collect())
}
