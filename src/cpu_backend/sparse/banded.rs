//! Tridiagonal and pentadiagonal solvers.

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
use crate::cpu_backend::context::{Context, Done};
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

/// An array with a column of `m` elements for each system or right-hand side, and the operation that shows it so.
fn storage(context: &Context, values: Param) -> (DenseParams, Operation) {
    match () {
        () if context.takes(SYSTEM_STRIDE) => (
            DenseParams {
                values,
                leading: SYSTEM_STRIDE,
            },
            Operation::None,
        ),
        () if context.takes(SYSTEMS) => (
            DenseParams {
                values,
                leading: SYSTEMS,
            },
            Operation::Transpose,
        ),
        () if values.is(DENSE_B.values) => (DENSE_B, Operation::None),
        () => (DenseParams { values, ..VECTOR_X }, Operation::None),
    }
}

fn solve<T: Element>(context: &mut Context) -> Done {
    use_workspace(context)?;
    let (size, is_batch) = (context.size(M)?, context.takes(SYSTEMS));
    let (right, count) = if is_batch {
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
    let (diagonals, mut x) = (diagonals?, load(right, count)?);

    let exchanges_rows = !context.is(&GTSV2_NOPIVOT) && !context.is(&GTSV2_STRIDED);
    for (index, x) in x.columns.iter_mut().enumerate() {
        let own: Vec<&[T]> = diagonals
            .iter()
            .map(|diagonal| &diagonal.columns[if is_batch { index } else { 0 }][..])
            .collect();
        eliminate(&own, exchanges_rows, x);
    }
    let (params, operation) = storage(context, right);
    x.store(context, params, operation)
}

/// Gaussian elimination. A row holds its entries from the column that is being eliminated on.
fn eliminate<T: Element>(diagonals: &[&[T]], exchanges_rows: bool, x: &mut [T]) {
    let (size, reach) = (x.len(), diagonals.len() / 2);
    let row_of = |row: usize| {
        let mut entries = [T::zero(); DIAGONALS.len()];
        let columns = row.saturating_sub(reach)..size.min(row + reach + 1);
        entries
            .iter_mut()
            .zip(columns)
            .for_each(|(entry, col)| *entry = diagonals[col + reach - row][row]);
        entries
    };
    let mut rows: Vec<_> = (0..size).map(row_of).collect();
    for top in 0..size {
        let below = top + 1..size.min(top + reach + 1);
        for low in below.clone().filter(|_| exchanges_rows) {
            if rows[low][0].widen().l1_norm() > rows[top][0].widen().l1_norm() {
                rows.swap(low, top);
                x.swap(low, top);
            }
        }
        let (pivot_row, known) = (rows[top], x[top]);
        for low in below {
            let multiplier = rows[low][0].over(pivot_row[0]);
            let rest = |place: usize| {
                rows[low]
                    .get(place)
                    .map_or(T::zero(), |&entry| entry - multiplier * pivot_row[place])
            };
            rows[low] = std::array::from_fn(|place| rest(place + 1));
            x[low] -= multiplier * known;
        }
    }
    for row in (0..size).rev() {
        let rest = rows[row][1..]
            .iter()
            .zip(&x[row + 1..])
            .fold(x[row], |rest, (&entry, &known)| rest - entry * known);
        x[row] = rest.over(rows[row][0]);
    }
}
