//! Work on many items, a few at a time.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// The results of `work` for each item, in their order. By default there is a job for each core.
pub fn map<T: Sync, R: Send>(
    items: &[T],
    jobs: Option<NonZero<u16>>,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let jobs = jobs.map_or(cores, |jobs| jobs.get().into());
    let next = AtomicUsize::new(0);
    let take_next = || {
        let position = next.fetch_add(1, Ordering::Relaxed);
        Some((position, work(items.get(position)?)))
    };
    let mut done: Vec<(usize, R)> = thread::scope(|scope| {
        let start = |_| scope.spawn(|| Vec::from_iter(std::iter::from_fn(take_next)));
        let workers: Vec<_> = (0..jobs.min(items.len())).map(start).collect();
        let finish = |it: thread::ScopedJoinHandle<_>| it.join().expect("a panic ends the process");
        workers.into_iter().flat_map(finish).collect()
    });
    done.sort_by_key(|(position, _)| *position);
    done.into_iter().map(|(_, result)| result).collect()
}
