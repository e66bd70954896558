//! Level 1: operations on vectors.
//!
//! At this level, a length or a batch count below 1 is a quick return, and never an invalid size. `reduction` holds
//! what the routines with a scalar result share. This file has the order of the routines, and the parts that their
//! registry entries have in common.

mod asum_nrm2;
mod axpy;
mod copy_swap;
mod dot;
mod iamax_iamin;
mod ilp64_chunks;
mod reduction;
mod rot_rotm;
mod rotg_rotmg;
mod scal;

pub use ilp64_chunks::CHUNK_ROUTINES;

use super::routine;
use crate::data::scalar::DataType;
use crate::harness::parameters::Fields;
use crate::harness::routine::{Declare, LogRules, Routine};
use crate::suite::field::Field::{self, AType, BType, BatchCount, CType, ComputeType, Incx, Incy, N, StrideX, StrideY};
use crate::suite::name::Name;
use crate::suite::strides::Strides;

/// The routines of level 1, in the order in which their cases run.
pub const ROUTINES: &[&Routine] = &[
    &asum_nrm2::ASUM,
    &axpy::AXPY,
    &copy_swap::COPY,
    &dot::DOT,
    &dot::DOTC,
    &iamax_iamin::IAMAX,
    &iamax_iamin::IAMIN,
    &asum_nrm2::NRM2,
    &rot_rotm::ROT,
    &rotg_rotmg::ROTG,
    &rot_rotm::ROTM,
    &rotg_rotmg::ROTMG,
    &scal::SCAL,
    &copy_swap::SWAP,
    &axpy::AXPY_EX,
    &dot::DOT_EX,
    &dot::DOTC_EX,
    &asum_nrm2::NRM2_EX,
    &rot_rotm::ROT_EX,
    &scal::SCAL_EX,
];

// The fields that end the name of a case with one vector, and with two.
const ONE_VECTOR: &[Field] = &[Incx, StrideX, BatchCount];
const TWO_VECTORS: &[Field] = &[Incx, StrideX, Incy, StrideY, BatchCount];

// The fields that hold an `_ex` function's types. Suites give them in the order of its parameters.
const THREE_TYPES: [Field; 3] = [AType, BType, ComputeType];
const FOUR_TYPES: [Field; 4] = [AType, BType, CType, ComputeType];

/// Returns the entry of a level-1 routine with a type letter.
const fn level1(name: &'static str, declare: Declare) -> Routine {
    routine(name, "blas1", declare).strides(vector_strides)
}

/// Returns the entry of a level-1 `_ex` routine.
const fn level1_ex(name: &'static str, declare: Declare) -> Routine {
    routine(name, "blas1_ex", declare)
        .strides(vector_strides)
        .log(LogRules::EX)
}

fn vector_strides(strides: &mut Strides) {
    strides.product(StrideX, N, Incx).product(StrideY, N, Incy);
}

/// Returns the type of a scalar that is real if `field` holds a real type, and otherwise has the case's main type.
fn scalar_type(fields: &mut Fields, field: Field) -> DataType {
    let is_real = fields
        .optional_type(field)
        .is_some_and(|ty| DataType::REAL_FLOATS.contains(&ty));
    if is_real { fields.ty().real_part() } else { fields.ty() }
}

fn name_one_vector(name: &mut Name) {
    name.main_type().field(N).form_fields(ONE_VECTOR);
}

fn name_two_vectors(name: &mut Name) {
    name.main_type().field(N).form_fields(TWO_VECTORS);
}

fn name_two_ex_vectors(name: &mut Name) {
    name.ex_types(&FOUR_TYPES).field(N).form_fields(TWO_VECTORS);
}
