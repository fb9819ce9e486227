//! Colours and pens.

use crate::palette::rgb;

/// The colour of text and axes.
pub const INK: [u8; 3] = [0x1f, 0x27, 0x33];
/// The colour of what should stay in the background.
pub const MUTED: [u8; 3] = [0x8a, 0x93, 0xa0];
/// The colours of series. They are Okabe and Ito's, which readers who are colour-blind can tell apart.
pub const PALETTE: [[u8; 3]; 7] =
    [rgb(0x0072b2), rgb(0xd55e00), rgb(0x009e73), rgb(0xcc79a7), rgb(0xe69f00), rgb(0x56b4e9), rgb(0x444444)];

/// Which point of a line of text is put at its place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Align {
    /// Its left end.
    Left,
    /// Its middle.
    Centre,
    /// Its right end.
    Right,
}

/// How a shape is outlined and filled.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Style {
    /// A colour and a width.
    pub(super) stroke: Option<([u8; 3], f64)>,
    /// A colour and an opacity.
    pub(super) fill: Option<([u8; 3], f64)>,
    /// The lengths of a dash and of a gap.
    pub(super) dashes: Option<[f64; 2]>,
    /// Whether the ends and corners of the outline are rounded.
    pub(super) is_round: bool,
}

impl Style {
    /// An outline of this colour and width.
    pub const fn stroke(colour: [u8; 3], width: f64) -> Self {
        Self { stroke: Some((colour, width)), fill: None, dashes: None, is_round: true }
    }

    /// A fill without an outline, with an opacity from 0 to 1.
    pub const fn fill(colour: [u8; 3], opacity: f64) -> Self {
        Self { stroke: None, fill: Some((colour, opacity)), dashes: None, is_round: true }
    }

    /// The same outline around a fill.
    #[must_use]
    pub const fn filled(self, colour: [u8; 3], opacity: f64) -> Self {
        Self { fill: Some((colour, opacity)), ..self }
    }

    /// The same with a dashed outline.
    #[must_use]
    pub const fn dashed(self) -> Self {
        let Some((_, width)) = self.stroke else { return self };
        Self { dashes: Some([3.0 * width; 2]), ..self }
    }

    /// The same with square ends and corners, and with these lengths of a dash and a gap, if any.
    pub(crate) const fn square(self, dashes: Option<[f64; 2]>) -> Self {
        Self { dashes, is_round: false, ..self }
    }
}
