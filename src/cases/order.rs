//! Starts a run's long cases first, so that it does not end with one core at work and the others idle.

use std::cmp::Reverse;

use super::cost;
use super::plan::Plan;
use crate::harness::declared_fields;
use crate::suite::field::Field::{BatchCount, K, M, N};

/// The estimated cost from which a case counts as long. It corresponds to about 50 ms.
const MIN_LONG_COST: u64 = 10_000_000;
/// The product of the dimensions below which no case is long. This cheap test rules out most cases.
const MIN_LONG_VOLUME: f64 = 1e6;

/// Returns `cases` with the longest moved to the front, and the others in their order.
///
/// The moved cases take at most half the threads, so that the device has work from the start.
pub fn long_cases_first(plan: &Plan, cases: &[u32], threads: usize) -> Vec<u32> {
    let mut long: Vec<_> = cases
        .iter()
        .filter_map(|&index| Some((cost_if_long(plan, index)?, index)))
        .collect();
    long.sort_by_key(|&(cost, _)| Reverse(cost));
    let first: Vec<_> = long.into_iter().map(|(_, index)| index).take(threads / 2).collect();
    first
        .iter()
        .chain(cases.iter().filter(|index| !first.contains(index)))
        .copied()
        .collect()
}

fn cost_if_long(plan: &Plan, index: u32) -> Option<u64> {
    let case = plan.case(index as usize);
    let [m, n, k, batch_count] = case.record.ints([M, N, K, BatchCount]).map(|size| size.max(1) as f64);
    if m * n * k.max(n) * batch_count < MIN_LONG_VOLUME {
        return None;
    }
    let form = case.target.form()?;
    let declared = declared_fields(form, &case.record, case.given.is_some());
    let cost = cost::estimate(form, &declared, &case.record);
    (cost >= MIN_LONG_COST).then_some(cost)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cases::plan::Selection;
    use crate::suite::source::Input;

    #[test]
    fn the_longest_cases_take_at_most_half_the_threads_and_the_rest_keep_their_order() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let cases = "category: quick, function: axpy, N: [1, 20000000, 2, 40000000, 30000000, 3]";
        std::fs::write(&file, format!("include: blas_common.yaml\nTests: [{{{cases}}}]\n")).unwrap();
        let inputs = vec![Input::File(file.path().into())];
        let plan = Plan::build(&Selection::all_of(inputs)).unwrap();
        let order = |threads| long_cases_first(&plan, &[0, 1, 2, 3, 4, 5], threads);
        assert_eq!(
            [1, 4, 16].map(order),
            [[0, 1, 2, 3, 4, 5], [3, 4, 0, 1, 2, 5], [3, 4, 1, 0, 2, 5]]
        );
    }
}
