//! The modes of a handle: each value is set and read back, and forbidding atomics makes results repeat.

use crate::api::blas::choices::AtomicsMode;
use crate::api::blas::{
    rocblas_get_atomics_mode, rocblas_get_pointer_mode, rocblas_set_atomics_mode, rocblas_set_pointer_mode,
};
use crate::api::call::Pointer;
use crate::api::param::Choice;
use crate::data::options::PointerMode;
use crate::data::scalar::DataType;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Session, Test};
use crate::routines::blas::level3::Gemm;

pub struct PointerModes;

impl Test for PointerModes {
    fn run(&self, _: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        // The last is what the session expects its handle to be left in.
        set_and_get(
            device,
            checks,
            [PointerMode::Device, PointerMode::Host],
            |session, pointer_mode, found| {
                session.call(rocblas_set_pointer_mode {
                    handle: session.handle,
                    pointer_mode,
                })?;
                session.call(rocblas_get_pointer_mode {
                    handle: session.handle,
                    pointer_mode: found,
                })
            },
        )
    }
}

pub struct AtomicsModes;

impl Test for AtomicsModes {
    fn run(&self, _: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        set_and_get(
            device,
            checks,
            [AtomicsMode::Allowed, AtomicsMode::NotAllowed],
            |session, atomics_mode, found| {
                session.call(rocblas_set_atomics_mode {
                    handle: session.handle,
                    atomics_mode,
                })?;
                session.call(rocblas_get_atomics_mode {
                    handle: session.handle,
                    atomics_mode: found,
                })
            },
        )
    }
}

/// `calls` is given each of `modes`, and the place to read it back to.
fn set_and_get<M: Choice + Sync>(
    device: &mut Runner,
    checks: &mut Checks,
    modes: [M; 2],
    calls: impl Fn(&mut Session, M, Pointer) -> CaseResult + Sync,
) -> CaseResult {
    let runs = device.run_in(&[PointerMode::Host], |session| {
        let read_back = |mode| {
            let found = session.host_result("mode found", DataType::I32, 1)?;
            calls(session, mode, found)?;
            session.read(found)
        };
        modes.into_iter().map(read_back).collect::<CaseResult<Vec<_>>>()
    })?;
    let mut found = runs.iter().flat_map(|run| run.iter().zip(modes));
    found.try_for_each(|(output, mode)| checks.compare_indices(output, &[mode.key() as usize], 0))
}

/// With atomics forbidden, gemm must give the same bits each time.
pub struct WithoutAtomics {
    gemm: Box<dyn Test>,
}

impl WithoutAtomics {
    pub fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self {
            gemm: Gemm::declare(fields),
        })
    }
}

impl Test for WithoutAtomics {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        device.execution.must_repeat = true;
        self.gemm.run(inputs, device, checks)
    }
}
