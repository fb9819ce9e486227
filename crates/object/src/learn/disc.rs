//! Masks on a polar grid, where they are compared at every turn at once.

use std::f32::consts::TAU;

use aog_numeric::sort_by_number;
use aog_vision::{Point, Pose};
use ndarray::Array2;

use super::instance::Instance;

/// The polar grid. Its rings reach a little beyond the object's size, since limbs do.
pub(super) const RINGS: usize = 14;
const RING_WIDTH: f32 = 7.0;
pub(super) const SECTORS: usize = 48;

/// A mask in rings and sectors around its centroid, weighted so that a dot product is an area of overlap.
#[derive(Clone)]
pub(super) struct Disc(pub(super) Array2<f32>);

impl Disc {
    pub(super) fn new(instance: &Instance) -> Self {
        const SIDE: usize = 64;
        let pitch = 2.0 * RINGS as f32 * RING_WIDTH / SIDE as f32;
        let pose = Pose { scale: instance.pose.scale * pitch, ..instance.pose };
        let coverage = instance.coverage(&pose.shifted(Point::new(-0.5, -0.5) * SIDE as f32), SIDE, SIDE);
        Self(Array2::from_shape_fn((SECTORS, RINGS), |(sector, ring)| {
            let radius = ring as f32 + 0.5;
            let (sin, cos) = (TAU * sector as f32 / SECTORS as f32).sin_cos();
            let [y, x] = [sin, cos].map(|along| (along * radius * RING_WIDTH / pitch + SIDE as f32 / 2.0) as usize);
            coverage[[y, x]] * radius.sqrt()
        }))
    }

    /// The same mask in a frame that is turned by some sectors.
    pub(super) fn turned(&self, sectors: usize) -> Array2<f32> {
        Array2::from_shape_fn((SECTORS, RINGS), |(sector, ring)| self.0[[(sector + sectors) % SECTORS, ring]])
    }
}

/// The facings and turns, in sectors, at which a mask overlaps the template more than at the turns beside them, with
/// that overlap. The best is first, and there is at least one.
pub(super) fn peaks(facings: &[Disc; 2], template: &Disc) -> Vec<(usize, usize, f32)> {
    let mut peaks = Vec::new();
    for (facing, disc) in facings.iter().enumerate() {
        let products = template.0.dot(&disc.0.t());
        let overlap = |turn: usize| (0..SECTORS).map(|sector| products[[sector, (sector + turn) % SECTORS]]).sum();
        let overlaps: [f32; SECTORS] = std::array::from_fn(overlap);
        let is_peak =
            |&turn: &usize| [1, SECTORS - 1].iter().all(|by| overlaps[turn] >= overlaps[(turn + by) % SECTORS]);
        peaks.extend((0..SECTORS).filter(is_peak).map(|turn| (facing, turn, overlaps[turn])));
    }
    sort_by_number(&mut peaks, |it| -it.2);
    peaks
}
