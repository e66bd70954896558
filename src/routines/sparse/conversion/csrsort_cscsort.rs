//! Tests of `hipsparseXcsrsort` and `hipsparseXcscsort`.

use super::sorting::{ShuffledMatrix, SortParameters, read_permutation, upload_permutation};
use crate::api::call::{Object, Pointer};
use crate::api::sparse::conversion::{
    hipsparseXcscsort, hipsparseXcscsort_bufferSizeExt, hipsparseXcsrsort, hipsparseXcsrsort_bufferSizeExt,
};
use crate::data::options::Direction;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Session, Test};
use crate::routines::Routine;
use crate::routines::sparse::common::csr_matrix::create_descr;
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, BaseA, Permute};

pub const CSRSORT: Routine = routine("csrsort", "conversion", |fields| {
    Box::new(CompressedSort(SortParameters::declare(fields, Direction::Row)))
})
.named(|name| typed(name, &[Field::M, Field::N, Permute, BaseA]));

pub const CSCSORT: Routine = routine("cscsort", "conversion", |fields| {
    Box::new(CompressedSort(SortParameters::declare(fields, Direction::Column)))
})
.named(|name| typed(name, &[Field::M, Field::N, Permute, BaseA]));

/// Checks that the indices within each row of a CSR matrix, or each column of a CSC matrix, are sorted in place.
struct CompressedSort(SortParameters);

impl Test for CompressedSort {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let shuffled = ShuffledMatrix::new(&self.0.a, inputs, self.0.direction)?;
        let m = shuffled.m;
        let n = shuffled.n;
        let nnz = shuffled.lines.nnz();
        let offsets = shuffled.offsets();
        let indices = shuffled.shuffled_indices(&shuffled.lines.columns);
        let identity = self.0.identity(nnz);
        let runs = runner.run(|session| {
            let descr = create_descr(session, self.0.a.base)?;
            let offsets = session.input("rowPtrA", &offsets)?;
            let indices = session.in_out("colIndA", &indices)?;
            let permutation = upload_permutation(session, &identity)?;
            let p = permutation.unwrap_or(Pointer::NULL);
            let arguments = SortArguments {
                m,
                n,
                nnz,
                descr,
                offsets,
                indices,
                p,
            };
            match self.0.direction {
                Direction::Row => csrsort(session, arguments)?,
                Direction::Column => cscsort(session, arguments)?,
            }
            Ok((session.read(indices)?, read_permutation(session, permutation)?))
        })?;
        for (indices, permutation) in &runs {
            checks.compare_indices(indices, &shuffled.lines.columns, shuffled.base)?;
            shuffled.compare_permutation(checks, permutation)?;
        }
        Ok(())
    }
}

/// The arguments that csrsort and cscsort share.
struct SortArguments {
    m: usize,
    n: usize,
    nnz: usize,
    descr: Object,
    offsets: Pointer,
    indices: Pointer,
    p: Pointer,
}

fn csrsort(session: &mut Session, arguments: SortArguments) -> CaseResult {
    let SortArguments {
        m,
        n,
        nnz,
        descr,
        offsets,
        indices,
        p,
    } = arguments;
    let handle = session.handle;
    let buffer = session.workspace(|size| hipsparseXcsrsort_bufferSizeExt {
        handle,
        m,
        n,
        nnz,
        csrRowPtr: offsets,
        csrColInd: indices,
        pBufferSizeInBytes: size,
    })?;
    session.compute(hipsparseXcsrsort {
        handle,
        m,
        n,
        nnz,
        descrA: descr,
        csrRowPtr: offsets,
        csrColInd: indices,
        P: p,
        pBuffer: buffer,
    })
}

fn cscsort(session: &mut Session, arguments: SortArguments) -> CaseResult {
    let SortArguments {
        m,
        n,
        nnz,
        descr,
        offsets,
        indices,
        p,
    } = arguments;
    let handle = session.handle;
    let buffer = session.workspace(|size| hipsparseXcscsort_bufferSizeExt {
        handle,
        m,
        n,
        nnz,
        cscColPtr: offsets,
        cscRowInd: indices,
        pBufferSizeInBytes: size,
    })?;
    session.compute(hipsparseXcscsort {
        handle,
        m,
        n,
        nnz,
        descrA: descr,
        cscColPtr: offsets,
        cscRowInd: indices,
        P: p,
        pBuffer: buffer,
    })
}
