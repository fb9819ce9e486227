//! The symmetries of a square, which turn and mirror a model without resampling it.

use aog_vision::terminals::TerminalKind;
use aog_vision::{Pose, Rect};

use super::cells::{Cell, Element};

/// One of the eight ways to lay a grid on itself: a mirroring, if any, and then right angles clockwise.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Turn {
    pub(crate) mirrored: bool,
    pub(crate) quarters: u8,
}

impl Turn {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|index| Self { mirrored: index >= 4, quarters: index % 4 })
    }

    #[inline]
    pub(crate) fn cell(self, (x, y): Cell) -> Cell {
        let x = if self.mirrored { -x } else { x };
        match self.quarters {
            0 => (x, y),
            1 => (-y, x),
            2 => (-x, -y),
            _ => (y, -x),
        }
    }

    /// Whether it is the same as the turn `first` and then the turn `second`.
    pub(crate) fn equals(self, first: Self, second: Self) -> bool {
        self.cell((1, 2)) == second.cell(first.cell((1, 2)))
    }

    #[inline]
    pub(crate) fn element(self, element: Element, kind: TerminalKind) -> Element {
        let channel = kind.turned_channel(element.channel.into(), self.mirrored, self.quarters.into());
        Element { at: self.cell(element.at), channel: channel as u8 }
    }

    pub(crate) fn pose(self) -> Pose {
        Pose { angle: 90.0 * f32::from(self.quarters), mirrored: self.mirrored, ..Pose::scaled(1.0) }
    }

    pub(crate) fn bounds(self, bounds: Rect) -> Rect {
        if self == Self::default() {
            return bounds;
        }
        Rect::around(bounds.corners().map(|corner| self.pose().to_image(corner)))
    }
}
