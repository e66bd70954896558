//! The life of a handle: it is created, takes a dot product in its own workspace, and is destroyed.

use crate::api::blas::level1::rocblas_Xdot;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::reference::sums::Sums;
use crate::routines::blas::operands::Vector;
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::routines::blas::sums::factor_content;
use crate::suite::field::Field;

pub struct Lifetime {
    setup: Setup,
    n: i64,
    x: Vector,
    y: Vector,
}

impl Lifetime {
    pub fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let (setup, ty) = (Setup::declare(fields, CaptureMode::Device), fields.ty());
        let (x, y) = (Vector::x(fields, &setup, ty), Vector::y(fields, &setup, ty));
        Box::new(Self {
            setup,
            n: fields.positive(Field::N) as i64,
            x,
            y,
        })
    }
}

impl Test for Lifetime {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let (n, ty) = (self.n, self.x.ty());
        let x = self.x.shared(inputs, n, factor_content(inputs, n, ty.into()))?;
        let y = self.y.shared(inputs, n, Content::Random)?;
        let runs = device.run(|session| {
            let (x, y) = (
                self.x.pass(session, &x, Role::Input)?,
                self.y.pass(session, &y, Role::Input)?,
            );
            session.with_new_handles(|session, handle| {
                self.setup.handle.set_modes(session, handle)?;
                let result = session.result("result", ty, 1)?;
                session.call(rocblas_Xdot {
                    handle,
                    n,
                    x: x.data,
                    incx: x.inc,
                    stride_x: x.stride,
                    y: y.data,
                    incy: y.inc,
                    stride_y: y.stride,
                    batch_count: 1,
                    result,
                })?;
                session.read(result)
            })
        })?;
        let expected = Sums::of(x.values_at(0)).times_each(&y.values_at(0)).total().within(ty);
        runs.iter()
            .flatten()
            .try_for_each(|output| checks.compare(output, &expected))
    }
}
