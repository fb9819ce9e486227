//! Trained classifiers as terminals: a linear probe on the features of a pretrained network, with a plane for each large
//! part, and for masks one of the object's pixels.
//!
//! A part's response is then mostly the log-likelihood ratio that its plane gives. The network knows what lies where to
//! about a patch; the templates, the colours and shape regression place edges and keypoints from there.

use std::ops::Range;

use aog_numeric::normalised;
use aog_vision::{CellFeatures, Point, Probe, Rect};
use ndarray::{Array1, s};

use super::Rule;

/// What a class has learned of a feature map.
#[derive(Debug, Clone)]
pub(crate) struct Terminals {
    pub(crate) probe: Probe,
    /// For each part, its plane.
    pub(crate) of_part: Vec<Option<usize>>,
    /// The plane of the object's pixels.
    pub(crate) figure: Option<usize>,
    /// The mean direction of the objects' [`pooled`] features.
    pub(crate) prototype: Array1<f32>,
    /// What held-out objects reach: the mean of their parts' planes, and the cosine with the prototype.
    pub(crate) usual_fit: f32,
    pub(crate) usual_likeness: f32,
    /// The power of the likeness in the evidence. It is higher the less the objects vary.
    pub(crate) strictness: f32,
    pub(crate) parameters: TerminalParameters,
}

/// The constants that a class was trained with.
#[derive(Debug, Clone, Copy)]
pub(crate) struct TerminalParameters {
    /// The weight in a part's response of its template's, and of its plane's logarithm.
    pub(crate) template_gain: f32,
    pub(crate) plane_gain: f32,
    /// The share of the usual fit below which a plane says no more against a part.
    pub(crate) floor: f32,
    /// The shares of the usual fit that any parse reaches, and above which more says nothing; and its power in the evidence.
    pub(crate) fit_range: [f32; 2],
    pub(crate) fit_power: f32,
    /// The log odds of a pixel for each unit of the figure's plane, and the weight of the shape prior's beside them.
    pub(crate) figure_gain: f32,
    pub(crate) shape_gain: f32,
    pub(crate) rule: Rule,
}

impl TerminalParameters {
    /// Chosen on three classes of masks and on people together. Half or twice any gain changes little.
    pub(crate) const USUAL: Self = Self {
        template_gain: 0.7,
        plane_gain: 3.0,
        floor: 0.04,
        fit_range: [0.15, 1.15],
        fit_power: 0.7,
        figure_gain: 9.0,
        shape_gain: 0.4,
        rule: Rule::SHARPENED,
    };
}

impl Terminals {
    /// What a value of its plane adds to a part's response.
    pub(crate) fn response(&self) -> impl Fn(f32) -> f32 + use<> {
        let TerminalParameters { plane_gain, floor, .. } = self.parameters;
        let unit = (floor * self.usual_fit).recip();
        move |value| plane_gain * aog_vision::figure::maths::ln(1.0 + unit * value.max(0.0))
    }

    /// A part's usual response, from that of its template.
    pub(crate) fn usual_response(&self, part: usize, template: f32) -> f32 {
        self.parameters.template_gain * template + self.of_part[part].map_or(0.0, |_| self.response()(self.usual_fit))
    }

    /// About 1 for a usual object. Both must hold: another animal has the parts, and a wrong parse of this one the
    /// likeness.
    pub(crate) fn evidence(&self, fit: f32, likeness: f32) -> f32 {
        let TerminalParameters { fit_range: [chance, best], fit_power, .. } = self.parameters;
        let fit = ((fit / self.usual_fit).min(best) - chance).max(0.0) / (1.0 - chance);
        (likeness / self.usual_likeness).clamp(0.0, 2.0).powf(self.strictness) * fit.powf(fit_power)
    }
}

/// The direction of the mean of some channels over an object: at its parts, and within the first `outline` of them.
pub(crate) fn pooled(features: &CellFeatures, channels: Range<usize>, parts: &[Point], outline: usize) -> Array1<f32> {
    let (outline, inner) = parts.split_at(outline);
    let bounds = Rect::around(outline.iter().copied());
    let within = features.grid.centres().filter(|&centre| bounds.holds(centre) && encloses(outline, centre));
    let mut sum = Array1::zeros(channels.len());
    for cell in within.chain(inner.iter().copied()).filter_map(|point| features.grid.cell_at(point)) {
        sum += &features.values.slice(s![cell, channels.clone()]);
    }
    normalised(sum)
}

/// By the even-odd rule.
fn encloses(polygon: &[Point], point: Point) -> bool {
    let crosses = |&(&a, &b): &(&Point, &Point)| {
        (a.y > point.y) != (b.y > point.y) && ((b - a).cross(point - a) > 0.0) == (b.y > a.y)
    };
    polygon.iter().zip(polygon.iter().cycle().skip(1)).filter(crosses).count() % 2 == 1
}
