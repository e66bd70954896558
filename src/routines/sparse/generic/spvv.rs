//! Tests of `hipsparseSpVV`.

use super::common::sparse_vector::{SpVecParameters, VectorOperands, has_index_type, vector_name, vector_routine};
use super::common::value_types::{NARROW, require_types, vector_types};
use super::common::workspaces::workspace;
use crate::api::sparse::generic::{hipsparseSpVV, hipsparseSpVV_bufferSize};
use crate::data::options::{Operation, PointerMode};
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::reference::sums::Sums;
use crate::reference::tolerance::Precision;
use crate::routines::Routine;
use crate::suite::field::Field::{self, BaseA, GraphTest, TransA, XType};

pub const SPVV: Routine = vector_routine("spvv", Spvv::declare)
    .accepting(|case| has_index_type(case) && vector_types(case).is_some())
    .named(|name| {
        vector_name(name, &[Field::M, Field::N, TransA, BaseA, GraphTest]);
        name.field_if(name.record.has_type(XType, NARROW), XType);
    });

/// Checks the dot product of a sparse vector x: `x^T * y`, or `x^H * y` if the operation conjugates.
struct Spvv {
    vectors: SpVecParameters,
    precision: Precision,
    operation: Operation,
}

impl Spvv {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let precision = require_types(vector_types(&mut *fields), fields);
        let vectors = SpVecParameters::declare_of_type(fields, precision.input);
        Box::new(Self {
            vectors,
            precision,
            operation: fields.choice(TransA),
        })
    }
}

impl Test for Spvv {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let operation = self.operation;
        let compute_type = self.precision.compute;
        let vectors = VectorOperands::new(&self.vectors, inputs, Content::Random)?;
        // Returning the result to the host needs a synchronisation, which a graph capture does not allow.
        let modes: &[PointerMode] = if runner.execution.is_captured {
            &[PointerMode::Device]
        } else {
            &[PointerMode::Host, PointerMode::Device]
        };
        let outputs = runner.run_in(modes, |session| {
            let x = vectors.upload_x(session, Role::Input)?;
            let y = vectors.upload_y(session, Role::Input)?;
            let handle = session.handle;
            let result = session.result("result", compute_type, 1)?;
            let buffer = workspace(session, |size| hipsparseSpVV_bufferSize {
                handle,
                opX: operation,
                vecX: x.descr,
                vecY: y.descr,
                result,
                computeType: compute_type,
                pBufferSizeInBytes: size,
            })?;
            session.compute(hipsparseSpVV {
                handle,
                opX: operation,
                vecX: x.descr,
                vecY: y.descr,
                result,
                computeType: compute_type,
                externalBuffer: buffer,
            })?;
            session.read(result)
        })?;
        let to_row = if operation == Operation::ConjugateTranspose {
            operation
        } else {
            Operation::Transpose
        };
        let product = Sums::product(vectors.x_entries().apply(to_row), vectors.y_entries());
        let expected = product.within(runner.sum_of_products(self.precision));
        for result in &outputs {
            checks.compare(result, &expected)?;
        }
        Ok(())
    }
}
