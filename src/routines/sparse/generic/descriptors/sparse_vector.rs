//! The descriptor of a sparse vector.

use super::Access;
use crate::api::call::Reports;
use crate::api::sparse::descriptors::{
    hipsparseConstSpVecGet, hipsparseConstSpVecGetValues, hipsparseCreateConstSpVec, hipsparseCreateSpVec,
    hipsparseDestroySpVec, hipsparseSpVecGet, hipsparseSpVecGetIndexBase, hipsparseSpVecGetValues,
    hipsparseSpVecSetValues,
};
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Test};
use crate::routines::Routine;
use crate::routines::sparse::generic::sparse_vector::{SparseVector, VectorParameters, vector_routine};
use crate::routines::sparse::typed;
use crate::suite::field::Field;
use crate::suite::name::Name;

pub const SPVEC: Routine = vector_routine("spvec_descr", |fields| {
    VectorDescriptor::declare(fields, Access::Mutable)
})
.named(name);
pub const CONST_SPVEC: Routine = vector_routine("const_spvec_descr", |fields| {
    VectorDescriptor::declare(fields, Access::Constant)
})
.named(name);

fn name(name: &mut Name) {
    typed(name.field(Field::IndexTypeI), &[Field::N, Field::Nnz, Field::BaseA]);
}

struct VectorDescriptor {
    vector: VectorParameters,
    access: Access,
}

impl VectorDescriptor {
    fn declare(fields: &mut Fields, access: Access) -> Box<dyn Test> {
        Box::new(Self {
            vector: VectorParameters::declare(fields),
            access,
        })
    }
}

impl Test for VectorDescriptor {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let (vector, access) = (SparseVector::new(&self.vector, inputs)?, self.access);
        let create = access.choose(hipsparseCreateSpVec, hipsparseCreateConstSpVec);
        let get = access.choose(hipsparseSpVecGet, hipsparseConstSpVecGet);
        let get_values = access.choose(hipsparseSpVecGetValues, hipsparseConstSpVecGetValues);
        device.run(|session| {
            let told = vector.upload(session, Role::Input)?;
            let descr = session.create(create(told))?;
            let getter = |values| {
                get(hipsparseSpVecGet {
                    spVecDescr: descr,
                    size: Reports(told.size),
                    nnz: Reports(told.nnz),
                    indices: Reports(told.indices),
                    values: Reports(values),
                    idxType: Reports(told.idxType),
                    idxBase: Reports(told.idxBase),
                    valueType: Reports(told.valueType),
                })
            };
            session.call(getter(told.values))?;
            let values = access.check_values(
                session,
                told.valueType,
                told.values,
                |values| {
                    get_values(hipsparseSpVecGetValues {
                        spVecDescr: descr,
                        values: Reports(values),
                    })
                },
                |values| hipsparseSpVecSetValues {
                    spVecDescr: descr,
                    values,
                },
            )?;
            session.call(hipsparseSpVecGetIndexBase {
                spVecDescr: descr,
                idxBase: Reports(told.idxBase),
            })?;
            session.call(getter(values))?;
            session.try_bad_arguments(hipsparseDestroySpVec { spVecDescr: descr })
        })?;
        checks.nothing_to_compare()
    }
}
