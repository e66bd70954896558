//! Spreads the pieces of one large job over several threads.

use std::cell::Cell;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{panic, thread};

/// The smallest number of operations that is worth a thread. They take about a millisecond, which is several times
/// what starting a thread takes.
const MIN_OPERATIONS_PER_THREAD: usize = 1 << 21;
/// The shortest work that is worth a thread, where it can be timed.
const MIN_TIME_PER_THREAD: Duration = Duration::from_millis(2);
/// The number of pieces in which a thread takes its share of work whose cost may be uneven.
const STEPS_PER_THREAD: usize = 16;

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

/// Returns the number of threads that a job of about `operations` should use.
pub fn threads_for(operations: usize) -> usize {
    (operations / MIN_OPERATIONS_PER_THREAD).clamp(1, MAX_THREADS.get())
}

/// Returns how many of a matrix's `cols` columns each thread should take, if one column costs about `operations`.
pub fn columns_per_thread(cols: usize, operations: usize) -> usize {
    cols.div_ceil(threads_for(cols.saturating_mul(operations))).max(1)
}

/// Returns the largest `score(index)` of the indices below `count`, or `None` as soon as any score is `None`.
///
/// The cost of an index need not be known. The first few are timed, and the rest get as many threads as they are worth,
/// but at most `max_threads`.
pub fn parallel_max(count: usize, max_threads: usize, score: impl Fn(usize) -> Option<f64> + Sync) -> Option<f64> {
    let next = AtomicUsize::new(0);
    // Takes `step` indices at a time, until none is left or `should_pause` says so.
    let drain = |step: usize, should_pause: &dyn Fn() -> bool| {
        let mut largest = 0.0_f64;
        loop {
            let first = next.fetch_add(step, Relaxed);
            for index in first..count.min(first + step) {
                let Some(score) = score(index) else {
                    next.store(count, Relaxed);
                    return None;
                };
                largest = largest.max(score);
            }
            if first + step >= count || should_pause() {
                return Some(largest);
            }
        }
    };
    let max_threads = max_threads.min(MAX_THREADS.get());
    if max_threads < 2 || count < 2 {
        return drain(count, &|| false);
    }
    let start = Instant::now();
    let first = drain(1, &|| start.elapsed() > MIN_TIME_PER_THREAD / 4)?;
    let done = next.load(Relaxed);
    let remaining = count.saturating_sub(done);
    let remaining_time = start.elapsed().mul_f64(remaining as f64 / done as f64);
    let threads = (remaining_time.div_duration_f64(MIN_TIME_PER_THREAD) as usize).clamp(1, max_threads);
    let step = remaining / (threads * STEPS_PER_THREAD) + 1;
    let shares = parallel_map(0..threads, threads, |_| drain(step, &|| false));
    shares
        .into_iter()
        .try_fold(first, |largest, share| Some(largest.max(share?)))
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
    let mut results: Vec<Option<R>> = items.iter().map(|_| None).collect();
    let queue = Mutex::new(items.into_iter().zip(&mut results));
    let next_item = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain_queue = || {
        while let Some((item, result)) = next_item() {
            *result = Some(work(item));
        }
    };
    run_on_threads(threads, &drain_queue);
    // The queue still has items only if no thread could be started.
    drain_queue();
    let completed = |result: Option<R>| result.expect("the queue is empty");
    results.into_iter().map(completed).collect()
}

/// Calls `work` once on each of `threads` new threads, or on as many as can be started, and waits for them.
///
/// It is not generic, so that the code that starts a thread is compiled only once.
fn run_on_threads(threads: usize, work: &(dyn Fn() + Sync)) {
    let role = match THREAD_ROLE.get() {
        ThreadRole::Case(thread) | ThreadRole::Pool(thread) => ThreadRole::Pool(thread),
        ThreadRole::Unknown => ThreadRole::Unknown,
    };
    thread::scope(|scope| {
        let mut handles = Vec::with_capacity(threads);
        for _ in 0..threads {
            let spawned = thread::Builder::new().spawn_scoped(scope, || {
                THREAD_ROLE.set(role);
                work();
            });
            let Ok(handle) = spawned else { break };
            handles.push(handle);
        }
        for handle in handles {
            handle.join().unwrap_or_else(|payload| panic::resume_unwind(payload));
        }
    });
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
    fn every_index_is_scored_once_and_one_refusal_decides() {
        MAX_THREADS.set(3);
        for count in [0, 1, 2, 97] {
            let calls: Vec<_> = (0..count).map(|_| AtomicUsize::new(0)).collect();
            let score = |index: usize| {
                thread::sleep(Duration::from_micros(100));
                calls[index].fetch_add(1, Relaxed);
                Some((index % 50) as f64)
            };
            assert_eq!(parallel_max(count, 3, score), Some(count.clamp(1, 50) as f64 - 1.0));
            assert!(calls.iter().all(|calls| calls.load(Relaxed) == 1));
            for refused in (0..count).step_by(24) {
                assert_eq!(
                    parallel_max(count, 3, |index| score(index).filter(|_| index != refused)),
                    None
                );
            }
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
