//! Implements coo2csr, csr2coo, CreateIdentityPermutation, csrsort, cscsort, coosort, csru2csr and csr2csru.

use super::matrix::{base_of, expand_offsets};
use super::{report_workspace, use_workspace};
use crate::api::param::Param;
use crate::api::sparse::conversion::{
    COO2CSR, COOSORT_BUFFER_SIZE, COOSORT_BY_COLUMN, COOSORT_BY_ROW, CREATE_CSRU2CSR_INFO, CSCSORT,
    CSCSORT_BUFFER_SIZE, CSR2COO, CSR2CSRU, CSRSORT, CSRSORT_BUFFER_SIZE, CSRU2CSR, CSRU2CSR_BUFFER_SIZE,
    DESTROY_CSRU2CSR_INFO, IDENTITY, PERMUTATION,
};
use crate::api::sparse::typed::INFO;
use crate::api::sparse::{A, M, N, ROW_INDICES};
use crate::api::status::Status;
use crate::cpu_backend::context::{CallResult, Context};
use crate::cpu_backend::element::Element;
use crate::cpu_backend::{Entry, typed};

pub const TABLE: &[Entry] = &[
    (&COO2CSR, coo2csr),
    (&CSR2COO, csr2coo),
    (&IDENTITY, |context| {
        context.store_indices(PERMUTATION, &(0..context.size(N)?).collect::<Vec<_>>(), 0)
    }),
    (&CSRSORT_BUFFER_SIZE, report_workspace),
    (&CSRSORT, |context| sort_lines(context, M).map(drop)),
    (&CSCSORT_BUFFER_SIZE, report_workspace),
    (&CSCSORT, |context| sort_lines(context, N).map(drop)),
    (&COOSORT_BUFFER_SIZE, report_workspace),
    (&COOSORT_BY_ROW, |context| coosort(context, [ROW_INDICES, A.columns])),
    (&COOSORT_BY_COLUMN, |context| coosort(context, [A.columns, ROW_INDICES])),
    (&CREATE_CSRU2CSR_INFO, |context| context.create(Permutation::new())),
    (&DESTROY_CSRU2CSR_INFO, |context| context.destroy()),
    (&CSRU2CSR_BUFFER_SIZE, report_workspace),
    (&CSRU2CSR, typed!(csru2csr)),
    (&CSR2CSRU, typed!(csr2csru)),
];

/// A reordering of entries. Element `i` is the old position of the entry that moves to position `i`.
type Permutation = Vec<usize>;

fn gather<T: Copy>(from: &[T], permutation: &[usize]) -> Vec<T> {
    permutation.iter().map(|&entry| from[entry]).collect()
}

fn sorting_permutation<Key: Ord>(count: usize, key: impl Fn(usize) -> Key) -> Permutation {
    let mut permutation: Permutation = (0..count).collect();
    permutation.sort_by_key(|&entry| key(entry));
    permutation
}

fn permute_indices(context: &mut Context, indices: Param, permutation: &[usize]) -> CallResult {
    let old = context.load_indices(indices, permutation.len(), 0)?;
    context.store_indices(indices, &gather(&old, permutation), 0)
}

/// Permutes each array of `indices`, and the caller's permutation array if there is one.
fn permute_all(context: &mut Context, indices: &[Param], permutation: &[usize]) -> CallResult {
    use_workspace(context)?;
    if context.takes(PERMUTATION) && context.address(PERMUTATION) != 0 {
        permute_indices(context, PERMUTATION, permutation)?;
    }
    for &indices in indices.iter() {
        permute_indices(context, indices, permutation)?;
    }
    Ok(())
}

fn coo2csr(context: &mut Context) -> CallResult {
    let rows = context.size(M)?;
    let base = base_of(context, A)?;
    let row_indices = context.load_indices(ROW_INDICES, context.size(A.nnz)?, base)?;
    let offsets: Vec<usize> = (0..=rows)
        .map(|row| row_indices.partition_point(|&index| index < row))
        .collect();
    if rows == 0 {
        Ok(())
    } else {
        context.store_indices(A.offsets, &offsets, base)
    }
}

fn csr2coo(context: &mut Context) -> CallResult {
    let base = base_of(context, A)?;
    let row_indices = expand_offsets(&context.load_indices(A.offsets, context.size(M)? + 1, base)?)?;
    context.store_indices(ROW_INDICES, &row_indices, base)
}

/// Sorts the indices within each row or column, and returns the permutation. The parameter `lines` counts them.
fn sort_lines(context: &mut Context, lines: Param) -> Result<Permutation, Status> {
    let base = base_of(context, A)?;
    let row_indices = expand_offsets(&context.load_indices(A.offsets, context.size(lines)? + 1, base)?)?;
    let indices = context.load_indices(A.columns, context.size(A.nnz)?, base)?;
    let permutation = sorting_permutation(indices.len(), |entry| (row_indices.get(entry), indices[entry]));
    permute_all(context, &[A.columns], &permutation).map(|()| permutation)
}

fn coosort(context: &mut Context, keys: [Param; 2]) -> CallResult {
    let nnz = context.size(A.nnz)?;
    let major = context.load_indices(keys[0], nnz, 0)?;
    let minor = context.load_indices(keys[1], nnz, 0)?;
    permute_all(
        context,
        &keys,
        &sorting_permutation(nnz, |entry| (major[entry], minor[entry])),
    )
}

fn permute_values<T: Element>(context: &mut Context, permutation: &[usize]) -> CallResult {
    let old = context.load::<T>(A.values, permutation.len())?;
    context.store(A.values, &gather(&old, permutation))
}

fn csru2csr<T: Element>(context: &mut Context) -> CallResult {
    let permutation = sort_lines(context, M)?;
    permute_values::<T>(context, &permutation)?;
    *context.object(INFO)? = permutation;
    Ok(())
}

fn csr2csru<T: Element>(context: &mut Context) -> CallResult {
    let permutation = context.object::<Permutation>(INFO)?.clone();
    if permutation.len() != context.size(A.nnz)? {
        return Err(Status::InvalidValue);
    }
    let inverse = sorting_permutation(permutation.len(), |position| permutation[position]);
    permute_all(context, &[A.columns], &inverse)?;
    permute_values::<T>(context, &inverse)
}
