//! Moving a template onto the image's edges, and counting those that it finds.

use aog_numeric::{argmax, median};
use aog_vision::{Pose, Rect};

use super::least_squares::{Observation, solve};
use crate::features::gradients::Gradients;
use crate::features::greys::Greys;
use crate::features::placed::Placed;
use crate::model::edge::{EDGE_STEPS, Edge, Likeness};
use crate::model::template::Template;

/// With less evidence, a fit is not even a near miss.
const LEAST_EVIDENCE: f32 = 0.35;

#[derive(Debug, Clone)]
pub(crate) struct Fit {
    /// Its place in the model.
    pub(crate) template: usize,
    pub(crate) pose: Pose,
    pub(crate) freedom: Freedom,
    pub(crate) evidence: f32,
    /// The mean correlation of its edges at their very places.
    pub(crate) closeness: f32,
    /// Its contrast over the example's.
    pub(crate) gain: f32,
    /// For each edge, from 0 to 1: whether it was found, as it is in a part that is a little bent or tilted.
    pub(crate) found: Vec<f32>,
    /// Whether there is a trace of it at its very place.
    pub(crate) traces: Vec<f32>,
}

impl Fit {
    pub(crate) fn score(&self, templates: &[Template]) -> f32 {
        templates[self.template].calibration.score(self.evidence)
    }
}

/// What a fit may change besides its place.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Freedom {
    pub(crate) turns: bool,
    pub(crate) scales: (f32, f32),
}

impl Freedom {
    pub(crate) fn near(scale: f32) -> Self {
        /// A whole step between two scans.
        const FACTOR: f32 = 1.12;

        Self { turns: true, scales: (scale / FACTOR, scale * FACTOR) }
    }
}

/// The gradients that fits at about this place and scale read, at any turn.
pub(crate) fn window(template: &Template, greys: &Greys, pose: &Pose) -> Gradients {
    /// In cells: for the profiles, and for what the fit moves.
    const ROOM: f32 = 10.0;

    let reach = (template.layout.radius + ROOM * template.cell) * pose.scale;
    Gradients::over(greys, Rect::around([pose.origin]).grown(reach), template.cell * pose.scale)
}

/// From a pose whose edges are up to two cells off. `None` if too few of them are there.
pub(crate) fn fit(
    template: &Template,
    index: usize,
    window: &Gradients,
    mut pose: Pose,
    freedom: Freedom,
) -> Option<Fit> {
    /// For each round, the residual in cells from which an edge is a stray one.
    const TOLERANCES: [f32; 4] = [4.0, 3.0, 2.0, 1.5];
    /// About so many edges move the template, in all rounds but the last.
    const SAMPLED: usize = 128;

    for (round, tolerance) in TOLERANCES.into_iter().enumerate() {
        let placed = window.place(&pose);
        let every = if round + 1 == TOLERANCES.len() { 1 } else { (template.edges.len() / SAMPLED).max(1) };
        let observe = |edge: &Edge| {
            let (shift, likeness) = seek(edge, template.cell, window, &placed);
            let weight = edge.weight * edge.sharpness * likeness.presence(likeness.gain);
            Observation { mark: edge.mark, offset: shift * template.cell, weight, tolerance: tolerance * template.cell }
        };
        let observations: Vec<_> = template.edges.iter().step_by(every).map(observe).collect();
        if (observations.iter().filter(|it| it.weight > 0.0).count() as f32)
            < LEAST_EVIDENCE * observations.len() as f32
        {
            return None;
        }
        pose = pose.compose(&solve(&observations, template.layout.radius, freedom.turns)?);
        pose.scale = pose.scale.clamp(freedom.scales.0, freedom.scales.1);
    }
    Some(count(template, index, window, pose, freedom)).filter(|fit| fit.evidence >= LEAST_EVIDENCE)
}

/// The shift across an edge, in cells, at which its profile correlates best.
fn seek(edge: &Edge, cell: f32, window: &Gradients, placed: &Placed) -> (f32, Likeness) {
    const REACH: usize = 2;
    /// What a correlation loses for each cell of shift, and if dark and light are swapped.
    const SHIFT_PRICE: f32 = 0.02;
    const SWAP_PRICE: f32 = 0.1;

    let seen = window.profile::<{ EDGE_STEPS + 2 * REACH }>(placed, edge.mark.at, edge.mark.normal, cell);
    let all: [Likeness; 2 * REACH + 1] = std::array::from_fn(|step| edge.likeness(&seen[step..]));
    let merit = |(step, it): (usize, &Likeness)| {
        it.correlation.abs() - SHIFT_PRICE * step.abs_diff(REACH) as f32 - SWAP_PRICE * f32::from(it.correlation < 0.0)
    };
    let best = argmax(all.iter().enumerate().map(merit));
    let middle = best.clamp(1, 2 * REACH - 1);
    let [before, at, after] =
        [middle - 1, middle, middle + 1].map(|step| all[step].correlation * all[best].correlation);
    let bend = 2.0 * at - before - after;
    let top = if bend > 1e-4 { middle as f32 + 0.5 * (after - before) / bend } else { best as f32 };
    (top.clamp(best as f32 - 0.5, best as f32 + 0.5) - REACH as f32, all[best])
}

/// How an edge compares with what lies `shift` cells across from its place.
pub(crate) fn likeness(template: &Template, edge: &Edge, window: &Gradients, placed: &Placed, shift: f32) -> Likeness {
    let at = edge.mark.at + edge.mark.normal * (shift * template.cell);
    edge.likeness(&window.profile::<EDGE_STEPS>(placed, at, edge.mark.normal, template.cell))
}

/// The evidence at a pose.
pub(crate) fn count(template: &Template, index: usize, window: &Gradients, pose: Pose, freedom: Freedom) -> Fit {
    /// The cells by which an edge may be off, and what that leaves of its correlation.
    const SLACKS: [(f32, f32); 4] = [(-0.6, 1.0), (0.6, 1.0), (-1.4, 0.83), (1.4, 0.83)];
    /// What an edge counts whose dark and light are swapped, as on a ground of two tones.
    const ODD: f32 = 0.6;
    /// What a silhouette counts in which most are swapped, as it is on another ground.
    const NEGATIVE: f32 = 0.95;
    /// With less of the example's contrast, it is a stain or a reflection.
    const LEAST_GAIN: f32 = 0.1;
    /// An edge with this correlation needs no slack, and tells the gain.
    const CLEAR: f32 = 0.85;

    let placed = window.place(&pose);
    let at = |edge: &Edge, shift: f32| likeness(template, edge, window, &placed, shift);
    let exact: Vec<Likeness> = template.edges.iter().map(|edge| at(edge, 0.0)).collect();
    let slack = |(edge, &exact): (&Edge, &Likeness)| {
        let shifts = SLACKS.into_iter().filter(|_| exact.correlation.abs() < CLEAR);
        let better = |a: Likeness, b: Likeness| if b.correlation.abs() > a.correlation.abs() { b } else { a };
        let shifted = |(shift, left): (f32, f32)| {
            let likeness = at(edge, shift);
            Likeness { correlation: left * likeness.correlation, ..likeness }
        };
        shifts.map(shifted).fold(exact, better)
    };
    let near: Vec<Likeness> = template.edges.iter().zip(&exact).map(slack).collect();
    let clear = || template.edges.iter().zip(&near).filter(|(_, it)| it.correlation.abs() >= CLEAR);
    let gain = median(clear().filter(|(edge, _)| edge.weight > 0.5).map(|(_, it)| it.gain)).max(4.0 * LEAST_GAIN);
    let is_negative =
        template.is_silhouette && clear().map(|(edge, it)| edge.weight * it.correlation).sum::<f32>() < 0.0;
    let presence = |it: &Likeness| it.presence(gain) * if (it.correlation < 0.0) == is_negative { 1.0 } else { ODD };
    let found: Vec<f32> = near.iter().map(presence).collect();
    let evidence = share(template, &found) * if is_negative { NEGATIVE } else { 1.0 };
    let closeness = template.edges.iter().zip(&exact).map(|(edge, it)| edge.weight * it.correlation.abs()).sum::<f32>()
        / template.layout.weight;
    Fit {
        template: index,
        pose,
        freedom,
        evidence,
        closeness,
        gain,
        found,
        traces: exact.iter().map(|it| it.trace(gain)).collect(),
    }
}

/// The share of the edges that were found. Any line has the sides of a slender part, so its ends must be there too.
fn share(template: &Template, found: &[f32]) -> f32 {
    /// Up to this slenderness they count as any edge does. Those of a mere line would count alone.
    const STOUT: f32 = 0.3;

    let layout = &template.layout;
    let mean = |weight: &dyn Fn(&Edge) -> f32| {
        let sum: f32 = template.edges.iter().zip(found).map(|(edge, found)| weight(edge) * found).sum();
        sum / template.edges.iter().map(weight).sum::<f32>().max(1e-6)
    };
    let all = mean(&|edge| edge.weight);
    let ends = mean(&|edge| edge.weight * edge.mark.normal.dot(layout.lengthwise).powi(4));
    all - ((layout.slenderness - STOUT) / (1.0 - STOUT)).max(0.0) * (all - ends).max(0.0)
}
