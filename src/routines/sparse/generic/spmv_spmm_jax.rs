//! Tests of SpMV and SpMM with the call sequence that JAX uses.

use super::common::formats::{FixedFormat, matrix_routine};
use super::common::generic_dense::DensePair;
use super::common::multiplication::{Multiplication, MultiplyOperands, MultiplyOptions, MultiplyParameters};
use super::common::sequence::{Descriptors, Method, Step};
use super::common::sparse_matrix::{Encoding, SparsePointers};
use super::common::workspaces::workspace;
use super::spmm::declare_spmm_operands;
use super::spmv::declare_spmv_operands;
use crate::api::call::{Algorithm, Pointer};
use crate::api::sparse::descriptors::Format;
use crate::data::options::{Base, Operation, Order, PointerMode};
use crate::data::scalar::{ONE, ZERO};
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Test};
use crate::routines::Routine;
use crate::routines::sparse::common::dense_operand::DenseLayout;
use crate::routines::sparse::typed;
use crate::suite::field::Field::{self, TransA};

/// Returns the registry entry of JAX's SpMV for the format `F`.
pub const fn spmv_entry<F: FixedFormat>(name: &'static str) -> Routine {
    matrix_routine::<F>(name, |fields| JaxMultiply::declare_spmv(fields, F::FORMAT))
        .ours()
        .named(|name| typed(name, &[Field::M, Field::N, TransA]))
}

/// Returns the registry entry of JAX's SpMM for the format `F`.
pub const fn spmm_entry<F: FixedFormat>(name: &'static str) -> Routine {
    matrix_routine::<F>(name, |fields| JaxMultiply::declare_spmm(fields, F::FORMAT))
        .ours()
        .named(|name| typed(name, &[Field::M, Field::N, Field::K, TransA]))
}

fn declare_row_major(fields: &mut Fields, cols: Field) -> DensePair {
    let row_major = |ld| DenseLayout { order: Order::Row, ld };
    DensePair::Matrices {
        input: row_major(fields.size(Field::Ldb)),
        output: row_major(fields.size(Field::Ldc)),
        cols: fields.size(cols),
    }
}

/// Checks `y = op(A) * x` as JAX computes it.
///
/// JAX queries the workspace size at compile time, before any array exists. It later multiplies on its own stream, with
/// new descriptors and no preprocessing. Its scalars, index base, layouts and algorithm are constant.
struct JaxMultiply {
    parameters: MultiplyParameters,
    method: Method,
}

impl JaxMultiply {
    fn declare_spmv(fields: &mut Fields, format: Format) -> Box<dyn Test> {
        let operands = declare_spmv_operands(fields);
        Self::declare(fields, format, operands)
    }

    fn declare_spmm(fields: &mut Fields, format: Format) -> Box<dyn Test> {
        let operands = declare_spmm_operands(fields, declare_row_major);
        Self::declare(fields, format, operands)
    }

    fn declare(fields: &mut Fields, format: Format, operands: MultiplyOperands) -> Box<dyn Test> {
        let MultiplyOperands {
            types,
            source,
            dense,
            calls,
        } = operands;
        let encoding = Encoding::declare_with_base(fields, format, types.matrix, Base::Zero);
        let options = MultiplyOptions {
            precision: types.precision,
            dense,
            calls,
            alpha: ONE,
            beta: ZERO,
            preprocesses: false,
        };
        let method = Method {
            op_a: fields.choice(TransA),
            op_b: Operation::None,
            algorithm: Algorithm::default(),
        };
        Box::new(Self {
            parameters: MultiplyParameters {
                source,
                encoding,
                options,
            },
            method,
        })
    }
}

impl Test for JaxMultiply {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let matrix = self.parameters.matrix(inputs, runner)?;
        let product = Multiplication::new(inputs, &matrix, self.parameters.options, self.method)?;
        runner.execution.has_own_stream = true;
        let outputs = runner.run_in(&[PointerMode::Host], |session| {
            let placeholders = Descriptors {
                a: matrix.describe(session, SparsePointers::all(Pointer::PLACEHOLDER))?,
                x: product.x.describe(session, Pointer::PLACEHOLDER)?,
                y: product.y.describe(session, Pointer::PLACEHOLDER)?,
            };
            let handle = session.handle;
            let scalars = product.upload_scalars(session)?;
            let buffer = workspace(session, |size| product.size_query(handle, scalars, placeholders, size))?;
            placeholders.destroy(session)?;

            let a = matrix.upload_and_describe(session)?;
            let x = product.x.upload_and_describe(session, Role::Input)?;
            let y = product.y.upload_and_describe(session, Role::Output)?;
            let descriptors = Descriptors {
                a,
                x: x.descr,
                y: y.descr,
            };
            product.multiply(session, scalars, descriptors, buffer)?;
            session.read(y.values)
        })?;
        product.compare(runner, checks, &outputs)
    }
}
