//! Detects the concepts of a dictionary, by dynamic programming on the grid of `aog-rcm`.

use std::sync::LazyLock;

use aog_graph::{Graph, NodeId};
use aog_rcm::grid::{Cell, Grid, Spring, Window};
use aog_vision::filters::Bank;
use ndarray::{Array3, Array4};

use super::template::subtract;
use crate::features::edgelet_map::Facing;
use crate::features::edgelets::CHANNELS;
use crate::model::dictionary::{ANGLES, ConceptDetector};

impl ConceptDetector {
    pub(crate) fn over(&self, facing: Facing) -> ConceptGrid<'_> {
        let edgelets = EDGELETS.as_ref().and_then(|bank| bank.respond(facing.map, 1, (0, 0), facing.map.size()));
        ConceptGrid { detector: self, edgelets: edgelets.unwrap_or_default(), window: facing.window() }
    }
}

/// Sums an edgelet map's channels into the four edgelets: the gradients across each, and the change of colour across
/// it.
static EDGELETS: LazyLock<Option<Bank>> = LazyLock::new(|| {
    let weights = Array4::from_shape_fn((ANGLES.len(), CHANNELS, 1, 1), |(edgelet, channel, _, _)| {
        let across = (f32::from(ANGLES[edgelet]) + 90.0) % 180.0;
        match channel {
            ..9 => 0.7 * (1.0 - (90.0 - ((20.0 * channel as f32 - across).abs() - 90.0).abs()) / 40.0).max(0.0),
            _ => 0.7 * f32::from(channel == 10 + across as usize / 45),
        }
    });
    Bank::new(weights.view())
});

/// A dictionary over an edgelet map.
pub(crate) struct ConceptGrid<'a> {
    detector: &'a ConceptDetector,
    /// (edgelet, row, column).
    edgelets: Array3<f32>,
    window: Window,
}

impl Grid for ConceptGrid<'_> {
    fn graph(&self) -> &Graph {
        &self.detector.graph
    }

    fn window(&self, _: NodeId) -> Window {
        self.window
    }

    fn add_data(&self, node: NodeId, window: Window, energies: &mut [f32]) {
        subtract(&self.edgelets, node.index(), window, energies);
    }

    fn spring(&self, node: NodeId, slot: usize) -> Spring {
        self.detector.springs[node.index()][slot]
    }
}

pub(crate) fn cell([x, y]: [i32; 2]) -> Cell {
    Cell::new(x, y)
}
