//! The whitened edgelets of an image at one scale and turn, in both facings.

use aog_detect::View;
use aog_rcm::grid::{Cell, Window};
use aog_vision::filters::Padded;
use aog_vision::{Point, Pose, Pyramid, Rect, hog};
use ndarray::Array3;

use super::edgelets::{CELL, CHANNELS, cells_over, cover, measure, mirrored, seen_from};
use super::whitening::{FILTER, Whitening};

#[derive(Debug, Clone)]
pub(crate) struct EdgeletMap {
    /// Where its top-left corner lies in the image.
    pub(crate) pose: Pose,
    /// Whitened, and zero beyond the image.
    pub(crate) map: Padded,
    mirrored: Padded,
}

impl EdgeletMap {
    /// Covers the whole image.
    pub(crate) fn whole(pyramid: &Pyramid, scale: f32, angle: f32, whitening: &Whitening) -> Self {
        let (pose, size) = cover(pyramid.image(), scale, angle);
        Self::new(pyramid, pose, size, whitening)
    }

    /// Covers all of the image that the objects of a view may reach.
    pub(crate) fn of_view(pyramid: &Pyramid, view: &View, whitening: &Whitening) -> Self {
        let (pose, size) = cells_over(&view.pose, reached(pyramid, view));
        Self::new(pyramid, pose, size, whitening)
    }

    /// Roughly the same at each of these angles, from the edgelets of an upright view.
    pub(crate) fn steered(
        pyramid: &Pyramid,
        view: &View,
        angles: &[f32],
        whitening: &Whitening,
    ) -> impl Iterator<Item = Self> {
        let area = reached(pyramid, view);
        let (upright, size) = cells_over(&view.pose, area);
        let edgelets = measure(pyramid, &whitening.features, &upright, size);
        angles.iter().map(move |&angle| {
            let turned = Pose { angle, ..view.pose };
            let corners = area.corners().map(|corner| turned.to_model(view.pose.to_image(corner)));
            let (pose, [columns, rows]) = cells_over(&turned, Rect::around(corners));
            let [own, source] = [pose, upright].map(|pose| Pose { scale: pose.scale * CELL, ..pose });
            Self::whitened(
                pyramid,
                pose,
                hog::steered(edgelets.view(), &own.seen_from(&source), columns, rows),
                whitening,
            )
        })
    }

    /// Has `reach` cells across and down on each side of the cell at the pose's origin.
    pub(crate) fn around(pyramid: &Pyramid, pose: &Pose, reach: [usize; 2], whitening: &Whitening) -> Self {
        let corner = Point::new(reach[0] as f32 + 0.5, reach[1] as f32 + 0.5) * -CELL;
        Self::new(pyramid, pose.shifted(corner), reach.map(|reach| 2 * reach + 1), whitening)
    }

    fn new(pyramid: &Pyramid, pose: Pose, size: [usize; 2], whitening: &Whitening) -> Self {
        Self::whitened(pyramid, pose, measure(pyramid, &whitening.features, &pose, size), whitening)
    }

    fn whitened(pyramid: &Pyramid, pose: Pose, edgelets: Array3<f32>, whitening: &Whitening) -> Self {
        let frame = pyramid.image().bounds();
        let is_inside = |x: usize, y: usize| {
            let at = pose.to_image(Point::new(x as f32 + 0.5, y as f32 + 0.5) * CELL);
            (0.0..=frame.width).contains(&at.x) && (0.0..=frame.height).contains(&at.y)
        };
        let map = whitening.apply(edgelets, is_inside);
        Self {
            pose,
            mirrored: Padded::new(mirrored(map.view()).view(), TILE / 2),
            map: Padded::new(map.view(), TILE / 2),
        }
    }

    /// The edgelet map as it is, or as a mirror shows it.
    pub(crate) fn facing(&self, mirrored: bool) -> Facing<'_> {
        if !mirrored {
            return Facing { pose: self.pose, map: &self.map };
        }
        let corner = self.pose.shifted(Point::new(self.map.size().1 as f32 * CELL, 0.0));
        Facing { pose: Pose { mirrored: !corner.mirrored, ..corner }, map: &self.mirrored }
    }
}

/// All of the image that the objects of a view may reach, in its frame.
fn reached(pyramid: &Pyramid, view: &View) -> Rect {
    /// The cells around an object's middle that its fit depends on: half a template, a stretch, and what whitening reads.
    const REACH: usize = SIDE / 2 + 1 + FILTER;

    view.bounds().grown(REACH as f32 * CELL).intersection(&seen_from(pyramid.image(), &view.pose))
}

/// An edgelet map, seen from the front or from behind.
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

    /// The tile around a cell, if the cell is on the edgelet map.
    pub(crate) fn tile(&self, cell: Cell) -> Option<Array3<f32>> {
        let taps = self.map.patch(cell.x.try_into().ok()?, cell.y.try_into().ok()?, TILE, 1)?;
        Array3::from_shape_vec((CHANNELS, TILE, TILE), taps).ok()
    }
}

/// The side of a tile, in cells.
pub(crate) const TILE: usize = 3;
/// Tiles along each side of the square that a template is cut from.
pub(crate) const TILES: usize = 11;
/// The side of that square, in cells.
pub(crate) const SIDE: usize = TILE * TILES;
