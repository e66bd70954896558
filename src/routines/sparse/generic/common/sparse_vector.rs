//! A sparse vector of the generic API, and the pair of vectors that Axpby, Gather, Scatter, Rot and SpVV work on.

use super::generic_dense::{DenseShape, DeviceOperand, GenericDense};
use crate::api::call::Created;
use crate::api::sparse::descriptors::hipsparseCreateSpVec;
use crate::data::array::Array;
use crate::data::dense::Dense;
use crate::data::generate::distinct_below;
use crate::data::options::{Base, PointerMode};
use crate::data::scalar::DataType;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::routine::Declare;
use crate::harness::{CaseResult, Checks, Content, Inputs, Output, Session};
use crate::reference::compare::Expected;
use crate::routines::Routine;
use crate::routines::sparse::generic::GROUP;
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, IndexTypeI};
use crate::suite::name::Name;
use crate::suite::record::Record;

/// Returns a registry entry that accepts any index type and the four floating-point types.
pub const fn vector_routine(name: &'static str, declare: Declare) -> Routine {
    routine(name, GROUP, declare)
        .accepting(|case| has_index_type(case) && case.has_type(Field::ComputeType, DataType::FLOATS))
}

pub fn has_index_type(case: &Record) -> bool {
    case.data_type(Field::IndexTypeI).is_some()
}

/// Writes the parameter part of a case's name: the index type, the compute type, then `fields`.
pub fn vector_name(name: &mut Name, fields: &[Field]) {
    typed(name.field(IndexTypeI), fields);
}

/// The parameters of a sparse vector.
#[derive(Clone, Copy)]
pub struct SpVecParameters {
    pub ty: DataType,
    size: usize,
    nnz: usize,
    base: Base,
    index_type: DataType,
}

impl SpVecParameters {
    /// Reads the parameters of a vector whose values have the compute type.
    pub fn declare(fields: &mut Fields) -> Self {
        let ty = fields.ty();
        Self::declare_of_type(fields, ty)
    }

    pub fn declare_of_type(fields: &mut Fields, ty: DataType) -> Self {
        let size = fields.size(Field::N);
        let nnz = fields.size(Field::Nnz);
        let base = fields.choice(Field::BaseA);
        fields.require(
            nnz <= size,
            "the suite gives a sparse vector more entries than its size",
        );
        Self {
            ty,
            size,
            nnz,
            base,
            index_type: fields.data_type(Field::IndexTypeI),
        }
    }
}

/// A generated sparse vector.
pub struct SparseVector {
    pub size: usize,
    /// The zero-based indices of the entries.
    pub indices: Vec<usize>,
    pub values: Array,
    stored_indices: Array,
    base: Base,
}

impl SparseVector {
    pub fn new(parameters: &SpVecParameters, inputs: &mut Inputs) -> CaseResult<Self> {
        let &SpVecParameters {
            ty,
            size,
            nnz,
            base,
            index_type,
        } = parameters;
        let values = Array::from_values(ty, &inputs.values(ty, nnz)?);
        let indices = distinct_below(size, nnz, &mut inputs.random);
        let stored_indices = Array::from_indices(index_type, &indices, base.offset());
        Ok(Self {
            size,
            indices,
            values,
            stored_indices,
            base,
        })
    }

    /// Uploads the arrays, and returns the call that creates their descriptor. `role` applies to the values.
    pub fn upload(&self, session: &mut Session, role: Role) -> CaseResult<hipsparseCreateSpVec> {
        Ok(hipsparseCreateSpVec {
            spVecDescr: Created,
            size: self.size,
            nnz: self.indices.len(),
            indices: session.input("colData", &self.stored_indices)?,
            values: session.buffer("values", &self.values, role, PointerMode::Device)?,
            idxType: self.stored_indices.ty,
            idxBase: self.base,
            valueType: self.values.ty,
        })
    }
}

/// A sparse vector x and a dense vector y of the same size.
pub struct VectorOperands {
    pub x: SparseVector,
    pub y: GenericDense,
}

impl VectorOperands {
    pub fn new(parameters: &SpVecParameters, inputs: &mut Inputs, y: Content) -> CaseResult<Self> {
        let x = SparseVector::new(parameters, inputs)?;
        Ok(Self {
            y: GenericDense::new(inputs, "y", parameters.ty, DenseShape::Vector { size: x.size }, y)?,
            x,
        })
    }

    pub fn upload_x(&self, session: &mut Session, role: Role) -> CaseResult<DeviceOperand> {
        let create_call = self.x.upload(session, role)?;
        Ok(DeviceOperand {
            descr: session.create(create_call)?,
            values: create_call.values,
        })
    }

    pub fn upload_y(&self, session: &mut Session, role: Role) -> CaseResult<DeviceOperand> {
        self.y.upload_and_describe(session, role)
    }

    pub fn x_entries(&self) -> Dense {
        Dense::column(self.x.values.values())
    }

    /// Returns the elements of y at the indices of x.
    pub fn y_entries(&self) -> Dense {
        let y = &self.y.operand.array;
        Dense::column(self.x.indices.iter().map(|&index| y.get(index)).collect())
    }

    /// Checks that `y` equals `expected` at the indices of x, and is unchanged elsewhere.
    pub fn compare_y(&self, checks: &mut Checks, y: &Output, expected: &Expected) -> CaseResult {
        checks.compare_at(y, &self.y.operand.array, &self.x.indices, expected)
    }
}
