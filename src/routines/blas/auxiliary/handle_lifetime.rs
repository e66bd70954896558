//! Tests a handle's lifetime: it is created, computes a dot product in its own workspace, and is destroyed.

use crate::api::blas::level1::rocblas_Xdot;
use crate::data::options::Operation;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::routine::Routine;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::reference::formula::Formula;
use crate::routines::blas::operands::Vector;
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::routines::blas::sum_of_products::factor_content;
use crate::routines::blas::{has_real_type, routine};
use crate::suite::field::Field;

pub const HANDLE: Routine = routine("handle", "auxiliary", HandleLifetime::declare)
    .unbatched()
    .accepting(has_real_type)
    .named(|name| {
        name.main_type().field(Field::N);
    })
    .ours();

/// Computes `x^T * y` on newly created handles.
struct HandleLifetime {
    setup: Setup,
    n: i64,
    x: Vector,
    y: Vector,
}

impl HandleLifetime {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let setup = Setup::declare(fields, CaptureMode::Device);
        let ty = fields.ty();
        let x = Vector::x(fields, &setup, ty);
        let y = Vector::y(fields, &setup, ty);
        Box::new(Self {
            setup,
            n: fields.positive(Field::N) as i64,
            x,
            y,
        })
    }
}

impl Test for HandleLifetime {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let n = self.n;
        let ty = self.x.ty();
        let x = self.x.generate(inputs, n, factor_content(inputs, n, ty.into()))?;
        let y = self.y.generate(inputs, n, Content::Random)?;
        let runs = runner.run(|session| {
            let x = self.x.upload(session, &x, Role::Input)?;
            let y = self.y.upload(session, &y, Role::Input)?;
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
        let expected = Formula::product(x.at(0).apply(Operation::Transpose), y.at(0))
            .within(ty)
            .expected();
        for output in runs.iter().flatten() {
            checks.compare(output, &expected)?;
        }
        Ok(())
    }
}
