//! One SpMV or SpMM, `y = alpha * op(A) * op(x) + beta * y`: its dense operands, its calls and its reference.

use super::batch::ProductBatch;
use super::dense::{DenseOperand, DensePair};
use super::sequence::{Descriptors, Method, Problem, Workspaces};
use super::sparse_matrix::SparseMatrix;
use crate::api::call::{Call, Object, Pointer};
use crate::api::sparse::generic::{
    hipsparseSpMM, hipsparseSpMM_bufferSize, hipsparseSpMM_preprocess, hipsparseSpMV, hipsparseSpMV_bufferSize,
    hipsparseSpMV_preprocess,
};
use crate::data::scalar::Value;
use crate::device::buffers::Role;
use crate::harness::{CaseResult, Checks, Content, Inputs, Output, Runner, Session};
use crate::reference::deviation::Update;
use crate::reference::sums::Sums;
use crate::reference::tolerance::Precision;

/// All of a product but its sparse matrix and its method.
#[derive(Clone, Copy)]
pub struct ProductOptions {
    pub precision: Precision,
    /// Vectors make it SpMV, and matrices SpMM.
    pub dense: DensePair,
    pub alpha: Value,
    pub beta: Value,
    pub preprocesses: bool,
}

#[derive(Clone, Copy)]
pub struct Scalars {
    alpha: Pointer,
    beta: Pointer,
}

pub struct Product<'a> {
    a: &'a SparseMatrix,
    pub x: DenseOperand,
    pub y: DenseOperand,
    options: ProductOptions,
    method: Method,
    batch: ProductBatch,
}

impl<'a> Product<'a> {
    pub fn new(inputs: &mut Inputs, a: &'a SparseMatrix, options: ProductOptions, method: Method) -> CaseResult<Self> {
        Self::batch(inputs, a, options, method, ProductBatch::SINGLE)
    }

    pub fn batch(
        inputs: &mut Inputs,
        a: &'a SparseMatrix,
        options: ProductOptions,
        method: Method,
        batch: ProductBatch,
    ) -> CaseResult<Self> {
        let ProductOptions {
            precision, dense, beta, ..
        } = options;
        let method = Method {
            op_b: dense.input_operation(method.op_b),
            ..method
        };
        let (m, k) = method.op_a.shape(a.members[0].rows, a.members[0].cols);
        let (x_shape, y_shape) = (
            dense.input_shape(method.op_b, k, batch.right),
            dense.output_shape(m, batch.products()),
        );
        let x = DenseOperand::new(inputs, "x", precision.input, x_shape, Content::Random)?;
        let y = DenseOperand::new(inputs, "y", precision.output, y_shape, Content::unless_zero(beta))?;
        Ok(Self {
            a,
            x,
            y,
            options,
            method,
            batch,
        })
    }

    pub fn scalars(&self, session: &mut Session) -> CaseResult<Scalars> {
        let ProductOptions {
            precision, alpha, beta, ..
        } = self.options;
        Ok(Scalars {
            alpha: session.scalar("alpha", precision.compute, alpha)?,
            beta: session.beta(precision.compute, beta)?,
        })
    }

    pub fn size_query(&self, handle: Object, scalars: Scalars, descriptors: Descriptors, size: Pointer) -> Call {
        let (Scalars { alpha, beta }, Descriptors { a, x, y }) = (scalars, descriptors);
        let (Method { op_a, op_b, algorithm }, compute_type) = (self.method, self.options.precision.compute);
        match self.options.dense {
            DensePair::Vectors => Call::from(hipsparseSpMV_bufferSize {
                handle,
                opA: op_a,
                alpha,
                matA: a,
                vecX: x,
                beta,
                vecY: y,
                computeType: compute_type,
                alg: algorithm,
                pBufferSizeInBytes: size,
            }),
            DensePair::Matrices { .. } => Call::from(hipsparseSpMM_bufferSize {
                handle,
                opA: op_a,
                opB: op_b,
                alpha,
                matA: a,
                matB: x,
                beta,
                matC: y,
                computeType: compute_type,
                alg: algorithm,
                pBufferSizeInBytes: size,
            }),
        }
    }

    pub fn multiply(
        &self,
        session: &mut Session,
        scalars: Scalars,
        descriptors: Descriptors,
        buffer: Pointer,
    ) -> CaseResult {
        let (handle, Scalars { alpha, beta }, Descriptors { a, x, y }) = (session.handle, scalars, descriptors);
        let (Method { op_a, op_b, algorithm }, compute_type) = (self.method, self.options.precision.compute);
        match self.options.dense {
            DensePair::Vectors => {
                let call = hipsparseSpMV {
                    handle,
                    opA: op_a,
                    alpha,
                    matA: a,
                    vecX: x,
                    beta,
                    vecY: y,
                    computeType: compute_type,
                    alg: algorithm,
                    externalBuffer: buffer,
                };
                if self.options.preprocesses {
                    session.call(hipsparseSpMV_preprocess(call))?;
                }
                session.compute(call)
            }
            DensePair::Matrices { .. } => {
                let call = hipsparseSpMM {
                    handle,
                    opA: op_a,
                    opB: op_b,
                    alpha,
                    matA: a,
                    matB: x,
                    beta,
                    matC: y,
                    computeType: compute_type,
                    alg: algorithm,
                    externalBuffer: buffer,
                };
                if self.options.preprocesses {
                    session.call(hipsparseSpMM_preprocess(call))?;
                }
                session.compute(call)
            }
        }
    }
}

impl Problem for Product<'_> {
    fn compute(&self, session: &mut Session, a: Object, workspaces: &mut Workspaces) -> CaseResult<Output> {
        self.a.join_batch(session, a, self.batch)?;
        let (handle, scalars) = (session.handle, self.scalars(session)?);
        let x = self.x.upload_for_batch(session, Role::Input, self.batch)?;
        let y = self.y.upload_for_batch(session, Role::Output, self.batch)?;
        let descriptors = Descriptors {
            a,
            x: x.descr,
            y: y.descr,
        };
        let buffer = workspaces.next(session, |size| self.size_query(handle, scalars, descriptors, size))?;
        self.multiply(session, scalars, descriptors, buffer)?;
        session.read(y.values)
    }

    fn compare(&self, device: &Runner, checks: &mut Checks, outputs: &[Output]) -> CaseResult {
        let (
            ProductOptions {
                alpha, beta, precision, ..
            },
            Method { op_a, op_b, .. },
        ) = (self.options, self.method);
        let arithmetic = device.sum_of_products(precision);
        let product = |member| {
            Sums::sparse_product(
                &self.a.values_at(member).apply(op_a),
                &self.x.values_at(member).apply(op_b),
            )
        };
        checks.compare_operand_with(
            &self.y.operand,
            outputs,
            |member| {
                product(member)
                    .sparse_update(alpha, beta, self.y.values_at(member))
                    .within(arithmetic)
            },
            |deviations, member| {
                deviations.update_variant(
                    product(member),
                    Update {
                        alpha,
                        beta,
                        old: self.y.values_at(member),
                        arithmetic,
                    },
                )
            },
        )
    }
}
