//! Dense operands of the generic API, and the descriptors that present them to the library.

use super::batch::ProductBatch;
use super::descriptors::Access;
use crate::api::call::{Call, Created, Object, Pointer};
use crate::api::sparse::descriptors::{
    hipsparseCreateConstDnMat, hipsparseCreateConstDnVec, hipsparseCreateDnMat, hipsparseCreateDnVec,
    hipsparseDnMatSetStridedBatch,
};
use crate::data::dense::Dense;
use crate::data::options::{Batching, Operation, Order};
use crate::data::scalar::DataType;
use crate::data::view::View;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{Batch, CaseResult, Content, Inputs, Operand, Session};
use crate::suite::field::Field;

/// Elements between the members of a batch, so that a library which ignores the stride is found out.
const BATCH_GAP: usize = 8;

/// How a matrix lies in memory.
#[derive(Clone, Copy)]
pub struct Arrangement {
    pub order: Order,
    /// A leading dimension that is too small stands for a tight one.
    pub ld: usize,
}

impl Arrangement {
    pub fn declare(fields: &mut Fields, order: Field, ld: Field) -> Self {
        Self {
            order: fields.choice(order),
            ld: fields.size(ld),
        }
    }

    /// With a leading dimension that holds a matrix of this size.
    pub fn fitted(self, rows: usize, cols: usize) -> Self {
        let line = if self.order == Order::Column { rows } else { cols };
        Self {
            ld: self.ld.max(line).max(1),
            ..self
        }
    }

    /// `count` matrices of `rows` by `cols`.
    pub fn shape(self, (rows, cols): (usize, usize), count: usize) -> Shape {
        Shape::Matrices {
            rows,
            cols,
            count,
            arrangement: self,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Shape {
    Vector {
        size: usize,
    },
    Matrices {
        rows: usize,
        cols: usize,
        count: usize,
        arrangement: Arrangement,
    },
}

/// The dense input and output of a product or a solve.
#[derive(Clone, Copy)]
pub enum DensePair {
    Vectors,
    Matrices {
        /// Of the output, and of `op` of the input.
        cols: usize,
        input: Arrangement,
        output: Arrangement,
    },
}

impl DensePair {
    /// The matrices B and C.
    pub fn declare_matrices(fields: &mut Fields, cols: Field) -> Self {
        Self::Matrices {
            input: Arrangement::declare(fields, Field::OrderB, Field::Ldb),
            output: Arrangement::declare(fields, Field::OrderC, Field::Ldc),
            cols: fields.size(cols),
        }
    }

    /// The case's `op(B)`, which a vector does not have.
    pub fn declare_operation(self, fields: &mut Fields) -> Operation {
        match self {
            Self::Vectors => Operation::None,
            Self::Matrices { .. } => fields.choice(Field::TransB),
        }
    }

    /// `operation`, if the input can have one.
    pub fn input_operation(self, operation: Operation) -> Operation {
        match self {
            Self::Vectors => Operation::None,
            Self::Matrices { .. } => operation,
        }
    }

    /// Such that `op(input)` has `rows` rows.
    pub fn input_shape(self, operation: Operation, rows: usize, count: usize) -> Shape {
        match self {
            Self::Vectors => Shape::Vector { size: rows },
            Self::Matrices { cols, input, .. } => input.shape(operation.shape(rows, cols), count),
        }
    }

    pub fn output_shape(self, rows: usize, count: usize) -> Shape {
        match self {
            Self::Vectors => Shape::Vector { size: rows },
            Self::Matrices { cols, output, .. } => output.shape((rows, cols), count),
        }
    }
}

/// An operand on the device.
#[derive(Clone, Copy)]
pub struct Described {
    pub descr: Object,
    pub values: Pointer,
}

/// A dense vector, a matrix or a strided batch of matrices.
pub struct DenseOperand {
    pub operand: Operand,
    /// With the leading dimension in use; `None` for a vector.
    arrangement: Option<Arrangement>,
}

impl DenseOperand {
    pub fn new(
        inputs: &mut Inputs,
        name: &'static str,
        ty: DataType,
        shape: Shape,
        content: Content,
    ) -> CaseResult<Self> {
        match shape {
            Shape::Vector { size } => Ok(Self {
                operand: Operand::new(inputs, name, ty, View::vector(size, 1), content)?,
                arrangement: None,
            }),
            Shape::Matrices {
                rows,
                cols,
                count,
                arrangement,
            } => {
                let Arrangement { order, ld } = arrangement.fitted(rows, cols);
                let lines = if order == Order::Column { cols } else { rows };
                let batch = Batch {
                    batching: Batching::Strided,
                    count,
                    stride: (ld * lines + BATCH_GAP) as i64,
                };
                let operand = Operand::batch(inputs, name, ty, View::ordered(rows, cols, ld, order), content, batch)?;
                Ok(Self {
                    operand,
                    arrangement: Some(Arrangement { order, ld }),
                })
            }
        }
    }

    /// An operand that is no batch serves every member.
    pub fn values_at(&self, member: usize) -> Dense {
        self.operand.values_at(member % self.operand.count)
    }

    pub fn upload_and_describe(&self, session: &mut Session, role: Role) -> CaseResult<Described> {
        let values = self.operand.upload(session, role)?;
        Ok(Described {
            descr: self.describe(session, values)?,
            values,
        })
    }

    /// As `upload_and_describe`, and tells the descriptor of its part in `batch`, if that has several products.
    pub fn upload_for_batch(&self, session: &mut Session, role: Role, batch: ProductBatch) -> CaseResult<Described> {
        let described = self.upload_and_describe(session, role)?;
        if let Some(count) = batch.count_for(self.operand.count) {
            self.set_batch(session, described.descr, count)?;
        }
        Ok(described)
    }

    pub fn describe(&self, session: &mut Session, values: Pointer) -> CaseResult<Object> {
        session.create(self.creation(values, Access::Mutable))
    }

    /// The call that makes a descriptor.
    pub fn creation(&self, values: Pointer, access: Access) -> Call {
        let (View { rows, cols, .. }, ty) = (self.operand.view, self.operand.array.ty);
        match self.arrangement {
            None => access.choose(hipsparseCreateDnVec, hipsparseCreateConstDnVec)(hipsparseCreateDnVec {
                dnVecDescr: Created,
                size: rows,
                values,
                valueType: ty,
            }),
            Some(Arrangement { order, ld }) => {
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

    /// 0 where one matrix serves every member.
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
