//! Tells what a person changed from what a model found. Each tool's file holds less than a find, so an object that comes
//! back as it was written is taken from the parse, with its exact mask and its scores.

use aog_io::{as_polygons, find_landmark};
use aog_numeric::sort_by_number;
use aog_vision::{Annotation, Keypoint, Keypoints, Mask, Rect};

use crate::Detection;
use crate::classes::Classes;
use crate::export::table::Change;

/// Where the corrections were made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tool {
    LabelMe,
    ImageJ,
    Tps,
}

pub(super) struct Outcome {
    pub(super) object: Detection,
    /// The place among the finds of the one that it was.
    pub(super) original: Option<usize>,
    pub(super) change: Change,
}

/// The files round to a hundredth of a pixel, and no hand is as fine as this.
const ROUNDING: f32 = 0.03;

/// An outcome for each label: first those of the finds, in their order, and then what was added.
pub(super) fn compare(
    found: &[Detection],
    labels: Vec<Detection>,
    tool: Tool,
    classes: &Classes,
    frame: &Rect,
) -> Vec<Outcome> {
    let labels: Vec<_> = labels.into_iter().map(|label| in_terms_of(label, classes)).collect();
    let originals = pair(found, &labels, tool);
    let outcome = |(mut object, original): (Detection, Option<usize>)| {
        let mut change = Change { is_corrected: true, kept_points: Vec::new() };
        if let Some(find) = original.map(|at| &found[at]).filter(|find| find.label == object.label) {
            change.kept_points = keep_points(&mut object, find, tool, frame);
            let points = find.keypoints.as_ref().map_or(0, |all| all.points().len());
            change.is_corrected = change.kept_points.len() < points || !has_same_shape(&object, find, tool);
            object = if change.is_corrected { object } else { find.clone() };
        }
        object.mask = object.mask.filter(|_| classes.segments);
        Outcome { object, original, change }
    };
    let mut outcomes: Vec<_> = labels.into_iter().zip(originals).map(outcome).collect();
    outcomes.sort_by_key(|outcome| outcome.original.unwrap_or(usize::MAX));
    outcomes
}

/// The points of a label that the tables have no row for.
pub(super) fn strange_points<'a>(object: &'a Detection, classes: &Classes) -> Vec<&'a String> {
    let Some((own, known)) = object.keypoints.as_ref().zip(classes.skeletons.get(&object.label)) else {
        return Vec::new();
    };
    let labelled = own.skeleton().names().iter().zip(own.points()).filter(|(_, point)| point.is_some());
    let (usual, strange): (Vec<_>, Vec<_>) =
        labelled.map(|it| it.0).partition(|name| find_landmark(name, known.names()).is_some());
    if usual.is_empty() { Vec::new() } else { strange }
}

/// What a later model finds where a review did not reach: of classes that were not searched then, or in places left out.
pub(super) fn is_unseen(find: &Detection, reviewed: &[String], ignored: &[Annotation], seen: &[Detection]) -> bool {
    const SAME: f32 = 0.5;
    let is_left_out = |region: &Annotation| region.label.is_empty() && region.bounds.holds(find.bounds.centre());
    (!reviewed.contains(&find.label) || ignored.iter().any(is_left_out))
        && seen.iter().all(|it| it.bounds.iou(&find.bounds) < SAME)
}

/// With the model's name of its class, and its points in the model's order. Some tools keep only that order.
fn in_terms_of(mut object: Detection, classes: &Classes) -> Detection {
    if !classes.labels.contains(&object.label) {
        let only = classes.skeletons.keys().next().filter(|_| object.keypoints.is_some()).or(classes.labels.first());
        object.label = only.cloned().unwrap_or(object.label);
    }
    if let Some((own, skeleton)) = object.keypoints.as_ref().zip(classes.skeletons.get(&object.label)) {
        let places: Vec<_> = skeleton.names().iter().map(|name| find_landmark(name, own.skeleton().names())).collect();
        let is_named = places.iter().any(Option::is_some);
        let point = |(at, place): (usize, Option<usize>)| *own.points().get(if is_named { place? } else { at })?;
        object.keypoints = Keypoints::new(skeleton.clone(), places.into_iter().enumerate().map(point).collect()).ok();
    }
    object
}

/// For each label, the find that it came from: greedily by overlap, and whatever its class, which may be the correction.
fn pair(found: &[Detection], labels: &[Detection], tool: Tool) -> Vec<Option<usize>> {
    const LEAST_OVERLAP: f32 = 0.3;
    // Only LabelMe keeps a box around keypoints.
    let extent = |object: &Detection| match object.keypoints.as_ref().filter(|_| tool != Tool::LabelMe) {
        Some(all) => Rect::around(all.points().iter().flatten().map(|point| point.position)),
        None => object.bounds,
    };
    let finds: Vec<_> = found.iter().map(extent).collect();
    let mut pairs = Vec::new();
    for (label, bounds) in labels.iter().map(extent).enumerate() {
        let overlaps = finds.iter().enumerate().map(|(find, own)| (own.iou(&bounds), label, find));
        pairs.extend(overlaps.filter(|it| it.0 >= LEAST_OVERLAP));
    }
    sort_by_number(&mut pairs, |&(overlap, label, find)| {
        -overlap - f32::from(labels[label].label == found[find].label)
    });
    let mut originals = vec![None; labels.len()];
    let mut is_taken = vec![false; found.len()];
    for (_, label, find) in pairs {
        if originals[label].is_none() && !is_taken[find] {
            originals[label] = Some(find);
            is_taken[find] = true;
        }
    }
    originals
}

/// Gives the points that were not touched their scores back, and lists them.
fn keep_points(object: &mut Detection, find: &Detection, tool: Tool, frame: &Rect) -> Vec<usize> {
    let Some((own, found)) = object.keypoints.as_ref().zip(find.keypoints.as_ref()) else { return Vec::new() };
    let is_kept = |own: Option<Keypoint>, found: Keypoint| match own {
        Some(own) => {
            (own.position - found.position).length() < ROUNDING
                && (tool != Tool::LabelMe || own.visible == found.visible)
        }
        None => tool == Tool::Tps && !frame.holds(found.position),
    };
    let mut points = own.points().to_vec();
    let mut kept = Vec::new();
    for (at, (point, &found)) in points.iter_mut().zip(found.points()).enumerate() {
        if found.is_some_and(|found| is_kept(*point, found)) {
            *point = found;
            kept.push(at);
        }
    }
    object.keypoints = Keypoints::new(own.skeleton().clone(), points).ok();
    kept
}

fn has_same_shape(object: &Detection, find: &Detection, tool: Tool) -> bool {
    /// A turned box comes back as the pixels that it covers.
    const PIXELS: f32 = 1.5;

    let is_at = |bounds: Rect, within: f32| {
        object.bounds.corners().into_iter().zip(bounds.corners()).all(|(one, other)| (one - other).length() < within)
    };
    match &find.mask {
        _ if tool != Tool::LabelMe && find.keypoints.is_some() => true,
        Some(mask) => {
            let boxed = || Mask::from_box(mask.width(), mask.height(), object.bounds);
            let own = object.mask.clone().unwrap_or_else(boxed);
            own.iou(mask) == 1.0 || own.iou(&as_polygons(mask)) == 1.0
        }
        None => {
            is_at(find.bounds, ROUNDING)
                || find.corners.is_some_and(|it| object.mask.is_some() && is_at(Rect::around(it), PIXELS))
        }
    }
}
