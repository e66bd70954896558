//! Tests of `hipsparseCreateIdentityPermutation`.

use crate::api::sparse::conversion::hipsparseCreateIdentityPermutation;
use crate::data::scalar::DataType;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Test};
use crate::routines::Routine;
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field;

pub const IDENTITY: Routine = routine("identity", "conversion", |fields| {
    Box::new(Identity {
        n: fields.size(Field::N),
    })
})
.named(|name| typed(name, &[Field::N]));

/// Checks that `p[i] = i` for each `i` below `n`.
struct Identity {
    n: usize,
}

impl Test for Identity {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let n = self.n;
        inputs.reserve(DataType::I32, n, n)?;
        let outputs = runner.run(|session| {
            let p = session.output("P", DataType::I32, n)?;
            session.compute(hipsparseCreateIdentityPermutation {
                handle: session.handle,
                n,
                p,
            })?;
            session.read(p)
        })?;
        let identity: Vec<usize> = (0..n).collect();
        for p in &outputs {
            checks.compare_indices(p, &identity, 0)?;
        }
        Ok(())
    }
}
