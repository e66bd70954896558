//! The two call sequences of a product of sparse matrices.

// The arguments that every step repeats keep the header's names.
#![allow(non_snake_case)]

use super::sparse_matrix::SparsePointers;
use super::sparse_result::EmptyResult;
use crate::api::call::{Call, Pointer};
use crate::api::sparse::generic::{
    hipsparseSpGEMM_compute, hipsparseSpGEMM_copy, hipsparseSpGEMM_workEstimation, hipsparseSpGEMMreuse_compute,
    hipsparseSpGEMMreuse_copy, hipsparseSpGEMMreuse_nnz, hipsparseSpGEMMreuse_workEstimation,
};
use crate::data::scalar::real;
use crate::harness::{CaseResult, Session};

pub fn spgemm(session: &mut Session, last: hipsparseSpGEMM_copy, c: &EmptyResult) -> CaseResult<SparsePointers> {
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

/// The point of this sequence is that its last step can be repeated. A first product with another alpha must
/// leave no trace.
pub fn spgemm_reuse(session: &mut Session, last: hipsparseSpGEMM_copy, c: &EmptyResult) -> CaseResult<SparsePointers> {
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

/// Makes a call with a null workspace to learn its size, and again with a workspace to do its work. `call` is given
/// the place of the size, and the workspace.
fn with_workspace<C: Into<Call>>(session: &mut Session, call: impl Fn(Pointer, Pointer) -> C) -> CaseResult {
    let size = session.size_result("bufferSize")?;
    session.call(call(size, Pointer::NULL))?;
    let buffer = allocate(session, "buffer", size)?;
    session.call(call(size, buffer))
}

/// A workspace of as many bytes as the library wrote to `size`. It is never null, which would ask for the size again.
fn allocate(session: &mut Session, name: &'static str, size: Pointer) -> CaseResult<Pointer> {
    let bytes = session.integer(size)?;
    session.scratch(name, bytes as usize)
}
