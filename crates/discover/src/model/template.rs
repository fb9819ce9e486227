//! The edgelet model: a star-shaped deformable template, whose tiles of weighted edgelets each hang on a spring from
//! the middle of the object.

use aog_graph::{Graph, GraphBuilder, NodeId};
use aog_rcm::grid::Cell;
use aog_vision::filters::Bank;
use aog_vision::{Point, Rect};
use ndarray::{Array3, Array4, s};

use crate::error::Error;
use crate::features::edgelet_map::{SIDE, TILE, TILES};
use crate::features::edgelets::{CELL, CHANNELS};

/// A tile with less than this share of the strongest tile's energy is not worth its time.
const FAINT: f32 = 0.02;
/// A stretch of one cell costs this many standard deviations of the tile's response.
const STIFFNESS: f32 = 0.8;

#[derive(Debug, Clone)]
pub(crate) struct Template {
    /// (channel, row, column), of unit norm, with the object's origin in the middle cell.
    pub(crate) weights: Array3<f32>,
    pub(crate) stiffness: f32,
    /// Each tile's cell as seen from the origin, and its norm.
    pub(crate) tiles: Vec<(Cell, f32)>,
    pub(crate) bank: Bank,
    pub(crate) graph: Graph,
}

pub(crate) fn lattice() -> impl Iterator<Item = Cell> {
    let place = |index: usize| (index as i32 - TILES as i32 / 2) * TILE as i32;
    (0..TILES * TILES).map(move |index| Cell::new(place(index % TILES), place(index / TILES)))
}

/// The cells of the square that the tile at an offset covers.
pub(crate) fn span(offset: i32) -> std::ops::Range<usize> {
    let first = (offset + (SIDE / 2 - TILE / 2) as i32) as usize;
    first..first + TILE
}

pub(crate) fn energy(weights: &Array3<f32>, tile: Cell) -> f32 {
    weights.slice(s![.., span(tile.y), span(tile.x)]).fold(0.0, |sum, weight| sum + weight * weight)
}

impl Template {
    /// Drops the faint tiles, and scales the rest to unit norm.
    pub(crate) fn new(mut weights: Array3<f32>) -> Result<Self, Error> {
        let energies: Vec<(Cell, f32)> = lattice().map(|cell| (cell, energy(&weights, cell))).collect();
        let floor = FAINT * energies.iter().fold(0.0, |most, tile| tile.1.max(most));
        for (cell, _) in energies.into_iter().filter(|tile| tile.1 < floor) {
            weights.slice_mut(s![.., span(cell.y), span(cell.x)]).fill(0.0);
        }
        weights /= weights.fold(0.0, |sum, weight| sum + weight * weight).sqrt().max(1e-6);
        Self::of(weights)
    }

    /// Takes the weights as they are. Its tiles are those that have any, and the middle one if none has.
    pub(crate) fn of(weights: Array3<f32>) -> Result<Self, Error> {
        let norms = lattice().map(|cell| (cell, energy(&weights, cell).sqrt()));
        let mut tiles: Vec<(Cell, f32)> = norms.filter(|tile| tile.1 > 0.0).collect();
        if tiles.is_empty() {
            tiles.push((Cell::new(0, 0), 0.0));
        }
        let mut stack = Array4::zeros((tiles.len(), CHANNELS, TILE, TILE));
        for (mut tile, (cell, _)) in stack.outer_iter_mut().zip(&tiles) {
            tile.assign(&weights.slice(s![.., span(cell.y), span(cell.x)]));
        }
        let bank = Bank::new(stack.view()).ok_or(Error::InvalidModel("an edgelet model has no tiles"))?;
        let mut builder = GraphBuilder::new();
        let leaves: Vec<NodeId> = tiles.iter().map(|_| builder.leaf("")).collect();
        let root = builder.and("", leaves);
        Ok(Self { weights, stiffness: STIFFNESS, tiles, bank, graph: builder.build([root])? })
    }

    /// Each tile's resting cell, as seen from the origin.
    pub(crate) fn tiles(&self) -> impl Iterator<Item = Cell> {
        self.tiles.iter().map(|tile| tile.0)
    }

    /// How well it fits itself, at best, when moved by a tile in some direction.
    pub(crate) fn sliding(&self) -> f32 {
        let overlap = |(x, y): (isize, isize)| {
            let span = |by: isize| by.max(0)..SIDE as isize + by.min(0);
            (&self.weights.slice(s![.., span(y), span(x)]) * &self.weights.slice(s![.., span(-y), span(-x)])).sum()
        };
        let tile = TILE as isize;
        (-tile..tile).flat_map(|along| [(along, tile), (tile, -along)]).map(overlap).fold(0.0, f32::max)
    }

    /// Each tile's box in the model's frame, when it lies at this cell.
    pub(crate) fn tile_bounds(cell: Cell) -> Rect {
        Rect::new(cell.x as f32 * CELL, cell.y as f32 * CELL, 0.0, 0.0).grown(TILE as f32 * CELL / 2.0)
    }
}

pub(crate) fn cell_centre(x: usize, y: usize) -> Point {
    Point::new(x as f32 - (SIDE / 2) as f32, y as f32 - (SIDE / 2) as f32) * CELL
}
