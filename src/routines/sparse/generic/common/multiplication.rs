//! One SpMV or SpMM, `y = alpha * op(A) * op(x) + beta * y`: its parameters, dense operands and reference.
//!
//! The two differ only in whether x and y are vectors or matrices, and in the [`MultiplyCalls`] that `spmv` and `spmm`
//! supply.

use super::batch::ProductBatch;
use super::generic_dense::{DensePair, GenericDense};
use super::sequence::{Descriptors, Method, Step};
use super::sparse_matrix::{Encoding, SparseMatrix};
use super::value_types::ProductTypes;
use super::workspaces::Workspaces;
use crate::api::call::{Call, Object, Pointer};
use crate::api::sparse::descriptors::Format;
use crate::data::options::Operation;
use crate::data::scalar::{DataType, Value};
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, MatrixSource, Output, Runner, Session};
use crate::reference::deviation::{Deviation, Deviations, Update};
use crate::reference::formula::Formula;
use crate::reference::tolerance::Precision;
use crate::suite::field::Field::{self, Alpha, Alphai, BaseA, Beta, Betai, CallPreprocess};

/// The fields of the scalars, in the order in which case names have them.
pub const SCALARS: [Field; 4] = [Alpha, Alphai, Beta, Betai];

/// The three calls of SpMV or of SpMM.
pub trait MultiplyCalls: Sync {
    fn buffer_size(&self, arguments: MultiplyArguments, size: Pointer) -> Call;
    fn preprocess(&self, arguments: MultiplyArguments, buffer: Pointer) -> Call;
    fn multiply(&self, arguments: MultiplyArguments, buffer: Pointer) -> Call;
}

/// The arguments that all three calls take.
#[derive(Clone, Copy)]
pub struct MultiplyArguments {
    pub handle: Object,
    pub method: Method,
    pub scalars: DeviceScalars,
    pub descriptors: Descriptors,
    pub compute_type: DataType,
}

/// The pointers to alpha and beta.
#[derive(Clone, Copy)]
pub struct DeviceScalars {
    pub alpha: Pointer,
    pub beta: Pointer,
}

/// The types and shapes of a product's operands, which SpMV and SpMM read from different fields.
pub struct MultiplyOperands {
    pub types: ProductTypes,
    pub source: MatrixSource,
    pub dense: DensePair,
    pub calls: &'static dyn MultiplyCalls,
}

/// The parameters of a product, apart from its sparse matrix and its method.
#[derive(Clone, Copy)]
pub struct MultiplyOptions {
    pub precision: Precision,
    pub dense: DensePair,
    pub calls: &'static dyn MultiplyCalls,
    pub alpha: Value,
    pub beta: Value,
    /// True if the optional preprocessing call is made.
    pub preprocesses: bool,
}

/// The parameters of a product, apart from its method.
pub struct MultiplyParameters {
    pub source: MatrixSource,
    pub encoding: Encoding,
    pub options: MultiplyOptions,
}

impl MultiplyParameters {
    /// Reads the parameters that SpMV and SpMM have in common.
    pub fn declare(fields: &mut Fields, format: Format, operands: MultiplyOperands) -> Self {
        let MultiplyOperands {
            types,
            source,
            dense,
            calls,
        } = operands;
        let options = MultiplyOptions {
            precision: types.precision,
            dense,
            calls,
            alpha: fields.alpha(),
            beta: fields.beta(),
            preprocesses: fields.flag_on_by_default(CallPreprocess),
        };
        let encoding = Encoding::declare(fields, format, types.matrix, BaseA).declare_unsorted(fields);
        Self {
            source,
            encoding,
            options,
        }
    }

    /// Generates the sparse matrix and encodes it in the routine's format.
    pub fn matrix(&self, inputs: &mut Inputs, runner: &Runner) -> CaseResult<SparseMatrix> {
        let matrix = self.encoding.matrix(&self.source, inputs)?;
        SparseMatrix::new(inputs, runner, &self.encoding, matrix)
    }
}

/// One product, or one strided batch of products, with its operands generated.
pub struct Multiplication<'a> {
    a: &'a SparseMatrix,
    pub x: GenericDense,
    pub y: GenericDense,
    pub options: MultiplyOptions,
    method: Method,
    batch: ProductBatch,
}

impl<'a> Multiplication<'a> {
    /// Generates x and y for a single product with the matrix `a`.
    pub fn new(inputs: &mut Inputs, a: &'a SparseMatrix, options: MultiplyOptions, method: Method) -> CaseResult<Self> {
        Self::batch(inputs, a, options, method, ProductBatch::SINGLE)
    }

    /// Generates x and y for a batch of products.
    pub fn batch(
        inputs: &mut Inputs,
        a: &'a SparseMatrix,
        options: MultiplyOptions,
        method: Method,
        batch: ProductBatch,
    ) -> CaseResult<Self> {
        let MultiplyOptions {
            precision, dense, beta, ..
        } = options;
        let method = Method {
            op_b: dense.input_operation(method.op_b),
            ..method
        };
        let (m, k) = method.op_a.shape(a.matrices[0].rows, a.matrices[0].cols);
        let x_shape = dense.input_shape(method.op_b, k, batch.right);
        let y_shape = dense.output_shape(m, batch.products());
        let x = GenericDense::new(inputs, "x", precision.input, x_shape, Content::Random)?;
        let y = GenericDense::new(inputs, "y", precision.output, y_shape, Content::unless_zero(beta))?;
        Ok(Self {
            a,
            x,
            y,
            options,
            method,
            batch,
        })
    }

    pub fn upload_scalars(&self, session: &mut Session) -> CaseResult<DeviceScalars> {
        let MultiplyOptions {
            precision, alpha, beta, ..
        } = self.options;
        Ok(DeviceScalars {
            alpha: session.scalar("alpha", precision.compute, alpha)?,
            beta: session.beta(precision.compute, beta)?,
        })
    }

    /// Returns the call that writes the size of the workspace to `size`.
    pub fn size_query(&self, handle: Object, scalars: DeviceScalars, descriptors: Descriptors, size: Pointer) -> Call {
        self.options
            .calls
            .buffer_size(self.arguments(handle, scalars, descriptors), size)
    }

    /// Preprocesses if the case asks for it, and then multiplies.
    pub fn multiply(
        &self,
        session: &mut Session,
        scalars: DeviceScalars,
        descriptors: Descriptors,
        buffer: Pointer,
    ) -> CaseResult {
        let arguments = self.arguments(session.handle, scalars, descriptors);
        if self.options.preprocesses {
            session.call(self.options.calls.preprocess(arguments, buffer))?;
        }
        session.compute(self.options.calls.multiply(arguments, buffer))
    }

    pub fn arguments(&self, handle: Object, scalars: DeviceScalars, descriptors: Descriptors) -> MultiplyArguments {
        MultiplyArguments {
            handle,
            method: self.method,
            scalars,
            descriptors,
            compute_type: self.options.precision.compute,
        }
    }
}

impl Step for Multiplication<'_> {
    fn compute(&self, session: &mut Session, a: Object, workspaces: &mut Workspaces) -> CaseResult<Output> {
        self.a.set_batch_of(session, a, self.batch)?;
        let handle = session.handle;
        let scalars = self.upload_scalars(session)?;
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

    fn compare(&self, runner: &Runner, checks: &mut Checks, outputs: &[Output]) -> CaseResult {
        let MultiplyOptions {
            alpha, beta, precision, ..
        } = self.options;
        let Method { op_a, op_b, .. } = self.method;
        let arithmetic = runner.sum_of_products(precision);
        let matrices: Vec<_> = self.a.matrices.iter().map(|matrix| matrix.applied(op_a)).collect();
        let a = |batch_index: usize| &*matrices[batch_index % matrices.len()];
        let x = |batch_index| self.x.at(batch_index).apply(op_b);
        let formula = |batch_index| {
            Formula::sparse_update(alpha, a(batch_index), x(batch_index), beta, self.y.at(batch_index))
                .within(arithmetic)
        };
        let variants = |deviations: Deviations, batch_index| {
            let update = Update {
                alpha,
                beta,
                old: self.y.values_at(batch_index),
                arithmetic,
            };
            let a = a(batch_index);
            if deviations.is_only(Deviation::TransposesMatrix) && a.rows == a.cols {
                let transposed = a.apply(Operation::Transpose);
                let product = Formula::sparse_product(&transposed, x(batch_index)).to_sums();
                return Deviations(&[]).update_variant(product, update);
            }
            deviations.update_variant(Formula::sparse_product(a, x(batch_index)).to_sums(), update)
        };
        checks.compare_formula_with(&self.y.operand, outputs, &formula, &variants)
    }
}
