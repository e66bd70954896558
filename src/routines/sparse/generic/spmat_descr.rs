//! Tests of the descriptor of a sparse matrix, in the format that the case names.

use super::GROUP;
use super::common::access::Access;
use super::common::formats::{indexed, takes_indices};
use super::common::sparse_descriptor::{NO_GETTER, Spacing, Triangle, matrix_getter};
use super::common::sparse_layout::Sizes;
use super::common::sparse_matrix::{Encoding, SparseMatrix, SparsePointers};
use crate::api::call::{Object, Reports};
use crate::api::param::Choice;
use crate::api::sparse::descriptors::{
    Attribute, Format, hipsparseConstSpMatGetValues, hipsparseDestroySpMat, hipsparseSpMatGetAttribute,
    hipsparseSpMatGetFormat, hipsparseSpMatGetIndexBase, hipsparseSpMatGetSize, hipsparseSpMatGetStridedBatch,
    hipsparseSpMatGetValues, hipsparseSpMatSetValues,
};
use crate::data::options::{Diagonal, Fill};
use crate::data::scalar::DataType;
use crate::harness::parameters::Fields;
use crate::harness::routine::Declare;
use crate::harness::{CaseResult, Checks, Inputs, MatrixSource, Runner, Session, Test};
use crate::routines::Routine;
use crate::routines::sparse::routine;
use crate::suite::field::Field::{self, BaseA, FormatA};
use crate::suite::record::Record;

pub const SPMAT: Routine = descriptor_routine("spmat_descr", |fields| {
    SpMatDescriptor::declare(fields, Access::Mutable)
});

pub const CONST_SPMAT: Routine = descriptor_routine("const_spmat_descr", |fields| {
    SpMatDescriptor::declare(fields, Access::Constant)
});

const fn descriptor_routine(name: &'static str, declare: Declare) -> Routine {
    routine(name, GROUP, declare)
        .accepting(|case| takes_indices(case, format_of(case)) && case.has_type(Field::ComputeType, DataType::FLOATS))
        .named(|name| {
            indexed(name, format_of(name.record), &[Field::M, Field::N, BaseA]);
            name.unmute().field(FormatA);
        })
}

fn format_of(case: &Record) -> Format {
    Format::of_key(case.int(FormatA)).unwrap_or(Format::Csr)
}

/// Checks that the getters report what the descriptor was created with, and whatever was set later.
struct SpMatDescriptor {
    source: MatrixSource,
    encoding: Encoding,
    access: Access,
}

impl SpMatDescriptor {
    fn declare(fields: &mut Fields, access: Access) -> Box<dyn Test> {
        let ty = fields.ty();
        let format = if fields.has(FormatA) {
            fields.choice(FormatA)
        } else {
            Format::Csr
        };
        fields.require(!matches!(format, Format::Bsr | Format::SlicedEll), NO_GETTER);
        let source = MatrixSource::declare(fields, Field::M, Field::N);
        Box::new(Self {
            source,
            encoding: Encoding::declare(fields, format, ty, BaseA),
            access,
        })
    }
}

impl Test for SpMatDescriptor {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let matrix = self.encoding.matrix(&self.source, inputs)?;
        let access = self.access;
        let matrix = SparseMatrix::new(inputs, runner, &self.encoding, matrix)?;
        let layout = matrix.layout;
        let Sizes { rows, cols, nnz, .. } = matrix.sizes;
        let get_values = access.choose(hipsparseSpMatGetValues, hipsparseConstSpMatGetValues);
        runner.run(|session| {
            let mut arrays = matrix.upload(session)?;
            let descr = session.create(matrix.create_call(matrix.sizes, arrays, access))?;
            session.call(matrix_getter(&matrix, descr, arrays, access)?)?;
            arrays.values = access.check_values(
                session,
                matrix.values.ty,
                arrays.values,
                |values| {
                    get_values(hipsparseSpMatGetValues {
                        spMatDescr: descr,
                        values: Reports(values),
                    })
                },
                |values| hipsparseSpMatSetValues {
                    spMatDescr: descr,
                    values,
                },
            )?;
            session.call(hipsparseSpMatGetFormat {
                spMatDescr: descr,
                format: Reports(layout.format),
            })?;
            session.call(hipsparseSpMatGetIndexBase {
                spMatDescr: descr,
                idxBase: Reports(layout.base),
            })?;
            // Blocked ELL is created without a count of entries, and has no batches.
            if layout.format != Format::BlockedEll {
                session.call(hipsparseSpMatGetSize {
                    spMatDescr: descr,
                    rows: Reports(rows),
                    cols: Reports(cols),
                    nnz: Reports(nnz),
                })?;
                session.call(hipsparseSpMatGetStridedBatch {
                    spMatDescr: descr,
                    batchCount: Reports(1),
                })?;
                if access == Access::Mutable {
                    arrays = check_setters(session, &matrix, descr)?.unwrap_or(arrays);
                }
            }
            session.call(matrix_getter(&matrix, descr, arrays, access)?)?;
            session.try_bad_arguments(hipsparseDestroySpMat { spMatDescr: descr })
        })?;
        checks.nothing_to_compare()
    }
}

/// Sets and reads back a batch count and the triangle attributes. If the format has a pointer setter, also gives
/// `descr` new arrays, and returns them.
fn check_setters(session: &mut Session, matrix: &SparseMatrix, descr: Object) -> CaseResult<Option<SparsePointers>> {
    const COUNT: usize = 2;
    let mut arrays = matrix.upload(session)?;
    let mut new_arrays = None;
    // The setters reject null, even for an empty array.
    for array in [&mut arrays.row_data, &mut arrays.col_data, &mut arrays.values] {
        if array.is_null() {
            *array = session.scratch("empty", 0)?;
        }
    }
    if let Some(setter) = matrix.pointer_setter(descr, arrays) {
        session.call(setter)?;
        new_arrays = Some(arrays);
    }
    matrix.set_batch(session, descr, COUNT, Spacing::Consecutive)?;
    session.call(hipsparseSpMatGetStridedBatch {
        spMatDescr: descr,
        batchCount: Reports(COUNT),
    })?;
    let triangles = [
        Triangle {
            fill: Fill::Upper,
            diagonal: Diagonal::NonUnit,
        },
        Triangle {
            fill: Fill::Lower,
            diagonal: Diagonal::Unit,
        },
    ];
    for triangle in triangles {
        triangle.set_attributes(session, descr)?;
        expect_attribute(session, descr, Attribute::Fill, triangle.fill)?;
        expect_attribute(session, descr, Attribute::Diagonal, triangle.diagonal)?;
    }
    Ok(new_arrays)
}

fn expect_attribute(session: &mut Session, descr: Object, attribute: Attribute, expected: impl Choice) -> CaseResult {
    let data = session.host_result("data", DataType::I32, 1)?;
    session.call(hipsparseSpMatGetAttribute {
        spMatDescr: descr,
        attribute,
        data,
        dataSize: DataType::I32.size(),
    })?;
    session.expect_integer(data, expected.key())
}
