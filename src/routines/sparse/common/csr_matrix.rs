//! A sparse input of the typed API: compressed rows of elements (CSR) or of blocks (BSR), with `int` indices.

use crate::api::call::{Created, Object, Pointer};
use crate::api::sparse::Compressed;
use crate::api::sparse::descriptors::{
    hipsparseCreateMatDescr, hipsparseSetMatDiagType, hipsparseSetMatFillMode, hipsparseSetMatIndexBase,
};
use crate::data::array::Array;
use crate::data::formats::Blocks;
use crate::data::options::{Base, Diagonal, Direction, Fill, PointerMode};
use crate::data::scalar::DataType;
use crate::data::sparse::Sparse;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Inputs, MatrixSource, Session, reserve_whole_blocks};
use crate::suite::field::Field::{self, BaseA, BlockDim, DirA};

/// The parameters of a matrix in CSR.
pub struct CsrParameters {
    pub ty: DataType,
    pub source: MatrixSource,
    pub base: Base,
}

impl CsrParameters {
    /// Reads the parameters. `rows` and `cols` are the fields that hold the matrix's dimensions.
    pub fn declare(fields: &mut Fields, rows: Field, cols: Field) -> Self {
        Self {
            ty: fields.ty(),
            source: MatrixSource::declare(fields, rows, cols),
            base: fields.choice(BaseA),
        }
    }

    /// Generates the case's matrix, or reads it from its file.
    pub fn matrix(&self, inputs: &mut Inputs) -> CaseResult<Sparse> {
        self.source.matrix(inputs, self.ty)
    }

    pub fn encode(&self, inputs: &mut Inputs, matrix: &Sparse) -> CsrArrays {
        CsrArrays::new(inputs, self.ty, matrix, self.base)
    }
}

/// The size and layout of the square blocks of BSR.
#[derive(Clone, Copy)]
pub struct BlockFormat {
    pub dim: usize,
    /// The order of the elements within a block.
    pub direction: Direction,
}

impl BlockFormat {
    /// CSR, seen as BSR with blocks of one element.
    pub const CSR: Self = Self {
        dim: 1,
        direction: Direction::Row,
    };

    pub fn declare(fields: &mut Fields) -> Self {
        Self {
            dim: fields.positive(BlockDim),
            direction: fields.choice(DirA),
        }
    }

    pub fn shape(self) -> (usize, usize) {
        (self.dim, self.dim)
    }

    pub fn encode(self, inputs: &mut Inputs, ty: DataType, matrix: &Sparse, base: Base) -> CaseResult<CsrArrays> {
        CsrArrays::in_blocks(inputs, ty, matrix, self.shape(), self.direction, base)
    }
}

/// The three arrays of a CSR or BSR matrix, encoded on the host. A CSC matrix is stored as the CSR of its transpose.
pub struct CsrArrays {
    base: Base,
    row_ptr: Array,
    col_ind: Array,
    pub values: Array,
}

/// The arguments that pass a matrix to a function.
#[derive(Clone, Copy)]
pub struct DeviceCsr {
    pub descr: Object,
    /// The number of entries, or of blocks in BSR.
    pub nnz: usize,
    pub row_ptr: Pointer,
    pub col_ind: Pointer,
    pub values: Pointer,
}

impl CsrArrays {
    /// Encodes `matrix` as CSR, and registers it as an input of the case.
    pub fn new(inputs: &mut Inputs, ty: DataType, matrix: &Sparse, base: Base) -> Self {
        inputs.register_matrix("matrix", matrix);
        Self::encode(
            base,
            &matrix.offsets,
            &matrix.columns,
            Array::from_values(ty, &matrix.values),
        )
    }

    /// Encodes `matrix` in blocks whose height and width are `shape`, and registers it as an input of the case.
    pub fn in_blocks(
        inputs: &mut Inputs,
        ty: DataType,
        matrix: &Sparse,
        shape: (usize, usize),
        direction: Direction,
        base: Base,
    ) -> CaseResult<Self> {
        if shape == (1, 1) {
            reserve_whole_blocks(inputs, ty, matrix.nnz(), shape)?;
            return Ok(Self::new(inputs, ty, matrix, base));
        }
        let (blocks, indices) = Blocks::pattern_of(matrix, shape, direction);
        let len = reserve_whole_blocks(inputs, ty, blocks.columns.len(), shape)?;
        inputs.register_matrix("matrix", matrix);
        let values = Array::scattered(ty, len, &indices, &matrix.values);
        Ok(Self::encode(base, &blocks.offsets, &blocks.columns, values))
    }

    pub fn encode(base: Base, offsets: &[usize], columns: &[usize], values: Array) -> Self {
        let indices = |indices| Array::from_indices(DataType::I32, indices, base.offset());
        Self {
            base,
            row_ptr: indices(offsets),
            col_ind: indices(columns),
            values,
        }
    }

    /// Copies the arrays to the device and creates a descriptor. The buffers are named after `params`.
    pub fn upload(&self, session: &mut Session, params: Compressed) -> CaseResult<DeviceCsr> {
        self.upload_with_values_as(session, params, Role::Input)
    }

    /// Uploads like [`Self::upload`], but gives the values `role`, so that a function may overwrite them.
    pub fn upload_with_values_as(
        &self,
        session: &mut Session,
        params: Compressed,
        role: Role,
    ) -> CaseResult<DeviceCsr> {
        let descr = create_descr(session, self.base)?;
        self.upload_for(session, descr, params, role)
    }

    /// Uploads like [`Self::upload_with_values_as`], for a descriptor that exists already.
    pub fn upload_for(
        &self,
        session: &mut Session,
        descr: Object,
        params: Compressed,
        role: Role,
    ) -> CaseResult<DeviceCsr> {
        Ok(DeviceCsr {
            descr,
            nnz: self.col_ind.len(),
            row_ptr: session.input(params.offsets.name, &self.row_ptr)?,
            col_ind: session.input(params.columns.name, &self.col_ind)?,
            values: session.buffer(params.values.name, &self.values, role, PointerMode::Device)?,
        })
    }
}

impl DeviceCsr {
    /// Creates a descriptor, and leaves all arrays null.
    pub fn without_arrays(session: &mut Session, base: Base) -> CaseResult<Self> {
        let descr = create_descr(session, base)?;
        Ok(Self {
            descr,
            nnz: 0,
            row_ptr: Pointer::NULL,
            col_ind: Pointer::NULL,
            values: Pointer::NULL,
        })
    }

    /// Gives empty arrays a non-null address. Some of rocSPARSE's functions reject null before they look at `nnz`.
    pub fn with_non_null_arrays(self, session: &mut Session, params: Compressed) -> CaseResult<Self> {
        if self.nnz > 0 {
            return Ok(self);
        }
        let col_ind = session.scratch(params.columns.name, 0)?;
        Ok(Self {
            col_ind,
            values: session.scratch(params.values.name, 0)?,
            ..self
        })
    }
}

/// Creates the descriptor of a general matrix with this index base.
pub fn create_descr(session: &mut Session, base: Base) -> CaseResult<Object> {
    let descr = session.create(hipsparseCreateMatDescr { descrA: Created })?;
    session.call(hipsparseSetMatIndexBase { descrA: descr, base })?;
    Ok(descr)
}

/// Sets the fill mode and the diagonal type of a descriptor.
pub fn set_triangle(session: &mut Session, descr: Object, fill: Fill, diagonal: Diagonal) -> CaseResult {
    session.call(hipsparseSetMatFillMode {
        descrA: descr,
        fillMode: fill,
    })?;
    session.call(hipsparseSetMatDiagType {
        descrA: descr,
        diagType: diagonal,
    })
}
