//! The cues to each keypoint's error, which the [`ErrorModel`](crate::model::ErrorModel) weighs.
//!
//! | Cue | Is |
//! |---|---|
//! | Spread | Its mean distance from where the other likely parses have it, by the tree's [marginals](super::marginals) |
//! | Drift | The same from the search's own drafts: the parse before shape regression, or the members of an ensemble |
//! | Oddness | The Mahalanobis distance of the whole shape from the usual one |
//! | Slack | Its posterior deviation in the last stage of shape regression, which is large along an edge |
//!
//! An object tends to go wrong as a whole, so the means of the first two over its points are cues too. A template's
//! response adds nothing to these, nor do restarts of the regression.

use aog_numeric::mean;
use aog_vision::Point;
use ndarray::s;

use super::{Placement, Searcher};
use crate::model::{ERROR_CUES, Form, Landmarks, Stage, UsualShape};

/// Keypoints in an image, in the model's order.
pub(crate) struct Estimate {
    pub(crate) points: Vec<Point>,
    /// The rougher estimates that they came from.
    pub(crate) drafts: Vec<Vec<Point>>,
}

impl Landmarks {
    /// For each keypoint. All are logarithms, of distances in model pixels or of the shape's.
    pub(crate) fn error_cues(
        &self,
        searcher: &Searcher,
        placement: &Placement,
        Estimate { points, drafts }: &Estimate,
        shape: &UsualShape,
    ) -> Vec<[f32; ERROR_CUES]> {
        /// Parses lie on a grid, so a distance of less than these model pixels means nothing.
        const GRAIN: f32 = 1.0;
        /// The model pixels within which other parses are sought, for points that keep their places and for limbs.
        const REACH: [f32; 2] = [16.0, 32.0];
        /// Overlapping templates count their evidence several times, so the energy as it is would be far too sure.
        const WARMTH: f32 = 3.0;

        let scale = placement.pose.scale;
        let reach = REACH[usize::from(searcher.hierarchy.form == Form::Jointed)];
        let mut spreads = vec![None; points.len()];
        for (places, part) in searcher.marginals(placement, reach, WARMTH).iter().zip(&self.of_part) {
            let total: f32 = places.iter().map(|(_, share)| share).sum();
            if let Some((point, _)) = part.filter(|_| total > 1e-3) {
                let sum: f32 = places.iter().map(|&(at, share)| share * (at - points[point]).length()).sum();
                spreads[point] = Some(sum / total / scale);
            }
        }
        let usual_spread = mean(spreads.iter().flatten().copied());
        let drift = |point: usize| mean(drafts.iter().map(|draft| (draft[point] - points[point]).length())) / scale;
        let usual_drift = mean((0..points.len()).map(drift));
        let oddness = shape.distance(points, placement.pose.mirrored).ln();
        let slack = |point: usize| {
            let variance = |stage: &Stage| stage.gain.diag().slice(s![2 * point..2 * point + 2]).sum();
            self.stages.last().map_or(1.0, variance).max(1e-3).sqrt()
        };
        let cues = |point: usize| {
            let distances = [spreads[point].unwrap_or(usual_spread), usual_spread, drift(point), usual_drift];
            let [spread, usual_spread, drift, usual_drift] = distances.map(|distance| (distance + GRAIN).ln());
            [spread, usual_spread, drift, usual_drift, oddness, slack(point).ln()]
        };
        (0..points.len()).map(cues).collect()
    }
}
