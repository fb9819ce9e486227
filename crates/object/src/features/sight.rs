//! An image as a pretrained network sees it: one *glance* at all of it, which serves every size, turn and class, and a
//! *close-up* of each place that the glance finds promising. Where objects may be small, a finer glance follows.

use std::sync::{Arc, Mutex, PoisonError};

use aog_vision::conventions::wrapped;
use aog_vision::{CellFeatures, FeatureMap, Grid, Point, Pose, Pyramid, Rect};

use super::image_area;

/// The cells of a glance, unless objects may be small, and of a close-up. The time of both is about in proportion.
pub(crate) const GLANCE_CELLS: usize = 200;
const CLOSE_CELLS: usize = 560;
/// About five seconds' worth.
const MOST_CELLS: usize = 6000;
/// The cells along an object that it takes to make it out in a busy photo.
const SPAN: f32 = 7.0;

fn cells_for(pyramid: &Pyramid, length: f32) -> usize {
    (pyramid.image().bounds().area() * (SPAN / length).powi(2)) as usize
}

pub(crate) struct Sight<'a> {
    pub(crate) map: &'a dyn FeatureMap,
    pub(crate) glance: Arc<CellFeatures>,
    /// `None` if none are taken. They are taken one after another, so which of them serves a parse is never a race.
    close_ups: Option<Mutex<Vec<Arc<CellFeatures>>>>,
}

impl<'a> Sight<'a> {
    /// For objects of this length in pixels.
    pub(crate) fn new(map: &'a dyn FeatureMap, pyramid: &Pyramid, length: f32) -> Self {
        let glance = CellFeatures::of_image(map, pyramid, cells_for(pyramid, length).clamp(GLANCE_CELLS, MOST_CELLS));
        Self { map, glance: Arc::new(glance), close_ups: Some(Mutex::default()) }
    }

    /// With a glance of half the cell, or finer for objects of this length; `None` if it is about as fine already.
    pub(crate) fn finer(self, pyramid: &Pyramid, length: f32) -> Option<Self> {
        let cells = self.glance.values.nrows();
        let finer = cells_for(pyramid, length).clamp(4 * GLANCE_CELLS, MOST_CELLS / 2);
        (finer > 2 * cells).then(|| Self { glance: Arc::new(CellFeatures::of_image(self.map, pyramid, finer)), ..self })
    }

    /// Whether the glance is too coarse to be relied on for an object with this box.
    pub(crate) fn is_blurred(&self, bounds: &Rect) -> bool {
        bounds.width.max(bounds.height) < SPAN * self.glance.grid.pose.scale
    }

    /// For training: one of a single view, which is there already.
    pub(crate) fn of_view(map: &'a dyn FeatureMap, view: Arc<CellFeatures>) -> Self {
        Self { map, glance: view, close_ups: None }
    }

    /// A close-up that has been taken, and that makes out most of an object's parts.
    pub(crate) fn shown_in(&self, bounds: &Rect, parts: &[Point]) -> Option<Arc<CellFeatures>> {
        const MOST: f32 = 0.6;

        let shows = |CellFeatures { grid, .. }: &CellFeatures| {
            let inside = parts.iter().filter(|&&part| grid.cell_at(part).is_some()).count();
            bounds.width.max(bounds.height) >= SPAN * grid.pose.scale && inside as f32 >= MOST * parts.len() as f32
        };
        self.close_ups.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner).iter().find(|it| shows(it)).cloned()
    }

    /// A close view of the parts of an object; `None` if the glance is all there is, or as good.
    pub(crate) fn close_up(&self, pyramid: &Pyramid, pose: &Pose, parts: &[Point]) -> Option<Arc<CellFeatures>> {
        /// A view serves if its cells are at most this factor larger, and its turn within these degrees.
        const COARSER: f32 = 1.25;
        const TURN: f32 = 25.0;

        let taken = self.close_ups.as_ref()?;
        // Terminals know both facings.
        let wanted = close_grid(pyramid, &Pose { mirrored: false, ..*pose }, parts);
        let frame = pyramid.image().bounds();
        let serves = |CellFeatures { grid, .. }: &CellFeatures| {
            grid.pose.scale <= COARSER * wanted.pose.scale
                && wrapped(grid.pose.angle - wanted.pose.angle).abs() <= TURN
                && parts.iter().all(|&part| !frame.holds(part) || grid.grown(1).cell_at(part).is_some())
        };
        if serves(&self.glance) {
            return None;
        }
        let lock = || taken.lock().unwrap_or_else(PoisonError::into_inner);
        let known = lock().iter().find(|view| serves(view)).cloned();
        known.or_else(|| {
            let view = Arc::new(CellFeatures::new(self.map, pyramid, wanted));
            let mut taken = lock();
            // Parses of one object follow each other, and a crowd must not fill the memory.
            if taken.len() == 16 {
                taken.remove(0);
            }
            taken.push(view.clone());
            Some(view)
        })
    }
}

/// The cells of a close-up of some points of the image, at a pose's turn.
pub(crate) fn close_grid(pyramid: &Pyramid, pose: &Pose, parts: &[Point]) -> Grid {
    /// Of the object's length: room for what a rough parse has missed, and ground to set it off.
    const MARGIN: f32 = 0.17;

    let bounds = Rect::around(parts.iter().map(|&part| pose.to_model(part)));
    let area = bounds.grown((MARGIN * bounds.width.max(bounds.height)).max(16.0));
    let seen = Some(area.intersection(&image_area(pyramid, pose))).filter(|seen| seen.area() > 0.1 * area.area());
    Grid::covering(pose, &seen.unwrap_or(area), CLOSE_CELLS)
}
