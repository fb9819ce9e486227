//! From pixels to polygons with few enough corners to be edited.

use std::collections::BTreeMap;

use aog_vision::{Mask, Point};

/// How far a polygon may stray from the pixels' edge: at least this many pixels, which smooths their stairs away.
const LEAST_TOLERANCE: f32 = 0.9;
/// And this share of the square root of the mask's area, so that a camera's photo gets no more corners than a small one.
const TOLERANCE_SHARE: f32 = 0.005;

pub(crate) struct Outline {
    pub(crate) corners: Vec<Point>,
    pub(crate) is_hole: bool,
}

/// The outline of each piece and each hole, with every one before those that lie inside it.
pub(crate) fn outlines(mask: &Mask) -> Vec<Outline> {
    let tolerance = (TOLERANCE_SHARE * (mask.area() as f32).sqrt()).max(LEAST_TOLERANCE);
    let simple = |Outline { mut corners, is_hole }| {
        corners.push(corners[0]);
        Outline { corners: simplified(&corners, tolerance), is_hole }
    };
    loops(mask).into_iter().map(simple).filter(|outline| outline.corners.len() >= 3).collect()
}

/// All outlines as one polygon, for formats that have no more. Each is reached along a seam without area.
pub fn polygon(mask: &Mask) -> Vec<Point> {
    let mut all = outlines(mask).into_iter().map(|outline| outline.corners);
    let mut polygon = all.next().unwrap_or_default();
    for corners in all {
        let start = polygon[0];
        polygon.extend(std::iter::once(start).chain(corners.iter().copied()).chain([corners[0]]));
    }
    polygon
}

/// The outlines along the very edges of the pixels, with a corner wherever they turn.
pub(crate) fn traced(mask: &Mask) -> Vec<Vec<Point>> {
    let turns = |Outline { corners, .. }| {
        let at = |place: usize| corners[place % corners.len()];
        let is_turn =
            |&place: &usize| (at(place) - at(place + corners.len() - 1)).cross(at(place + 1) - at(place)) != 0.0;
        (0..corners.len()).filter(is_turn).map(at).collect()
    };
    loops(mask).into_iter().map(turns).collect()
}

fn loops(mask: &Mask) -> Vec<Outline> {
    let mut edges = edges(mask);
    let mut outlines = Vec::new();
    // The least corner is at the top left of a loop, and no loop around it is left.
    while let Some((&start, _)) = edges.first_key_value() {
        let mut corners = Vec::new();
        let mut at = start;
        while let Some(ends) = edges.get_mut(&at).filter(|_| at != start || corners.is_empty()) {
            corners.push(Point::new(at.1 as f32, at.0 as f32));
            let next = ends.pop().unwrap_or(start);
            if ends.is_empty() {
                edges.remove(&at);
            }
            at = next;
        }
        // With the object on its right, a loop around it starts along the top, and one around a hole down the side.
        let is_hole = corners.get(1).is_some_and(|second| second.y > corners[0].y);
        outlines.push(Outline { corners, is_hole });
    }
    outlines
}

type Corner = (usize, usize);

/// The sides between object and ground, from corner to corner as (row, column), with the object on their right.
fn edges(mask: &Mask) -> BTreeMap<Corner, Vec<Corner>> {
    let mut edges = BTreeMap::<_, Vec<_>>::new();
    for (x, y) in mask.pixels() {
        let corners = [(y, x), (y, x + 1), (y + 1, x + 1), (y + 1, x)];
        let neighbours = [(x, y.wrapping_sub(1)), (x + 1, y), (x, y + 1), (x.wrapping_sub(1), y)];
        for (side, _) in neighbours.into_iter().enumerate().filter(|&(_, (x, y))| !mask.get(x, y)) {
            edges.entry(corners[side]).or_default().push(corners[(side + 1) % 4]);
        }
    }
    edges
}

/// Douglas and Peucker's method, on a loop that ends with its first point. That end is left out.
fn simplified(points: &[Point], tolerance: f32) -> Vec<Point> {
    let mut kept = Vec::new();
    let mut open = vec![(0, points.len() - 1)];
    while let Some((first, last)) = open.pop() {
        let from = points[first];
        let axis = points[last] - points[first];
        let distance = |at: usize| {
            let along = ((points[at] - from).dot(axis) / axis.dot(axis).max(f32::EPSILON)).clamp(0.0, 1.0);
            (points[at] - from - axis * along).length()
        };
        match (first + 1..last).map(|at| (distance(at), at)).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((farthest, at)) if farthest > tolerance => open.extend([(at, last), (first, at)]),
            _ => kept.push(from),
        }
    }
    kept
}
