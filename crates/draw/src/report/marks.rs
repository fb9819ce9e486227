//! What is drawn on a photo, as `page/marks.js` reads it: the accepted objects, the near misses, and then any labels.

use std::sync::Arc;

use aog_vision::{Annotation, Detection, Findings, Keypoint, Keypoints, Mask, Part, Point, Rect, Skeleton};
use serde_json::{Value, json};

use super::json::{bounds, number};
use crate::contours::contours;
use crate::landmarks::{free_side, numbers};
use crate::markup::put;

pub(super) struct Marks {
    /// Of the photo.
    frame: Rect,
    marks: Vec<Value>,
    skeletons: Vec<Arc<Skeleton>>,
}

impl Marks {
    pub(super) fn of(findings: &Findings, frame: Rect) -> Self {
        /// The parts of all trees of a photo. Those of a thousand cells would outweigh its pixels many times.
        const MOST_PARTS: usize = 1200;
        let mut marks = Self { frame, marks: Vec::new(), skeletons: Vec::new() };
        findings.objects.iter().zip(1..).for_each(|(found, row)| marks.add_found(found, Some(row)));
        findings.near_misses.iter().for_each(|found| marks.add_found(found, None));
        // The doubtful objects get theirs first.
        let accepted = findings.objects.iter().enumerate().rev();
        let mut room = MOST_PARTS;
        for (mark, found) in accepted.chain((findings.objects.len()..).zip(&findings.near_misses)) {
            let Some(left) = room.checked_sub(count_parts(&found.parse)) else { continue };
            room = left;
            marks.marks[mark]["tree"] = tree(&found.parse);
        }
        marks
    }

    fn add_found(&mut self, found: &Detection, row: Option<usize>) {
        let kind = if row.is_some() { "find" } else { "near" };
        let mut mark = self.shape(kind, &found.label, found.bounds, found.mask.as_ref(), found.keypoints.as_ref());
        mark["row"] = row.into();
        mark["score"] = number(found.score);
        mark["facts"] = facts(found).into();
        if let Some(corners) = found.corners {
            mark["corners"] = corners.into_iter().map(point).collect();
        }
        self.marks.push(mark);
    }

    pub(super) fn add_label(&mut self, Annotation { label, bounds, mask, keypoints, .. }: &Annotation, kind: &str) {
        let mark = self.shape(kind, label, *bounds, mask.as_ref(), keypoints.as_ref());
        self.marks.push(mark);
    }

    fn shape(&mut self, kind: &str, label: &str, area: Rect, mask: Option<&Mask>, points: Option<&Keypoints>) -> Value {
        let mut mark = json!({"kind": kind, "label": label, "box": bounds(area)});
        if let Some(mask) = mask {
            mark["outline"] = path(mask).into();
            mark["stretch"] = json!([self.frame.width / mask.width() as f32, self.frame.height / mask.height() as f32]);
        }
        if let Some(keypoints) = points {
            let known = self.skeletons.iter().position(|known| known == keypoints.skeleton());
            mark["skeleton"] = known.unwrap_or(self.skeletons.len()).into();
            self.skeletons.extend(known.is_none().then(|| keypoints.skeleton().clone()));
            let landmark = |Keypoint { position, visible, error, .. }| {
                let side = point(free_side(keypoints, position));
                json!({"at": point(position), "visible": visible, "error": error.map(number), "side": side})
            };
            mark["points"] = keypoints.points().iter().map(|point| Value::from(point.map(landmark))).collect();
        }
        mark
    }

    pub(super) fn judge(&mut self, verdict: &str, mark: usize) {
        self.marks[mark]["verdict"] = verdict.into();
    }

    /// Gives a candidate and a label one verdict.
    pub(super) fn pair(&mut self, verdict: &str, [one, other]: [usize; 2]) {
        for [mark, twin] in [[one, other], [other, one]] {
            self.judge(verdict, mark);
            self.marks[mark]["twin"] = twin.into();
        }
    }

    /// Where the points of a candidate were labelled.
    pub(super) fn add_labelled_points(&mut self, mark: usize, labelled: &[Option<Point>]) {
        self.marks[mark]["labelled"] = labelled.iter().map(|at| Value::from(at.map(point))).collect();
    }

    pub(super) fn add_to(self, body: &mut Value) {
        let skeleton = |it: &Arc<Skeleton>| json!({"numbers": numbers(it), "names": it.names(), "bones": it.bones()});
        body["skeletons"] = self.skeletons.iter().map(skeleton).collect();
        body["marks"] = self.marks.into();
    }
}

fn point(Point { x, y }: Point) -> Value {
    json!([number(x), number(y)])
}

/// As SVG's path data.
fn path(mask: &Mask) -> String {
    let mut path = String::new();
    for corners in contours(mask) {
        put!(path, "M{} {}", corners[0][0], corners[0][1]);
        for [from, to] in corners.array_windows() {
            match from[0] == to[0] {
                true => put!(path, "v{}", to[1] - from[1]),
                false => put!(path, "h{}", to[0] - from[0]),
            }
        }
        path.push('z');
    }
    path
}

fn facts(found: &Detection) -> String {
    let facts = [
        Some(format!("{:.0}×{:.0} px", found.bounds.width, found.bounds.height)),
        found.oddness.map(|oddness| format!("oddness {oddness:.1}")),
        found.cut.then(|| "cut by the edge".to_owned()),
        found.mirrored.then(|| "mirrored".to_owned()),
        (found.parse.angle.abs() >= 0.5).then(|| format!("turned {:.0}°", found.parse.angle)),
    ];
    facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

fn count_parts(part: &Part) -> usize {
    1 + part.children.iter().map(count_parts).sum::<usize>()
}

fn tree(part: &Part) -> Value {
    let children: Value = part.children.iter().map(tree).collect();
    let Rect { x, y, width, height } = part.bounds;
    let area = [x, y, width, height].map(|length| number((10.0 * length).round() / 10.0));
    json!([part.node, part.branch, number(part.score), u8::from(part.visible), area, children])
}
