//! Tests of `hipsparseSpMV`, which computes `y = alpha * op(A) * x + beta * y` for a sparse matrix A.
//!
//! A case takes these steps. The parts that it shares with other routines are in `generic::common`.
//!
//! 1. [`Spmv::declare`] reads the types, the sizes, `op(A)` and the algorithm.
//! 2. [`SparseMatrix`] generates A and lays it out in the routine's format.
//! 3. [`Multiplication`] generates x and y, as [`GenericDense`] vectors.
//! 4. [`run_sequence`] uploads A and creates its descriptor. The `Multiplication` does the same for x and y, and makes
//!    the three [`SpmvCalls`]: the workspace query, the optional preprocessing, and the product.
//! 5. The `Multiplication` computes the reference and compares y with it.
//!
//! SpMV is also tested in `spmv_spmm_reuse` and `spmv_spmm_jax`.
//!
//! [`SparseMatrix`]: super::common::sparse_matrix::SparseMatrix
//! [`GenericDense`]: super::common::generic_dense::GenericDense

use super::common::formats::{Csr, FixedFormat, index_fields, matrix_routine, takes_indices};
use super::common::generic_dense::DensePair;
use super::common::multiplication::{
    Multiplication, MultiplyArguments, MultiplyCalls, MultiplyOperands, MultiplyParameters, SCALARS,
};
use super::common::sequence::{Method, run_sequence};
use super::common::value_types::{require_types, spmv_types};
use crate::api::call::{Call, Pointer};
use crate::api::sparse::descriptors::Format;
use crate::api::sparse::generic::{hipsparseSpMV, hipsparseSpMV_bufferSize, hipsparseSpMV_preprocess};
use crate::data::options::Operation;
use crate::harness::parameters::Fields;
use crate::harness::routine::Declare;
use crate::harness::{CaseResult, Checks, Inputs, MatrixSource, Runner, Test};
use crate::routines::Routine;
use crate::routines::sparse::typed;
use crate::suite::field::Field::{self, BaseA, BlockDim, CallPreprocess, DirA, SpmvAlg, TransA};
use crate::suite::name::Name;

/// Returns the registry entry of SpMV for the format `F`.
pub const fn entry<F: FixedFormat>(name: &'static str) -> Routine {
    spmv_routine::<F>(name, |fields| Box::new(Spmv::declare(fields, F::FORMAT))).named(|name| {
        spmv_name(name, F::FORMAT);
        let names_preprocessing = matches!(F::FORMAT, Format::Csr | Format::Coo | Format::CooAos);
        name.field_if(names_preprocessing, CallPreprocess);
    })
}

pub const BOTH_WAYS: Routine = matrix_routine::<Csr>("spmv_csr_both_ways", BothWays::declare)
    .ours()
    .named(|name| {
        typed(
            name,
            &[Field::M, Field::N, TransA, Field::SpmvAlg, Field::CallPreprocess],
        );
    });

/// Returns a registry entry that has SpMV's case names and accepts SpMV's types.
pub const fn spmv_routine<F: FixedFormat>(name: &'static str, declare: Declare) -> Routine {
    matrix_routine::<F>(name, declare)
        .named(|name| spmv_name(name, F::FORMAT))
        .accepting(|case| takes_indices(case, F::FORMAT) && spmv_types(case).is_some())
}

fn spmv_name(name: &mut Name, format: Format) {
    name.fields(index_fields(format))
        .fields(&[Field::AType, Field::XType, Field::YType]);
    typed(name, &[Field::M, Field::N]);
    name.field_if(format == Format::SlicedEll, Field::SliceSize)
        .fields(&SCALARS)
        .fields(&[TransA, BaseA, SpmvAlg]);
    if format == Format::Bsr {
        name.fields(&[BlockDim, DirA]);
    }
}

/// Returns the algorithms that are valid for `format`: the default, and those that are named after the format.
/// The numbers are the values of `hipsparseSpMVAlg_t`.
pub fn spmv_algorithms(format: Format) -> &'static [i64] {
    match format {
        Format::Coo | Format::CooAos => &[0, 1, 4],
        Format::Csr => &[0, 2, 3, 7],
        Format::Csc => &[0, 2, 3],
        Format::SlicedEll => &[0, 5],
        Format::Bsr => &[0, 6],
        Format::BlockedEll => &[0],
    }
}

/// Reads the types and the sizes of A, x and y.
pub fn declare_spmv_operands(fields: &mut Fields) -> MultiplyOperands {
    MultiplyOperands {
        types: require_types(spmv_types(&mut *fields), fields),
        source: MatrixSource::declare(fields, Field::M, Field::N),
        dense: DensePair::Vectors,
        calls: &SpmvCalls,
    }
}

/// Checks `y = alpha * op(A) * x + beta * y` for a sparse matrix A in any format.
struct Spmv {
    parameters: MultiplyParameters,
    method: Method,
}

impl Spmv {
    fn declare(fields: &mut Fields, format: Format) -> Self {
        let operands = declare_spmv_operands(fields);
        let parameters = MultiplyParameters::declare(fields, format, operands);
        let method = Method {
            op_a: fields.choice(TransA),
            op_b: Operation::None,
            algorithm: fields.algorithm(SpmvAlg),
        };
        fields.invalid_if(!spmv_algorithms(format).contains(&method.algorithm.0));
        Self { parameters, method }
    }
}

impl Test for Spmv {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let a = self.parameters.matrix(inputs, runner)?;
        let product = Multiplication::new(inputs, &a, self.parameters.options, self.method)?;
        run_sequence(runner, checks, &a, &[product])
    }
}

/// The calls of SpMV.
pub struct SpmvCalls;

impl MultiplyCalls for SpmvCalls {
    fn buffer_size(&self, arguments: MultiplyArguments, size: Pointer) -> Call {
        Call::from(hipsparseSpMV_bufferSize {
            handle: arguments.handle,
            opA: arguments.method.op_a,
            alpha: arguments.scalars.alpha,
            matA: arguments.descriptors.a,
            vecX: arguments.descriptors.x,
            beta: arguments.scalars.beta,
            vecY: arguments.descriptors.y,
            computeType: arguments.compute_type,
            alg: arguments.method.algorithm,
            pBufferSizeInBytes: size,
        })
    }

    fn preprocess(&self, arguments: MultiplyArguments, buffer: Pointer) -> Call {
        hipsparseSpMV_preprocess(spmv_call(arguments, buffer))
    }

    fn multiply(&self, arguments: MultiplyArguments, buffer: Pointer) -> Call {
        spmv_call(arguments, buffer).into()
    }
}

fn spmv_call(arguments: MultiplyArguments, buffer: Pointer) -> hipsparseSpMV {
    hipsparseSpMV {
        handle: arguments.handle,
        opA: arguments.method.op_a,
        alpha: arguments.scalars.alpha,
        matA: arguments.descriptors.a,
        vecX: arguments.descriptors.x,
        beta: arguments.scalars.beta,
        vecY: arguments.descriptors.y,
        computeType: arguments.compute_type,
        alg: arguments.method.algorithm,
        externalBuffer: buffer,
    }
}

/// Checks `A * x` and then `op(A) * x` on one descriptor, as an iterative solver computes them.
struct BothWays(Spmv);

impl BothWays {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self(Spmv::declare(fields, Format::Csr)))
    }
}

impl Test for BothWays {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let Spmv { ref parameters, method } = self.0;
        let plain_method = Method {
            op_a: Operation::None,
            ..method
        };
        let a = parameters.matrix(inputs, runner)?;
        let plain = Multiplication::new(inputs, &a, parameters.options, plain_method)?;
        let transposed = Multiplication::new(inputs, &a, parameters.options, method)?;
        run_sequence(runner, checks, &a, &[plain, transposed])
    }
}
