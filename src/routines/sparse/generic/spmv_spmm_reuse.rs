//! Tests of several SpMVs or SpMMs on one sparse matrix descriptor.

use super::common::formats::{Csr, indexed};
use super::common::generic_dense::DensePair;
use super::common::multiplication::{Multiplication, MultiplyOperands, MultiplyParameters, SCALARS};
use super::common::sequence::{Method, run_sequence_twice};
use super::common::value_types::write_name_extras;
use super::spmm::{declare_spmm_operands, spmm_routine};
use super::spmv::{declare_spmv_operands, spmv_routine};
use crate::api::call::Algorithm;
use crate::api::sparse::descriptors::Format;
use crate::api::sparse::generic::{SPMM_ALGORITHMS_FOR_CSR, SPMV_ALGORITHMS_FOR_CSR};
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Test};
use crate::routines::Routine;
use crate::suite::field::Field::{self, BaseA};

pub const SPMV_REUSE: Routine = spmv_routine::<Csr>("spmv_csr_reuse_descr", |fields| {
    let operands = declare_spmv_operands(fields);
    ReusedMultiply::declare(fields, operands, &SPMV_ALGORITHMS_FOR_CSR)
});

pub const SPMM_REUSE: Routine = spmm_routine::<Csr>("spmm_csr_reuse_descr", |fields| {
    let operands = declare_spmm_operands(fields, DensePair::declare_matrices);
    ReusedMultiply::declare(fields, operands, &SPMM_ALGORITHMS_FOR_CSR)
})
.named(|name| {
    indexed(name, Format::Csr, &[Field::M, Field::N, Field::K]);
    write_name_extras(name.fields(&SCALARS).field(BaseA));
});

/// The default and maximum number of products. It lets each of three algorithms run with both values of `op(A)`.
const MAX_TURNS: usize = 6;

/// Checks `y = alpha * op(A) * op(x) + beta * y` several times on one descriptor, with changing operations and
/// algorithms.
struct ReusedMultiply {
    parameters: MultiplyParameters,
    algorithms: &'static [Algorithm],
    turns: usize,
}

impl ReusedMultiply {
    fn declare(fields: &mut Fields, operands: MultiplyOperands, algorithms: &'static [Algorithm]) -> Box<dyn Test> {
        let parameters = MultiplyParameters::declare(fields, Format::Csr, operands);
        let turns = if fields.has(Field::Turns) {
            fields.positive(Field::Turns)
        } else {
            MAX_TURNS
        };
        fields.require(turns <= MAX_TURNS, "`turns` is over the limit of 6");
        Box::new(Self {
            parameters,
            algorithms,
            turns,
        })
    }
}

impl Test for ReusedMultiply {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let a = self.parameters.matrix(inputs, runner)?;
        let options = self.parameters.options;
        let product = |turn| {
            let method = Method::for_turn(turn, options.precision, self.algorithms);
            Multiplication::new(inputs, &a, options, method)
        };
        let products = (0..self.turns).map(product).collect::<CaseResult<Vec<_>>>()?;
        run_sequence_twice(runner, checks, &a, &products)
    }
}
