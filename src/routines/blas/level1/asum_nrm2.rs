//! Tests asum, nrm2 and nrm2_ex, which compute a norm of a vector.

use super::reduction::Reduction;
use super::{ONE_VECTOR, THREE_TYPES, level1, level1_ex, name_one_vector};
use crate::api::blas::level1::{rocblas_Xasum, rocblas_Xnrm2, rocblas_nrm2_ex};
use crate::api::blas::types::NRM2_TYPES;
use crate::api::call::{Call, Object, Pointer};
use crate::data::options::Batching;
use crate::data::random::{DataKind, Random};
use crate::data::scalar::{Value, ZERO};
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::routine::{LogRules, Routine, TraceLayout};
use crate::harness::{CaseResult, Checks, Content, Homogeneity, Inputs, Operand, Runner, Test};
use crate::reference::deviation::Deviation;
use crate::reference::sums::{absolute_sum, norm, norm_of_rounded_squares};
use crate::reference::tolerance::Precision;
use crate::routines::blas::operands::{Vector, VectorArguments};
use crate::routines::blas::sum_of_products::factor_content;
use crate::routines::blas::{Typing, has_types};
use crate::suite::field::Field::N;

pub const ASUM: Routine = level1("asum", |fields| VectorNorm::declare(fields, NormKind::Asum))
    .named(name_one_vector)
    .scalable(Homogeneity::Linear);

pub const NRM2: Routine = level1("nrm2", |fields| VectorNorm::declare(fields, NormKind::Nrm2))
    .named(name_one_vector)
    .scalable(Homogeneity::Linear);

pub const NRM2_EX: Routine = level1_ex("nrm2_ex", |fields| VectorNorm::declare(fields, NormKind::Nrm2Ex))
    .accepting(|record| has_types(record, &THREE_TYPES, NRM2_TYPES))
    .named(|name| {
        name.ex_types(&THREE_TYPES)
            .field(N)
            .form_fields(ONE_VECTOR)
            .end_without_i64();
    })
    .log(LogRules {
        trace_layouts: ex_trace_layouts,
        ..LogRules::EX
    })
    .scalable(Homogeneity::Linear);

fn ex_trace_layouts(batching: Batching) -> &'static [TraceLayout] {
    match batching {
        Batching::Plain => &[],
        Batching::Batched => &[TraceLayout::Exactly(
            "n x x_type incx result_type batch_count computeType",
        )],
        Batching::Strided => &[TraceLayout::Exactly(
            "n x x_type incx stride_x result_type batch_count computeType",
        )],
    }
}

#[derive(Clone, Copy, PartialEq)]
enum NormKind {
    Asum,
    Nrm2,
    Nrm2Ex,
}

/// Computes the sum of `|re(x[i])| + |im(x[i])|` for asum, or `sqrt(x^H * x)` for nrm2.
struct VectorNorm {
    reduction: Reduction,
    kind: NormKind,
    n: i64,
    x: Vector,
    precision: Precision,
}

impl VectorNorm {
    fn declare(fields: &mut Fields, kind: NormKind) -> Box<dyn Test> {
        let ty = fields.ty();
        let [input, output, compute] = match kind {
            NormKind::Asum | NormKind::Nrm2 => [ty, ty.real_part(), ty],
            NormKind::Nrm2Ex => Typing::Ex.types(fields, THREE_TYPES),
        };
        let reduction = Reduction::declare(fields, output);
        let n = fields.integer(N);
        let x = Vector::x(fields, &reduction.setup, input);
        Box::new(Self {
            reduction,
            kind,
            n,
            x,
            precision: Precision { input, compute, output },
        })
    }

    fn call(&self, handle: Object, x: VectorArguments, results: Pointer) -> Call {
        let arguments = rocblas_Xasum {
            handle,
            n: self.n,
            x: x.data,
            incx: x.inc,
            stride_x: x.stride,
            batch_count: self.reduction.setup.batch_count,
            results,
        };
        match self.kind {
            NormKind::Asum => rocblas_Xasum(arguments),
            NormKind::Nrm2 => rocblas_Xnrm2(arguments),
            NormKind::Nrm2Ex => rocblas_nrm2_ex(rocblas_nrm2_ex {
                handle,
                n: self.n,
                x: x.data,
                x_type: self.precision.input,
                incx: x.inc,
                stride_x: x.stride,
                batch_count: self.reduction.setup.batch_count,
                results,
                result_type: self.precision.output,
                execution_type: self.precision.compute,
            }),
        }
    }

    fn generate_x(&self, inputs: &mut Inputs) -> CaseResult<Operand> {
        let content = factor_content(inputs, self.n, self.precision.into());
        if self.kind == NormKind::Asum {
            return self.x.generate(inputs, self.n, content);
        }
        let sparsity = match content {
            Content::OneIn(sparsity) => sparsity,
            _ => 1,
        };
        let data_kind = inputs.kind;
        let element = |_, _, random: &mut Random| {
            let value = random.value(self.precision.input, data_kind);
            if random.below(sparsity) > 0 {
                ZERO
            } else if data_kind == DataKind::Integers {
                // Powers of two keep the sum exact, even in a library that scales by one of the elements.
                Value::new(value.re.clamp(-2.0, 2.0), value.im.clamp(-2.0, 2.0))
            } else {
                value
            }
        };
        self.x.generate(inputs, self.n, Content::FromFn(&element))
    }
}

impl Test for VectorNorm {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        // A vector without a positive increment counts as empty.
        if self.n <= 0 || self.x.inc <= 0 || self.reduction.setup.batch_count <= 0 {
            return self.reduction.run_empty(inputs, runner, checks, |session, results| {
                Ok(self.call(session.handle, self.x.null(), results))
            });
        }

        let x = self.generate_x(inputs)?;
        let (results, outputs) = self.reduction.compute(inputs, runner, |session, results| {
            Ok(self.call(session.handle, self.x.upload(session, &x, Role::Input)?, results))
        })?;

        let expected = |batch_index| match self.kind {
            NormKind::Asum => absolute_sum(x.at(batch_index)),
            NormKind::Nrm2 | NormKind::Nrm2Ex => norm(x.at(batch_index), self.precision),
        };
        checks.compare_operand_with(&results, &outputs, expected, |deviations, batch_index| {
            let has_variant = self.kind != NormKind::Asum && deviations.is_only(Deviation::RoundsEachProduct);
            has_variant.then(|| norm_of_rounded_squares(x.at(batch_index), self.precision))
        })
    }
}
