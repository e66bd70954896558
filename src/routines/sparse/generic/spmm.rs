//! Tests of `hipsparseSpMM`, which computes `C = alpha * op(A) * op(B) + beta * C` for a sparse matrix A.
//!
//! A case takes the steps that `spmv` describes, with the matrices B and C in the roles of x and y. SpMM is also tested
//! in `spmv_spmm_reuse` and `spmv_spmm_jax`.

use super::common::batch::BatchParameters;
use super::common::formats::{FixedFormat, indexed, matrix_routine, takes_indices};
use super::common::generic_dense::DensePair;
use super::common::multiplication::{
    Multiplication, MultiplyArguments, MultiplyCalls, MultiplyOperands, MultiplyParameters, SCALARS,
};
use super::common::sequence::{Method, run_sequence};
use super::common::sparse_matrix::SparseMatrix;
use super::common::value_types::{ProductTypes, matrix_product_types, require_types, write_name_extras};
use crate::api::call::{Call, Pointer};
use crate::api::sparse::descriptors::Format;
use crate::api::sparse::generic::{hipsparseSpMM, hipsparseSpMM_bufferSize, hipsparseSpMM_preprocess};
use crate::data::options::Operation;
use crate::harness::parameters::Fields;
use crate::harness::routine::Declare;
use crate::harness::{CaseResult, Checks, Inputs, MatrixSource, Runner, Test};
use crate::reference::tolerance::Precision;
use crate::routines::Routine;
use crate::suite::field::Field::{self, BaseA, BlockDim, DirA, GraphTest, OrderB, OrderC, SpmmAlg, TransA, TransB};
use crate::suite::name::Name;

/// Returns the registry entry of SpMM for the format `F`.
pub const fn entry<F: FixedFormat>(name: &'static str) -> Routine {
    spmm_routine::<F>(name, |fields| Box::new(Spmm::declare(fields, F::FORMAT)))
}

/// Returns the registry entry of batched SpMM for the format `F`.
pub const fn batched_entry<F: FixedFormat>(name: &'static str) -> Routine {
    spmm_routine::<F>(name, |fields| {
        Box::new(BatchedSpmm {
            spmm: Spmm::declare(fields, F::FORMAT),
            batch: BatchParameters::declare(fields),
        })
    })
}

/// Returns a registry entry that has SpMM's case names and accepts SpMM's types.
pub const fn spmm_routine<F: FixedFormat>(name: &'static str, declare: Declare) -> Routine {
    matrix_routine::<F>(name, declare)
        .named(|name| spmm_name(name, F::FORMAT))
        .accepting(|case| takes_indices(case, F::FORMAT) && matrix_product_types(case).is_some())
}

fn spmm_name(name: &mut Name, format: Format) {
    indexed(name, format, &[Field::M, Field::N, Field::K]);
    name.field_if(format == Format::BlockedEll, BlockDim).fields(&SCALARS);
    name.fields(&[TransA, TransB, OrderB, OrderC, BaseA]);
    name.fields(match format {
        Format::BlockedEll => &[DirA, SpmmAlg, GraphTest],
        Format::Bsr => &[SpmmAlg, BlockDim, DirA],
        Format::Csr | Format::Csc | Format::Coo | Format::CooAos | Format::SlicedEll => &[SpmmAlg, GraphTest],
    });
    write_name_extras(name);
}

/// Returns the algorithms that are valid for `format`: the default, and those that are named after the format.
/// The numbers are the values of `hipsparseSpMMAlg_t`.
pub fn spmm_algorithms(format: Format) -> &'static [i64] {
    match format {
        Format::Coo => &[0, 1, 2, 3, 5],
        Format::Csr | Format::Csc => &[0, 4, 6, 12],
        Format::BlockedEll => &[0, 13],
        Format::Bsr | Format::CooAos | Format::SlicedEll => &[0],
    }
}

/// Reads the types and the sizes of A, B and C. `declare_dense` reads the layouts of B and C.
pub fn declare_spmm_operands(
    fields: &mut Fields,
    declare_dense: fn(&mut Fields, Field) -> DensePair,
) -> MultiplyOperands {
    let precision: Precision = require_types(matrix_product_types(&mut *fields), fields);
    // `M` and `K` are the dimensions of `op(A)`, and not of A.
    let (rows, cols) = fields.choice::<Operation>(TransA).shape(Field::M, Field::K);
    MultiplyOperands {
        types: ProductTypes {
            matrix: precision.input,
            precision,
        },
        source: MatrixSource::declare(fields, rows, cols),
        dense: declare_dense(fields, Field::N),
        calls: &SpmmCalls,
    }
}

/// Checks `C = alpha * op(A) * op(B) + beta * C` for a sparse matrix A in any format.
struct Spmm {
    parameters: MultiplyParameters,
    method: Method,
}

impl Spmm {
    fn declare(fields: &mut Fields, format: Format) -> Self {
        let operands = declare_spmm_operands(fields, DensePair::declare_matrices);
        let parameters = MultiplyParameters::declare(fields, format, operands);
        let method = Method {
            op_a: fields.choice(TransA),
            op_b: fields.choice(TransB),
            algorithm: fields.algorithm(SpmmAlg),
        };
        fields.invalid_if(!spmm_algorithms(format).contains(&method.algorithm.0));
        Self { parameters, method }
    }
}

impl Test for Spmm {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let a = self.parameters.matrix(inputs, runner)?;
        let product = Multiplication::new(inputs, &a, self.parameters.options, self.method)?;
        run_sequence(runner, checks, &a, &[product])
    }
}

/// Checks a strided batch of SpMMs three times: with a shared A, with a shared B, and with neither shared.
struct BatchedSpmm {
    spmm: Spmm,
    batch: BatchParameters,
}

impl Test for BatchedSpmm {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let MultiplyParameters {
            source,
            encoding,
            options,
        } = &self.spmm.parameters;
        for batch in self.batch.batches(runner.conventions()) {
            let first = encoding.matrix(source, inputs)?;
            let a = SparseMatrix::batch(inputs, runner, encoding, first, batch.left, batch.permutes)?;
            let product = Multiplication::batch(inputs, &a, *options, self.spmm.method, batch)?;
            run_sequence(runner, checks, &a, &[product])?;
        }
        Ok(())
    }
}

/// The calls of SpMM.
pub struct SpmmCalls;

impl MultiplyCalls for SpmmCalls {
    fn buffer_size(&self, arguments: MultiplyArguments, size: Pointer) -> Call {
        Call::from(hipsparseSpMM_bufferSize {
            handle: arguments.handle,
            opA: arguments.method.op_a,
            opB: arguments.method.op_b,
            alpha: arguments.scalars.alpha,
            matA: arguments.descriptors.a,
            matB: arguments.descriptors.x,
            beta: arguments.scalars.beta,
            matC: arguments.descriptors.y,
            computeType: arguments.compute_type,
            alg: arguments.method.algorithm,
            pBufferSizeInBytes: size,
        })
    }

    fn preprocess(&self, arguments: MultiplyArguments, buffer: Pointer) -> Call {
        hipsparseSpMM_preprocess(spmm_call(arguments, buffer))
    }

    fn multiply(&self, arguments: MultiplyArguments, buffer: Pointer) -> Call {
        spmm_call(arguments, buffer).into()
    }
}

fn spmm_call(arguments: MultiplyArguments, buffer: Pointer) -> hipsparseSpMM {
    hipsparseSpMM {
        handle: arguments.handle,
        opA: arguments.method.op_a,
        opB: arguments.method.op_b,
        alpha: arguments.scalars.alpha,
        matA: arguments.descriptors.a,
        matB: arguments.descriptors.x,
        beta: arguments.scalars.beta,
        matC: arguments.descriptors.y,
        computeType: arguments.compute_type,
        alg: arguments.method.algorithm,
        externalBuffer: buffer,
    }
}
