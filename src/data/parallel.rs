//! Spreads one job's pieces over several threads.

use std::sync::{Mutex, PoisonError};

/// `work` on each item, begun in order, on up to `threads` threads. The results are in the items' order.
pub fn in_parallel<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    threads: usize,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let items = Vec::from_iter(items);
    let mut results: Vec<Option<R>> = items.iter().map(|_| None).collect();
    let (threads, queue) = (threads.min(items.len()), Mutex::new(items.into_iter().zip(&mut results)));
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = || std::iter::from_fn(next).for_each(|(item, result)| *result = Some(work(item)));
    std::thread::scope(|scope| {
        for _ in 1..threads {
            // A thread that cannot start leaves its share to the others.
            let _ = std::thread::Builder::new().spawn_scoped(scope, drain);
        }
        drain();
    });
    drop(queue);
    results.into_iter().flatten().collect()
}
