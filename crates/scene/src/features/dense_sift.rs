//! Dense SIFT (Lowe) with the square root of RootSIFT (Arandjelović and Zisserman), and a colour descriptor of the same
//! layout: eight planes, each read at 4 × 4 places.
//!
//! Unlike in SIFT, a descriptor and its mirror image are made equal, so that one example serves for both facings.

use std::f32::consts::FRAC_1_SQRT_2;

use aog_vision::plane::blur;
use fearless_simd::{Level, dispatch};
use ndarray::{Array2, ArrayView2, ArrayView3, Axis, Zip};

/// Pixels between descriptors.
pub(crate) const STRIDE: usize = 4;
const PLANES: usize = 8;
const SIDE: usize = 4;
pub(crate) const LENGTH: usize = PLANES * SIDE * SIDE;

/// What a descriptor reads, and the pixels between its places at each of its sizes.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Gradients([usize; 2]),
    Colours([usize; 2]),
}

pub(crate) const KINDS: [Kind; 4] =
    [Kind::Colours([3, 6]), Kind::Gradients([2, 3]), Kind::Gradients([4, 6]), Kind::Gradients([8, 12])];

/// The (row, column) of the descriptors of one size in a frame of (rows, columns).
pub(crate) fn places((height, width): (usize, usize)) -> impl Iterator<Item = (usize, usize)> + Clone {
    let along = |side: usize| (STRIDE / 2..side).step_by(STRIDE);
    along(height).flat_map(move |y| along(width).map(move |x| (y, x)))
}

impl Kind {
    /// A row for each place at the first size, and then for each at the second. Gradients fade below `faint`.
    pub(crate) fn describe(self, lab: ArrayView3<f32>, faint: f32) -> Array2<f32> {
        let (Self::Gradients(spacings) | Self::Colours(spacings)) = self;
        let places = places((lab.dim().1, lab.dim().2));
        let mut rows = Array2::zeros((spacings.len() * places.clone().count(), LENGTH));
        let mut outs = rows.as_slice_mut().unwrap_or_default().as_chunks_mut::<LENGTH>().0.iter_mut();
        for spacing in spacings {
            let planes = match self {
                Self::Gradients(_) => gradient_planes(lab.index_axis(Axis(0), 0), spacing as f32),
                Self::Colours(_) => colour_planes(lab, spacing as f32),
            };
            let planes = planes.each_ref().map(|plane| plane.as_slice().unwrap_or_default());
            let (_, height, width) = lab.dim();
            let mut pixels = vec![[0.0; PLANES]; width * height];
            for (at, pixel) in pixels.iter_mut().enumerate() {
                pixel.iter_mut().zip(planes).for_each(|(value, plane)| *value = plane[at]);
            }
            dispatch!(Level::new(), _simd => for (place, out) in places.clone().zip(&mut outs) {
                let mut bins = read(&pixels, (height, width), place, spacing);
                if self.lean(&bins) < 0.0 {
                    self.mirror(&mut bins);
                }
                self.finish(&bins, faint, out);
            });
        }
        rows
    }

    /// A number that changes its sign in a mirror.
    #[inline(always)]
    fn lean(self, bins: &Bins) -> f32 {
        let of_row = |row: &[[f32; PLANES]; SIDE]| match self {
            Self::Gradients(_) => row.iter().map(|bin| bin[0] - bin[4] + bin[1] + bin[7] - bin[3] - bin[5]).sum(),
            Self::Colours(_) => row[0][0] + row[1][0] - row[2][0] - row[3][0],
        };
        bins.iter().map(of_row).sum()
    }

    #[inline(always)]
    fn mirror(self, bins: &mut Bins) {
        bins.iter_mut().for_each(|row| row.reverse());
        for bin in bins.as_flattened_mut().iter_mut().filter(|_| matches!(self, Self::Gradients(_))) {
            *bin = [bin[4], bin[3], bin[2], bin[1], bin[0], bin[7], bin[6], bin[5]];
        }
    }

    /// Gradients become the square roots of their shares.
    #[inline(always)]
    fn finish(self, bins: &Bins, faint: f32, out: &mut [f32; LENGTH]) {
        out.copy_from_slice(bins.as_flattened().as_flattened());
        if matches!(self, Self::Gradients(_)) {
            let mut totals = [0.0; PLANES];
            bins.as_flattened()
                .iter()
                .for_each(|bin| totals.iter_mut().zip(bin).for_each(|(total, value)| *total += value));
            let factor = (totals.iter().sum::<f32>() + faint).recip();
            out.iter_mut().for_each(|value| *value = (*value * factor).sqrt());
        }
    }
}

type Bins = [[[f32; PLANES]; SIDE]; SIDE];

#[inline(always)]
fn read(pixels: &[[f32; PLANES]], (height, width): (usize, usize), (y, x): (usize, usize), spacing: usize) -> Bins {
    let step =
        |from: usize, bin: usize, side: usize| (from + bin * spacing).saturating_sub(3 * spacing / 2).min(side - 1);
    let mut bins = [[[0.0; PLANES]; SIDE]; SIDE];
    for (at, bin) in bins.as_flattened_mut().iter_mut().enumerate() {
        *bin = pixels[step(y, at / SIDE, height) * width + step(x, at % SIDE, width)];
    }
    bins
}

/// The slopes along x and y.
pub(crate) fn slopes(plane: ArrayView2<f32>) -> [Array2<f32>; 2] {
    [1, 0].map(|axis| {
        let (axis, mut slopes) = (Axis(axis), Array2::zeros(plane.dim()));
        let last = plane.len_of(axis) - 1;
        let inner = (1.min(last)..last, 0..last.saturating_sub(1), 2.min(last + 1)..last + 1);
        let ends = [0, last]
            .map(|at| (at..at + 1, at.saturating_sub(1)..at.max(1), (at + 1).min(last)..(at + 1).min(last) + 1));
        for (own, before, after) in [inner].into_iter().chain(ends) {
            let pairs = Zip::from(slopes.slice_axis_mut(axis, own.into())).and(plane.slice_axis(axis, before.into()));
            pairs
                .and(plane.slice_axis(axis, after.into()))
                .for_each(|slope, before, after| *slope = 0.5 * (after - before));
        }
        slopes
    })
}

/// The gradient, shared between the nearest two of eight directions.
fn gradient_planes(lightness: ArrayView2<f32>, spacing: f32) -> [Array2<f32>; PLANES] {
    let [across, down] = slopes(blur(lightness, spacing / 6.0).view());
    let cut = Zip::from(&across).and(&down).map_collect(|x, y| FRAC_1_SQRT_2 * (x * x + y * y).sqrt());
    std::array::from_fn(|direction| {
        let (sin, cos) = (direction as f32 * 45.0).to_radians().sin_cos();
        let along = Zip::from(&across).and(&down).and(&cut).map_collect(|x, y, cut| (x * cos + y * sin - cut).max(0.0));
        blur(along.view(), 0.45 * spacing)
    })
}

/// Local means and spreads of the colour, and the roughness along both axes, all of about one range.
fn colour_planes(lab: ArrayView3<f32>, spacing: f32) -> [Array2<f32>; PLANES] {
    let mean = |plane: ArrayView2<f32>| blur(plane, 0.45 * spacing);
    let means = [0, 1, 2].map(|channel| mean(lab.index_axis(Axis(0), channel)));
    let [spread_l, spread_a, spread_b] = [0, 1, 2].map(|channel| {
        let squares = mean(lab.index_axis(Axis(0), channel).mapv(|value| value * value).view());
        Zip::from(&squares)
            .and(&means[channel])
            .map_collect(|square, mean| 0.3 * (square - mean * mean).max(0.0).sqrt().sqrt())
    });
    let [across, down] = slopes(lab.index_axis(Axis(0), 0));
    let [across, down] =
        [across, down].map(|slope| mean(slope.mapv(f32::abs).view()).mapv_into(|slope| 0.3 * slope.sqrt()));
    // Faint tints tell road from sky and water, so they get more room than vivid ones.
    let tint = |value: f32| 0.4 * value / (value.abs() + 4.0).sqrt();
    let [lightness, a, b] = means;
    [lightness * 0.02, a.mapv_into(tint), b.mapv_into(tint), spread_l, spread_a, spread_b, across, down]
}

#[cfg(test)]
mod tests {
    use ndarray::{Array3, s};

    use super::*;

    #[test]
    fn a_mirror_image_has_the_same_descriptors() {
        let lab = Array3::from_shape_fn((3, 9, 61), |(channel, y, x)| ((x * x + 31 * y * (channel + 1)) % 47) as f32);
        // With even spacings, the bins lie symmetrically around a pixel.
        for kind in [Kind::Colours([2, 6]), Kind::Gradients([2, 6])] {
            let plain = kind.describe(lab.view(), 1.0);
            let mirrored = kind.describe(lab.slice(s![.., .., ..;-1]), 1.0);
            for (index, row) in plain.outer_iter().enumerate() {
                let twin = mirrored.row(index - index % 15 + 14 - index % 15);
                assert!(row.iter().zip(twin).all(|(one, other)| (one - other).abs() < 0.01), "row {index}");
            }
            assert!((&plain.row(3) - &plain.row(4)).iter().any(|difference| difference.abs() > 0.02));
        }
    }
}
