//! Tests of `hipsparseAxpby`.

use super::common::sparse_vector::{SpVecParameters, VectorOperands, has_index_type, vector_routine};
use super::common::value_types::{require_types, vector_types};
use crate::api::sparse::generic::hipsparseAxpby;
use crate::data::dense::Dense;
use crate::data::scalar::{DataType, Value};
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, OutputDetails, Runner, Test};
use crate::reference::deviation::{Deviations, Update};
use crate::reference::sums::Sums;
use crate::reference::tolerance::Arithmetic;
use crate::routines::Routine;
use crate::routines::sparse::typed;
use crate::suite::field::Field::{self, Alpha, Alphai, BaseA, Beta, Betai, GraphTest, IndexTypeI, Nnz, XType, YType};

pub const AXPBY: Routine = vector_routine("axpby", Axpby::declare)
    .accepting(|case| has_index_type(case) && vector_types(case).is_some_and(|types| !types.input.is_integer()))
    .named(|name| {
        typed(
            name.fields(&[IndexTypeI, XType, YType]),
            &[Field::N, Nnz, Alpha, Alphai, Beta, Betai, BaseA, GraphTest],
        );
    });

/// Checks `y = alpha * x + beta * y` for a sparse vector x.
struct Axpby {
    vectors: SpVecParameters,
    compute_type: DataType,
    alpha: Value,
    beta: Value,
}

impl Axpby {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let types = require_types(
            vector_types(&mut *fields).filter(|types| !types.input.is_integer()),
            fields,
        );
        let vectors = SpVecParameters::declare_of_type(fields, types.input);
        Box::new(Self {
            vectors,
            compute_type: types.compute,
            alpha: fields.alpha(),
            beta: fields.beta(),
        })
    }
}

impl Test for Axpby {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let vectors = VectorOperands::new(&self.vectors, inputs, Content::unless_zero(self.beta))?;
        let outputs = runner.run(|session| {
            let x = vectors.upload_x(session, Role::Input)?;
            let y = vectors.upload_y(session, Role::Output)?;
            let call = hipsparseAxpby {
                handle: session.handle,
                alpha: session.scalar("alpha", self.compute_type, self.alpha)?,
                vecX: x.descr,
                beta: session.beta(self.compute_type, self.beta)?,
                vecY: y.descr,
            };
            session.compute(call)?;
            session.read(y.values)
        })?;
        let VectorOperands { x, y } = &vectors;
        let mut dense_x = Dense::zeros(x.size, 1);
        for (&index, value) in x.indices.iter().zip(x.values.values()) {
            dense_x[(index, 0)] = value;
        }
        let alpha = self.alpha;
        let beta = self.beta;
        // The scaled `y` may be stored before `x` is added, so both steps round to the stored type.
        let arithmetic = Arithmetic::from(self.vectors.ty);
        let expected = Sums::of(dense_x.clone())
            .update(alpha, beta, y.values_at(0))
            .within(arithmetic);
        let variants = |deviations: Deviations| {
            let update = Update {
                alpha,
                beta,
                old: y.values_at(0),
                arithmetic,
            };
            deviations.update_variant(Sums::of(dense_x.clone()), update)
        };
        let details = OutputDetails {
            variants: Some(&variants),
            ..OutputDetails::default()
        };
        for y in &outputs {
            checks.compare_with(y, &expected, details)?;
        }
        Ok(())
    }
}
