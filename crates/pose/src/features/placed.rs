//! A pose with its sines worked out, for loops over many points.

use aog_vision::{Point, Pose};

#[derive(Clone, Copy)]
pub(crate) struct Placed {
    origin: Point,
    axes: [Point; 2],
    pub(crate) scale: f32,
}

impl Placed {
    pub(crate) fn new(pose: &Pose) -> Self {
        Self { origin: pose.origin, axes: pose.axes(), scale: pose.scale }
    }

    #[inline(always)]
    pub(crate) fn point(&self, point: Point) -> Point {
        self.origin + self.vector(point)
    }

    #[inline(always)]
    pub(crate) fn vector(&self, vector: Point) -> Point {
        self.axes[0] * vector.x + self.axes[1] * vector.y
    }

    /// Turned, but not scaled.
    #[inline(always)]
    pub(crate) fn direction(&self, direction: Point) -> Point {
        self.vector(direction) * self.scale.recip()
    }
}

/// A right angle clockwise from a normal.
#[inline(always)]
pub(crate) fn tangent(normal: Point) -> Point {
    Point::new(-normal.y, normal.x)
}
