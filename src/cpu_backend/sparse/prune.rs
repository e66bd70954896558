//! Implements nnz_compress, csr2csr_compress, pruneCsr2csr and pruneDense2csr, with their `ByPercentage` forms.

use super::formats::load_dense;
use super::matrix::{Rows, base_of, expand_offsets};
use super::{report_workspace, use_workspace};
use crate::api::sparse::conversion::{
    CREATE_PRUNE_INFO, CSR2CSR_COMPRESS, DESTROY_PRUNE_INFO, NNZ_COMPRESS, NNZ_PER_ROW, PERCENTAGE, PRUNE_CSR,
    PRUNE_CSR_BUFFER_SIZE, PRUNE_CSR_BY_PERCENTAGE, PRUNE_CSR_BY_PERCENTAGE_BUFFER_SIZE, PRUNE_CSR_BY_PERCENTAGE_NNZ,
    PRUNE_CSR_NNZ, PRUNE_DENSE, PRUNE_DENSE_BUFFER_SIZE, PRUNE_DENSE_BY_PERCENTAGE,
    PRUNE_DENSE_BY_PERCENTAGE_BUFFER_SIZE, PRUNE_DENSE_BY_PERCENTAGE_NNZ, PRUNE_DENSE_NNZ, THRESHOLD, TOLERANCE,
};
use crate::api::sparse::typed::DENSE_A;
use crate::api::sparse::{A, M, N, NNZ_TOTAL};
use crate::cpu_backend::context::{CallResult, Context};
use crate::cpu_backend::element::Element;
use crate::cpu_backend::{Entry, typed};
use crate::data::options::Direction;

pub const TABLE: &[Entry] = &[
    (&NNZ_COMPRESS, typed!(nnz_compress)),
    (&CSR2CSR_COMPRESS, typed!(csr2csr_compress)),
    (&CREATE_PRUNE_INFO, |context| context.create(())),
    (&DESTROY_PRUNE_INFO, |context| context.destroy()),
    (&PRUNE_CSR_BUFFER_SIZE, report_workspace),
    (&PRUNE_CSR_NNZ, typed!(prune: f32, f64)),
    (&PRUNE_CSR, typed!(prune: f32, f64)),
    (&PRUNE_CSR_BY_PERCENTAGE_BUFFER_SIZE, report_workspace),
    (&PRUNE_CSR_BY_PERCENTAGE_NNZ, typed!(prune: f32, f64)),
    (&PRUNE_CSR_BY_PERCENTAGE, typed!(prune: f32, f64)),
    (&PRUNE_DENSE_BUFFER_SIZE, report_workspace),
    (&PRUNE_DENSE_NNZ, typed!(prune: f32, f64)),
    (&PRUNE_DENSE, typed!(prune: f32, f64)),
    (&PRUNE_DENSE_BY_PERCENTAGE_BUFFER_SIZE, report_workspace),
    (&PRUNE_DENSE_BY_PERCENTAGE_NNZ, typed!(prune: f32, f64)),
    (&PRUNE_DENSE_BY_PERCENTAGE, typed!(prune: f32, f64)),
];

fn survives_compression<T: Element>(value: T, tolerance: T) -> bool {
    value.magnitude() > tolerance.widen().re.max(f32::MIN_POSITIVE.into())
}

fn nnz_compress<T: Element>(context: &mut Context) -> CallResult {
    let rows = context.size(M)?;
    let base = base_of(context, A)?;
    let tolerance = context.number::<T>(TOLERANCE);
    let row_indices = expand_offsets(&context.load_indices(A.offsets, rows + 1, base)?)?;
    let mut counts = vec![0; rows];
    for (row, value) in row_indices.iter().zip(context.load::<T>(A.values, row_indices.len())?) {
        counts[*row] += usize::from(survives_compression(value, tolerance));
    }
    context.store_indices(NNZ_PER_ROW, &counts, 0)?;
    context.write_result(NNZ_TOTAL, counts.iter().sum::<usize>() as i32)
}

fn csr2csr_compress<T: Element>(context: &mut Context) -> CallResult {
    let tolerance = context.number::<T>(TOLERANCE);
    Rows::<T>::load_a(context, N)?
        .retain(|_, _, value| survives_compression(value, tolerance))
        .store_result(context)
}

fn prune<T: Element>(context: &mut Context) -> CallResult {
    use_workspace(context)?;
    let a = if context.takes(DENSE_A.values) {
        load_dense::<T>(context, Direction::Row)?
    } else {
        Rows::load_a(context, N)?
    };
    let threshold = if context.takes(THRESHOLD) {
        context.scalar::<T>(THRESHOLD)?.widen().re
    } else {
        let mut magnitudes: Vec<f64> = a.entries().map(|(_, _, value)| value.magnitude()).collect();
        magnitudes.sort_unstable_by(f64::total_cmp);
        let share =
            T::narrow((magnitudes.len() as f64).into()) * (context.number::<T>(PERCENTAGE) / T::narrow(100.0.into()));
        let rank = (share.widen().re.ceil() as usize).min(magnitudes.len());
        magnitudes.get(rank.saturating_sub(1)).copied().unwrap_or(0.0)
    };
    a.retain(|_, _, value| value.magnitude() > threshold)
        .store_result(context)
}
