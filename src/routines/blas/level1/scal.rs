//! Tests scal and scal_ex, which multiply a vector by a scalar.

use super::{ONE_VECTOR, THREE_TYPES, level1, level1_ex, scalar_type};
use crate::api::blas::level1::{rocblas_XYscal, rocblas_Xscal, rocblas_scal_ex};
use crate::api::blas::types::SCAL_TYPES;
use crate::api::call::{Call, Object, Pointer};
use crate::data::scalar::DataType;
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
use crate::routines::blas::{Typing, has_types};
use crate::suite::field::Field::{AType, Alpha, Alphai, BType, N, StrideC};
use crate::suite::name::Name;

pub const SCAL: Routine = level1("scal", |fields| Scal::declare(fields, Typing::ByLetter))
    .named(name_scal)
    .log(LogRules {
        // A complex vector may have a real alpha.
        types: Some(|types| [types.scalar(types.b), types.a, types.a]),
        ..LogRules::DEFAULT
    });

pub const SCAL_EX: Routine = level1_ex("scal_ex", |fields| Scal::declare(fields, Typing::Ex))
    .accepting(|record| has_types(record, &THREE_TYPES, SCAL_TYPES))
    .named(|name| name_parameters(name.ex_types(&THREE_TYPES)))
    .log(LogRules {
        // rocBLAS does not trace an alpha that is on the device, or is a bf16.
        trace_layouts: |_| &[TraceLayout::Without(&["alpha"])],
        ..LogRules::EX
    });

fn name_scal(name: &mut Name) {
    // From ROCm 7 on, a bad-argument case also shows the type of a real alpha.
    if name.is_rocm_7_suite() {
        name.field(AType).type_if_different(BType).mute_if_bad_arg();
    } else {
        name.main_type().type_if_different(BType);
    }
    name_parameters(name);
}

fn name_parameters(name: &mut Name) {
    name.fields(&[N, Alpha, Alphai])
        .form_fields(ONE_VECTOR)
        .scalar_strides(&[StrideC]);
}

/// Computes `x = alpha * x`.
///
/// The library multiplies even if alpha is 0, so x never holds NaN.
struct Scal {
    setup: Setup,
    typing: Typing,
    n: i64,
    alpha: Scalar,
    x: Vector,
    execution_type: DataType,
}

impl Scal {
    fn declare(fields: &mut Fields, typing: Typing) -> Box<dyn Test> {
        let [mut alpha_type, x_type, execution_type] = typing.types(fields, THREE_TYPES);
        if typing == Typing::ByLetter {
            alpha_type = scalar_type(fields, BType);
        }
        Setup::declare_with_alpha(fields, CaptureMode::Either, |fields, mut setup| {
            setup.handle.declare_batch_alphas(fields);
            let alpha = Scalar::alpha(fields, &setup, alpha_type);
            let x = Vector::x(fields, &setup, x_type);
            Self {
                setup,
                typing,
                n: fields.integer(N),
                alpha,
                x,
                execution_type,
            }
        })
    }

    fn call(&self, handle: Object, alpha: Pointer, x: VectorArguments) -> Call {
        let n = self.n;
        let batch_count = self.setup.batch_count;
        let arguments = rocblas_Xscal {
            handle,
            n,
            alpha,
            x: x.data,
            incx: x.inc,
            stride_x: x.stride,
            batch_count,
        };
        match self.typing {
            Typing::ByLetter if self.alpha.ty == self.x.ty() => rocblas_Xscal(arguments),
            Typing::ByLetter => rocblas_XYscal(arguments),
            Typing::Ex => rocblas_scal_ex(rocblas_scal_ex {
                handle,
                n,
                alpha,
                alpha_type: self.alpha.ty,
                x: x.data,
                x_type: self.x.ty(),
                incx: x.inc,
                stride_x: x.stride,
                batch_count,
                execution_type: self.execution_type,
            }),
        }
    }
}

impl Test for Scal {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        if self.n <= 0 || self.x.inc <= 0 || self.setup.batch_count <= 0 {
            return self
                .setup
                .expect_early_return(runner, checks, EarlyReturn::QuickReturn, |session| {
                    Ok(self.call(session.handle, self.alpha.placeholder(session)?, self.x.null()))
                });
        }

        let x = self.x.generate_disjoint(inputs, self.n, Content::Random)?;
        let outputs = self.setup.run(inputs, runner, |session| {
            let alpha = self.alpha.upload(session)?;
            let x = self.x.upload(session, &x, Role::Output)?;
            self.setup.compute(session, self.call(session.handle, alpha, x))?;
            session.read(x.data)
        })?;

        let precision = Precision {
            input: self.x.ty(),
            compute: self.execution_type,
            output: self.x.ty(),
        };
        checks.upstream = Rule::Ulps;
        checks.compare_formula(&x, &outputs, |batch_index| {
            Formula::of(x.at(batch_index))
                .scaled(self.alpha.value_at(batch_index))
                .within(precision)
        })
    }
}
