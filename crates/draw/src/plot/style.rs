//! Colours and pens.

use std::fmt::{Display, Formatter};

use crate::palette::Colour;

/// The colour of text and axes.
pub const INK: [u8; 3] = [0x1f, 0x27, 0x33];
/// The colour of what should stay in the background.
pub const MUTED: [u8; 3] = [0x8a, 0x93, 0xa0];
/// The colours of series. They are Okabe and Ito's, which readers who are colour-blind can tell apart.
pub const PALETTE: [[u8; 3]; 7] = [
    [0x00, 0x72, 0xb2],
    [0xd5, 0x5e, 0x00],
    [0x00, 0x9e, 0x73],
    [0xcc, 0x79, 0xa7],
    [0xe6, 0x9f, 0x00],
    [0x56, 0xb4, 0xe9],
    [0x44, 0x44, 0x44],
];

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
    stroke: Option<([u8; 3], f64)>,
    fill: Option<([u8; 3], f64)>,
    is_dashed: bool,
}

impl Style {
    /// An outline of this colour and width.
    pub const fn stroke(colour: [u8; 3], width: f64) -> Self {
        Self { stroke: Some((colour, width)), fill: None, is_dashed: false }
    }

    /// A fill without an outline, with an opacity from 0 to 1.
    pub const fn fill(colour: [u8; 3], opacity: f64) -> Self {
        Self { stroke: None, fill: Some((colour, opacity)), is_dashed: false }
    }

    /// The same outline around a fill.
    #[must_use]
    pub const fn filled(self, colour: [u8; 3], opacity: f64) -> Self {
        Self { fill: Some((colour, opacity)), ..self }
    }

    /// The same with a dashed outline.
    #[must_use]
    pub const fn dashed(self) -> Self {
        Self { is_dashed: true, ..self }
    }
}

/// A style as the attributes of an SVG element.
pub(super) struct Attributes(pub(super) Style);

impl Display for Attributes {
    fn fmt(&self, out: &mut Formatter<'_>) -> std::fmt::Result {
        match self.0.fill {
            Some((colour, opacity)) => write!(out, r#"fill="{}" fill-opacity="{opacity:.2}""#, Colour(colour))?,
            None => write!(out, r#"fill="none""#)?,
        }
        let Some((colour, width)) = self.0.stroke else { return Ok(()) };
        write!(out, r#" stroke="{}" stroke-width="{width:.2}""#, Colour(colour))?;
        if self.0.is_dashed {
            write!(out, r#" stroke-dasharray="{:.1} {:.1}""#, 3.0 * width, 3.0 * width)
        } else {
            Ok(())
        }
    }
}
