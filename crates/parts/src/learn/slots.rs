//! Parts that are learned before their parent: those that the user boxed, and those of a borrowed model.

use std::collections::BTreeSet;
use std::sync::Arc;

use aog_vision::Point;
use aog_vision::terminals::TerminalKind;

use super::class::learn_branches;
use super::consensus::Aspect;
use super::dictionary::Dictionary;
use super::pieces::SLACK;
use super::specimen::Specimen;
use crate::Error;
use crate::matching::{Matcher, Placement, Tally, Turn, Window};
use crate::model::{Cell, Child, Node, cell, cells_in, holds, minus, moved, point};

const MOST_SLACK: i32 = 8;
/// A borrowed part is taken if this share of the examples show it.
const BORROWED_SHARE: f32 = 0.7;

/// A part, and where it was seen.
pub(super) struct Slot {
    node: Arc<Node>,
    /// The object, and a cell of its field.
    sightings: Vec<(usize, Cell)>,
}

/// The share of its elements that a part must show to count as seen.
fn least_found(kind: TerminalKind) -> f32 {
    if kind == TerminalKind::Gabor { 0.65 } else { 0.85 }
}

/// The best placement of a node with its anchor in a window, and the share of it that is found there.
fn locate<'n>(node: &'n Node, specimen: &Specimen, window: Window) -> (Placement<'n>, f32) {
    let matcher = Matcher::upright(&specimen.field);
    let placed = node.branches.iter().map(|branch| {
        let placement = matcher.place(branch, matcher.best(branch, window).0);
        let found = Tally::of(&placement, Turn::default(), &specimen.field, &specimen.strokes).found();
        (placement, found)
    });
    placed.max_by(|a, b| a.1.total_cmp(&b.1)).expect("a node has a branch")
}

/// Learns the parts directly below `label`, and erases them from the specimens.
pub(super) fn learn(label: &str, specimens: &mut [Specimen], dictionary: &mut Dictionary) -> Result<Vec<Slot>, Error> {
    let is_below = |inner: &str, outer: &str| inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with('/'));
    let labels = specimens.iter().flat_map(|specimen| &specimen.parts).map(|part| part.0);
    let labels: BTreeSet<&str> = labels.filter(|inner| is_below(inner, label)).collect();
    let mut slots = Vec::new();
    let mut boxes = Vec::new();
    for &name in labels.iter().filter(|name| !labels.iter().any(|outer| is_below(name, outer))) {
        let mut crops = Vec::new();
        for specimen in specimens.iter() {
            crops.extend(specimen.parts.iter().filter(|part| part.0 == name).map(|part| specimen.part(part.1)));
        }
        if let Some(node) = labelled(name, &crops, dictionary)? {
            let seen = |crop: &Specimen| (crop.object, locate(&node, crop, Window::around(crop.anchor, SLACK)).0.at);
            boxes.extend(crops.iter().map(|crop| (crop.object, crop.bounds.grown(1.0))));
            slots.push(Slot { sightings: crops.iter().map(seen).collect(), node });
        }
    }
    for specimen in specimens.iter_mut() {
        let own = boxes.iter().filter(|(object, _)| *object == specimen.object);
        let covered: BTreeSet<Cell> = own.flat_map(|(_, bounds)| cells_in(*bounds)).collect();
        if !covered.is_empty() {
            specimen.strokes.erase(|at| if covered.contains(&at) { u8::MAX } else { 0 });
        }
    }
    slots.extend(dictionary.borrowed.iter().filter_map(|node| borrowed(node, specimens)));
    Ok(slots)
}

/// A labelled part: a borrowed one under the new name if that fills nearly every box, or else a new one.
fn labelled(name: &str, crops: &[Specimen], dictionary: &mut Dictionary) -> Result<Option<Arc<Node>>, Error> {
    let fills = |node: &Node, crop: &Specimen| {
        let (placement, _) = locate(node, crop, Window::around(crop.anchor, SLACK));
        let bounds = moved(placement.branch.bounds, point(placement.at));
        bounds.iou(&crop.bounds) > 0.5
            && crop.fit(&placement, Turn::default()).quality() >= least_found(crop.kind()) - 0.1
    };
    let serves = |node: &&Arc<Node>| crops.iter().filter(|crop| fills(node, crop)).count() * 10 >= crops.len() * 9;
    let branches = match dictionary.borrowed.iter().find(serves) {
        Some(node) => node.branches.clone(),
        None => learn_branches(name, crops.to_vec(), dictionary)?.into_iter().map(|learned| learned.branch).collect(),
    };
    Ok((!branches.is_empty()).then(|| Node::new(name, branches)))
}

/// Looks for a borrowed part all over the specimens, and erases it from them if most show it.
fn borrowed(node: &Arc<Node>, specimens: &mut [Specimen]) -> Option<Slot> {
    let mut erased = specimens.to_vec();
    let seen: Vec<_> = erased.iter_mut().map(|specimen| erase_all(node, specimen)).collect();
    let showing = seen.iter().filter(|sightings| !sightings.is_empty()).count();
    (showing as f32 >= BORROWED_SHARE * specimens.len() as f32).then(|| {
        specimens.clone_from_slice(&erased);
        Slot { node: node.clone(), sightings: seen.concat() }
    })
}

/// Erases each copy of a part from a specimen, the best first, and says where they were.
fn erase_all(node: &Node, specimen: &mut Specimen) -> Vec<(usize, Cell)> {
    let kind = specimen.kind();
    let side = 2 * SLACK + 1;
    let mut sightings = Vec::new();
    let centres = cells_in(specimen.bounds).filter(|(x, y)| x % side == 0 && y % side == 0);
    let mut found: Vec<_> = centres.map(|centre| locate(node, specimen, Window::around(centre, SLACK))).collect();
    found.sort_by(|a, b| b.1.total_cmp(&a.1));
    for (placement, _) in &found {
        let bounds = moved(placement.branch.bounds, point(placement.at));
        let is_inside = bounds.intersection(&specimen.bounds.grown(1.0)).area() > 0.8 * bounds.area();
        // Asked again, since an earlier sighting may have taken its strokes.
        if is_inside
            && Tally::of(placement, Turn::default(), &specimen.field, &specimen.strokes).found() >= least_found(kind)
        {
            specimen.strokes.erase(placement.footprint(Turn::default(), kind));
            sightings.push((specimen.object, placement.at));
        }
    }
    sightings
}

impl Slot {
    /// Its uses in an aspect: one for each place where half of the members show it, be it boxed there or not.
    pub(super) fn uses(&self, aspect: &Aspect) -> Vec<Child> {
        let offsets = |member: &Specimen| {
            let own = self
                .sightings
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
            let shows = |member: &&Specimen| {
                let placement = Matcher::upright(&member.field).place_child(&child, member.anchor);
                Tally::of(&placement, Turn::default(), &member.field, &member.whole).found()
                    >= least_found(member.kind()) - 0.15
            };
            (2 * offsets.len().max(aspect.members.iter().filter(shows).count()) >= aspect.members.len())
                .then_some(child)
        };
        places.iter().filter_map(child).collect()
    }
}
