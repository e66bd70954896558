//! Spreads work on a million names over a few cores.

use std::sync::{Mutex, PoisonError};

/// More would not help: one routine has half of rocBLAS's cases.
const MAX_THREADS: usize = 4;

/// `work` on each item, the largest first. The results are in the items' order.
pub fn in_parallel<T: Send, R: Send>(
    items: Vec<T>,
    size: impl Fn(&T) -> usize,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let mut results: Vec<Option<R>> = items.iter().map(|_| None).collect();
    let mut queue: Vec<_> = items.into_iter().zip(&mut results).collect();
    queue.sort_by_key(|(item, _)| size(item));
    let queue = Mutex::new(queue);
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).pop();
    let drain = || std::iter::from_fn(next).for_each(|(item, result)| *result = Some(work(item)));
    std::thread::scope(|scope| {
        for _ in 1..std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS) {
            // A thread that cannot start leaves its share to this one.
            let _ = std::thread::Builder::new().spawn_scoped(scope, drain);
        }
        drain();
    });
    drop(queue);
    results.into_iter().flatten().collect()
}
