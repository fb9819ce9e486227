//! Plots and diagrams for print, as SVG and PNG.
//!
//! ```
//! use aog_draw::plot::{Axis, Plot, Series, panels};
//!
//! let success = Series::curve("borrowed parts", [(1.0, 0.2), (10.0, 0.9), (100.0, 1.0)])
//!     .band([(1.0, 0.1, 0.3), (10.0, 0.8, 0.95), (100.0, 0.96, 1.0)]);
//! let plot = Plot::new("q = 0.1", Axis::log("examples"), Axis::linear("success").range(0.0, 1.0)).with(success);
//! assert!(panels(&[plot], 1).svg().contains(">borrowed parts<"));
//! ```
//!
//! [`panels`] turns [`Plot`]s into a [`Drawing`], which can also be drawn on directly and placed in another. Points
//! that an axis cannot show (not finite, out of its range, or not positive on a logarithmic axis) are left out.

mod axis;
mod confusion;
mod drawing;
mod legend;
mod panel;
mod series;
mod style;

pub use axis::Axis;
pub use confusion::confusion;
pub use drawing::Drawing;
pub use panel::{Plot, panels};
pub use series::Series;
pub use style::{Align, INK, MUTED, PALETTE, Style};
