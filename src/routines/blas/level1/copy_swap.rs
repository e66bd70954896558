//! Tests copy and swap, which move the elements of vectors without changing them.

use super::{level1, name_two_vectors};
use crate::api::blas::level1::{rocblas_Xcopy, rocblas_Xswap};
use crate::api::call::{Call, Object};
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::routine::Routine;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::reference::formula::Formula;
use crate::routines::blas::early_return::EarlyReturn;
use crate::routines::blas::operands::{Vector, VectorArguments};
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::suite::field::Field;

pub const COPY: Routine = level1("copy", |fields| CopyOrSwap::declare(fields, Exchange::Copy)).named(name_two_vectors);

pub const SWAP: Routine = level1("swap", |fields| CopyOrSwap::declare(fields, Exchange::Swap)).named(name_two_vectors);

#[derive(Clone, Copy)]
enum Exchange {
    Copy,
    Swap,
}

/// Computes `y = x` for copy, or `(x, y) = (y, x)` for swap.
struct CopyOrSwap {
    setup: Setup,
    exchange: Exchange,
    n: i64,
    x: Vector,
    y: Vector,
}

impl CopyOrSwap {
    fn declare(fields: &mut Fields, exchange: Exchange) -> Box<dyn Test> {
        let setup = Setup::declare(fields, CaptureMode::Either);
        let ty = fields.ty();
        let x = Vector::x(fields, &setup, ty);
        let y = Vector::y(fields, &setup, ty);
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

    fn copy(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        // With both increments 0, one element is copied onto another n times. That has the same result in any order.
        let len = if self.x.inc == 0 && self.y.inc == 0 { 1 } else { self.n };
        let x = self.x.generate(inputs, len, Content::Random)?;
        let y = self.y.generate_disjoint(inputs, len, Content::Unread)?;
        let outputs = self.setup.run(inputs, runner, |session| {
            let x = self.x.upload(session, &x, Role::Input)?;
            let y = self.y.upload(session, &y, Role::Output)?;
            self.setup.compute(session, self.call(session.handle, x, y))?;
            session.read(y.data)
        })?;
        checks.compare_formula(&y, &outputs, |batch_index| {
            Formula::of(x.at(batch_index)).within(x.array.ty)
        })
    }

    fn swap(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let x = self.x.generate_disjoint(inputs, self.n, Content::Random)?;
        let y = self.y.generate_disjoint(inputs, self.n, Content::Random)?;
        let runs = self.setup.run(inputs, runner, |session| {
            let x = self.x.upload(session, &x, Role::Output)?;
            let y = self.y.upload(session, &y, Role::Output)?;
            self.setup.compute(session, self.call(session.handle, x, y))?;
            Ok((session.read(x.data)?, session.read(y.data)?))
        })?;
        let (new_x, new_y): (Vec<_>, Vec<_>) = runs.into_iter().unzip();
        checks.compare_formula(&x, &new_x, |batch_index| {
            Formula::of(y.at(batch_index)).within(y.array.ty)
        })?;
        checks.compare_formula(&y, &new_y, |batch_index| {
            Formula::of(x.at(batch_index)).within(x.array.ty)
        })
    }
}

impl Test for CopyOrSwap {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        if self.n <= 0 || self.setup.batch_count <= 0 {
            return self
                .setup
                .expect_early_return(runner, checks, EarlyReturn::QuickReturn, |session| {
                    Ok(self.call(session.handle, self.x.null(), self.y.null()))
                });
        }
        match self.exchange {
            Exchange::Copy => self.copy(inputs, runner, checks),
            Exchange::Swap => self.swap(inputs, runner, checks),
        }
    }
}
