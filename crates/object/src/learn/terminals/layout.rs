//! The planes of a class's probe, and what each should show.

use aog_numeric::{normalised, quantile};
use aog_vision::{CellFeatures, FeatureMap, Grid, Point, ProbeSums, Rect};
use ndarray::{Array1, Array2, s};

use super::subjects::Subject;
use crate::Error;
use crate::level::Level;
use crate::model::{Form, Hierarchy, TerminalParameters, Terminals, pooled};

/// Which planes a class has.
pub(super) struct Layout<'a> {
    hierarchy: &'a Hierarchy,
    /// The part of each plane. The figure's follows, if there is one.
    parts: Vec<usize>,
    fineness: Vec<usize>,
    /// The parts that make an outline.
    pub(super) outline: usize,
}

impl<'a> Layout<'a> {
    pub(super) fn new(hierarchy: &'a Hierarchy, is_loose: bool) -> Self {
        /// More keypoints than this lie too close together for a network to tell apart.
        const MOST_POINTS: usize = 24;

        let points = hierarchy.parts.iter().filter(|part| part.level == Level::Point).count();
        let is_large = |level: Level| level == Level::Triplet || level == Level::Group;
        let has_large = hierarchy.parts.iter().any(|part| part.appearance.is_some() && is_large(part.level));
        let with_points = is_loose || !has_large || hierarchy.form == Form::Rigid && points <= MOST_POINTS;
        let has_plane = |&part: &usize| {
            let model = &hierarchy.parts[part];
            model.appearance.is_some() && (is_large(model.level) || with_points && model.level == Level::Point)
        };
        let parts: Vec<usize> = (0..hierarchy.parts.len()).filter(has_plane).collect();
        let is_outline = hierarchy.form == Form::Outline;
        let fineness = parts.iter().map(|_| 2).chain(is_outline.then_some(4)).collect();
        Self { hierarchy, parts, fineness, outline: if is_outline { hierarchy.outline_points() } else { 0 } }
    }

    /// Of a view of a subject, perhaps under a cover, or of a background.
    pub(super) fn sums(
        &self,
        map: &dyn FeatureMap,
        features: &CellFeatures,
        subject: Option<&Subject>,
        cover: Option<Rect>,
    ) -> ProbeSums {
        /// By level, the deviation of a part's peak in model pixels; and its least in cells.
        const WIDTHS: [f32; 4] = [5.0, 6.0, 9.0, 12.0];
        const LEAST_WIDTH: f32 = 0.7;

        let target = |plane: usize, grid: &Grid| {
            let values = match (subject, self.parts.get(plane)) {
                (Some(Subject { pose, parts, .. }), Some(&part)) => {
                    let own = WIDTHS[self.hierarchy.parts[part].level as usize] * pose.scale;
                    let width = own.max(LEAST_WIDTH * features.grid.pose.scale);
                    grid.centres()
                        .map(|at| (-0.5 * ((at - parts[part]).length() / width).powi(2).min(40.0)).exp())
                        .collect()
                }
                (Some(Subject { mask: Some(mask), .. }), None) => {
                    let shares = mask.coverage(&grid.pose, grid.columns, grid.rows).into_iter().zip(grid.centres());
                    shares.map(|(share, at)| if cover.is_some_and(|it| it.holds(at)) { 0.0 } else { share }).collect()
                }
                _ => Vec::new(),
            };
            Array2::from_shape_vec((grid.rows, grid.columns), values)
                .unwrap_or_else(|_| Array2::zeros((grid.rows, grid.columns)))
        };
        let weights = subject.map_or(Array1::ones(features.values.nrows()), |it| self.weights(map, features, it));
        ProbeSums::new(features, &weights, &self.fineness, &target)
    }

    /// Unlabelled is not background: what lies apart from the object and looks like it does not count.
    fn weights(&self, map: &dyn FeatureMap, features: &CellFeatures, subject: &Subject) -> Array1<f32> {
        /// A cell within so many cells of a part, or on the mask, is known.
        const NEAR: f32 = 2.0;
        /// Of a cell beyond the image, which shows its border smeared; and of one at a part without a mask, since those
        /// are few.
        const OUTSIDE: f32 = 0.1;
        const AT_PART: f32 = 3.0;

        let CellFeatures { grid, values, .. } = features;
        let own = pooled(features, map.semantic(), &subject.parts, self.outline);
        let likeness = |cell: usize| normalised(values.slice(s![cell, map.semantic()]).to_owned()).dot(&own);
        let alike = quantile(subject.parts.iter().filter_map(|&part| grid.cell_at(part)).map(likeness), 0.3);
        let covered = subject.mask.map(|mask| mask.coverage(&grid.pose, grid.columns, grid.rows).into_flat());
        let weight = |(cell, at): (usize, Point)| {
            let gap =
                subject.parts.iter().map(|&part| (part - at).length()).fold(f32::INFINITY, f32::min) / grid.pose.scale;
            match &covered {
                _ if !subject.image.bounds().holds(at) => OUTSIDE,
                Some(covered) if covered[cell] > 0.0 => 1.0,
                None if gap < 1.0 => AT_PART,
                _ => f32::from(gap < NEAR || likeness(cell) < alike),
            }
        };
        grid.centres().enumerate().map(weight).collect()
    }

    pub(super) fn terminals(&self, sums: &ProbeSums, prototype: Array1<f32>) -> Result<Terminals, Error> {
        /// Without masks and with them.
        const RIDGES: [f32; 2] = [0.05, 0.1];

        let is_outline = self.hierarchy.form == Form::Outline;
        let ridge = RIDGES[usize::from(is_outline)];
        let probe = sums.solve(ridge).map_err(|error| Error::Learning(format!("training the terminals: {error}")))?;
        let of_part = (0..self.hierarchy.parts.len()).map(|part| self.parts.binary_search(&part).ok()).collect();
        let parameters = TerminalParameters::USUAL;
        let figure = is_outline.then_some(self.parts.len());
        Ok(Terminals {
            probe,
            of_part,
            figure,
            prototype,
            usual_fit: 1.0,
            usual_likeness: 1.0,
            strictness: 1.0,
            parameters,
        })
    }
}
