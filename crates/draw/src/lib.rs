//! Overlays, AND/OR graph drawings, plots and HTML reports for compositional vision models.
//!
//! A part has the same colour in overlays, graphs and reports: that of the child of the root that it belongs to.
//!
//! ```
//! use aog_vision::{Image, PartSketch};
//!
//! let grey = Image::from_fn(8, 8, |_, _| [128; 3]);
//! let wheel = PartSketch::new("wheel", vec![grey.clone()], vec![]);
//! let cart = PartSketch::new("cart", vec![grey], vec![wheel]);
//! assert!(aog_draw::sketch_svg(&[cart]).contains(">wheel<"));
//! ```

mod error;
mod graph;
mod labels;
mod markup;
mod overlay;
mod palette;
#[doc(hidden)]
pub mod plot;
mod raster;
mod render;
mod report;
mod sheet;
mod skeleton;

pub use aog_vision as vision;
pub use error::Error;
pub use graph::{sketch_png, sketch_svg};
#[doc(hidden)]
pub use labels::labels_png;
pub use overlay::overlay;
pub use report::{Card, HtmlReport};
#[doc(hidden)]
pub use sheet::contact_sheet;
