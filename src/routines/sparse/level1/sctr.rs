//! Tests of `hipsparseXsctr`.

use super::vector_name;
use super::vector_pair::{SparseVectorParameters, VectorPair};
use crate::api::sparse::level1::hipsparseXsctr;
use crate::data::array::Array;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Test};
use crate::reference::compare::Expected;
use crate::routines::Routine;
use crate::routines::sparse::routine;
use crate::suite::field::Field::{BaseA, GraphTest};

pub const SCTR: Routine = routine("sctr", "level1", |fields| {
    Box::new(Sctr(SparseVectorParameters::declare(fields)))
})
.named(|name| vector_name(name, &[BaseA, GraphTest]));

/// Checks the scatter `y[xInd[i]] = xVal[i]`.
struct Sctr(SparseVectorParameters);

impl Test for Sctr {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let mut vectors = VectorPair::new(&self.0, inputs)?;
        vectors.y_array = Array::poisoned(vectors.ty, self.0.len);
        let outputs = runner.run(|session| {
            let call = hipsparseXsctr {
                handle: session.handle,
                nnz: vectors.nnz,
                xVal: session.input("x", &vectors.x_array)?,
                xInd: session.input("xInd", &vectors.indices.array)?,
                y: session.in_out("y", &vectors.y_array)?,
                idxBase: vectors.base,
            };
            session.compute(call)?;
            session.read(call.y)
        })?;
        let expected = Expected::exactly(vectors.x.clone());
        for y in &outputs {
            vectors.compare_y(checks, y, &expected)?;
        }
        Ok(())
    }
}
