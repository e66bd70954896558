//! Tests of `hipsparseScatter`.

use super::common::sparse_vector::{SpVecParameters, VectorOperands, has_index_type, vector_name, vector_routine};
use super::common::value_types::takes_any_values;
use crate::api::sparse::generic::hipsparseScatter;
use crate::device::buffers::Role;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::reference::compare::Expected;
use crate::reference::upstream::Rule;
use crate::routines::Routine;
use crate::suite::field::Field::{self, BaseA, GraphTest, Nnz};

pub const SCATTER: Routine = vector_routine("scatter", |fields| Box::new(Scatter(SpVecParameters::declare(fields))))
    .accepting(|case| has_index_type(case) && takes_any_values(case))
    .named(|name| vector_name(name, &[Field::N, Nnz, BaseA, GraphTest]));

/// Checks `y[i] = x[i]` for each index `i` at which the sparse vector x has an entry.
struct Scatter(SpVecParameters);

impl Test for Scatter {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        checks.upstream = Rule::Ulps;
        let vectors = VectorOperands::new(&self.0, inputs, Content::Unread)?;
        let outputs = runner.run(|session| {
            let x = vectors.upload_x(session, Role::Input)?;
            let y = vectors.upload_y(session, Role::Output)?;
            session.compute(hipsparseScatter {
                handle: session.handle,
                vecX: x.descr,
                vecY: y.descr,
            })?;
            session.read(y.values)
        })?;
        let scattered = Expected::exactly(vectors.x_entries());
        for y in &outputs {
            vectors.compare_y(checks, y, &scattered)?;
        }
        Ok(())
    }
}
