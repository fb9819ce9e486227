//! Greedy non-maximum suppression.

use aog_numeric::sort_by_number;
use aog_vision::{ByPlace, Rect};

/// The items that clash with no better survivor, best first. Of equal ranks the earlier wins, and one whose rank is not
/// finite is dropped.
///
/// `clashes` is asked only about items whose boxes meet, with the better one first. Survivors are filed by place, so
/// that the work grows in proportion to a sheet's area.
pub fn suppress<T>(
    items: Vec<T>,
    bounds: impl Fn(&T) -> Rect,
    rank: impl Fn(&T) -> f32,
    clashes: impl Fn(&T, &T) -> bool,
) -> Vec<T> {
    let mut by_place = ByPlace::new(items.iter().map(&bounds));
    let mut ranked: Vec<_> = items.into_iter().map(|item| (rank(&item), item)).collect();
    ranked.retain(|(rank, _)| rank.is_finite());
    sort_by_number(&mut ranked, |it| -it.0);
    let mut survivors = Vec::new();

    for (_, item) in ranked {
        let own = bounds(&item);
        let is_beaten_by = |better: &T| bounds(better).intersection(&own).area() > 0.0 && clashes(better, &item);
        if !by_place.near(&own).map(|index| &survivors[index]).any(is_beaten_by) {
            by_place.insert(&own, survivors.len());
            survivors.push(item);
        }
    }
    survivors
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn filing_by_place_equals_comparing_all_pairs() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(0);
        let mut number = |least: f32, most: f32| random.random_range(least..most);
        let boxes: Vec<Rect> = (0..400)
            .map(|_| Rect::new(number(-50.0, 400.0), number(-50.0, 400.0), number(5.0, 60.0), number(5.0, 60.0)))
            .collect();
        let mut wanted = Vec::<Rect>::new();
        for bounds in &boxes {
            if !wanted.iter().any(|better| better.iou(bounds) > 0.1) {
                wanted.push(*bounds);
            }
        }
        let items = (0..boxes.len()).rev().collect();
        let got = suppress(items, |&at| boxes[at], |&at| -(at as f32), |&a, &b| boxes[a].iou(&boxes[b]) > 0.1);
        assert!(wanted.len() < 300 && got.iter().map(|&at| boxes[at]).eq(wanted));
    }
}
