//! A blob's dominant directions and its SIFT descriptor (Lowe), with the square root of RootSIFT (Arandjelović and
//! Zisserman). The window is wider than SIFT's, since objects of one class share their layout more than their details.

use std::f32::consts::TAU;

use aog_numeric::sort_by_number;
use aog_vision::{Point, plane};
use ndarray::Array2;

use super::frame::Frame;

/// Cells along each side of a descriptor, and gradient directions in each.
const CELLS: usize = 4;
const BINS: usize = 8;
/// The length of a descriptor.
pub(crate) const RAW: usize = CELLS * CELLS * BINS;

/// Gradients along each side of a patch.
const SAMPLES: usize = 16;

/// The gradients on a grid that reaches `reach` of a frame's units each way: each one's place from −1 to 1, its
/// length, and its direction in turns from the frame's first axis.
fn gradients(layer: &Array2<f32>, frame: Frame, reach: f32) -> impl Iterator<Item = (Point, f32, f32)> {
    let step = 2.0 * reach / SAMPLES as f32;
    let corner = Frame { at: Point::new(1.0, 1.0) * (-reach - step / 2.0), axis: Point::new(step, 0.0) };
    let patch = plane::resample(layer.view(), &frame.then(corner).pose(false), SAMPLES + 1, SAMPLES + 1);
    (0..SAMPLES * SAMPLES).map(move |index| {
        let (y, x) = (index / SAMPLES, index % SAMPLES);
        let falling = patch[[y + 1, x + 1]] - patch[[y, x]];
        let rising = patch[[y, x + 1]] - patch[[y + 1, x]];
        let (across, down) = (falling + rising, falling - rising);
        let place = Point::new(x as f32 + 0.5, y as f32 + 0.5) * (2.0 / SAMPLES as f32) - Point::new(1.0, 1.0);
        (place, (across * across + down * down).sqrt(), down.atan2(across) / TAU + 1.0)
    })
}

const DIRECTION_BINS: usize = 24;

/// The one or two strongest directions of the gradients around a place, as unit vectors. The second must have the
/// share `second` of the weight of the first.
pub(super) fn directions(layer: &Array2<f32>, at: Point, blur: f32, reach: f32, second: f32) -> Vec<Point> {
    let mut bins = [0.0; DIRECTION_BINS];
    for (place, length, turns) in gradients(layer, Frame { at, axis: Point::new(blur, 0.0) }, reach) {
        let bin = turns * DIRECTION_BINS as f32;
        let weight = length * (1.0 - place.dot(place)).max(0.0);
        bins[bin as usize % DIRECTION_BINS] += weight * (1.0 - bin.fract());
        bins[(bin as usize + 1) % DIRECTION_BINS] += weight * bin.fract();
    }
    let around = |bins: &[f32; DIRECTION_BINS], bin: usize| {
        [DIRECTION_BINS - 1, 0, 1].map(|step| bins[(bin + step) % DIRECTION_BINS])
    };
    for _ in 0..2 {
        bins =
            std::array::from_fn(|bin| around(&bins, bin).into_iter().zip([0.25, 0.5, 0.25]).map(|(a, b)| a * b).sum());
    }
    let floor = second * bins.into_iter().fold(0.0, f32::max);
    let is_peak = |&(_, [before, here, after]): &(usize, [f32; 3])| here > floor && here > before && here >= after;
    let mut peaks: Vec<_> = (0..DIRECTION_BINS).map(|bin| (bin, around(&bins, bin))).filter(is_peak).collect();
    sort_by_number(&mut peaks, |(_, [_, here, _])| -here);
    let direction = |(bin, [before, here, after]): (usize, [f32; 3])| {
        let (sin, cos) = ((bin as f32 + parabola_peak(before, here, after)) * TAU / DIRECTION_BINS as f32).sin_cos();
        Point::new(cos, sin)
    };
    peaks.into_iter().take(2).map(direction).collect()
}

/// The roots of the shares of gradient in each cell and direction, so that it has unit length.
pub(super) fn describe(layer: &Array2<f32>, frame: Frame, reach: f32) -> [f32; RAW] {
    let mut descriptor = [0.0; RAW];
    // A value's two nearest bins, counted from one before the first, and their shares.
    let split = |value: f32| [(value as usize, 1.0 - value.fract()), (value as usize + 1, value.fract())];
    let cell = |place: f32| {
        split((place + 1.0) * CELLS as f32 / 2.0 + 0.5).into_iter().filter(|one| (1..=CELLS).contains(&one.0))
    };
    for (place, length, turns) in gradients(layer, frame, reach) {
        let weight = length * (1.0 - 0.35 * place.dot(place));
        for ((row, by_row), (column, by_column)) in
            cell(place.y).flat_map(|row| cell(place.x).map(move |column| (row, column)))
        {
            for (bin, by_bin) in split(turns * BINS as f32) {
                descriptor[((row - 1) * CELLS + column - 1) * BINS + bin % BINS] +=
                    weight * by_row * by_column * by_bin;
            }
        }
    }
    let total = descriptor.iter().sum::<f32>().max(1e-12);
    descriptor.map(|value| (value / total).sqrt())
}

/// The descriptor of the same blob in a mirror.
pub(crate) fn reflected(descriptor: &[f32; RAW]) -> [f32; RAW] {
    std::array::from_fn(|index| {
        let row = index / (CELLS * BINS);
        let column = index / BINS % CELLS;
        let bin = index % BINS;
        descriptor[((CELLS - 1 - row) * CELLS + column) * BINS + (BINS - bin) % BINS]
    })
}

/// Where the parabola through three values peaks, in steps from the middle one, which is the highest.
pub(super) fn parabola_peak(before: f32, middle: f32, after: f32) -> f32 {
    0.5 * (after - before) / (2.0 * middle - before - after).max(1e-12)
}
