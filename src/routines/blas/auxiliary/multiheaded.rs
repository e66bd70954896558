//! Tests that rocBLAS can be initialised and used on all devices at once, in a process that has not used it yet.

use crate::api::blas::rocblas_initialize;
use crate::data::options::PointerMode;
use crate::harness::parameters::Fields;
use crate::harness::routine::Routine;
use crate::harness::{CaseResult, Checks, Devices, Environment, Inputs, Runner, Test};
use crate::routines::blas::level3::Gemm;
use crate::routines::blas::routine;
use crate::suite::field::Field::{Alpha, Beta, K, Lda, Ldb, Ldc, M, N, TransA, TransB};

pub const MULTIHEADED: Routine = routine("multiheaded", "auxiliary_tensile", Multiheaded::declare)
    .unbatched()
    .unexplored()
    .environment(|_| Environment::USUAL.fresh())
    .named(|name| {
        name.clear().word("1");
    });

/// Initialises the library on each device from a thread of its own, and then runs one gemm on each in the same way.
struct Multiheaded {
    gemm: Box<dyn Test>,
}

impl Multiheaded {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        // Upstream's test has this one problem, whatever its suite says.
        fields.fix(TransA, b'N');
        fields.fix(TransB, b'T');
        for (field, value) in [(M, 1023), (N, 1024), (K, 1025), (Lda, 1023), (Ldb, 1024), (Ldc, 1023)] {
            fields.fix(field, value);
        }
        fields.fix(Alpha, 2);
        fields.fix(Beta, -1);
        Box::new(Self {
            gemm: Gemm::declare(fields),
        })
    }
}

impl Test for Multiheaded {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        runner.execution.devices = Devices::AllAtOnce;
        runner.execution.wants_device_mode = false;
        runner.run_in(&[PointerMode::Host], |session| session.call(rocblas_initialize {}))?;
        self.gemm.run(inputs, runner, checks)
    }
}
