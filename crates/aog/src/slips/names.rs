//! Slips in the names of keypoints.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use aog_io::find_landmark;
use aog_vision::{Annotation, Keypoints, Skeleton};

/// An object's photo, and whether it has each point.
pub(super) type Presence = (usize, Vec<bool>);

/// The points that one photo alone has, in place of one with a similar name that all other photos have: the place of the
/// first such object, the rare point and the usual one.
pub(super) fn misspelt(names: &[String], objects: &[Presence]) -> Vec<(usize, usize, usize)> {
    let photos_with = |point: usize| objects.iter().filter(|it| it.1[point]).map(|it| it.0).collect::<BTreeSet<_>>();
    let photos: Vec<_> = (0..names.len()).map(photos_with).collect();
    let all = objects.iter().map(|it| it.0).collect::<BTreeSet<_>>().len();
    let mut found = BTreeMap::new();
    for rare in (0..names.len()).filter(|&point| photos[point].len() == 1 && all > 1) {
        let Some(first) = objects.iter().position(|it| it.1[rare]) else { continue };
        let is_elsewhere = |&point: &usize| photos[point].difference(&photos[rare]).count() == all - 1;
        let is_replaced = |&point: &usize| !objects.iter().any(|it| it.1[rare] && it.1[point]);
        let mut usual = (0..names.len()).filter(is_elsewhere).filter(is_replaced);
        if let Some(usual) = usual.find(|&point| are_similar(&names[rare], &names[point])) {
            // Of two photos, each would name the other.
            found.insert([rare.min(usual), rare.max(usual)], (first, rare, usual));
        }
    }
    found.into_values().collect()
}

/// At most one letter in three differs, or one name is a part of the other.
fn are_similar(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(str::to_lowercase);
    let length = one.chars().count().max(other.chars().count());
    let is_near = length > 1 && strsim::osa_distance(&one, &other) <= length.div_ceil(3);
    is_near || one.contains(&other) || other.contains(&one)
}

/// Spells an object's keypoints as a model does, so that they are paired with its own.
pub(crate) fn respell(object: &mut Annotation, known: &Skeleton) {
    let Some(keypoints) = object.keypoints.as_ref().filter(|it| it.skeleton().names() != known.names()) else { return };
    let own = keypoints.skeleton();
    let spelt = |(place, name): (usize, &String)| {
        let usual = find_landmark(name, known.names()).map(|at| &known.names()[at]);
        usual.filter(|usual| find_landmark(usual, own.names()) == Some(place)).unwrap_or(name).clone()
    };
    let skeleton = Skeleton::new(own.names().iter().enumerate().map(spelt).collect(), own.bones().to_vec());
    if let Ok(respelt) = skeleton.and_then(|it| Keypoints::new(Arc::new(it), keypoints.points().to_vec())) {
        object.keypoints = Some(respelt);
    }
}

#[cfg(test)]
mod tests {
    use aog_vision::Rect;

    use super::*;

    #[test]
    fn a_rare_name_is_pointed_out_only_in_place_of_a_similar_one() {
        let found = |rare: &str, last: [bool; 3]| {
            let objects = [[true, true, false], [true, true, false], last].map(Vec::from);
            misspelt(&["base", "tip", rare].map(String::from), &objects.into_iter().enumerate().collect::<Vec<_>>())
        };
        assert_eq!(found("tpi", [true, false, true]), [(2, 2, 1)]);
        assert_eq!(found("tpi", [true, true, true]), []);
        assert_eq!(found("vein", [true, false, true]), []);
    }

    #[test]
    fn labels_take_a_models_spelling_unless_they_have_both() {
        let skeleton = |names: [&str; 3]| Skeleton::new(names.map(String::from).into(), Vec::new()).unwrap();
        let mut object = Annotation::from_box("wing", Rect::new(0.0, 0.0, 9.0, 9.0)).unwrap();
        object.keypoints = Keypoints::new(skeleton(["Wing Tip", "A", "a"]).into(), vec![None; 3]).ok();
        respell(&mut object, &skeleton(["a", "base", "wing tip"]));
        assert_eq!(object.keypoints.unwrap().skeleton().names(), ["wing tip", "A", "a"]);
    }
}
