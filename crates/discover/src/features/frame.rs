//! Similarity transforms, which are the states of interest points and of what is made of them.

use aog_vision::{Point, Pose};

/// A place with a size and a direction: a similarity transform, in a form that needs no trigonometry.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Frame {
    pub(crate) at: Point,
    /// Where its first axis points, and how long that is. As a complex number, it turns and scales.
    pub(crate) axis: Point,
}

fn times(a: Point, b: Point) -> Point {
    Point::new(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x)
}

fn conjugate(a: Point) -> Point {
    Point::new(a.x, -a.y)
}

impl Frame {
    pub(crate) const UNIT: Self = Self { at: Point::new(0.0, 0.0), axis: Point::new(1.0, 0.0) };

    /// The frame of a pose. That of a mirrored pose lies in the plane whose x axis is reversed.
    pub(crate) fn of(pose: &Pose) -> Self {
        let reflect = |point: Point| if pose.mirrored { Point::new(-point.x, point.y) } else { point };
        Self { at: reflect(pose.origin), axis: reflect(pose.axes()[0]) }
    }

    /// The inverse of [`of`](Self::of).
    pub(crate) fn pose(self, mirrored: bool) -> Pose {
        let sign = if mirrored { -1.0 } else { 1.0 };
        let angle = sign * self.axis.y.atan2(self.axis.x).to_degrees();
        Pose { origin: Point::new(sign * self.at.x, self.at.y), scale: self.size(), angle, mirrored }
    }

    /// What it becomes in the plane whose x axis is reversed. Its first axis is still the one that it was.
    pub(crate) fn reflected(self) -> Self {
        Self { at: Point::new(-self.at.x, self.at.y), axis: Point::new(-self.axis.x, self.axis.y) }
    }

    pub(crate) fn size(self) -> f32 {
        self.axis.dot(self.axis).sqrt()
    }

    /// Places a frame that is given within this one.
    pub(crate) fn then(self, inner: Self) -> Self {
        Self { at: self.at + times(self.axis, inner.at), axis: times(self.axis, inner.axis) }
    }

    pub(crate) fn inverse(self) -> Self {
        let axis = conjugate(self.axis) * self.axis.dot(self.axis).recip();
        Self { at: times(axis, self.at) * -1.0, axis }
    }

    /// Another frame as this one sees it.
    pub(crate) fn sees(self, other: Self) -> Self {
        self.inverse().then(other)
    }

    /// How far another frame is from this one: the squared distance in this one's units, and about the squared log
    /// ratio of sizes plus the squared angle.
    #[inline]
    pub(crate) fn gap(self, other: Self) -> (f32, f32) {
        let shift = other.at - self.at;
        let twist = other.axis - self.axis;
        let square = self.axis.dot(self.axis);
        (shift.dot(shift) / square, twist.dot(twist) / (square * other.axis.dot(other.axis)).sqrt())
    }

    /// The mean of frames that roughly agree.
    pub(crate) fn mean(frames: impl IntoIterator<Item = Self>) -> Option<Self> {
        let mut at = Point::default();
        let mut direction = Point::default();
        let mut log_size = 0.0;
        let mut count = 0.0;
        for frame in frames {
            at = at + frame.at;
            direction = direction + frame.axis * frame.size().recip();
            log_size += frame.size().ln();
            count += 1.0;
        }
        let axis = direction * ((log_size / count).exp() / direction.length());
        (direction.length() > 1e-3).then_some(Self { at: at * (1.0 / count), axis })
    }

    /// The frame that carries the first of each pair nearest to the second, by least squares on their places and on
    /// the tips of their axes, which are drawn `lever` times as long.
    pub(crate) fn fit(pairs: &[(Self, Self)], lever: f32) -> Option<Self> {
        let from = Point::mean(pairs.iter().map(|pair| pair.0.at));
        let to = Point::mean(pairs.iter().map(|pair| pair.1.at));
        let arms = pairs.iter().flat_map(|(a, b)| [(a.at - from, b.at - to), (a.axis * lever, b.axis * lever)]);
        let (product, square) = arms.fold((Point::default(), 0.0), |(product, square), (a, b)| {
            (product + times(conjugate(a), b), square + a.dot(a))
        });
        let axis = product * (1.0 / square);
        (axis.length() > 1e-6).then(|| Self { at: to - times(axis, from), axis })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const POSE: Pose = Pose { origin: Point::new(30.0, -8.0), scale: 2.5, angle: 70.0, mirrored: true };

    #[test]
    fn frames_place_points_as_poses_do() {
        let inner = Frame { at: Point::new(4.0, 9.0), axis: Point::new(0.0, 3.0) };
        for pose in [POSE, Pose { mirrored: false, ..POSE }] {
            let placed = Frame::of(&pose).then(inner).pose(pose.mirrored);
            assert!((placed.origin - pose.to_image(inner.at)).length() < 1e-4);
            assert!((placed.to_image(Point::new(1.0, 0.0)) - pose.to_image(inner.at + inner.axis)).length() < 1e-4);
        }
    }

    #[test]
    fn a_fit_recovers_the_frame_that_moved_the_points() {
        let frame = Frame::of(&POSE);
        let points = [(0.0, 1.0), (5.0, 2.0)].map(|(x, y)| Frame { at: Point::new(x, y), axis: Point::new(y, x) });
        for count in [1, 2] {
            let (shift, twist) =
                frame.gap(Frame::fit(&points.map(|point| (point, frame.then(point)))[..count], 3.0).unwrap());
            assert!(shift < 1e-8 && twist < 1e-8);
        }
    }
}
