//! The descriptor of a sparse matrix, in the format that the case names.

use super::Access;
use crate::api::call::{Call, Object, Reports};
use crate::api::param::Choice;
use crate::api::sparse::descriptors::{
    Attribute, Format, hipsparseBlockedEllGet, hipsparseConstBlockedEllGet, hipsparseConstCooGet, hipsparseConstCscGet,
    hipsparseConstCsrGet, hipsparseConstSpMatGetValues, hipsparseCooAoSGet, hipsparseCooGet, hipsparseCscGet,
    hipsparseCsrGet, hipsparseDestroySpMat, hipsparseSpMatGetAttribute, hipsparseSpMatGetFormat,
    hipsparseSpMatGetIndexBase, hipsparseSpMatGetSize, hipsparseSpMatGetStridedBatch, hipsparseSpMatGetValues,
    hipsparseSpMatSetValues,
};
use crate::data::options::{Diagonal, Fill};
use crate::data::scalar::DataType;
use crate::harness::parameters::Fields;
use crate::harness::routine::Declare;
use crate::harness::{CaseError, CaseResult, Checks, Inputs, MatrixSource, Runner, Session, Test};
use crate::routines::Routine;
use crate::routines::sparse::generic::GROUP;
use crate::routines::sparse::generic::format::{indexed, takes_indices};
use crate::routines::sparse::generic::sparse_matrix::{Encoding, SparseMatrix, SparsePointers};
use crate::routines::sparse::generic::sparse_setters::{Spacing, Triangle};
use crate::routines::sparse::generic::storage::Sizes;
use crate::routines::sparse::routine;
use crate::suite::field::Field::{self, BaseA, FormatA};
use crate::suite::record::Record;

const NO_GETTER: &str = "this format has no getter";

pub const SPMAT: Routine = descriptor_routine("spmat_descr", |fields| {
    MatrixDescriptor::declare(fields, Access::Mutable)
});
pub const CONST_SPMAT: Routine = descriptor_routine("const_spmat_descr", |fields| {
    MatrixDescriptor::declare(fields, Access::Constant)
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

struct MatrixDescriptor {
    source: MatrixSource,
    encoding: Encoding,
    access: Access,
}

impl MatrixDescriptor {
    fn declare(fields: &mut Fields, access: Access) -> Box<dyn Test> {
        let (ty, format) = (
            fields.ty(),
            if fields.has(FormatA) {
                fields.choice(FormatA)
            } else {
                Format::Csr
            },
        );
        fields.require(!matches!(format, Format::Bsr | Format::SlicedEll), NO_GETTER);
        let source = MatrixSource::declare(fields, Field::M, Field::N);
        Box::new(Self {
            source,
            encoding: Encoding::declare(fields, format, ty, BaseA),
            access,
        })
    }
}

impl Test for MatrixDescriptor {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let (matrix, access) = (self.encoding.matrix(&self.source, inputs)?, self.access);
        let matrix = SparseMatrix::new(inputs, device, &self.encoding, matrix)?;
        let (storage, Sizes { rows, cols, nnz, .. }) = (matrix.storage, matrix.sizes);
        let get_values = access.choose(hipsparseSpMatGetValues, hipsparseConstSpMatGetValues);
        device.run(|session| {
            let mut arrays = matrix.upload(session)?;
            let descr = session.create(matrix.creation(matrix.sizes, arrays, access))?;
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
                format: Reports(storage.format),
            })?;
            session.call(hipsparseSpMatGetIndexBase {
                spMatDescr: descr,
                idxBase: Reports(storage.base),
            })?;
            // Blocked ELL is told no count of entries, and has no batches.
            if storage.format != Format::BlockedEll {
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
                    arrays = change(session, &matrix, descr)?.unwrap_or(arrays);
                }
            }
            session.call(matrix_getter(&matrix, descr, arrays, access)?)?;
            session.try_bad_arguments(hipsparseDestroySpMat { spMatDescr: descr })
        })?;
        checks.nothing_to_compare()
    }
}

/// Gives `descr` a batch, other attributes, and other arrays if its format has a setter for them. Gives those arrays.
fn change(session: &mut Session, matrix: &SparseMatrix, descr: Object) -> CaseResult<Option<SparsePointers>> {
    const COUNT: usize = 2;
    let (mut arrays, mut taken) = (matrix.upload(session)?, None);
    // The setters refuse null even for an array with no elements.
    for array in [&mut arrays.row_data, &mut arrays.col_data, &mut arrays.values] {
        if array.is_null() {
            *array = session.scratch("empty", 0)?;
        }
    }
    if let Some(setter) = matrix.pointer_setter(descr, arrays) {
        session.call(setter)?;
        taken = Some(arrays);
    }
    matrix.set_batch(session, descr, COUNT, Spacing::Consecutive)?;
    session.call(hipsparseSpMatGetStridedBatch {
        spMatDescr: descr,
        batchCount: Reports(COUNT),
    })?;
    for triangle in [
        Triangle {
            fill: Fill::Upper,
            diagonal: Diagonal::NonUnit,
        },
        Triangle {
            fill: Fill::Lower,
            diagonal: Diagonal::Unit,
        },
    ] {
        triangle.set_attributes(session, descr)?;
        expect_attribute(session, descr, Attribute::Fill, triangle.fill)?;
        expect_attribute(session, descr, Attribute::Diagonal, triangle.diagonal)?;
    }
    Ok(taken)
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

/// The call by which `descr` must report `arrays`, and all else as `matrix` has it.
pub fn matrix_getter(matrix: &SparseMatrix, descr: Object, arrays: SparsePointers, access: Access) -> CaseResult<Call> {
    let (rows, cols, nnz) = (
        Reports(matrix.sizes.rows),
        Reports(matrix.sizes.cols),
        Reports(matrix.sizes.nnz),
    );
    let (row_data, col_data, values) = (
        Reports(arrays.row_data),
        Reports(arrays.col_data),
        Reports(arrays.values),
    );
    let (row_type, col_type) = (Reports(matrix.row_data.ty), Reports(matrix.col_data.ty));
    let (base, value_type) = (Reports(matrix.storage.base), Reports(matrix.values.ty));
    Ok(match matrix.storage.format {
        Format::Csr => access.choose(hipsparseCsrGet, hipsparseConstCsrGet)(hipsparseCsrGet {
            spMatDescr: descr,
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
        Format::Csc => access.choose(hipsparseCscGet, hipsparseConstCscGet)(hipsparseCscGet {
            spMatDescr: descr,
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
        Format::Coo => access.choose(hipsparseCooGet, hipsparseConstCooGet)(hipsparseCooGet {
            spMatDescr: descr,
            rows,
            cols,
            nnz,
            cooRowInd: row_data,
            cooColInd: col_data,
            cooValues: values,
            idxType: row_type,
            idxBase: base,
            valueType: value_type,
        }),
        // It has no constant form.
        Format::CooAos => Call::from(hipsparseCooAoSGet {
            spMatDescr: descr,
            rows,
            cols,
            nnz,
            cooInd: col_data,
            cooValues: values,
            idxType: row_type,
            idxBase: base,
            valueType: value_type,
        }),
        Format::BlockedEll => {
            access.choose(hipsparseBlockedEllGet, hipsparseConstBlockedEllGet)(hipsparseBlockedEllGet {
                spMatDescr: descr,
                rows,
                cols,
                ellBlockSize: Reports(matrix.storage.group),
                ellCols: Reports(matrix.sizes.ell_cols),
                ellColInd: col_data,
                ellValue: values,
                ellIdxType: row_type,
                idxBase: base,
                valueType: value_type,
            })
        }
        Format::Bsr | Format::SlicedEll => return Err(CaseError::unrunnable(NO_GETTER)),
    })
}
