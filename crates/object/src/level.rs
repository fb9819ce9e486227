//! The levels of the hierarchy, and the unit of length.
//!
//! | Level | Parts of an outline, at most | Template | Children |
//! |---|---|---|---|
//! | Point | 48 | 5×5 taps, 1 cell apart | |
//! | Triplet | 16 | 5×5 taps, 2 cells apart | 3 neighbouring points |
//! | Group | 5 | 7×7 taps, 2 cells apart | Triplets that move together |
//! | Whole | 1 | 9×9 taps, 4 cells apart | The groups |

/// Every length in the model is in pixels of an object scaled until the square root of its area is this.
pub(crate) const OBJECT_SIZE: f32 = 80.0;

/// How high a part stands in the hierarchy. Higher parts see more of the image, more coarsely.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    /// A point of the outline.
    Point,
    /// Three neighbouring points.
    Triplet,
    /// Triplets that move together.
    Group,
    /// The object.
    Whole,
}

impl Level {
    pub(crate) const ALL: [Self; 4] = [Self::Point, Self::Triplet, Self::Group, Self::Whole];

    /// Taps along each side of a template.
    pub(crate) fn side(self) -> usize {
        [5, 5, 7, 9][self as usize]
    }

    /// Cells from one tap to the next.
    pub(crate) fn spacing(self) -> usize {
        [1, 2, 2, 4][self as usize]
    }

    /// The side and the spacing of a template on a grid of every `step`-th cell. One that is finer than the grid is halved,
    /// if that is enough.
    pub(crate) fn on_grid(self, step: usize) -> Option<(usize, usize)> {
        match self.spacing() / step {
            0 => (2 * self.spacing() == step).then_some((self.halved_side(), 1)),
            spacing => Some((self.side(), spacing)),
        }
    }

    pub(crate) fn halved_side(self) -> usize {
        (self.side() / 2).div_ceil(2) * 2 + 1
    }

    /// The number of weights in a template.
    pub(crate) fn taps(self) -> usize {
        aog_vision::hog::CHANNELS * self.side().pow(2)
    }

    /// Pixels from the middle of a silhouette to its edge.
    pub(crate) fn silhouette_radius(self) -> usize {
        [16, 24, 36, 90][self as usize]
    }

    /// What parts of this level are called.
    pub(crate) fn noun(self) -> &'static str {
        ["point", "triplet", "group", "whole"][self as usize]
    }
}
