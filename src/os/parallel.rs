//! Spreads the pieces of one large job over several threads.

use std::cell::Cell;
use std::sync::{Mutex, PoisonError};
use std::{panic, thread};

/// The smallest number of operations that is worth a thread. They take about a millisecond, which is several times
/// what starting a thread takes.
const MIN_OPERATIONS_PER_THREAD: usize = 1 << 21;

/// The case that a thread works for, so that a fault on the thread can be charged to that case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ThreadRole {
    Unknown,
    /// The thread runs cases, and has this index in its worker.
    Case(usize),
    /// The thread was started by `parallel_map`, and works for the case thread with this index.
    Pool(usize),
}

thread_local! {
    /// The role of the current thread. The fault handler reads it.
    pub static THREAD_ROLE: Cell<ThreadRole> = const { Cell::new(ThreadRole::Unknown) };
    /// The number of threads that one job of the current thread may use. It stays 1 on the threads that share a job.
    pub static MAX_THREADS: Cell<usize> = const { Cell::new(1) };
}

/// Returns how many of a matrix's `cols` columns each thread should take, if one column costs about `operations`.
pub fn columns_per_thread(cols: usize, operations: usize) -> usize {
    let threads = (cols.saturating_mul(operations) / MIN_OPERATIONS_PER_THREAD).clamp(1, MAX_THREADS.get());
    cols.div_ceil(threads).max(1)
}

/// Calls `work` on each of `pieces`, on up to [`MAX_THREADS`] threads.
pub fn parallel_for<T: Send>(pieces: impl IntoIterator<Item = T>, work: impl Fn(T) + Sync) {
    parallel_map(pieces, MAX_THREADS.get(), work);
}

/// Calls `work` on each item, on up to `threads` threads, and returns the results in the items' order.
///
/// Each call starts its own threads. With a shared pool, a case that is on the device would have to wait behind the
/// work of other cases. A panic in `work` is resumed on the calling thread.
pub fn parallel_map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    threads: usize,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let items: Vec<T> = items.into_iter().collect();
    let threads = threads.min(items.len());
    if threads <= 1 {
        return items.into_iter().map(work).collect();
    }
    let role = match THREAD_ROLE.get() {
        ThreadRole::Case(thread) | ThreadRole::Pool(thread) => ThreadRole::Pool(thread),
        ThreadRole::Unknown => ThreadRole::Unknown,
    };

    let queue = Mutex::new(items.into_iter().enumerate());
    let next_item = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain_queue = || {
        let mut results = Vec::new();
        while let Some((index, item)) = next_item() {
            results.push((index, work(item)));
        }
        results
    };

    let mut results = Vec::new();
    thread::scope(|scope| {
        let mut handles = Vec::with_capacity(threads);
        for _ in 0..threads {
            let spawned = thread::Builder::new().spawn_scoped(scope, || {
                THREAD_ROLE.set(role);
                drain_queue()
            });
            let Ok(handle) = spawned else { break };
            handles.push(handle);
        }
        for handle in handles {
            results.extend(handle.join().unwrap_or_else(|payload| panic::resume_unwind(payload)));
        }
    });
    // The queue still has items only if no thread could be started.
    results.extend(drain_queue());
    results.sort_unstable_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn results_keep_their_order_on_no_more_threads_than_allowed() {
        for threads in [0, 1, 3] {
            let done = parallel_map(0..500, threads, |item| (item, std::thread::current().id()));
            assert!(done.iter().map(|(item, _)| *item).eq(0..500));
            assert!(done.iter().map(|(_, thread)| thread).collect::<HashSet<_>>().len() <= threads.max(1));
        }
    }

    #[test]
    #[should_panic(expected = "item 3")]
    fn a_panic_reaches_the_caller_with_its_message() {
        parallel_map(0..8, 2, |item| assert!(item != 3, "item {item}"));
    }

    #[test]
    fn a_pool_thread_works_for_its_callers_case() {
        THREAD_ROLE.set(ThreadRole::Case(5));
        assert_eq!(parallel_map(0..4, 2, |_| THREAD_ROLE.get()), [ThreadRole::Pool(5); 4]);
    }
}
