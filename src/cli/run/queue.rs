//! Puts a shard's cases in the order in which they start.

use std::time::Duration;

use crate::cases::order::long_cases_first;
use crate::cli::explore;
use crate::cli::setup::Setup;
use crate::data::random::Random;
use crate::report::event::CaseId;

/// Returns every repeat of `cases`, or for `explore --for` as many generated cases as start within `time_limit`.
pub fn build(setup: &Setup, cases: Vec<u32>, time_limit: Option<Duration>) -> Box<dyn Iterator<Item = CaseId> + Send> {
    let Setup {
        plan, options, info, ..
    } = setup;
    if info.is_open_ended
        && let Some(time_limit) = time_limit
    {
        return Box::new(explore::cases_until(time_limit, plan, info.shard));
    }
    if cases.is_empty() {
        // Endless repeats of nothing would spin for a long time.
        return Box::new(std::iter::empty());
    }
    let threads = options.settings.threads;
    let shuffle_seed = info.shuffle_seed;
    let keeps_order = threads == 1 || options.in_process || plan.is_generated() || shuffle_seed.is_some();
    let cases = if keeps_order {
        cases
    } else {
        long_cases_first(plan, &cases, threads)
    };
    let repeats = if info.is_endless { u32::MAX } else { info.repeats };
    Box::new((0..repeats).flat_map(move |repeat| one_repeat(cases.clone(), repeat, shuffle_seed)))
}

fn one_repeat(mut cases: Vec<u32>, repeat: u32, shuffle_seed: Option<u64>) -> impl Iterator<Item = CaseId> {
    if let Some(seed) = shuffle_seed {
        Random::new(seed.wrapping_add(repeat.into())).shuffle(&mut cases);
    }
    cases.into_iter().map(move |index| CaseId {
        index: index as usize,
        repeat,
    })
}
