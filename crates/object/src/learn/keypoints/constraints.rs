//! What the structured learner must achieve on keypoints: each warp beats "no object", and wrong parses near it.

use aog_vision::{Point, Pose};
use rand::RngExt;

use super::preset::Preset;
use super::structure::Plan;
use super::turning;
use super::types::Types;
use crate::learn::joint::{Constraint, Negatives, TruePart, Truth, Visibility, Warp};
use crate::learn::random::{Stream, generator};
use crate::learn::sample::view_around;

pub(super) fn constraints<'a>(
    plan: &Plan,
    types: &Types,
    warps: &[Warp<'a>],
    negatives: &Negatives<'a>,
    preset: &Preset,
    turns: bool,
    seed: u64,
) -> Vec<Constraint<'a>> {
    /// Wrong parses are sought at sizes up to e to this power from the true one.
    const SIZE_DOUBT: f32 = 0.3;
    /// The share of the warps that are set against a wrong turn, in a class that `turns`.
    const WRONG_TURNS: f64 = 0.4;

    let absent = negatives.views(0..preset.empty_views).into_iter();
    let mut constraints: Vec<Constraint> = absent.map(|(pyramid, view)| Constraint::Negative(pyramid, view)).collect();
    for (index, warp) in warps.iter().enumerate() {
        let truth = truth(plan, types, warp, index);
        let mut random = generator(seed, Stream::TrainingViews, index);
        if random.random_bool(preset.contested) {
            let scale = warp.view.pose.scale * (SIZE_DOUBT * (random.random::<f32>() - random.random::<f32>())).exp();
            let view = view_around(&Pose { scale, ..warp.view.pose }, &warp.positive.in_image(), preset.around);
            constraints.push(Constraint::Localisation(warp.positive.pyramid, truth.clone(), view));
        }
        if turns && random.random_bool(WRONG_TURNS) {
            let view = turning::wrong_turn(warp, index, preset.around, seed);
            constraints.push(Constraint::Localisation(warp.positive.pyramid, truth.clone(), view));
        }
        if index < preset.shown {
            constraints.push(Constraint::Positive(warp.positive.pyramid, vec![truth]));
        }
    }
    constraints
}

/// The labels fix the places and the user's branches. The types within a branch are latent.
fn truth(plan: &Plan, types: &Types, warp: &Warp, index: usize) -> Truth {
    /// Cells by which an unlabelled point may lie off the guess.
    const UNLABELLED_SLACK: usize = 3;

    let part = |(part, &position): (usize, &Point)| {
        let labelled = warp.positive.visibility(&plan.nodes[part]) != Visibility::Unlabelled;
        let branches = &types.branches[part];
        let own = types.of_warps[part][index].map(|kind| branches[kind]);
        let allowed = (0..branches.len()).filter(|&kind| Some(branches[kind]) == own).map(|kind| 1 << kind);
        TruePart { position, slack: if labelled { 0 } else { UNLABELLED_SLACK }, labelled, types: allowed.sum() }
    };
    Truth { view: warp.view, parts: warp.positions.iter().enumerate().map(part).collect() }
}
