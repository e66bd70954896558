//! What the descriptor of a sparse matrix is told after its creation.

use super::batch::ProductBatch;
use super::sparse_matrix::{SparseMatrix, SparsePointers};
use crate::api::call::{Call, Object};
use crate::api::param::Choice;
use crate::api::sparse::descriptors::{
    Attribute, Format, hipsparseBlockedEllSetPointers, hipsparseCooSetPointers, hipsparseCooSetStridedBatch,
    hipsparseCscSetPointers, hipsparseCsrSetPointers, hipsparseCsrSetStridedBatch, hipsparseSpMatGetAttribute,
    hipsparseSpMatSetAttribute, hipsparseSpMatSetStridedBatch,
};
use crate::data::array::Array;
use crate::data::options::{Diagonal, Fill, PointerMode};
use crate::data::scalar::DataType;
use crate::device::buffers::Role;
use crate::harness::{CaseResult, Session};

impl SparseMatrix {
    /// The call that gives `descr` other arrays, if the format has one.
    pub fn pointer_setter(&self, descr: Object, arrays: SparsePointers) -> Option<Call> {
        let SparsePointers {
            row_data,
            col_data,
            values,
        } = arrays;
        Some(match self.storage.format {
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

    /// Tells `descr` of its part in `batch`, if that has several products.
    pub fn join_batch(&self, session: &mut Session, descr: Object, batch: ProductBatch) -> CaseResult {
        let members = self.members.len();
        let spacing = if members == 1 {
            Spacing::Shared
        } else {
            Spacing::Consecutive
        };
        batch
            .count_for(members)
            .map_or(Ok(()), |count| self.set_batch(session, descr, count, spacing))
    }

    /// Tells `descr` that it has `count` members of this matrix's size.
    pub fn set_batch(&self, session: &mut Session, descr: Object, count: usize, spacing: Spacing) -> CaseResult {
        let stride = |array: &Array| match spacing {
            Spacing::Shared => 0,
            Spacing::Consecutive => array.len() / self.members.len(),
        };
        match self.storage.format {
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

/// How the members of a batch lie.
#[derive(Clone, Copy)]
pub enum Spacing {
    /// All are the same matrix.
    Shared,
    Consecutive,
}

/// Which triangle of a matrix is meant.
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
