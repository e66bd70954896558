//! The code that SpGEAM and SpGEMM share. Each combines two sparse matrices into a third, whose pattern the library
//! works out.

use super::sparse_matrix::{Encoding, SparseMatrix, SparsePointers};
use super::sparse_result::{EmptyResult, OffsetsTiming, SparseOutput, compare_sparse};
use crate::api::call::{Object, Pointer};
use crate::api::sparse::descriptors::Format;
use crate::data::scalar::{DataType, Value};
use crate::data::sparse::Sparse;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Session};
use crate::reference::combine::Combination;
use crate::suite::field::Field::{BaseA, BaseB, BaseC};

/// The inputs A and B, and the reference's result C.
pub struct CombinationMatrices {
    pub a: Sparse,
    pub b: Sparse,
    pub c: Combination,
}

/// The descriptors and scalars that the calls take.
pub struct DeviceCombination<'a> {
    pub a: Object,
    pub b: Object,
    pub c: EmptyResult<'a>,
    pub alpha: Pointer,
    pub beta: Pointer,
}

/// The parameters that a sum and a product both have.
pub struct CombinationParameters {
    pub ty: DataType,
    a: Encoding,
    b: Encoding,
    c: Encoding,
    offsets: OffsetsTiming,
    pub alpha: Value,
    pub beta: Value,
}

impl CombinationParameters {
    pub fn declare(fields: &mut Fields, beta: Value, offsets: OffsetsTiming) -> Self {
        let ty = fields.ty();
        Self {
            ty,
            a: Encoding::declare(fields, Format::Csr, ty, BaseA),
            b: Encoding {
                name: "second-matrix",
                ..Encoding::declare(fields, Format::Csr, ty, BaseB)
            },
            c: Encoding::declare(fields, Format::Csr, ty, BaseC),
            offsets,
            alpha: fields.alpha(),
            beta,
        }
    }

    /// Runs `calls` in each session, and compares the arrays that they return with the reference's C.
    pub fn check(
        &self,
        inputs: &mut Inputs,
        runner: &mut Runner,
        checks: &mut Checks,
        matrices: CombinationMatrices,
        calls: impl Fn(&mut Session, DeviceCombination) -> CaseResult<SparsePointers> + Sync,
    ) -> CaseResult {
        let CombinationMatrices { a, b, c } = matrices;
        let Combination { pattern, sums } = c;
        let a = SparseMatrix::new(inputs, runner, &self.a, a)?;
        let b = SparseMatrix::new(inputs, runner, &self.b, b)?;
        let c = SparseMatrix::new(inputs, runner, &self.c, pattern)?;
        let results = runner.run(|session| {
            let operands = DeviceCombination {
                a: a.upload_and_describe(session)?,
                b: b.upload_and_describe(session)?,
                c: EmptyResult::describe(session, &c, self.offsets)?,
                alpha: session.scalar("alpha", self.ty, self.alpha)?,
                beta: session.beta(self.ty, self.beta)?,
            };
            let arrays = calls(session, operands)?;
            SparseOutput::read(session, &c, arrays)
        })?;
        compare_sparse(checks, &results, &c, &sums.within(self.ty))
    }
}
