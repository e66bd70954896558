//! `y = alpha * x + y`

use crate::api::blas::level1::{rocblas_Xaxpy, rocblas_axpy_ex};
use crate::api::call::{Call, Object, Pointer};
use crate::data::scalar::DataType;
use crate::data::scalar::ONE;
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
        let [alpha_type, x_type, y_type, execution_type] = typing.types(fields, super::FOUR_TYPES);
        Setup::declare_with_alpha(fields, CaptureMode::Either, |fields, mut setup| {
            setup.handle.declare_member_alphas(fields);
            Self {
                setup,
                typing,
                n: fields.integer(Field::N),
                alpha: Scalar::alpha(fields, &setup, alpha_type),
                x: Vector::x(fields, &setup, x_type),
                y: Vector::y(fields, &setup, y_type),
                execution_type,
            }
        })
    }

    fn call(&self, handle: Object, alpha: Pointer, x: VectorArguments, y: VectorArguments) -> Call {
        let (n, batch_count) = (self.n, self.setup.batch_count);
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
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        if self.n <= 0 || self.setup.batch_count <= 0 {
            return self.setup.returns_early(device, checks, Early::QuickReturn, |session| {
                Ok(self.call(
                    session.handle,
                    self.alpha.unneeded(session)?,
                    self.x.null(),
                    self.y.null(),
                ))
            });
        }
        let x = self.x.shared(inputs, self.n, self.alpha.multiplies(device))?;
        let y = self.y.distinct(inputs, self.n, Content::Random)?;
        let outputs = self.setup.run(inputs, device, |session| {
            let alpha = self.alpha.pass(session)?;
            let (x, y) = (
                self.x.pass(session, &x, Role::Input)?,
                self.y.pass(session, &y, Role::Output)?,
            );
            self.setup.compute(session, self.call(session.handle, alpha, x, y))?;
            session.read(y.data)
        })?;
        let precision = Precision {
            input: self.x.ty(),
            compute: self.execution_type,
            output: self.y.ty(),
        };
        checks.upstream = Rule::Ulps;
        checks.compare_operand_with(
            &y,
            &outputs,
            |member| {
                let scaled_x = Sums::of(x.values_at(member)).scaled(self.alpha.of(member));
                scaled_x.plus(Sums::of(y.values_at(member))).within(precision)
            },
            |deviations, member| {
                deviations.combination_variant(
                    [self.alpha.of(member), ONE],
                    [x.values_at(member), y.values_at(member)],
                    precision,
                )
            },
        )
    }
}
