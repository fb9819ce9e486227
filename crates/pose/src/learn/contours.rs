//! The edges of an example: the contours in its box, less noise, specks, and the texture and lines of the ground.

use aog_numeric::{median, quantile, sort_by_number};
use aog_vision::{Point, Rect};

use super::edgels::{Edgel, linked, maxima, middle};
use super::patch::Patch;
use super::sample::Sample;
use crate::features::gradients::Gradients;

pub(super) struct Contours {
    pub(super) edgels: Vec<Edgel>,
    /// The contrast of the edges that make the part's looks, and of its noise or grain.
    pub(super) strong: f32,
    pub(super) grain: f32,
    /// The contrast below which all edges were dropped.
    pub(super) least: f32,
}

/// An edge with less than this share of the strong contrast is none.
const FAINTEST: f32 = 0.15;

impl Contours {
    pub(super) fn new(sample: &Sample, patch: &Patch, cell: f32) -> Self {
        /// In cells: how far a box may cut into the outline, and how far a profile reaches.
        const SLOPPY: f32 = 2.0;
        const PROFILE: f32 = 3.0;
        /// Noise seldom exceeds this many times the lower quartile of its changes.
        const NOISE: f32 = 3.2;
        /// Where no spot is flat, the grain is taken to be at most this share of the strong contrast.
        const MOST_GRAIN: f32 = 0.3;
        /// An edge is the ground's texture if it is not this many times as strong as that, nor has this share of the strong
        /// contrast, and its grey differs from the ground's by less than so many times that contrast.
        const TEXTURE: f32 = 1.6;
        const MOST_TEXTURE: f32 = 0.5;
        const SAME_TONE: f32 = 0.7;

        let gradients = Gradients::over(&patch.greys, patch.greys.frame, cell);
        let sound = patch.greys.frame.grown(-PROFILE * cell);
        let mut edgels = maxima(&gradients);
        edgels.retain(|edgel| sound.holds(edgel.mark.at));
        let is_own = |edgel: &Edgel| sample.is_near(edgel.mark.at, SLOPPY * cell);
        let strong = strong_contrast(
            edgels.iter().filter(|edgel| is_own(edgel)).map(|edgel| edgel.contrast).collect(),
            sample.length() / cell,
        );
        let in_image = patch.image.intersection(&patch.greys.frame);
        let lengths = gradients.values.iter().enumerate().step_by(gradients.values.len() / 5000 + 1);
        let lengths = lengths.filter(|(at, _)| in_image.holds(gradients.grid.to_image(middle(*at, gradients.width))));
        // Shading hardly changes from one cell to the next but one, and noise does so entirely.
        let change =
            |(at, &own): (usize, &Point)| Some((*gradients.values.get(at + 2 * gradients.width + 2)? - own).length());
        let grain = NOISE * quantile(lengths.filter_map(change), 0.25);
        let least = (FAINTEST * strong).max(grain.min(MOST_GRAIN * strong));
        let tone = |edgel: &Edgel| patch.greys.level(2.0 * cell).at(edgel.mark.at).unwrap_or(0.0);
        let around = surrounding(&edgels, sample, sound.intersection(&patch.image), cell);
        let ground = median(around.iter().map(tone));
        let texture = around.last().map_or(0.0, |edgel| (TEXTURE * edgel.contrast).min(MOST_TEXTURE * strong));
        let is_on_ground =
            |edgel: &Edgel| edgel.contrast < texture && (tone(edgel) - ground).abs() < SAME_TONE * strong;
        edgels.retain(|edgel| edgel.contrast >= least && !is_on_ground(edgel));

        let mut own = Vec::new();
        let mut crossing = Vec::new();
        for contour in linked(&edgels, cell) {
            let outside =
                contour.iter().filter(|it| !sample.bounds.grown(2.0 * SLOPPY * cell).holds(it.mark.at)).count();
            if is_more_than_a_speck(&contour, strong) {
                let list = if 5 * outside > contour.len() { &mut crossing } else { &mut own };
                list.extend(contour.into_iter().filter(is_own));
            }
        }
        // Contours that run on beyond the box are the ground's, unless the box marks a piece of something larger.
        let mass = |edgels: &[Edgel]| edgels.iter().map(|edgel| edgel.contrast.min(strong)).sum::<f32>();
        if mass(&crossing) > mass(&own) {
            own.append(&mut crossing);
        }
        Self { edgels: own, strong, grain, least }
    }

    /// The mean of the edges by their contrast, which lies near the centre of any symmetry.
    pub(super) fn centroid(&self) -> Point {
        let weights = self.edgels.iter().map(|edgel| edgel.contrast.min(self.strong).powi(2));
        let total: f32 = weights.clone().sum();
        self.edgels
            .iter()
            .zip(weights)
            .fold(Point::default(), |sum, (edgel, weight)| sum + edgel.mark.at * (weight / total))
    }

    pub(super) fn extent(&self) -> Rect {
        Rect::around(self.edgels.iter().map(|edgel| edgel.mark.at))
    }
}

/// The strongest edgels of the ground around the box, in that order; none if it has no texture.
fn surrounding(edgels: &[Edgel], sample: &Sample, area: Rect, cell: f32) -> Vec<Edgel> {
    /// Wood or cloth has edgels in more than this share of its cells.
    const DENSE: f32 = 0.06;

    let inner = sample.bounds.grown(3.0 * cell);
    let count = (DENSE * (area.area() - area.intersection(&inner).area()) / (cell * cell)) as usize;
    let is_outside = |edgel: &Edgel| area.holds(edgel.mark.at) && !inner.holds(edgel.mark.at);
    let mut outside: Vec<Edgel> = edgels.iter().copied().filter(is_outside).collect();
    sort_by_number(&mut outside, |edgel| -edgel.contrast);
    outside.get(..count).unwrap_or_default().to_vec()
}

/// The contrast above which the edges hold half of all energy. Much faint texture so counts less than an outline.
fn strong_contrast(mut contrasts: Vec<f32>, cells_long: f32) -> f32 {
    sort_by_number(&mut contrasts, |contrast| -contrast);
    // A glint must not set the scale, and is shorter than half the box.
    let cap = contrasts.get(((0.5 * cells_long) as usize).min(contrasts.len() / 4)).copied().unwrap_or(0.0);
    let energy = |contrast: f32| contrast.min(cap).powi(2);
    let mut left = 0.5 * contrasts.iter().map(|&contrast| energy(contrast)).sum::<f32>();
    let middle = contrasts.iter().find(|&&contrast| {
        left -= energy(contrast);
        left <= 0.0
    });
    middle.map_or(0.0, |contrast| contrast.min(cap))
}

/// The fainter a contour is, the longer it must be.
fn is_more_than_a_speck(contour: &[Edgel], strong: f32) -> bool {
    /// In edgels of strong contrast.
    const LEAST_MASS: f32 = 3.0;

    contour.iter().map(|edgel| (edgel.contrast / strong).min(1.0)).sum::<f32>() >= LEAST_MASS
}
