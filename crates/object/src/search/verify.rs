//! Rescoring an outline's parse with the second-stage classifier, the [`Verifier`](crate::model::Verifier), or any parse
//! with its trained terminals.

mod gradients;
mod surface;

use aog_vision::{Point, plane};

use self::surface::{Regions, mean, surface};
use super::hypothesis::Region;
use super::{Hypothesis, Placement, Reading, Searcher};
use crate::features::Figure;
use crate::level::{Level, OBJECT_SIZE};
use crate::model::{Observation, Term};
use crate::search::Canvas;

/// Canvas pixels per model pixel: the cues are means over large regions, so a coarse canvas will do.
const ZOOM: f32 = 0.75;

impl Searcher<'_> {
    pub(super) fn verify(&self, placement: Placement) -> Hypothesis {
        if let Some(reading) = self.reading {
            return self.judge(placement, reading);
        }
        // Other forms were trained against clutter, so their energy is all the evidence there is.
        let Some(verifier) = self.verifier else { return Hypothesis::unverified(placement) };
        let canvas = Canvas::new(self, &placement, ZOOM);
        let by_colour = canvas.crop.colours().palette_shares(&canvas.prior);
        let region = Regions::new(&canvas);
        let [fit, prominence, deviation, overall_look] = self.template_cues(&placement);
        let separation = mean(&by_colour, &canvas.prior) - mean(&by_colour, &region.outside);
        // Any blot stands out from blank paper; standing out from busy ground says more.
        let busyness = mean(&region.roughness, &region.outside);
        // A parse that has collapsed, or hangs out of the image, shows less of an object than it should.
        let fullness = (canvas.prior.sum() / (OBJECT_SIZE * ZOOM).powi(2) + 0.01).ln().min(0.0);
        let framed =
            placement.bounds.intersection(&self.pyramid.image().bounds()).area() / placement.bounds.area().max(1e-6);
        // Enlarged pixels make smooth curves of anything, and small objects have more places to get lucky in.
        let [resolution, detail] = [1.0, 2.0].map(|enough| (placement.pose.scale / enough).ln().min(0.0));
        let contour = mean(&region.roughness, &region.outline) - mean(&region.roughness, &region.core);
        // A faint object and bold clutter respond alike, but only the object's responses peak.
        let sharpness = fit / (deviation + 0.1);
        let observation = Observation {
            cues: [
                fit,
                prominence,
                deviation,
                overall_look,
                separation,
                busyness,
                fullness,
                resolution,
                sharpness,
                contour,
                framed,
                detail,
            ],
            gradients: self.gradients(&placement),
            surface: surface(self.pyramid, &canvas, &region),
            is_grey: self.pyramid.is_grey(),
        };
        let evidence = verifier.evidence(&observation);
        let figure = Figure { frame: canvas.crop.frame(), leaning: plane::blur(by_colour.view(), 1.0) * 2.0 - 1.0 };
        let region = Some(Region { figure, shape: canvas.prior, observation });
        Hypothesis { placement, evidence, alternatives: Vec::new(), region, close_up: None }
    }

    /// Trained terminals need no second opinion.
    fn judge(&self, placement: Placement, reading: &Reading) -> Hypothesis {
        let evidence = self.evidence(reading, &placement);
        let region = self.verifier.map(|_| {
            let Canvas { crop, prior, .. } = Canvas::new(self, &placement, ZOOM);
            let figure = Figure { frame: crop.frame(), leaning: &prior * 2.0 - 1.0 };
            Region { figure, shape: prior, observation: Observation::default() }
        });
        Hypothesis { evidence, region, ..Hypothesis::unverified(placement) }
    }

    pub(super) fn evidence(&self, reading: &Reading, placement: &Placement) -> f32 {
        let parts: Vec<_> = placement.used().map(|(_, at)| at).collect();
        reading.terminals.evidence(reading.fit(placement.used()), self.likeness(reading, &parts))
    }

    pub(super) fn likeness(&self, reading: &Reading, parts: &[Point]) -> f32 {
        reading.likeness(parts, self.verifier.map_or(0, |_| self.hierarchy.outline_points().min(parts.len())))
    }

    fn template_cues(&self, placement: &Placement) -> [f32; 4] {
        let models = &self.hierarchy.parts;
        let seen = |level: Level| {
            let parts = placement.parts.iter().zip(models).filter(move |(_, model)| model.level == level);
            parts.map(|(placed, _)| placed)
        };
        let mean = |values: Vec<f32>| values.iter().sum::<f32>() / values.len().max(1) as f32;
        let total_weight: f64 = (0..models.len()).map(|part| self.weights[Term::Appearance.index(part)]).sum();
        let fit = -placement.energy / (total_weight as f32).max(1e-3);
        // Where every place and type responds wildly, a high response means little.
        let prominence = mean(seen(Level::Point).map(|placed| placed.response / placed.deviation.max(0.3)).collect());
        let deviation = mean(seen(Level::Triplet).map(|placed| placed.deviation).collect());
        let overall_look = placement.parts[self.hierarchy.root()].response;
        [fit, prominence, deviation, overall_look]
    }
}
