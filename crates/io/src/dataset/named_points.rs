//! Gives each class one skeleton, where files name each point as they go.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use aog_vision::{Keypoint, Keypoints, Rect, Skeleton};

use super::labelling::Labelling;
use super::mark::Mark;
use super::spelling::plain;
use crate::text::quoted;
use crate::{Cause, Error};

/// More names than this in a class are ids of points, and each object would hold a gap for every one.
const MOST_NAMES: usize = 1000;

#[derive(Default)]
struct Names {
    in_order: Vec<String>,
    places: HashMap<String, usize>,
    bones: BTreeSet<[String; 2]>,
    skeleton: Option<Arc<Skeleton>>,
}

/// The box of an object that has only its points.
pub(super) fn bounds(points: &[(String, Keypoint)]) -> Result<Rect, String> {
    let around = Rect::around(points.iter().map(|(_, point)| point.position));
    (around.area() > 0.0).then_some(around).ok_or_else(|| {
        "its points span no area and it has no box, so the object's size is unknown; draw a box around it".to_owned()
    })
}

/// An object of the unnamed class that has only its points.
pub(super) fn mark(place: String, named_points: Vec<(String, Keypoint)>) -> Result<Mark, String> {
    check_distinct(&named_points)?;
    let mark = Mark::new(place, "", bounds(&named_points)?);
    Ok(Mark { named_points, ..mark })
}

pub(super) fn check_distinct(points: &[(String, Keypoint)]) -> Result<(), String> {
    let mut seen = BTreeSet::new();
    match points.iter().find(|(name, _)| !seen.insert(name)) {
        None => Ok(()),
        Some((name, _)) => Err(format!(
            "it has the point {} twice; delete one, or give each object a group, an id or a box of its own",
            quoted(name)
        )),
    }
}

pub(super) fn settle(labelling: &mut Labelling) {
    let mut classes = HashMap::<String, Names>::new();
    for mark in labelling.marks().filter(|mark| !mark.named_points.is_empty()) {
        classes.entry(mark.label.clone()).or_insert_with(|| Names::declared(&labelling.point_names)).add(mark);
    }
    classes.values_mut().for_each(Names::settle);
    for (_, photo) in &mut labelling.photos {
        for mark in photo.marks.iter_mut().filter(|mark| !mark.named_points.is_empty()) {
            mark.keypoints = classes[&mark.label].keypoints(std::mem::take(&mut mark.named_points));
            if mark.keypoints.is_none() {
                let fault = format!("its points are left out: its class has more than {MOST_NAMES} names of points");
                labelling.problems.push(Error::new(&photo.file, Cause::at(&mark.place, fault)));
            }
        }
    }
}

impl Names {
    fn declared(names: &[String]) -> Self {
        Self { in_order: names.to_vec(), places: names.iter().cloned().zip(0..).collect(), ..Self::default() }
    }

    fn add(&mut self, mark: &Mark) {
        for (name, _) in &mark.named_points {
            if self.places.insert(name.clone(), 0).is_none() {
                self.in_order.push(name.clone());
            }
        }
        self.bones.extend(mark.named_bones.iter().cloned());
    }

    /// Points keep the order in which they first appear, unless they are numbered: dlib sorts 10 before 2.
    fn settle(&mut self) {
        let number = |name: &String| name.trim_start_matches(|it: char| !it.is_ascii_digit()).parse::<u64>().ok();
        let stem = |name: &String| plain(name.trim_end_matches(|it: char| it.is_ascii_digit()));
        if self.in_order.iter().all(|name| number(name).is_some() && stem(name) == stem(&self.in_order[0])) {
            self.in_order.sort_by_key(number);
        }
        self.places = self.in_order.iter().cloned().zip(0..).collect();
        let bone = |[from, to]: &[String; 2]| Some([*self.places.get(from)?, *self.places.get(to)?]);
        let bones = self.bones.iter().filter_map(bone).filter(|[from, to]| from != to);
        let skeleton = Skeleton::new(self.in_order.clone(), bones.collect::<BTreeSet<_>>().into_iter().collect());
        self.skeleton = skeleton.ok().filter(|_| self.in_order.len() <= MOST_NAMES).map(Arc::new);
    }

    fn keypoints(&self, named: Vec<(String, Keypoint)>) -> Option<Keypoints> {
        let skeleton = self.skeleton.clone()?;
        let mut points = vec![None; self.in_order.len()];
        named.into_iter().for_each(|(name, point)| points[self.places[&name]] = Some(point));
        Keypoints::new(skeleton, points).ok()
    }
}
