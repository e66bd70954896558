//! Conversions, sorts and pruning.

use super::descriptors::MatDescr;
use super::matrix::{Rows, expand_offsets};
use super::{report_workspace, use_workspace};
use crate::data::options::Base;
use crate::device::api::sparse::conversion::*;
use crate::device::api::sparse::*;
use crate::device::status::Status;
use crate::host::context::{Context, Done};
use crate::host::element::Element;
use crate::host::{Entry, typed};

pub const TABLE: &[Entry] = &[
    (&COO2CSR, coo2csr),
    (&IDENTITY, |context| context.store_indices(PERMUTATION, &(0..context.size(N)?).collect::<Vec<_>>(), 0)),
    (&CSRSORT_BUFFER_SIZE, report_workspace),
    (&CSRSORT, csrsort),
    (&NNZ_COMPRESS, typed!(nnz_compress)),
    (&CSR2CSR_COMPRESS, typed!(csr2csr_compress)),
    (&PRUNE_CSR_BUFFER_SIZE, report_workspace),
    (&PRUNE_CSR_NNZ, typed!(prune_nnz: f32, f64)),
    (&PRUNE_CSR, typed!(prune: f32, f64)),
    (&CREATE_PRUNE_INFO, |context| context.create(())),
    (&DESTROY_PRUNE_INFO, |context| context.destroy()),
    (&PRUNE_CSR_BY_PERCENTAGE_BUFFER_SIZE, report_workspace),
    (&PRUNE_CSR_BY_PERCENTAGE_NNZ, typed!(prune_nnz: f32, f64)),
    (&PRUNE_CSR_BY_PERCENTAGE, typed!(prune: f32, f64)),
];

fn coo2csr(context: &mut Context) -> Done {
    let (rows, base) = (context.size(M)?, context.choice::<Base>(BASE)?.offset());
    let owners = context.load_indices(ROW_INDICES, context.size(A.nnz)?, base)?;
    let offsets: Vec<usize> = (0..=rows).map(|row| owners.partition_point(|&owner| owner < row)).collect();
    if rows == 0 { Ok(()) } else { context.store_indices(A.offsets, &offsets, base) }
}

fn csrsort(context: &mut Context) -> Done {
    use_workspace(context)?;
    let (rows, nnz, base) = (context.size(M)?, context.size(A.nnz)?, context.object::<MatDescr>(A.descr)?.base);
    let owners = expand_offsets(&context.load_indices(A.offsets, rows + 1, base)?)?;
    let columns = context.load_indices(A.columns, nnz, base)?;
    let mut order: Vec<usize> = (0..nnz).collect();
    order.sort_by_key(|&entry| (owners.get(entry), columns[entry]));
    let gather = |from: &[usize]| order.iter().map(|&entry| from[entry]).collect::<Vec<_>>();
    if context.address(PERMUTATION) != 0 {
        let permutation = context.load_indices(PERMUTATION, nnz, 0)?;
        context.store_indices(PERMUTATION, &gather(&permutation), 0)?;
    }
    context.store_indices(A.columns, &gather(&columns), base)
}

fn survives_compression<T: Element>(value: T, tolerance: T) -> bool {
    value.magnitude() > tolerance.widen().re.max(f32::MIN_POSITIVE.into())
}

fn nnz_compress<T: Element>(context: &mut Context) -> Done {
    let (rows, base, tolerance) =
        (context.size(M)?, context.object::<MatDescr>(A.descr)?.base, context.number::<T>(TOLERANCE));
    let owners = expand_offsets(&context.load_indices(A.offsets, rows + 1, base)?)?;
    let mut counts = vec![0; rows];
    for (row, value) in owners.iter().zip(context.load::<T>(A.values, owners.len())?) {
        counts[*row] += usize::from(survives_compression(value, tolerance));
    }
    context.store_indices(NNZ_PER_ROW, &counts, 0)?;
    context.write_result(NNZ_TOTAL, counts.iter().sum::<usize>() as i32)
}

fn csr2csr_compress<T: Element>(context: &mut Context) -> Done {
    let (base, tolerance) = (context.object::<MatDescr>(A.descr)?.base, context.number::<T>(TOLERANCE));
    let a = Rows::<T>::load_csr(context, A, context.size(M)?, context.size(N)?)?;
    let kept = a.retain(|_, _, value| survives_compression(value, tolerance));
    kept.store_entries(context, C, base)?;
    context.store_indices(C.offsets, &kept.offsets(), base)
}

/// What is left of A by the call's threshold or percentage, and C's base.
fn pruned<T: Element>(context: &mut Context) -> Result<(Rows<T>, usize), Status> {
    use_workspace(context)?;
    let a = Rows::<T>::load_csr(context, A, context.size(M)?, context.size(N)?)?;
    let threshold = if context.call.function.params.iter().any(|param| param.id == THRESHOLD.id) {
        context.scalar::<T>(THRESHOLD)?.widen().re
    } else {
        let mut magnitudes: Vec<f64> = a.entries().map(|entry| entry.2.magnitude()).collect();
        magnitudes.sort_unstable_by(f64::total_cmp);
        let share =
            T::narrow((magnitudes.len() as f64).into()) * (context.number::<T>(PERCENTAGE) / T::narrow(100.0.into()));
        magnitudes
            .get((share.widen().re.ceil() as usize).min(magnitudes.len()).saturating_sub(1))
            .copied()
            .unwrap_or(0.0)
    };
    Ok((a.retain(|_, _, value| value.magnitude() > threshold), context.object::<MatDescr>(C.descr)?.base))
}

fn prune_nnz<T: Element>(context: &mut Context) -> Done {
    let (kept, base) = pruned::<T>(context)?;
    context.store_indices(C.offsets, &kept.offsets(), base)?;
    context.write_result(NNZ_TOTAL, kept.entries().count() as i32)
}

fn prune<T: Element>(context: &mut Context) -> Done {
    let (kept, base) = pruned::<T>(context)?;
    kept.store_entries(context, C, base)
}
