//! Figures that are written as SVG or PNG: the confusion matrix, and the [`Drawing`] that it is made on.
//!
//! ```
//! use aog_draw::plot::{Align, Drawing, INK, Style};
//!
//! let mut drawing = Drawing::new(120.0, 40.0);
//! drawing.circle((20.0, 20.0), 10.0, Style::stroke(INK, 1.0));
//! drawing.text("wheel", (40.0, 20.0), 12.0, Align::Left);
//! assert!(drawing.svg().contains(">wheel<") && drawing.png()?.starts_with(b"\x89PNG"));
//! # Ok::<(), aog_draw::Error>(())
//! ```

mod confusion;

pub use confusion::confusion;

pub use crate::canvas::{Align, Drawing, INK, MUTED, PALETTE, Segment, Style, text_width};
