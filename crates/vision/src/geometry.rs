//! Points, boxes, and poses: similarity transforms with an optional mirror.

use std::ops::{Add, Mul, Sub};

/// A position or an offset, in pixels.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Point {
    /// Rightwards.
    pub x: f32,
    /// Downwards.
    pub y: f32,
}

impl Point {
    /// A point from its coordinates.
    #[inline]
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    /// The scalar product.
    #[inline]
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    /// The signed area of the parallelogram: positive when `other` lies clockwise of `self` on screen.
    #[inline]
    pub fn cross(self, other: Self) -> f32 {
        self.x * other.y - self.y * other.x
    }

    /// The distance from the origin.
    #[inline]
    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    /// The centroid; the origin when there are no points.
    pub fn mean(points: impl IntoIterator<Item = Self>) -> Self {
        let (sum, count) = points.into_iter().fold((Self::default(), 0usize), |(sum, n), point| (sum + point, n + 1));
        sum * (1.0 / count.max(1) as f32)
    }
}

impl Add for Point {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Point {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// An upright box, from its top-left corner.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Rect {
    /// The left edge.
    pub x: f32,
    /// The top edge.
    pub y: f32,
    /// The extent rightwards.
    pub width: f32,
    /// The extent downwards.
    pub height: f32,
}

impl Rect {
    /// A box from its top-left corner and its size.
    #[inline]
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { x, y, width, height }
    }

    /// The tight box around the points; an empty box at the origin when there are none.
    pub fn around(points: impl IntoIterator<Item = Point>) -> Self {
        let mut points = points.into_iter();
        let first = points.next().unwrap_or_default();
        let (low, high) = points.fold((first, first), |(low, high), p| {
            (Point::new(low.x.min(p.x), low.y.min(p.y)), Point::new(high.x.max(p.x), high.y.max(p.y)))
        });
        Self::new(low.x, low.y, high.x - low.x, high.y - low.y)
    }

    /// The corners, clockwise from the top left.
    pub fn corners(&self) -> [Point; 4] {
        let (right, bottom) = (self.x + self.width, self.y + self.height);
        [(self.x, self.y), (right, self.y), (right, bottom), (self.x, bottom)].map(|(x, y)| Point::new(x, y))
    }

    /// The middle of the box.
    #[inline]
    pub fn centre(&self) -> Point {
        Point::new(self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    /// Width times height.
    #[inline]
    pub fn area(&self) -> f32 {
        self.width * self.height
    }

    /// Whether a point lies in it. Its right and lower sides are no part of it.
    #[inline]
    pub fn holds(&self, point: Point) -> bool {
        (self.x..self.x + self.width).contains(&point.x) && (self.y..self.y + self.height).contains(&point.y)
    }

    /// The box with a margin added on every side.
    pub fn grown(&self, margin: f32) -> Self {
        Self::new(self.x - margin, self.y - margin, self.width + 2.0 * margin, self.height + 2.0 * margin)
    }

    /// The same box in an image that has been stretched by these factors.
    pub fn stretched(&self, across: f32, down: f32) -> Self {
        Self::new(self.x * across, self.y * down, self.width * across, self.height * down)
    }

    /// What both boxes cover; its area is zero when they are apart.
    #[inline]
    pub fn intersection(&self, other: &Self) -> Self {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let right = (self.x + self.width).min(other.x + other.width);
        let bottom = (self.y + self.height).min(other.y + other.height);
        Self::new(x, y, (right - x).max(0.0), (bottom - y).max(0.0))
    }

    /// Intersection over union; 0 for two empty boxes.
    #[inline]
    pub fn iou(&self, other: &Self) -> f32 {
        let both = self.intersection(other).area();
        both / (self.area() + other.area() - both).max(f32::MIN_POSITIVE)
    }
}

/// Places a model's frame in an image: mirror, then scale and turn, then shift.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pose {
    /// Where the model's origin lies in the image.
    pub origin: Point,
    /// Image pixels per model pixel.
    pub scale: f32,
    /// Degrees, clockwise on screen.
    pub angle: f32,
    /// Whether the model's x axis is reversed.
    pub mirrored: bool,
}

impl Pose {
    /// An upright, unmirrored pose at the image's origin.
    pub const fn scaled(scale: f32) -> Self {
        Self { origin: Point::new(0.0, 0.0), scale, angle: 0.0, mirrored: false }
    }

    /// The image offsets of one model pixel along the model's x axis and along its y axis.
    pub fn axes(&self) -> [Point; 2] {
        let (sin, cos) = self.angle.to_radians().sin_cos();
        let along_x = Point::new(cos, sin) * if self.mirrored { -self.scale } else { self.scale };
        [along_x, Point::new(-sin, cos) * self.scale]
    }

    /// Where a model point lies in the image.
    pub fn to_image(&self, point: Point) -> Point {
        let [along_x, along_y] = self.axes();
        self.origin + along_x * point.x + along_y * point.y
    }

    /// Where an image point lies in the model.
    pub fn to_model(&self, point: Point) -> Point {
        let [along_x, along_y] = self.axes();
        let offset = point - self.origin;
        Point::new(offset.dot(along_x), offset.dot(along_y)) * self.scale.powi(-2)
    }

    /// This pose in the frame of another, instead of in the image's.
    pub fn seen_from(&self, other: &Self) -> Self {
        let turn = self.angle - other.angle;
        Self {
            origin: other.to_model(self.origin),
            scale: self.scale / other.scale,
            angle: if other.mirrored { -turn } else { turn },
            mirrored: self.mirrored != other.mirrored,
        }
    }

    /// The pose in the image of one that is given in this pose's frame. It undoes [`seen_from`](Self::seen_from).
    pub fn compose(&self, inner: &Self) -> Self {
        Self {
            origin: self.to_image(inner.origin),
            scale: self.scale * inner.scale,
            angle: self.angle + if self.mirrored { -inner.angle } else { inner.angle },
            mirrored: self.mirrored != inner.mirrored,
        }
    }

    /// The same pose with its origin moved to a model point.
    pub fn shifted(&self, point: Point) -> Self {
        Self { origin: self.to_image(point), ..*self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pose_mirrors_then_turns_clockwise() {
        let pose = Pose { origin: Point::new(10.0, 20.0), scale: 2.0, angle: 90.0, mirrored: true };
        assert!((pose.to_image(Point::new(3.0, 1.0)) - Point::new(8.0, 14.0)).length() < 1e-5);
    }

    #[test]
    fn a_pose_seen_from_another_leads_to_the_same_place() {
        for (first, second) in [(false, false), (false, true), (true, false), (true, true)] {
            let own = Pose { origin: Point::new(3.0, -4.0), scale: 1.5, angle: 25.0, mirrored: first };
            let other = Pose { origin: Point::new(-7.0, 2.0), scale: 0.6, angle: -70.0, mirrored: second };
            let point = Point::new(5.0, 9.0);
            assert!((other.to_image(own.seen_from(&other).to_image(point)) - own.to_image(point)).length() < 1e-4);
        }
    }

    #[test]
    fn boxes_overlap_by_the_known_share() {
        let square = Rect::new(0.0, 0.0, 2.0, 2.0);
        assert_eq!(square.iou(&Rect::new(1.0, 0.0, 2.0, 2.0)), 1.0 / 3.0);
        assert_eq!(square.iou(&Rect::new(5.0, 5.0, 1.0, 1.0)), 0.0);
    }
}
