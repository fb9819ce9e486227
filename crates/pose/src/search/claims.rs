//! Which fits stand. Two clash only if they claim the same edges, however much their boxes overlap.

use aog_numeric::sort_by_number;
use aog_vision::{ByPlace, Point, Rect};

use super::fit::Fit;
use super::symmetry::margin;
use crate::features::placed::Placed;
use crate::model::template::Template;

/// A fit goes if better ones claim more than this of what it found. Parts that touch, and boxes that take in a bit of the
/// next part, share less.
const CLASH: f32 = 0.45;
/// Or if one that its middle lies on claims this much. It is then that part again, slid along its sides.
const SLID: f32 = 0.08;

/// Edges outside the image are missed, and cost this much more. About a sixth of a part may then lie there.
const OUTSIDE_PRICE: f32 = 1.0;

/// The fits that stand, best first.
pub(super) fn settle(templates: &[Template], mut fits: Vec<Fit>, frame: Rect) -> Vec<Fit> {
    // Of those that are accepted, a whole comes before what it contains: by the length of the edges found, less those missed.
    sort_by_number(&mut fits, |fit| {
        let template = &templates[fit.template];
        let length = template.layout.weight * template.cell * fit.pose.scale;
        if fit.score(templates) >= 0.0 { -length * fit.evidence.powi(4) } else { -fit.score(templates) }
    });
    let extent = |fit: &Fit| templates[fit.template].extent_at(&fit.pose);
    let mut by_place = ByPlace::new(fits.iter().map(extent));
    let mut kept = Vec::<Fit>::new();
    for fit in fits {
        let own = extent(&fit);
        let meets = |&other: &usize| extent(&kept[other]).intersection(&own).area() > 0.0;
        let claims: Vec<_> =
            by_place.near(&own).filter(meets).map(|other| (other, claimed(templates, &fit, &kept[other]))).collect();
        let share = |claims: &[(usize, Vec<bool>)]| {
            let is_claimed = |edge: usize| claims.iter().any(|claim| claim.1[edge]);
            found_weight(templates, &fit, is_claimed) / found_weight(templates, &fit, |_| true)
        };
        let is_slid = |claim: &[(usize, Vec<bool>)]| {
            let other = &kept[claim[0].0];
            share(claim) > SLID && templates[other.template].layout.covers(other.pose.to_model(fit.pose.origin))
        };
        if share(&claims) <= CLASH && !claims.chunks(1).any(is_slid) {
            by_place.insert(&own, kept.len());
            kept.push(fit);
        } else if let Some(&[(other, _)]) = claims.chunks(1).find(|claim| share(claim) > CLASH)
            && beats_twin(templates, &fit, &kept[other])
        {
            kept[other] = fit;
        }
    }
    let uncovered = |(index, fit): (usize, &Fit)| {
        let others: Vec<&Fit> =
            by_place.near(&extent(fit)).filter(|&other| other != index).map(|other| &kept[other]).collect();
        match templates[fit.template].share_outside(&fit.pose, frame) {
            0.0 => evidence_in_pile(templates, fit, &others),
            outside => fit.evidence - OUTSIDE_PRICE * outside,
        }
    };
    let evidence: Vec<f32> = kept.iter().enumerate().map(uncovered).collect();
    kept.iter_mut().zip(evidence).for_each(|(fit, evidence)| fit.evidence = evidence);
    sort_by_number(&mut kept, |fit| -fit.score(templates));
    kept
}

fn found_weight(templates: &[Template], fit: &Fit, counts: impl Fn(usize) -> bool) -> f32 {
    let edges = templates[fit.template].edges.iter().zip(&fit.found).enumerate();
    edges.filter(|(index, _)| counts(*index)).map(|(_, (edge, found))| edge.weight * found).sum()
}

/// For each edge of a fit, whether another fit has found it.
fn claimed(templates: &[Template], fit: &Fit, other: &Fit) -> Vec<bool> {
    /// The cells by which two fits of one edge may differ. If their light sides differ, they may be parts that touch.
    const SAME_PLACE: f32 = 2.5;
    const SAME_PLACE_IF_OPPOSED: f32 = 0.8;
    /// The cosine of the angle up to which two edges run alike.
    const PARALLEL: f32 = 0.85;

    let theirs = &templates[other.template];
    let placed = Placed::new(&fit.pose.seen_from(&other.pose));
    let cell = theirs.cell.max(templates[fit.template].cell * placed.scale);
    let edges = templates[fit.template].edges.iter().map(|edge| {
        let at = placed.point(edge.mark.at);
        theirs.layout.nearest(at).is_some_and(|index| {
            let mark = theirs.edges[index].mark;
            let cosine = placed.direction(edge.mark.normal).dot(mark.normal);
            let reach = cell * if cosine > 0.0 { SAME_PLACE } else { SAME_PLACE_IF_OPPOSED };
            other.found[index] > 0.0 && (at - mark.at).dot(mark.normal).abs() <= reach && cosine.abs() >= PARALLEL
        })
    });
    edges.collect()
}

/// Near twins are judged by the edges that each has and the other's example lacks.
fn beats_twin(templates: &[Template], fit: &Fit, other: &Fit) -> bool {
    /// Light and cover take edges away more often than chance brings them, so this much of one speaks for neither.
    const EVEN: f32 = 0.35;

    // The votes of those that are there less those of the rest, and their margin.
    let lead = |own: &Fit, rival: &Fit| {
        let template = &templates[own.template];
        let twin = template.twins.iter().find(|twin| twin.template == rival.template)?;
        let vote = |&index: &u16| {
            template.edges[usize::from(index)].vote() * (own.traces[usize::from(index)] - EVEN) / (1.0 - EVEN)
        };
        Some((twin.telling.iter().map(vote).sum::<f32>(), margin(template, &twin.telling)))
    };
    let (Some((own, own_margin)), Some((theirs, their_margin))) = (lead(fit, other), lead(other, fit)) else {
        return false;
    };
    // The one of the wrong size, or whose ends are missing, has less evidence than edges.
    let price =
        |fit: &Fit| found_weight(templates, fit, |_| true) / templates[fit.template].layout.weight - fit.evidence;
    let is_decided =
        (own - theirs).abs() > 0.5 * own_margin.max(their_margin) && (price(fit) - price(other)).abs() < 0.05;
    if is_decided { own > theirs } else { fit.evidence > other.evidence }
}

/// The evidence of a fit when the edges that other parts may hide are hardly asked for.
fn evidence_in_pile(templates: &[Template], fit: &Fit, others: &[&Fit]) -> f32 {
    /// The least score of a part that hides another. Two silhouettes hide each other, so it is below 0.
    const LEAST_COVER: f32 = -1.3;
    /// In radii. Fits whose middles are closer are more likely two tries at one thing, unless one of them is accepted.
    const APART: f32 = 0.6;
    const APART_IF_ACCEPTED: f32 = 0.15;
    /// The least evidence of what shows.
    const LEAST_SHOWN: f32 = 0.42;
    /// Parts in a pile cross. A fit that shares more than this of its edges is a piece of another part.
    const MOST_SHARED: f32 = 0.15;
    /// What a hidden edge is forgiven.
    const FORGIVEN: f32 = 0.8;
    /// What a fit pays whose very middle lies on a cover, since the markings of that may pass for its edges.
    const DEEP_PRICE: f32 = 0.06;

    let template = &templates[fit.template];
    let extent = template.extent_at(&fit.pose);
    let mut is_hidden = vec![false; template.edges.len()];
    let mut price = 0.0;
    let mut is_own = vec![true; template.edges.len()];
    for other in others.iter().filter(|other| other.score(templates) >= LEAST_COVER) {
        let theirs = &templates[other.template];
        let apart = (other.pose.origin - fit.pose.origin).length() / (template.layout.radius * fit.pose.scale);
        let is_apart = apart >= if other.score(templates) >= 0.0 { APART_IF_ACCEPTED } else { APART };
        if is_apart && theirs.extent_at(&other.pose).intersection(&extent).area() > 0.0 {
            let placed = Placed::new(&fit.pose.seen_from(&other.pose));
            if theirs.layout.covers(placed.point(Point::default())) {
                price = DEEP_PRICE;
            }
            for (index, is_claimed) in claimed(templates, fit, other).into_iter().enumerate() {
                is_hidden[index] |= theirs.layout.covers(placed.point(template.edges[index].mark.at));
                is_own[index] &= !is_claimed;
            }
        }
    }
    let hidden = template.edges.iter().enumerate().filter(|(index, _)| is_hidden[*index]);
    let hidden: f32 =
        hidden.map(|(index, edge)| edge.weight * (1.0 - f32::from(is_own[index]) * fit.found[index])).sum();
    let shown =
        fit.evidence * found_weight(templates, fit, |edge| is_own[edge]) / found_weight(templates, fit, |_| true);
    let evidence = shown / (1.0 - FORGIVEN * hidden / template.layout.weight) - price;
    if shown >= LEAST_SHOWN.max((1.0 - MOST_SHARED) * fit.evidence) { evidence.max(fit.evidence) } else { fit.evidence }
}
