//! What the terminals of a class read in one view of a pretrained network.

use std::ops::Range;
use std::sync::Arc;

use aog_numeric::mean;
use aog_vision::{CellFeatures, FeatureMap, Plane, Point};

use crate::features::Figure;
use crate::model::{Terminals, pooled};

pub(crate) struct Reading {
    pub(crate) terminals: Arc<Terminals>,
    features: Arc<CellFeatures>,
    semantic: Range<usize>,
    planes: Vec<Plane>,
    pub(crate) figure: Option<Figure>,
}

impl Reading {
    pub(crate) fn new(terminals: &Arc<Terminals>, map: &dyn FeatureMap, features: Arc<CellFeatures>) -> Self {
        let planes = terminals.probe.apply(&features);
        let figure = terminals.figure.map(|plane| Figure {
            frame: planes[plane].frame,
            leaning: planes[plane].values.mapv(|share| (2.0 * share - 1.0).clamp(-1.0, 1.0)),
        });
        Self { terminals: terminals.clone(), features, semantic: map.semantic(), planes, figure }
    }

    pub(crate) fn plane(&self, part: usize) -> Option<&Plane> {
        Some(&self.planes[self.terminals.of_part[part]?])
    }

    /// What a part's plane says of a place in the image; nothing beyond the view.
    pub(crate) fn value(&self, part: usize, at: Point) -> Option<f32> {
        let plane = self.plane(part)?;
        Some(self.features.grid.cell_at(at).map_or(0.0, |_| plane.at(at).max(0.0)))
    }

    /// The mean of the parts' planes at their places in the image.
    pub(crate) fn fit(&self, parts: impl Iterator<Item = (usize, Point)>) -> f32 {
        mean(parts.filter_map(|(part, at)| self.value(part, at)))
    }

    /// The cosine with the prototype, for an object with these parts, of which the first so many are its outline.
    pub(crate) fn likeness(&self, parts: &[Point], outline: usize) -> f32 {
        let own = pooled(&self.features, self.semantic.clone(), parts, outline);
        own.iter().zip(&self.terminals.prototype).map(|(own, usual)| own * usual).sum()
    }
}
