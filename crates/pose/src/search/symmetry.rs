//! The choice among poses that look alike.
//!
//! Most edges fit them all, and only add noise to a comparison. So two poses are compared on the edges that tell them
//! apart. Where those say nothing, the plainer one stands: unmirrored, and then the least turned.

use aog_detect::Range;
use aog_vision::Pose;
use aog_vision::conventions::wrapped;

use super::fit::{Fit, Freedom, fit, likeness};
use crate::features::gradients::Gradients;
use crate::model::template::{Symmetry, Template};

/// The degrees by which a part may lie beyond the turns that were asked for.
pub(super) const SLACK: f32 = 8.0;

pub(super) fn is_wanted(range: &Range, pose: &Pose) -> bool {
    range.degrees_beyond(pose.angle) <= SLACK && (range.mirror || !pose.mirrored)
}

/// The fit at the pose that the telling edges are for.
pub(super) fn choose(template: &Template, window: &Gradients, range: &Range, mut own: Fit) -> Fit {
    /// A better pose may show a still better one.
    const ROUNDS: usize = 3;
    /// Light from one side favours one facing, so a mirror image must lead by so many margins.
    const MIRROR_LEAD: f32 = 2.0;

    let mut rivals = compare(template, window, range, &own);
    for _ in 0..ROUNDS {
        let best = rivals.iter().filter(|rival| rival.lead > 1.0).max_by(|a, b| a.gain.total_cmp(&b.gain));
        let Some(better) = best.and_then(|rival| moved(template, window, &own, rival.pose, own.freedom)) else { break };
        own = better;
        rivals = compare(template, window, range, &own);
    }
    let is_tied =
        |rival: &&Rival| rival.lead >= if own.pose.mirrored && !rival.pose.mirrored { -MIRROR_LEAD } else { -1.0 };
    let oddness = |pose: &Pose| 360.0 * f32::from(pose.mirrored) + (wrapped(pose.angle) - 1e-3).abs();
    let plainest =
        rivals.iter().filter(is_tied).map(|rival| rival.pose).min_by(|a, b| oddness(a).total_cmp(&oddness(b)));
    let plainest = plainest.filter(|pose| oddness(pose) < oddness(&own.pose));
    let has_no_angle = rivals.iter().filter(|rival| rival.lead < -1.0).count() <= rivals.len() / 2;
    let other = match (template.pivot, plainest) {
        (Some(pivot), _) if has_no_angle => {
            let upright =
                Pose { origin: own.pose.to_image(pivot), ..Pose::scaled(own.pose.scale) }.shifted(pivot * -1.0);
            moved(template, window, &own, upright, Freedom { turns: false, ..own.freedom })
        }
        (_, pose) => pose.and_then(|pose| moved(template, window, &own, pose, own.freedom)),
    };
    other.unwrap_or(own)
}

/// The fit from another pose, unless it is clearly worse.
fn moved(template: &Template, window: &Gradients, own: &Fit, pose: Pose, freedom: Freedom) -> Option<Fit> {
    const MOST_LOSS: f32 = 0.08;
    /// So much of a mirror image's evidence may be due to shadows. It is given up, unless that loses the part.
    const SHADOWS: f32 = 0.2;

    let mut least = own.evidence - MOST_LOSS;
    if own.pose.mirrored && !pose.mirrored {
        least = least.min((own.evidence - SHADOWS).max(template.calibration.threshold));
    }
    fit(template, own.template, window, pose, freedom).filter(|other| other.evidence > least)
}

struct Rival {
    pose: Pose,
    /// The votes of the telling edges that it finds, less those of the ones which the fit finds.
    gain: f32,
    /// The same in margins. Within one, chance may have made it.
    lead: f32,
}

fn compare(template: &Template, window: &Gradients, range: &Range, own: &Fit) -> Vec<Rival> {
    let rival = |symmetry: &Symmetry| {
        let pose = Some(own.pose.compose(&symmetry.pose)).filter(|pose| is_wanted(range, pose))?;
        let placed = window.place(&pose);
        let here = window.place(&own.pose);
        let gain = |&index: &u16| {
            let edge = &template.edges[usize::from(index)];
            let presence = |placed| {
                let likeness = likeness(template, edge, window, placed, 0.0);
                0.5 * (likeness.trace(own.gain) + likeness.presence(own.gain))
                    * if likeness.correlation > 0.0 { 1.0 } else { 0.5 }
            };
            edge.vote() * (presence(&placed) - presence(&here))
        };
        let gain = symmetry.telling.iter().map(gain).sum();
        Some(Rival { pose, gain, lead: gain / margin(template, &symmetry.telling) })
    };
    template.symmetries.iter().filter_map(rival).collect()
}

/// The votes of telling edges that specks and scratches may make up.
pub(super) fn margin(template: &Template, telling: &[u16]) -> f32 {
    /// So many, and this many times the root of all.
    const LEAST: f32 = 0.7;
    const CHANCE: f32 = 0.4;

    LEAST + CHANCE * telling.iter().map(|&index| template.edges[usize::from(index)].vote()).sum::<f32>().sqrt()
}
