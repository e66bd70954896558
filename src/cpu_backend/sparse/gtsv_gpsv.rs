//! Implements gtsv2, gtsv2_nopivot, gtsv2StridedBatch, gtsvInterleavedBatch and gpsvInterleavedBatch.

use super::dense::DenseColumns;
use super::{report_workspace, use_workspace};
use crate::api::param::Param;
use crate::api::sparse::banded::{
    DIAGONALS, GPSV_INTERLEAVED, GPSV_INTERLEAVED_BUFFER_SIZE, GTSV_INTERLEAVED, GTSV_INTERLEAVED_BUFFER_SIZE, GTSV2,
    GTSV2_BUFFER_SIZE, GTSV2_NOPIVOT, GTSV2_NOPIVOT_BUFFER_SIZE, GTSV2_STRIDED, GTSV2_STRIDED_BUFFER_SIZE,
    SYSTEM_STRIDE, SYSTEMS,
};
use crate::api::sparse::typed::{DENSE_B, DenseParams, VECTOR_X};
use crate::api::sparse::{M, N, X};
use crate::cpu_backend::context::{CallResult, Context};
use crate::cpu_backend::element::Element;
use crate::cpu_backend::{Entry, typed};
use crate::data::options::Operation;

pub const TABLE: &[Entry] = &[
    (&GTSV2_BUFFER_SIZE, report_workspace),
    (&GTSV2, typed!(solve)),
    (&GTSV2_NOPIVOT_BUFFER_SIZE, report_workspace),
    (&GTSV2_NOPIVOT, typed!(solve)),
    (&GTSV2_STRIDED_BUFFER_SIZE, report_workspace),
    (&GTSV2_STRIDED, typed!(solve)),
    (&GTSV_INTERLEAVED_BUFFER_SIZE, report_workspace),
    (&GTSV_INTERLEAVED, typed!(solve)),
    (&GPSV_INTERLEAVED_BUFFER_SIZE, report_workspace),
    (&GPSV_INTERLEAVED, typed!(solve)),
];

/// Describes how to load the array `values` as a matrix with one column for each system or right-hand side.
fn storage(context: &Context, values: Param) -> (DenseParams, Operation) {
    if context.takes(SYSTEM_STRIDE) {
        (
            DenseParams {
                values,
                leading: SYSTEM_STRIDE,
            },
            Operation::None,
        )
    } else if context.takes(SYSTEMS) {
        // Interleaved systems are the rows of a column-major matrix.
        (
            DenseParams {
                values,
                leading: SYSTEMS,
            },
            Operation::Transpose,
        )
    } else if values.is(DENSE_B.values) {
        (DENSE_B, Operation::None)
    } else {
        (DenseParams { values, ..VECTOR_X }, Operation::None)
    }
}

fn solve<T: Element>(context: &mut Context) -> CallResult {
    use_workspace(context)?;
    let size = context.size(M)?;
    let is_batch = context.takes(SYSTEMS);
    let (rhs, count) = if is_batch {
        (X, context.size(SYSTEMS)?)
    } else {
        (DENSE_B.values, context.size(N)?)
    };
    let taken: Vec<Param> = DIAGONALS
        .into_iter()
        .filter(|&diagonal| context.takes(diagonal))
        .collect();
    let mut load = |values, count| {
        let (params, operation) = storage(context, values);
        DenseColumns::<T>::load(context, params, operation, (size, count))
    };
    let diagonals: Result<Vec<_>, _> = taken
        .into_iter()
        .map(|diagonal| load(diagonal, if is_batch { count } else { 1 }))
        .collect();
    let diagonals = diagonals?;
    let mut x = load(rhs, count)?;

    let pivots = !context.is(&GTSV2_NOPIVOT) && !context.is(&GTSV2_STRIDED);
    for (index, x) in x.columns.iter_mut().enumerate() {
        let system: Vec<&[T]> = diagonals
            .iter()
            .map(|diagonal| &diagonal.columns[if is_batch { index } else { 0 }][..])
            .collect();
        eliminate(&system, pivots, x);
    }
    let (params, operation) = storage(context, rhs);
    x.store(context, params, operation)
}

/// Solves one banded system by Gaussian elimination, overwriting `x`.
///
/// Each row is kept shifted, so that its first entry is in the column that is being eliminated.
fn eliminate<T: Element>(diagonals: &[&[T]], pivots: bool, x: &mut [T]) {
    let size = x.len();
    let bandwidth = diagonals.len() / 2;
    let row_of = |row: usize| {
        let mut entries = [T::zero(); DIAGONALS.len()];
        let columns = row.saturating_sub(bandwidth)..size.min(row + bandwidth + 1);
        for (entry, col) in entries.iter_mut().zip(columns) {
            *entry = diagonals[col + bandwidth - row][row];
        }
        entries
    };
    let mut rows: Vec<_> = (0..size).map(row_of).collect();
    for top in 0..size {
        let below = top + 1..size.min(top + bandwidth + 1);
        for low in below.clone() {
            if pivots && rows[low][0].widen().l1_norm() > rows[top][0].widen().l1_norm() {
                rows.swap(low, top);
                x.swap(low, top);
            }
        }
        let pivot_row = rows[top];
        let known = x[top];
        for low in below {
            let multiplier = rows[low][0].divided_by(pivot_row[0]);
            let rest = |index: usize| {
                rows[low]
                    .get(index)
                    .map_or(T::zero(), |&entry| entry - multiplier * pivot_row[index])
            };
            rows[low] = std::array::from_fn(|index| rest(index + 1));
            x[low] -= multiplier * known;
        }
    }
    for row in (0..size).rev() {
        let rest = rows[row][1..]
            .iter()
            .zip(&x[row + 1..])
            .fold(x[row], |rest, (&entry, &known)| rest - entry * known);
        x[row] = rest.divided_by(rows[row][0]);
    }
}
