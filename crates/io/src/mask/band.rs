//! The band of doubt that trimaps and Pascal VOC draw around objects, in a value of its own.

use std::collections::BTreeMap;

/// In pixels. What is wider is an object with others in it.
const MOST_WIDTH: usize = 16;

#[derive(Default)]
struct Contacts {
    pixels: usize,
    with_ground: usize,
    with_others: usize,
}

/// The value that lies between the ground and all others, and is thin.
pub(super) fn find(values: &[u32], width: usize, ground: u32) -> Option<u32> {
    let mut all = BTreeMap::<u32, Contacts>::new();
    for (at, &value) in values.iter().enumerate().filter(|(_, value)| **value != ground) {
        let sideways = [(at % width > 0).then(|| at - 1), ((at + 1) % width > 0).then_some(at + 1)];
        let neighbours = sideways.into_iter().chain([at.checked_sub(width), Some(at + width)]);
        let own = all.entry(value).or_default();
        own.pixels += 1;
        for &other in neighbours.filter_map(|at| values.get(at?)).filter(|&&other| other != value) {
            *if other == ground { &mut own.with_ground } else { &mut own.with_others } += 1;
        }
    }
    let coast: usize = all.values().map(|contacts| contacts.with_ground).sum();
    let is_band = |own: &Contacts| {
        10 * own.with_ground > 9 * coast
            && 2 * own.with_others > own.with_ground
            && own.pixels <= MOST_WIDTH * own.with_others
    };
    all.into_iter().find(|(_, contacts)| is_band(contacts)).map(|(value, _)| value)
}
