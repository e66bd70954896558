//! Tests of `hipsparseXdoti` and `hipsparseXdotci`.

use super::vector_name;
use super::vector_pair::{SparseVectorParameters, VectorPair};
use crate::api::call::Call;
use crate::api::sparse::level1::{hipsparseXdotci, hipsparseXdoti};
use crate::data::options::Operation;
use crate::data::scalar::DataType;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Test};
use crate::reference::sums::Sums;
use crate::routines::Routine;
use crate::routines::sparse::routine;
use crate::suite::field::Field::{self, BaseA};

pub const DOTI: Routine = routine("doti", "level1", |fields| {
    Dot::declare(fields, hipsparseXdoti, Operation::Transpose)
})
.named(|name| vector_name(name, &[BaseA]));

pub const DOTCI: Routine = routine("dotci", "level1", |fields| {
    Dot::declare(fields, hipsparseXdotci, Operation::ConjugateTranspose)
})
.named(|name| vector_name(name, &[BaseA]))
.accepting(|case| case.has_type(Field::ComputeType, DataType::COMPLEX_FLOATS));

/// Checks the dot product of a sparse vector x: `x^T * y` for doti, and `x^H * y` for dotci.
struct Dot {
    vectors: SparseVectorParameters,
    function: fn(hipsparseXdoti) -> Call,
    operation: Operation,
}

impl Dot {
    fn declare(fields: &mut Fields, function: fn(hipsparseXdoti) -> Call, operation: Operation) -> Box<dyn Test> {
        Box::new(Self {
            vectors: SparseVectorParameters::declare(fields),
            function,
            operation,
        })
    }
}

impl Test for Dot {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let vectors = VectorPair::new(&self.vectors, inputs)?;
        let outputs = runner.run(|session| {
            let call = hipsparseXdoti {
                handle: session.handle,
                nnz: vectors.nnz,
                xVal: session.input("x", &vectors.x_array)?,
                xInd: session.input("xInd", &vectors.indices.array)?,
                y: session.input("y", &vectors.y_array)?,
                result: session.result("result", vectors.ty, 1)?,
                idxBase: vectors.base,
            };
            session.compute((self.function)(call))?;
            session.read(call.result)
        })?;
        let expected = Sums::product(vectors.x.apply(self.operation), vectors.y).within(vectors.ty);
        for result in &outputs {
            checks.compare(result, &expected)?;
        }
        Ok(())
    }
}
