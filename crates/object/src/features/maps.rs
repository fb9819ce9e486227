//! Feature maps at three degrees of smoothing, for templates whose taps are one, two and four cells apart.

use aog_vision::filters::Padded;
use aog_vision::{Point, hog};
use ndarray::{Array3, ArrayView3};

use crate::level::Level;

/// The side of a cell, in model pixels.
pub(crate) const CELL: f32 = hog::SIDE as f32;

/// The features of every `step`-th cell: for taps one of those cells apart, and then for each doubling up to four cells.
pub(crate) struct Features {
    by_smoothing: Vec<Array3<f32>>,
    step: usize,
}

impl Features {
    /// `step` is 1, 2 or 4.
    pub(crate) fn new(plain: Array3<f32>, step: usize) -> Self {
        Self::thinned((0..step.ilog2()).fold(plain, |cells, _| hog::halved(cells.view())), step)
    }

    /// From features that are already smoothed and thinned.
    pub(crate) fn thinned(cells: Array3<f32>, step: usize) -> Self {
        let mut by_smoothing = vec![cells];
        for doubling in 0..(Level::Whole.spacing() / step).ilog2() as usize {
            by_smoothing.push(hog::smoothed(by_smoothing[doubling].view(), 1 << doubling));
        }
        Self { by_smoothing, step }
    }

    /// Those for taps two of its cells apart, if its step is 1 or 2.
    pub(crate) fn smoothed(&self) -> ArrayView3<'_, f32> {
        self.by_smoothing[1].view()
    }

    /// The same on a grid of every second of its cells.
    pub(crate) fn halved(&self) -> Self {
        Self::thinned(hog::halved(self.by_smoothing[0].view()), 2 * self.step)
    }

    /// As they are, or in a mirror.
    pub(crate) fn maps(&self, mirrored: bool) -> Maps {
        let step = self.step;
        let map = |(smoothing, features): (usize, &Array3<f32>)| {
            let levels = Level::ALL.into_iter().filter_map(|level| level.on_grid(step));
            let reaches =
                levels.filter(|&(_, spacing)| spacing == 1 << smoothing).map(|(side, spacing)| side / 2 * spacing);
            let margin = reaches.max().unwrap_or(0);
            if mirrored {
                Padded::mirrored(features.view(), margin, hog::twin)
            } else {
                Padded::new(features.view(), margin)
            }
        };
        let (_, rows, columns) = self.by_smoothing[0].dim();
        Maps { by_smoothing: self.by_smoothing.iter().enumerate().map(map).collect(), step, rows, columns }
    }
}

/// Features ready for the templates, on a grid of every `step`-th cell.
pub(crate) struct Maps {
    by_smoothing: Vec<Padded>,
    pub(crate) step: usize,
    pub(crate) rows: usize,
    pub(crate) columns: usize,
}

impl Maps {
    /// The map that a level reads, and how far apart its taps are on it; `None` if the grid is too coarse for it.
    pub(crate) fn for_level(&self, level: Level) -> Option<(&Padded, usize)> {
        let (_, spacing) = level.on_grid(self.step)?;
        Some((self.by_smoothing.get(spacing.ilog2() as usize)?, spacing))
    }

    /// The features under a level's template at the cell that holds a point.
    pub(crate) fn patch(&self, level: Level, at: Point) -> Option<Vec<f32>> {
        let (map, spacing) = self.for_level(level)?;
        let cell = |coordinate: f32, count: usize| ((coordinate / CELL) as usize / self.step).min(count - 1);
        map.patch(cell(at.x, self.columns), cell(at.y, self.rows), level.side(), spacing)
    }
}
