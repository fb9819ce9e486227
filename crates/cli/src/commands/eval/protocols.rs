//! What each class's keypoints are measured against, and the words for that.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use aog::vision::Skeleton;
use aog::vision::metrics::{KeypointErrors, KeypointProtocol};

use crate::arguments::{Limb, Measure};

/// Checks, before any work is done, that each flag fits the keypoints of some class.
pub(super) fn check(measure: &Measure, skeletons: &BTreeMap<&str, &Skeleton>) -> Result<()> {
    let fits_one = |flag: &str, fit: &dyn Fn(&Skeleton) -> Result<()>| {
        let best = skeletons.values().map(|skeleton| fit(skeleton)).reduce(Result::or);
        best.context("the data has no keypoints").flatten().context(flag.to_owned())
    };
    if let Some(groups) = &measure.unit {
        fits_one("--unit", &|skeleton| unit(groups, skeleton).map(drop))?;
    }
    if !measure.limbs.is_empty() {
        fits_one("--limbs", &|skeleton| limbs(&measure.limbs, skeleton).map(drop))?;
    }
    Ok(())
}

/// The customary protocol, changed by the flags that fit this class.
pub(super) fn choose(errors: &KeypointErrors, skeleton: &Skeleton, measure: &Measure) -> KeypointProtocol {
    let mut protocol = errors.protocol();
    protocol.unit = measure.unit.as_ref().and_then(|groups| unit(groups, skeleton).ok()).or(protocol.unit);
    protocol.limbs = limbs(&measure.limbs, skeleton).ok().filter(|it| !it.is_empty()).unwrap_or(protocol.limbs);
    protocol
}

/// The unit as `--unit` takes it, or none for the object's size.
pub(super) fn spell_unit(protocol: &KeypointProtocol, skeleton: &Skeleton) -> Option<String> {
    Some(protocol.unit.as_ref()?.each_ref().map(|group| spell(group, ",", skeleton)).join(":"))
}

/// Each limb as `--limbs` takes it.
pub(super) fn spell_limbs(protocol: &KeypointProtocol, skeleton: &Skeleton) -> Vec<String> {
    let limb = |bones: &Vec<[usize; 2]>| bones.iter().map(|bone| spell(bone, ":", skeleton)).collect::<Vec<_>>();
    protocol.limbs.iter().map(|bones| limb(bones).join("+")).collect()
}

fn spell(points: &[usize], separator: &str, skeleton: &Skeleton) -> String {
    points.iter().map(|&point| skeleton.names()[point].as_str()).collect::<Vec<_>>().join(separator)
}

fn point(name: &str, skeleton: &Skeleton) -> Result<usize> {
    let names = skeleton.names();
    let place = names.iter().position(|known| known == name);
    place.with_context(|| format!("no keypoint is called {name:?}; the keypoints are {}", names.join(", ")))
}

fn unit([first, second]: &[Vec<String>; 2], skeleton: &Skeleton) -> Result<[Vec<usize>; 2]> {
    let points = |names: &[String]| names.iter().map(|name| point(name, skeleton)).collect::<Result<_>>();
    Ok([points(first)?, points(second)?])
}

fn limbs(limbs: &[Limb], skeleton: &Skeleton) -> Result<Vec<Vec<[usize; 2]>>> {
    let bone = |[from, to]: &[String; 2]| Ok([point(from, skeleton)?, point(to, skeleton)?]);
    limbs.iter().map(|Limb(bones)| bones.iter().map(bone).collect()).collect()
}
