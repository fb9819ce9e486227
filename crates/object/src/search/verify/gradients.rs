//! A parse's histograms of oriented gradients (HOG), with their contrast divided out.

use aog_vision::{Point, Rect, hog};
use ndarray::Array3;

use crate::features::{CELL, CellGrid};
use crate::level::Level;
use crate::search::{Placement, Searcher};

/// The rigid grid of gradients has this many taps a side, and is this many times as wide as the usual object is long.
const GRID: usize = 18;
const GRID_SPAN: f32 = 1.2;

impl Searcher<'_> {
    /// The features on a rigid grid and around the parts. Each block has a fixed
    /// length, so that contrast drops out.
    pub(super) fn gradients(&self, placement: &Placement) -> Vec<f32> {
        let middle = placement.parts[self.hierarchy.root()].position;
        let reach = GRID_SPAN * self.length / 2.0;
        let view = CellGrid::covering(&placement.pose.shifted(middle), &Rect::default().grown(reach + 2.0 * CELL));
        let plain = view.cells(self.pyramid, &self.hierarchy.extractor);
        let features = hog::smoothed(plain.view(), 1);
        let corner = middle - Point::new(1.0, 1.0) * (reach + 2.0 * CELL);
        let square = |centre: Point, side: usize, pitch: f32| {
            let tap = move |at: usize| (at as f32 - (side - 1) as f32 / 2.0) * pitch;
            (0..side * side).map(move |at| centre - corner + Point::new(tap(at % side), tap(at / side)))
        };
        let around = |level: Level, side: usize| -> Vec<Point> {
            let parts = placement.parts.iter().zip(&self.hierarchy.parts).filter(|(_, model)| model.level == level);
            parts.flat_map(|(placed, _)| square(placed.position, side, 2.0 * CELL)).collect()
        };
        let grid = square(middle, GRID, 2.0 * reach / GRID as f32).collect();
        let triplets = around(Level::Triplet, 3);
        let blocks = [
            (&grid, 0..hog::STRENGTH, 1.0),
            (&triplets, 0..hog::STRENGTH, 1.0),
            (&triplets, hog::STRENGTH..hog::STRENGTH + 1, 0.7),
            (&around(Level::Group, 7), hog::CHROMA.end..hog::CHANNELS, 0.7),
        ];
        blocks.into_iter().flat_map(|(taps, channels, length)| block(&features, taps, channels, length)).collect()
    }
}

/// Some channels of the cells that hold the taps, as a vector of this length.
fn block(features: &Array3<f32>, taps: &[Point], channels: std::ops::Range<usize>, length: f32) -> Vec<f32> {
    let (_, rows, columns) = features.dim();
    let cell = |at: &Point| (((at.y / CELL) as usize).min(rows - 1), ((at.x / CELL) as usize).min(columns - 1));
    let taps: Vec<_> = taps.iter().map(cell).collect();
    let values: Vec<f32> =
        channels.flat_map(|channel| taps.iter().map(move |&(y, x)| features[[channel, y, x]])).collect();
    let gain = length / (values.iter().map(|value| value * value).sum::<f32>().sqrt() + 1e-6);
    values.into_iter().map(|value| value * gain).collect()
}
