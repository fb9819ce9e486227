//! Histograms of oriented gradients (HOG; Dalal and Triggs), with colour channels added.
//!
//! A cell has nine unsigned gradient orientations, divided by the gradient energy around it so that lighting drops
//! out. That is one smooth normalisation, where the original has four blocks. A cell also has how strong its gradient is
//! beside its surroundings; its mean colour; and how much the mean colour changes across it in four directions, which
//! marks the borders of regions and is blind to texture. Every value depends only on the pixels nearby, so a crop has
//! the same features as the whole image, away from its border.

mod cells;
mod channels;
mod parameters;
mod pooling;
mod transforms;

use fearless_simd::{Level, dispatch};
use ndarray::{Array3, ArrayView3};

use self::channels::{BORDERS, COLOUR};
pub use self::channels::{CHANNELS, CHROMA, SIDE, STRENGTH, twin};
pub use self::parameters::Parameters;
use self::pooling::{Rows, pool};
pub use self::transforms::{halved, smoothed, steered};
use crate::pyramid::Sampler;
use crate::simd::vectorised;
use crate::{Pose, Pyramid, colour};

impl Parameters {
    /// The features of every whole cell of three sRGB planes that run from 0 to 1.
    pub fn features(&self, rgb: ArrayView3<f32>) -> Array3<f32> {
        let (planes, height, width) = rgb.dim();
        let pixels = rgb.as_standard_layout();
        match pixels.as_slice().filter(|_| planes == 3) {
            Some(values) => self.of_rows(&mut Planes { values, width }, 3, (width, height)),
            None => Array3::zeros((CHANNELS, height / SIDE, width / SIDE)),
        }
    }

    /// Those of the [view](Pyramid::view) that has so many cells, without making it.
    pub fn features_at(&self, pyramid: &Pyramid, pose: &Pose, columns: usize, rows: usize) -> Array3<f32> {
        let size = (columns * SIDE, rows * SIDE);
        let mut sampler = pyramid.sampler(pose, size);
        let colours = sampler.channels;
        self.of_rows(&mut sampler, colours, size)
    }

    fn of_rows(&self, source: &mut dyn Rows, colours: usize, (width, height): (usize, usize)) -> Array3<f32> {
        let size = (height / SIDE, width / SIDE);
        let mut cells = Array3::zeros((CHANNELS, size.0, size.1));
        if let Some(values) = cells.as_slice_mut().filter(|values| !values.is_empty()) {
            let area = size.0 * size.1;
            if colours == 1 {
                dispatch!(Level::new(), simd => pool::<_, 1>(simd, source, (width, height), values));
                colour::lightness_of_greys(&mut values[COLOUR * area..][..area]);
            } else {
                dispatch!(Level::new(), simd => pool::<_, 3>(simd, source, (width, height), values));
                colour::convert(&mut values[COLOUR * area..BORDERS * area]);
            }
            vectorised!(cells::find_borders(values, size, *self));
            vectorised!(cells::normalise(values, size, *self));
        }
        cells
    }
}

/// Three planes, one after the other.
struct Planes<'a> {
    values: &'a [f32],
    width: usize,
}

impl Rows for Planes<'_> {
    fn row(&mut self, y: usize) -> [&[f32]; 3] {
        [0, 1, 2].map(|colour| &self.values[colour * (self.values.len() / 3) + y * self.width..][..self.width])
    }
}

impl Rows for Sampler<'_> {
    fn row(&mut self, y: usize) -> [&[f32]; 3] {
        Sampler::row(self, y)
    }
}

/// The [features](Parameters::features) with the default parameters.
pub fn features(rgb: ArrayView3<f32>) -> Array3<f32> {
    Parameters::default().features(rgb)
}

#[cfg(test)]
mod tests {
    use ndarray::s;

    use super::channels::ORIENTATIONS;
    use super::*;
    use crate::plane::convolve;
    use crate::{Image, Point};

    fn texture(width: usize, height: usize) -> Array3<f32> {
        Array3::from_shape_fn((3, height, width), |(c, y, x)| {
            ((x * x * 3 + y * 17 + c * x * y) % 23) as f32 / (22 + 9 * c) as f32
        })
    }

    #[test]
    fn pooling_equals_the_plain_sum_at_every_width() {
        for (width, level) in (4..105).flat_map(|width| [(width, Level::new()), (width, Level::baseline())]) {
            let rgb = texture(width, 13);
            let height = 13;
            let mut got = Array3::zeros((CHANNELS, height / SIDE, width / SIDE));
            let mut source = Planes { values: rgb.as_slice().unwrap(), width };
            dispatch!(level, simd => pool::<_, 3>(simd, &mut source, (width, height), got.as_slice_mut().unwrap()));
            let vote = |orientation: usize, y: usize, x: usize| {
                let root = |c, y, x| f32::sqrt(rgb[[c, y, x]]);
                let x = x.clamp(1, width - 2);
                let (dx, dy) = (0..3)
                    .map(|c| {
                        let dy = root(c, (y + 1).min(height - 1), x) - root(c, y.saturating_sub(1), x);
                        (root(c, y, x + 1) - root(c, y, x - 1), dy)
                    })
                    .reduce(|a, b| if b.0 * b.0 + b.1 * b.1 > a.0 * a.0 + a.1 * a.1 { b } else { a })
                    .unwrap();
                let off = dy.atan2(dx) - (20.0 * orientation as f32).to_radians();
                let step = 20f32.to_radians();
                dx.hypot(dy) * (step - off.sin().abs().asin()).sin().max(0.0) / step.sin() * 0.98
            };
            for ((orientation, row, column), got) in got.slice(s![..ORIENTATIONS, .., ..]).indexed_iter() {
                let tent = |i: usize| (4.0 - (i as f32 - 3.5).abs()) / 16.0;
                let at = |cell: usize, i: usize, side: usize| (4 * cell + i).saturating_sub(2).min(side - 1);
                let wanted: f32 = (0..64)
                    .map(|n| {
                        tent(n / 8) * tent(n % 8) * vote(orientation, at(row, n / 8, height), at(column, n % 8, width))
                    })
                    .sum();
                assert!((got - wanted).abs() < 1e-3, "width {width}: {got} ≠ {wanted}");
            }
        }
    }

    #[test]
    fn smoothing_equals_the_plain_convolution_at_every_size() {
        for (width, height, spacing) in (0..180).map(|case| (1 + case % 20, 1 + case % 9, 1 + case / 60)) {
            let planes = texture(width, height);
            let mut taps = vec![0.0; 2 * spacing + 1];
            taps[0] = 0.25;
            taps[spacing] = 0.5;
            taps[2 * spacing] = 0.25;
            let gaps = halved(planes.view()) - smoothed(planes.view(), 1).slice(s![.., ..;2, ..;2]);
            assert!(gaps.iter().all(|gap| gap.abs() < 1e-6), "{width}×{height} halved");
            for (got, plane) in smoothed(planes.view(), spacing).outer_iter().zip(planes.outer_iter()) {
                assert!((&got - &convolve(plane, &taps)).iter().all(|error| error.abs() < 1e-6), "{width}×{height}");
            }
        }
    }

    #[test]
    fn mirrored_features_are_those_of_the_mirror_image() {
        let rgb = texture(40, 24);
        let twins: Vec<usize> = (0..CHANNELS).map(twin).collect();
        let mirrored = features(rgb.view()).slice(s![.., .., ..;-1]).select(ndarray::Axis(0), &twins);
        let difference = mirrored - features(rgb.slice(s![.., .., ..;-1]));
        assert!(difference.iter().all(|value| value.abs() < 2e-3));
    }

    #[test]
    fn features_at_a_pose_are_those_of_its_view_in_colour_and_in_grey() {
        let colour = Image::from_fn(90, 70, |x, y| [(x * y % 251) as u8, (3 * x) as u8, (x ^ y) as u8]);
        for (image, angle) in [(&colour, 0.0), (&colour, 20.0), (&colour.without_colour(), 0.0)] {
            let (pyramid, pose) =
                (Pyramid::new(image), Pose { origin: Point::new(9.0, -3.0), angle, ..Pose::scaled(1.2) });
            let gaps = Parameters::default().features_at(&pyramid, &pose, 11, 9)
                - features(pyramid.view(&pose, 44, 36).view());
            assert!(gaps.iter().all(|gap| gap.abs() < 1e-3), "at {angle}°");
        }
    }

    #[test]
    fn steered_features_are_nearly_those_of_the_turned_view() {
        let image =
            Image::from_fn(120, 120, |x, y| [(128.0 + 90.0 * (0.21 * x as f32 + 0.13 * y as f32).sin()) as u8; 3]);
        let pyramid = Pyramid::new(&image);
        let at = |angle: f32| {
            let pose =
                Pose { origin: Point::new(60.0, 60.0), angle, ..Pose::scaled(1.0) }.shifted(Point::new(-30.0, -30.0));
            Parameters::default().features_at(&pyramid, &pose, 15, 15)
        };
        for angle in [-140.0, 40.0, 100.0] {
            let middle =
                Pose { origin: Point::new(7.5, 7.5), angle, ..Pose::scaled(1.0) }.shifted(Point::new(-7.5, -7.5));
            let gaps = (steered(at(0.0).view(), &middle, 15, 15) - at(angle)).slice_move(s![.., 7, 7]);
            assert!(gaps.iter().all(|gap| gap.abs() < 0.1), "at {angle}°: {gaps}");
        }
    }

    #[test]
    fn blank_and_tiny_images_give_finite_features() {
        assert!(features(Array3::zeros((3, 16, 16)).view()).iter().all(|value| value.is_finite()));
        assert!(features(Array3::zeros((3, 1, 3)).view()).is_empty());
    }
}
