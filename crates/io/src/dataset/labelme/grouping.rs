//! Which of a photo's shapes make one object.

use std::collections::{BTreeMap, HashMap};

use aog_vision::{Keypoint, Point, Rect};

use super::document::{BACKGROUND, IGNORE};
use super::figure::{Figure, Kind};
use crate::dataset::mark::Mark;
use crate::dataset::named_points;
use crate::dataset::shape::Shape;

/// A rectangle that holds this share of the box of its group's outlines was drawn around them, by hand.
const ENCLOSED: f32 = 0.8;

#[derive(Default)]
struct Objects {
    marks: Vec<(Option<String>, Mark)>,
    /// Places among `marks`: of each label in a group, and of all in a group.
    labelled: HashMap<(String, String), usize>,
    groups: HashMap<String, Vec<usize>>,
    /// Each rectangle, with the place of its mark.
    rectangles: Vec<(usize, Rect)>,
}

/// Each object's place in the file, and the object or what is wrong with it.
pub(super) fn marks(figures: Vec<Figure>) -> Vec<(String, Result<Mark, String>)> {
    let mut objects = Objects::default();
    let mut loose = BTreeMap::<_, Vec<_>>::new();
    let (points, areas): (Vec<_>, Vec<_>) = figures.into_iter().partition(|it| matches!(it.kind, Kind::Points(_)));
    areas.into_iter().for_each(|figure| objects.add(figure));
    objects.fill_rectangles();
    for Figure { index, group, kind, .. } in points {
        let Kind::Points(points) = kind else { continue };
        for point in points {
            match objects.owner(group.as_ref(), &point.1) {
                Some(owner) => objects.marks[owner].1.named_points.push(point),
                None => loose.entry(group.clone()).or_default().push((index, point)),
            }
        }
    }
    let boxed = objects.marks.into_iter().map(|(_, mark)| (mark.place.clone(), Ok(mark)));
    let checked = |mark: Mark| named_points::check_distinct(&mark.named_points).map(|()| mark);
    boxed.chain(loose.into_values().flat_map(unboxed)).map(|(place, mark)| (place, mark.and_then(checked))).collect()
}

/// Points in no shape are one object's keypoints. If they have one name, as when things are counted, each is an object.
fn unboxed(points: Vec<(usize, (String, Keypoint))>) -> Vec<(String, Result<Mark, String>)> {
    let (indices, named_points): (Vec<_>, Vec<_>) = points.into_iter().unzip();
    if named_points.iter().all(|(name, _)| *name == named_points[0].0) {
        let object = |(index, (name, point)): (usize, (String, Keypoint))| {
            let shape = Shape::dot(point.position);
            (place(index), Ok(Mark::new(place(index), name, shape.bounds(None)).outlined([shape])))
        };
        return indices.into_iter().zip(named_points).map(object).collect();
    }
    let bounds = named_points::bounds(&named_points);
    let place = place(indices[0]);
    vec![(place.clone(), bounds.map(|bounds| Mark { named_points, ..Mark::new(place, "", bounds) }))]
}

fn place(index: usize) -> String {
    format!("shapes[{index}]")
}

impl Objects {
    fn add(&mut self, Figure { index, label, group, bounds, kind, is_ignored, bones }: Figure) {
        let is_rectangle = matches!(kind, Kind::Box);
        let shapes = match kind {
            Kind::Area(shape) => vec![shape],
            Kind::Line(strokes) => strokes,
            Kind::Box if label == BACKGROUND => vec![Shape::Polygon(bounds.corners().to_vec())],
            Kind::Box | Kind::Points(_) => Vec::new(),
        };
        if label == BACKGROUND {
            return self.cut_out(group.as_ref(), bounds, &shapes);
        }
        let new = self.marks.len();
        let at = group.clone().map_or(new, |group| *self.labelled.entry((group, label.clone())).or_insert(new));
        if at == new {
            group.iter().for_each(|group| self.groups.entry(group.clone()).or_default().push(new));
            let mark =
                Mark { is_ignored: label == IGNORE, ..Mark::new(place(index), label.replace(IGNORE, ""), bounds) };
            self.marks.push((group, mark));
        }
        self.rectangles.extend(is_rectangle.then_some((at, bounds)));
        let mark = &mut self.marks[at].1;
        if at != new {
            mark.bounds = Rect::around(mark.bounds.corners().into_iter().chain(bounds.corners()));
        }
        mark.is_ignored |= is_ignored;
        mark.outline.extend(shapes.into_iter().map(|shape| (shape, true)));
        mark.named_bones.extend(bones);
    }

    /// Beside outlines, a rectangle is a piece of the mask, as in LabelMe's own exports. Around them it is their box.
    fn fill_rectangles(&mut self) {
        let is_piece = |(at, rectangle): &(usize, Rect)| {
            let shapes = self.marks[*at].1.outline.iter().filter(|(_, is_on)| *is_on);
            let outlined = Rect::around(shapes.flat_map(|(shape, _)| shape.bounds(None).corners()));
            !self.marks[*at].1.outline.is_empty()
                && rectangle.intersection(&outlined).area() < ENCLOSED * outlined.area()
        };
        let pieces: Vec<_> = self.rectangles.iter().copied().filter(is_piece).collect();
        for (at, rectangle) in pieces {
            self.marks[at].1.outline.insert(0, (Shape::Polygon(rectangle.corners().to_vec()), true));
        }
    }

    /// From the earlier outlines of its group, or from all if no shape is in that.
    fn cut_out(&mut self, group: Option<&String>, bounds: Rect, shapes: &[Shape]) {
        let own = group.and_then(|group| self.groups.get(group)).cloned();
        for at in own.unwrap_or_else(|| (0..self.marks.len()).collect()) {
            let mark = &mut self.marks[at].1;
            if !mark.outline.is_empty() && mark.bounds.intersection(&bounds).area() > 0.0 {
                mark.outline.extend(shapes.iter().map(|shape| (shape.clone(), false)));
            }
        }
    }

    /// The largest object of the point's group, or else the smallest around it whose group allows that.
    fn owner(&self, group: Option<&String>, point: &Keypoint) -> Option<usize> {
        let area = |at: &usize| self.marks[*at].1.bounds.area();
        if let Some(members) = group.and_then(|group| self.groups.get(group)) {
            return members.iter().copied().max_by(|a, b| area(a).total_cmp(&area(b)));
        }
        let around = |holds: fn(&Mark, Point) -> bool| {
            let fits = |at: &usize| {
                let (own, mark) = &self.marks[*at];
                holds(mark, point.position) && mark.is_object() && (group.is_none() || own.is_none())
            };
            (0..self.marks.len()).filter(fits).min_by(|a, b| area(a).total_cmp(&area(b)))
        };
        around(Mark::holds).or_else(|| around(Mark::reaches))
    }
}
