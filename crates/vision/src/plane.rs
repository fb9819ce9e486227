//! Operations on one plane of numbers.

use fearless_simd::{Level, Simd, dispatch, f32x16, prelude::*};
use ndarray::{Array2, ArrayView2};

use crate::pyramid::split;
use crate::simd::{LANES, store, vectorised};
use crate::{Point, Pose};

/// A Gaussian blur of standard deviation `sigma` pixels, with the border repeated.
pub fn blur(plane: ArrayView2<f32>, sigma: f32) -> Array2<f32> {
    convolve(plane, &gaussian(sigma, plane.nrows().max(plane.ncols())))
}

/// Taps that sum to 1, and reach no further than `longest`.
pub(crate) fn gaussian(sigma: f32, longest: usize) -> Vec<f32> {
    let radius = ((2.5 * sigma).ceil() as usize).min(longest) as i32;
    let taps: Vec<f32> =
        (-radius..=radius).map(|step| (-0.5 * (step as f32 / sigma.max(1e-3)).powi(2)).exp()).collect();
    let total: f32 = taps.iter().sum();
    taps.iter().map(|tap| tap / total).collect()
}

/// Applies an odd number of taps along both axes, with the border repeated.
pub(crate) fn convolve(plane: ArrayView2<f32>, taps: &[f32]) -> Array2<f32> {
    let source = plane.as_standard_layout();
    let mut result = Array2::zeros(plane.dim());
    if let (Some(source), Some(result)) = (source.as_slice().filter(|all| !all.is_empty()), result.as_slice_mut()) {
        convolve_rows(source, plane.ncols(), taps, result);
    }
    result
}

/// The same from rows of this width.
pub(crate) fn convolve_rows(source: &[f32], width: usize, taps: &[f32], result: &mut [f32]) {
    let radius = taps.len() / 2;
    let height = source.len() / width;
    let stride = width + 2 * radius;
    let mut padded = Vec::with_capacity(height * stride + 2 * radius + BLOCK);
    let mut tall = Vec::with_capacity(source.len() + 2 * radius * width + BLOCK);
    (0..radius).for_each(|_| tall.extend_from_slice(&source[..width]));
    tall.extend_from_slice(source);
    (0..radius).for_each(|_| tall.extend_from_slice(&source[source.len() - width..]));
    tall.extend([0.0; BLOCK]);
    dispatch!(Level::new(), simd => weighted_sums(simd, &tall, width, taps, result));
    for row in result.chunks_exact(width) {
        padded.extend(std::iter::repeat_n(row[0], radius));
        padded.extend_from_slice(row);
        padded.extend(std::iter::repeat_n(row[width - 1], radius));
    }
    padded.extend([0.0; BLOCK]);
    dispatch!(Level::new(), simd => for (y, out) in result.chunks_exact_mut(width).enumerate() {
        weighted_sums(simd, &padded[y * stride..], 1, taps, out);
    });
}

/// Sums that are made at a time: enough to keep the multipliers busy while each waits for the last.
const BLOCK: usize = 4 * LANES;

/// `out[x] = Σ taps[i] · source[x + i · step]`. The source must have a block to spare.
#[inline(always)]
fn weighted_sums<S: Simd>(simd: S, source: &[f32], step: usize, taps: &[f32], out: &mut [f32]) {
    for (block, out) in out.chunks_mut(BLOCK).enumerate() {
        let mut sums = [f32x16::splat(simd, 0.0); BLOCK / LANES];
        for (index, &tap) in taps.iter().enumerate() {
            let start = block * BLOCK + index * step;
            for (sum, values) in sums.iter_mut().zip(source[start..start + BLOCK].chunks_exact(LANES)) {
                *sum = f32x16::from_slice(simd, values).mul_add(tap, *sum);
            }
        }
        for (index, sum) in sums.into_iter().enumerate() {
            if let Some(out) = out.get_mut(index * LANES..) {
                store(sum, out);
            }
        }
    }
}

/// The `width` × `height` samples that start at the pose's origin, by bilinear interpolation with the border
/// repeated. The pose places the result's frame in the plane's.
pub fn resample(plane: ArrayView2<f32>, pose: &Pose, width: usize, height: usize) -> Array2<f32> {
    let source = plane.as_standard_layout();
    let mut result = Array2::zeros((height, width));
    if let (Some(source), Some(result)) = (source.as_slice(), result.as_slice_mut())
        && !source.is_empty()
        && !result.is_empty()
    {
        if pose.angle == 0.0 {
            vectorised!(resample_upright(source, plane.ncols(), pose, width, result));
        } else {
            vectorised!(resample_rows(source, plane.ncols(), pose, width, result));
        }
    }
    result
}

/// Each row of the source is interpolated once, and then serves all the rows that lie next to it.
#[inline(always)]
fn resample_upright(source: &[f32], stride: usize, pose: &Pose, width: usize, result: &mut [f32]) {
    let rows = source.len() / stride;
    let [along_x, along_y] = pose.axes();
    let first = pose.to_image(Point::new(0.5, 0.5)) - Point::new(0.5, 0.5);
    let columns: Vec<_> = (0..width).map(|x| split(first.x + along_x.x * x as f32, stride)).collect();
    let mut lines = [(); 2].map(|()| (usize::MAX, vec![0.0; width]));
    for (y, out) in result.chunks_exact_mut(width).enumerate() {
        let (row, down) = split(first.y + along_y.y * y as f32, rows);
        let [above, below] = [row as usize, (row as usize + 1).min(rows - 1)];
        for row in [above, below] {
            let (held, line) = &mut lines[row % 2];
            if std::mem::replace(held, row) != row {
                let values = &source[row * stride..][..stride];
                for (out, &(column, across)) in line.iter_mut().zip(&columns) {
                    let (left, right) = (values[column as usize], values[(column as usize + 1).min(stride - 1)]);
                    *out = left + (right - left) * across;
                }
            }
        }
        for (out, (top, bottom)) in out.iter_mut().zip(lines[above % 2].1.iter().zip(&lines[below % 2].1)) {
            *out = top + (bottom - top) * down;
        }
    }
}

#[inline(always)]
fn resample_rows(source: &[f32], stride: usize, pose: &Pose, width: usize, result: &mut [f32]) {
    let rows = source.len() / stride;
    let [along_x, along_y] = pose.axes();
    let first = pose.to_image(Point::new(0.5, 0.5)) - Point::new(0.5, 0.5);
    let mut places = vec![0u32; width];
    let mut shares_x = vec![0f32; width];
    let mut shares_y = vec![0f32; width];
    let mut above = vec![[0f32; 2]; width];
    let mut below = vec![[0f32; 2]; width];
    // On the last row or column the far neighbour has no share, so any value will do for it.
    let padded = [source, &vec![0.0; stride + 1]].concat();
    for (y, out) in result.chunks_exact_mut(width).enumerate() {
        let start = first + along_y * y as f32;
        for x in 0..width {
            let step = x as i32 as f32;
            let (column, share_x) = split(start.x + along_x.x * step, stride);
            let (row, share_y) = split(start.y + along_x.y * step, rows);
            places[x] = row.wrapping_mul(stride as u32) + column;
            shares_x[x] = share_x;
            shares_y[x] = share_y;
        }
        for x in 0..width {
            let block = &padded[places[x] as usize..][..stride + 2];
            (above[x], below[x]) = ([block[0], block[1]], [block[stride], block[stride + 1]]);
        }
        for x in 0..width {
            let blend = |[left, right]: [f32; 2]| left + (right - left) * shares_x[x];
            out[x] = blend(above[x]) + (blend(below[x]) - blend(above[x])) * shares_y[x];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn convolution_equals_the_plain_sum_at_every_width() {
        let taps = [0.1, 0.3, 0.2, 0.15, 0.25];
        for width in 1..70 {
            let plane = Array2::from_shape_fn((4, width), |(y, x)| ((x * 7 + y * 13) % 11) as f32);
            for ((y, x), got) in convolve(plane.view(), &taps).indexed_iter() {
                let at = |i: usize, j: usize| {
                    plane[[(y + i).saturating_sub(2).min(3), (x + j).saturating_sub(2).min(width - 1)]]
                };
                let wanted: f32 = (0..25).map(|n| taps[n / 5] * taps[n % 5] * at(n / 5, n % 5)).sum();
                assert!((got - wanted).abs() < 1e-4, "width {width} at {x}, {y}");
            }
        }
    }

    #[test]
    fn a_blurred_point_has_the_asked_spread() {
        let point = Array2::from_shape_fn((41, 41), |at| f32::from(at == (20, 20)));
        let blurred = blur(point.view(), 3.0);
        let variance: f32 = blurred.indexed_iter().map(|((_, x), mass)| mass * (x as f32 - 20.0).powi(2)).sum();
        assert!((blurred.sum() - 1.0).abs() < 1e-5 && (variance.sqrt() - 3.0).abs() < 0.1);
    }

    #[test]
    fn resampling_reads_a_ramp_at_the_right_place() {
        let ramp = Array2::from_shape_fn((30, 40), |(y, x)| (x + 100 * y) as f32);
        let poses = [(1.7, 25.0, true), (1.7, 0.0, true), (0.6, 0.0, false), (3.0, 0.0, false)];
        let poses =
            poses.map(|(scale, angle, mirrored)| Pose { origin: Point::new(30.0, 20.0), scale, angle, mirrored });
        for (pose, (y, x)) in
            poses.into_iter().flat_map(|pose| ndarray::indices((19, 27)).into_iter().map(move |at| (pose, at)))
        {
            let got = resample(ramp.view(), &pose, 27, 19)[[y, x]];
            let at = pose.to_image(Point::new(x as f32 + 0.5, y as f32 + 0.5));
            let wanted = (at.x - 0.5).clamp(0.0, 39.0) + 100.0 * (at.y - 0.5).clamp(0.0, 29.0);
            assert!((got - wanted).abs() < 0.01);
        }
    }
}
