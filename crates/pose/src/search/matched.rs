//! A part that was found.

use aog_vision::conventions::wrapped;
use aog_vision::{Point, Pose, Rect};

use super::fit::Fit;

use crate::model::template::Template;

/// A template at a pose in an image.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Match<'a> {
    /// What was found.
    pub template: &'a Template,
    /// That template's place in its model.
    pub index: usize,
    /// Places the template's box frame in the image.
    pub pose: Pose,
    /// 0 at the threshold, and about 2 for a part that shows all its edges.
    pub score: f32,
    /// Whether some of its edges lie outside the image.
    pub cut: bool,
    found: Vec<f32>,
}

impl<'a> Match<'a> {
    pub(super) fn new(template: &'a Template, fit: Fit, frame: Rect) -> Self {
        Self {
            template,
            index: fit.template,
            pose: Pose { angle: wrapped(fit.pose.angle), ..fit.pose.shifted(template.bounds.centre()) },
            score: template.calibration.score(fit.evidence),
            cut: template.share_outside(&fit.pose, frame) > 0.0,
            found: fit.found,
        }
    }

    /// The corners of the example's box in the image, from its top left to its top right and on.
    pub fn corners(&self) -> [Point; 4] {
        self.template.bounds().corners().map(|corner| self.pose.to_image(corner))
    }

    /// The share that was found of the edges in an area of the box frame; `None` if it has none.
    pub fn found_in(&self, area: Rect) -> Option<f32> {
        let edges = self.template.points().zip(&self.template.edges).zip(&self.found);
        let inside = edges.filter(|((at, _), _)| area.holds(*at)).map(|((_, edge), found)| (edge.weight, found));
        let total: f32 = inside.clone().map(|(weight, _)| weight).sum();
        (total > 0.0).then(|| inside.map(|(weight, found)| weight * found).sum::<f32>() / total)
    }
}
