//! A convex hull, as the reach of some points in sixteen directions.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use aog_vision::Point;

const SIDES: usize = 16;

static DIRECTIONS: LazyLock<[Point; SIDES]> = LazyLock::new(|| {
    std::array::from_fn(|side| (TAU * side as f32 / SIDES as f32).sin_cos()).map(|(sin, cos)| Point::new(cos, sin))
});

#[derive(Debug, Clone, Copy)]
pub(crate) struct Hull([f32; SIDES]);

impl Hull {
    pub(crate) fn around(points: impl Iterator<Item = Point> + Clone) -> Self {
        Self(DIRECTIONS.map(|way| points.clone().map(|point| point.dot(way)).fold(f32::NEG_INFINITY, f32::max)))
    }

    /// How far inside a point lies; negative outside.
    pub(crate) fn depth(&self, point: Point) -> f32 {
        self.0.iter().zip(&*DIRECTIONS).map(|(reach, &way)| reach - point.dot(way)).fold(f32::INFINITY, f32::min)
    }
}
