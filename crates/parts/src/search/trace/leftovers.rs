//! The edges in and around a symbol that its tracing does not explain.

use aog_vision::Point;

use crate::features::edges::Edge;
use crate::model::tracing::{Tolerances, Tracing};

/// The surroundings are cut into so many sectors.
const SECTORS: usize = 12;
/// A name tag lies on one side of a symbol, where a frame or running text lie all around. So many of the fullest
/// sectors do not count.
const TAGGED: usize = 4;

#[derive(Debug, Default)]
pub(crate) struct Leftovers {
    /// The edges that are explained.
    explained: f32,
    /// Those of foreign lines.
    excused: f32,
    /// The others: each in the image, with its sector unless it lies within the symbol, and how much of it is left.
    edges: Vec<(Edge, Option<u8>, f32)>,
}

impl Leftovers {
    /// An edge at a cell of the tracing, which misses it by so much.
    pub(super) fn add(
        &mut self,
        tracing: &Tracing,
        edge: Edge,
        cell: Point,
        miss: f32,
        is_text: bool,
        is_excused: bool,
    ) {
        /// The miss up to which an edge is the tracing's, whose found share has paid for it already.
        const PAID: f32 = 0.5;
        /// Cells beyond the hull that are still within the symbol.
        const RIM: f32 = 0.5;

        let left = ((miss - PAID) / (1.0 - PAID)).max(0.0);
        if is_text {
            return;
        }
        self.explained += 1.0 - left;
        if is_excused {
            self.excused += left;
        }
        if left > 0.0 && !is_excused {
            let sector = || {
                let way = cell - tracing.extent.centre();
                let turns = (way.y * tracing.extent.width).atan2(way.x * tracing.extent.height) / std::f32::consts::TAU;
                (((turns + 1.0) * SECTORS as f32) as usize % SECTORS) as u8
            };
            self.edges.push((edge, (tracing.hull.depth(cell) < -RIM).then(sector), left));
        }
    }

    pub(super) fn shrink(&mut self) {
        self.edges.shrink_to_fit();
    }

    /// How many lie within the symbol.
    pub(super) fn within(&self) -> f32 {
        self.edges.iter().filter(|edge| edge.1.is_none()).map(|edge| edge.2).sum()
    }

    /// Their share of all edges, without those that another symbol explains.
    pub(crate) fn share(&self, tolerances: &Tolerances, is_claimed: impl Fn(Edge) -> bool) -> f32 {
        let mut within = 0.0;
        let mut sectors = [0.0; SECTORS];
        for &(_, sector, left) in self.edges.iter().filter(|(edge, ..)| !is_claimed(*edge)) {
            *sector.map_or(&mut within, |sector| &mut sectors[usize::from(sector)]) += left;
        }
        sectors.sort_unstable_by(f32::total_cmp);
        let left = within
            + (self.excused - tolerances.crossing * self.explained).max(0.0)
            + tolerances.ring * sectors[..SECTORS - TAGGED].iter().sum::<f32>();
        left / (left + self.explained).max(1.0)
    }
}
