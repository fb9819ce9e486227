//! Success against the number of examples.

use anyhow::Result;

use super::trial::Scenario;
use crate::dog::scene::Stage;
use crate::plot::{Axis, Drawing, Plot, Series, panels};
use crate::statistics::Share;
use crate::{Context, Table};

/// The paper's two.
pub(super) const NOISE_LEVELS: [f64; 2] = [0.1, 0.2];
/// The share of successes at which a number of examples counts as enough.
const ENOUGH: f64 = 0.95;

/// What to measure of a scenario.
pub(super) struct Plan {
    pub(super) scenario: Scenario,
    /// The numbers of examples, for each noise level.
    pub(super) counts: [&'static [usize]; 2],
    /// An index into the palette.
    pub(super) colour: usize,
    pub(super) is_dashed: bool,
}

pub(super) struct Curve {
    plan: &'static Plan,
    noise: f64,
    points: Vec<(usize, Share)>,
}

/// For each plan, a curve for each noise level.
pub(super) fn measure(context: &Context, plans: &'static [Plan]) -> Result<Vec<[Curve; 2]>> {
    let stage = Stage::new()?;
    let runs = context.pick(100, 4);
    let curve = |plan: &'static Plan, level: usize| {
        let noise = NOISE_LEVELS[level];
        let all = plan.counts[level];
        let point = |&count: &usize| {
            let purpose = format!("{} {} {noise} {count}", plan.scenario.name, plan.scenario.is_cluttered);
            let results = context.repeat(&purpose, runs, |random| plan.scenario.succeeds(&stage, noise, count, random));
            Ok((count, Share::of(results?)))
        };
        let points = context.pick(all, &[all[0], all[all.len() - 1]]).iter().map(point).collect::<Result<_>>()?;
        anyhow::Ok(Curve { plan, noise, points })
    };
    plans.iter().map(|plan| Ok([curve(plan, 0)?, curve(plan, 1)?])).collect()
}

impl Curve {
    /// The first number of examples from which the curve stays high enough.
    fn enough(&self) -> Option<usize> {
        self.points.iter().rev().take_while(|(_, share)| share.value() >= ENOUGH).last().map(|point| point.0)
    }

    fn summary(&self) -> String {
        let (most, share) = self.points[self.points.len() - 1];
        let short = || format!("over {most} examples ({:.0}% succeed with {most})", 100.0 * share.value());
        self.enough().map_or_else(short, |count| format!("{count} examples"))
    }

    fn series(&self) -> Series {
        let points = self.points.iter().map(|&(count, share)| (count as f64, 100.0 * share.value()));
        let band = self.points.iter().map(|&(count, share)| (count as f64, share.interval()));
        let series = Series::curve(self.plan.scenario.name, points).colour(self.plan.colour);
        let series = series.band(band.map(|(count, (low, high))| (count, 100.0 * low, 100.0 * high)));
        if self.plan.is_dashed { series.dashed() } else { series }
    }
}

/// The examples that a scenario needs, as the end of a sentence.
pub(super) fn needs([low, high]: &[Curve; 2]) -> String {
    format!("{} at q = {} and {} at q = {}", low.summary(), low.noise, high.summary(), high.noise)
}

/// Whether the first scenario reaches the mark with fewer examples than the second, at both noise levels.
pub(super) fn is_quicker(first: &[Curve; 2], second: &[Curve; 2]) -> bool {
    let enough = |curve: &Curve| curve.enough().unwrap_or(usize::MAX);
    first.iter().zip(second).all(|(first, second)| enough(first) < enough(second))
}

pub(super) fn drawing(curves: &[[Curve; 2]]) -> Drawing {
    let panel = |level: usize| {
        let success = Axis::linear("graph exactly right (% of runs)").range(0.0, 100.0);
        let plot = Plot::new(format!("q = {}", NOISE_LEVELS[level]), Axis::log("training examples"), success);
        curves.iter().fold(plot, |plot, pair| plot.with(pair[level].series()))
    };
    panels(&[panel(0), panel(1)], 2)
}

/// Every point, and a summary.
pub(super) fn tables(curves: &[[Curve; 2]]) -> Vec<Table> {
    let mut points = Table::new("success", &["scenario", "q", "examples", "runs", "successes", "low", "high"]);
    for Curve { plan, noise, points: shares } in curves.iter().flatten() {
        for (count, share) in shares {
            let [low, high] = <[f64; 2]>::from(share.interval()).map(|end| format!("{end:.3}"));
            points.push(&[&plan.scenario.name, noise, count, &share.trials, &share.successes, &low, &high]);
        }
    }
    let mut summary = Table::new("enough", &["scenario", "for_95%_at_q_0.1", "for_95%_at_q_0.2"]);
    curves.iter().for_each(|[low, high]| summary.push(&[&low.plan.scenario.name, &low.summary(), &high.summary()]));
    vec![points, summary]
}
