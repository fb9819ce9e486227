//! The ids in a TIFF's own numbers, which may be negative or as wide as 64 bits.

use std::collections::BTreeSet;

use crate::decode::Labels;

/// Each pixel's id, and 0 for the ground. Nothing where the numbers are shades, or only a way to store colours.
pub(super) fn of(labels: &Labels) -> Option<Vec<u32>> {
    let runs = labels.numbers.chunk_by(|one, next| one.to_bits() == next.to_bits());
    let mut used: BTreeSet<i128> = runs.filter(|run| !run[0].is_nan()).map(|run| run[0] as i128).collect();
    let is_black = |number: i128| labels.colour(number as f64) == Some([0; 3]);
    if !labels.are_whole() || !is_black(0) && used.iter().any(|&number| is_black(number)) {
        return None;
    }
    used.remove(&0);
    // One negative number among positive ones, mostly -1, marks what has no label.
    if used.range(..0).count() == 1 && used.len() > 1 {
        used.pop_first();
    }
    let used = Vec::from_iter(used);
    // Up to 16 bits, the greatest number of a depth has a meaning of its own. Wider ones need only differ.
    let are_narrow = used.iter().all(|&number| u16::try_from(number).is_ok());
    let id = |number: &f64| match used.binary_search(&(*number as i128)) {
        Ok(_) if are_narrow => *number as u32,
        Ok(rank) => rank as u32 + 1,
        Err(_) => 0,
    };
    Some(labels.numbers.iter().map(id).collect())
}
