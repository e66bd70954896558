//! Dense vectors and matrices of the generic API, and their descriptors.

use super::access::Access;
use super::batch::ProductBatch;
use crate::api::call::{Call, Created, Object, Pointer};
use crate::api::sparse::descriptors::{
    hipsparseCreateConstDnMat, hipsparseCreateConstDnVec, hipsparseCreateDnMat, hipsparseCreateDnVec,
    hipsparseDnMatSetStridedBatch, hipsparseDnMatSetValues, hipsparseDnVecSetValues,
};
use crate::data::dense::Dense;
use crate::data::options::{Batching, Operation, Order};
use crate::data::scalar::DataType;
use crate::data::view::View;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{Batch, CaseResult, Content, Inputs, Operand, Session};
use crate::reference::matrix_ref::MatrixRef;
use crate::routines::sparse::common::dense_operand::DenseLayout;
use crate::suite::field::Field;

/// The number of elements between the matrices of a batch. The gap exposes a library that ignores the stride.
const BATCH_GAP: usize = 8;

/// The shape of a dense operand: a vector, or a batch of one or more matrices.
#[derive(Clone, Copy)]
pub enum DenseShape {
    Vector {
        size: usize,
    },
    Matrices {
        rows: usize,
        cols: usize,
        count: usize,
        layout: DenseLayout,
    },
}

impl DenseShape {
    /// Returns the shape of `count` matrices of `rows` by `cols`.
    pub fn matrices(layout: DenseLayout, (rows, cols): (usize, usize), count: usize) -> Self {
        Self::Matrices {
            rows,
            cols,
            count,
            layout,
        }
    }
}

/// The kind and layout of the dense input and output of a product or a solve.
#[derive(Clone, Copy)]
pub enum DensePair {
    Vectors,
    Matrices {
        /// The number of columns of the output, and of `op(input)`.
        cols: usize,
        input: DenseLayout,
        output: DenseLayout,
    },
}

impl DensePair {
    /// Reads the layouts of the matrices B and C. `cols` is the field that holds their number of columns.
    pub fn declare_matrices(fields: &mut Fields, cols: Field) -> Self {
        Self::Matrices {
            input: DenseLayout::declare(fields, Field::OrderB, Field::Ldb),
            output: DenseLayout::declare(fields, Field::OrderC, Field::Ldc),
            cols: fields.size(cols),
        }
    }

    /// Reads the operation on B. A vector has none.
    pub fn declare_operation(self, fields: &mut Fields) -> Operation {
        match self {
            Self::Vectors => Operation::None,
            Self::Matrices { .. } => fields.choice(Field::TransB),
        }
    }

    /// Returns `operation` if the input is a matrix, and `Operation::None` if it is a vector.
    pub fn input_operation(self, operation: Operation) -> Operation {
        match self {
            Self::Vectors => Operation::None,
            Self::Matrices { .. } => operation,
        }
    }

    /// Returns the shape of `count` inputs for which `op(input)` has `rows` rows.
    pub fn input_shape(self, operation: Operation, rows: usize, count: usize) -> DenseShape {
        match self {
            Self::Vectors => DenseShape::Vector { size: rows },
            Self::Matrices { cols, input, .. } => DenseShape::matrices(input, operation.shape(rows, cols), count),
        }
    }

    pub fn output_shape(self, rows: usize, count: usize) -> DenseShape {
        match self {
            Self::Vectors => DenseShape::Vector { size: rows },
            Self::Matrices { cols, output, .. } => DenseShape::matrices(output, (rows, cols), count),
        }
    }
}

/// The descriptor of an uploaded operand, and the pointer to its values.
#[derive(Clone, Copy)]
pub struct DeviceOperand {
    pub descr: Object,
    pub values: Pointer,
}

/// A dense vector, a matrix or a strided batch of matrices.
pub struct GenericDense {
    pub operand: Operand,
    /// The layout, with the leading dimension in use, or `None` for a vector.
    layout: Option<DenseLayout>,
}

impl GenericDense {
    pub fn new(
        inputs: &mut Inputs,
        name: &'static str,
        ty: DataType,
        shape: DenseShape,
        content: Content,
    ) -> CaseResult<Self> {
        match shape {
            DenseShape::Vector { size } => Ok(Self {
                operand: Operand::new(inputs, name, ty, View::vector(size, 1), content)?,
                layout: None,
            }),
            DenseShape::Matrices {
                rows,
                cols,
                count,
                layout,
            } => {
                let DenseLayout { order, ld } = layout.fitted(rows, cols);
                let lines = if order == Order::Column { cols } else { rows };
                let batch = Batch {
                    batching: Batching::Strided,
                    count,
                    stride: (ld * lines + BATCH_GAP) as i64,
                };
                let operand = Operand::batch(inputs, name, ty, View::ordered(rows, cols, ld, order), content, batch)?;
                Ok(Self {
                    operand,
                    layout: Some(DenseLayout { order, ld }),
                })
            }
        }
    }

    /// Returns one matrix of the batch. An operand with a single matrix returns it for every index.
    pub fn at(&self, batch_index: usize) -> MatrixRef<'_> {
        self.operand.at(batch_index % self.operand.count)
    }

    /// Decodes the matrix that [`Self::at`] returns.
    pub fn values_at(&self, batch_index: usize) -> Dense {
        self.at(batch_index).to_dense()
    }

    pub fn upload_and_describe(&self, session: &mut Session, role: Role) -> CaseResult<DeviceOperand> {
        let values = self.operand.upload(session, role)?;
        Ok(DeviceOperand {
            descr: self.describe(session, values)?,
            values,
        })
    }

    /// Uploads the operand and creates its descriptor. If `batch` has several products, also sets the batch count and
    /// stride.
    pub fn upload_for_batch(
        &self,
        session: &mut Session,
        role: Role,
        batch: ProductBatch,
    ) -> CaseResult<DeviceOperand> {
        let described = self.upload_and_describe(session, role)?;
        if let Some(count) = batch.descriptor_count(self.operand.count) {
            self.set_batch(session, described.descr, count)?;
        }
        Ok(described)
    }

    pub fn describe(&self, session: &mut Session, values: Pointer) -> CaseResult<Object> {
        session.create(self.create_call(values, Access::Mutable))
    }

    /// Uploads the operand, and points a descriptor of the same shape to it.
    pub fn upload_into(&self, session: &mut Session, role: Role, descr: Object) -> CaseResult<DeviceOperand> {
        let values = self.operand.upload(session, role)?;
        session.call(match self.layout {
            None => Call::from(hipsparseDnVecSetValues {
                dnVecDescr: descr,
                values,
            }),
            Some(_) => Call::from(hipsparseDnMatSetValues {
                dnMatDescr: descr,
                values,
            }),
        })?;
        Ok(DeviceOperand { descr, values })
    }

    /// Returns the call that creates a descriptor.
    pub fn create_call(&self, values: Pointer, access: Access) -> Call {
        let View { rows, cols, .. } = self.operand.view;
        let ty = self.operand.array.ty;
        match self.layout {
            None => access.choose(hipsparseCreateDnVec, hipsparseCreateConstDnVec)(hipsparseCreateDnVec {
                dnVecDescr: Created,
                size: rows,
                values,
                valueType: ty,
            }),
            Some(DenseLayout { order, ld }) => {
                access.choose(hipsparseCreateDnMat, hipsparseCreateConstDnMat)(hipsparseCreateDnMat {
                    dnMatDescr: Created,
                    rows,
                    cols,
                    ld,
                    values,
                    valueType: ty,
                    order,
                })
            }
        }
    }

    /// Returns the stride between matrices, which is 0 if the whole batch shares one.
    pub fn batch_stride(&self) -> usize {
        if self.operand.count == 1 {
            0
        } else {
            self.operand.stride as usize
        }
    }

    pub fn set_batch(&self, session: &mut Session, descr: Object, count: usize) -> CaseResult {
        session.call(hipsparseDnMatSetStridedBatch {
            dnMatDescr: descr,
            batchCount: count,
            batchStride: self.batch_stride(),
        })
    }
}
