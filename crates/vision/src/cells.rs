//! Gradient and colour features on a grid of small cells.
//!
//! A cell has nine unsigned gradient orientations, divided by the gradient energy around it so that lighting drops
//! out; how strong its gradient is beside its surroundings; its mean colour; and how much the mean colour changes
//! across it in four directions, which marks the borders of regions and is blind to texture. Every value depends only
//! on the pixels nearby, so a crop has the same features as the whole image, away from its border.

use ndarray::{Array2, Array3, ArrayView3, Axis, Zip, s};

use crate::colour;
use crate::plane::{blur, convolve};
use crate::simd::vectorised;

/// The side of a cell, in pixels.
pub const SIDE: usize = 4;
/// The number of features of a cell.
pub const CHANNELS: usize = BORDERS + DIRECTIONS.len();

const ORIENTATIONS: usize = 9;
const STRENGTH: usize = ORIENTATIONS;
const COLOUR: usize = ORIENTATIONS + 1;
const BORDERS: usize = COLOUR + 3;
/// Steps down and across, at 0°, 45°, 90° and 135°.
const DIRECTIONS: [(isize, isize); 4] = [(0, 1), (1, 1), (1, 0), (1, -1)];
/// Gradients weaker than this are sensor and JPEG noise, which normalising must not blow up.
const NOISE_FLOOR: f32 = 0.025;
/// Keeps one very strong edge from outvoting the rest of a template.
const CLIP: f32 = 0.5;
/// Bring L, a and b to about the range of the other channels.
const LIGHTNESS_UNIT: f32 = 256.0;
const CHROMA_UNIT: f32 = 50.0;
/// The chroma that counts half. Without this limit the inks of a poster outshout any photo.
const CHROMA_KNEE: f32 = 30.0;
/// A change of hue marks a border more surely than one of lightness, which may be a shadow.
const BORDER_CHROMA_WEIGHT: f32 = 2.0;
/// The Lab difference at which a border in plain surroundings has half its greatest value.
const BORDER_KNEE: f32 = 12.0;
/// How much the borders around one weaken it.
const BORDER_RIVALRY: f32 = 0.7;
const GREATEST_BORDER: f32 = 1.3;

/// The features of every whole cell of three sRGB planes that run from 0 to 1.
pub fn features(rgb: ArrayView3<f32>) -> Array3<f32> {
    let (planes, height, width) = rgb.dim();
    let mut cells = Array3::zeros((CHANNELS, height / SIDE, width / SIDE));
    let pixels = rgb.as_standard_layout();
    if let (Some(pixels), Some(values)) = (pixels.as_slice(), cells.as_slice_mut())
        && planes == 3
        && !values.is_empty()
    {
        vectorised!(pool(pixels, width, height, values));
        vectorised!(find_borders(&mut cells));
        vectorised!(normalise(&mut cells));
    }
    cells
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
    let spacing = spacing.min(cells.dim().1.max(cells.dim().2));
    let mut taps = vec![0.0; 2 * spacing + 1];
    for (tap, weight) in [0.25, 0.5, 0.25].into_iter().enumerate() {
        taps[tap * spacing] += weight;
    }
    let mut result = Array3::zeros(cells.dim());
    for (mut out, plane) in result.outer_iter_mut().zip(cells.outer_iter()) {
        out.assign(&convolve(plane, &taps));
    }
    result
}

/// Shares each pixel among the four nearest cells: first down the columns, then along a finished row of cells.
#[inline(always)]
fn pool(pixels: &[f32], width: usize, height: usize, cells: &mut [f32]) {
    let (columns, rows, plane) = (width / SIDE, height / SIDE, width * height);
    let roots: Vec<f32> = pixels.iter().map(|value| value.sqrt()).collect();
    // Half a cell of margin on each side holds the repeated border.
    let stride = width + SIDE;
    let (mut open, mut next) = (vec![0.0; BORDERS * stride], vec![0.0; BORDERS * stride]);
    let (mut across, mut down, mut length) = (vec![0.0; width], vec![0.0; width], vec![0.0; width]);
    for step in 0..(rows + 1) * SIDE {
        let y = step.saturating_sub(SIDE / 2).min(height - 1);
        let later = ((step % SIDE) as f32 + 0.5) / SIDE as f32;
        strongest_gradient(&roots, width, height, y, &mut across, &mut down, &mut length);
        for channel in 0..BORDERS {
            let open = &mut open[channel * stride + SIDE / 2..][..width];
            let next = &mut next[channel * stride + SIDE / 2..][..width];
            if channel < ORIENTATIONS {
                // The sine of the angle to this orientation shares a gradient between its two nearest, with no atan2.
                let step = std::f32::consts::PI / ORIENTATIONS as f32;
                let (sin, cos) = (channel as f32 * step).sin_cos();
                let (sin, cos) = (sin / step.sin(), cos / step.sin());
                for x in 0..width {
                    let share = length[x] - (across[x] * sin - down[x] * cos).abs();
                    let share = if share > 0.0 { share } else { 0.0 };
                    (open[x], next[x]) = (open[x] + (1.0 - later) * share, next[x] + later * share);
                }
            } else {
                let source =
                    channel.checked_sub(COLOUR).map_or(&length[..], |c| &pixels[c * plane + y * width..][..width]);
                for x in 0..width {
                    (open[x], next[x]) = (open[x] + (1.0 - later) * source[x], next[x] + later * source[x]);
                }
            }
        }
        if step % SIDE == SIDE - 1 {
            if let Some(row) = (step / SIDE).checked_sub(1) {
                for (channel, line) in open.chunks_exact_mut(stride).enumerate() {
                    pool_line(line, &mut cells[(channel * rows + row) * columns..][..columns]);
                }
            }
            std::mem::swap(&mut open, &mut next);
            next.fill(0.0);
        }
    }
    colour::convert(&mut cells[COLOUR * rows * columns..BORDERS * rows * columns]);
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

/// The central difference of whichever colour channel changes most, for one row.
#[inline(always)]
fn strongest_gradient(
    planes: &[f32],
    width: usize,
    height: usize,
    y: usize,
    across: &mut [f32],
    down: &mut [f32],
    length: &mut [f32],
) {
    let inner = width - 2;
    length.fill(-1.0);
    for plane in planes.chunks_exact(width * height) {
        let row = |y: usize, from: usize| &plane[y * width + from..][..inner];
        let (left, right) = (row(y, 0), row(y, 2));
        let (above, below) = (row(y.saturating_sub(1), 1), row((y + 1).min(height - 1), 1));
        let (across, down, length) = (&mut across[1..=inner], &mut down[1..=inner], &mut length[1..=inner]);
        for x in 0..inner {
            let (dx, dy) = (right[x] - left[x], below[x] - above[x]);
            let square = dx * dx + dy * dy;
            let (old_dx, old_dy, old_square) = (across[x], down[x], length[x]);
            let stronger = square > old_square;
            across[x] = if stronger { dx } else { old_dx };
            down[x] = if stronger { dy } else { old_dy };
            length[x] = if stronger { square } else { old_square };
        }
    }
    for line in [&mut *across, &mut *down, &mut *length] {
        (line[0], line[width - 1]) = (line[1], line[width - 2]);
    }
    length.iter_mut().for_each(|square| *square = square.sqrt());
}

/// Compares the colours on either side of each cell. The outermost cells have no such pair, and stay zero.
#[inline(always)]
fn find_borders(cells: &mut Array3<f32>) {
    let (_, rows, columns) = cells.dim();
    if rows < 3 || columns < 3 {
        return;
    }
    let (colours, mut borders) = cells.multi_slice_mut((s![COLOUR..BORDERS, .., ..], s![BORDERS.., .., ..]));
    for (mut border, (down, across)) in borders.outer_iter_mut().zip(DIRECTIONS) {
        let mut inner = border.slice_mut(s![1..rows - 1, 1..columns - 1]);
        for (plane, weight) in colours.outer_iter().zip([1.0, BORDER_CHROMA_WEIGHT, BORDER_CHROMA_WEIGHT]) {
            let weight = weight * weight / (down * down + across * across) as f32;
            let side =
                |y: isize, x: isize| plane.slice(s![1 + y..rows as isize - 1 + y, 1 + x..columns as isize - 1 + x]);
            let pairs = Zip::from(&mut inner).and(side(down, across)).and(side(-down, -across));
            pairs.for_each(|square, ahead, behind| *square += weight * (ahead - behind) * (ahead - behind));
        }
    }
    borders.mapv_inplace(f32::sqrt);
    let rivals = blur(borders.sum_axis(Axis(0)).view(), 2.0) * (BORDER_RIVALRY / DIRECTIONS.len() as f32);
    for border in borders.outer_iter_mut() {
        Zip::from(border)
            .and(&rivals)
            .for_each(|value, rivals| *value *= GREATEST_BORDER / (*value + rivals + BORDER_KNEE));
    }
}

#[inline(always)]
fn normalise(cells: &mut Array3<f32>) {
    let mut energy = Array2::<f32>::zeros((cells.dim().1, cells.dim().2));
    for plane in cells.outer_iter().take(ORIENTATIONS) {
        Zip::from(&mut energy).and(&plane).for_each(|energy, value| *energy += value * value);
    }
    let gain =
        convolve(energy.view(), &[0.25, 0.5, 0.25]).mapv_into(|energy| (energy + NOISE_FLOOR.powi(2)).sqrt().recip());
    for mut plane in cells.outer_iter_mut().take(ORIENTATIONS) {
        Zip::from(&mut plane).and(&gain).for_each(|value, gain| *value = (*value * gain).min(CLIP));
    }
    let mut strength = cells.index_axis_mut(Axis(0), STRENGTH);
    let around = convolve(strength.view(), &[1.0 / 9.0; 9]);
    Zip::from(&mut strength).and(&around).for_each(|value, around| *value /= *value + around + NOISE_FLOOR);
    cells.index_axis_mut(Axis(0), COLOUR).mapv_inplace(|lightness| lightness / LIGHTNESS_UNIT);
    let mut chroma = cells.slice_mut(s![COLOUR + 1..BORDERS, .., ..]);
    chroma.mapv_inplace(|value| value / (CHROMA_UNIT * (1.0 + value.abs() / CHROMA_KNEE)));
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
            let (rgb, height) = (texture(width, 13), 13);
            let mut got = Array3::zeros((CHANNELS, height / SIDE, width / SIDE));
            vectorised!(pool(rgb.as_slice().unwrap(), width, height, got.as_slice_mut().unwrap()));
            let vote = |orientation: usize, y: usize, x: usize| {
                let (x, root) = (x.clamp(1, width - 2), |c, y, x| f32::sqrt(rgb[[c, y, x]]));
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
