//! Puts two outlines in correspondence by shape contexts (Belongie, Malik and Puzicha). Dynamic programming keeps the
//! points in order, where the original solves an assignment problem.

use aog_vision::Point;
use ndarray::{Array2, Axis};

use crate::learn::instance::OUTLINE_POINTS;
use crate::level::OBJECT_SIZE;

/// Every second point of the reference is matched, so the usual step on the other outline is two.
pub(super) const ANCHORS: usize = OUTLINE_POINTS / 2;
/// The longest stretch of outline, such as a leg that the reference lacks, that one step may pass over.
const LONGEST_STEP: usize = 64;
/// Outlines are closed, so the match is begun at several anchors, and the cheapest is kept.
const STARTS: usize = 5;
/// The log-polar bins of the original.
const RINGS: usize = 5;
const SECTORS: usize = 12;
/// The context leads, since a tangent alone fits many places along a leg.
const CONTEXT_WEIGHT: f32 = 1.5;
const TANGENT_WEIGHT: f32 = 0.4;

/// What is known of each point of an outline.
#[derive(Clone)]
pub(super) struct Descriptors {
    positions: Vec<Point>,
    tangents: Vec<Point>,
    /// Shape contexts: the square roots of the shares of the outline in rings and sectors around the point.
    contexts: Array2<f32>,
}

/// For each anchor the point that it matches, and the mean cost of that.
pub(super) struct Matching {
    pub(super) points: Vec<usize>,
    pub(super) cost: f32,
}

impl Descriptors {
    pub(super) fn new(outline: &[Point]) -> Self {
        let count = outline.len();
        let tangent = |at: usize| {
            let chord = outline[(at + 2) % count] - outline[(at + count - 2) % count];
            chord * chord.length().max(1e-6).recip()
        };
        let mut contexts = Array2::zeros((count, RINGS * SECTORS));
        for (mut context, &from) in contexts.outer_iter_mut().zip(outline) {
            for offset in outline.iter().map(|&to| to - from).filter(|offset| offset.length() > 0.0) {
                let ring = ((offset.length() / (OBJECT_SIZE / 16.0)).log2().max(0.0) as usize).min(RINGS - 1);
                let sector = ((offset.y.atan2(offset.x) / std::f32::consts::TAU + 1.0) * SECTORS as f32 + 0.5) as usize;
                context[ring * SECTORS + sector % SECTORS] += 1.0 / count as f32;
            }
        }
        Self {
            positions: outline.to_vec(),
            tangents: (0..count).map(tangent).collect(),
            contexts: contexts.mapv(f32::sqrt),
        }
    }

    pub(super) fn select(&self, points: &[usize]) -> Self {
        let pick = |values: &[Point]| points.iter().map(|&point| values[point]).collect();
        Self {
            positions: pick(&self.positions),
            tangents: pick(&self.tangents),
            contexts: self.contexts.select(Axis(0), points),
        }
    }

    /// The anchors of a reference outline.
    pub(super) fn anchors(&self) -> Self {
        self.select(&(0..ANCHORS).map(|anchor| 2 * anchor).collect::<Vec<_>>())
    }

    /// The mean of several sets of anchors: a reference without any one outline's quirks.
    pub(super) fn mean(all: &[Self]) -> Self {
        let mean = |of: fn(&Self) -> &Vec<Point>| {
            (0..ANCHORS).map(|at| Point::mean(all.iter().map(|one| of(one)[at]))).collect()
        };
        let contexts = all.iter().fold(Array2::zeros((ANCHORS, RINGS * SECTORS)), |sum, one| sum + &one.contexts);
        Self {
            positions: mean(|one| &one.positions),
            tangents: mean(|one| &one.tangents),
            contexts: contexts / all.len() as f32,
        }
    }

    /// The turn about the origin, in degrees, that brings these anchors closest to the points that they matched.
    pub(super) fn turn_to(&self, matched: &Self) -> f32 {
        let pairs = self.positions.iter().zip(&matched.positions);
        let mean = Point::mean(pairs.map(|(from, to)| Point::new(from.dot(*to), from.x * to.y - from.y * to.x)));
        mean.y.atan2(mean.x).to_degrees()
    }

    /// Matches these anchors once around `outline`, from the few most promising starts.
    pub(super) fn match_to(&self, outline: &Self) -> Matching {
        let mut costs = self.contexts.dot(&outline.contexts.t());
        for ((anchor, point), cost) in costs.indexed_iter_mut() {
            *cost = CONTEXT_WEIGHT * (1.0 - *cost)
                + (self.positions[anchor] - outline.positions[point]).length() / OBJECT_SIZE
                + TANGENT_WEIGHT * (1.0 - self.tangents[anchor].dot(outline.tangents[point]));
        }
        let tries = (0..STARTS).map(|start| {
            let anchor = start * ANCHORS / STARTS;
            let point = (0..OUTLINE_POINTS).min_by(|&a, &b| costs[[anchor, a]].total_cmp(&costs[[anchor, b]]));
            once_around(&costs, anchor, point.unwrap_or(0))
        });
        tries
            .min_by(|a, b| a.cost.total_cmp(&b.cost))
            .unwrap_or(Matching { points: vec![0; ANCHORS], cost: f32::INFINITY })
    }
}

/// Small stretches cost by their square; a long jump costs little more than a short one.
fn step_cost(step: usize) -> f32 {
    (0.04 * (step as f32 - 2.0).powi(2)).min(0.3 + 0.015 * step as f32)
}

/// The cheapest ordered matching that pairs `first_anchor` with `first_point`.
fn once_around(costs: &Array2<f32>, first_anchor: usize, first_point: usize) -> Matching {
    let mut totals = vec![[f32::INFINITY; OUTLINE_POINTS + 1]; ANCHORS + 1];
    totals[0][0] = 0.0;
    for done in 1..=ANCHORS {
        let before = totals[done - 1];
        let mut row = [f32::INFINITY; OUTLINE_POINTS + 1];
        for (step, cost) in (0..=LONGEST_STEP).map(|step| (step, step_cost(step))) {
            for (total, earlier) in row[step..].iter_mut().zip(&before) {
                *total = if earlier + cost < *total { earlier + cost } else { *total };
            }
        }
        for (walked, total) in row.iter_mut().enumerate() {
            *total += costs[[(first_anchor + done) % ANCHORS, (first_point + walked) % OUTLINE_POINTS]];
        }
        totals[done] = row;
    }
    let mut points = vec![0; ANCHORS];
    let mut walked = OUTLINE_POINTS;
    for done in (1..=ANCHORS).rev() {
        points[(first_anchor + done) % ANCHORS] = (first_point + walked) % OUTLINE_POINTS;
        let total = |step: usize| totals[done - 1][walked - step] + step_cost(step);
        walked -= (0..=LONGEST_STEP.min(walked)).min_by(|&a, &b| total(a).total_cmp(&total(b))).unwrap_or(0);
    }
    Matching { points, cost: totals[ANCHORS][OUTLINE_POINTS] / ANCHORS as f32 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recovers_a_known_shift_under_a_stretch() {
        let shape = |at: usize, widening: f32| {
            let angle = std::f32::consts::TAU * at as f32 / OUTLINE_POINTS as f32;
            Point::new(widening * angle.cos(), angle.sin())
                * (45.0 + 12.0 * (3.0 * angle).sin() + 8.0 * (2.0 * angle).cos())
        };
        let outline = |shift, widening| (0..OUTLINE_POINTS).map(|at| shape(at + shift, widening)).collect::<Vec<_>>();
        let matching = Descriptors::new(&outline(100, 1.0)).anchors().match_to(&Descriptors::new(&outline(0, 1.15)));
        for (anchor, point) in matching.points.into_iter().enumerate() {
            let error = (point + 2 * OUTLINE_POINTS - 2 * anchor - 100) % OUTLINE_POINTS;
            assert!(error.min(OUTLINE_POINTS - error) <= 3, "anchor {anchor} went to {point}");
        }
    }
}
