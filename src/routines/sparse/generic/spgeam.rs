//! Tests of `hipsparseSpGEAM`.

use super::common::combination::{CombinationMatrices, CombinationParameters, DeviceCombination};
use super::common::formats::{Csr, matrix_routine};
use super::common::sparse_matrix::SparsePointers;
use super::common::sparse_result::OffsetsTiming;
use super::common::workspaces::workspace;
use crate::api::call::Created;
use crate::api::sparse::generic::{
    ONLY_SPGEAM_ALGORITHM, hipsparseSpGEAM, hipsparseSpGEAM_bufferSize, hipsparseSpGEAM_createDescr,
    hipsparseSpGEAM_nnz,
};
use crate::data::options::Operation;
use crate::data::scalar::{DataType, Value, ZERO};
use crate::data::sparse::Sparse;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, MatrixSource, Runner, Session, Test};
use crate::reference::combine::Combination;
use crate::routines::Routine;
use crate::routines::sparse::typed;
use crate::suite::field::Field::{self, Alpha, Alphai, BaseA, BaseB, BaseC, Beta, Betai};

pub const SPGEAM: Routine = matrix_routine::<Csr>("spgeam_csr", Spgeam::declare).named(|name| {
    typed(
        name,
        &[Field::M, Field::N, Alpha, Alphai, Beta, Betai, BaseA, BaseB, BaseC],
    );
});

/// Checks `C = alpha * A + beta * B` for three matrices in CSR. A term whose scalar is zero adds nothing to C's
/// pattern.
struct Spgeam {
    source: MatrixSource,
    parameters: CombinationParameters,
}

impl Spgeam {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let source = MatrixSource::declare(fields, Field::M, Field::N);
        let beta = fields.beta();
        Box::new(Self {
            source,
            parameters: CombinationParameters::declare(fields, beta, OffsetsTiming::AtCreation),
        })
    }
}

impl Test for Spgeam {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let CombinationParameters { ty, alpha, beta, .. } = self.parameters;
        let a = self.source.matrix(inputs, ty)?;
        let b = self.source.random(inputs, ty, a.rows, a.cols)?;
        let term = |matrix: &Sparse, scalar: Value| Combination::of(&matrix.filter(|_| scalar != ZERO)).scaled(scalar);
        let c = checks.reference(|| term(&a, alpha).plus(term(&b, beta)));
        let matrices = CombinationMatrices { a, b, c };
        self.parameters
            .check(inputs, runner, checks, matrices, |session, operands| {
                spgeam(session, operands, ty)
            })
    }
}

/// Counts the entries of C, allocates them and fills them in. Returns the arrays of C.
fn spgeam(session: &mut Session, operands: DeviceCombination, ty: DataType) -> CaseResult<SparsePointers> {
    let handle = session.handle;
    let DeviceCombination { a, b, c, alpha, beta } = operands;
    let descr = session.create(hipsparseSpGEAM_createDescr { descr: Created })?;
    let buffer = workspace(session, |size| hipsparseSpGEAM_bufferSize {
        handle,
        opA: Operation::None,
        opB: Operation::None,
        alpha,
        matA: a,
        beta,
        matB: b,
        matC: c.descr,
        computeType: ty,
        alg: ONLY_SPGEAM_ALGORITHM,
        spgeamDescr: descr,
        bufferSize: size,
    })?;
    let call = hipsparseSpGEAM {
        handle,
        opA: Operation::None,
        opB: Operation::None,
        alpha,
        matA: a,
        beta,
        matB: b,
        matC: c.descr,
        computeType: ty,
        alg: ONLY_SPGEAM_ALGORITHM,
        spgeamDescr: descr,
        externalBuffer: buffer,
    };
    session.call(hipsparseSpGEAM_nnz(call))?;
    let arrays = c.allocate(session)?;
    session.compute(call)?;
    Ok(arrays)
}
