//! Parts that are learned before their parent: those that the user boxed, and those of a borrowed model.

use std::sync::Arc;

use aog_numeric::sort_by_number;
use aog_vision::Point;
use aog_vision::terminals::TerminalKind;

use super::congealing::Aspect;
use super::pieces::SLACK;
use super::sample::Sample;
use crate::features::cells::{Cell, cell, cells_in, holds, minus, moved, point};
use crate::features::turn::Turn;
use crate::model::node::{Child, Node};
use crate::search::fit::HitCounts;
use crate::search::place::{Matcher, Placement, Window};

const MOST_SLACK: i32 = 8;
/// A borrowed part is taken if this share of the examples show it.
const BORROWED_SHARE: f32 = 0.7;

/// A part, and where it was seen.
pub(super) struct Slot {
    pub(super) node: Arc<Node>,
    /// The object, and a cell of its response map.
    pub(super) occurrences: Vec<(usize, Cell)>,
}

/// The share of its elements that a part must show to count as seen.
pub(super) fn least_found(kind: TerminalKind) -> f32 {
    if kind == TerminalKind::Gabor { 0.65 } else { 0.85 }
}

/// The best placement of a node with its anchor in a window, and the share of it that is found there.
pub(super) fn locate<'n>(node: &'n Node, sample: &Sample, window: Window) -> (Placement<'n>, f32) {
    let matcher = Matcher::upright(&sample.responses);
    let placed = node.branches.iter().map(|branch| {
        let placement = matcher.place(branch, matcher.best(branch, window).0);
        let found = HitCounts::of(&placement, Turn::default(), &sample.responses, &sample.strokes).found();
        (placement, found)
    });
    placed.max_by(|a, b| a.1.total_cmp(&b.1)).expect("a node has a branch")
}

/// Looks for a borrowed part all over the samples, and erases it from them if most show it.
pub(super) fn borrowed(node: &Arc<Node>, samples: &mut [Sample]) -> Option<Slot> {
    let mut erased = samples.to_vec();
    let seen: Vec<_> = erased.iter_mut().map(|sample| erase_all(node, sample)).collect();
    let showing = seen.iter().filter(|occurrences| !occurrences.is_empty()).count();
    (showing as f32 >= BORROWED_SHARE * samples.len() as f32).then(|| {
        samples.clone_from_slice(&erased);
        Slot { node: node.clone(), occurrences: seen.concat() }
    })
}

/// Erases each copy of a part from a sample, the best first, and says where they were.
fn erase_all(node: &Node, sample: &mut Sample) -> Vec<(usize, Cell)> {
    let kind = sample.kind();
    let side = 2 * SLACK + 1;
    let mut occurrences = Vec::new();
    let centres = cells_in(sample.bounds).filter(|(x, y)| x % side == 0 && y % side == 0);
    let mut found: Vec<_> = centres.map(|centre| locate(node, sample, Window::around(centre, SLACK))).collect();
    sort_by_number(&mut found, |(_, share)| -share);
    for (placement, _) in &found {
        let bounds = moved(placement.branch.bounds, point(placement.at));
        let is_inside = bounds.intersection(&sample.bounds.grown(1.0)).area() > 0.8 * bounds.area();
        // Asked again, since an earlier occurrence may have taken its strokes.
        if is_inside
            && HitCounts::of(placement, Turn::default(), &sample.responses, &sample.strokes).found()
                >= least_found(kind)
        {
            sample.strokes.erase(placement.footprint(Turn::default(), kind));
            occurrences.push((sample.object, placement.at));
        }
    }
    occurrences
}

impl Slot {
    /// Its uses in an aspect: one for each place where half of the members show it, be it boxed there or not.
    pub(super) fn uses(&self, aspect: &Aspect) -> Vec<Child> {
        let offsets = |member: &Sample| {
            let own = self
                .occurrences
                .iter()
                .filter(|&&(object, at)| object == member.object && holds(member.bounds.grown(1.0), at));
            own.map(|&(_, at)| minus(at, member.anchor)).collect::<Vec<_>>()
        };
        let seen: Vec<Vec<Cell>> = aspect.members.iter().map(offsets).collect();
        let mut places: Vec<Vec<Cell>> = Vec::new();
        let apart = |a: Cell, b: Cell| (a.0 - b.0).abs().max((a.1 - b.1).abs());
        for offsets in &seen {
            let mut free: Vec<usize> = (0..places.len()).collect();
            for &at in offsets {
                let nearest = free.iter().copied().min_by_key(|&place| apart(places[place][0], at));
                match nearest.filter(|&place| apart(places[place][0], at) <= MOST_SLACK) {
                    Some(place) => {
                        places[place].push(at);
                        free.retain(|&other| other != place);
                    }
                    None => places.push(vec![at]),
                }
            }
        }
        let child = |offsets: &Vec<Cell>| {
            let at = cell(Point::mean(offsets.iter().map(|&at| point(at))));
            let slack = offsets.iter().map(|&other| apart(at, other) + 1).fold(SLACK, i32::max).min(MOST_SLACK);
            let child = Child { node: self.node.clone(), at, slack };
            let shows = |member: &&Sample| {
                let placement = Matcher::upright(&member.responses).place_child(&child, member.anchor);
                HitCounts::of(&placement, Turn::default(), &member.responses, &member.whole).found()
                    >= least_found(member.kind()) - 0.15
            };
            (2 * offsets.len().max(aspect.members.iter().filter(shows).count()) >= aspect.members.len())
                .then_some(child)
        };
        places.iter().filter_map(child).collect()
    }
}
