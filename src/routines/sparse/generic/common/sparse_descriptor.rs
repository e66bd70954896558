//! The calls that create, change and query the descriptor of a sparse matrix, in each format.

use super::access::Access;
use super::batch::ProductBatch;
use super::sparse_layout::{Sizes, SparseLayout};
use super::sparse_matrix::{SparseMatrix, SparsePointers};
use crate::api::call::{Call, Created, Object, Reports};
use crate::api::param::Choice;
use crate::api::sparse::descriptors::{
    Attribute, Format, hipsparseBlockedEllGet, hipsparseBlockedEllSetPointers, hipsparseConstBlockedEllGet,
    hipsparseConstCooGet, hipsparseConstCscGet, hipsparseConstCsrGet, hipsparseCooAoSGet, hipsparseCooGet,
    hipsparseCooSetPointers, hipsparseCooSetStridedBatch, hipsparseCreateBlockedEll, hipsparseCreateBsr,
    hipsparseCreateConstBlockedEll, hipsparseCreateConstCoo, hipsparseCreateConstCsc, hipsparseCreateConstCsr,
    hipsparseCreateCoo, hipsparseCreateCooAoS, hipsparseCreateCsc, hipsparseCreateCsr, hipsparseCreateSlicedEll,
    hipsparseCscGet, hipsparseCscSetPointers, hipsparseCsrGet, hipsparseCsrSetPointers, hipsparseCsrSetStridedBatch,
    hipsparseSpMatGetAttribute, hipsparseSpMatSetAttribute, hipsparseSpMatSetStridedBatch,
};
use crate::data::array::Array;
use crate::data::options::{Diagonal, Direction, Fill, Order, PointerMode};
use crate::data::scalar::DataType;
use crate::device::buffers::Role;
use crate::harness::{CaseError, CaseResult, Session};

/// The reason for skipping a case that needs a getter for BSR or sliced ELL.
pub const NO_GETTER: &str = "this format has no getter";

impl SparseMatrix {
    pub fn upload_and_describe(&self, session: &mut Session) -> CaseResult<Object> {
        let arrays = self.upload(session)?;
        self.describe(session, arrays)
    }

    /// Creates a mutable descriptor that points to `arrays`.
    pub fn describe(&self, session: &mut Session, arrays: SparsePointers) -> CaseResult<Object> {
        session.create(self.create_call(self.sizes, arrays, Access::Mutable))
    }

    /// Returns the call that creates a descriptor. A format that has no constant descriptor gets a mutable one.
    pub fn create_call(&self, sizes: Sizes, arrays: SparsePointers, access: Access) -> Call {
        let Sizes {
            rows,
            cols,
            nnz,
            ell_cols,
            slots,
        } = sizes;
        let SparsePointers {
            row_data,
            col_data,
            values,
        } = arrays;
        let SparseLayout {
            format,
            group_size,
            direction,
            base,
            ..
        } = self.layout;
        let row_type = self.row_data.ty;
        let col_type = self.col_data.ty;
        let value_type = self.values.ty;
        match format {
            Format::Csr => access.choose(hipsparseCreateCsr, hipsparseCreateConstCsr)(hipsparseCreateCsr {
                spMatDescr: Created,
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
            Format::Csc => access.choose(hipsparseCreateCsc, hipsparseCreateConstCsc)(hipsparseCreateCsc {
                spMatDescr: Created,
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
            Format::Coo => access.choose(hipsparseCreateCoo, hipsparseCreateConstCoo)(hipsparseCreateCoo {
                spMatDescr: Created,
                rows,
                cols,
                nnz,
                cooRowInd: row_data,
                cooColInd: col_data,
                cooValues: values,
                cooIdxType: row_type,
                idxBase: base,
                valueType: value_type,
            }),
            Format::CooAos => Call::from(hipsparseCreateCooAoS {
                spMatDescr: Created,
                rows,
                cols,
                nnz,
                cooInd: col_data,
                cooValues: values,
                cooIdxType: row_type,
                idxBase: base,
                valueType: value_type,
            }),
            Format::BlockedEll => {
                access.choose(hipsparseCreateBlockedEll, hipsparseCreateConstBlockedEll)(hipsparseCreateBlockedEll {
                    spMatDescr: Created,
                    rows,
                    cols,
                    ellBlockSize: group_size,
                    ellCols: ell_cols,
                    ellColInd: col_data,
                    ellValue: values,
                    ellIdxType: row_type,
                    idxBase: base,
                    valueType: value_type,
                })
            }
            Format::SlicedEll => Call::from(hipsparseCreateSlicedEll {
                spMatDescr: Created,
                rows,
                cols,
                nnz,
                sellValuesSize: slots,
                sliceSize: group_size,
                sellSliceOffsets: row_data,
                sellColInd: col_data,
                sellValues: values,
                sellSliceOffsetsType: row_type,
                sellColIndType: col_type,
                idxBase: base,
                valueType: value_type,
            }),
            Format::Bsr => Call::from(hipsparseCreateBsr {
                spMatDescr: Created,
                mb: rows,
                nb: cols,
                nnzb: nnz,
                rowBlockDim: group_size,
                colBlockDim: group_size,
                bsrRowPtr: row_data,
                bsrColInd: col_data,
                bsrValues: values,
                bsrRowPtrType: row_type,
                bsrColIndType: col_type,
                idxBase: base,
                valueType: value_type,
                order: match direction {
                    Direction::Row => Order::Row,
                    Direction::Column => Order::Column,
                },
            }),
        }
    }

    /// Returns the call that points `descr` to other arrays, if the format has one.
    pub fn pointer_setter(&self, descr: Object, arrays: SparsePointers) -> Option<Call> {
        let SparsePointers {
            row_data,
            col_data,
            values,
        } = arrays;
        Some(match self.layout.format {
            Format::Csr => Call::from(hipsparseCsrSetPointers {
                spMatDescr: descr,
                csrRowOffsets: row_data,
                csrColInd: col_data,
                csrValues: values,
            }),
            Format::Csc => Call::from(hipsparseCscSetPointers {
                spMatDescr: descr,
                cscColOffsets: row_data,
                cscRowInd: col_data,
                cscValues: values,
            }),
            Format::Coo => Call::from(hipsparseCooSetPointers {
                spMatDescr: descr,
                cooRowInd: row_data,
                cooColInd: col_data,
                cooValues: values,
            }),
            Format::BlockedEll => Call::from(hipsparseBlockedEllSetPointers {
                spMatDescr: descr,
                ellColInd: col_data,
                ellValue: values,
            }),
            Format::CooAos | Format::SlicedEll | Format::Bsr => return None,
        })
    }

    /// Sets the batch count and strides that this operand has in `batch`. Does nothing for a single product.
    pub fn set_batch_of(&self, session: &mut Session, descr: Object, batch: ProductBatch) -> CaseResult {
        let matrices = self.matrices.len();
        let spacing = if matrices == 1 {
            Spacing::Shared
        } else {
            Spacing::Consecutive
        };
        if let Some(count) = batch.descriptor_count(matrices) {
            self.set_batch(session, descr, count, spacing)?;
        }
        Ok(())
    }

    /// Makes `descr` a batch of `count` matrices of this matrix's size.
    pub fn set_batch(&self, session: &mut Session, descr: Object, count: usize, spacing: Spacing) -> CaseResult {
        let stride = |array: &Array| match spacing {
            Spacing::Shared => 0,
            Spacing::Consecutive => array.len() / self.matrices.len(),
        };
        match self.layout.format {
            Format::Csr | Format::Csc => session.call(hipsparseCsrSetStridedBatch {
                spMatDescr: descr,
                batchCount: count,
                offsetsBatchStride: stride(&self.row_data),
                columnsValuesBatchStride: stride(&self.values),
            }),
            Format::Coo => session.call(hipsparseCooSetStridedBatch {
                spMatDescr: descr,
                batchCount: count,
                batchStride: stride(&self.values),
            }),
            Format::CooAos | Format::BlockedEll | Format::SlicedEll | Format::Bsr => {
                session.call(hipsparseSpMatSetStridedBatch {
                    spMatDescr: descr,
                    batchCount: count,
                })
            }
        }
    }
}

/// Returns the format's getter call, which must report `arrays` and the sizes and types of `matrix`.
pub fn matrix_getter(matrix: &SparseMatrix, descr: Object, arrays: SparsePointers, access: Access) -> CaseResult<Call> {
    let rows = Reports(matrix.sizes.rows);
    let cols = Reports(matrix.sizes.cols);
    let nnz = Reports(matrix.sizes.nnz);
    let row_data = Reports(arrays.row_data);
    let col_data = Reports(arrays.col_data);
    let values = Reports(arrays.values);
    let row_type = Reports(matrix.row_data.ty);
    let col_type = Reports(matrix.col_data.ty);
    let base = Reports(matrix.layout.base);
    let value_type = Reports(matrix.values.ty);
    Ok(match matrix.layout.format {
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
        // This format has no constant getter.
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
                ellBlockSize: Reports(matrix.layout.group_size),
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

/// The way in which the matrices of a batch are stored.
#[derive(Clone, Copy)]
pub enum Spacing {
    /// The stride is 0, so every index refers to the same matrix.
    Shared,
    /// Each matrix directly follows the one before.
    Consecutive,
}

/// The attributes that select a triangle of a matrix.
#[derive(Clone, Copy)]
pub struct Triangle {
    pub fill: Fill,
    pub diagonal: Diagonal,
}

impl Triangle {
    pub fn set_attributes(self, session: &mut Session, descr: Object) -> CaseResult {
        set_attribute(session, descr, Attribute::Fill, self.fill)?;
        set_attribute(session, descr, Attribute::Diagonal, self.diagonal)
    }
}

fn set_attribute(session: &mut Session, descr: Object, attribute: Attribute, value: impl Choice) -> CaseResult {
    let number = Array::from_indices(DataType::I32, &[value.key() as usize], 0);
    let data = session.buffer("data", &number, Role::Input, PointerMode::Host)?;
    session.call(hipsparseSpMatSetAttribute(hipsparseSpMatGetAttribute {
        spMatDescr: descr,
        attribute,
        data,
        dataSize: number.ty.size(),
    }))
}
