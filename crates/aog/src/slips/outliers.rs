//! Which points of a class's shapes are swapped or astray, by their Procrustes residuals.
//!
//! Distances are in radii of the usual shape. A limb that moves has a wide spread, and so is never doubted.

use aog_numeric::{median, quantile};
use aog_vision::Point;

use super::procrustes::{Shape, aligned, consensus};

/// Two others can outvote a shape, but say too little of how a point varies.
const LEAST_SHAPES: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fault {
    Swapped(usize, usize),
    Astray(usize),
}

/// The faults, each with the place of its shape.
pub(super) fn faults(shapes: &[&Shape]) -> Vec<(usize, Fault)> {
    let usual = consensus(shapes);
    let all: Vec<_> =
        shapes.iter().map(|shape| aligned(&usual, shape).unwrap_or_else(|| vec![None; usual.len()])).collect();
    let misses = |point: usize| all.iter().filter_map(|shape| Some((shape[point]? - usual[point]?).length())).collect();
    let misses: Vec<Vec<f32>> = (0..usual.len()).map(misses).collect();
    // The median of few shapes lies nearer to them than to the next one.
    let widened = |misses: &Vec<f32>| spread(misses) * (1.0 + FEW / misses.len() as f32);
    let overall = median(misses.iter().filter(|it| !it.is_empty()).map(widened));
    let spread =
        |misses: &Vec<f32>| (misses.len() >= LEAST_SHAPES).then(|| widened(misses).max(overall).max(LEAST_SPREAD));
    let class = Class { usual: &usual, all: &all, spreads: misses.iter().map(spread).collect() };
    (0..all.len()).flat_map(|shape| class.faults(shape).into_iter().map(move |fault| (shape, fault))).collect()
}

/// So many shapes double the spread that they show.
const FEW: f32 = 3.0;
/// No hand is steadier.
const LEAST_SPREAD: f32 = 0.01;

/// The miss that most stay within. A slip among four shapes does not move it.
fn spread(misses: &[f32]) -> f32 {
    quantile(misses.iter().copied(), 2.0 / 3.0)
}

struct Class<'a> {
    usual: &'a Shape,
    all: &'a [Shape],
    /// `None` for a point that is too seldom labelled.
    spreads: Vec<Option<f32>>,
}

impl Class<'_> {
    fn faults(&self, shape: usize) -> Vec<Fault> {
        /// In spreads: what is usual, what is odd, and what is no longer variation.
        const USUAL: f32 = 2.0;
        const ODD: f32 = 4.0;
        const ASTRAY: f32 = 8.0;
        /// A point that is nearer than this to its place does little harm, and may be the very variation that is studied.
        const LEAST_STRAY: f32 = 0.25;
        /// A swap leaves at most this share of each miss.
        const MENDED_SHARE: f32 = 0.3;
        let own = &self.all[shape];
        let miss = |point: usize, place: usize| Some((own[point]? - self.usual[place]?).length());
        let spreads = |point: usize, place: usize| Some(miss(point, place)? / self.spreads[place]?);
        let mut odd: Vec<_> =
            (0..own.len()).filter(|&point| spreads(point, point).is_some_and(|it| it > ODD)).collect();
        // With many odd points, it is the shape that is another.
        if odd.len() > (own.iter().flatten().count() / 4).max(2) {
            return Vec::new();
        }
        let belongs_at = |point: usize, place: usize| {
            let is_mended = miss(point, place).zip(miss(point, point)).is_some_and(|it| it.0 < MENDED_SHARE * it.1);
            is_mended && spreads(point, place).is_some_and(|it| it < USUAL)
        };
        let is_astray = |point: usize| {
            spreads(point, point) > Some(ASTRAY)
                && miss(point, point) > Some(LEAST_STRAY)
                && self.is_alone(shape, point)
        };
        let mut faults = Vec::new();
        while let Some(point) = odd.pop() {
            match odd.iter().position(|&other| belongs_at(point, other) && belongs_at(other, point)) {
                Some(at) => faults.push(Fault::Swapped(odd.remove(at), point)),
                None => faults.extend(is_astray(point).then_some(Fault::Astray(point))),
            }
        }
        faults.reverse();
        faults
    }

    /// Whether no other shape has the point half as far that way, as it would if this were a rare pose.
    fn is_alone(&self, shape: usize, point: usize) -> bool {
        let offset = |shape: &Shape| Some(shape[point]? - self.usual[point]?);
        let own: Point = offset(&self.all[shape]).unwrap_or_default();
        let is_witness = |other: &Point| (*other - own).length() < 0.6 * own.length();
        self.all.iter().filter_map(offset).filter(is_witness).count() <= 1
    }
}
