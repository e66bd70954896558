//! Tests dgmm, which multiplies a matrix by a diagonal matrix that is given as a vector.

use super::OUTPUT_FIELDS;
use super::sided_dimensions::{SidedDimensions, order_field};
use crate::api::blas::level3::rocblas_Xdgmm;
use crate::api::call::{Call, Object};
use crate::data::options::Operation;
use crate::data::options::Side;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::routine::Routine;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::reference::formula::Formula;
use crate::routines::blas::operands::{Matrix, MatrixArguments, Vector, VectorArguments};
use crate::routines::blas::routine;
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::suite::field::Field::{self, Incx, Lda, Ldc, M, N, StrideA, StrideC, StrideX};

pub const DGMM: Routine = routine("dgmm", "blas3", Dgmm::declare)
    .strides(|strides| {
        strides.product(StrideA, N, Lda).product(StrideC, N, Ldc);
        strides.product(StrideX, order_field(strides), Incx);
    })
    .leading_dimensions(|ld, values| [Lda, Ldc].contains(&ld).then(|| values(M)))
    .named(|name| {
        name.main_type()
            .form_fields(&[Field::Side, M, N, Lda, StrideA, Incx, StrideX])
            .form_fields(OUTPUT_FIELDS);
    });

/// Computes `C = diag(x) * A`, or `C = A * diag(x)` with the diagonal on the right.
struct Dgmm {
    setup: Setup,
    dimensions: SidedDimensions,
    a: Matrix,
    x: Vector,
    c: Matrix,
}

impl Dgmm {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let setup = Setup::declare(fields, CaptureMode::Host);
        let ty = fields.ty();
        Box::new(Self {
            setup,
            dimensions: SidedDimensions::declare(fields),
            a: Matrix::a(fields, &setup, ty),
            x: Vector::x(fields, &setup, ty),
            c: Matrix::c(fields, &setup, ty),
        })
    }

    fn call(&self, handle: Object, a: MatrixArguments, x: VectorArguments, c: MatrixArguments) -> Call {
        let SidedDimensions { side, m, n } = self.dimensions;
        rocblas_Xdgmm(rocblas_Xdgmm {
            handle,
            side,
            m,
            n,
            A: a.data,
            lda: a.ld,
            stride_a: a.stride,
            x: x.data,
            incx: x.inc,
            stride_x: x.stride,
            C: c.data,
            ldc: c.ld,
            stride_c: c.stride,
            batch_count: self.setup.batch_count,
        })
    }
}

impl Test for Dgmm {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let SidedDimensions { side, m, n } = self.dimensions;
        let shape = self.dimensions.shape();
        let has_short_ld = self.a.has_short_ld(shape) || self.c.has_short_ld(shape);
        if let Some(early) = self.setup.early_return(&[m, n], has_short_ld) {
            return self.setup.expect_early_return(runner, checks, early, |session| {
                Ok(self.call(session.handle, self.a.null(), self.x.null(), self.c.null()))
            });
        }

        let a = self.a.generate(inputs, shape, Content::Random)?;
        let x = self.x.generate(inputs, self.dimensions.order(), Content::Random)?;
        let c = self.c.generate_disjoint(inputs, shape, Content::Unread)?;
        let outputs = self.setup.run(inputs, runner, |session| {
            let a = self.a.upload(session, &a, Role::Input)?;
            let x = self.x.upload(session, &x, Role::Input)?;
            let c = self.c.upload(session, &c, Role::Output)?;
            self.setup.compute(session, self.call(session.handle, a, x, c))?;
            session.read(c.data)
        })?;

        checks.compare_formula(&c, &outputs, |batch_index| {
            let x = x.at(batch_index);
            let factors = match side {
                Side::Left => x.repeated(a.view.cols),
                Side::Right => x.repeated(a.view.rows).apply(Operation::Transpose),
            };
            Formula::elementwise_product(a.at(batch_index), factors).within(self.c.ty())
        })
    }
}
