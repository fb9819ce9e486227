//! A parallel map. Rayon's own iterators are compiled anew for each closure, which took a third of the models' build.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use crate::interrupt::checkpoint;

/// The result of `work` for each item, in their order, on the current rayon pool. Each item is a task of its own, so it
/// should take some microseconds at least.
pub fn par_map<Item: Send, Done: Send>(
    items: impl IntoIterator<Item = Item>,
    work: impl Fn(Item) -> Done + Sync,
) -> Vec<Done> {
    let slots: Vec<_> = items.into_iter().map(|item| Mutex::new((Some(item), None))).collect();
    for_each_index(slots.len(), &|index| {
        checkpoint();
        let mut slot = slots[index].lock().unwrap_or_else(PoisonError::into_inner);
        slot.1 = slot.0.take().map(&work);
    });
    slots.into_iter().filter_map(|slot| slot.into_inner().ok()?.1).collect()
}

/// The same for work that can fail. It gives the error of the first item that did, having worked on all.
pub fn try_par_map<Item: Send, Done: Send, Error: Send>(
    items: impl IntoIterator<Item = Item>,
    work: impl Fn(Item) -> Result<Done, Error> + Sync,
) -> Result<Vec<Done>, Error> {
    par_map(items, work).into_iter().collect()
}

fn for_each_index(count: usize, work: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().with_max_len(1).for_each(work);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_and_the_first_error_wins() {
        assert_eq!(par_map(0..500, |item| 2 * item), (0..1000).step_by(2).collect::<Vec<_>>());
        assert_eq!(try_par_map(0..500, |item| if item % 100 == 7 { Err(item) } else { Ok(()) }), Err(7));
    }
}
