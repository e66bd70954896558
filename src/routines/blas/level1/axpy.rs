//! Tests axpy and axpy_ex, which add a multiple of one vector to another.

use super::{FOUR_TYPES, TWO_VECTORS, level1, level1_ex};
use crate::api::blas::level1::{rocblas_Xaxpy, rocblas_axpy_ex};
use crate::api::blas::types::AXPY_TYPES;
use crate::api::call::{Call, Object, Pointer};
use crate::data::options::Batching;
use crate::data::scalar::{DataType, ONE};
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::routine::{LogRules, Routine, TraceLayout};
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::reference::formula::Formula;
use crate::reference::tolerance::Precision;
use crate::reference::upstream::Rule;
use crate::routines::blas::early_return::EarlyReturn;
use crate::routines::blas::operands::{Vector, VectorArguments};
use crate::routines::blas::scalar::Scalar;
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::routines::blas::{Typing, has_float_or_half_type, has_types};
use crate::suite::field::Field::{Alpha, Alphai, N, StrideC};
use crate::suite::name::Name;

pub const AXPY: Routine = level1("axpy", |fields| Axpy::declare(fields, Typing::ByLetter))
    .accepting(has_float_or_half_type)
    .named(|name| name_parameters(name.main_type()));

pub const AXPY_EX: Routine = level1_ex("axpy_ex", |fields| Axpy::declare(fields, Typing::Ex))
    .accepting(|record| has_types(record, &FOUR_TYPES, AXPY_TYPES))
    .named(|name| name_parameters(name.ex_types(&FOUR_TYPES)))
    .log(LogRules {
        trace_layouts: ex_trace_layouts,
        ..LogRules::EX
    });

fn name_parameters(name: &mut Name) {
    name.fields(&[N, Alpha, Alphai])
        .form_fields(TWO_VECTORS)
        .scalar_strides(&[StrideC]);
}

/// Returns the layouts without alpha, which rocBLAS does not trace if it is on the device or is a bf16.
fn ex_trace_layouts(batching: Batching) -> &'static [TraceLayout] {
    match batching {
        Batching::Strided => &[
            TraceLayout::Without(&["alpha", "stride_x", "stride_y"]),
            TraceLayout::Without(&["alpha"]),
        ],
        Batching::Plain | Batching::Batched => &[TraceLayout::Without(&["alpha"])],
    }
}

/// Computes `y = alpha * x + y`.
pub struct Axpy {
    setup: Setup,
    typing: Typing,
    n: i64,
    alpha: Scalar,
    x: Vector,
    y: Vector,
    execution_type: DataType,
}

impl Axpy {
    pub fn declare(fields: &mut Fields, typing: Typing) -> Box<dyn Test> {
        let [alpha_type, x_type, y_type, execution_type] = typing.types(fields, FOUR_TYPES);
        Setup::declare_with_alpha(fields, CaptureMode::Either, |fields, mut setup| {
            setup.handle.declare_batch_alphas(fields);
            Self {
                setup,
                typing,
                n: fields.integer(N),
                alpha: Scalar::alpha(fields, &setup, alpha_type),
                x: Vector::x(fields, &setup, x_type),
                y: Vector::y(fields, &setup, y_type),
                execution_type,
            }
        })
    }

    fn call(&self, handle: Object, alpha: Pointer, x: VectorArguments, y: VectorArguments) -> Call {
        let n = self.n;
        let batch_count = self.setup.batch_count;
        match self.typing {
            Typing::ByLetter => rocblas_Xaxpy(rocblas_Xaxpy {
                handle,
                n,
                alpha,
                x: x.data,
                incx: x.inc,
                stride_x: x.stride,
                y: y.data,
                incy: y.inc,
                stride_y: y.stride,
                batch_count,
            }),
            Typing::Ex => rocblas_axpy_ex(rocblas_axpy_ex {
                handle,
                n,
                alpha,
                alpha_type: self.alpha.ty,
                x: x.data,
                x_type: self.x.ty(),
                incx: x.inc,
                stride_x: x.stride,
                y: y.data,
                y_type: self.y.ty(),
                incy: y.inc,
                stride_y: y.stride,
                batch_count,
                execution_type: self.execution_type,
            }),
        }
    }
}

impl Test for Axpy {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        if self.n <= 0 || self.setup.batch_count <= 0 {
            return self
                .setup
                .expect_early_return(runner, checks, EarlyReturn::QuickReturn, |session| {
                    let alpha = self.alpha.placeholder(session)?;
                    Ok(self.call(session.handle, alpha, self.x.null(), self.y.null()))
                });
        }

        let x = self.x.generate(inputs, self.n, self.alpha.operand_content(runner))?;
        let y = self.y.generate_disjoint(inputs, self.n, Content::Random)?;
        let outputs = self.setup.run(inputs, runner, |session| {
            let alpha = self.alpha.upload(session)?;
            let x = self.x.upload(session, &x, Role::Input)?;
            let y = self.y.upload(session, &y, Role::Output)?;
            self.setup.compute(session, self.call(session.handle, alpha, x, y))?;
            session.read(y.data)
        })?;

        let precision = Precision {
            input: self.x.ty(),
            compute: self.execution_type,
            output: self.y.ty(),
        };
        checks.upstream = Rule::Ulps;
        let expected = |batch_index| {
            let scaled_x = Formula::of(x.at(batch_index)).scaled(self.alpha.value_at(batch_index));
            scaled_x.plus(Formula::of(y.at(batch_index))).within(precision)
        };
        checks.compare_formula_with(&y, &outputs, &expected, &|deviations, batch_index| {
            let vectors = [x.values_at(batch_index), y.values_at(batch_index)];
            deviations.combination_variant([self.alpha.value_at(batch_index), ONE], vectors, precision)
        })
    }
}
