//! Histograms of oriented gradients (HOG; Dalal and Triggs), with colour channels added.
//!
//! A cell has nine unsigned gradient orientations, divided by the gradient energy around it so that lighting drops
//! out. That is one smooth normalisation, where the original has four blocks. A cell also has how strong its gradient is
//! beside its surroundings; its mean colour; and how much the mean colour changes across it in four directions, which
//! marks the borders of regions and is blind to texture. Every value depends only on the pixels nearby, so a crop has
//! the same features as the whole image, away from its border.

mod gradient;

use ndarray::{Array2, Array3, ArrayView3, Axis, Zip, s};

use self::gradient::strongest_gradient;
use crate::colour;
use crate::plane::{blur, convolve};
use crate::simd::vectorised;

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
        let mut cells = Array3::zeros((CHANNELS, height / SIDE, width / SIDE));
        let pixels = rgb.as_standard_layout();
        if let (Some(pixels), Some(values)) = (pixels.as_slice(), cells.as_slice_mut())
            && planes == 3
            && !values.is_empty()
        {
            vectorised!(pool(pixels, width, height, values));
            vectorised!(find_borders(&mut cells, *self));
            vectorised!(normalise(&mut cells, *self));
        }
        cells
    }
}

/// The [features](Parameters::features) with the default parameters.
pub fn features(rgb: ArrayView3<f32>) -> Array3<f32> {
    Parameters::default().features(rgb)
}

/// The features of the mirror image.
pub fn mirrored(cells: ArrayView3<f32>) -> Array3<f32> {
    let mut result = Array3::zeros(cells.dim());
    for (channel, mut plane) in result.outer_iter_mut().enumerate() {
        let turned = match channel {
            ..ORIENTATIONS => (ORIENTATIONS - channel) % ORIENTATIONS,
            BORDERS..CHANNELS => BORDERS + (CHANNELS - channel) % DIRECTIONS.len(),
            _ => channel,
        };
        plane.assign(&cells.slice(s![turned.min(cells.dim().0 - 1), .., ..;-1]));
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

/// Shares each pixel among the four nearest cells: first down the columns, then along a finished row of cells.
///
/// A band is the four rows of pixels between the middles of two rows of cells.
#[inline(always)]
fn pool(pixels: &[f32], width: usize, height: usize, cells: &mut [f32]) {
    let columns = width / SIDE;
    let rows = height / SIDE;
    let plane = width * height;
    let roots: Vec<f32> = pixels.iter().map(|value| value.sqrt()).collect();
    // The sine of the angle to an orientation shares a gradient between its two nearest, with no atan2.
    let step = std::f32::consts::PI / ORIENTATIONS as f32;
    let axes: [_; ORIENTATIONS] = std::array::from_fn(|channel| {
        let (sin, cos) = (channel as f32 * step).sin_cos();
        (sin / step.sin(), cos / step.sin())
    });
    // Half a cell of margin on each side holds the repeated border.
    let mut line = vec![0.0; width + SIDE];
    let mut carried = vec![0.0; BORDERS * width];
    let mut gradients = [(); SIDE].map(|()| [(); 3].map(|()| vec![0.0; width]));
    for band in 0..=rows {
        let ys: [usize; SIDE] = std::array::from_fn(|row| (band * SIDE + row).saturating_sub(SIDE / 2).min(height - 1));
        for (y, [across, down, length]) in ys.into_iter().zip(&mut gradients) {
            strongest_gradient(&roots, width, height, y, across, down, length);
        }
        let [across, down, length] = [0, 1, 2].map(|kind| gradients.each_ref().map(|row| &row[kind][..width]));
        for (channel, carried) in carried.chunks_exact_mut(width).enumerate() {
            let finished = &mut line[SIDE / 2..][..width];
            if let Some(&(sin, cos)) = axes.get(channel) {
                share_band(finished, carried, |row, x| {
                    let share = length[row][x] - (across[row][x] * sin - down[row][x] * cos).abs();
                    if share > 0.0 { share } else { 0.0 }
                });
            } else {
                let colour = |colour: usize| ys.map(|y| &pixels[colour * plane + y * width..][..width]);
                let source = channel.checked_sub(COLOUR).map_or(length, colour).map(|row| &row[..width]);
                share_band(finished, carried, |row, x| source[row][x]);
            }
            if let Some(row) = band.checked_sub(1) {
                pool_line(&mut line, &mut cells[(channel * rows + row) * columns..][..columns]);
            }
        }
    }
    colour::convert(&mut cells[COLOUR * rows * columns..BORDERS * rows * columns]);
}

/// Completes the column sums of the cells above a band, and begins those of the cells below it.
#[inline(always)]
fn share_band(finished: &mut [f32], carried: &mut [f32], value: impl Fn(usize, usize) -> f32) {
    let carried = &mut carried[..finished.len()];
    for x in 0..finished.len() {
        let first = value(0, x);
        let second = value(1, x);
        let third = value(2, x);
        let fourth = value(3, x);
        let below = (0.125 * first + 0.375 * second) + (0.625 * third + 0.875 * fourth);
        finished[x] = carried[x] + ((first + second) + (third + fourth) - below);
        carried[x] = below;
    }
}

#[inline(always)]
fn pool_line(line: &mut [f32], cells: &mut [f32]) {
    let end = line.len() - SIDE / 2;
    let (first, last) = (line[SIDE / 2], line[end - 1]);
    line[..SIDE / 2].fill(first);
    line[end..].fill(last);
    let (blocks, _) = line.as_chunks::<SIDE>();
    for ((cell, left), right) in cells.iter_mut().zip(blocks).zip(&blocks[1..]) {
        let sum =
            (left[0] + right[3]) + 3.0 * (left[1] + right[2]) + 5.0 * (left[2] + right[1]) + 7.0 * (left[3] + right[0]);
        *cell = sum / 128.0;
    }
}

/// Compares the colours on either side of each cell. The outermost cells have no such pair, and stay zero.
#[inline(always)]
fn find_borders(cells: &mut Array3<f32>, parameters: Parameters) {
    let Parameters { border_chroma_weight, border_knee, border_rivalry, greatest_border, .. } = parameters;
    let (_, rows, columns) = cells.dim();
    if rows < 3 || columns < 3 {
        return;
    }
    let (colours, mut borders) = cells.multi_slice_mut((s![COLOUR..BORDERS, .., ..], s![BORDERS.., .., ..]));
    for (mut border, (down, across)) in borders.outer_iter_mut().zip(DIRECTIONS) {
        let mut inner = border.slice_mut(s![1..rows - 1, 1..columns - 1]);
        for (plane, weight) in colours.outer_iter().zip([1.0, border_chroma_weight, border_chroma_weight]) {
            let weight = weight * weight / (down * down + across * across) as f32;
            let side =
                |y: isize, x: isize| plane.slice(s![1 + y..rows as isize - 1 + y, 1 + x..columns as isize - 1 + x]);
            let pairs = Zip::from(&mut inner).and(side(down, across)).and(side(-down, -across));
            pairs.for_each(|square, ahead, behind| *square += weight * (ahead - behind) * (ahead - behind));
        }
    }
    borders.mapv_inplace(f32::sqrt);
    let rivals = blur(borders.sum_axis(Axis(0)).view(), 2.0) * (border_rivalry / DIRECTIONS.len() as f32);
    for border in borders.outer_iter_mut() {
        Zip::from(border)
            .and(&rivals)
            .for_each(|value, rivals| *value *= greatest_border / (*value + rivals + border_knee));
    }
}

#[inline(always)]
fn normalise(cells: &mut Array3<f32>, parameters: Parameters) {
    let Parameters { noise_floor, clip, lightness_unit, chroma_unit, chroma_knee, .. } = parameters;
    let mut energy = Array2::<f32>::zeros((cells.dim().1, cells.dim().2));
    for plane in cells.outer_iter().take(ORIENTATIONS) {
        Zip::from(&mut energy).and(&plane).for_each(|energy, value| *energy += value * value);
    }
    let gain =
        convolve(energy.view(), &[0.25, 0.5, 0.25]).mapv_into(|energy| (energy + noise_floor.powi(2)).sqrt().recip());
    for mut plane in cells.outer_iter_mut().take(ORIENTATIONS) {
        Zip::from(&mut plane).and(&gain).for_each(|value, gain| *value = (*value * gain).min(clip));
    }
    let mut strength = cells.index_axis_mut(Axis(0), STRENGTH);
    let around = convolve(strength.view(), &[1.0 / 9.0; 9]);
    Zip::from(&mut strength).and(&around).for_each(|value, around| *value /= *value + around + noise_floor);
    cells.index_axis_mut(Axis(0), COLOUR).mapv_inplace(|lightness| lightness / lightness_unit);
    let mut chroma = cells.slice_mut(s![CHROMA, .., ..]);
    chroma.mapv_inplace(|value| value / (chroma_unit * (1.0 + value.abs() / chroma_knee)));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texture(width: usize, height: usize) -> Array3<f32> {
        Array3::from_shape_fn((3, height, width), |(c, y, x)| ((x * x * 3 + y * 17 + c * x * y) % 23) as f32 / 22.0)
    }

    #[test]
    fn pooling_equals_the_plain_sum_at_every_width() {
        for width in 4..45 {
            let rgb = texture(width, 13);
            let height = 13;
            let mut got = Array3::zeros((CHANNELS, height / SIDE, width / SIDE));
            vectorised!(pool(rgb.as_slice().unwrap(), width, height, got.as_slice_mut().unwrap()));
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
                dx.hypot(dy) * (1.0 - off.sin().abs() / 20f32.to_radians().sin()).max(0.0)
            };
            for ((orientation, row, column), got) in got.slice(s![..ORIENTATIONS, .., ..]).indexed_iter() {
                let tent = |i: usize| (4.0 - (i as f32 - 3.5).abs()) / 16.0;
                let at = |cell: usize, i: usize, side: usize| (4 * cell + i).saturating_sub(2).min(side - 1);
                let wanted: f32 = (0..64)
                    .map(|n| {
                        tent(n / 8) * tent(n % 8) * vote(orientation, at(row, n / 8, height), at(column, n % 8, width))
                    })
                    .sum();
                assert!((got - wanted).abs() < 1e-4, "width {width}");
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
            for (got, plane) in smoothed(planes.view(), spacing).outer_iter().zip(planes.outer_iter()) {
                assert!((&got - &convolve(plane, &taps)).iter().all(|error| error.abs() < 1e-6), "{width}×{height}");
            }
        }
    }

    #[test]
    fn mirrored_features_are_those_of_the_mirror_image() {
        let rgb = texture(40, 24);
        let difference = mirrored(features(rgb.view()).view()) - features(rgb.slice(s![.., .., ..;-1]));
        assert!(difference.iter().all(|value| value.abs() < 1e-4));
    }

    #[test]
    fn blank_and_tiny_images_give_finite_features() {
        assert!(features(Array3::zeros((3, 16, 16)).view()).iter().all(|value| value.is_finite()));
        assert!(features(Array3::zeros((3, 1, 3)).view()).is_empty());
    }
}
