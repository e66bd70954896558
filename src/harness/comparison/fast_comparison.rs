//! The quick comparison that shows values to be right, as nearly all are.

use crate::data::scalar::{DataType, Value};
use crate::reference::compare::{Expected, error_ratio};

/// Returns the largest ratio of an error to its bound. The values are right if it is at most 1.
pub fn worst_ratio(ty: DataType, got: &[Value], expected: &Expected) -> f64 {
    let want = &expected.values.values;
    (0..want.len())
        .filter(|&index| got[index] != want[index])
        .map(|index| error_ratio(ty, got[index], want[index], expected.bound(index)))
        .fold(0.0, f64::max)
}
