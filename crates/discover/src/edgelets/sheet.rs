//! The edgelets of an image at one scale and turn.

use aog_detect::View;
use aog_rcm::grid::{Cell, Window};
use aog_vision::filters::Padded;
use aog_vision::{Image, Point, Pose, Pyramid, Rect, hog};
use ndarray::{Array3, ArrayView3, s};

use super::{FILTER, SIDE, TILE, Whitening};

/// The side of a cell, in model pixels.
pub(crate) const CELL: f32 = 2.0 * hog::SIDE as f32;
/// A model is scaled so that its object's box has the area of a square of this many model pixels.
pub(crate) const OBJECT_SIZE: f32 = 112.0;
/// The features of [`cells`] without the colours, which differ from one object of a class to the next.
const KEPT: [usize; CHANNELS] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 13, 14, 15, 16];
pub(crate) const CHANNELS: usize = 14;
/// Which channel each becomes in a mirror.
const MIRRORED: [usize; CHANNELS] = [0, 8, 7, 6, 5, 4, 3, 2, 1, 9, 10, 13, 12, 11];
pub(crate) const SCALES_PER_OCTAVE: f32 = 5.0;
/// Enlarged more than this, an image shows no more edges.
pub(crate) const LEAST_SCALE: f32 = 0.4;
/// The cells around an object's middle that its fit depends on: half a template, a stretch, and what whitening reads.
const REACH: usize = SIDE / 2 + 1 + FILTER;

/// The scales, in image pixels per model pixel, from an object that fills the image down to one of this share of it.
pub(crate) fn scales(image: &Image, least_share: f32) -> Vec<f32> {
    let greatest = image.bounds().area().sqrt() / OBJECT_SIZE;
    let scales = (0..).map(|step| 1.1 * greatest * (-step as f32 / SCALES_PER_OCTAVE).exp2());
    scales.take_while(|&scale| scale >= (least_share * greatest).max(LEAST_SCALE)).collect()
}

#[derive(Debug, Clone)]
pub(crate) struct Sheet {
    /// Where its top-left corner lies in the image.
    pub(crate) pose: Pose,
    /// Whitened, and zero beyond the image.
    pub(crate) map: Padded,
    mirrored: Padded,
}

impl Sheet {
    /// Covers the whole image.
    pub(crate) fn whole(pyramid: &Pyramid, scale: f32, angle: f32, whitening: &Whitening) -> Self {
        let (pose, size) = cover(pyramid.image(), scale, angle);
        Self::new(pyramid, pose, size, whitening)
    }

    /// Covers all of the image that the objects of a view may reach.
    pub(crate) fn of_view(pyramid: &Pyramid, view: &View, whitening: &Whitening) -> Self {
        let area = view.bounds().grown(REACH as f32 * CELL).intersection(&seen_from(pyramid.image(), &view.pose));
        let (pose, size) = cells_over(&view.pose, area);
        Self::new(pyramid, pose, size, whitening)
    }

    /// Has `reach` cells across and down on each side of the cell at the pose's origin.
    pub(crate) fn around(pyramid: &Pyramid, pose: &Pose, reach: [usize; 2], whitening: &Whitening) -> Self {
        let corner = Point::new(reach[0] as f32 + 0.5, reach[1] as f32 + 0.5) * -CELL;
        Self::new(pyramid, pose.shifted(corner), reach.map(|reach| 2 * reach + 1), whitening)
    }

    fn new(pyramid: &Pyramid, pose: Pose, size: [usize; 2], whitening: &Whitening) -> Self {
        let frame = pyramid.image().bounds();
        let is_inside = |x: usize, y: usize| {
            let at = pose.to_image(Point::new(x as f32 + 0.5, y as f32 + 0.5) * CELL);
            (0.0..=frame.width).contains(&at.x) && (0.0..=frame.height).contains(&at.y)
        };
        let map = whitening.apply(measure(pyramid, &whitening.features, &pose, size), is_inside);
        Self {
            pose,
            mirrored: Padded::new(mirrored(map.view()).view(), TILE / 2),
            map: Padded::new(map.view(), TILE / 2),
        }
    }

    /// The sheet as it is, or as a mirror shows it.
    pub(crate) fn facing(&self, mirrored: bool) -> Facing<'_> {
        if !mirrored {
            return Facing { pose: self.pose, map: &self.map };
        }
        let corner = self.pose.shifted(Point::new(self.map.size().1 as f32 * CELL, 0.0));
        Facing { pose: Pose { mirrored: !corner.mirrored, ..corner }, map: &self.mirrored }
    }
}

/// A sheet, seen from the front or from behind.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Facing<'a> {
    pub(crate) pose: Pose,
    pub(crate) map: &'a Padded,
}

impl Facing<'_> {
    pub(crate) fn window(&self) -> Window {
        let (rows, columns) = self.map.size();
        Window::new(0, 0, columns, rows)
    }

    /// The cells whose middles lie in a view of the same scale and turn.
    pub(crate) fn window_of(&self, view: &View) -> Window {
        let corners = view.bounds().corners().map(|corner| self.pose.to_model(view.pose.to_image(corner)));
        let [start, _, end, _] = Rect::around(corners).corners().map(|at| at * CELL.recip());
        let [x, y, right, bottom] = [start.x, start.y, end.x, end.y].map(|at| at.round() as i32);
        Window::new(x, y, (right - x) as usize, (bottom - y) as usize).intersection(&self.window())
    }

    /// The frame whose origin is the middle of a cell.
    pub(crate) fn pose_at(&self, cell: Cell) -> Pose {
        self.pose.shifted(Point::new(cell.x as f32 + 0.5, cell.y as f32 + 0.5) * CELL)
    }

    /// The tile around a cell, if the cell is on the sheet.
    pub(crate) fn tile(&self, cell: Cell) -> Option<ArrayView3<'_, f32>> {
        self.map.patch(cell.x.try_into().ok()?, cell.y.try_into().ok()?, TILE, 1)
    }
}

/// The pose, columns and rows of the grid of cells that covers an image.
pub(crate) fn cover(image: &Image, scale: f32, angle: f32) -> (Pose, [usize; 2]) {
    let turned = Pose { angle, ..Pose::scaled(scale) };
    cells_over(&turned, seen_from(image, &turned))
}

fn seen_from(image: &Image, pose: &Pose) -> Rect {
    Rect::around(image.bounds().corners().map(|corner| pose.to_model(corner)))
}

fn cells_over(pose: &Pose, area: Rect) -> (Pose, [usize; 2]) {
    let size = [area.width, area.height].map(|side| ((side / CELL).round() as usize).max(1));
    (pose.shifted(area.centre() - Point::new(size[0] as f32, size[1] as f32) * (CELL / 2.0)), size)
}

/// The strength of each kind of edgelet in each of so many columns and rows of cells.
pub(super) fn measure(
    pyramid: &Pyramid,
    features: &hog::Parameters,
    pose: &Pose,
    [columns, rows]: [usize; 2],
) -> Array3<f32> {
    const TAPS: [f32; 4] = [0.125, 0.375, 0.375, 0.125];
    // One fine cell more on each side feeds the outer taps.
    let start = pose.shifted(Point::new(1.0, 1.0) * -(hog::SIDE as f32));
    let [width, height] = [columns, rows].map(|count| (2 * count + 2) * hog::SIDE);
    let fine = features.features(pyramid.view(&start, width, height).view());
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

pub(super) fn mirrored(map: ArrayView3<f32>) -> Array3<f32> {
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
