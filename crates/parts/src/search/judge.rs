//! From peaks to fits: which are worth the work, and how they rank.

use std::collections::HashMap;
use std::rc::Rc;

use aog_vision::terminals::TerminalKind;
use aog_vision::{ParseSettings, Rect};

use super::candidate::Claim;
use super::peaks::Peak;
use super::tile::{REJECTS, Tile};
use crate::PartsModel;
use crate::matching::{Field, Fit, Matcher, Placement, Strokes};
use crate::model::{Cell, Class, moved, point};

/// Peaks in a square of so many anchors are of one object.
const PLACE: i32 = 8;
/// In cells; well under the apron that strokes are read in.
const SAME_BOX: f32 = 2.5;
/// Of the peaks in one place, so many are fitted: in all, and of one aspect.
const FITS_A_PLACE: usize = 24;
const FITS_AN_ASPECT: usize = 3;
/// At least this share of a box lies in the image.
const LEAST_INSIDE: f32 = 0.6;
/// Quality for each point of score: about three standard deviations of true objects.
pub(crate) const SCORE_UNIT: f32 = 0.1;
/// A symmetric symbol fits several turns equally but for noise. This makes it come out upright and unmirrored.
const TURN_PRICE: f32 = 0.01;
/// An accepted object outranks a smaller class by this much for each factor e of area, since it may contain it.
const AREA_BONUS: f32 = 0.1;

pub(super) struct Fitted<'a> {
    pub(super) peak: Peak,
    pub(super) placement: Placement<'a>,
    pub(super) strokes: Rc<Strokes>,
    pub(super) claim: Claim,
    pub(super) score: f32,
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

impl Tile<'_> {
    /// Fits the peaks that may win their place, and either be accepted or be among the best that are not.
    pub(super) fn fit_promising<'a>(
        &self,
        model: &'a PartsModel,
        field: &Field,
        mut peaks: Vec<Peak>,
        settings: &ParseSettings,
    ) -> Vec<Fitted<'a>> {
        peaks.sort_by(|a, b| b.hope.total_cmp(&a.hope));
        let (mut places, mut fitted, mut long_shots) = (HashMap::<Cell, Place>::new(), Vec::new(), 0);
        for peak in peaks {
            let place = places.entry((peak.at.0 / PLACE, peak.at.1 / PLACE)).or_default();
            let is_long_shot = peak.hope < model.classes[peak.class].threshold + settings.threshold * SCORE_UNIT;
            let tries = place.tried.iter().filter(|&&other| other == (peak.class, peak.aspect)).count();
            let is_beaten = place
                .best
                .is_some_and(|best| is_long_shot || (!settings.exact && best > peak.hope + bonus(model, peak.class)));
            if is_beaten
                || (is_long_shot && long_shots >= REJECTS)
                || (!settings.exact && (tries >= FITS_AN_ASPECT || place.tried.len() >= FITS_A_PLACE))
            {
                continue;
            }
            if let Some(fit) = self.fit(model, field, peak, place) {
                place.tried.push((peak.class, peak.aspect));
                place.best = Some(place.best.map_or(fit.claim.rank, |best| best.max(fit.claim.rank)));
                long_shots += usize::from(is_long_shot);
                fitted.push(fit);
            }
        }
        fitted
    }

    fn fit<'a>(&self, model: &'a PartsModel, field: &Field, peak: Peak, place: &mut Place) -> Option<Fitted<'a>> {
        let (Peak { turn, at, .. }, class) = (peak, &model.classes[peak.class]);
        let branch = &class.root.branches[peak.aspect];
        let bounds = self.in_image(branch, at, turn);
        if bounds.intersection(&self.frame).area() < LEAST_INSIDE * bounds.area() {
            return None;
        }
        let placement = Placement { choice: peak.aspect, ..Matcher { field, turn }.place(branch, at) };
        let strokes = place.strokes(field, moved(turn.bounds(branch.bounds), point(at)));
        let quality = Fit::of(&placement, turn, field.kind(), &strokes).quality();
        let turns = u8::from(turn.quarters > 0) + 2 * u8::from(turn.mirrored);
        let turned = if field.kind() == TerminalKind::Gabor { 0.0 } else { f32::from(turns) };
        let bonus = if quality < class.threshold { 0.0 } else { bonus(model, peak.class) };
        let claim = Claim { bounds, rank: quality - TURN_PRICE * turned + bonus };
        Some(Fitted { peak, placement, strokes, claim, score: (quality - class.threshold) / SCORE_UNIT })
    }
}

fn bonus(model: &PartsModel, class: usize) -> f32 {
    let area = |class: &Class| class.root.branches[0].bounds.area() * class.cell * class.cell;
    let least_area = model.classes.iter().map(area).fold(f32::INFINITY, f32::min);
    // Classes of about one size cannot contain each other.
    AREA_BONUS * ((area(&model.classes[class]) / least_area).ln() - 0.5).max(0.0)
}
