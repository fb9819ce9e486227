//! One class: its graph, the sizes and turns at which it was seen, and its calibration.

use std::sync::{Arc, OnceLock};

use aog_detect::Calibration;
use aog_graph::BooleanGraph;
use aog_vision::terminals::TerminalKind;

use super::node::Node;
use super::proportions::Proportions;
use super::shading::Shading;
use super::symmetry;
use super::symmetry::Symmetry;
use super::tracing::{Tracing, Twin};

#[derive(Debug, Clone)]
pub(crate) struct Class {
    /// Named as the class. Its branches are the class's *aspects*.
    pub(crate) root: Arc<Node>,
    /// One for each aspect.
    pub(crate) shadings: Vec<Shading>,
    /// For each aspect of a printed symbol, a few of its examples. Other classes have none.
    pub(crate) tracings: Vec<Vec<Tracing>>,
    pub(crate) twins: Vec<Twin>,
    /// The side of a cell, in pixels, at the class's usual size. Classes of about one size have the same.
    pub(crate) cell: f32,
    /// The least and greatest size in training, as factors of the usual one.
    pub(crate) sizes: (f32, f32),
    /// The right angles clockwise at which it stood in training.
    pub(crate) quarters: [bool; 4],
    /// Whether it is searched at the other right angles too.
    pub(crate) may_turn: bool,
    /// Whether it was drawn on crops, whose margins are no part of its box.
    pub(crate) is_cropped: bool,
    /// From the quality of a fit to its score.
    pub(crate) calibration: Calibration,
    /// The quality that clutter reached in training.
    pub(crate) clutter: f32,
    pub(crate) derived: Derived,
}

/// What follows from a class's graph, and is worked out when it is first needed.
#[derive(Debug, Clone, Default)]
pub(crate) struct Derived {
    symmetries: OnceLock<Vec<Vec<Symmetry>>>,
    proportions: OnceLock<Vec<Proportions>>,
    pub(super) graph: OnceLock<Option<BooleanGraph>>,
}

impl Class {
    pub(crate) fn label(&self) -> &str {
        &self.root.name
    }

    /// Whether its fits are verified against tracings.
    pub(crate) fn is_traced(&self) -> bool {
        !self.tracings.is_empty()
    }

    /// For each aspect, the turns that lay it on itself.
    pub(crate) fn symmetries(&self, kind: TerminalKind) -> &[Vec<Symmetry>] {
        self.derived
            .symmetries
            .get_or_init(|| self.root.branches.iter().map(|aspect| symmetry::of(aspect, kind)).collect())
    }

    pub(crate) fn proportions(&self, aspect: usize) -> &Proportions {
        &self.derived.proportions.get_or_init(|| vec![Proportions::default(); self.root.branches.len()])[aspect]
    }

    /// The longer side of its usual box, in pixels.
    pub(crate) fn length(&self) -> f32 {
        let bounds = self.root.branches[0].bounds;
        bounds.width.max(bounds.height) * self.cell
    }
}
