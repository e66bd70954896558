//! Tests of `hipsparseSpGEMM` and `hipsparseSpGEMMreuse`.

// The arguments that every call repeats keep the names that they have in the header.
#![allow(non_snake_case)]

use super::common::combination::{CombinationMatrices, CombinationParameters, DeviceCombination};
use super::common::formats::{Csr, indexed, matrix_routine};
use super::common::sparse_matrix::SparsePointers;
use super::common::sparse_result::{EmptyResult, OffsetsTiming};
use crate::api::call::{Algorithm, Call, Created, Pointer};
use crate::api::sparse::descriptors::Format;
use crate::api::sparse::generic::{
    hipsparseSpGEMM_compute, hipsparseSpGEMM_copy, hipsparseSpGEMM_createDescr, hipsparseSpGEMM_workEstimation,
    hipsparseSpGEMMreuse_compute, hipsparseSpGEMMreuse_copy, hipsparseSpGEMMreuse_nnz,
    hipsparseSpGEMMreuse_workEstimation,
};
use crate::data::options::Operation;
use crate::data::scalar::{ZERO, real};
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, MatrixSource, Runner, Session, Test};
use crate::reference::combine::{Combination, product_terms};
use crate::routines::Routine;
use crate::suite::field::Field::{self, Alpha, Alphai, BaseA, BaseB, BaseC, SpgemmAlg};
use crate::suite::name::Name;

pub const SPGEMM: Routine =
    matrix_routine::<Csr>("spgemm_csr", |fields| Spgemm::declare(fields, spgemm)).named(spgemm_name);

pub const SPGEMM_REUSE: Routine =
    matrix_routine::<Csr>("spgemmreuse_csr", |fields| Spgemm::declare(fields, spgemm_reuse)).named(spgemm_name);

fn spgemm_name(name: &mut Name) {
    indexed(
        name,
        Format::Csr,
        &[Field::M, Field::K, Alpha, Alphai, BaseA, BaseB, BaseC, SpgemmAlg],
    );
}

/// A function that makes all calls of a product and returns the arrays of C. It is given the last call, whose arguments
/// the earlier ones repeat.
type SpgemmCalls = fn(&mut Session, hipsparseSpGEMM_copy, &EmptyResult) -> CaseResult<SparsePointers>;

/// Checks `C = alpha * A * B` for three matrices in CSR.
struct Spgemm {
    source: MatrixSource,
    /// The number of columns of B. With `None`, B is the transpose of A. That is so if the case names a file or, like
    /// upstream's cases, gives no `N`.
    cols: Option<usize>,
    parameters: CombinationParameters,
    algorithm: Algorithm,
    calls: SpgemmCalls,
}

impl Spgemm {
    fn declare(fields: &mut Fields, calls: SpgemmCalls) -> Box<dyn Test> {
        let source = MatrixSource::declare(fields, Field::M, Field::K);
        let offsets = if fields.flag(Field::NullOffsets) {
            OffsetsTiming::WithEntries
        } else {
            OffsetsTiming::AtCreation
        };
        Box::new(Self {
            cols: if source.generated_shape().is_none() {
                None
            } else {
                usize::try_from(fields.integer(Field::N)).ok()
            },
            source,
            parameters: CombinationParameters::declare(fields, ZERO, offsets),
            algorithm: fields.algorithm(SpgemmAlg),
            calls,
        })
    }
}

impl Test for Spgemm {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let CombinationParameters { ty, alpha, .. } = self.parameters;
        let a = self.source.matrix(inputs, ty)?;
        let b = match self.cols {
            Some(cols) => self.source.random(inputs, ty, a.cols, cols)?,
            None => a.apply(Operation::Transpose),
        };
        inputs.reserve(ty, 0, product_terms(&a, &b).min(a.rows.saturating_mul(b.cols)))?;
        let c = checks.reference(|| Combination::product(&a, &b).scaled(alpha));
        let matrices = CombinationMatrices { a, b, c };
        self.parameters
            .check(inputs, runner, checks, matrices, |session, operands| {
                let DeviceCombination { a, b, c, alpha, beta } = operands;
                let last = hipsparseSpGEMM_copy {
                    handle: session.handle,
                    opA: Operation::None,
                    opB: Operation::None,
                    alpha,
                    matA: a,
                    matB: b,
                    beta,
                    matC: c.descr,
                    computeType: ty,
                    alg: self.algorithm,
                    spgemmDescr: session.create(hipsparseSpGEMM_createDescr { descr: Created })?,
                };
                (self.calls)(session, last, &c)
            })
    }
}

/// Makes the calls of SpGEMM: the work estimation, the computation, and the copy into C.
fn spgemm(session: &mut Session, last: hipsparseSpGEMM_copy, c: &EmptyResult) -> CaseResult<SparsePointers> {
    let hipsparseSpGEMM_copy {
        handle,
        opA,
        opB,
        alpha,
        matA,
        matB,
        beta,
        matC,
        computeType,
        alg,
        spgemmDescr,
    } = last;
    with_workspace(session, |size, buffer| hipsparseSpGEMM_workEstimation {
        handle,
        opA,
        opB,
        alpha,
        matA,
        matB,
        beta,
        matC,
        computeType,
        alg,
        spgemmDescr,
        bufferSize1: size,
        externalBuffer1: buffer,
    })?;
    with_workspace(session, |size, buffer| hipsparseSpGEMM_compute {
        handle,
        opA,
        opB,
        alpha,
        matA,
        matB,
        beta,
        matC,
        computeType,
        alg,
        spgemmDescr,
        bufferSize2: size,
        externalBuffer2: buffer,
    })?;
    let arrays = c.allocate(session)?;
    session.compute(last)?;
    Ok(arrays)
}

/// Makes the calls of SpGEMMreuse.
///
/// Its last step is meant to be repeated, so it runs twice. The first run has another alpha, and must leave no trace.
fn spgemm_reuse(session: &mut Session, last: hipsparseSpGEMM_copy, c: &EmptyResult) -> CaseResult<SparsePointers> {
    let hipsparseSpGEMM_copy {
        handle,
        opA,
        opB,
        matA,
        matB,
        matC,
        computeType,
        alg,
        spgemmDescr,
        ..
    } = last;
    with_workspace(session, |size, buffer| hipsparseSpGEMMreuse_workEstimation {
        handle,
        opA,
        opB,
        matA,
        matB,
        matC,
        alg,
        spgemmDescr,
        bufferSize1: size,
        externalBuffer1: buffer,
    })?;

    let query = hipsparseSpGEMMreuse_nnz {
        handle,
        opA,
        opB,
        matA,
        matB,
        matC,
        alg,
        spgemmDescr,
        bufferSize2: session.size_result("bufferSize")?,
        externalBuffer2: Pointer::NULL,
        bufferSize3: session.size_result("secondSize")?,
        externalBuffer3: Pointer::NULL,
        bufferSize4: session.size_result("thirdSize")?,
        externalBuffer4: Pointer::NULL,
    };
    session.call(query)?;
    let count = hipsparseSpGEMMreuse_nnz {
        externalBuffer2: allocate(session, "buffer", query.bufferSize2)?,
        externalBuffer3: allocate(session, "secondBuffer", query.bufferSize3)?,
        externalBuffer4: allocate(session, "thirdBuffer", query.bufferSize4)?,
        ..query
    };
    session.call(count)?;

    let arrays = c.allocate(session)?;
    with_workspace(session, |size, buffer| hipsparseSpGEMMreuse_copy {
        handle,
        opA,
        opB,
        matA,
        matB,
        matC,
        alg,
        spgemmDescr,
        bufferSize5: size,
        externalBuffer5: buffer,
    })?;
    let other_alpha = session.scalar("alpha", computeType, real(7.0))?;
    session.call(hipsparseSpGEMMreuse_compute(hipsparseSpGEMM_copy {
        alpha: other_alpha,
        ..last
    }))?;
    session.compute(hipsparseSpGEMMreuse_compute(last))?;
    Ok(arrays)
}

/// Makes a call twice: with a null workspace to query its size, and then with a workspace to do the work. `call` builds
/// it from the pointers to the size and to the workspace.
fn with_workspace<C: Into<Call>>(session: &mut Session, call: impl Fn(Pointer, Pointer) -> C) -> CaseResult {
    let size = session.size_result("bufferSize")?;
    session.call(call(size, Pointer::NULL))?;
    let buffer = allocate(session, "buffer", size)?;
    session.call(call(size, buffer))
}

/// Allocates as many bytes as the library wrote to `size`. The result is never null, as that would repeat the query.
fn allocate(session: &mut Session, name: &'static str, size: Pointer) -> CaseResult<Pointer> {
    let bytes = session.integer(size)?;
    session.scratch(name, bytes as usize)
}
