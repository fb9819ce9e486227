mod eyes;

use super::KeypointErrors;
use crate::Skeleton;

/// What the errors of keypoints are measured against. Points are counted from 0, and unknown ones are unlabelled.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Yardstick {
    /// The landmark error's unit is the distance between the centres of these groups of points, and an object that
    /// lacks one of them has no such error. Without groups, the unit is the object's size.
    pub unit: Option<[Vec<usize>; 2]>,
    /// The limbs of PCP. Each is one or more bones, and is right when all of them are.
    pub limbs: Vec<Vec<[usize; 2]>>,
}

impl Yardstick {
    /// The customary yardstick for these labels.
    ///
    /// - **A face** has eyes at least a fifth of its size apart: points named as a left and a right eye, or else two
    ///   closed loops of its skeleton that are alike. Their distance is the unit, and it has no limbs.
    /// - **A body** has bones from shoulders to hips, by their names. Those are one limb, the torso. Any other bone is
    ///   a limb unless it joins two forks of the skeleton, as those from neck to shoulder do.
    /// - **Anything else** has a limb for each bone.
    pub fn choose(labels: &KeypointErrors) -> Self {
        let Some(skeleton) = labels.skeleton() else { return Self::default() };
        match eyes::find(skeleton, &labels.objects) {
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
