//! Tests of `hipsparseGather`.

use super::common::sparse_vector::{SpVecParameters, VectorOperands, has_index_type, vector_name, vector_routine};
use super::common::value_types::takes_any_values;
use crate::api::sparse::generic::hipsparseGather;
use crate::data::array::Array;
use crate::device::buffers::Role;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::reference::upstream::Rule;
use crate::routines::Routine;
use crate::suite::field::Field::{self, BaseA, Nnz};

pub const GATHER: Routine = vector_routine("gather", |fields| Box::new(Gather(SpVecParameters::declare(fields))))
    .accepting(|case| has_index_type(case) && takes_any_values(case))
    .named(|name| vector_name(name, &[Field::N, Nnz, BaseA]));

/// Checks `x[i] = y[i]` for each index `i` at which the sparse vector x has an entry.
struct Gather(SpVecParameters);

impl Test for Gather {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        checks.upstream = Rule::Ulps;
        let mut vectors = VectorOperands::new(&self.0, inputs, Content::Random)?;
        vectors.x.values = Array::poisoned(self.0.ty, vectors.x.indices.len());
        let outputs = runner.run(|session| {
            let x = vectors.upload_x(session, Role::Output)?;
            let y = vectors.upload_y(session, Role::Input)?;
            session.compute(hipsparseGather {
                handle: session.handle,
                vecY: y.descr,
                vecX: x.descr,
            })?;
            session.read(x.values)
        })?;
        let gathered = vectors.y_entries();
        for x in &outputs {
            checks.compare_exactly(x, &gathered.values)?;
        }
        Ok(())
    }
}
