//! Tests of `hipsparseSDDMM`, the sampled product of two dense matrices.

use super::common::batch::{BatchParameters, ProductBatch};
use super::common::formats::{Csr, FixedFormat, indexed, matrix_routine, takes_indices};
use super::common::generic_dense::{DenseShape, GenericDense};
use super::common::sequence::{Method, Step, run_sequence, run_sequence_twice};
use super::common::sparse_matrix::{Encoding, SparseMatrix};
use super::common::value_types::{matrix_product_types, require_types, write_name_extras};
use super::common::workspaces::Workspaces;
use crate::api::call::{Algorithm, Object};
use crate::api::sparse::descriptors::{Format, hipsparseSpMatSetValues};
use crate::api::sparse::generic::{hipsparseSDDMM, hipsparseSDDMM_bufferSize, hipsparseSDDMM_preprocess};
use crate::data::array::Array;
use crate::data::dense::Dense;
use crate::data::options::Operation;
use crate::data::scalar::{Value, ZERO};
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::routine::Declare;
use crate::harness::{
    CaseResult, Checks, Content, Inputs, MatrixSource, Output, OutputDetails, Part, Positions, Runner, Session, Test,
};
use crate::reference::deviation::{Deviations, Update};
use crate::reference::sampled::sampled_product;
use crate::reference::tolerance::Precision;
use crate::routines::Routine;
use crate::routines::sparse::common::dense_operand::DenseLayout;
use crate::suite::field::Field::{
    self, Alpha, Alphai, BaseC, Beta, Betai, GraphTest, OrderA, OrderB, SddmmAlg, TransA, TransB,
};

/// The number of products on a reused descriptor: one for each pair of operations.
const TURNS: usize = 4;

const SIZES_AND_SCALARS: [Field; 7] = [Field::M, Field::N, Field::K, Alpha, Alphai, Beta, Betai];

/// Returns the registry entry of SDDMM for the format `F`.
pub const fn entry<F: FixedFormat>(name: &'static str) -> Routine {
    sddmm_routine::<F>(name, |fields| Box::new(Sddmm::declare(fields, F::FORMAT)))
}

pub const SDDMM_BATCHED: Routine = sddmm_routine::<Csr>("sddmm_batched_csr", |fields| {
    Box::new(BatchedSddmm {
        sddmm: Sddmm::declare(fields, Format::Csr),
        batch: BatchParameters::declare(fields),
    })
});

pub const SDDMM_REUSE: Routine = sddmm_routine::<Csr>("sddmm_csr_reuse_descr", |fields| {
    Box::new(ReusedSddmm {
        parameters: SddmmParameters::declare(fields, Format::Csr),
        algorithm: fields.algorithm(SddmmAlg),
    })
})
.named(|name| {
    indexed(name, Format::Csr, &SIZES_AND_SCALARS);
    write_name_extras(name.field(BaseC));
});

const fn sddmm_routine<F: FixedFormat>(name: &'static str, declare: Declare) -> Routine {
    matrix_routine::<F>(name, declare)
        .accepting(|case| takes_indices(case, F::FORMAT) && matrix_product_types(case).is_some_and(has_floats))
        .named(|name| {
            indexed(name, F::FORMAT, &SIZES_AND_SCALARS);
            write_name_extras(name.fields(&[TransA, TransB, OrderA, OrderB, BaseC, SddmmAlg, GraphTest]));
        })
}

fn has_floats(precision: Precision) -> bool {
    !precision.input.is_integer()
}

struct SddmmParameters {
    precision: Precision,
    source: MatrixSource,
    encoding: Encoding,
    k: usize,
    a: DenseLayout,
    b: DenseLayout,
    alpha: Value,
    beta: Value,
    preprocesses: bool,
}

impl SddmmParameters {
    fn declare(fields: &mut Fields, format: Format) -> Self {
        let precision = require_types(
            matrix_product_types(&mut *fields).filter(|&types| has_floats(types)),
            fields,
        );
        Self {
            precision,
            source: MatrixSource::declare(fields, Field::M, Field::N),
            encoding: Encoding::declare(fields, format, precision.output, BaseC),
            k: fields.size(Field::K),
            a: DenseLayout::declare(fields, OrderA, Field::Lda),
            b: DenseLayout::declare(fields, OrderB, Field::Ldb),
            alpha: fields.alpha(),
            beta: fields.beta(),
            preprocesses: fields.flag_on_by_default(Field::CallPreprocess),
        }
    }

    /// Generates the sparse matrix C, once for each product of `batch`.
    fn matrix(&self, inputs: &mut Inputs, runner: &Runner, batch: ProductBatch) -> CaseResult<SparseMatrix> {
        let first = self.encoding.matrix(&self.source, inputs)?;
        SparseMatrix::batch(inputs, runner, &self.encoding, first, batch.products(), batch.permutes)
    }
}

/// Checks `C = alpha * op(A) * op(B) + beta * C` for dense A and B, computed only at the entries of the sparse C.
struct Sddmm {
    parameters: SddmmParameters,
    method: Method,
}

impl Sddmm {
    fn declare(fields: &mut Fields, format: Format) -> Self {
        let parameters = SddmmParameters::declare(fields, format);
        let method = Method {
            op_a: fields.choice(TransA),
            op_b: fields.choice(TransB),
            algorithm: fields.algorithm(SddmmAlg),
        };
        Self { parameters, method }
    }

    fn run_batch(
        &self,
        batch: ProductBatch,
        inputs: &mut Inputs,
        runner: &mut Runner,
        checks: &mut Checks,
    ) -> CaseResult {
        let c = self.parameters.matrix(inputs, runner, batch)?;
        let step = SddmmStep::new(inputs, &c, &self.parameters, self.method, batch)?;
        run_sequence(runner, checks, &c, &[step])
    }
}

impl Test for Sddmm {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        self.run_batch(ProductBatch::SINGLE, inputs, runner, checks)
    }
}

/// Checks a strided batch of SDDMMs three times: with a shared A, with a shared B, and with neither shared.
struct BatchedSddmm {
    sddmm: Sddmm,
    batch: BatchParameters,
}

impl Test for BatchedSddmm {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        for batch in self.batch.batches(runner.conventions()) {
            self.sddmm.run_batch(batch, inputs, runner, checks)?;
        }
        Ok(())
    }
}

/// Checks an SDDMM with each pair of operations on one descriptor.
struct ReusedSddmm {
    parameters: SddmmParameters,
    algorithm: Algorithm,
}

impl Test for ReusedSddmm {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let c = self.parameters.matrix(inputs, runner, ProductBatch::SINGLE)?;
        let step = |turn| {
            let method = Method::for_turn(turn, self.parameters.precision, &[self.algorithm]);
            SddmmStep::new(inputs, &c, &self.parameters, method, ProductBatch::SINGLE)
        };
        let steps = (0..TURNS).map(step).collect::<CaseResult<Vec<_>>>()?;
        run_sequence_twice(runner, checks, &c, &steps)
    }
}

/// One SDDMM, or one strided batch of them, with its operands generated.
struct SddmmStep<'a> {
    a: GenericDense,
    b: GenericDense,
    c: &'a SparseMatrix,
    /// The values of C before the call. They are poison if beta is 0.
    old: Array,
    parameters: &'a SddmmParameters,
    method: Method,
    batch: ProductBatch,
}

impl<'a> SddmmStep<'a> {
    fn new(
        inputs: &mut Inputs,
        c: &'a SparseMatrix,
        parameters: &'a SddmmParameters,
        method: Method,
        batch: ProductBatch,
    ) -> CaseResult<Self> {
        let m = c.matrices[0].rows;
        let n = c.matrices[0].cols;
        let k = parameters.k;
        let ty = parameters.precision.input;
        let a_shape = DenseShape::matrices(parameters.a, method.op_a.shape(m, k), batch.left);
        let b_shape = DenseShape::matrices(parameters.b, method.op_b.shape(k, n), batch.right);
        let a = GenericDense::new(inputs, "x", ty, a_shape, Content::Random)?;
        let b = GenericDense::new(inputs, "y", ty, b_shape, Content::Random)?;
        let old = if parameters.beta == ZERO {
            Array::poisoned(c.values.ty, c.values.len())
        } else {
            c.values.clone()
        };
        Ok(Self {
            a,
            b,
            c,
            old,
            parameters,
            method,
            batch,
        })
    }
}

impl Step for SddmmStep<'_> {
    fn compute(&self, session: &mut Session, c: Object, workspaces: &mut Workspaces) -> CaseResult<Output> {
        let handle = session.handle;
        let compute_type = self.parameters.precision.compute;
        let Method { op_a, op_b, algorithm } = self.method;
        self.c.set_batch_of(session, c, self.batch)?;
        let alpha = session.scalar("alpha", compute_type, self.parameters.alpha)?;
        let beta = session.beta(compute_type, self.parameters.beta)?;
        let a = self.a.upload_for_batch(session, Role::Input, self.batch)?.descr;
        let b = self.b.upload_for_batch(session, Role::Input, self.batch)?.descr;
        // Each step gets a fresh array of values to overwrite.
        let values = session.in_out("values", &self.old)?;
        if !values.is_null() {
            session.call(hipsparseSpMatSetValues { spMatDescr: c, values })?;
        }
        let buffer = workspaces.next(session, |size| hipsparseSDDMM_bufferSize {
            handle,
            opA: op_a,
            opB: op_b,
            alpha,
            A: a,
            B: b,
            beta,
            C: c,
            computeType: compute_type,
            alg: algorithm,
            pBufferSizeInBytes: size,
        })?;
        let call = hipsparseSDDMM {
            handle,
            opA: op_a,
            opB: op_b,
            alpha,
            A: a,
            B: b,
            beta,
            C: c,
            computeType: compute_type,
            alg: algorithm,
            tempBuffer: buffer,
        };
        if self.parameters.preprocesses {
            session.call(hipsparseSDDMM_preprocess(call))?;
        }
        session.compute(call)?;
        session.read(values)
    }

    fn compare(&self, runner: &Runner, checks: &mut Checks, outputs: &[Output]) -> CaseResult {
        checks.check_each_output(outputs, |checks, output| self.compare_output(runner, checks, output))
    }
}

impl SddmmStep<'_> {
    fn compare_output(&self, runner: &Runner, checks: &mut Checks, output: &Output) -> CaseResult {
        let &SddmmParameters {
            alpha, beta, precision, ..
        } = self.parameters;
        let Method { op_a, op_b, .. } = self.method;
        for (batch_index, c) in self.c.matrices.iter().enumerate() {
            let coordinates: Vec<(usize, usize)> = if self.c.layout.format == Format::Csc {
                let transposed = c.apply(Operation::Transpose);
                transposed
                    .columns
                    .iter()
                    .copied()
                    .zip(transposed.row_indices())
                    .collect()
            } else {
                c.row_indices().into_iter().zip(c.columns.iter().copied()).collect()
            };
            let indices = batch_index * c.nnz()..(batch_index + 1) * c.nnz();
            let values_of = |array: &Array| array.values_in(indices.clone());
            let product = || {
                sampled_product(
                    self.a.at(batch_index).apply(op_a),
                    self.b.at(batch_index).apply(op_b),
                    &coordinates,
                )
            };
            let old = || Dense::column(values_of(&self.old));
            let arithmetic = runner.sum_of_products(precision);
            let expected = product().update(alpha, beta, old()).within(arithmetic);
            let variants = |deviations: Deviations| {
                let update = Update {
                    alpha,
                    beta,
                    old: old(),
                    arithmetic,
                };
                deviations.update_variant(product(), update)
            };
            let details = OutputDetails {
                positions: Some(&|| Positions::of(indices.clone())),
                before: Some(&old),
                variants: Some(&variants),
                ..OutputDetails::default()
            };
            let part = Part {
                output,
                batch_index: (self.c.matrices.len() > 1).then_some(batch_index),
            };
            checks.compare_values_with(part, &values_of(&output.array), &expected, details)?;
        }
        Ok(())
    }
}
