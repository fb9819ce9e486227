//! The features of a turned or smaller view, made from those at hand and not from the pixels.

use ndarray::{Array3, ArrayView3};

use super::channels::{DIRECTIONS, ORIENTATIONS};
use crate::Pose;
use crate::plane::resample;
use crate::simd::vectorised;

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
