//! The usual count.

use std::collections::BTreeMap;

/// Of equally common ones, the greatest.
pub(crate) fn commonest(counts: impl Iterator<Item = usize>) -> Option<usize> {
    let mut tally = BTreeMap::<_, usize>::new();
    counts.for_each(|count| *tally.entry(count).or_default() += 1);
    tally.into_iter().max_by_key(|&(_, times)| times).map(|(count, _)| count)
}
