//! Another hand: a random slant, stretch and turn, and an elastic distortion (Simard and others).

use aog_vision::{Point, Rect};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

/// The nodes of the elastic grid along each side. It repeats beyond them.
const NODES: usize = 8;

/// From a crop to the page or cutout that it shows.
pub(super) struct Warp {
    source: Point,
    pub(super) target: Point,
    axes: [Point; 2],
    /// Nodes a pixel of the crop, along each axis.
    density: Point,
    shifts: [[Point; NODES]; NODES],
}

/// Between -1 and 1, and more often near 0.
fn triangular(random: &mut ChaCha8Rng) -> f32 {
    random.random::<f32>() - random.random::<f32>()
}

impl Warp {
    /// Lays `source` on `target`. Shapes of this size are bent most, by the usual amount at a `strength` of 1.
    pub(super) fn random(source: Point, target: Point, size: Point, strength: f32, random: &mut ChaCha8Rng) -> Self {
        /// The logarithms of the greatest factors in size and in width against height.
        const ZOOM: f32 = 0.5;
        const ASPECT: f32 = 0.45;
        /// The greatest slopes of upright and of level strokes.
        const SLANT: f32 = 0.45;
        const TILT: f32 = 0.3;
        /// The most by which a node moves, as a share of the shape.
        const BEND: f32 = 0.22;
        /// A thin shape is bent as one of so many model pixels.
        const LEAST_SIDE: f32 = 8.0;

        let zoom = (ZOOM * strength * triangular(random)).exp();
        let aspect = (ASPECT * strength * triangular(random)).exp();
        let slant = SLANT * strength * triangular(random);
        let tilt = TILT * strength * triangular(random);
        let [wide, high] = [zoom * aspect, zoom / aspect];
        let bend = BEND * strength * random.random::<f32>();
        let spacing = Point::new(size.x.max(LEAST_SIDE) / wide, size.y.max(LEAST_SIDE) / high) * 0.5;
        let shifts = [[(); NODES]; NODES].map(|row| {
            row.map(|()| Point::new(spacing.x * triangular(random), spacing.y * triangular(random)) * (2.0 * bend))
        });
        let axes = [Point::new(wide, tilt * wide), Point::new(slant * high, high)];
        Self { source, target, axes, density: Point::new(spacing.x.recip(), spacing.y.recip()), shifts }
    }

    /// The same, with everything this many times as large in the crop.
    pub(super) fn enlarged(self, factor: f32) -> Self {
        Self { axes: self.axes.map(|axis| axis * factor.recip()), ..self }
    }

    #[inline]
    fn shift(&self, at: Point) -> Point {
        // Far from zero, so that truncation rounds down.
        let [x, y] = [at.x * self.density.x, at.y * self.density.y].map(|it| it + 1024.3);
        let [column, row] = [x as i32, y as i32];
        let node = |right: usize, down: usize| {
            self.shifts[(row as usize % NODES + down) % NODES][(column as usize % NODES + right) % NODES]
        };
        let mix = |a: Point, b: Point, share: f32| a + (b - a) * share;
        let line = |down| mix(node(0, down), node(1, down), x - column as f32);
        mix(line(0), line(1), y - row as f32)
    }

    #[inline]
    pub(super) fn to_source(&self, at: Point) -> Point {
        let at = at - self.target;
        let bent = at + self.shift(at);
        self.source + self.axes[0] * bent.x + self.axes[1] * bent.y
    }

    /// The inverse, by fixed-point iteration.
    pub(super) fn to_crop(&self, point: Point) -> Point {
        let [along_x, along_y] = self.axes;
        let away = point - self.source;
        let bent = Point::new(away.cross(along_y), along_x.cross(away)) * along_x.cross(along_y).recip();
        self.target + (0..3).fold(bent, |at, _| bent - self.shift(at))
    }

    /// Where a box ends up that was drawn around these points. It keeps its margins.
    pub(super) fn bounds(&self, bounds: Rect, points: &[Point]) -> Rect {
        let before = Rect::around(points.iter().copied()).corners();
        let after = Rect::around(points.iter().map(|&it| self.to_crop(it))).corners();
        Rect::around([0, 2].map(|at| after[at] + bounds.corners()[at] - before[at]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_comes_back_from_the_crop_within_a_stroke() {
        let random = &mut aog_numeric::generator(0, 0, 0);
        let error = |_| {
            let warp = Warp::random(Point::new(9.0, 40.0), Point::new(50.0, 30.0), Point::new(14.0, 24.0), 1.0, random);
            let point = Point::new(15.0, 29.0);
            (warp.to_source(warp.to_crop(point)) - point).length()
        };
        assert!(aog_numeric::quantile((0..200).map(error), 0.95) < 1.0);
    }
}
