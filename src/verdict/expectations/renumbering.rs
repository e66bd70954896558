//! Lists the enum constants that hipSPARSE numbered differently before ROCm 6, from the header of ROCm 5.7.

use crate::api::param::Choices;
use crate::api::sparse::choices::ORDERS;
use crate::api::sparse::generic::{SPGEMM_ALGORITHMS, SPMM_ALGORITHMS, SPMV_ALGORITHMS};
use crate::data::options::Order;

/// The first version of hipSPARSE that has the function table's numbers.
pub const RENUMBERED_IN: &str = "3.0.0";

/// The constants of each enum that had another number, as pairs of their key and that number.
const OLD_NUMBERS: &[(&Choices, &[(i64, i64)])] = &[
    (&ORDERS, &[(Order::Row as i64, 0)]),
    (&SPMV_ALGORITHMS, &[(0, 4), (1, 5), (2, 7), (3, 8), (4, 6)]),
    (
        &SPMM_ALGORITHMS,
        &[
            (0, 5),
            (1, 6),
            (2, 7),
            (3, 8),
            (4, 10),
            (5, 9),
            (6, 11),
            (12, 13),
            (13, 12),
        ],
    ),
    (&SPGEMM_ALGORITHMS, &[(1, 2), (2, 1)]),
];

/// Returns the old number of the constant `key`, if it differs from today's.
pub fn old_number(choices: &Choices, key: i64) -> Option<i64> {
    let (_, numbers) = OLD_NUMBERS
        .iter()
        .find(|(listed, _)| listed.amd.c_type == choices.amd.c_type)?;
    numbers
        .iter()
        .find(|(listed, _)| *listed == key)
        .map(|(_, number)| *number)
}
