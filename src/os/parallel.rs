//! Spreads one job's pieces over several threads.

use std::cell::Cell;

use rayon::ThreadPoolBuilder;
use rayon::iter::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};

/// Whose work a thread does, so that a fault on it can be charged to the right case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ThreadRole {
    Unknown,
    /// A worker's thread of this number.
    Case(usize),
    /// It does pieces of work for the worker's thread of this number.
    Pool(usize),
}

thread_local! {
    pub static THREAD_ROLE: Cell<ThreadRole> = const { Cell::new(ThreadRole::Unknown) };
    /// How many threads one large piece of this thread's work may use. A pool's own threads keep the 1.
    pub static MAX_THREADS: Cell<usize> = const { Cell::new(1) };
}

/// The columns of a matrix that each thread takes, where a column costs about `operations`.
pub fn columns_per_thread(cols: usize, operations: usize) -> usize {
    /// About a millisecond, which is several times what starting a thread takes.
    const WORTH_A_THREAD: usize = 1 << 21;
    let threads = (cols.saturating_mul(operations) / WORTH_A_THREAD).clamp(1, MAX_THREADS.get());
    cols.div_ceil(threads).max(1)
}

/// `work` on each of `pieces`, all at once.
pub fn for_each_at_once<T: Send>(pieces: impl IntoIterator<Item = T>, work: impl Fn(T) + Sync) {
    in_parallel(pieces, MAX_THREADS.get(), work);
}

/// `work` on each item, on up to `threads` threads. The results are in the items' order.
///
/// Each call has a pool of its own. In a shared one, the case that holds the device would wait for the
/// pieces of other cases.
pub fn in_parallel<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    threads: usize,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let items = Vec::from_iter(items);
    let threads = threads.min(items.len());
    let role = match THREAD_ROLE.get() {
        ThreadRole::Case(thread) | ThreadRole::Pool(thread) => ThreadRole::Pool(thread),
        ThreadRole::Unknown => ThreadRole::Unknown,
    };
    let build = || {
        ThreadPoolBuilder::new()
            .num_threads(threads)
            .start_handler(move |_| THREAD_ROLE.set(role))
            .build()
    };
    match (threads > 1).then(build) {
        Some(Ok(pool)) => pool.install(|| items.into_par_iter().with_max_len(1).map(&work).collect()),
        // Where no thread can start, this one does it all.
        Some(Err(_)) | None => items.into_iter().map(work).collect(),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn results_keep_their_order_on_no_more_threads_than_allowed() {
        for threads in [0, 1, 3] {
            let done = in_parallel(0..500, threads, |item| (item, std::thread::current().id()));
            assert!(done.iter().map(|(item, _)| *item).eq(0..500));
            assert!(done.iter().map(|(_, thread)| thread).collect::<HashSet<_>>().len() <= threads.max(1));
        }
    }

    #[test]
    fn a_pool_thread_works_for_its_callers_case() {
        THREAD_ROLE.set(ThreadRole::Case(5));
        assert_eq!(in_parallel(0..4, 2, |_| THREAD_ROLE.get()), [ThreadRole::Pool(5); 4]);
    }
}
