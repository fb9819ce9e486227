//! The last digits of a pose, from the image's own pixels.
//!
//! Each probe compares the grey levels across an edge with the example's, as Lucas and Kanade do, under a brightness and
//! contrast of its own. What it leaves unexplained lowers its weight, and probes on edges that were not found have none.

use aog_numeric::median;
use aog_vision::Pose;

use super::fit::Fit;
use super::least_squares::{Observation, solve};
use crate::features::greys::{Greys, Level};
use crate::features::placed::{Placed, tangent};
use crate::model::edge::{Mark, PROBE_STEPS, Probe, Probes};
use crate::model::template::Template;

pub(super) fn polish(template: &Template, greys: &Greys, fit: &Fit) -> Pose {
    /// Steps of fewer pixels than this read only the interpolation.
    const LEAST_STEP: f32 = 0.7;
    /// For each round, the residual in steps up to which no edge is a stray one.
    const TOLERANCES: [f32; 4] = [3.0, 2.0, 1.4, 1.4];
    /// A finer level is not used if its variance is so many times as great, as it is on blurred edges.
    const WORSE: f32 = 1.5;

    let is_found = |probe: &&Probe| template.layout.nearest(probe.mark.at).is_some_and(|edge| fit.found[edge] > 0.3);
    let mut pose = fit.pose;
    let mut known = 0.0;
    for (index, Probes { spacing, probes }) in template.probes.iter().enumerate() {
        if index > 0 && spacing * pose.scale < LEAST_STEP {
            break;
        }
        let probes: Vec<&Probe> = probes.iter().filter(is_found).collect();
        let level = greys.level(spacing * fit.pose.scale * 1.2);
        let is_last = index + 1 == template.probes.len() || 0.5 * spacing * pose.scale < LEAST_STEP;
        for (round, &tolerance) in TOLERANCES.iter().enumerate().take(if is_last { TOLERANCES.len() } else { 2 }) {
            let observations = observe(&probes, level, &pose, *spacing, tolerance);
            let information: f32 = observations.iter().map(|it| it.weight).sum();
            if round == 0 && WORSE * information < known {
                return pose;
            }
            known = information;
            let Some(moved) = solve(&observations, template.layout.radius, fit.freedom.turns) else { return pose };
            pose = pose.compose(&moved);
        }
    }
    pose
}

/// Their weights are inverse variances.
fn observe(probes: &[&Probe], level: &Level, pose: &Pose, spacing: f32, tolerance: f32) -> Vec<Observation> {
    /// In steps. However clean an edge is, its place is no better known.
    const FINEST: f32 = 0.05;
    /// How far a probe's own residual stands for its noise. That of a jagged edge is large, but cancels along it.
    const OWN: f32 = 0.2;
    /// Tukey's constant, in standard deviations.
    const STRAY: f32 = 4.7;

    let placed = Placed::new(pose);
    let readings: Vec<_> =
        probes.iter().filter_map(|&probe| Some((probe, Reading::new(probe, level, &placed, spacing)?))).collect();
    let usual = median(readings.iter().step_by(readings.len() / 100 + 1).map(|it| it.1.unexplained));
    let observation = |(probe, reading): (&Probe, Reading)| {
        let variance = (usual + OWN * (reading.unexplained - usual)) / reading.steepness + FINEST * FINEST;
        Observation {
            mark: probe.mark,
            offset: reading.shift * spacing,
            weight: probe.trust / (variance * spacing * spacing),
            tolerance: tolerance.max(STRAY * variance.sqrt()) * spacing,
        }
    };
    readings.into_iter().map(observation).collect()
}

struct Reading {
    /// In steps.
    shift: f32,
    /// The sum of the squared slopes, at the image's contrast.
    steepness: f32,
    /// The variance of a grey level about the fit.
    unexplained: f32,
}

impl Reading {
    fn new(probe: &Probe, level: &Level, placed: &Placed, spacing: f32) -> Option<Self> {
        /// In steps; the fit is linear only so far.
        const MOST_SHIFT: f32 = 2.5;

        let seen = levels_across(level, placed, probe.mark, spacing)?;
        let gain = dot(&seen, &probe.levels) / dot(&probe.levels, &probe.levels);
        let slopes = dot(&probe.slopes, &probe.slopes);
        let shift = -dot(&seen, &probe.slopes) / (gain * slopes);
        let steepness = gain * gain * slopes;
        let explained = gain * dot(&seen, &probe.levels) + shift * shift * steepness;
        let unexplained = (dot(&seen, &seen) - explained).max(0.0) / (PROBE_STEPS - 3) as f32;
        (shift.abs() < MOST_SHIFT && steepness > 0.0).then_some(Self { shift, steepness, unexplained })
    }
}

pub(crate) fn dot(a: &[f32; PROBE_STEPS], b: &[f32; PROBE_STEPS]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The grey levels at `N` steps across an edge, less their mean. Each is the mean of two along the edge.
#[inline]
pub(crate) fn levels_across<const N: usize>(
    level: &Level,
    placed: &Placed,
    mark: Mark,
    spacing: f32,
) -> Option<[f32; N]> {
    let step = placed.vector(mark.normal * spacing);
    let aside = placed.vector(tangent(mark.normal) * (0.5 * spacing));
    let first = placed.point(mark.at) - step * (N / 2) as f32;
    let mut levels = [0.0; N];
    for (index, mean) in levels.iter_mut().enumerate() {
        let at = first + step * index as f32;
        *mean = 0.5 * (level.at(at - aside)? + level.at(at + aside)?);
    }
    let mean = levels.iter().sum::<f32>() / N as f32;
    Some(levels.map(|level| level - mean))
}
