//! What follows from where a template's edges lie: how far they reach, their hull, and which is nearest to a point.

use std::f32::consts::TAU;

use aog_vision::{Point, Rect};

use super::edge::{Edge, Mark};

/// The sides of the polygon that stands for the convex hull.
const SIDES: usize = 16;
/// An edge is the nearest of cells up to so many away. Edges are less than twice that apart.
const NEAR: isize = 3;

#[derive(Debug, Clone)]
pub(crate) struct Layout {
    pub(crate) extent: Rect,
    /// The distance of the furthest edge from the origin.
    pub(crate) radius: f32,
    /// The sum of the edges' weights.
    pub(crate) weight: f32,
    /// The direction in which the fewest edges face, and how slender the part is: 0 if they face all ways alike, and 1 if
    /// it is a line.
    pub(crate) lengthwise: Point,
    pub(crate) slenderness: f32,
    /// Outward normals, and how far the edges reach along each.
    hull: [(Point, f32); SIDES],
    cell: f32,
    /// For each cell of `area`, by rows.
    nearest: Vec<Option<u16>>,
    area: Rect,
    columns: usize,
}

impl Layout {
    pub(crate) fn new(edges: &[Edge], cell: f32) -> Self {
        let places = || edges.iter().map(|edge| edge.mark.at);
        let extent = Rect::around(places());
        let area = extent.grown((NEAR + 1) as f32 * cell);
        let [columns, rows] = [area.width, area.height].map(|side| (side / cell) as usize + 1);
        let mut nearest = vec![(f32::INFINITY, None); columns * rows];
        for (index, at) in (0..=u16::MAX).zip(places()) {
            let at = (at - Point::new(area.x, area.y)) * cell.recip();
            let span = |at: f32| (-NEAR..=NEAR).map(move |step| (at as usize).saturating_add_signed(step));
            for (x, y) in span(at.y).flat_map(|y| span(at.x).map(move |x| (x, y))) {
                let distance = (Point::new(x as f32 + 0.5, y as f32 + 0.5) - at).length();
                if let Some(known) = nearest.get_mut(y * columns + x).filter(|known| distance < known.0) {
                    *known = (distance, Some(index));
                }
            }
        }
        let side = |index: usize| {
            let (sin, cos) = (TAU * index as f32 / SIDES as f32).sin_cos();
            let normal = Point::new(cos, sin);
            (normal, places().map(|at| at.dot(normal)).fold(f32::NEG_INFINITY, f32::max))
        };
        let weight: f32 = edges.iter().map(|edge| edge.weight).sum();
        let doubled = |&Edge { mark: Mark { normal: Point { x, y }, .. }, weight, .. }: &Edge| {
            Point::new(x * x - y * y, 2.0 * x * y) * weight
        };
        let usual = edges.iter().map(doubled).fold(Point::default(), |sum, one| sum + one);
        let (sin, cos) = (0.5 * usual.y.atan2(usual.x)).sin_cos();
        Self {
            lengthwise: Point::new(-sin, cos),
            slenderness: usual.length() / weight,
            extent,
            radius: places().map(Point::length).fold(cell, f32::max),
            weight,
            hull: std::array::from_fn(side),
            cell,
            nearest: nearest.into_iter().map(|known| known.1).collect(),
            area,
            columns,
        }
    }

    /// The edge that is nearest to a point, if one is near.
    pub(crate) fn nearest(&self, point: Point) -> Option<usize> {
        let at = (point - Point::new(self.area.x, self.area.y)) * self.cell.recip();
        let known = self.area.holds(point).then(|| self.nearest.get(at.y as usize * self.columns + at.x as usize))?;
        (*known?).map(usize::from)
    }

    /// Whether a point lies in the hull, or so near that the part's outline blurs it.
    pub(crate) fn covers(&self, point: Point) -> bool {
        self.hull.iter().all(|&(normal, reach)| point.dot(normal) <= reach + 2.0 * self.cell)
    }
}
