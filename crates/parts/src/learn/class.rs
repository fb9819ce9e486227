//! One class, from its objects to its node.

use aog_detect::Calibration;
use aog_vision::terminals::{TerminalKind, Terminals};
use rayon::prelude::*;

use super::dictionary::Dictionary;
use super::objects::Object;
use super::orient::Reader;
use super::specimen::Specimen;
use super::{aspects, shading, slots};
use crate::Error;
use crate::matching::Turn;
use crate::model::{Branch, Class, Derived, Node, holds, moved, point};

/// Photos are searched this factor beyond the sizes of the examples. Symbols keep their size from sheet to sheet.
const PHOTO_WIDENING: f32 = 1.1;

/// A branch with less than this share of the commonest one's elements is specks, and would be found anywhere.
const LEAST_SIZE_SHARE: f32 = 0.25;

/// A class whose threshold is yet to be set, and the evidence for that.
pub(super) struct Learned<'a> {
    pub(super) class: Class,
    pub(super) objects: &'a [Object<'a>],
    pub(super) trials: Vec<Trial<'a>>,
}

/// How an example fares.
pub(super) struct Trial<'a> {
    pub(super) specimen: Specimen<'a>,
    /// The branch that it had a vote in.
    pub(super) branch: usize,
    /// Its quality under a shape that has not seen it; `None` if it has a branch to itself.
    pub(super) held_out: Option<f32>,
}

pub(super) struct LearnedBranch<'a> {
    pub(super) branch: Branch,
    trials: Vec<Trial<'a>>,
}

/// `None` if its boxes have nothing to learn.
pub(super) fn learn<'a>(
    label: &str,
    objects: &'a [Object<'a>],
    sheets: &[Option<Terminals<'a>>],
    cell: f32,
    dictionary: &mut Dictionary,
) -> Result<Option<Learned<'a>>, Error> {
    let (specimens, stances) = Reader { objects, sheets, cell }.orient(dictionary.kind);
    let learned = learn_branches(label, specimens, dictionary)?;
    let (branches, mut trials): (Vec<_>, Vec<_>) =
        learned.into_iter().map(|learned| (learned.branch, learned.trials)).unzip();
    if branches.is_empty() {
        return Ok(None);
    }
    let shadings =
        branches.iter().zip(&mut trials).map(|(branch, trials)| shading::learn(branch.bounds, trials)).collect();
    let widening = if dictionary.kind == TerminalKind::Gabor { PHOTO_WIDENING } else { 1.0 };
    let factors = stances.iter().map(|stance| stance.factor);
    let sizes = (factors.clone().fold(1.0, f32::min) / widening, factors.fold(1.0, f32::max) * widening);
    let quarters =
        [0, 1, 2, 3].map(|quarters| quarters == 0 || stances.iter().any(|stance| stance.turn.quarters == quarters));
    let class = Class {
        root: Node::new(label, branches),
        shadings,
        cell,
        sizes,
        quarters,
        may_turn: false,
        calibration: Calibration::RAW,
        clutter: 0.0,
        derived: Derived::default(),
    };
    Ok(Some(Learned { class, objects, trials: trials.into_iter().flatten().collect() }))
}

/// The OR of a class or of a labelled part: first the parts below it, then the aspects of what they leave.
pub(super) fn learn_branches<'a>(
    label: &str,
    mut specimens: Vec<Specimen<'a>>,
    dictionary: &mut Dictionary,
) -> Result<Vec<LearnedBranch<'a>>, Error> {
    let slots = slots::learn(label, &mut specimens, dictionary)?;
    let mut learned = Vec::<LearnedBranch>::new();
    for aspect in aspects::find(specimens, dictionary.seed)? {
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
        let trial = |(index, specimen): (usize, Specimen<'a>)| Trial {
            held_out: optimism.as_ref().map(|gaps| specimen.whole_quality(&branch, Turn::default()) - gaps[index]),
            specimen,
            branch: learned.len(),
        };
        let trials = aspect.members.into_par_iter().enumerate().map(trial).collect();
        learned.push(LearnedBranch { branch, trials });
    }
    Ok(learned)
}
