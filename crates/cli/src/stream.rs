//! Parallel work with ordered results and bounded memory.
//!
//! On one shared rayon pool, a worker that waits inside an image may steal the next image, and the next, so that
//! nothing bounds how many are held. Here each lane has a pool of its own, and works on one image at a time.

use std::collections::VecDeque;
use std::sync::{Mutex, mpsc};

use anyhow::{Context, Result};
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Each lane holds an image and its features. Beyond this many, further threads share the lanes' images.
const MAX_LANES: usize = 8;
/// How far each lane may run ahead of a slow item.
const RESULTS_PER_LANE: usize = 4;

pub(crate) fn pool(threads: usize) -> Result<ThreadPool> {
    ThreadPoolBuilder::new().num_threads(threads).build().context("threads could not be started; try fewer --threads")
}

/// Calls `work` on every item, and `take` on the results in the items' order until it fails.
pub(crate) fn in_order<Item: Sync, Done: Send>(
    items: &[Item],
    threads: usize,
    work: impl Fn(&Item) -> Done + Sync,
    mut take: impl FnMut(Done) -> Result<()>,
) -> Result<()> {
    let lanes = threads.min(items.len()).min(MAX_LANES);
    let pools = (0..lanes).map(|lane| pool((threads + lane) / lanes)).collect::<Result<Vec<_>>>()?;
    let (jobs, queue) = mpsc::channel::<(&Item, mpsc::Sender<Done>)>();
    let queue = Mutex::new(Some(queue));
    let next_job = || queue.lock().ok()?.as_ref()?.recv().ok();
    std::thread::scope(|scope| {
        for pool in &pools {
            scope.spawn(|| {
                // A lane that panics closes the queue, so that no one waits for its jobs.
                let _closer = CloseOnDrop(&queue);
                while next_job().is_some_and(|(item, reply)| reply.send(pool.install(|| work(item))).is_ok()) {}
            });
        }
        // Moved here so that leaving the scope, for whatever reason, lets the lanes end.
        let jobs = jobs;
        let mut submitted = items.iter().map(|item| {
            let (reply, result) = mpsc::channel();
            _ = jobs.send((item, reply));
            result
        });
        let mut pending: VecDeque<_> = submitted.by_ref().take(lanes * RESULTS_PER_LANE).collect();
        while let Some(result) = pending.pop_front() {
            take(result.recv().context("a worker thread stopped")?)?;
            pending.extend(submitted.next());
        }
        Ok(())
    })
}

struct CloseOnDrop<'a, Queue>(&'a Mutex<Option<Queue>>);

impl<Queue> Drop for CloseOnDrop<'_, Queue> {
    fn drop(&mut self) {
        if let Ok(mut queue) = self.0.lock() {
            *queue = None;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use super::*;

    #[test]
    fn results_keep_their_order_and_nested_work_admits_no_further_items() {
        let items: Vec<usize> = (0..200).collect();
        for threads in [1, 3, 20] {
            let busy = AtomicUsize::new(0);
            let most_busy = AtomicUsize::new(0);
            let mut results = Vec::new();
            let work = |&item: &usize| {
                most_busy.fetch_max(busy.fetch_add(1, SeqCst) + 1, SeqCst);
                rayon::join(std::thread::yield_now, std::thread::yield_now);
                busy.fetch_sub(1, SeqCst);
                item
            };
            let take = |item| {
                results.push(item);
                Ok(())
            };
            in_order(&items, threads, work, take).unwrap();
            assert_eq!(results, items);
            assert!(most_busy.into_inner() <= threads.min(MAX_LANES));
        }
    }

    #[test]
    fn a_single_item_gets_every_thread() {
        let take = |threads| {
            assert_eq!(threads, 5);
            Ok(())
        };
        in_order(&[()], 5, |()| rayon::current_num_threads(), take).unwrap();
    }

    #[test]
    fn a_failure_stops_the_work() {
        let started = AtomicUsize::new(0);
        let outcome = in_order(&[(); 1000], 2, |()| started.fetch_add(1, SeqCst), |_| anyhow::bail!("disk full"));
        assert_eq!(outcome.unwrap_err().to_string(), "disk full");
        assert!(started.into_inner() <= 2 * RESULTS_PER_LANE);
    }

    #[test]
    #[should_panic = "a scoped thread panicked"]
    fn a_panic_does_not_hang() {
        _ = in_order(&[0, 1, 2, 3], 1, |&item| assert_ne!(item, 1), |()| Ok(()));
    }
}
