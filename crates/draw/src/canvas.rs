//! Vector graphics: a [`Drawing`] is a list of shapes, which is either written as SVG or painted into a PNG.
//!
//! Painting our own few shapes spares the build an SVG parser and a text shaper.

mod drawing;
mod font;
mod paint;
mod shape;
mod style;
mod svg;

pub use drawing::Drawing;
pub use font::text_width;
pub use shape::Segment;
pub(crate) use shape::{Label, Shape, place};
pub use style::{Align, INK, MUTED, PALETTE, Style};
