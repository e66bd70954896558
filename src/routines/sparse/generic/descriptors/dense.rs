//! The descriptors of a dense vector and of a dense matrix.

use super::Access;
use crate::api::call::Reports;
use crate::api::sparse::descriptors::{
    hipsparseConstDnMatGet, hipsparseConstDnMatGetValues, hipsparseConstDnVecGet, hipsparseConstDnVecGetValues,
    hipsparseDestroyDnMat, hipsparseDestroyDnVec, hipsparseDnMatGet, hipsparseDnMatGetStridedBatch,
    hipsparseDnMatGetValues, hipsparseDnMatSetValues, hipsparseDnVecGet, hipsparseDnVecGetValues,
    hipsparseDnVecSetValues,
};
use crate::data::scalar::DataType;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::routines::Routine;
use crate::routines::sparse::generic::GROUP;
use crate::routines::sparse::generic::dense::{Arrangement, DenseOperand, Shape};
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field;
use crate::suite::name::Name;

pub const DNVEC: Routine = routine("dnvec_descr", GROUP, |fields| {
    VectorDescriptor::declare(fields, Access::Mutable)
})
.named(vector_name);
pub const CONST_DNVEC: Routine = routine("const_dnvec_descr", GROUP, |fields| {
    VectorDescriptor::declare(fields, Access::Constant)
})
.named(vector_name);
pub const DNMAT: Routine = routine("dnmat_descr", GROUP, |fields| {
    MatrixDescriptor::declare(fields, Access::Mutable)
})
.named(matrix_name);
pub const CONST_DNMAT: Routine = routine("const_dnmat_descr", GROUP, |fields| {
    MatrixDescriptor::declare(fields, Access::Constant)
})
.named(matrix_name);

fn vector_name(name: &mut Name) {
    typed(name, &[Field::N]);
}

fn matrix_name(name: &mut Name) {
    typed(
        name,
        &[Field::M, Field::N, Field::Lda, Field::OrderA, Field::BatchCount],
    );
}

struct VectorDescriptor {
    ty: DataType,
    size: usize,
    access: Access,
}

impl VectorDescriptor {
    fn declare(fields: &mut Fields, access: Access) -> Box<dyn Test> {
        Box::new(Self {
            ty: fields.ty(),
            size: fields.size(Field::N),
            access,
        })
    }
}

impl Test for VectorDescriptor {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let &Self { ty, size, access } = self;
        let vector = DenseOperand::new(inputs, "x", ty, Shape::Vector { size }, Content::Random)?;
        let get = access.choose(hipsparseDnVecGet, hipsparseConstDnVecGet);
        let get_values = access.choose(hipsparseDnVecGetValues, hipsparseConstDnVecGetValues);
        device.run(|session| {
            let values = vector.operand.upload(session, Role::Input)?;
            let descr = session.create(vector.creation(values, access))?;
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

struct MatrixDescriptor {
    ty: DataType,
    rows: usize,
    cols: usize,
    count: usize,
    arrangement: Arrangement,
    access: Access,
}

impl MatrixDescriptor {
    fn declare(fields: &mut Fields, access: Access) -> Box<dyn Test> {
        Box::new(Self {
            ty: fields.ty(),
            arrangement: Arrangement::declare(fields, Field::OrderA, Field::Lda),
            count: fields.positive(Field::BatchCount),
            rows: fields.size(Field::M),
            cols: fields.size(Field::N),
            access,
        })
    }
}

impl Test for MatrixDescriptor {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let &Self {
            ty,
            rows,
            cols,
            count,
            arrangement,
            access,
        } = self;
        let matrix = DenseOperand::new(inputs, "x", ty, arrangement.shape((rows, cols), count), Content::Random)?;
        let Arrangement { order, ld } = arrangement.fitted(rows, cols);
        let get = access.choose(hipsparseDnMatGet, hipsparseConstDnMatGet);
        let get_values = access.choose(hipsparseDnMatGetValues, hipsparseConstDnMatGetValues);
        device.run(|session| {
            let values = matrix.operand.upload(session, Role::Input)?;
            let descr = session.create(matrix.creation(values, access))?;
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
