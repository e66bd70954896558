//! Tests of the descriptor of a sparse vector.

use super::common::access::Access;
use super::common::sparse_vector::{SpVecParameters, SparseVector, vector_routine};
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
use crate::routines::sparse::typed;
use crate::suite::field::Field;
use crate::suite::name::Name;

pub const SPVEC: Routine = vector_routine("spvec_descr", |fields| {
    SpVecDescriptor::declare(fields, Access::Mutable)
})
.named(descriptor_name);

pub const CONST_SPVEC: Routine = vector_routine("const_spvec_descr", |fields| {
    SpVecDescriptor::declare(fields, Access::Constant)
})
.named(descriptor_name);

fn descriptor_name(name: &mut Name) {
    typed(name.field(Field::IndexTypeI), &[Field::N, Field::Nnz, Field::BaseA]);
}

/// Checks that the getters report what the descriptor was created with, and any values that were set later.
struct SpVecDescriptor {
    vector: SpVecParameters,
    access: Access,
}

impl SpVecDescriptor {
    fn declare(fields: &mut Fields, access: Access) -> Box<dyn Test> {
        Box::new(Self {
            vector: SpVecParameters::declare(fields),
            access,
        })
    }
}

impl Test for SpVecDescriptor {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let vector = SparseVector::new(&self.vector, inputs)?;
        let access = self.access;
        let create = access.choose(hipsparseCreateSpVec, hipsparseCreateConstSpVec);
        let get = access.choose(hipsparseSpVecGet, hipsparseConstSpVecGet);
        let get_values = access.choose(hipsparseSpVecGetValues, hipsparseConstSpVecGetValues);
        runner.run(|session| {
            let given = vector.upload(session, Role::Input)?;
            let descr = session.create(create(given))?;
            let getter = |values| {
                get(hipsparseSpVecGet {
                    spVecDescr: descr,
                    size: Reports(given.size),
                    nnz: Reports(given.nnz),
                    indices: Reports(given.indices),
                    values: Reports(values),
                    idxType: Reports(given.idxType),
                    idxBase: Reports(given.idxBase),
                    valueType: Reports(given.valueType),
                })
            };
            session.call(getter(given.values))?;
            let values = access.check_values(
                session,
                given.valueType,
                given.values,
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
                idxBase: Reports(given.idxBase),
            })?;
            session.call(getter(values))?;
            session.try_bad_arguments(hipsparseDestroySpVec { spVecDescr: descr })
        })?;
        checks.nothing_to_compare()
    }
}
