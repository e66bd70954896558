//! Sorts, and conversions of indices alone.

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
use crate::cpu_backend::context::{Context, Done};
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
    (&CREATE_CSRU2CSR_INFO, |context| context.create(Sorting::new())),
    (&DESTROY_CSRU2CSR_INFO, |context| context.destroy()),
    (&CSRU2CSR_BUFFER_SIZE, report_workspace),
    (&CSRU2CSR, typed!(csru2csr)),
    (&CSR2CSRU, typed!(csr2csru)),
];

/// For each place, where the entry comes from that belongs there.
type Sorting = Vec<usize>;

fn gather<T: Copy>(from: &[T], sorting: &[usize]) -> Vec<T> {
    sorting.iter().map(|&entry| from[entry]).collect()
}

fn sorting_by<Key: Ord>(count: usize, key: impl Fn(usize) -> Key) -> Sorting {
    let mut sorting: Sorting = (0..count).collect();
    sorting.sort_by_key(|&entry| key(entry));
    sorting
}

fn permute_indices(context: &mut Context, indices: Param, sorting: &[usize]) -> Done {
    let old = context.load_indices(indices, sorting.len(), 0)?;
    context.store_indices(indices, &gather(&old, sorting), 0)
}

/// Sorts `indices`, and the permutation if there is one.
fn apply(context: &mut Context, indices: &[Param], sorting: &[usize]) -> Done {
    use_workspace(context)?;
    if context.takes(PERMUTATION) && context.address(PERMUTATION) != 0 {
        permute_indices(context, PERMUTATION, sorting)?;
    }
    indices
        .iter()
        .try_for_each(|&indices| permute_indices(context, indices, sorting))
}

fn coo2csr(context: &mut Context) -> Done {
    let (rows, base) = (context.size(M)?, base_of(context, A)?);
    let owners = context.load_indices(ROW_INDICES, context.size(A.nnz)?, base)?;
    let offsets: Vec<usize> = (0..=rows)
        .map(|row| owners.partition_point(|&owner| owner < row))
        .collect();
    if rows == 0 {
        Ok(())
    } else {
        context.store_indices(A.offsets, &offsets, base)
    }
}

fn csr2coo(context: &mut Context) -> Done {
    let base = base_of(context, A)?;
    let owners = expand_offsets(&context.load_indices(A.offsets, context.size(M)? + 1, base)?)?;
    context.store_indices(ROW_INDICES, &owners, base)
}

fn sort_lines(context: &mut Context, lines: Param) -> Result<Sorting, Status> {
    let base = base_of(context, A)?;
    let owners = expand_offsets(&context.load_indices(A.offsets, context.size(lines)? + 1, base)?)?;
    let indices = context.load_indices(A.columns, context.size(A.nnz)?, base)?;
    let sorting = sorting_by(indices.len(), |entry| (owners.get(entry), indices[entry]));
    apply(context, &[A.columns], &sorting).map(|()| sorting)
}

fn coosort(context: &mut Context, keys: [Param; 2]) -> Done {
    let nnz = context.size(A.nnz)?;
    let (major, minor) = (
        context.load_indices(keys[0], nnz, 0)?,
        context.load_indices(keys[1], nnz, 0)?,
    );
    apply(context, &keys, &sorting_by(nnz, |entry| (major[entry], minor[entry])))
}

fn permute_values<T: Element>(context: &mut Context, sorting: &[usize]) -> Done {
    let old = context.load::<T>(A.values, sorting.len())?;
    context.store(A.values, &gather(&old, sorting))
}

fn csru2csr<T: Element>(context: &mut Context) -> Done {
    let sorting = sort_lines(context, M)?;
    permute_values::<T>(context, &sorting)?;
    *context.object(INFO)? = sorting;
    Ok(())
}

fn csr2csru<T: Element>(context: &mut Context) -> Done {
    let sorting = context.object::<Sorting>(INFO)?.clone();
    if sorting.len() != context.size(A.nnz)? {
        return Err(Status::InvalidValue);
    }
    let inverse = sorting_by(sorting.len(), |place| sorting[place]);
    apply(context, &[A.columns], &inverse)?;
    permute_values::<T>(context, &inverse)
}
