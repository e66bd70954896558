//! Tests of `hipsparseXaxpyi`.

use super::vector_name;
use super::vector_pair::{SparseVectorParameters, VectorPair};
use crate::api::sparse::level1::hipsparseXaxpyi;
use crate::data::scalar::{ONE, Value};
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Test};
use crate::routines::Routine;
use crate::routines::sparse::routine;
use crate::suite::field::Field::{Alpha, Alphai, BaseA, GraphTest};

pub const AXPYI: Routine =
    routine("axpyi", "level1", Axpyi::declare).named(|name| vector_name(name, &[Alpha, Alphai, BaseA, GraphTest]));

/// Checks `y = alpha * x + y` for a sparse vector x.
struct Axpyi {
    vectors: SparseVectorParameters,
    alpha: Value,
}

impl Axpyi {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self {
            vectors: SparseVectorParameters::declare(fields),
            alpha: fields.alpha(),
        })
    }
}

impl Test for Axpyi {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let vectors = VectorPair::new(&self.vectors, inputs)?;
        let outputs = runner.run(|session| {
            let call = hipsparseXaxpyi {
                handle: session.handle,
                nnz: vectors.nnz,
                alpha: session.scalar("alpha", vectors.ty, self.alpha)?,
                xVal: session.input("x", &vectors.x_array)?,
                xInd: session.input("xInd", &vectors.indices.array)?,
                y: session.in_out("y", &vectors.y_array)?,
                idxBase: vectors.base,
            };
            session.compute(call)?;
            session.read(call.y)
        })?;
        let expected = vectors.combined(self.alpha, ONE);
        for y in &outputs {
            vectors.compare_y(checks, y, &expected)?;
        }
        Ok(())
    }
}
