//! Tests of `hipsparseXroti`.

use super::vector_name;
use super::vector_pair::{SparseVectorParameters, VectorPair};
use crate::api::sparse::level1::hipsparseXroti;
use crate::data::scalar::{Value, real};
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Test};
use crate::routines::Routine;
use crate::routines::sparse::{routine, takes_real};
use crate::suite::field::Field::{self, BaseA, GraphTest};

pub const ROTI: Routine = routine("roti", "level1", Roti::declare)
    .named(|name| vector_name(name, &[Field::C, Field::S, BaseA, GraphTest]))
    .accepting(takes_real);

/// Checks the Givens rotation `(x, y) = (c * x + s * y, c * y - s * x)` at the indices of the sparse vector x.
struct Roti {
    vectors: SparseVectorParameters,
    c: Value,
    s: Value,
}

impl Roti {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let vectors = SparseVectorParameters::declare(fields);
        let [c, s] = [Field::C, Field::S].map(|field| vectors.ty.round(real(fields.real(field))));
        Box::new(Self { vectors, c, s })
    }
}

impl Test for Roti {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let vectors = VectorPair::new(&self.vectors, inputs)?;
        let outputs = runner.run(|session| {
            let call = hipsparseXroti {
                handle: session.handle,
                nnz: vectors.nnz,
                xVal: session.in_out("x", &vectors.x_array)?,
                xInd: session.input("xInd", &vectors.indices.array)?,
                y: session.in_out("y", &vectors.y_array)?,
                c: session.scalar("c", vectors.ty, self.c)?,
                s: session.scalar("s", vectors.ty, self.s)?,
                idxBase: vectors.base,
            };
            session.compute(call)?;
            Ok((session.read(call.xVal)?, session.read(call.y)?))
        })?;
        let new_x = vectors.combined(self.c, self.s);
        let new_y = vectors.combined(-self.s, self.c);
        for (x, y) in &outputs {
            checks.compare(x, &new_x)?;
            vectors.compare_y(checks, y, &new_y)?;
        }
        Ok(())
    }
}
