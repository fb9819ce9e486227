//! Operations on one plane of numbers.

use ndarray::{Array2, ArrayView2};

use crate::pyramid::split;
use crate::simd::vectorised;
use crate::{Point, Pose};

/// A Gaussian blur of standard deviation `sigma` pixels, with the border repeated.
pub fn blur(plane: ArrayView2<f32>, sigma: f32) -> Array2<f32> {
    let longest = plane.nrows().max(plane.ncols());
    let radius = ((2.5 * sigma).ceil() as usize).min(longest) as i32;
    let taps: Vec<f32> =
        (-radius..=radius).map(|step| (-0.5 * (step as f32 / sigma.max(1e-3)).powi(2)).exp()).collect();
    let total: f32 = taps.iter().sum();
    convolve(plane, &taps.iter().map(|tap| tap / total).collect::<Vec<_>>())
}

/// Applies an odd number of taps along both axes, with the border repeated.
pub(crate) fn convolve(plane: ArrayView2<f32>, taps: &[f32]) -> Array2<f32> {
    let source = plane.as_standard_layout();
    let mut result = Array2::zeros(plane.dim());
    if let (Some(source), Some(result)) = (source.as_slice().filter(|all| !all.is_empty()), result.as_slice_mut()) {
        vectorised!(convolve_rows(source, plane.ncols(), taps, result));
    }
    result
}

#[inline(always)]
fn convolve_rows(source: &[f32], width: usize, taps: &[f32], result: &mut [f32]) {
    let radius = taps.len() / 2;
    let height = source.len() / width;
    let mut line = vec![0.0; width + 2 * radius];
    let across: Vec<usize> = (0..taps.len()).collect();
    let mut down = across.clone();
    for (y, out) in result.chunks_exact_mut(width).enumerate() {
        for (tap, start) in down.iter_mut().enumerate() {
            *start = (y + tap).saturating_sub(radius).min(height - 1) * width;
        }
        weighted_sum(source, &down, taps, &mut line[radius..radius + width]);
        let (first, last) = (line[radius], line[radius + width - 1]);
        line[..radius].fill(first);
        line[radius + width..].fill(last);
        weighted_sum(&line, &across, taps, out);
    }
}

/// `out[x] = Σ taps[i] · source[starts[i] + x]`, in blocks whose sums stay in registers.
#[inline(always)]
fn weighted_sum(source: &[f32], starts: &[usize], taps: &[f32], out: &mut [f32]) {
    match out.len() {
        32.. => weighted_blocks::<32>(source, starts, taps, out),
        8.. => weighted_blocks::<8>(source, starts, taps, out),
        _ => weighted_blocks::<1>(source, starts, taps, out),
    }
}

#[inline(always)]
fn weighted_blocks<const BLOCK: usize>(source: &[f32], starts: &[usize], taps: &[f32], out: &mut [f32]) {
    for block in 0..out.len().div_ceil(BLOCK) {
        // The last block overlaps the one before it instead of running short.
        let x = (block * BLOCK).min(out.len() - BLOCK);
        let mut sums = [0.0; BLOCK];
        for (&start, &tap) in starts.iter().zip(taps) {
            let values = &source[start + x..][..BLOCK];
            for lane in 0..BLOCK {
                sums[lane] += tap * values[lane];
            }
        }
        out[x..x + BLOCK].copy_from_slice(&sums);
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
        vectorised!(resample_rows(source, plane.ncols(), pose, width, result));
    }
    result
}

#[inline(always)]
fn resample_rows(source: &[f32], stride: usize, pose: &Pose, width: usize, result: &mut [f32]) {
    let rows = source.len() / stride;
    let [along_x, along_y] = pose.axes();
    let first = pose.to_image(Point::new(0.5, 0.5)) - Point::new(0.5, 0.5);
    let mut places = vec![0u32; width];
    let mut shares_x = vec![0f32; width];
    let mut shares_y = vec![0f32; width];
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
            // On the last row or column the far neighbour has no share, so any value will do for it.
            let at = |offset: usize| source[(places[x] as usize + offset).min(source.len() - 1)];
            let top = at(0) + (at(1) - at(0)) * shares_x[x];
            let bottom = at(stride) + (at(stride + 1) - at(stride)) * shares_x[x];
            out[x] = top + (bottom - top) * shares_y[x];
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
        let pose = Pose { origin: Point::new(30.0, 20.0), scale: 1.7, angle: 25.0, mirrored: true };
        for ((y, x), got) in resample(ramp.view(), &pose, 27, 19).indexed_iter() {
            let at = pose.to_image(Point::new(x as f32 + 0.5, y as f32 + 0.5));
            let wanted = (at.x - 0.5).clamp(0.0, 39.0) + 100.0 * (at.y - 0.5).clamp(0.0, 29.0);
            assert!((got - wanted).abs() < 0.01);
        }
    }
}
