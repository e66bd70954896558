//! A sparse vector of the generic API.

use super::GROUP;
use crate::api::call::Created;
use crate::api::sparse::descriptors::hipsparseCreateSpVec;
use crate::data::array::Array;
use crate::data::generate::distinct_below;
use crate::data::options::{Base, PointerMode};
use crate::data::scalar::DataType;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::routine::Declare;
use crate::harness::{CaseResult, Inputs, Session};
use crate::routines::Routine;
use crate::routines::sparse::routine;
use crate::suite::field::Field;
use crate::suite::record::Record;

/// A routine on a sparse vector of one of the four float types, unless `accepting` says otherwise.
pub const fn vector_routine(name: &'static str, declare: Declare) -> Routine {
    routine(name, GROUP, declare)
        .accepting(|case| has_index_type(case) && case.has_type(Field::ComputeType, DataType::FLOATS))
}

pub fn has_index_type(case: &Record) -> bool {
    case.data_type(Field::IndexTypeI).is_some()
}

#[derive(Clone, Copy)]
pub struct VectorParameters {
    pub ty: DataType,
    size: usize,
    nnz: usize,
    base: Base,
    index_type: DataType,
}

impl VectorParameters {
    /// With values of the compute type.
    pub fn declare(fields: &mut Fields) -> Self {
        let ty = fields.ty();
        Self::declare_of_type(fields, ty)
    }

    pub fn declare_of_type(fields: &mut Fields, ty: DataType) -> Self {
        let (size, nnz, base) = (
            fields.size(Field::N),
            fields.size(Field::Nnz),
            fields.choice(Field::BaseA),
        );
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

pub struct SparseVector {
    pub size: usize,
    /// From 0.
    pub indices: Vec<usize>,
    pub values: Array,
    stored_indices: Array,
    base: Base,
}

impl SparseVector {
    pub fn new(parameters: &VectorParameters, inputs: &mut Inputs) -> CaseResult<Self> {
        let &VectorParameters {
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

    /// Uploads the arrays, the values as `role`, and gives the call that describes them.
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
