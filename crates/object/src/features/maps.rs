//! Feature maps at three degrees of smoothing, for templates whose taps are one, two and four cells apart.

use aog_vision::filters::Padded;
use aog_vision::{Point, hog};
use ndarray::{Array3, s};

use crate::level::Level;

/// The side of a cell, in model pixels.
pub(crate) const CELL: f32 = hog::SIDE as f32;

/// Features for taps one, two and four cells apart.
pub(crate) struct Features {
    by_smoothing: [Array3<f32>; 3],
}

impl Features {
    pub(crate) fn new(plain: Array3<f32>) -> Self {
        let smooth = hog::smoothed(plain.view(), 1);
        let smoother = hog::smoothed(smooth.view(), 2);
        Self { by_smoothing: [plain, smooth, smoother] }
    }

    /// Maps of every `step`-th cell, for the levels whose taps are at least that far apart.
    pub(crate) fn maps(&self, step: usize, mirrored: bool) -> Maps {
        let map = |smoothing: usize| {
            let spacing = 1 << smoothing;
            let levels = Level::ALL.into_iter().filter(|level| level.spacing() == spacing && spacing >= step);
            let margin = levels.map(|level| level.side() / 2 * spacing / step).max()?;
            let features = &self.by_smoothing[smoothing];
            let stride = step as isize;
            let last = features.dim().2 - 1;
            Some(if mirrored {
                let kept = features.slice(s![.., ..;stride, last % step..;stride]);
                Padded::new(hog::mirrored(kept).view(), margin)
            } else {
                Padded::new(features.slice(s![.., ..;stride, ..;stride]), margin)
            })
        };
        let (_, rows, columns) = self.by_smoothing[0].dim();
        Maps { by_smoothing: [0, 1, 2].map(map), step, rows: rows.div_ceil(step), columns: columns.div_ceil(step) }
    }
}

/// Features ready for the templates, on a grid of every `step`-th cell.
pub(crate) struct Maps {
    by_smoothing: [Option<Padded>; 3],
    pub(crate) step: usize,
    pub(crate) rows: usize,
    pub(crate) columns: usize,
}

impl Maps {
    /// The map that a level reads, and how far apart its taps are on it; `None` if the grid is too coarse for it.
    pub(crate) fn for_level(&self, level: Level) -> Option<(&Padded, usize)> {
        Some((self.by_smoothing[level.spacing().ilog2() as usize].as_ref()?, level.spacing() / self.step))
    }

    /// The features under a level's template at the cell that holds a point.
    pub(crate) fn patch(&self, level: Level, at: Point) -> Option<Vec<f32>> {
        let (map, spacing) = self.for_level(level)?;
        let cell = |coordinate: f32, count: usize| ((coordinate / CELL) as usize / self.step).min(count - 1);
        let patch = map.patch(cell(at.x, self.columns), cell(at.y, self.rows), level.side(), spacing)?;
        Some(patch.iter().copied().collect())
    }
}
