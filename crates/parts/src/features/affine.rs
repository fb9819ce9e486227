//! Affine maps of the plane, which stretch a symbol as a drafting program does.

use aog_vision::{Point, Pose, Rect};

use super::edges::Edge;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Affine {
    pub(crate) origin: Point,
    /// Where a step to the right goes, and a step down.
    pub(crate) axes: [Point; 2],
}

impl Affine {
    /// This map, and then the pose.
    pub(crate) fn then(&self, pose: &Pose) -> Self {
        self.before(&Self { origin: pose.origin, axes: pose.axes() })
    }

    /// This map, and then another.
    pub(crate) fn before(&self, other: &Self) -> Self {
        Self { origin: other.point(self.origin), axes: self.axes.map(|axis| other.vector(axis)) }
    }

    /// This map, and then the inverse of an upright pose.
    pub(crate) fn seen_from(&self, pose: &Pose) -> Self {
        Self { origin: pose.to_model(self.origin), axes: self.axes.map(|axis| axis * pose.scale.recip()) }
    }

    pub(crate) fn inverse(&self) -> Self {
        let [right, down] = self.axes;
        let axes = [Point::new(down.y, -right.y), Point::new(-down.x, right.x)];
        let turn = Self { origin: Point::default(), axes: axes.map(|axis| axis * right.cross(down).recip()) };
        Self { origin: turn.vector(self.origin) * -1.0, ..turn }
    }

    #[inline]
    pub(crate) fn vector(&self, vector: Point) -> Point {
        self.axes[0] * vector.x + self.axes[1] * vector.y
    }

    #[inline]
    pub(crate) fn point(&self, point: Point) -> Point {
        self.origin + self.vector(point)
    }

    #[inline]
    pub(crate) fn edge(&self, Edge { at, normal }: Edge) -> Edge {
        let along = self.vector(Point::new(-normal.y, normal.x));
        let facing = self.axes[0].cross(self.axes[1]).signum();
        Edge { at: self.point(at), normal: Point::new(along.y, -along.x) * (facing / along.dot(along).sqrt()) }
    }

    pub(crate) fn bounds(&self, bounds: Rect) -> Rect {
        Rect::around(bounds.corners().map(|corner| self.point(corner)))
    }
}
