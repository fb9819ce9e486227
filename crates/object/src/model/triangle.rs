//! The triplet term: how far the triangle of three siblings is from its usual shape, whatever its size and turn.

use aog_vision::Point;

/// One wild part should not cost more than this many nats for each triangle that it is in.
const GREATEST_ENERGY: f32 = 4.0;

/// A Gaussian on the Procrustes distance from a mean triangle.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Triangle {
    pub(crate) corners: [Point; 3],
    /// The mean [`shape_distance`] of real triangles from `corners`.
    pub(crate) spread: f32,
}

impl Triangle {
    /// With a corner missing there is no shape to judge, and the term takes its expected value, 1.
    pub(crate) fn energy(&self, corners: [Option<Point>; 3]) -> f32 {
        let [Some(a), Some(b), Some(c)] = corners else { return 1.0 };
        (shape_distance(self.corners, [a, b, c]) / self.spread).min(GREATEST_ENERGY)
    }
}

/// The slots of each triangle among `children` siblings: every three in a row, around the ring.
pub(crate) fn triangles(children: usize) -> impl Iterator<Item = [usize; 3]> {
    let count = match children {
        0..3 => 0,
        3 => 1,
        _ => children,
    };
    (0..count).map(move |first| [0, 1, 2].map(|step| (first + step) % children))
}

/// The squared full Procrustes distance: the share of one triangle's spread that no shift, scaling and turn of the
/// other explains. It runs from 0 for similar triangles to 1.
pub(crate) fn shape_distance(first: [Point; 3], second: [Point; 3]) -> f32 {
    let [first, second] = [first, second].map(|corners| corners.map(|corner| corner - Point::mean(corners)));
    let sum = |term: fn(Point, Point) -> f32| (0..3).map(|corner| term(first[corner], second[corner])).sum::<f32>();
    let sizes = sum(|a, _| a.dot(a)) * sum(|_, b| b.dot(b));
    (1.0 - (sum(Point::dot).powi(2) + sum(Point::cross).powi(2)) / sizes.max(f32::MIN_POSITIVE)).max(0.0)
}

#[cfg(test)]
mod tests {
    use aog_vision::Pose;

    use super::*;

    #[test]
    fn the_distance_ignores_shift_scale_and_turn_but_not_a_mirror() {
        let equilateral =
            [0f32, 120.0, 240.0].map(|angle| Point::new(angle.to_radians().cos(), angle.to_radians().sin()));
        let flat = [-1.0, 0.0, 1.0].map(|x| Point::new(x, 0.0));
        let pose = Pose { origin: Point::new(5.0, -9.0), scale: 3.5, angle: 70.0, mirrored: false };
        let from = |corners: [Point; 3], pose: Pose| shape_distance(equilateral, corners.map(|at| pose.to_image(at)));
        // Kendall's shape sphere has the two equilateral triangles at its poles and the flat ones on its equator.
        assert!(from(equilateral, pose) < 1e-5);
        assert!((from(flat, pose) - 0.5).abs() < 1e-5);
        assert!((from(equilateral, Pose { mirrored: true, ..pose }) - 1.0).abs() < 1e-5);
    }
}
