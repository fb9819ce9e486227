//! One object's parse: a centre, and a ring of boundary points at fixed angles around it.

use std::f32::consts::TAU;

use aog_vision::{Point, Rect};

pub(crate) const RAYS: usize = 12;
const SIN_60: f32 = 0.866_025_4;
/// Clockwise on screen, from the right.
pub(crate) const DIRECTIONS: [Point; RAYS] = {
    let cosines = [1.0, SIN_60, 0.5, 0.0, -0.5, -SIN_60, -1.0, -SIN_60, -0.5, 0.0, 0.5, SIN_60];
    let mut directions = [Point::new(0.0, 0.0); RAYS];
    let mut ray = 0;
    while ray < RAYS {
        directions[ray] = Point::new(cosines[ray], cosines[(ray + 9) % RAYS]);
        ray += 1;
    }
    directions
};

/// A star-convex polygon.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Ring {
    pub(crate) centre: Point,
    /// Above zero.
    pub(crate) rays: [f32; RAYS],
}

impl Ring {
    pub(crate) fn points(&self) -> [Point; RAYS] {
        std::array::from_fn(|ray| self.centre + DIRECTIONS[ray] * self.rays[ray])
    }

    pub(crate) fn grown(&self, factor: f32) -> Self {
        Self { rays: self.rays.map(|ray| ray * factor), ..*self }
    }

    pub(crate) fn bounds(&self) -> Rect {
        Rect::around(self.points())
    }

    /// The side of a square of its area.
    pub(crate) fn size(&self) -> f32 {
        (self.rays.iter().map(|ray| ray * ray).sum::<f32>() * TAU / (2 * RAYS) as f32).sqrt()
    }

    /// How far out a point lies: 0 at the centre, and 1 on the ring.
    pub(crate) fn radius_of(&self, point: Point) -> f32 {
        let offset = point - self.centre;
        let place = (offset.y.atan2(offset.x) / TAU + 1.0) * RAYS as f32;
        let [before, after] = [0, 1].map(|next| self.rays[(place as usize + next) % RAYS]);
        offset.length() / (before + place.fract() * (after - before))
    }

    /// The share of its area that lies within another, from three points along each ray.
    pub(crate) fn share_within(&self, other: &Self) -> f32 {
        /// The middles of three rings of equal area.
        const RADII: [f32; 3] = [0.41, 0.71, 0.91];

        let sector = |ray: usize| {
            let is_within =
                |radius: &&f32| other.radius_of(self.centre + DIRECTIONS[ray] * (self.rays[ray] * **radius)) < 1.0;
            RADII.iter().filter(is_within).count() as f32 / RADII.len() as f32 * self.rays[ray].powi(2)
        };
        (0..RAYS).map(sector).sum::<f32>() / self.rays.iter().map(|ray| ray * ray).sum::<f32>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_point_lies_on_its_ring_and_discs_overlap_as_geometry_says() {
        let lopsided = Ring { centre: Point::new(3.0, -2.0), rays: std::array::from_fn(|ray| 2.0 + ray as f32) };
        assert!(lopsided.points().iter().all(|&point| (lopsided.radius_of(point) - 1.0).abs() < 1e-3));
        let disc = |x| Ring { centre: Point::new(x, 0.0), rays: [10.0; RAYS] };
        assert!((disc(0.0).size().powi(2) - 314.16).abs() < 0.01);
        // Two unit discs one radius apart share 2/3 − √3/2π of their area.
        assert!((disc(0.0).share_within(&disc(10.0)) - 0.391).abs() < 0.05);
        assert_eq!([0.0, 20.0].map(|x| disc(0.0).share_within(&disc(x))), [1.0, 0.0]);
    }
}
