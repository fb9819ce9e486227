//! Plots for print: panels of axes and series above one legend.
//!
//! [`panels`] turns [`Plot`]s into a [`Drawing`], which can also be drawn on directly and placed in another. Points
//! that an axis cannot show (not finite, out of its range, or not positive on a logarithmic axis) are left out.
//!
//! This is not `plotters`, because figures mix plots with diagrams and photos on one [`Drawing`], and `plotters` places
//! everything on whole pixels and has no legend that panels share.

mod axis;
mod legend;
mod panel;
mod series;
#[cfg(test)]
mod tests;

pub(crate) use aog::draw::plot::{Align, Drawing, INK, MUTED, PALETTE, Segment, Style, confusion};

pub(crate) use self::axis::Axis;
pub(crate) use self::panel::{Plot, panels};
pub(crate) use self::series::Series;
