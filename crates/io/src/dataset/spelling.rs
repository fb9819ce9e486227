//! Landmarks whose names differ only in case, spaces or the form of accents are one, unless an object has both.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use aog_vision::{Keypoints, Skeleton};
use unicode_normalization::UnicodeNormalization;

use super::mark::Mark;
use crate::Note;

/// The place of a landmark among names: that of its own, or else of the only one that is merely spelt otherwise.
pub fn find_landmark(name: &str, names: &[String]) -> Option<usize> {
    names.iter().position(|other| other == name).or_else(|| {
        let wanted = plain(name);
        let mut alike = (0..names.len()).filter(|&place| plain(&names[place]) == wanted);
        alike.next().filter(|_| alike.next().is_none())
    })
}

/// What all spellings of a name share.
pub(super) fn plain(name: &str) -> String {
    name.nfkc().filter(|letter| !letter.is_whitespace()).flat_map(char::to_lowercase).collect()
}

/// Within one set, whose skeletons stay apart unless a name is respelt.
pub(super) fn settle<'a>(marks: impl Iterator<Item = &'a mut Mark>, data: &Path) -> Vec<Note> {
    unite(marks, data, false)
}

/// Across sets, each of which has a skeleton of its own for a class.
pub(super) fn join<'a>(marks: impl Iterator<Item = &'a mut Mark>, data: &Path) -> Vec<Note> {
    unite(marks, data, true)
}

fn unite<'a>(marks: impl Iterator<Item = &'a mut Mark>, data: &Path, is_across_sets: bool) -> Vec<Note> {
    let mut classes = BTreeMap::<_, Vec<_>>::new();
    for Mark { label, keypoints, .. } in marks {
        keypoints.iter_mut().for_each(|keypoints| classes.entry(&*label).or_default().push(keypoints));
    }
    let mut notes = Vec::new();
    for (class, mut objects) in classes {
        let mut seen = HashSet::new();
        let skeletons = objects.iter().map(|it| it.skeleton()).filter(|it| seen.insert(Arc::as_ptr(it)));
        let skeletons: Vec<_> = skeletons.cloned().collect();
        let is_kin = |other: &Arc<Skeleton>| {
            other.names().iter().any(|name| find_landmark(name, skeletons[0].names()).is_some())
        };
        if is_across_sets && !skeletons.iter().all(is_kin) {
            notes.push(Note::new(
                data,
                format!("the points of {class:?} have other names than before, so they cannot be paired"),
            ));
            continue;
        }
        let respelt = respellings(&skeletons, &objects);
        if !respelt.is_empty() || is_across_sets && skeletons.len() > 1 {
            merge(&skeletons, &respelt, &mut objects);
        }
        let note =
            |(rare, usual)| Note::new(data, format!("the points {rare:?} and {usual:?} are read as one, {usual:?}"));
        notes.extend(respelt.iter().map(note));
    }
    notes
}

fn labelled(object: &Keypoints) -> impl Iterator<Item = &str> {
    object.skeleton().names().iter().zip(object.points()).filter_map(|(name, point)| point.map(|_| name.as_str()))
}

/// The commonest spelling, for each of the others.
fn respellings<'a>(skeletons: &'a [Arc<Skeleton>], objects: &[&mut Keypoints]) -> BTreeMap<&'a str, &'a str> {
    let mut groups = HashMap::<_, Vec<_>>::new();
    for name in skeletons.iter().flat_map(|it| it.names()).map(String::as_str) {
        let group = groups.entry(plain(name)).or_default();
        group.extend((!group.contains(&name)).then_some(name));
    }
    let groups: Vec<_> = groups.into_values().filter(|group| group.len() > 1).collect();
    let group_of: HashMap<_, _> =
        groups.iter().enumerate().flat_map(|(place, group)| group.iter().map(move |&name| (name, place))).collect();
    let mut counts = HashMap::<_, usize>::new();
    let mut meant = HashSet::new();
    for object in objects {
        let mut own = HashSet::new();
        for (&name, &group) in labelled(object).filter_map(|name| group_of.get_key_value(name)) {
            *counts.entry(name).or_default() += 1;
            meant.extend((!own.insert(group)).then_some(group));
        }
    }
    let mut respelt = BTreeMap::new();
    for (_, group) in groups.iter().enumerate().filter(|(place, _)| !meant.contains(place)) {
        let Some(&usual) = group.iter().min_by_key(|&name| Reverse(counts.get(name))) else { continue };
        respelt.extend(group.iter().filter(|&&name| name != usual).map(|&name| (name, usual)));
    }
    respelt
}

/// Gives the objects one skeleton, in which each point stands where its first spelling did.
fn merge(skeletons: &[Arc<Skeleton>], respelt: &BTreeMap<&str, &str>, objects: &mut [&mut Keypoints]) {
    let mut names = Vec::new();
    let mut places = HashMap::new();
    for name in skeletons.iter().flat_map(|it| it.names()).map(String::as_str) {
        let usual = respelt.get(name).copied().unwrap_or(name);
        let place = *places.entry(usual).or_insert(names.len());
        names.extend((place == names.len()).then(|| usual.to_owned()));
        places.insert(name, place);
    }
    let mut seen = HashSet::new();
    let bones = skeletons.iter().flat_map(|it| it.bones().iter().map(|bone| bone.map(|end| places[&*it.names()[end]])));
    let bones = bones.filter(|&[from, to]| from != to && seen.insert([from.min(to), from.max(to)])).collect();
    let Ok(skeleton) = Skeleton::new(names, bones).map(Arc::new) else { return };
    for object in objects {
        let mut points = vec![None; skeleton.names().len()];
        for (name, point) in labelled(object).zip(object.points().iter().flatten()) {
            points[places[name]] = Some(*point);
        }
        if let Ok(merged) = Keypoints::new(skeleton.clone(), points) {
            **object = merged;
        }
    }
}
