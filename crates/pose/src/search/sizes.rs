//! Which scales are searched. All parts of an image share one *zoom*: their scale over that of the examples.
//!
//! Zoom 1 is searched first. Unless a fit there convinces, other zooms are probed, the nearest first.

use aog_detect::{Class, Error, Observer, Range, Sampling, Seen};
use aog_vision::{ParseSettings, Rotation};

use super::fit::Fit;
use super::pass::Searcher;
use super::scan::angle_step;
use crate::features::greys::Greys;
use crate::model::template::Template;

/// The factor between two scans. Half of it moves the furthest edge by less than a cell.
const STEP: f32 = 1.12;
/// Scales within this share of a zoom are taken to be at it.
const SAME: f32 = 0.03;

/// What `aog-detect` must know to tell a template's turns, and to describe the search.
pub(super) fn class(template: &Template) -> Class {
    let length = template.bounds.width.max(template.bounds.height);
    let pixels = Some((template.scales.0 * length, template.scales.1 * length));
    Class {
        label: template.label.clone(),
        length,
        seen: Seen { pixels, turn: if template.is_turned { 180.0 } else { 0.0 }, ..Seen::UPRIGHT },
        symmetric: false,
        other_turns: if template.is_turned { Rotation::None } else { Rotation::Quarters },
        sampling: Sampling {
            scale_step: STEP,
            anchor: None,
            least_scale: 0.0,
            angle_step: angle_step(template),
            turns_itself: true,
            tile: (0, 0),
            patience: None,
        },
        calibration: template.calibration,
    }
}

/// The fits of all templates, not yet suppressed.
pub(super) fn search(
    templates: &[Template],
    greys: &Greys,
    settings: &ParseSettings,
    observer: Observer,
) -> Result<Vec<Fit>, Error> {
    let searcher = |(index, template)| {
        let class = class(template);
        let mut range = Range::new(&class, (class.length, class.length), &greys.frame, settings);
        if settings.rotation == Rotation::AsTrained && !template.is_turned {
            range = range.turned(class.other_turns);
        }
        Searcher::new(template, index, greys, range, observer)
    };
    let searchers = templates.iter().enumerate().map(searcher).collect();
    let search = Search { templates, searchers, longest: greys.frame.width.hypot(greys.frame.height), settings };
    match settings.size {
        Some(_) => search.at(1.0, false),
        None => search.at_best_zoom(),
    }
}

struct Search<'a> {
    templates: &'a [Template],
    searchers: Vec<Searcher<'a>>,
    /// The image's diagonal.
    longest: f32,
    settings: &'a ParseSettings,
}

/// The fit that says most of the zoom.
#[derive(Clone, Copy)]
struct Leader {
    merit: f32,
    zoom: f32,
}

impl Search<'_> {
    fn at_best_zoom(&self) -> Result<Vec<Fit>, Error> {
        /// A score from which no other zoom is tried.
        const CONVINCING: f32 = 1.0;
        /// What another zoom gives up, since there are so many to get lucky in.
        const ZOOM_PRICE: f32 = 0.8;
        /// The steps to a third and to three times.
        const STEPS: i32 = 10;

        let mut fits = self.at(1.0, false)?;
        let mut best = self.leader(&fits, 1.0);
        let least = self.settings.threshold.min(CONVINCING);
        for power in (1..=STEPS).flat_map(|power| [power, -power]) {
            if best.merit >= CONVINCING {
                break;
            }
            let other = self.leader(&self.at(STEP.powi(power), true)?, STEP.powi(power));
            if other.merit - ZOOM_PRICE > best.merit.max(least) {
                best = Leader { merit: other.merit - ZOOM_PRICE, ..other };
            }
        }
        if best.merit < least || best.zoom.ln().abs() <= SAME {
            best.zoom = 1.0;
        } else {
            fits = self.at(best.zoom, false)?;
        }
        fits.iter_mut().for_each(|fit| fit.evidence -= price(self.beyond(fit, best.zoom)));
        Ok(fits)
    }

    fn at(&self, zoom: f32, is_probe: bool) -> Result<Vec<Fit>, Error> {
        /// With a smaller radius in pixels, a part that training saw larger cannot be told from clutter.
        const LEGIBLE: f32 = 12.0;

        let mut fits = Vec::new();
        for searcher in &self.searchers {
            let radius = searcher.template.layout.radius;
            let legible = (LEGIBLE / radius).min(1.0) / if self.settings.size.is_some() { 2.0 } else { STEP };
            let (least, greatest) = self.scales(searcher.template, zoom);
            let least = least.max(legible);
            let greatest = greatest.min(self.longest / radius);
            let count = (greatest / least).log(STEP).ceil().max(f32::from(least <= greatest));
            for level in 0..if least <= greatest { count as usize } else { 0 } {
                fits.extend(searcher.pass(least * (greatest / least).powf((level as f32 + 0.5) / count), is_probe)?);
            }
        }
        if self.settings.size.is_some() {
            fits.iter_mut().for_each(|fit| fit.evidence -= price(self.beyond(fit, zoom)));
        }
        Ok(fits)
    }

    fn scales(&self, template: &Template, zoom: f32) -> (f32, f32) {
        let length = template.bounds.width.max(template.bounds.height);
        let asked = self.settings.size.map(|(least, greatest)| (least / length, greatest / length));
        asked.unwrap_or((zoom * template.scales.0, zoom * template.scales.1))
    }

    /// The logarithm of the factor by which a fit is larger than it should be at a zoom.
    fn beyond(&self, fit: &Fit, zoom: f32) -> f32 {
        let (least, greatest) = self.scales(&self.templates[fit.template], zoom);
        (fit.pose.scale / fit.pose.scale.clamp(least, greatest)).ln()
    }

    fn leader(&self, fits: &[Fit], zoom: f32) -> Leader {
        /// Of two classes that differ only in size, the one that is nearer to the zoom leads.
        const POINTS_AN_E: f32 = 8.0;

        let leader = |fit: &Fit| {
            let beyond = self.beyond(fit, zoom);
            Leader { merit: fit.score(self.templates) - POINTS_AN_E * beyond.abs(), zoom: zoom * beyond.exp() }
        };
        let best = fits.iter().map(leader).max_by(|a, b| a.merit.total_cmp(&b.merit));
        best.unwrap_or(Leader { merit: f32::NEG_INFINITY, zoom })
    }
}

/// The evidence that a fit of the wrong size loses. A tenth off, it is another part of the same shape.
fn price(beyond: f32) -> f32 {
    const SLOPE: f32 = 4.0;

    SLOPE * (beyond.abs() - SAME).max(0.0)
}
