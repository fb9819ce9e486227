//! Learns a class's [`Verifier`] from held-out parses of its objects.

use std::collections::{BTreeMap, BTreeSet};

use aog_numeric::{Spread, par_map};
use ndarray::{Array1, aview1};

use super::held_out::{Augmentation, HeldOutParse};
use crate::model::{ATTRIBUTES, Attribute, CUES, Verifier};

// The weights of the three terms were fitted once, to five classes at several amounts of training, and rounded.
const CUE_WEIGHTS: [f32; CUES] = [0.0, 2.1, 0.0, 0.0, 3.8, 2.2, 3.0, 0.0, 4.7, 2.4, 4.0, 2.8];
const GRADIENT_WEIGHT: f32 = 7.4;
const SURFACE_WEIGHT: f32 = 0.43;
/// The mean and standard deviation of each trait over the parses of ordinary photos.
const ANY_SURFACE: [[f32; 2]; ATTRIBUTES] = [
    [1.8, 6.1],
    [3.7, 7.5],
    [2.93, 0.64],
    [2.46, 0.65],
    [2.95, 0.36],
    [2.16, 0.45],
    [0.7, 0.22],
    [-0.66, 0.44],
    [0.55, 0.39],
    [0.48, 0.27],
    [-3.65, 0.68],
    [-0.09, 0.13],
];

pub(super) fn plain_verifier() -> Verifier {
    /// The weights of the cues where nothing else is known: before the verifier is learned.
    const PLAIN_CUE_WEIGHTS: [f32; 8] = [1.0, 3.0, -4.7, 0.6, 9.0, 2.0, 4.2, 4.5];

    Verifier { cue_weights: PLAIN_CUE_WEIGHTS.into(), ..Verifier::default() }
}

/// The verifier of the uncovered objects, less those of one group.
pub(super) fn learn_verifier(parses: &[HeldOutParse], left_out: Option<usize>) -> Verifier {
    /// A few objects understate how much a class varies: this share of that deviation counts for so many objects.
    const ASSUMED_SHARE: f32 = 0.77;
    const ASSUMED_OBJECTS: f32 = 4.0;

    let kept: Vec<&HeldOutParse> =
        parses.iter().filter(|one| Some(one.group) != left_out && one.augmentation != Augmentation::Occluded).collect();
    let gradients = kept.iter().map(|one| aview1(&one.observation.gradients));
    let Some(sum) =
        gradients.fold(None, |sum: Option<Array1<f32>>, one| Some(sum.map_or_else(|| one.to_owned(), |sum| sum + one)))
    else {
        return plain_verifier();
    };
    let objects = kept.iter().filter(|one| one.augmentation == Augmentation::Plain).count().max(1) as f32;
    let fit = |(index, any): (usize, [f32; 2])| {
        let values = || kept.iter().filter_map(|one| one.observation.surface[index]);
        // Augmented copies add values, but no objects.
        let spread =
            Spread::shrunk(values(), ASSUMED_SHARE * any[1], ASSUMED_OBJECTS * values().count() as f32 / objects);
        let own = spread.map_or(any, |it| [it.mean, it.deviation * (1.0 + objects.recip()).sqrt()]);
        Attribute { own, any, weight: SURFACE_WEIGHT }
    };
    Verifier {
        cue_weights: CUE_WEIGHTS.into(),
        gradient_weights: (sum * (GRADIENT_WEIGHT / kept.len() as f32)).to_vec(),
        surface: ANY_SURFACE.into_iter().enumerate().map(fit).collect(),
        grey_allowance: 0.0,
    }
}

/// The evidence of each parse under a verifier that has not seen its object.
pub(super) fn leave_one_out(parses: &[HeldOutParse], grey_allowance: f32) -> Vec<f32> {
    let groups: BTreeSet<usize> = parses.iter().map(|one| one.group).collect();
    let without = |group: usize| (group, Verifier { grey_allowance, ..learn_verifier(parses, Some(group)) });
    let verifiers: BTreeMap<usize, Verifier> = par_map(groups, without).into_iter().collect();
    parses.iter().map(|one| verifiers[&one.group].evidence(&one.observation)).collect()
}
