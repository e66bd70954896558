//! `x = alpha * x`. It is a true product even for alpha = 0, so x is never NaN.

use crate::api::blas::level1::{rocblas_XYscal, rocblas_Xscal, rocblas_scal_ex};
use crate::api::call::{Call, Object, Pointer};
use crate::data::scalar::DataType;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::reference::sums::Sums;
use crate::reference::tolerance::Precision;
use crate::reference::upstream::Rule;
use crate::routines::blas::Typing;
use crate::routines::blas::early::Early;
use crate::routines::blas::operands::{Vector, VectorArguments};
use crate::routines::blas::scalar::Scalar;
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::suite::field::Field;

pub struct Scal {
    setup: Setup,
    typing: Typing,
    n: i64,
    alpha: Scalar,
    x: Vector,
    execution_type: DataType,
}

impl Scal {
    pub fn declare(fields: &mut Fields, typing: Typing) -> Box<dyn Test> {
        let [mut alpha_type, x_type, execution_type] = typing.types(fields, super::THREE_TYPES);
        if typing == Typing::ByLetter {
            alpha_type = super::scalar_type(fields, Field::BType);
        }
        Setup::declare_with_alpha(fields, CaptureMode::Either, |fields, mut setup| {
            setup.handle.declare_member_alphas(fields);
            let (alpha, x) = (
                Scalar::alpha(fields, &setup, alpha_type),
                Vector::x(fields, &setup, x_type),
            );
            Self {
                setup,
                typing,
                n: fields.integer(Field::N),
                alpha,
                x,
                execution_type,
            }
        })
    }

    fn call(&self, handle: Object, alpha: Pointer, x: VectorArguments) -> Call {
        let (n, batch_count) = (self.n, self.setup.batch_count);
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
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        if self.n <= 0 || self.x.inc <= 0 || self.setup.batch_count <= 0 {
            return self.setup.returns_early(device, checks, Early::QuickReturn, |session| {
                Ok(self.call(session.handle, self.alpha.unneeded(session)?, self.x.null()))
            });
        }
        let x = self.x.distinct(inputs, self.n, Content::Random)?;
        let outputs = self.setup.run(inputs, device, |session| {
            let (alpha, x) = (self.alpha.pass(session)?, self.x.pass(session, &x, Role::Output)?);
            self.setup.compute(session, self.call(session.handle, alpha, x))?;
            session.read(x.data)
        })?;
        let precision = Precision {
            input: self.x.ty(),
            compute: self.execution_type,
            output: self.x.ty(),
        };
        checks.upstream = Rule::Ulps;
        checks.compare_operand(&x, &outputs, |member| {
            Sums::of(x.values_at(member))
                .scaled(self.alpha.of(member))
                .within(precision)
        })
    }
}
