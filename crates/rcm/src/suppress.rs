//! Greedy non-maximum suppression.

/// Greedy surround suppression: at most `keep` items, lowest energy first, none too close to a better one that is kept.
///
/// Of equal energies the earlier item wins, so a plateau leaves one survivor in each window. Items whose energy is not
/// finite are dropped. `too_close` is given the kept item first.
///
/// ```
/// let points = vec![(0, 2.0), (1, 1.0), (5, 3.0), (9, f64::NAN)];
/// let kept = aog_rcm::suppress(points, 10, |point| point.1, |a, b| i32::abs(a.0 - b.0) < 2);
/// assert_eq!(kept, [(1, 1.0), (5, 3.0)]);
/// ```
pub fn suppress<T>(
    items: Vec<T>,
    keep: usize,
    energy: impl Fn(&T) -> f64,
    too_close: impl Fn(&T, &T) -> bool,
) -> Vec<T> {
    let mut kept: Vec<T> = Vec::new();
    for item in best_first(items, energy) {
        if kept.len() == keep {
            break;
        }
        if !kept.iter().any(|better| too_close(better, &item)) {
            kept.push(item);
        }
    }
    kept
}

/// The items of finite energy, lowest first and equals in their order. They are sorted only as far as they are taken.
pub(crate) fn best_first<T>(items: Vec<T>, energy: impl Fn(&T) -> f64) -> impl Iterator<Item = T> {
    const FIRST_BATCH: usize = 1024;

    let mut keys: Vec<_> = (items.iter().map(energy).enumerate())
        .filter(|(_, energy)| energy.is_finite())
        .map(|(index, energy)| {
            // The order of `total_cmp`. Adding zero turns −0 into +0.
            let bits = (energy + 0.0).to_bits() as i64;
            (bits ^ ((bits >> 63) as u64 >> 1) as i64, index)
        })
        .collect();
    let mut items: Vec<_> = items.into_iter().map(Some).collect();
    let mut sorted = 0;
    (0..keys.len()).filter_map(move |at| {
        if at == sorted {
            let rest = &mut keys[at..];
            let batch = at.max(FIRST_BATCH).min(rest.len());
            rest.select_nth_unstable(batch - 1);
            rest[..batch].sort_unstable();
            sorted += batch;
        }
        items[keys[at].1].take()
    })
}
