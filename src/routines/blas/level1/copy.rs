//! copy and swap.

use crate::api::blas::level1::{rocblas_Xcopy, rocblas_Xswap};
use crate::api::call::{Call, Object};
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::reference::compare::Expected;
use crate::routines::blas::early::Early;
use crate::routines::blas::operands::{Vector, VectorArguments};
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::suite::field::Field;

#[derive(Clone, Copy)]
pub enum Exchange {
    Copy,
    Swap,
}

pub struct Move {
    setup: Setup,
    exchange: Exchange,
    n: i64,
    x: Vector,
    y: Vector,
}

impl Move {
    pub fn declare(fields: &mut Fields, exchange: Exchange) -> Box<dyn Test> {
        let (setup, ty) = (Setup::declare(fields, CaptureMode::Either), fields.ty());
        let (x, y) = (Vector::x(fields, &setup, ty), Vector::y(fields, &setup, ty));
        Box::new(Self {
            setup,
            exchange,
            n: fields.integer(Field::N),
            x,
            y,
        })
    }

    fn call(&self, handle: Object, x: VectorArguments, y: VectorArguments) -> Call {
        let arguments = rocblas_Xcopy {
            handle,
            n: self.n,
            x: x.data,
            incx: x.inc,
            stride_x: x.stride,
            y: y.data,
            incy: y.inc,
            stride_y: y.stride,
            batch_count: self.setup.batch_count,
        };
        match self.exchange {
            Exchange::Copy => rocblas_Xcopy(arguments),
            Exchange::Swap => rocblas_Xswap(arguments),
        }
    }

    fn copy(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        // Copying one element onto another over and over has one result, in any order.
        let len = if self.x.inc == 0 && self.y.inc == 0 { 1 } else { self.n };
        let x = self.x.shared(inputs, len, Content::Random)?;
        let y = self.y.distinct(inputs, len, Content::Unread)?;
        let outputs = self.setup.run(inputs, device, |session| {
            let (x, y) = (
                self.x.pass(session, &x, Role::Input)?,
                self.y.pass(session, &y, Role::Output)?,
            );
            self.setup.compute(session, self.call(session.handle, x, y))?;
            session.read(y.data)
        })?;
        checks.compare_operand(&y, &outputs, |member| Expected::exactly(x.values_at(member)))
    }

    fn swap(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let x = self.x.distinct(inputs, self.n, Content::Random)?;
        let y = self.y.distinct(inputs, self.n, Content::Random)?;
        let runs = self.setup.run(inputs, device, |session| {
            let (x, y) = (
                self.x.pass(session, &x, Role::Output)?,
                self.y.pass(session, &y, Role::Output)?,
            );
            self.setup.compute(session, self.call(session.handle, x, y))?;
            Ok((session.read(x.data)?, session.read(y.data)?))
        })?;
        let (new_x, new_y): (Vec<_>, Vec<_>) = runs.into_iter().unzip();
        checks.compare_operand(&x, &new_x, |member| Expected::exactly(y.values_at(member)))?;
        checks.compare_operand(&y, &new_y, |member| Expected::exactly(x.values_at(member)))
    }
}

impl Test for Move {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        if self.n <= 0 || self.setup.batch_count <= 0 {
            return self.setup.returns_early(device, checks, Early::QuickReturn, |session| {
                Ok(self.call(session.handle, self.x.null(), self.y.null()))
            });
        }
        match self.exchange {
            Exchange::Copy => self.copy(inputs, device, checks),
            Exchange::Swap => self.swap(inputs, device, checks),
        }
    }
}
