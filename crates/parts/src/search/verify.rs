//! Verification of peaks: which are worth a full fit, and how the fits rank. Where the parts lie far apart or close
//! together along an axis, a stretched copy of the aspect is tried too.

use std::collections::HashMap;

use aog_numeric::sort_by_number;
use aog_vision::{Point, Rect};

use super::fit::Fit;
use super::fitted::{Fitted, Place};
use super::peaks::Peak;
use super::place::{Matcher, Placement, Window};
use super::response_map::ResponseMap;
use super::tile::Tile;
use crate::features::cells::{Cell, moved, point};

impl<'a> Tile<'a> {
    /// Fits the peaks that may win their place, and either be accepted or be among the best that are not.
    pub(super) fn fit_promising(&self, responses: &ResponseMap, mut peaks: Vec<Peak>) -> Vec<Fitted<'a>> {
        /// Of the peaks in one place, so many are fitted: in all, and of one aspect.
        const FITS_A_PLACE: usize = 24;
        const FITS_AN_ASPECT: usize = 3;
        /// A probe ends after so many fits. In hatching, every peak looks worth one.
        const FITS_A_PROBE: usize = 120;

        let settings = self.searcher.settings;
        let bonuses = &self.searcher.bonuses;
        sort_by_number(&mut peaks, |peak| -peak.score_bound);
        let mut places = HashMap::<Cell, Place>::new();
        let mut fitted = Vec::new();
        let mut near_misses = 0;
        for peak in peaks {
            if self.view.is_probe && fitted.len() == FITS_A_PROBE {
                break;
            }
            let place = places.entry(Place::of(peak.at)).or_default();
            let is_near_miss = peak.score_bound < settings.threshold;
            let tries = place.tried.iter().filter(|&&other| other == (peak.class, peak.aspect)).count();
            let is_beaten = place
                .best
                .is_some_and(|best| is_near_miss || (!settings.exact && best > peak.score_bound + bonuses[peak.class]));
            if is_beaten
                || (is_near_miss && near_misses >= REJECTS)
                || (!settings.exact && (tries >= FITS_AN_ASPECT || place.tried.len() >= FITS_A_PLACE))
            {
                continue;
            }
            if let Some(fit) = self.fit(responses, peak, place) {
                place.tried.push((peak.class, peak.aspect));
                place.best = Some(place.best.map_or(fit.rank, |best| best.max(fit.rank)));
                near_misses += usize::from(is_near_miss);
                fitted.push(fit);
            }
        }
        fitted
    }

    fn fit(&self, responses: &ResponseMap, peak: Peak, place: &mut Place) -> Option<Fitted<'a>> {
        /// A fit whose found share alone scores less is beyond help from other proportions.
        const WORTH_RESHAPING: f32 = -3.0;
        /// How many cells the anchor may move then.
        const RESHAPED_SHIFT: i32 = 2;

        let Peak { turn, at, .. } = peak;
        let class = &self.searcher.model.classes[peak.class];
        let aspect = &class.root.branches[peak.aspect];
        let matcher = Matcher { responses, turn };
        let weights = responses.weights;
        self.mostly_inside(aspect, at, turn)?;
        let mut lay = |branch, at| {
            let placement = Placement { choice: peak.aspect, ..matcher.place(branch, at) };
            let strokes = place.strokes(responses, moved(turn.bounds(placement.branch.bounds), point(at)));
            (Fit::of(&placement, turn, responses, &strokes), placement, strokes)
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
        let growth = overall_growth(aspect.bounds, placement.growth(turn), factors);
        let quality = fit.quality() - peak.shading;
        let score = class.calibration.score(quality);
        let rank = score + self.searcher.lead(peak.class, score, None, turn.quarters > 0, turn.mirrored);
        Some(Fitted { peak, placement, strokes, bounds, growth, quality, score, rank, trace: None })
    }
}

/// Rejected candidates that a tile hands on. They fill the near misses, and suppress worse ones from other views.
pub(super) const REJECTS: usize = 30;

/// One factor from the moves of the parts and the stretch of the aspect. The longer side tells the size better.
fn overall_growth(bounds: Rect, growth: Point, stretch: Point) -> f32 {
    let wide = bounds.width.powi(2) / (bounds.width.powi(2) + bounds.height.powi(2));
    (growth.x * stretch.x).powf(wide) * (growth.y * stretch.y).powf(1.0 - wide)
}
