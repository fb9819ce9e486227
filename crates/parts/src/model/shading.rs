//! The mean direction in which the photos of an aspect grow lighter, and how far a place falls short of it.

use aog_vision::Point;

use crate::features::cells::{Cell, plus};
use crate::features::slopes::{Slopes, dot};
use crate::features::turn::Turn;

/// The mean [pattern](Slopes::pattern) of an aspect's examples. It is as long as they agree, so it says much of parts
/// from one machine, and little of cars in all colours. Drawings have none.
#[derive(Debug, Clone, Default)]
pub(crate) struct Shading {
    /// From the aspect's anchor.
    pub(crate) cells: Vec<Cell>,
    pub(crate) slopes: Vec<Point>,
}

impl Shading {
    /// Its length: 1 for a lone example, or for examples that are all the same.
    pub(crate) fn agreement(&self) -> f32 {
        dot(&self.slopes, &self.slopes).sqrt()
    }

    /// How far the slopes around an anchor fall short of it: 0 for its own pattern, and about its length for clutter.
    pub(crate) fn mismatch(&self, slopes: &Slopes, anchor: Cell, turn: Turn) -> f32 {
        let seen = slopes.pattern(self.cells.iter().map(|&at| plus(anchor, turn.cell(at))));
        let [along_x, along_y] = turn.pose().axes();
        let products = self.slopes.iter().zip(seen).map(|(own, seen)| (along_x * own.x + along_y * own.y).dot(seen));
        self.agreement() - products.sum::<f32>()
    }
}
