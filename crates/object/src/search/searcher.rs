//! What every step of the search of one class in one image needs.

use aog_vision::Pyramid;

use super::{Hypothesis, Reading};
use crate::features::{CellGrid, Features, Figure, Sight};
use crate::model::{Hierarchy, Verifier};

#[derive(Clone, Copy)]
pub(crate) struct Searcher<'a> {
    pub(crate) hierarchy: &'a Hierarchy,
    pub(crate) weights: &'a [f64],
    /// For an outline.
    pub(crate) verifier: Option<&'a Verifier>,
    pub(crate) pyramid: &'a Pyramid<'a>,
    /// The usual length of the object, in model pixels.
    pub(crate) length: f32,
    /// Whether training saw it face every way.
    pub(crate) turns: bool,
    pub(crate) exact: bool,
    /// The colours of the one object that is being refined, once they are known.
    pub(crate) figure: Option<&'a Figure>,
    /// For a class with terminals: the network's views, and what they read in the one that is searched.
    pub(crate) sight: Option<&'a Sight<'a>>,
    pub(crate) reading: Option<&'a Reading>,
}

impl<'a> Searcher<'a> {
    /// The same, in the close-up that a hypothesis was parsed in, if any.
    pub(crate) fn upon(self, hypothesis: &'a Hypothesis) -> Self {
        Self { reading: hypothesis.close_up.as_ref().or(self.reading), ..self }
    }

    /// The best that is known of which pixels are the object's, on a view's cells.
    pub(super) fn figure_features(&self, view: &CellGrid, step: usize) -> Option<Features> {
        let figure = self.reading.and_then(|reading| reading.figure.as_ref()).or(self.figure);
        figure.map(|figure| Features::new(view.figure_cells(self.pyramid, figure), step))
    }
}
