//! Independent pieces of work on several threads.

use std::sync::Mutex;
use std::thread;

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// The result of `work` on each item, in the items' order.
pub fn side_by_side<'a, Item: Sync, Done: Send>(
    items: &'a [Item],
    threads: usize,
    work: impl Fn(&'a Item) -> Done + Sync,
) -> Vec<Done> {
    let mut results: Vec<_> = items.iter().map(|_| None).collect();
    let queue = Mutex::new(items.iter().zip(&mut results));
    let next = || queue.lock().expect("taking an item does not panic").next();
    thread::scope(|scope| {
        for _ in 0..threads.min(items.len()) {
            scope.spawn(|| {
                while let Some((item, result)) = next() {
                    *result = Some(work(item));
                }
            });
        }
    });
    results.into_iter().flatten().collect()
}
