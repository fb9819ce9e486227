//! Candidates compete for the same ink, whatever their classes.

use std::collections::HashMap;

use aog_vision::{Detection, Rect};

/// Two boxes clash if they share more than this of the smaller one. Cars that park in a row share less.
const CLASH: f32 = 0.35;

#[derive(Debug, Clone, Copy)]
pub(super) struct Claim {
    pub(super) bounds: Rect,
    /// The higher one wins.
    pub(super) rank: f32,
}

pub(super) struct Candidate {
    pub(super) claim: Claim,
    pub(super) detection: Detection,
}

fn clash(a: &Rect, b: &Rect) -> bool {
    a.intersection(b).area() > CLASH * a.area().min(b.area())
}

/// The items that clash with no better survivor, best first. Survivors are filed by place, so that the work grows in
/// proportion to a sheet's area.
pub(super) fn suppress<T>(mut items: Vec<T>, claim: impl Fn(&T) -> Claim) -> Vec<T> {
    items.sort_by(|a, b| claim(b).rank.total_cmp(&claim(a).rank));
    let side = items.iter().map(&claim).map(|Claim { bounds, .. }| bounds.width.max(bounds.height)).fold(1.0, f32::max);
    let mut survivors = HashMap::<(i32, i32), Vec<Rect>>::new();
    items.retain(|item| {
        let bounds = claim(item).bounds;
        let (x, y) = ((bounds.x / side).floor() as i32, (bounds.y / side).floor() as i32);
        let mut near = (0..9).filter_map(|at| survivors.get(&(x + at % 3 - 1, y + at / 3 - 1))).flatten();
        let survives = !near.any(|better| clash(better, &bounds));
        if survives {
            survivors.entry((x, y)).or_default().push(bounds);
        }
        survives
    });
    items
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn filing_by_place_equals_comparing_all_pairs() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(0);
        let mut number = |least: f32, most: f32| random.random_range(least..most);
        let boxes = (0..400)
            .map(|_| Rect::new(number(-50.0, 400.0), number(-50.0, 400.0), number(5.0, 60.0), number(5.0, 60.0)));
        let claims: Vec<_> = boxes.zip(0..).map(|(bounds, rank)| Claim { bounds, rank: -(rank as f32) }).collect();
        let mut wanted = Vec::new();
        for claim in &claims {
            if !wanted.iter().any(|better| clash(better, &claim.bounds)) {
                wanted.push(claim.bounds);
            }
        }
        let got = suppress(claims.iter().rev().collect(), |claim| **claim);
        assert!(wanted.len() < 300 && got.iter().map(|claim| claim.bounds).eq(wanted));
    }
}
