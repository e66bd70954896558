//! Starts a run's long cases first, so that it does not end with one core at work and the others idle.

use super::explore::cost;
use super::plan::Plan;
use crate::harness::declared_fields;
use crate::suite::field::Field::{BatchCount, K, M, N};

/// A cost of about a twentieth of a second.
const LONG: u64 = 10_000_000;
/// No case whose sizes multiply to less is long, and most are ruled out by this alone.
const WORTH_ESTIMATING: f64 = 1e6;

/// Moves the longest of `cases` to the front, and keeps the others in order. They are too few to take every thread,
/// so the device has work from the start.
pub fn long_cases_first(plan: &Plan, cases: &[u32], threads: usize) -> Vec<u32> {
    let mut long = Vec::from_iter(
        cases
            .iter()
            .filter_map(|&index| Some((cost_if_long(plan, index)?, index))),
    );
    long.sort_by_key(|&(cost, _)| std::cmp::Reverse(cost));
    let first = Vec::from_iter(long.into_iter().map(|(_, index)| index).take(threads / 2));
    first
        .iter()
        .chain(cases.iter().filter(|index| !first.contains(index)))
        .copied()
        .collect()
}

fn cost_if_long(plan: &Plan, index: u32) -> Option<u64> {
    let case = plan.case(index as usize);
    let [m, n, k, members] = case.record.ints([M, N, K, BatchCount]).map(|size| size.max(1) as f64);
    let form = case
        .target
        .form()
        .filter(|_| m * n * k.max(n) * members >= WORTH_ESTIMATING)?;
    let read = declared_fields(form, &case.record, case.given.is_some());
    Some(cost::of(form, &read, &case.record)).filter(|&cost| cost >= LONG)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cases::plan::Selection;
    use crate::suite::filter::Filter;
    use crate::suite::source::Input;

    #[test]
    fn the_longest_cases_take_at_most_half_the_threads_and_the_rest_keep_their_order() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let cases = "category: quick, function: axpy, N: [1, 20000000, 2, 40000000, 30000000, 3]";
        std::fs::write(&file, format!("include: blas_common.yaml\nTests: [{{{cases}}}]\n")).unwrap();
        let (inputs, filter) = (vec![Input::File(file.path().into())], Filter::new("*", None));
        let plan = Plan::build(&Selection {
            inputs,
            include_directories: Vec::new(),
            filter,
            library: None,
        })
        .unwrap();
        let order = |threads| long_cases_first(&plan, &[0, 1, 2, 3, 4, 5], threads);
        assert_eq!(
            [1, 4, 16].map(order),
            [[0, 1, 2, 3, 4, 5], [3, 4, 0, 1, 2, 5], [3, 4, 1, 0, 2, 5]]
        );
    }
}
