//! The unit of the landmark error, and the limbs of PCP.

mod eyes;

use super::compared::Compared;
use crate::Skeleton;

/// What the errors of keypoints are measured against. Points are counted from 0, and unknown ones are unlabelled.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct KeypointProtocol {
    /// The landmark error's unit is the distance between the centres of these groups of points, and an object that
    /// lacks one of them has no such error. Without groups, the unit is the object's size.
    pub unit: Option<[Vec<usize>; 2]>,
    /// The limbs of PCP. Each is one or more bones, and is right when all of them are.
    pub limbs: Vec<Vec<[usize; 2]>>,
}

impl KeypointProtocol {
    pub(super) fn customary(skeleton: &Skeleton, objects: &[Compared]) -> Self {
        match eyes::find(skeleton, objects) {
            Some(eyes) => Self { unit: Some(eyes), limbs: Vec::new() },
            None => Self { unit: None, limbs: limbs(skeleton) },
        }
    }
}

fn limbs(skeleton: &Skeleton) -> Vec<Vec<[usize; 2]>> {
    let is_called = |point: usize, word| skeleton.names()[point].to_lowercase().contains(word);
    let is_side = |[from, to]: [usize; 2]| is_called(from, "sho") && is_called(to, "hip");
    let (torso, mut others): (Vec<_>, Vec<_>) =
        skeleton.bones().iter().partition(|&&[from, to]| is_side([from, to]) || is_side([to, from]));
    let is_fork = |point: &usize| skeleton.bones().iter().filter(|bone| bone.contains(point)).count() > 2;
    others.retain(|bone: &[usize; 2]| torso.is_empty() || !bone.iter().all(is_fork));
    others.into_iter().map(|bone| vec![bone]).chain((!torso.is_empty()).then_some(torso)).collect()
}
