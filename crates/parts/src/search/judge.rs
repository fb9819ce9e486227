//! From peaks to fits: which are worth the work, and how they rank.

use std::collections::HashMap;
use std::rc::Rc;

use aog_vision::{Point, Rect};

use super::peaks::Peak;
use super::tile::{REJECTS, Tile};
use crate::matching::{Field, Fit, Matcher, Placement, Strokes, Window};
use crate::model::{Cell, moved, point};

/// Peaks in a square of so many anchors are of one object.
const PLACE: i32 = 8;
/// In cells; well under the apron that strokes are read in.
const SAME_BOX: f32 = 2.5;
/// Of the peaks in one place, so many are fitted: in all, and of one aspect.
const FITS_A_PLACE: usize = 24;
const FITS_AN_ASPECT: usize = 3;
/// A probe ends after so many fits. In hatching, every peak looks worth one.
const FITS_A_PROBE: usize = 120;
/// At least this share of a box lies in the image.
const LEAST_INSIDE: f32 = 0.6;
/// A fit whose found share alone scores less is beyond help from other proportions.
const WORTH_RESHAPING: f32 = -3.0;
/// How many cells the anchor may move then.
const RESHAPED_SHIFT: i32 = 2;

pub(super) struct Fitted<'a> {
    pub(super) peak: Peak,
    pub(super) placement: Placement<'a>,
    pub(super) strokes: Rc<Strokes>,
    pub(super) bounds: Rect,
    /// How many times the size of its aspect its parts suggest.
    pub(super) growth: f32,
    pub(super) quality: f32,
    pub(super) score: f32,
    /// Of fits that clash, the higher one wins.
    pub(super) rank: f32,
}

/// The fits so far in a small square of anchors.
#[derive(Default)]
struct Place {
    /// Classes and aspects.
    tried: Vec<(usize, usize)>,
    best: Option<f32>,
    /// With the box that each was made for.
    strokes: Vec<(Rect, Rc<Strokes>)>,
}

impl Place {
    /// Following the crossing lines is the dearest step of a fit, and boxes that nearly agree have the same ones.
    fn strokes(&mut self, field: &Field, bounds: Rect) -> Rc<Strokes> {
        let is_near = |other: &Rect| {
            let gaps = other.corners().into_iter().zip(bounds.corners()).map(|(a, b)| a - b);
            gaps.flat_map(|gap| [gap.x, gap.y]).all(|gap| gap.abs() <= SAME_BOX)
        };
        let known = self.strokes.iter().position(|(other, _)| is_near(other)).unwrap_or_else(|| {
            self.strokes.push((bounds, Rc::new(Strokes::new(&field.map, bounds))));
            self.strokes.len() - 1
        });
        self.strokes[known].1.clone()
    }
}

impl<'a> Tile<'a> {
    /// Fits the peaks that may win their place, and either be accepted or be among the best that are not.
    pub(super) fn fit_promising(&self, field: &Field, mut peaks: Vec<Peak>) -> Vec<Fitted<'a>> {
        let settings = self.spotter.settings;
        let bonuses = &self.spotter.bonuses;
        peaks.sort_by(|a, b| b.hope.total_cmp(&a.hope));
        let mut places = HashMap::<Cell, Place>::new();
        let mut fitted = Vec::new();
        let mut long_shots = 0;
        for peak in peaks {
            if self.view.is_probe && fitted.len() == FITS_A_PROBE {
                break;
            }
            let place = places.entry((peak.at.0 / PLACE, peak.at.1 / PLACE)).or_default();
            let is_long_shot = peak.hope < settings.threshold;
            let tries = place.tried.iter().filter(|&&other| other == (peak.class, peak.aspect)).count();
            let is_beaten = place
                .best
                .is_some_and(|best| is_long_shot || (!settings.exact && best > peak.hope + bonuses[peak.class]));
            if is_beaten
                || (is_long_shot && long_shots >= REJECTS)
                || (!settings.exact && (tries >= FITS_AN_ASPECT || place.tried.len() >= FITS_A_PLACE))
            {
                continue;
            }
            if let Some(fit) = self.fit(field, peak, place) {
                place.tried.push((peak.class, peak.aspect));
                place.best = Some(place.best.map_or(fit.rank, |best| best.max(fit.rank)));
                long_shots += usize::from(is_long_shot);
                fitted.push(fit);
            }
        }
        fitted
    }

    fn fit(&self, field: &Field, peak: Peak, place: &mut Place) -> Option<Fitted<'a>> {
        let Peak { turn, at, .. } = peak;
        let class = &self.spotter.model.classes[peak.class];
        let aspect = &class.root.branches[peak.aspect];
        let matcher = Matcher { field, turn };
        let weights = field.weights;
        let bounds = self.in_image(aspect, at, turn);
        if bounds.intersection(&self.spotter.image.bounds()).area() < LEAST_INSIDE * bounds.area() {
            return None;
        }
        let mut lay = |branch, at| {
            let placement = Placement { choice: peak.aspect, ..matcher.place(branch, at) };
            let strokes = place.strokes(field, moved(turn.bounds(placement.branch.bounds), point(at)));
            (Fit::of(&placement, turn, field, &strokes), placement, strokes)
        };
        let mut best = lay(aspect, at);
        let mut factors = Point::new(1.0, 1.0);
        if class.calibration.score(best.0.found) > WORTH_RESHAPING
            && let Some((copy, stretch)) =
                class.proportions(peak.aspect).suggested(aspect, best.1.growth(turn), weights.reshaping)
        {
            let mut other = lay(copy, matcher.best(copy, Window::around(at, RESHAPED_SHIFT)).0);
            other.0.found -= weights.reshaped;
            // Not by quality, or a symbol would shrink away from the strokes that tell against it.
            if other.0.found > best.0.found {
                best = other;
                factors = stretch;
            }
        }
        let (fit, placement, strokes) = best;
        let bounds = self.in_image(placement.branch, placement.at, turn);
        let growth = placement.growth(turn);
        // The longer side tells the size better.
        let wide = aspect.bounds.width.powi(2) / (aspect.bounds.width.powi(2) + aspect.bounds.height.powi(2));
        let growth = (growth.x * factors.x).powf(wide) * (growth.y * factors.y).powf(1.0 - wide);
        let quality = fit.quality() - peak.shading;
        let score = class.calibration.score(quality);
        let rank = score + self.spotter.lead(peak.class, score, turn.quarters > 0, turn.mirrored);
        Some(Fitted { peak, placement, strokes, bounds, growth, quality, score, rank })
    }
}
