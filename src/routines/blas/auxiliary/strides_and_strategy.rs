//! Tests the newer settings of a handle: the strides of alpha and beta, and the strategy for emulated products.

use crate::api::blas::choices::EmulationStrategy;
use crate::api::blas::{
    rocblas_create_handle, rocblas_get_batch_alpha_stride, rocblas_get_batch_beta_stride,
    rocblas_get_emulation_strategy, rocblas_set_batch_alpha_stride, rocblas_set_batch_beta_stride,
    rocblas_set_emulation_strategy, rocblas_set_pointer_mode,
};
use crate::api::call::{Created, Object, Reports};
use crate::data::options::PointerMode;
use crate::harness::routine::Routine;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Session, Test};
use crate::routines::blas::routine;

pub const SET_GET_ALPHA_BETA_STRIDE: Routine = routine("set_get_alpha_beta_stride", "auxiliary_tensile", |_| {
    Box::new(ScalarStrides)
})
.unbatched()
.unexplored()
.named(|_| ());

pub const SET_GET_EMULATION_STRATEGY: Routine =
    routine("set_get_emulation_strategy", "auxiliary", |_| Box::new(Strategies))
        .unbatched()
        .unexplored()
        .named(|_| ());

/// Checks that a new handle's two strides are 0, and that each can be set without changing the other.
struct ScalarStrides;

impl Test for ScalarStrides {
    fn run(&self, _: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        runner.run_in(&[PointerMode::Host], |session| {
            for pointer_mode in [PointerMode::Host, PointerMode::Device] {
                let handle = session.create(rocblas_create_handle { handle: Created })?;
                session.configure(rocblas_set_pointer_mode { handle, pointer_mode })?;
                expect_strides(session, handle, 0, 0)?;
                session.call(rocblas_set_batch_alpha_stride {
                    handle,
                    alpha_stride: 7,
                })?;
                expect_strides(session, handle, 7, 0)?;
                session.call(rocblas_set_batch_beta_stride {
                    handle,
                    beta_stride: 11,
                })?;
                expect_strides(session, handle, 7, 11)?;
            }
            Ok(())
        })?;
        checks.nothing_to_compare()
    }
}

fn expect_strides(session: &mut Session, handle: Object, alpha: usize, beta: usize) -> CaseResult {
    session.call(rocblas_get_batch_alpha_stride {
        handle,
        alpha_stride: Reports(alpha),
    })?;
    session.call(rocblas_get_batch_beta_stride {
        handle,
        beta_stride: Reports(beta),
    })
}

/// Sets each emulation strategy on a new handle, and reads it back.
struct Strategies;

impl Test for Strategies {
    fn run(&self, _: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        runner.run_in(&[PointerMode::Host], |session| {
            let handle = session.create(rocblas_create_handle { handle: Created })?;
            for strategy in [
                EmulationStrategy::Eager,
                EmulationStrategy::Performant,
                EmulationStrategy::Default,
            ] {
                session.call(rocblas_set_emulation_strategy { handle, strategy })?;
                session.call(rocblas_get_emulation_strategy {
                    handle,
                    strategy: Reports(strategy),
                })?;
            }
            Ok(())
        })?;
        checks.nothing_to_compare()
    }
}
