//! Tests of the descriptor of a dense vector.

use super::GROUP;
use super::common::access::Access;
use super::common::generic_dense::{DenseShape, GenericDense};
use crate::api::call::Reports;
use crate::api::sparse::descriptors::{
    hipsparseConstDnVecGet, hipsparseConstDnVecGetValues, hipsparseDestroyDnVec, hipsparseDnVecGet,
    hipsparseDnVecGetValues, hipsparseDnVecSetValues,
};
use crate::data::scalar::DataType;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::routines::Routine;
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field;
use crate::suite::name::Name;

pub const DNVEC: Routine = routine("dnvec_descr", GROUP, |fields| {
    DnVecDescriptor::declare(fields, Access::Mutable)
})
.named(descriptor_name);

pub const CONST_DNVEC: Routine = routine("const_dnvec_descr", GROUP, |fields| {
    DnVecDescriptor::declare(fields, Access::Constant)
})
.named(descriptor_name);

fn descriptor_name(name: &mut Name) {
    typed(name, &[Field::N]);
}

/// Checks that the getters report what the descriptor was created with, and any values that were set later.
struct DnVecDescriptor {
    ty: DataType,
    size: usize,
    access: Access,
}

impl DnVecDescriptor {
    fn declare(fields: &mut Fields, access: Access) -> Box<dyn Test> {
        Box::new(Self {
            ty: fields.ty(),
            size: fields.size(Field::N),
            access,
        })
    }
}

impl Test for DnVecDescriptor {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let &Self { ty, size, access } = self;
        let vector = GenericDense::new(inputs, "x", ty, DenseShape::Vector { size }, Content::Random)?;
        let get = access.choose(hipsparseDnVecGet, hipsparseConstDnVecGet);
        let get_values = access.choose(hipsparseDnVecGetValues, hipsparseConstDnVecGetValues);
        runner.run(|session| {
            let values = vector.operand.upload(session, Role::Input)?;
            let descr = session.create(vector.create_call(values, access))?;
            let getter = |values| {
                get(hipsparseDnVecGet {
                    dnVecDescr: descr,
                    size: Reports(size),
                    values: Reports(values),
                    valueType: Reports(ty),
                })
            };
            session.call(getter(values))?;
            let values = access.check_values(
                session,
                ty,
                values,
                |values| {
                    get_values(hipsparseDnVecGetValues {
                        dnVecDescr: descr,
                        values: Reports(values),
                    })
                },
                |values| hipsparseDnVecSetValues {
                    dnVecDescr: descr,
                    values,
                },
            )?;
            session.call(getter(values))?;
            session.try_bad_arguments(hipsparseDestroyDnVec { dnVecDescr: descr })
        })?;
        checks.nothing_to_compare()
    }
}
