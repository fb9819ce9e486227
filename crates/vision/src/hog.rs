//! Histograms of oriented gradients (HOG; Dalal and Triggs), with colour channels added.
//!
//! A cell has nine unsigned gradient orientations, divided by the gradient energy around it so that lighting drops
//! out. That is one smooth normalisation, where the original has four blocks. A cell also has how strong its gradient is
//! beside its surroundings; its mean colour; and how much the mean colour changes across it in four directions, which
//! marks the borders of regions and is blind to texture. Every value depends only on the pixels nearby, so a crop has
//! the same features as the whole image, away from its border.

mod cells;
mod pooling;

use fearless_simd::{Level, dispatch};
use ndarray::{Array3, ArrayView3, s};

use self::pooling::{Rows, pool};
use crate::plane::resample;
use crate::pyramid::Sampler;
use crate::simd::vectorised;
use crate::{Pose, Pyramid, colour};

/// The side of a cell, in pixels.
pub const SIDE: usize = 4;
/// The number of features of a cell.
pub const CHANNELS: usize = BORDERS + DIRECTIONS.len();
/// The channel that holds the strength of a cell's gradient. The orientations come before it.
pub const STRENGTH: usize = ORIENTATIONS;
/// The channels that hold a cell's hue and saturation.
pub const CHROMA: std::ops::Range<usize> = COLOUR + 1..BORDERS;

const ORIENTATIONS: usize = 9;
const COLOUR: usize = ORIENTATIONS + 1;
const BORDERS: usize = COLOUR + 3;
/// Steps down and across, at 0°, 45°, 90° and 135°.
const DIRECTIONS: [(isize, isize); 4] = [(0, 1), (1, 1), (1, 0), (1, -1)];

/// What the features depend on besides the pixels. A model stores those that it was trained with.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Parameters {
    /// Gradients weaker than this are sensor and JPEG noise, which normalising must not blow up.
    pub noise_floor: f32,
    /// Keeps one very strong edge from outvoting the rest of a template.
    pub clip: f32,
    /// Brings L to about the range of the other channels.
    pub lightness_unit: f32,
    /// The same for a and b.
    pub chroma_unit: f32,
    /// The chroma that counts half. Without this limit the inks of a poster outshout any photo.
    pub chroma_knee: f32,
    /// A change of hue marks a border more surely than one of lightness, which may be a shadow.
    pub border_chroma_weight: f32,
    /// The Lab difference at which a border in plain surroundings has half its greatest value.
    pub border_knee: f32,
    /// How much the borders around one weaken it.
    pub border_rivalry: f32,
    /// The value that the strongest border approaches.
    pub greatest_border: f32,
}

impl Default for Parameters {
    fn default() -> Self {
        Self::from([0.025, 0.5, 256.0, 50.0, 30.0, 2.0, 12.0, 0.7, 1.3])
    }
}

/// In the order of the fields.
impl From<[f32; 9]> for Parameters {
    fn from(values: [f32; 9]) -> Self {
        let [noise_floor, clip, lightness_unit, chroma_unit, chroma_knee, borders @ ..] = values;
        let [border_chroma_weight, border_knee, border_rivalry, greatest_border] = borders;
        Self {
            noise_floor,
            clip,
            lightness_unit,
            chroma_unit,
            chroma_knee,
            border_chroma_weight,
            border_knee,
            border_rivalry,
            greatest_border,
        }
    }
}

impl From<Parameters> for [f32; 9] {
    fn from(it: Parameters) -> Self {
        [
            it.noise_floor,
            it.clip,
            it.lightness_unit,
            it.chroma_unit,
            it.chroma_knee,
            it.border_chroma_weight,
            it.border_knee,
            it.border_rivalry,
            it.greatest_border,
        ]
    }
}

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

/// The channel that a mirror makes of this one.
pub fn twin(channel: usize) -> usize {
    match channel {
        ..ORIENTATIONS => (ORIENTATIONS - channel) % ORIENTATIONS,
        BORDERS..CHANNELS => BORDERS + (CHANNELS - channel) % DIRECTIONS.len(),
        _ => channel,
    }
}

/// The features of the mirror image.
pub fn mirrored(cells: ArrayView3<f32>) -> Array3<f32> {
    let mut result = Array3::zeros(cells.dim());
    for (channel, mut plane) in result.outer_iter_mut().enumerate() {
        plane.assign(&cells.slice(s![twin(channel).min(cells.dim().0 - 1), .., ..;-1]));
    }
    result
}

/// The features of a turned view, roughly, from upright ones: turning an image turns its cells, and shifts their
/// directions. The pose, which is not mirrored, places the view's cells among these. Colour channels may have been left out.
pub fn steered(cells: ArrayView3<f32>, pose: &Pose, columns: usize, rows: usize) -> Array3<f32> {
    let planes: Vec<_> = cells.outer_iter().map(|plane| resample(plane, pose, columns, rows)).collect();
    let first_border = planes.len().saturating_sub(DIRECTIONS.len()).max(ORIENTATIONS);
    let mut result = Array3::zeros((planes.len(), rows, columns));
    for (channel, mut out) in result.outer_iter_mut().enumerate() {
        let (first, count) = match channel {
            ..ORIENTATIONS => (0, ORIENTATIONS.min(planes.len())),
            _ if channel >= first_border => (first_border, planes.len() - first_border),
            _ => (channel, 1),
        };
        let shift = pose.angle.rem_euclid(180.0) / 180.0 * count as f32;
        for (step, share) in [(0, 1.0 - shift.fract()), (1, shift.fract())] {
            out.scaled_add(share, &planes[first + (channel - first + shift as usize + step) % count]);
        }
    }
    result
}

/// Smooths features that suit taps `spacing` cells apart, so that they suit taps twice as far apart.
pub fn smoothed(cells: ArrayView3<f32>, spacing: usize) -> Array3<f32> {
    let (_, rows, columns) = cells.dim();
    let source = cells.as_standard_layout();
    let mut result = Array3::zeros(cells.dim());
    if let (Some(source), Some(values)) = (source.as_slice().filter(|all| !all.is_empty()), result.as_slice_mut()) {
        vectorised!(smooth(source, (rows, columns), spacing.min(rows.max(columns)), values));
    }
    result
}

/// Every second row and column of the features that are [`smoothed`] for a spacing of 1.
pub fn halved(cells: ArrayView3<f32>) -> Array3<f32> {
    let (channels, rows, columns) = cells.dim();
    let source = cells.as_standard_layout();
    let mut result = Array3::zeros((channels, rows.div_ceil(2), columns.div_ceil(2)));
    if let (Some(source), Some(values)) = (source.as_slice().filter(|all| !all.is_empty()), result.as_slice_mut()) {
        vectorised!(halve(source, (rows, columns), values));
    }
    result
}

#[inline(always)]
fn halve(planes: &[f32], (rows, columns): (usize, usize), result: &mut [f32]) {
    // The kept rows are blended into one long line, each with its border repeated, and the line is halved as a whole.
    let kept = columns.div_ceil(2);
    let stride = 2 * kept + 2;
    let mut lines = vec![0.0; rows.div_ceil(2) * stride + 2];
    let mut halves = vec![0.0; lines.len() / 2];
    for (plane, out) in planes.chunks_exact(rows * columns).zip(result.chunks_exact_mut(rows.div_ceil(2) * kept)) {
        for (y, line) in (0..rows).step_by(2).zip(lines.chunks_exact_mut(stride)) {
            let row = |y: usize| &plane[y.min(rows - 1) * columns..][..columns];
            for (out, (own, (before, after))) in
                line[1..].iter_mut().zip(row(y).iter().zip(row(y.saturating_sub(1)).iter().zip(row(y + 1))))
            {
                *out = 0.125 * own + 0.0625 * (before + after);
            }
            (line[0], line[columns + 1]) = (line[1], line[columns]);
        }
        let pairs = lines.as_chunks::<2>().0;
        for (out, ([before, own], [after, _])) in halves.iter_mut().zip(pairs.iter().zip(&pairs[1..])) {
            *out = (before + after) + (own + own);
        }
        out.chunks_exact_mut(kept)
            .zip(halves.chunks(kept + 1))
            .for_each(|(out, line)| out.copy_from_slice(&line[..kept]));
    }
}

/// The taps ¼, ½, ¼ along both axes of each plane, with the border repeated.
#[inline(always)]
fn smooth(planes: &[f32], (rows, columns): (usize, usize), spacing: usize, result: &mut [f32]) {
    let blend = |[before, own, after]: [&[f32]; 3], out: &mut [f32]| {
        for (out, (own, (before, after))) in out.iter_mut().zip(own.iter().zip(before.iter().zip(after))) {
            *out = 0.5 * own + 0.25 * (before + after);
        }
    };
    let area = rows * columns;
    let mut down = vec![0.0; rows * columns];
    let at_border = |side: usize| (0..spacing.min(side)).chain(side.saturating_sub(spacing).max(spacing)..side);
    for (plane, out) in planes.chunks_exact(area).zip(result.chunks_exact_mut(area)) {
        // Rows are short, so each pass runs over the plane as one long row, and then mends the borders.
        if let Some(after) = plane.get(2 * spacing * columns..) {
            blend([plane, &plane[spacing * columns..], after], &mut down[spacing * columns..]);
        }
        for y in at_border(rows) {
            let lines = [y.saturating_sub(spacing), y, (y + spacing).min(rows - 1)].map(|y| &plane[y * columns..]);
            blend(lines, &mut down[y * columns..][..columns]);
        }
        if let Some(after) = down.get(2 * spacing..) {
            blend([&down, &down[spacing..], after], &mut out[spacing..]);
        }
        for x in at_border(columns) {
            let before = x.saturating_sub(spacing);
            let after = (x + spacing).min(columns - 1);
            for (line, out) in down.chunks_exact(columns).zip(out.chunks_exact_mut(columns)) {
                out[x] = 0.5 * line[x] + 0.25 * (line[before] + line[after]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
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
        let difference = mirrored(features(rgb.view()).view()) - features(rgb.slice(s![.., .., ..;-1]));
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
