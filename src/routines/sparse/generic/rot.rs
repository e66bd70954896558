//! Tests of `hipsparseRot`.

use super::common::sparse_vector::{SpVecParameters, VectorOperands, vector_name, vector_routine};
use crate::api::sparse::generic::hipsparseRot;
use crate::data::scalar::{Value, real};
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::reference::sums::Sums;
use crate::routines::Routine;
use crate::suite::field::Field::{self, BaseA, GraphTest, Nnz};

pub const ROT: Routine = vector_routine("rot", Rot::declare)
    .named(|name| vector_name(name, &[Field::N, Nnz, Field::S, Field::C, BaseA, GraphTest]));

/// Checks the Givens rotation `(x, y) = (c * x + s * y, c * y - s * x)` at the indices of the sparse vector x.
struct Rot {
    vectors: SpVecParameters,
    c: Value,
    s: Value,
}

impl Rot {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let vectors = SpVecParameters::declare(fields);
        let mut scalar = |field| vectors.ty.round(real(fields.real(field)));
        Box::new(Self {
            vectors,
            c: scalar(Field::C),
            s: scalar(Field::S),
        })
    }
}

impl Test for Rot {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let ty = self.vectors.ty;
        let c = self.c;
        let s = self.s;
        let vectors = VectorOperands::new(&self.vectors, inputs, Content::Random)?;
        let outputs = runner.run(|session| {
            let x = vectors.upload_x(session, Role::Output)?;
            let y = vectors.upload_y(session, Role::Output)?;
            let call = hipsparseRot {
                handle: session.handle,
                c_coeff: session.scalar("c", ty, c)?,
                s_coeff: session.scalar("s", ty, s)?,
                vecX: x.descr,
                vecY: y.descr,
            };
            session.compute(call)?;
            Ok((session.read(x.values)?, session.read(y.values)?))
        })?;
        let x = vectors.x_entries();
        let y = vectors.y_entries();
        let new_x = Sums::of(x.clone()).update(c, s, y.clone()).within(ty);
        let new_y = Sums::of(y).update(c, -s, x).within(ty);
        for (x, y) in &outputs {
            checks.compare(x, &new_x)?;
            vectors.compare_y(checks, y, &new_y)?;
        }
        Ok(())
    }
}
