//! SDDMM: `C = alpha * op(A) * op(B) + beta * C` for dense factors, at the entries of a sparse `C` only.

use super::batch::{BatchParameters, ProductBatch};
use super::dense::{Arrangement, DenseOperand};
use super::format::{Csr, FixedFormat, indexed, matrix_routine, takes_indices};
use super::sequence::{Method, Problem, Workspaces, in_turn, in_turn_twice};
use super::sparse_matrix::{Encoding, SparseMatrix};
use super::types::{matrix_product_types, required, with_extras};
use crate::api::call::{Algorithm, Object};
use crate::api::sparse::descriptors::{Format, hipsparseSpMatSetValues};
use crate::api::sparse::generic::{hipsparseSDDMM, hipsparseSDDMM_bufferSize, hipsparseSDDMM_preprocess};
use crate::data::array::Array;
use crate::data::dense::Dense;
use crate::data::scalar::{Value, ZERO};
use crate::device::buffers::Role;
use crate::harness::OutputDetails;
use crate::harness::parameters::Fields;
use crate::harness::routine::Declare;
use crate::harness::{
    CaseResult, Checks, Content, Inputs, MatrixSource, Output, Part, Positions, Runner, Session, Test,
};
use crate::reference::deviation::Update;
use crate::reference::sampled::sampled_product;
use crate::reference::tolerance::Precision;
use crate::routines::Routine;
use crate::suite::field::Field::{
    self, Alpha, Alphai, BaseC, Beta, Betai, GraphTest, OrderA, OrderB, SddmmAlg, TransA, TransB,
};

/// One for each pair of operations.
const TURNS: usize = 4;
const SIZES_AND_SCALARS: [Field; 7] = [Field::M, Field::N, Field::K, Alpha, Alphai, Beta, Betai];

pub const fn sddmm<F: FixedFormat>(name: &'static str) -> Routine {
    sddmm_routine::<F>(name, |fields| Box::new(Single::declare(fields, F::FORMAT)))
}

pub const SDDMM_BATCHED: Routine = sddmm_routine::<Csr>("sddmm_batched_csr", |fields| {
    Box::new(Batched {
        sample: Single::declare(fields, Format::Csr),
        batch: BatchParameters::declare(fields),
    })
});

pub const SDDMM_REUSE: Routine = sddmm_routine::<Csr>("sddmm_csr_reuse_descr", |fields| {
    Box::new(Reuse {
        parameters: SampleParameters::declare(fields, Format::Csr),
        algorithm: fields.algorithm(SddmmAlg),
    })
})
.named(|name| {
    indexed(name, Format::Csr, &SIZES_AND_SCALARS);
    with_extras(name.field(BaseC));
});

const fn sddmm_routine<F: FixedFormat>(name: &'static str, declare: Declare) -> Routine {
    matrix_routine::<F>(name, declare)
        .accepting(|case| takes_indices(case, F::FORMAT) && matrix_product_types(case).is_some_and(has_floats))
        .named(|name| {
            indexed(name, F::FORMAT, &SIZES_AND_SCALARS);
            with_extras(name.fields(&[TransA, TransB, OrderA, OrderB, BaseC, SddmmAlg, GraphTest]));
        })
}

fn has_floats(precision: Precision) -> bool {
    !precision.input.is_integer()
}

struct SampleParameters {
    precision: Precision,
    source: MatrixSource,
    encoding: Encoding,
    k: usize,
    a: Arrangement,
    b: Arrangement,
    alpha: Value,
    beta: Value,
    preprocesses: bool,
}

impl SampleParameters {
    fn declare(fields: &mut Fields, format: Format) -> Self {
        let precision = required(
            matrix_product_types(&mut *fields).filter(|&types| has_floats(types)),
            fields,
        );
        Self {
            precision,
            source: MatrixSource::declare(fields, Field::M, Field::N),
            encoding: Encoding::declare(fields, format, precision.output, BaseC),
            k: fields.size(Field::K),
            a: Arrangement::declare(fields, OrderA, Field::Lda),
            b: Arrangement::declare(fields, OrderB, Field::Ldb),
            alpha: fields.alpha(),
            beta: fields.beta(),
            preprocesses: fields.flag_on_by_default(Field::CallPreprocess),
        }
    }

    fn matrix(&self, inputs: &mut Inputs, device: &Runner, batch: ProductBatch) -> CaseResult<SparseMatrix> {
        let first = self.encoding.matrix(&self.source, inputs)?;
        SparseMatrix::batch(inputs, device, &self.encoding, first, batch.products(), batch.permutes)
    }
}

/// One product, by the case's own method.
struct Single {
    parameters: SampleParameters,
    method: Method,
}

impl Single {
    fn declare(fields: &mut Fields, format: Format) -> Self {
        let parameters = SampleParameters::declare(fields, format);
        let method = Method {
            op_a: fields.choice(TransA),
            op_b: fields.choice(TransB),
            algorithm: fields.algorithm(SddmmAlg),
        };
        Self { parameters, method }
    }

    fn run_as(&self, batch: ProductBatch, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let c = self.parameters.matrix(inputs, device, batch)?;
        let sample = Sample::new(inputs, &c, &self.parameters, self.method, batch)?;
        in_turn(device, checks, &c, &[sample])
    }
}

impl Test for Single {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        self.run_as(ProductBatch::SINGLE, inputs, device, checks)
    }
}

struct Batched {
    sample: Single,
    batch: BatchParameters,
}

impl Test for Batched {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let batches = self.batch.batches(device.conventions());
        batches
            .into_iter()
            .try_for_each(|batch| self.sample.run_as(batch, inputs, device, checks))
    }
}

/// Products with each pair of operations on one descriptor.
struct Reuse {
    parameters: SampleParameters,
    algorithm: Algorithm,
}

impl Test for Reuse {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let c = self.parameters.matrix(inputs, device, ProductBatch::SINGLE)?;
        let sample = |turn| {
            let method = Method::of_turn(turn, self.parameters.precision, &[self.algorithm]);
            Sample::new(inputs, &c, &self.parameters, method, ProductBatch::SINGLE)
        };
        let samples = (0..TURNS).map(sample).collect::<CaseResult<Vec<_>>>()?;
        in_turn_twice(device, checks, &c, &samples)
    }
}

struct Sample<'a> {
    a: DenseOperand,
    b: DenseOperand,
    c: &'a SparseMatrix,
    /// What `C` holds before the call.
    old: Array,
    parameters: &'a SampleParameters,
    method: Method,
    batch: ProductBatch,
}

impl<'a> Sample<'a> {
    fn new(
        inputs: &mut Inputs,
        c: &'a SparseMatrix,
        parameters: &'a SampleParameters,
        method: Method,
        batch: ProductBatch,
    ) -> CaseResult<Self> {
        let (m, n, k, ty) = (
            c.members[0].rows,
            c.members[0].cols,
            parameters.k,
            parameters.precision.input,
        );
        let a_shape = parameters.a.shape(method.op_a.shape(m, k), batch.left);
        let b_shape = parameters.b.shape(method.op_b.shape(k, n), batch.right);
        let a = DenseOperand::new(inputs, "x", ty, a_shape, Content::Random)?;
        let b = DenseOperand::new(inputs, "y", ty, b_shape, Content::Random)?;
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

impl Problem for Sample<'_> {
    fn compute(&self, session: &mut Session, c: Object, workspaces: &mut Workspaces) -> CaseResult<Output> {
        let (handle, compute_type) = (session.handle, self.parameters.precision.compute);
        let Method { op_a, op_b, algorithm } = self.method;
        self.c.join_batch(session, c, self.batch)?;
        let alpha = session.scalar("alpha", compute_type, self.parameters.alpha)?;
        let beta = session.beta(compute_type, self.parameters.beta)?;
        let a = self.a.upload_for_batch(session, Role::Input, self.batch)?.descr;
        let b = self.b.upload_for_batch(session, Role::Input, self.batch)?.descr;
        // Each use of the descriptor gets values of its own to overwrite.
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

    fn compare(&self, device: &Runner, checks: &mut Checks, outputs: &[Output]) -> CaseResult {
        let (
            &SampleParameters {
                alpha, beta, precision, ..
            },
            Method { op_a, op_b, .. },
        ) = (self.parameters, self.method);
        for (member, c) in self.c.members.iter().enumerate() {
            let mut places: Vec<(usize, usize)> = c.entries().map(|(row, col, _)| (row, col)).collect();
            if self.c.storage.format == Format::Csc {
                places.sort_by_key(|&(_, col)| col);
            }
            let own = |array: &Array| {
                (member * c.nnz()..)
                    .take(c.nnz())
                    .map(|index| array.get(index))
                    .collect::<Vec<_>>()
            };
            let product = || {
                sampled_product(
                    &self.a.values_at(member).apply(op_a),
                    &self.b.values_at(member).apply(op_b),
                    &places,
                )
            };
            let old = || Dense::column(own(&self.old));
            let arithmetic = device.sum_of_products(precision);
            let expected = product().update(alpha, beta, old()).within(arithmetic);
            let data = OutputDetails {
                positions: Some(&|| Positions::of((member * c.nnz()..).take(c.nnz()))),
                before: Some(&old),
                variants: Some(&|deviations| {
                    deviations.update_variant(
                        product(),
                        Update {
                            alpha,
                            beta,
                            old: old(),
                            arithmetic,
                        },
                    )
                }),
                ..OutputDetails::default()
            };
            for output in outputs {
                let part = Part {
                    output,
                    batch_index: (self.c.members.len() > 1).then_some(member),
                };
                checks.compare_values_with(part, &own(&output.array), &expected, data)?;
            }
        }
        Ok(())
    }
}
