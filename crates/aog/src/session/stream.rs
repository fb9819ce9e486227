//! Parallel work with ordered results and bounded memory.
//!
//! On one shared rayon pool, a worker that waits inside an image may steal the next image, and the next, so that
//! nothing bounds how many are held. Here each lane has a pool of its own, and works on one image at a time.

use std::collections::VecDeque;
use std::sync::{Mutex, mpsc};

use aog_numeric::Interrupt;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Context, Error, Result};

/// Each lane holds an image and its features. Beyond this many, further threads share the lanes' images.
const MAX_LANES: usize = 8;
/// How far each lane may run ahead of a slow item.
const RESULTS_PER_LANE: usize = 4;

pub(super) fn pool(threads: usize, interrupt: &Interrupt) -> Result<ThreadPool> {
    let interrupt = interrupt.clone();
    ThreadPoolBuilder::new()
        .num_threads(threads)
        .start_handler(move |_| interrupt.watch())
        .build()
        .context("threads could not be started; try fewer --threads")
}

/// False if the work was interrupted. Not generic, since rayon's is compiled anew for each closure.
pub(super) fn install(pool: &ThreadPool, work: &mut (dyn FnMut() + Send)) -> bool {
    Interrupt::catch(|| pool.install(work)).is_some()
}

/// Calls `work` on every index below `count`, and then `take` on each in order, until that fails.
pub(super) fn in_order(
    count: usize,
    threads: usize,
    interrupt: &Interrupt,
    work: &(dyn Fn(usize) + Sync),
    take: &mut dyn FnMut(usize) -> Result<()>,
) -> Result<()> {
    let lanes = threads.clamp(1, MAX_LANES).min(count);
    let pools = (0..lanes).map(|lane| pool((threads.max(1) + lane) / lanes, interrupt)).collect::<Result<Vec<_>>>()?;
    let (jobs, queue) = mpsc::channel::<(usize, mpsc::Sender<usize>)>();
    let queue = Mutex::new(Some(queue));
    let next_job = || queue.lock().ok()?.as_ref()?.recv().ok();
    std::thread::scope(|scope| {
        for pool in &pools {
            scope.spawn(|| {
                // A lane that panics closes the queue, so that no one waits for its jobs.
                let _closer = CloseOnDrop(&queue);
                while let Some((item, reply)) = next_job() {
                    if !install(pool, &mut || work(item)) || reply.send(item).is_err() {
                        break;
                    }
                }
            });
        }
        // Moved here so that leaving the scope, for whatever reason, lets the lanes end.
        let jobs = jobs;
        let mut submitted = (0..count).map(|item| {
            let (reply, result) = mpsc::channel();
            _ = jobs.send((item, reply));
            result
        });
        let mut pending: VecDeque<_> = submitted.by_ref().take(lanes * RESULTS_PER_LANE).collect();
        while let Some(result) = pending.pop_front() {
            match result.recv() {
                Err(_) if interrupt.is_requested() => return Err(Error::Cancelled),
                done => take(done.context("a worker thread stopped")?)?,
            }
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
        for threads in [1, 3, 20] {
            let busy = AtomicUsize::new(0);
            let most_busy = AtomicUsize::new(0);
            let mut results = Vec::new();
            let work = |_| {
                most_busy.fetch_max(busy.fetch_add(1, SeqCst) + 1, SeqCst);
                rayon::join(std::thread::yield_now, std::thread::yield_now);
                busy.fetch_sub(1, SeqCst);
            };
            let mut take = |item| {
                results.push(item);
                Ok(())
            };
            in_order(200, threads, &Interrupt::default(), &work, &mut take).unwrap();
            assert!(results.into_iter().eq(0..200));
            assert!(most_busy.into_inner() <= threads.min(MAX_LANES));
        }
    }

    #[test]
    fn a_single_item_gets_every_thread() {
        let threads = AtomicUsize::new(0);
        in_order(
            1,
            5,
            &Interrupt::default(),
            &|_| threads.store(rayon::current_num_threads(), SeqCst),
            &mut |_| Ok(()),
        )
        .unwrap();
        assert_eq!(threads.into_inner(), 5);
    }

    #[test]
    fn a_failure_stops_the_work() {
        let started = AtomicUsize::new(0);
        let outcome = in_order(1000, 2, &Interrupt::default(), &|_| _ = started.fetch_add(1, SeqCst), &mut |_| {
            crate::error::bail!("disk full")
        });
        assert_eq!(outcome.unwrap_err().to_string(), "disk full");
        assert!(started.into_inner() <= 2 * RESULTS_PER_LANE);
    }

    #[test]
    fn an_interrupt_ends_endless_work_on_every_lane() {
        let interrupt = Interrupt::default();
        let endless = |item| loop {
            if item == 2 {
                interrupt.request();
            }
            aog_numeric::par_map(0..4, |_| std::thread::yield_now());
        };
        assert!(matches!(in_order(100, 3, &interrupt, &endless, &mut |_| Ok(())), Err(Error::Cancelled)));
    }

    #[test]
    #[should_panic = "a scoped thread panicked"]
    fn a_panic_does_not_hang() {
        _ = in_order(4, 1, &Interrupt::default(), &|item| assert_ne!(item, 1), &mut |_| Ok(()));
    }
}
