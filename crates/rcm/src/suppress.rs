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
    // Adding zero turns −0 into +0, which `total_cmp` would otherwise tell apart.
    let mut ranked: Vec<_> =
        items.into_iter().map(|item| (energy(&item) + 0.0, item)).filter(|(energy, _)| energy.is_finite()).collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut kept: Vec<T> = Vec::new();
    for (_, item) in ranked {
        if kept.len() == keep {
            break;
        }
        if !kept.iter().any(|better| too_close(better, &item)) {
            kept.push(item);
        }
    }
    kept
}
