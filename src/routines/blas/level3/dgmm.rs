//! `C = diag(x) * A`, or with the diagonal on the right.

use super::sided::Sided;
use crate::api::blas::level3::rocblas_Xdgmm;
use crate::api::call::{Call, Object};
use crate::data::dense::Dense;
use crate::data::options::Side;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::reference::sums::Sums;
use crate::routines::blas::operands::{Matrix, MatrixArguments, Vector, VectorArguments};
use crate::routines::blas::setup::{CaptureMode, Setup};

pub struct Dgmm {
    setup: Setup,
    sizes: Sided,
    a: Matrix,
    x: Vector,
    c: Matrix,
}

impl Dgmm {
    pub fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let (setup, ty) = (Setup::declare(fields, CaptureMode::Host), fields.ty());
        Box::new(Self {
            setup,
            sizes: Sided::declare(fields),
            a: Matrix::a(fields, &setup, ty),
            x: Vector::x(fields, &setup, ty),
            c: Matrix::c(fields, &setup, ty),
        })
    }

    fn call(&self, handle: Object, a: MatrixArguments, x: VectorArguments, c: MatrixArguments) -> Call {
        let Sided { side, m, n } = self.sizes;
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
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let (Sided { side, m, n }, shape) = (self.sizes, self.sizes.shape());
        if let Some(early) = self.setup.early(
            &[m, n],
            self.a.is_too_short_for(shape) || self.c.is_too_short_for(shape),
        ) {
            return self.setup.returns_early(device, checks, early, |session| {
                Ok(self.call(session.handle, self.a.null(), self.x.null(), self.c.null()))
            });
        }
        let a = self.a.shared(inputs, shape, Content::Random)?;
        let x = self.x.shared(inputs, self.sizes.order(), Content::Random)?;
        let c = self.c.distinct(inputs, shape, Content::Unread)?;
        let outputs = self.setup.run(inputs, device, |session| {
            let (a, x) = (
                self.a.pass(session, &a, Role::Input)?,
                self.x.pass(session, &x, Role::Input)?,
            );
            let c = self.c.pass(session, &c, Role::Output)?;
            self.setup.compute(session, self.call(session.handle, a, x, c))?;
            session.read(c.data)
        })?;
        checks.compare_operand(&c, &outputs, |member| {
            let (a, x) = (a.values_at(member), x.values_at(member));
            let factors = Dense::from_fn(a.rows, a.cols, |row, col| {
                x.values[if side == Side::Left { row } else { col }]
            });
            Sums::of(a).times_each(&factors).within(self.c.ty())
        })
    }
}
