//! Tests of the descriptor of a dense matrix.

use super::GROUP;
use super::common::access::Access;
use super::common::generic_dense::{DenseShape, GenericDense};
use crate::api::call::Reports;
use crate::api::sparse::descriptors::{
    hipsparseConstDnMatGet, hipsparseConstDnMatGetValues, hipsparseDestroyDnMat, hipsparseDnMatGet,
    hipsparseDnMatGetStridedBatch, hipsparseDnMatGetValues, hipsparseDnMatSetValues,
};
use crate::data::scalar::DataType;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::routines::Routine;
use crate::routines::sparse::common::dense_operand::DenseLayout;
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field;
use crate::suite::name::Name;

pub const DNMAT: Routine = routine("dnmat_descr", GROUP, |fields| {
    DnMatDescriptor::declare(fields, Access::Mutable)
})
.named(descriptor_name);

pub const CONST_DNMAT: Routine = routine("const_dnmat_descr", GROUP, |fields| {
    DnMatDescriptor::declare(fields, Access::Constant)
})
.named(descriptor_name);

fn descriptor_name(name: &mut Name) {
    typed(
        name,
        &[Field::M, Field::N, Field::Lda, Field::OrderA, Field::BatchCount],
    );
}

/// Checks that the getters report what the descriptor was created with, and any values or batch that were set later.
struct DnMatDescriptor {
    ty: DataType,
    rows: usize,
    cols: usize,
    count: usize,
    layout: DenseLayout,
    access: Access,
}

impl DnMatDescriptor {
    fn declare(fields: &mut Fields, access: Access) -> Box<dyn Test> {
        Box::new(Self {
            ty: fields.ty(),
            layout: DenseLayout::declare(fields, Field::OrderA, Field::Lda),
            count: fields.positive(Field::BatchCount),
            rows: fields.size(Field::M),
            cols: fields.size(Field::N),
            access,
        })
    }
}

impl Test for DnMatDescriptor {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let &Self {
            ty,
            rows,
            cols,
            count,
            layout,
            access,
        } = self;
        let shape = DenseShape::matrices(layout, (rows, cols), count);
        let matrix = GenericDense::new(inputs, "x", ty, shape, Content::Random)?;
        let DenseLayout { order, ld } = layout.fitted(rows, cols);
        let get = access.choose(hipsparseDnMatGet, hipsparseConstDnMatGet);
        let get_values = access.choose(hipsparseDnMatGetValues, hipsparseConstDnMatGetValues);
        runner.run(|session| {
            let values = matrix.operand.upload(session, Role::Input)?;
            let descr = session.create(matrix.create_call(values, access))?;
            let getter = |values| {
                get(hipsparseDnMatGet {
                    dnMatDescr: descr,
                    rows: Reports(rows),
                    cols: Reports(cols),
                    ld: Reports(ld),
                    values: Reports(values),
                    valueType: Reports(ty),
                    order: Reports(order),
                })
            };
            session.call(getter(values))?;
            let values = access.check_values(
                session,
                ty,
                values,
                |values| {
                    get_values(hipsparseDnMatGetValues {
                        dnMatDescr: descr,
                        values: Reports(values),
                    })
                },
                |values| hipsparseDnMatSetValues {
                    dnMatDescr: descr,
                    values,
                },
            )?;
            let batch_getter = |count, stride| hipsparseDnMatGetStridedBatch {
                dnMatDescr: descr,
                batchCount: Reports(count),
                batchStride: Reports(stride),
            };
            match access {
                Access::Mutable => {
                    matrix.set_batch(session, descr, count)?;
                    session.call(batch_getter(count, matrix.batch_stride()))?;
                }
                Access::Constant => session.call(batch_getter(1, 0))?,
            }
            session.call(getter(values))?;
            session.try_bad_arguments(hipsparseDestroyDnMat { dnMatDescr: descr })
        })?;
        checks.nothing_to_compare()
    }
}
