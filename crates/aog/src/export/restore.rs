//! From a line of `parses.jsonl` back to what was found, for the files that a resumed run or an export writes.

use aog_io::mask_from_run_lengths;
use aog_vision::{Keypoint, Keypoints, Point, Rect};

use super::json::{ImageLine, Node, Object, RunLengths};
use crate::classes::Classes;
use crate::{Detection, Findings, Part};

pub(crate) fn findings(line: &ImageLine, classes: &Classes) -> Findings {
    let restored = |list: &Option<Vec<Object>>| list.iter().flatten().map(|it| detection(it, line, classes)).collect();
    let mut findings = Findings::default();
    findings.objects = restored(&line.objects);
    findings.near_misses = restored(&line.near_misses);
    findings
}

fn detection(object: &Object, line: &ImageLine, classes: &Classes) -> Detection {
    let mut detection = Detection::new(&object.label, part(&object.parse));
    detection.score = object.score as f32;
    detection.bounds = rect(object.bounds);
    detection.corners = object.corners.map(|all| all.map(|[x, y]| Point::new(x as f32, y as f32)));
    detection.mirrored = object.mirrored;
    detection.cut = object.cut;
    detection.oddness = object.oddness.map(|oddness| oddness as f32);
    let decoded = |RunLengths { counts, .. }: &RunLengths| mask_from_run_lengths(counts, line.width, line.height);
    detection.mask = object.mask.as_ref().and_then(decoded);
    detection.keypoints = keypoints(object, classes);
    detection
}

pub(crate) fn keypoints(object: &Object, classes: &Classes) -> Option<Keypoints> {
    let points = object.keypoints.iter().zip(&object.keypoint_scores).enumerate().map(|(at, (&point, &score))| {
        let (x, y, visible) = point?;
        let mut point = Keypoint::new(Point::new(x as f32, y as f32), visible > 0);
        point.score = score as f32;
        point.error = object.keypoint_errors.get(at).copied().flatten().map(|error| error as f32);
        Some(point)
    });
    Keypoints::new(classes.skeletons.get(&object.label)?.clone(), points.collect()).ok()
}

fn part(node: &Node) -> Part {
    let mut part = Part::new(&node.node, rect(node.bounds), node.score as f32);
    part.branch = node.branch;
    part.visible = node.visible;
    part.position = Point::new(node.x as f32, node.y as f32);
    part.angle = node.angle as f32;
    part.scale = node.scale as f32;
    part.children = node.children.iter().map(self::part).collect();
    part
}

fn rect(numbers: [f64; 4]) -> Rect {
    let [x, y, width, height] = numbers.map(|length| length as f32);
    Rect::new(x, y, width, height)
}
