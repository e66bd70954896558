//! Tests a handle's pointer and atomics modes: each can be read back, and forbidding atomics makes results repeatable.

use crate::api::blas::choices::AtomicsMode;
use crate::api::blas::{
    rocblas_get_atomics_mode, rocblas_get_pointer_mode, rocblas_set_atomics_mode, rocblas_set_pointer_mode,
};
use crate::api::call::Pointer;
use crate::api::param::Choice;
use crate::data::options::PointerMode;
use crate::data::scalar::DataType;
use crate::harness::parameters::Fields;
use crate::harness::routine::Routine;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Session, Test};
use crate::routines::blas::level3::Gemm;
use crate::routines::blas::routine;
use crate::suite::field::Field;

pub const SET_GET_POINTER_MODE: Routine = routine("set_get_pointer_mode", "auxiliary", |_| Box::new(PointerModes))
    .unbatched()
    .named(|_| ());

pub const SET_GET_ATOMICS_MODE: Routine =
    routine("set_get_atomics_mode", "auxiliary_tensile", |_| Box::new(AtomicsModes))
        .unbatched()
        .named(|_| ());

pub const ATOMICS_MODE: Routine = routine("atomics_mode", "auxiliary_tensile", WithoutAtomics::declare)
    .unbatched()
    .named(|name| {
        name.clear().field(Field::AType);
    });

/// Sets each pointer mode, and reads it back.
struct PointerModes;

impl Test for PointerModes {
    fn run(&self, _: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        // Host mode comes last, because the session expects its handle to be left in it.
        let modes = [PointerMode::Device, PointerMode::Host];
        set_and_get(runner, checks, modes, |session, pointer_mode, found| {
            session.call(rocblas_set_pointer_mode {
                handle: session.handle,
                pointer_mode,
            })?;
            session.call(rocblas_get_pointer_mode {
                handle: session.handle,
                pointer_mode: found,
            })
        })
    }
}

/// Sets each atomics mode, and reads it back.
struct AtomicsModes;

impl Test for AtomicsModes {
    fn run(&self, _: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let modes = [AtomicsMode::Allowed, AtomicsMode::NotAllowed];
        set_and_get(runner, checks, modes, |session, atomics_mode, found| {
            session.call(rocblas_set_atomics_mode {
                handle: session.handle,
                atomics_mode,
            })?;
            session.call(rocblas_get_atomics_mode {
                handle: session.handle,
                atomics_mode: found,
            })
        })
    }
}

/// Checks that each of `modes` is read back as it was set. `calls` sets a mode, and reads it to the given pointer.
fn set_and_get<Mode: Choice + Sync>(
    runner: &mut Runner,
    checks: &mut Checks,
    modes: [Mode; 2],
    calls: impl Fn(&mut Session, Mode, Pointer) -> CaseResult + Sync,
) -> CaseResult {
    let runs = runner.run_in(&[PointerMode::Host], |session| {
        let mut outputs = Vec::new();
        for mode in modes {
            let found = session.host_result("mode found", DataType::I32, 1)?;
            calls(session, mode, found)?;
            outputs.push(session.read(found)?);
        }
        Ok(outputs)
    })?;
    for outputs in &runs {
        for (output, mode) in outputs.iter().zip(modes) {
            checks.compare_indices(output, &[mode.key() as usize], 0)?;
        }
    }
    Ok(())
}

/// Runs gemm with atomics forbidden, and checks that it gives the same bits each time.
struct WithoutAtomics {
    gemm: Box<dyn Test>,
}

impl WithoutAtomics {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self {
            gemm: Gemm::declare(fields),
        })
    }
}

impl Test for WithoutAtomics {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        runner.execution.must_repeat = true;
        self.gemm.run(inputs, runner, checks)
    }
}
