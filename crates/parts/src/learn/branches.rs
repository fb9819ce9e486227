//! The OR of a class or of a labelled part. It is learned recursively, from the innermost labelled parts outwards.

use std::collections::BTreeSet;
use std::sync::Arc;

use aog_numeric::par_map;

use super::aspects;
use super::dictionary::Dictionary;
use super::pieces::SLACK;
use super::sample::{Sample, SampleFit};
use super::slots::{Slot, borrowed, least_found, locate};
use crate::error::Error;
use crate::features::cells::{Cell, cells_in, holds, moved, point};
use crate::features::turn::Turn;
use crate::model::node::{Branch, Node};
use crate::search::place::Window;

/// A branch with less than this share of the commonest one's elements is specks, and would be found anywhere.
const LEAST_SIZE_SHARE: f32 = 0.25;
pub(super) struct LearnedBranch<'a> {
    pub(super) branch: Branch,
    pub(super) sample_fits: Vec<SampleFit<'a>>,
}

/// The OR of a class or of a labelled part: first the parts below it, then the aspects of what they leave.
pub(super) fn learn_branches<'a>(
    label: &str,
    mut samples: Vec<Sample<'a>>,
    dictionary: &mut Dictionary,
) -> Result<Vec<LearnedBranch<'a>>, Error> {
    let slots = learn_slots(label, &mut samples, dictionary)?;
    let mut learned = Vec::<LearnedBranch>::new();
    for aspect in aspects::find(samples, dictionary.seed)? {
        let mut children: Vec<_> = slots.iter().flat_map(|slot| slot.uses(&aspect)).collect();
        let taken: Vec<_> =
            children.iter().map(|child| moved(child.node.branches[0].bounds, point(child.at))).collect();
        let is_free = |at| !taken.iter().any(|&bounds| holds(bounds, at));
        // Where a part was not boxed in every example, its strokes are still among the elements.
        let rest: Vec<_> = aspect.elements.iter().copied().filter(|element| is_free(element.at)).collect();
        let size = rest.len() as f32 + children.iter().map(|child| child.node.size()).sum::<f32>();
        if learned.first().is_some_and(|usual| size < LEAST_SIZE_SHARE * usual.branch.size) {
            continue;
        }
        children.extend(dictionary.express(&rest, aspect.members.len()));
        if children.is_empty() {
            continue;
        }
        let branch = Branch::of_children(children, aspect.bounds).learned_from(aspect.members.len());
        let optimism = aspect.optimism();
        let sample_fit = |(index, sample): (usize, Sample<'a>)| SampleFit {
            held_out: optimism.as_ref().map(|gaps| sample.whole_quality(&branch, Turn::default()) - gaps[index]),
            sample,
            branch: learned.len(),
        };
        let sample_fits = par_map(aspect.members.into_iter().enumerate(), sample_fit);
        learned.push(LearnedBranch { branch, sample_fits });
    }
    Ok(learned)
}

/// Learns the parts directly below `label`, and erases them from the samples.
fn learn_slots(label: &str, samples: &mut [Sample], dictionary: &mut Dictionary) -> Result<Vec<Slot>, Error> {
    let is_below = |inner: &str, outer: &str| inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with('/'));
    let labels = samples.iter().flat_map(|sample| &sample.parts).map(|part| part.0);
    let labels: BTreeSet<&str> = labels.filter(|inner| is_below(inner, label)).collect();
    let mut slots = Vec::new();
    let mut boxes = Vec::new();
    for &name in labels.iter().filter(|name| !labels.iter().any(|outer| is_below(name, outer))) {
        let mut crops = Vec::new();
        for sample in samples.iter() {
            crops.extend(sample.parts.iter().filter(|part| part.0 == name).map(|part| sample.part(part.1)));
        }
        if let Some(node) = labelled(name, &crops, dictionary)? {
            let seen = |crop: &Sample| (crop.object, locate(&node, crop, Window::around(crop.anchor, SLACK)).0.at);
            boxes.extend(crops.iter().map(|crop| (crop.object, crop.bounds.grown(1.0))));
            slots.push(Slot { occurrences: crops.iter().map(seen).collect(), node });
        }
    }
    for sample in samples.iter_mut() {
        let own = boxes.iter().filter(|(object, _)| *object == sample.object);
        let covered: BTreeSet<Cell> = own.flat_map(|(_, bounds)| cells_in(*bounds)).collect();
        if !covered.is_empty() {
            sample.strokes.erase(|at| if covered.contains(&at) { u8::MAX } else { 0 });
        }
    }
    slots.extend(dictionary.borrowed.iter().filter_map(|node| borrowed(node, samples)));
    Ok(slots)
}

/// A labelled part: a borrowed one under the new name if that fills nearly every box, or else a new one.
fn labelled(name: &str, crops: &[Sample], dictionary: &mut Dictionary) -> Result<Option<Arc<Node>>, Error> {
    let fills = |node: &Node, crop: &Sample| {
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
