//! Edgelets: histograms of oriented gradients (HOG), pooled into coarse cells.

use aog_vision::{Image, Point, Pose, Pyramid, Rect, hog};
use ndarray::{Array3, ArrayView3, s};

/// The side of a cell, in model pixels.
pub(crate) const CELL: f32 = 2.0 * hog::SIDE as f32;
/// A model is scaled so that its object's box has the area of a square of this many model pixels.
pub(crate) const OBJECT_SIZE: f32 = 112.0;
pub(crate) const CHANNELS: usize = 14;

/// The pose, columns and rows of the grid of cells that covers an image.
pub(crate) fn cover(image: &Image, scale: f32, angle: f32) -> (Pose, [usize; 2]) {
    let turned = Pose { angle, ..Pose::scaled(scale) };
    cells_over(&turned, seen_from(image, &turned))
}

pub(super) fn seen_from(image: &Image, pose: &Pose) -> Rect {
    Rect::around(image.bounds().corners().map(|corner| pose.to_model(corner)))
}

pub(super) fn cells_over(pose: &Pose, area: Rect) -> (Pose, [usize; 2]) {
    let size = [area.width, area.height].map(|side| ((side / CELL).round() as usize).max(1));
    (pose.shifted(area.centre() - Point::new(size[0] as f32, size[1] as f32) * (CELL / 2.0)), size)
}

/// The features of HOG without the colours, which differ from one object of a class to the next.
const KEPT: [usize; CHANNELS] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 13, 14, 15, 16];

/// The strength of each kind of edgelet in each of so many columns and rows of cells.
pub(crate) fn measure(
    pyramid: &Pyramid,
    features: &hog::Parameters,
    pose: &Pose,
    [columns, rows]: [usize; 2],
) -> Array3<f32> {
    const TAPS: [f32; 4] = [0.125, 0.375, 0.375, 0.125];
    // One fine cell more on each side feeds the outer taps.
    let start = pose.shifted(Point::new(1.0, 1.0) * -(hog::SIDE as f32));
    let fine = features.features_at(pyramid, &start, 2 * columns + 2, 2 * rows + 2);
    let mut map = Array3::zeros((CHANNELS, rows, columns));
    let mut line = ndarray::Array1::zeros(2 * columns + 2);
    for (mut plane, channel) in map.outer_iter_mut().zip(KEPT) {
        for (y, mut row) in plane.outer_iter_mut().enumerate() {
            line.fill(0.0);
            (0..4).for_each(|tap| line.scaled_add(TAPS[tap], &fine.slice(s![channel, 2 * y + tap, ..])));
            for (x, value) in row.iter_mut().enumerate() {
                *value = (0..4).map(|tap| TAPS[tap] * line[2 * x + tap]).sum();
            }
        }
    }
    map
}

/// Which channel each becomes in a mirror.
const MIRRORED: [usize; CHANNELS] = [0, 8, 7, 6, 5, 4, 3, 2, 1, 9, 10, 13, 12, 11];

pub(crate) fn mirrored(map: ArrayView3<f32>) -> Array3<f32> {
    let mut result = Array3::zeros(map.dim());
    for (mut plane, channel) in result.outer_iter_mut().zip(MIRRORED) {
        plane.assign(&map.slice(s![channel, .., ..;-1]));
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mirrored_map_is_the_map_of_the_mirror_image() {
        let paint =
            |x: usize, y: usize| [(x * x / 9 + y * 3) as u8, if x + 2 * y > 70 { 200 } else { 30 }, (y * y / 5) as u8];
        let [own, other] = [Image::from_fn(64, 48, paint), Image::from_fn(64, 48, |x, y| paint(63 - x, y))]
            .map(|image| measure(&Pyramid::new(&image), &hog::Parameters::default(), &Pose::scaled(1.0), [8, 6]));
        assert!((mirrored(own.view()) - &other).iter().all(|error| error.abs() < 0.02));
        assert!((own - other).iter().any(|error| error.abs() > 0.1));
    }
}
