//! What each cue of a fit counts for.

use aog_vision::terminals::TerminalKind;

/// A model stores them, since its calibration holds for no others.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Weights {
    /// What an element earns a cell from its place.
    pub(crate) near: f32,
    /// What moving a part to a corner of its slack costs, for each of its elements.
    pub(crate) stretch: f32,
    /// An element under a crossing line is neither seen nor missed. It still counts this much against the symbol, so
    /// that four wires do not make a square.
    pub(crate) hidden: f32,
    /// What it costs if no terminal in the box lies near an element.
    pub(crate) unexplained: f32,
    /// A terminal that is one channel off an element is unexplained only this much: specks on a stroke make many.
    pub(crate) askew: f32,
    /// Crossing lines may excuse so many terminals in the box for each element. Hatching has more, and holds every
    /// shape; the excess is unexplained.
    pub(crate) crossing: f32,
    /// What it costs if a photo's shading has nothing of the examples'.
    pub(crate) shading: f32,
    /// Terminals count up to so many cells beyond the box, where the outer edge of a frame around a symbol lies.
    pub(crate) rim: f32,
    /// The factor by which an aspect may be stretched along each axis; 1 forbids that.
    pub(crate) reshaping: f32,
    /// What that costs.
    pub(crate) reshaped: f32,
}

impl Weights {
    /// Those that new models are trained with.
    pub(crate) fn of(kind: TerminalKind) -> Self {
        // Strokes differ in width, so a cell off is nearly a hit.
        let drawn = Self {
            near: 0.85,
            stretch: 0.12,
            hidden: 0.12,
            unexplained: 1.0,
            askew: 0.3,
            crossing: 1.5,
            shading: 0.0,
            rim: 1.0,
            reshaping: 1.0,
            reshaped: 0.02,
        };
        match kind {
            // Photos have terminals nearly everywhere, and more than any model explains.
            TerminalKind::Gabor => Self { near: 1.0 / 3.0, unexplained: 0.3, shading: 0.5, rim: 0.0, ..drawn },
            _ => drawn,
        }
    }

    /// The same for symbols that come in several proportions.
    pub(crate) fn with_reshaping(self) -> Self {
        Self { reshaping: 1.25, ..self }
    }
}
