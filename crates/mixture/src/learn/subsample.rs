//! Drawing some of the rows.

use rand::seq::index;
use rand_chacha::ChaCha8Rng;

/// `count` of the numbers below `all`, or all of them, drawn without replacement and then sorted.
pub(super) fn draw(all: usize, count: usize, random: &mut ChaCha8Rng) -> Vec<usize> {
    let mut drawn = index::sample(random, all, count.min(all)).into_vec();
    drawn.sort_unstable();
    drawn
}
