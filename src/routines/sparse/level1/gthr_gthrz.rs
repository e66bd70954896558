//! Tests of `hipsparseXgthr` and `hipsparseXgthrz`.

use super::vector_name;
use super::vector_pair::{SparseVectorParameters, VectorPair};
use crate::api::sparse::level1::{hipsparseXgthr, hipsparseXgthrz};
use crate::data::scalar::ZERO;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Test};
use crate::routines::Routine;
use crate::routines::sparse::routine;
use crate::suite::field::Field::{BaseA, GraphTest};

pub const GTHR: Routine = routine("gthr", "level1", |fields| {
    Box::new(Gthr(SparseVectorParameters::declare(fields)))
})
.named(|name| vector_name(name, &[BaseA, GraphTest]));

pub const GTHRZ: Routine = routine("gthrz", "level1", |fields| {
    Box::new(Gthrz(SparseVectorParameters::declare(fields)))
})
.named(|name| vector_name(name, &[BaseA, GraphTest]));

/// Checks the gather `xVal[i] = y[xInd[i]]`.
struct Gthr(SparseVectorParameters);

impl Test for Gthr {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let vectors = VectorPair::new(&self.0, inputs)?;
        let outputs = runner.run(|session| {
            let call = hipsparseXgthr {
                handle: session.handle,
                nnz: vectors.nnz,
                y: session.input("y", &vectors.y_array)?,
                xVal: session.output("x", vectors.ty, vectors.nnz)?,
                xInd: session.input("xInd", &vectors.indices.array)?,
                idxBase: vectors.base,
            };
            session.compute(call)?;
            session.read(call.xVal)
        })?;
        for x in &outputs {
            checks.compare_exactly(x, &vectors.y.values)?;
        }
        Ok(())
    }
}

/// Checks the gather `xVal[i] = y[xInd[i]]`, which then sets `y[xInd[i]] = 0`.
struct Gthrz(SparseVectorParameters);

impl Test for Gthrz {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let vectors = VectorPair::new(&self.0, inputs)?;
        let outputs = runner.run(|session| {
            let call = hipsparseXgthr {
                handle: session.handle,
                nnz: vectors.nnz,
                y: session.in_out("y", &vectors.y_array)?,
                xVal: session.output("x", vectors.ty, vectors.nnz)?,
                xInd: session.input("xInd", &vectors.indices.array)?,
                idxBase: vectors.base,
            };
            session.compute(hipsparseXgthrz(call))?;
            Ok((session.read(call.xVal)?, session.read(call.y)?))
        })?;
        let zeros = vectors.combined(ZERO, ZERO);
        for (x, y) in &outputs {
            checks.compare_exactly(x, &vectors.y.values)?;
            vectors.compare_y(checks, y, &zeros)?;
        }
        Ok(())
    }
}
